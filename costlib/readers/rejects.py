"""Rejected rows, each with its line in the user's file. The line's text is never kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

import duckdb

from costlib.readers.intake import csv_files, json_files, limits
from costlib.readers.intake.records import Fault
from costlib.readers.intake.source import Source


@dataclass(frozen=True)
class Reject:
    file: str
    line: int
    column: str
    reason: str


def locate(
    connection: duckdb.DuckDBPyConnection, numbered: str, sources: Sequence[Source], faults: dict[int, Fault]
) -> Iterator[Reject]:
    """The first rejects. `numbered` has each row's `file`, its record's `ordinal` across files, and its `outcome`."""
    connection.execute(f"CREATE OR REPLACE TEMP TABLE numbered AS {numbered}")
    spans = connection.sql("SELECT file, (min(ordinal), max(ordinal)) FROM numbered GROUP BY file").fetchall()
    rejected = f"outcome IN {list(faults)} ORDER BY ordinal, outcome LIMIT {limits.LISTED_REJECTS}"
    found = connection.sql(f"SELECT file, ordinal, outcome FROM numbered WHERE {rejected}").fetchall()
    span_of = dict(spans)
    for file, rows in groupby(found, lambda row: row[0]):
        first, last = span_of[file]
        lines, passed, line = _record_lines(sources[file], last - first + 1), first - 1, 0
        for _, ordinal, outcome in rows:
            if ordinal > passed:
                line, passed = next(islice(lines, ordinal - passed - 1, None), line), ordinal
            yield Reject(sources[file].name, line, faults[outcome].column, faults[outcome].reason)


def _record_lines(source: Source, records: int) -> Iterator[int]:
    """The line of each record, or where records have no lines, its position."""
    source = source.made_from or source
    if source.layout not in ("csv", "json lines"):
        return iter(range(1, records + 1))
    is_csv = source.layout == "csv"
    if _line_count(source) == records + is_csv:
        # No line is blank and no record has two, so the file need not be parsed again.
        return iter(range(source.header_line + is_csv, source.header_line + is_csv + records))
    return csv_files.record_lines(source) if is_csv else json_files.record_lines(source)


def _line_count(source: Source) -> int:
    """Up to the last line that holds anything."""
    breaks, last = 0, b""
    with source.path.open("rb") as file:
        while chunk := file.read(limits.MB):
            breaks, last = breaks + chunk.count(b"\n"), chunk
    return breaks - last[len(last.rstrip(b"\r\n")) :].count(b"\n") + 1
