from decimal import Decimal

import pytest

from costlib.errors import InputError

AGENT = {"stage": "agent", "model": "gpt-4o", "input_tokens": 1_000_000, "output_tokens": 100_000}
JUDGE = AGENT | {"stage": "evaluation"}


def job(*usage, calls=(), **fields):
    head = {"id": "j", "status": "succeeded", "created_at": 1788220800, "updated_at": 1788221400}
    result = {"token_usage": list(usage), "latency_metrics": list(calls)}
    return head | {"optimization_model_configuration": {"model": "o3"}, "result": result} | fields


@pytest.fixture
def total(priced):
    return lambda *contents: priced(*contents).to_dict()["total"]


def test_cached_and_reasoning_tokens_are_subsets(total):
    found = total(job(AGENT | {"cached_tokens": 500_000, "reasoning_tokens": 60_000}))
    assert (found["cost"], found["input_tokens"], found["output_tokens"]) == (Decimal("2.5"), 1_000_000, 100_000)


@pytest.mark.parametrize(
    "usage", [[], [{"stage": "agent", "model": "gpt-4o"}], [AGENT | {"output_tokens": None}], [AGENT | {"model": None}]]
)
def test_what_is_unmeasured_or_has_no_model_is_not_free(total, usage):
    assert total(job(*usage))["cost"] is None


def test_calls_are_matched_by_phase_and_model_and_counted_once(priced):
    calls = [
        {"stage": "agent", "model": "gpt-4o", "call_count": 5},
        {"stage": "agent", "model": "o3", "call_count": 7},
        {"stage": "evaluation", "call_count": 11},
    ]
    report = priced(job(AGENT, AGENT, AGENT | {"model": "o3"}, JUDGE, calls=calls), by="phase,model").to_dict()
    assert {(row["phase"], row["model"]): (row["requests"], row["input_tokens"]) for row in report["rows"]} == {
        ("agent", "gpt-4o"): (5, 2_000_000),
        ("agent", "o3"): (7, 1_000_000),
        ("judge", "gpt-4o"): (11, 1_000_000),
    }


@pytest.mark.parametrize("order", [1, -1])
def test_a_later_copy_replaces_an_earlier_one(total, order):
    queued, partial = job(status="queued", result=None), job(AGENT | {"output_tokens": 5}, JUDGE, status="in_progress")
    assert total(*[queued, partial, job(AGENT, JUDGE)][::order])["cost"] == 6


def test_two_jobs_at_one_time_both_count(total):
    assert total(job(AGENT), job(AGENT, id="k"))["cost"] == 6
    assert total({"data": [job(AGENT), job(AGENT, id="k")]})["cost"] == 6


def test_reads_the_earlier_field_names(total):
    usage = {"layer": "judge", "model": "gpt-4o", "input_tokens": 1_000_000, "output_tokens": 0}
    found = total(job(result={"token_usage": [usage], "latency_usage": [{"layer": "judge", "call_count": 4}]}))
    assert (found["cost"], found["requests"]) == (2, 4)


def test_a_forecast_is_not_usage(total):
    with pytest.raises(InputError, match="a forecast and not usage"):
        total({"call_counts": {"agent": {"low": 6, "typical": 16.2, "ceiling": 54}}})
