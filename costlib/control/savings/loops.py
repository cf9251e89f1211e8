"""Runaway loops: one run or caller that makes far more requests in a day than is usual."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any

from costlib.control.groups import labels_of
from costlib.control.savings.assumptions import assumed, threshold
from costlib.control.savings.lead import Kind, Lead, share
from costlib.control.savings.workloads import BILLED_BY_TOKEN, Key, Workload, by_workload, dimensions, key_sql
from costlib.control.what_if import Change
from costlib.ledger.ledger import Ledger
from costlib.ledger.selection import Selection
from costlib.pricing.money import count, day_name, plural


@dataclass(frozen=True)
class Burst:
    caller: str | None
    day: date
    requests: int
    usual: int
    cost: Decimal


def loops(ledger: Ledger, selection: Selection, label: str, work: Mapping[Key, Workload]) -> dict[Key, Lead]:
    """The one check that may read single requests, since callers are often too many for a roll-up."""
    callers = (name for field in assumed().caller_labels for name in labels_of(field) if name in ledger.labels)
    caller = next(callers, label)
    found = {}
    for key, rows in _bursts(ledger, selection, dimensions(label), caller).items():
        bursts = sorted((Burst(*row) for row in rows), key=lambda burst: (-burst.cost, burst.day, burst.caller or ""))
        if len({burst.day for burst in bursts}) <= threshold("loop_habit_days"):
            found[key] = _lead(ledger, work[key], caller, bursts)
    return found


def _bursts(ledger: Ledger, selection: Selection, by: list[str], caller: str) -> dict[Key, list[tuple[Any, ...]]]:
    """What is usual is the larger of the caller's median day and the workload's; for a new workload, anyone's."""
    rows = f"{ledger.rows([*by, caller], selection)} WHERE {BILLED_BY_TOKEN} AND prompt_limit IS NULL"
    who = f"{ledger.column(caller)}::VARCHAR AS caller, {ledger.local_time(selection.zone)}::DATE AS day"
    least, keys = threshold("loop_requests"), ", ".join(f"key_{n}" for n in range(len(by)))
    # Far fewer groups than the query below, and most ledgers stop here.
    if not ledger.query(f"SELECT {who} FROM {rows} GROUP BY ALL HAVING sum(records) >= {least} LIMIT 1"):
        return {}
    days = f"""SELECT {key_sql(ledger, by)}, {who}, sum(records)::BIGINT AS calls, sum({ledger.cost()}) AS cost
        FROM {rows} GROUP BY ALL"""
    median = f"CASE WHEN count(*) >= {threshold('loop_usual_days')} THEN quantile_disc(calls, 0.5) END"
    query = f"""WITH days AS MATERIALIZED (SELECT *, hash({keys}) AS work, hash({keys}, caller) AS own FROM ({days})),
        large AS (FROM days WHERE calls >= {least}),
        of_work AS (SELECT work, {median} AS by_work FROM days GROUP BY work),
        of_caller AS (SELECT own, {median} AS by_caller FROM days SEMI JOIN large USING (own) GROUP BY own)
        SELECT {keys}, caller, day, calls,
            coalesce(greatest(by_work, by_caller), (SELECT {median} FROM days)) AS usual, cost
        FROM large JOIN of_work USING (work) JOIN of_caller USING (own)
        WHERE calls >= usual * {threshold("loop_multiple")}
            AND (SELECT count(DISTINCT day) FROM days) >= {threshold("loop_usual_days")}"""
    return by_workload(ledger, query, by)


def _lead(ledger: Ledger, work: Workload, caller: str, bursts: Sequence[Burst]) -> Lead:
    days, worst = [burst.day for burst in bursts], bursts[0]
    part = work.selection.narrowed(**{caller: list(dict.fromkeys(burst.caller for burst in bursts))})
    part = replace(part, first=min(days), last=max(days))
    excess = sum(burst.cost * (burst.requests - burst.usual) / burst.requests for burst in bursts)
    noun = caller.replace("_", " ").removesuffix(" id")
    who = f"{noun} {worst.caller}" if worst.caller not in (None, work.name) else "it"
    others = f" There {'was' if len(bursts) == 2 else 'were'} {plural(len(bursts) - 1, 'smaller burst')} like it."
    return Lead(
        Kind.LOOP,
        Change(requests_kept=1 - share(excess, ledger.total(part).cost or 0)),
        f"On {day_name(worst.day)}, {who} made {count(worst.requests)} requests. The usual number for one "
        f"{noun} in a day is {count(worst.usual)}.{others if len(bursts) > 1 else ''}",
        "It was a loop and not planned work, it recurs this often, and a limit would stop it at the usual number.",
        part,
    )
