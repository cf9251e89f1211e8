rules:
  - {group: support, match: {team: support*}}
  - {group: sales, match: {team: [sales, marketing]}}
  - {group: platform, match: {team: platform}}
pools:
  - name: support-daily
    groups: [support]
    models: [gpt-4.1]
    max_tokens: 100000
    reset: daily
    alert_threshold: 0.8
    mode: enforce
rates:
  - {model: gpt-4.1, discount: 0.25}
chargeback:
  cost_centres: {support: "4100", sales: "3100"}
  shared:
    - {group: platform, split: fixed, shares: {support: 0.7, sales: 0.3}}
  currency: EUR
  exchange_rates:
    - {currency: EUR, per_usd: 0.9, start: 2026-06-01}
