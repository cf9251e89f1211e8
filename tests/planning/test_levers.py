from decimal import Decimal

import pytest

from costlib.planning import levers
from costlib.planning.levers import Usage
from costlib.pricing.buckets import Bucket
from costlib.pricing.rate import PriceKey

MILLION = 10**6
SUMMED = Usage(
    PriceKey("claude-sonnet-4-5", "anthropic"),
    {Bucket.INPUT: MILLION, Bucket.OUTPUT: MILLION, Bucket.REASONING: MILLION, Bucket.REQUESTS: 1000},
)


@pytest.fixture
def cost(book):
    return lambda *usages: sum(book.rate(usage.key).cost(usage.quantities) for usage in usages)


def test_a_cache_that_is_written_and_never_read_costs_more(cost):
    assert cost(levers.with_cache(SUMMED, Decimal(0), SUMMED.prompt)) - cost(SUMMED) == 1


def test_caching_never_makes_or_loses_tokens():
    cached = levers.with_cache(SUMMED, Decimal(800_000), Decimal(900_000))
    assert (cached.prompt, cached.quantities[Bucket.CACHE_WRITE]) == (MILLION, 200_000)


def test_another_model_is_priced_at_its_own_provider(cost):
    assert cost(levers.on_model(SUMMED, "gpt-4o")) == 22


def test_reasoning_counts_towards_the_cap():
    capped = levers.with_output_cap(SUMMED, 1200).quantities
    assert (capped[Bucket.REASONING], capped[Bucket.OUTPUT]) == (MILLION, 200_000)


def test_a_cap_saves_nothing_where_requests_are_not_counted():
    uncounted = Usage(SUMMED.key, {Bucket.OUTPUT: MILLION})
    assert levers.with_output_cap(uncounted, 10) == uncounted


def test_levers_combine(cost):
    assert cost(levers.in_tier(levers.without_reasoning(SUMMED), "batch")) == 9
