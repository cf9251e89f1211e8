# What Google's token management policies accept. Costlib replays more, and lists what goes beyond.
source: https://docs.cloud.google.com/gemini-enterprise-agent-platform/govern/policies/token-management-overview
checked: 2027-01-02
max_rules: 10
max_pools: 10
resets: {hourly: UTC, daily: America/Los_Angeles}
