# What a prompt costs in AI Builder, Power Apps, Power Automate and Copilot Studio.
source: https://github.com/MicrosoftDocs/ai-builder, administer-licensing.md and message-management.md (2026-06-15)
checked: 2027-01-02

# Pay as you go.
dollars_per_copilot_credit: "0.01"
# The first add-on tier: $500 a month for 1,000,000.
dollars_per_builder_credit: "0.0005"
# Credits are quoted for this many tokens.
unit_tokens: 1000
# Microsoft says only "a few hundred"; the number is ours.
system_prompt_tokens: 300

# The first is the default. The models are those of November 2025.
tiers:
  - {name: Basic, models: GPT-4.1 mini, copilot: "0.1", builder_input: 1, builder_output: 3}
  - {name: Standard, models: "GPT-4.1, GPT-5 chat", copilot: "1.5", builder_input: 20, builder_output: 60}
  - {name: Premium, models: "o3, GPT-5 reasoning", copilot: 10, builder_input: 140, builder_output: 560}

notes:
  - >-
    Copilot Credits are charged for each started 1,000 tokens of a run, input and output together. That rounding is
    derived from Microsoft's one example.
  - Microsoft does not document how AI Builder credits are rounded, so they are not rounded here.
  - >-
    A run spends one kind of credit, not both. Apps and flows spend AI Builder credits first; agents spend only
    Copilot Credits.
  - From November 2026, AI Builder credits are neither renewed nor bundled with licences.
  - Each tier's models are those of November 2025.
