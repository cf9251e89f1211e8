hourly_rate: 60
thresholds: {quality_green: 0.95}
agents:
  - workflow: refunds
    agent: refund-agent
    budget_per_success: 8
    target_hours_a_week: 40
    runs_a_month: 600
    build_cost: 30000
    running_cost_a_month: 900
    cash_share: 0.25
    baseline: {trigger: A refund is requested, done_means: It is paid or declined, completion_minutes: 95, recalled: true}
