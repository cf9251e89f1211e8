# Two made-up models on one task.
on_failure: retry
escalation_cost: 2.00
tasks_per_month: 100000
models:
  - name: Chatty
    rates: {input: 0.50, output: 1.50}  # USD per million; or `model: provider/id`
    prompt_tokens: 1500
    turns: 3
    tool_call_tokens: 150
    tool_result_tokens: 400
    answer_tokens: 450
    success_rate: 0.9
  - name: Brief
    rates: {input: 1.00, output: 3.00}
    prompt_tokens: 1000
    answer_tokens: 150
    success_rate: 0.7
