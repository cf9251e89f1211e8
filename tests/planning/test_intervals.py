from decimal import Decimal

from costlib.planning.intervals import ratio_interval, wilson


def test_wilson_matches_the_formula_worked_out():
    assert [round(bound, 4) for bound in wilson(8, 10)] == [Decimal("0.4902"), Decimal("0.9433")]


def test_the_bootstrap_repeats_and_holds_the_estimate():
    costs, successes = list(range(100)), [n % 2 for n in range(100)]
    interval = ratio_interval(costs, successes)
    assert interval == ratio_interval(costs, successes)
    assert 70 < interval.low < 99 < interval.high < 135


def test_rare_successes_set_no_upper_bound():
    assert ratio_interval([1] * 10, [1] + [0] * 9).high is None


def test_one_unit_has_no_interval():
    assert ratio_interval([1], [1]) is None
