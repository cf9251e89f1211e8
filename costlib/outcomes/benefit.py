"""What an agent gains and costs in a month, with recovered time kept apart from cash."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from decimal import Decimal
from typing import Any

from costlib.outcomes.plan import AgentPlan
from costlib.outcomes.tallies import Tally

DAYS_A_MONTH = Decimal("365.25") / 12


@dataclass(frozen=True)
class Benefit:
    """Dollars a month, except for the one-off `build_cost`. None is not known, and is left out of the net."""

    # Recovered time that frees people for other work, and lowers no bill.
    time_value: Decimal
    cash_saved: Decimal
    kpi_gain: Decimal | None
    model_cost: Decimal
    running_cost: Decimal | None
    build_cost: Decimal | None

    @property
    def spend(self) -> Decimal:
        return self.model_cost + (self.running_cost or 0)

    @property
    def net_cash(self) -> Decimal:
        return self.cash_saved + (self.kpi_gain or 0) - self.spend

    @property
    def net(self) -> Decimal:
        return self.net_cash + self.time_value

    @property
    def roi(self) -> Decimal | None:
        """Over the first twelve months: what is gained beyond all that is spent, as a share of it."""
        if self.build_cost is None or not (spent := self.build_cost + 12 * self.spend):
            return None
        return (12 * self.net - self.build_cost) / spent

    def payback_months(self, *, in_cash: bool = False) -> Decimal | None:
        """None if the build cost is not known, or is never paid back."""
        monthly = self.net_cash if in_cash else self.net
        return self.build_cost / monthly if self.build_cost is not None and monthly > 0 else None


def runs_a_month(plan: AgentPlan, agent: Tally) -> Decimal | None:
    if plan.runs_a_month or not (agent.first and agent.last):
        return plan.runs_a_month
    return agent.runs * DAYS_A_MONTH / ((agent.last - agent.first).days + 1)


def hours_a_month(plan: AgentPlan, agent: Tally, baseline: Mapping[str, Decimal]) -> Decimal | None:
    """What people would have spent on the agent's successes, less what they spent on all its runs."""
    runs, before, now = runs_a_month(plan, agent), baseline.get("human_minutes"), agent.values["human_minutes"]
    if runs is None or before is None or now is None:
        return None
    return (before - now) * runs * agent.successes / agent.runs / 60


def a_week(monthly: Decimal | None) -> Decimal | None:
    return None if monthly is None else monthly * 7 / DAYS_A_MONTH


def benefit(
    plan: AgentPlan, agent: Tally, baseline: Mapping[str, Decimal], hourly_rate: Decimal | None, lift: Decimal | None
) -> Benefit | None:
    """`lift` is the proven gain a run in the main KPI. None where either side's cost or the volume is unknown."""
    runs, before = runs_a_month(plan, agent), baseline.get("total_cost")
    model, minutes = agent.values["model_cost"], agent.values["human_minutes"]
    if runs is None or before is None or model is None or minutes is None or hourly_rate is None:
        return None
    successes, effort = runs * agent.successes / agent.runs, baseline.get("human_minutes")
    # What the baseline cost beyond people's time, such as a vendor's fee, was cash.
    labour = before if effort is None else min(effort * hourly_rate / 60, before)
    time_saved = (labour - minutes * hourly_rate / 60) * successes
    return Benefit(
        time_value=time_saved * (1 - plan.cash_share),
        cash_saved=time_saved * plan.cash_share + (before - labour) * successes,
        kpi_gain=None if lift is None or plan.kpi_worth is None else lift * runs * plan.kpi_worth,
        model_cost=model * successes,
        running_cost=plan.running_cost_a_month,
        build_cost=plan.build_cost,
    )


def combined(benefits: Sequence[Benefit]) -> Benefit | None:
    """Their sum. One unknown build cost leaves the whole unknown."""
    if not benefits:
        return None
    known = ([amount for amount in line if amount is not None] for line in zip(*map(astuple, benefits), strict=True))
    sums: list[Any] = [sum(amounts) if amounts else None for amounts in known]
    whole = Benefit(*sums)
    return replace(whole, build_cost=None) if any(one.build_cost is None for one in benefits) else whole
