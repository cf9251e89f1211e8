# The tokens and rates of AWS's worked example of cost per task, with both models succeeding. Neither is a real model.
illustrative: true
models:
  - {name: Model A, rates: {input: 0.50, output: 1.50}, prompt_tokens: 1500, turns: 3, tool_call_tokens: 150,
     tool_result_tokens: 400, answer_tokens: 450, success_rate: 1}
  - {name: Model B, rates: {input: 1.00, output: 3.00}, prompt_tokens: 1000, answer_tokens: 150, success_rate: 1}
