"""Runaway loops: one run or caller that makes far more requests in a day than is usual."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any

from costlib import sql
from costlib.control.groups import labels_of
from costlib.control.savings.assumptions import assumed, threshold
from costlib.control.savings.change import Change
from costlib.control.savings.lead import Kind, Lead, share
from costlib.control.savings.pieces import BILLED_BY_TOKEN
from costlib.control.savings.workloads import Key, Workload, by_workload, dimensions, key_sql
from costlib.ledger.ledger import Ledger
from costlib.ledger.selection import Selection
from costlib.pricing.money import count, day_name, plural


@dataclass(frozen=True)
class Burst:
    # The label that names the caller.
    label: str
    caller: str | None
    day: date
    requests: int
    usual: int
    cost: Decimal


def loops(ledger: Ledger, selection: Selection, label: str, work: Mapping[Key, Workload]) -> dict[Key, Lead]:
    """The one check that may read single requests, since callers are often too many for a roll-up."""
    named = (name for field in assumed().caller_labels for name in labels_of(field) if name in ledger.labels)
    callers = [*dict.fromkeys(name for name in named if name != label), label]
    found = {}
    for key, rows in _bursts(ledger, selection, dimensions(label), callers).items():
        bursts = sorted((Burst(*row) for row in rows), key=lambda burst: (-burst.cost, burst.day, burst.caller or ""))
        if len({burst.day for burst in bursts}) <= threshold("loop_habit_days"):
            found[key] = _lead(ledger, work[key], callers, [b for b in bursts if b.label == bursts[0].label])
    return found


def _bursts(
    ledger: Ledger, selection: Selection, by: list[str], callers: list[str]
) -> dict[Key, list[tuple[Any, ...]]]:
    """A request's caller is the first of `callers` that it names, and is compared only with callers of that label.

    What is usual is the larger of the caller's median day and the workload's; for a new workload, anyone's.
    """
    rows = f"{ledger.rows([*by, *callers], selection)} WHERE {BILLED_BY_TOKEN} AND prompt_limit IS NULL"
    names = [f"{ledger.column(caller)}::VARCHAR" for caller in callers]
    place = " ".join(f"WHEN {name} IS NOT NULL THEN {n}" for n, name in enumerate(names, 1))
    who = f"""CASE {place} ELSE {len(names)} END AS caller_label, coalesce({", ".join(names)}) AS caller,
        {ledger.local_time(selection.zone)}::DATE AS day"""
    least, keys = threshold("loop_requests"), ", ".join(f"key_{n}" for n in range(len(by)))
    # Far fewer groups than the query below, and most ledgers stop here.
    if not ledger.query(f"SELECT {who} FROM {rows} GROUP BY ALL HAVING sum(records) >= {least} LIMIT 1"):
        return {}
    days = f"""SELECT {key_sql(ledger, by)}, {who}, sum(records)::BIGINT AS calls, sum({ledger.cost()}) AS cost
        FROM {rows} GROUP BY ALL"""
    median = f"CASE WHEN count(*) >= {threshold('loop_usual_days')} THEN quantile_disc(calls, 0.5) END"
    query = f"""WITH days AS MATERIALIZED (SELECT *, hash({keys}, caller_label) AS work, hash(work, caller) AS own
            FROM ({days})),
        large AS (FROM days WHERE calls >= {least}),
        of_label AS (SELECT caller_label, {median} AS by_label FROM days GROUP BY caller_label),
        of_work AS (SELECT work, {median} AS by_work FROM days GROUP BY work),
        of_caller AS (SELECT own, {median} AS by_caller FROM days SEMI JOIN large USING (own) GROUP BY own)
        SELECT {keys}, list_extract({sql.texts(callers)}, caller_label), caller, day, calls,
            coalesce(greatest(by_work, by_caller), by_label) AS usual, cost
        FROM large JOIN of_label USING (caller_label) JOIN of_work USING (work) JOIN of_caller USING (own)
        WHERE calls >= usual * {threshold("loop_multiple")}
            AND (SELECT count(DISTINCT day) FROM days) >= {threshold("loop_usual_days")}"""
    return by_workload(ledger, query, by)


def _lead(ledger: Ledger, work: Workload, callers: list[str], bursts: Sequence[Burst]) -> Lead:
    days, worst = [burst.day for burst in bursts], bursts[0]
    unnamed = {finer: [None] for finer in callers[: callers.index(worst.label)]}
    part = work.selection.narrowed(**unnamed, **{worst.label: list(dict.fromkeys(burst.caller for burst in bursts))})
    part = replace(part, first=min(days), last=max(days))
    excess = sum(burst.cost * (burst.requests - burst.usual) / burst.requests for burst in bursts)
    noun = worst.label.replace("_", " ").removesuffix(" id")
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
