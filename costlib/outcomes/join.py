"""Runs joined to their priced calls and their revenue, as one table beside the ledger."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from uuid import uuid4

from costlib import sql
from costlib.errors import InputError
from costlib.ledger.ledger import Ledger
from costlib.ledger.rates import Line
from costlib.ledger.selection import Totals
from costlib.outcomes import stored
from costlib.readers import labels
from costlib.readers.runs import RUNS, run_fields

MAX_KPIS = 20
# Narrower than the ledger's, to leave room for multiplying.
_COST = "DECIMAL(38, 18)"
_CARRIED = """time, workflow, agent, team, cost_center, prompt_version, policy_version,
    latency_ms, queue_ms, retries, tool_calls, approvals, human_minutes, escalations, accepted, reopened"""


@dataclass(frozen=True)
class Unjoined:
    """Logged calls that belong to no run. `cost` leaves out the unpriced ones, and is None if all are."""

    calls: int
    cost: Decimal | None
    unpriced: int


class Runs:
    """A snapshot, like its ledger. `table` has one row a run.

    Its `cost_from` is "calls", "estimate", "no model", "unpriced" or "nothing"; the last two have no `model_cost`.
    """

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.imports = stored.imports(ledger.workspace, RUNS)
        if not self.imports:
            raise InputError("There are no run records. Name a file of them, or import one first.")
        self.table, calls, records = f"runs_{uuid4().hex}", f"calls_{uuid4().hex}", stored.records(ledger)
        self.filled, self.unread_statuses = self._survey(records)
        self._kpis = self._kpi_columns(records)
        with ledger.store.cursor() as cursor:
            cursor.execute(f"CREATE TEMP TABLE {calls} AS {self._calls()}")
            cursor.execute(f"CREATE TABLE {self.table} AS {self._joined(records, calls)}")
            unjoined = "SELECT coalesce(sum(calls), 0), sum(cost), coalesce(sum(unpriced), 0)"
            others = f"{calls} ANTI JOIN {records} USING (run_id)"
            self.calls_without_run = Unjoined(*cursor.sql(f"{unjoined} FROM {others} WHERE run_id <> ''").fetchall()[0])
            self.calls_without_id = Unjoined(*cursor.sql(f"{unjoined} FROM {calls} WHERE run_id IS NULL").fetchall()[0])
        self.repeats = sum(entry.rows for entry in self.imports) - self.filled["run_id"]

    @property
    def kpis(self) -> dict[str, str]:
        """The column of each KPI, by name."""
        own = {name: f"kpi_{n}" for n, name in enumerate(self._kpis)}
        return own | {name: name for name in ("revenue", "conversion") if name not in own and self.filled["event_id"]}

    @property
    def usage(self) -> list[tuple[Line, Totals]]:
        """The usage at each rate, in the files that have run ids."""
        tagged = set(map(labels.column, run_fields().call_labels))
        return [(line, totals) for line, totals in self.ledger.by_line() if tagged.intersection(line.entry.columns)]

    def query(self, query: str) -> list[tuple[Any, ...]]:
        return self.ledger.query(query)

    def _survey(self, records: str) -> tuple[dict[str, int], list[str]]:
        """How many runs have each field, and some statuses that are not known to be successes or failures."""
        rules = run_fields()
        counts = [f"count({sql.name(column)})" for column in rules.fields if column != "kpi"]
        counts.append("count(*) FILTER (kpi IS NOT NULL OR len(kpis) > 0)")
        known = f"list_contains({sql.texts(rules.successes + rules.failures)}, lower(status))"
        others = f"list_sort(list(DISTINCT status) FILTER (NOT {known}))[:5]"
        *filled, statuses = self.query(f"SELECT {', '.join(counts)}, {others} FROM {records}")[0]
        return dict(zip([*(c for c in rules.fields if c != "kpi"), "kpi"], filled, strict=True)), statuses or []

    def _kpi_columns(self, records: str) -> dict[str, str]:
        if not self.filled["kpi"]:
            return {}
        names = self.query(f"SELECT DISTINCT unnest(kpis).name FROM {records} ORDER BY 1 LIMIT {MAX_KPIS + 1}")
        if len(names) > MAX_KPIS:
            raise InputError(f"{self.imports[0].name}: the run records name more than the limit of {MAX_KPIS} KPIs.")
        named = {name: f"list_filter(kpis, lambda k: k.name = {sql.text(name)})[1].value" for (name,) in names}
        return {"KPI": "kpi"} | named

    def _calls(self) -> str:
        ledger = self.ledger
        tags = [ledger.column(label) for label in run_fields().call_labels if label in ledger.labels]
        run_id = f"coalesce({', '.join(tags)})" if tags else "NULL::VARCHAR"
        rows = ledger.requests() if tags else ledger.rows()
        return f"""SELECT run_id, sum(records)::BIGINT AS calls, sum(cost)::{_COST} AS cost,
                coalesce(sum(records) FILTER (cost IS NULL), 0)::BIGINT AS unpriced
            FROM (SELECT {run_id} AS run_id, records, {ledger.cost()} AS cost FROM {rows}) GROUP BY run_id"""

    def _joined(self, records: str, calls: str) -> str:
        rules = run_fields()
        agent = f"CASE WHEN NOT list_contains({sql.texts(rules.no_agent)}, lower(agent)) THEN agent END"
        runs = f"(SELECT * REPLACE ({agent} AS agent) FROM {records})"
        # An event that several runs name is shared among them, so that it counts once.
        shares = f"""(SELECT event_id, any_value(amount) / count(*) AS share
            FROM {records} JOIN {stored.revenue(self.ledger)} USING (event_id) GROUP BY event_id)"""
        workflows = f"""(SELECT workflow AS flow, count(event_id) > 0 AS has_events, count(agent) > 0 AS has_agent,
            list(DISTINCT variant) FILTER (agent IS NOT NULL) AS agent_variants FROM {runs} GROUP BY workflow)"""
        by_people = "agent IS NULL AND has_agent AND NOT coalesce(list_contains(agent_variants, variant), false)"
        named_control = f"list_contains({sql.texts(rules.control_variants)}, lower(variant))"
        tokens = sql.total(["input_tokens", "output_tokens", "cache_read_tokens"])
        columns = {
            "control": f"coalesce(holdout OR {named_control} OR ({by_people}), false)",
            "variant": "coalesce(variant, CASE WHEN control THEN 'control' END)",
            "unit": "hash(coalesce(unit, run_id))",
            "has_unit": "unit IS NOT NULL",
            "person": 'CASE WHEN "user" IS NOT NULL THEN hash("user") END',
            "success": f"list_contains({sql.texts(rules.successes)}, lower(status))",
            "cost_from": f"""CASE WHEN unpriced > 0 THEN 'unpriced' WHEN calls > 0 THEN 'calls'
                WHEN estimate IS NOT NULL THEN 'estimate'
                WHEN agent IS NULL AND {tokens} = 0 THEN 'no model' ELSE 'nothing' END""",
            "model_cost": f"""CASE cost_from WHEN 'calls' THEN cost WHEN 'estimate' THEN estimate::{_COST}
                WHEN 'no model' THEN 0 END""",
            "conversion": "CASE WHEN has_events THEN (event_id IS NOT NULL)::INT END",
            "revenue": "CASE WHEN event_id IS NOT NULL THEN share WHEN has_events THEN 0 END",
            **{f"kpi_{n}": value for n, value in enumerate(self._kpis.values())},
        }
        return f"""SELECT {_CARRIED}, {sql.select_list(columns)} FROM {runs}
            JOIN {workflows} ON workflow IS NOT DISTINCT FROM flow
            LEFT JOIN {shares} USING (event_id) LEFT JOIN {calls} USING (run_id)"""
