kind: steps
priced_on: 2026-09-01
steps:
  - name: Read receipts
    model: openai/gpt-4o
    calls: {low: 8000, expected: 10000, high: 15000}
    prompt_tokens: 400
    completion_tokens: 150
    images: 1
    image_width: 1024
    image_height: 1024
    tier: batch
  - name: Check against policy
    model: openai/gpt-4.1-mini
    calls: 10000
    prompt_tokens: 3000
    completion_tokens: 80
    cache_share: 0.8
    cost_per_tool_call: 0.001
