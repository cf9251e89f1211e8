"""The bill parts of a workspace as one relation, with each line's days on the bill's own calendar."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from costlib import sql
from costlib.ledger import zones
from costlib.ledger.manifest import Import
from costlib.ledger.workspace import Workspace
from costlib.readers.bills import FORMATS
from costlib.readers.bills.rows import COLUMNS, BillFormat

_BY_TITLE = {format_.title: format_ for format_ in FORMATS}


def format_of(entry: Import) -> BillFormat:
    return _BY_TITLE[entry.format]


def stored_lines(workspace: Workspace, imports: Sequence[Import]) -> str:
    """Every stored line. `part` is its import's position, `month` its invoice's, and both days are included."""
    present = {column for entry in imports for column in entry.columns}
    columns = {name: name if name in present else f"NULL::{kind}" for name, kind in COLUMNS.items()}
    files = sql.files(workspace.part(entry.id) for entry in imports)
    scan = f"read_parquet({files}, union_by_name = true, hive_partitioning = false)"
    stored = f"SELECT file_index::INT AS part, {sql.select_list(columns)} FROM "
    stored += scan if imports else "(SELECT 0 AS file_index LIMIT 0)"
    days = f"""SELECT *, {_local_start(imports)}::DATE AS first_day,
        CASE WHEN until > time + INTERVAL 1 DAY THEN (until - INTERVAL 1 SECOND)::DATE ELSE first_day END AS last_day,
        date_trunc('month', coalesce(period, first_day))::DATE AS month FROM ({stored})"""
    return f"({days})"


def _local_start(imports: Sequence[Import]) -> str:
    """A line of a day or more is already on the bill's day. An hourly one is in UTC."""
    cases = [
        f"WHEN part = {n} AND until < time + INTERVAL 1 DAY THEN {_on_clock(zone, entry.first, entry.last)}"
        for n, entry in enumerate(imports)
        if (zone := format_of(entry).zone) != "UTC" and entry.first and entry.last
    ]
    return f"(CASE {' '.join(cases)} ELSE time END)" if cases else "time"


def _on_clock(zone: str, first: datetime, last: datetime) -> str:
    return zones.local_time("time", zone, first, last + timedelta(hours=1))
