# Our own assumptions. `python -m benchmarks.outlook` measures what they give.
forecast:
  least_days: 28
  history_days: 182
  # The methods are each tried on this many past fortnights.
  backtests: 3
  backtest_days: 14
  interval: 0.8
  # An account with this share of the spend holds the history back to the end of its own exports.
  material_share: 0.1
anomalies:
  # A day stands out when it is above its usual by this many standard deviations, this share of its usual,
  # and this share of an ordinary day's whole spend.
  deviations: 4
  share_of_usual: 0.4
  share_of_a_day: 0.1
