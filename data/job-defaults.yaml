# What a job file may leave out, and the example that each kind of job opens with.
defaults:
  - kind: optimizer
    source: https://learn.microsoft.com/azure/foundry/agents/concepts/agent-optimizer-costs
    checked: 2027-01-02
    values:
      per_call:
        agent: {prompt_tokens: 2000, completion_tokens: 400}
        judge: {prompt_tokens: 3000, completion_tokens: 120}
        reflection: {prompt_tokens: 6000, completion_tokens: 2000}

  - kind: optimizer
    source: >-
      Our assumptions. Six reflections a candidate give Microsoft's worked example. The rest give the 54 agent and 54
      scoring calls of the one ceiling seen from the service (3 rows, 1 evaluator, 1 candidate; published in
      aklzo/foundry-si-guide), and exceed its 5 reflections.
    checked: 2027-01-02
    values: {reflections: 6, most_reflections: 8, screenings: 2, screening_rows: 3}

  - kind: evaluation
    source: Our assumptions, with the tokens per call that Microsoft assumes for the optimizer's evaluations.
    checked: 2027-01-02
    values:
      repeats: 1
      retry_share: 0.02
      most_retry_share: 0.2
      per_call:
        agent: {prompt_tokens: 2000, completion_tokens: 400}
        judge: {prompt_tokens: 3000, completion_tokens: 120}

  - kind: chat
    source: Our assumptions.
    checked: 2027-01-02
    values:
      turns: 4
      question_tokens: 50
      retrieved_tokens: 0
      quiet_share: 0.3
      busy_share: 0.5
      per_call:
        answer: {prompt_tokens: 1000, completion_tokens: 300}

  - kind: extraction
    source: Our assumptions.
    checked: 2027-01-02
    values:
      retry_share: 0.02
      most_retry_share: 0.2
      per_call:
        extraction: {prompt_tokens: 800, completion_tokens: 500, tier: batch}

examples:
  # Microsoft's worked example.
  optimizer:
    candidates: 2
    rows: 20
    evaluators: 2
    models: {agent: azure/gpt-4.1, judge: azure/gpt-4.1-mini, reflection: azure/gpt-5}
  evaluation:
    rows: 500
    repeats: 3
    evaluators: 2
    models: {agent: openai/gpt-4.1, judge: openai/gpt-4.1-mini}
  chat:
    conversations: 50000
    retrieved_tokens: 2000
    models: {answer: openai/gpt-4.1-mini, embedding: openai/text-embedding-3-small}
  extraction:
    documents: 20000
    pages: 3
    models: {extraction: google/gemini-2.5-flash}
  steps:
    steps:
      - name: Classify tickets
        model: openai/gpt-4.1-mini
        calls: {low: 80000, expected: 100000, high: 150000}
        prompt_tokens: 900
        completion_tokens: 20
      - name: Draft replies
        model: openai/gpt-4.1
        calls: {low: 15000, expected: 25000, high: 45000}
        prompt_tokens: 3500
        completion_tokens: 350
        cache_share: 0.4
