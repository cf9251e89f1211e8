from datetime import datetime
from decimal import Decimal

HEADER = (
    "generation_id,created_at,cost_total,cost_cache,tokens_prompt,tokens_completion,tokens_reasoning,tokens_cached,"
    "model_permaslug,provider_name,variant,api_key_name\n"
)


def activity(cost_cache="-0.02", variant="standard"):
    return f"{HEADER}gen-1,2026-08-24 22:00:18.189,0.01,{cost_cache},100,20,15,60,openai/gpt-4o,Azure,{variant},ci\n"


def test_cache_and_reasoning_are_inside_and_the_total_already_has_the_saving(read):
    found = read(activity())
    assert found.counts == [{"input": 40, "cache_read": 60, "output": 5, "reasoning": 15}]
    assert (found.row["reported_cost"], found.row["provider"]) == (Decimal("0.01"), "openrouter")
    assert found.row["time"] == datetime(2026, 8, 24, 22, 0, 18, 189000)
    assert found.labels == {"api_key": "ci", "host": "Azure"}
    assert ("depends on the host" in found.notices, "cache writes" in found.notices) == (True, False)


def test_a_write_premium_is_said_to_be_missing(read):
    assert "cache writes" in read(activity(cost_cache="0.003")).notices


def test_the_free_variant_costs_nothing(priced):
    assert priced(activity(variant="free")).total.cost == 0
