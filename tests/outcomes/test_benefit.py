from decimal import Decimal

import pytest

from costlib.reports import roi_summary
from tests.outcomes.records import run, trial

COSTS = {"runs_a_month": 1000, "build_cost": 42_000, "running_cost_a_month": 2000, "cash_share": 0.25}


def test_a_worked_example(judged):
    (agent,) = judged(trial(), bot=COSTS).agents
    gain = agent.benefit
    assert agent.hours_a_month == 400
    assert (gain.time_value, gain.cash_saved, gain.model_cost) == (18_000, 6000, 1000)
    assert (gain.net, gain.net_cash) == (21_000, 3000)
    assert (gain.payback_months(), gain.payback_months(in_cash=True)) == (2, 14)
    assert gain.roi == Decimal(12 * 21_000 - 42_000) / (42_000 + 12 * 3000)


def test_recovered_hours_are_not_cash_unless_the_user_says_so(judged):
    gain = judged(trial(), bot={"runs_a_month": 1000, "build_cost": 1}).benefit
    assert (gain.time_value, gain.cash_saved, gain.net_cash) == (24_000, 0, -1000)
    assert gain.payback_months(in_cash=True) is None


def test_without_a_build_cost_there_is_no_roi(judged):
    gain = judged(trial()).benefit
    assert float(gain.net) == pytest.approx(23 * 40 / 7 * 365.25 / 12)
    assert (gain.roi, gain.payback_months()) == (None, None)


def test_without_times_or_a_volume_there_is_no_month(judged):
    fleet = judged(trial(time=None))
    assert (fleet.benefit, fleet.hours_a_month) == (None, None)


def test_a_failure_recovers_nothing_and_is_paid_for(judged):
    plan = {"runs_a_month": 2, "baseline": {"human_minutes": 30, "total_cost": 35}}
    (agent,) = judged([run("a"), run("b", status="failure")], bot=plan).agents
    assert agent.hours_a_month == Decimal("0.3")
    assert (agent.benefit.time_value, agent.benefit.cash_saved, agent.benefit.net) == (18, 5, 21)


@pytest.mark.parametrize(("before", "gain"), [(0.1, 4000), (0.45, 0), (0.9, -4000)])
def test_only_a_significant_kpi_change_is_money(judged, before, gain):
    plan = {"runs_a_month": 1000, "kpi_worth": 10, "baseline": {"human_minutes": 30, "kpi": before}}
    assert judged([run(n, kpiValue=n % 2) for n in range(40)], bot=plan).benefit.kpi_gain == gain


@pytest.mark.parametrize(("minutes", "said"), [(28, True), (6, False)])
def test_a_benefit_that_may_be_chance_says_so(judged, minutes, said):
    (agent,) = judged(trial(humanMinutes=minutes)).agents
    assert agent.benefit.net > 0 and ("may be chance" in roi_summary.basis(agent)[0]) == said
