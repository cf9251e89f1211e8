"""Each pool's requests, from the ledger to arrays of integers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from costlib import sql
from costlib.control.groups import GROUP, matches, usage_columns
from costlib.control.policy.document import Pool
from costlib.control.replay.resets import Integers
from costlib.errors import InputError
from costlib.ledger.ledger import Ledger
from costlib.pricing.money import money
from costlib.pricing.rate import State

# Money is counted in whole ten-billionths of a dollar, so that reaching a limit is exact.
MONEY_UNIT = Decimal("1e-10")
# More would overflow a 64-bit total.
MAX_DOLLARS = 900_000_000
# The number of the pool `undefined`.
OUTSIDE = -1
# No request takes longer than a week; a larger latency is a fault in the log.
MAX_LATENCY_MS = 7 * 86_400_000
IS_REFUSED = f"state = '{State.REFUSED}'"


@dataclass(frozen=True)
class Traffic:
    """In the order of their start, and within one microsecond in the order of the file."""

    start: Integers
    end: Integers
    tokens: Integers
    # In `MONEY_UNIT`, and -1 where there is no price.
    cost: Integers
    # The hash of whom it is reported under.
    who: NDArray[np.uint64]
    # Rows that sum many requests, or that have a day and no time.
    summed: NDArray[np.bool_]

    def amounts(self, pool: Pool) -> Integers:
        """What each request takes from the pool."""
        return np.maximum(self.cost, 0) if pool.max_cost else self.tokens


def unit(pool: Pool) -> Decimal:
    return MONEY_UNIT if pool.max_cost else Decimal(1)


def pool_number(ledger: Ledger, pools: Sequence[Pool]) -> str:
    """SQL for a row's place in `pools`, `OUTSIDE` if its model is not on that pool's list, or NULL."""
    cases = []
    for number, pool in enumerate(pools):
        listed = matches({"model": pool.models} if pool.models else {}, usage_columns(ledger), ledger.book.catalogue)
        groups = ", ".join(map(sql.text, pool.groups))
        cases.append(f"WHEN pooled_group IN ({groups}) THEN CASE WHEN {listed} THEN {number} ELSE {OUTSIDE} END")
    return f"(CASE {' '.join(cases)} END)::TINYINT"


def with_pool(ledger: Ledger, pools: Sequence[Pool], rows: str) -> str:
    """`rows` of the ledger that a pool's group owns, with `pool` and `pooled_group`."""
    grouped = f"SELECT *, {ledger.column(GROUP)} AS pooled_group FROM {rows}"
    return f"(FROM (SELECT *, {pool_number(ledger, pools)} AS pool FROM ({grouped})) WHERE pool IS NOT NULL)"


def of_pools(ledger: Ledger, pools: Sequence[Pool], who: str = GROUP) -> Iterator[Traffic]:
    """The traffic of each pool in turn, from one scan. `ledger` has the group dimension."""
    if (ledger.total().cost or 0) > MAX_DOLLARS:
        raise InputError(f"A replay counts at most {money(MAX_DOLLARS)} of usage. Check the token counts and rates.")
    latency = f"least(greatest(coalesce(latency_ms, 0), 0), {MAX_LATENCY_MS}) * 1000"
    columns = {
        "pool": "pool",
        "place": "(position::BIGINT << 24) + line",
        "start": "epoch_us(time)",
        # A row that covers a stretch of time is known to have counted only by the end of it.
        "end": f"epoch_us(time) + CASE WHEN seconds > 0 THEN seconds * 1000000 - 1 ELSE {latency} END",
        "tokens": f"CASE WHEN {IS_REFUSED} THEN 0 ELSE input_tokens + output_tokens END",
        "cost": f"coalesce(({ledger.cost(basis='units')})::BIGINT, -1)",
        "who": f"hash({'pooled_group' if who == GROUP else ledger.column(who)})",
        "summed": "prompt_limit IS NOT NULL OR seconds > 0",
    }
    # Doubles are several times quicker than wide decimals, and hold one request's cost to well within the unit.
    rates = ", ".join(f"rate_{bucket}::DOUBLE * {1 / MONEY_UNIT:f} AS units_{bucket}" for bucket in ledger.buckets)
    priced = f"(FROM {ledger.requests()} JOIN (SELECT DISTINCT line, {rates} FROM {ledger.rows()}) USING (line))"
    with ledger.store.cursor() as cursor:
        cursor.execute(f"SELECT {sql.select_list(columns)} FROM {with_pool(ledger, pools, priced)}")
        arrays = {name: np.asarray(values) for name, values in cursor.fetchnumpy().items()}
    numbers, places = arrays.pop("pool"), arrays.pop("place")
    for number in range(len(pools)):
        own = np.flatnonzero(numbers == number)
        order = own[np.lexsort((places[own], arrays["start"][own]))]
        yield Traffic(**{name: values[order] for name, values in arrays.items()})
