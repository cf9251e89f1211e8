# The default thresholds of the agent scorecard. A workspace or a plan file can change any of them.
source: Costlib's own defaults, described in docs/agent-roi.md
checked: 2027-01-02
thresholds:
  # Green is over the first figure and red is under the second. Both edges are yellow.
  adoption_green: 0.70
  adoption_red: 0.40
  quality_green: 0.90
  quality_red: 0.75
  # As shares of the target hours.
  efficiency_green: 1
  efficiency_red: 0.5
  # As multiples of the budget: green up to the first, and red over the second.
  cost_green: 1
  cost_red: 1.5
  confidence: 0.95
  # A rate or a time is given only if this share of an arm's runs record it.
  coverage: 0.9
  # The same for a figure per success. The runs that lack a cost are often the failed or the dear ones.
  cost_coverage: 1
