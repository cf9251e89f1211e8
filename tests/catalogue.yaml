# Made-up rates, round enough to check by eye. They are not any vendor's prices.
version: test catalogue
providers:
  - id: openai
    name: OpenAI
    api_pattern: openai
    pricing_urls: [https://example.com/openai]
    model_match: {or: [{starts_with: gpt-}, {starts_with: o3}]}
    models:
      - id: gpt-4o
        name: GPT-4o
        match: {or: [{equals: gpt-4o}, {equals: gpt-4o-2024-08-06}]}
        prices: {input_mtok: 2, cache_read_mtok: 1, output_mtok: 10, web_searches_kcount: 10}
        price_variants:
          - {when: {processing: batch}, constraint: {start_date: "2026-10-14"}, prices: {input_mtok: 1, output_mtok: 5}}
          - when: {service_tier: priority}
            constraint: {start_date: "2026-10-12"}
            prices: {input_mtok: 4, cache_read_mtok: 2, output_mtok: 20}
      - id: gpt-4o-mini
        match: {equals: gpt-4o-mini}
        prices: {input_mtok: "0.1", output_mtok: "0.4"}
      - id: o3
        match: {equals: o3}
        prices:
          - prices: {input_mtok: 10, output_mtok: 40}
          - {constraint: {start_date: "2026-06-10"}, prices: {input_mtok: 2, output_mtok: 8}}
      - id: ft:gpt-4o-mini
        match: {starts_with: ft:gpt-4o-mini-2024-}
        prices: {input_mtok: "0.3", output_mtok: "1.2"}
      - id: text-embedding-3-small
        match: {equals: text-embedding-3-small}
        prices: {input_mtok: "0.02"}
  - {id: azure, name: Microsoft Azure, api_pattern: azure, fallback_model_providers: [openai], models: []}
  - id: anthropic
    name: Anthropic
    api_pattern: anthropic
    model_match: {contains: claude}
    models:
      - id: claude-sonnet-4-5
        name: Claude Sonnet 4.5
        match: {starts_with: claude-sonnet-4-5}
        prices:
          input_mtok: {base: 3, tiers: [{start: 200000, price: 6}]}
          cache_read_mtok: {base: "0.3", tiers: [{start: 200000, price: "0.6"}]}
          cache_write_mtok: {base: 4, tiers: [{start: 200000, price: 8}]}
          cache_write_1h_mtok: {base: 6, tiers: [{start: 200000, price: 12}]}
          output_mtok: {base: 15, tiers: [{start: 200000, price: 20}]}
          web_searches_kcount: 10
      - id: claude-opus-4-8
        match: {starts_with: claude-opus-4-8}
        prices: {input_mtok: 5, cache_read_mtok: "0.5", cache_write_mtok: 6, output_mtok: 25, web_searches_kcount: 10}
        price_variants:
          - {when: {speed: fast}, prices: {input_mtok: 10, cache_read_mtok: 1, cache_write_mtok: 12, output_mtok: 50}}
  - id: aws
    name: AWS Bedrock
    api_pattern: bedrock
    models:
      - id: global.anthropic.claude-sonnet-4-5-v1:0
        match: {contains: global.anthropic.claude-sonnet-4-5}
        prices: {input_mtok: 3, cache_read_mtok: "0.3", cache_write_mtok: 4, cache_write_1h_mtok: 6, output_mtok: 15}
      - id: regional.anthropic.claude-sonnet-4-5-v1:0
        match: {or: [{starts_with: anthropic.claude-sonnet-4-5}, {starts_with: claude-sonnet-4-5}, {contains: eu.anthropic.claude-sonnet-4-5}]}
        prices: {input_mtok: "3.3", output_mtok: "16.5"}
  - id: google
    name: Google
    api_pattern: google
    model_match: {contains: gemini}
    models:
      - id: gemini-2.5-flash
        match: {equals: gemini-2.5-flash}
        prices: {input_mtok: 1, cache_read_mtok: "0.1", output_mtok: 2, input_audio_mtok: 4, cache_audio_read_mtok: "0.4", output_image_mtok: 100}
  - id: deepseek
    name: DeepSeek
    api_pattern: deepseek
    model_match: {starts_with: deepseek}
    models:
      - id: deepseek-v4-pro
        match: {starts_with: deepseek-v4-pro}
        prices:
          - prices: {input_mtok: 1, output_mtok: 1}
          - {constraint: {start_date: "2026-08-17"}, prices: {input_mtok: 2, output_mtok: 2}}
          - {constraint: {start_time: "06:00:00Z", end_time: "10:00:00Z"}, prices: {input_mtok: 4, output_mtok: 4}}
  - id: groq
    name: Groq
    api_pattern: groq
    models:
      - {id: llama-3.1-8b-instant, match: {equals: llama-3.1-8b-instant}, prices: {input_mtok: 1, output_mtok: 2}}
