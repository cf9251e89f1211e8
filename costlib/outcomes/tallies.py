"""Exact sums over groups of runs: an arm, an agent or a control group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from costlib.errors import InputError
from costlib.outcomes import measures
from costlib.outcomes.join import Runs
from costlib.outcomes.measures import VALUE, Measure
from costlib.outcomes.plan import Plan

MAX_GROUPS = 2000
COST_SOURCES = ("calls", "estimate", "no model", "unpriced", "nothing")


@dataclass(frozen=True)
class Tally:
    key: tuple[Any, ...]
    runs: int
    successes: int
    users: int
    first: date | None
    last: date | None
    # How many runs name a revenue event, and how many of those events were not imported.
    events: int
    unknown_events: int
    cost_from: Mapping[str, int]
    # By measure: how many runs record it, and its value. None if too few do, or if it is per success and none is.
    measured: Mapping[str, int]
    values: Mapping[str, Decimal | None]

    def lacking(self, measure: str) -> int:
        return self.runs - self.measured[measure]

    def left_out(self, measure: str) -> int:
        """How many runs are not in a figure that is given."""
        return 0 if self.values[measure] is None else self.lacking(measure)


class Sample:
    """The runs that a plan looks at, and their measures at its hourly rate."""

    def __init__(self, runs: Runs, plan: Plan) -> None:
        self.runs, self._thresholds = runs, plan.thresholds
        self.rows = f"(FROM {runs.table} WHERE coalesce(time >= '{plan.since or date.min}', true))"
        self.measures = [*measures.MEASURES, measures.total_cost(plan.hourly_rate)]
        for name, column in runs.kpis.items():
            yes_or_no = runs.query(f"SELECT bool_and({column} IN (0, 1)) FROM {self.rows}")[0][0]
            self.measures.append(measures.kpi(name, column, yes_or_no=bool(yes_or_no)))

    def tallies(self, by: Sequence[str], where: str = "true") -> list[Tally]:
        figures = ["count(*)", "count(*) FILTER (success)", "count(DISTINCT person)", "min(time)::DATE"]
        figures += ["max(time)::DATE", "count(*) FILTER (conversion = 1)", "count(conversion) - count(revenue)"]
        figures += [f"count(*) FILTER (cost_from = '{source}')" for source in COST_SOURCES]
        figures += [f"count({m.amount}), sum({m.amount}), sum({m.denominator})" for m in self.measures]
        keys = ", ".join(by)
        query = f"SELECT {keys}, {', '.join(figures)} FROM {self.rows} WHERE {where} GROUP BY {keys} ORDER BY {keys}"
        rows = self.runs.query(f"{query} LIMIT {MAX_GROUPS + 1}")
        if len(rows) > MAX_GROUPS:
            raise InputError(f"{self.runs.imports[0].name}: more than the limit of {MAX_GROUPS:,} groups of {keys}.")
        return [self._tally(row[: len(by)], row[len(by) :]) for row in rows]

    def _tally(self, key: tuple[Any, ...], row: tuple[Any, ...]) -> Tally:
        (runs, successes, users, first, last, events, unknown), rest = row[:7], iter(row[7:])
        cost_from = {source: next(rest) for source in COST_SOURCES}
        measured, values = {}, {}
        for measure in self.measures:
            measured[measure.key], amount, per = next(rest), next(rest), next(rest)
            enough = self._enough(measure, measured[measure.key], runs, events, unknown)
            values[measure.key] = Decimal(str(amount)) / per if per and enough else None
        return Tally(key, runs, successes, users, first, last, events, unknown, cost_from, measured, values)

    def _enough(self, measure: Measure, measured: int, runs: int, events: int, unknown_events: int) -> bool:
        """What is missing is seldom missing at random. A KPI is the exception: a survey has few answers."""
        least = self._thresholds.cost_coverage if measure.is_per_success else self._thresholds.coverage
        if measure.amount == "revenue":
            return events - unknown_events >= least * events
        return measure.dimension == VALUE or measured >= least * runs
