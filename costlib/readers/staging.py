"""Runs a reader: one pass from the sources to a Parquet part, and a second only to find rejected lines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path

import duckdb

from costlib import sql
from costlib.errors import InputError, Question
from costlib.readers import labels
from costlib.readers.contract import Format, Reading, ReadOptions
from costlib.readers.intake import csv_files, json_files
from costlib.readers.intake.records import Fault, Records
from costlib.readers.intake.source import Source, label_name
from costlib.readers.intake.spellings import Style
from costlib.readers.intake.style import decide_style

NO_TIME = "has no time; import the file with a date to keep such rows"
PARQUET = "FORMAT parquet, COMPRESSION uncompressed, WRITE_BLOOM_FILTER false"
# In the `outcome` column, a kept row has a bit for each notice, and the nth fault is -2 - n.
_NOT_A_ROW = -1


@dataclass(frozen=True)
class Reject:
    file: str
    line: int
    column: str
    reason: str


@dataclass(frozen=True)
class Staged:
    reading: Reading
    columns: tuple[str, ...]
    rows: int
    skipped: int
    rejects: list[Reject]
    notices: tuple[str, ...]
    first: datetime | None
    last: datetime | None


def stage(format_: Format, sources: Sequence[Source], options: ReadOptions, target: Path) -> Staged:
    records = Records(sources, is_table=format_.is_table, limit=options.limit)
    reading = format_.read(records.root, options)
    memory_mb = sql.MEMORY_MB + (max(source.record_bytes for source in sources) * 16 >> 20)
    with sql.connect(target.with_suffix(".spill"), memory_mb) as connection:
        try:
            return _Staging(connection, records, reading, options, target).run()
        except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
            # DuckDB's own message quotes the line, which may hold a prompt.
            kind = "JSON" if records.is_json else "a table"
            raise InputError(f"{sources[0].name}: cannot be read as {kind}. It may be cut off or damaged.") from error


class _Staging:
    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        records: Records,
        reading: Reading,
        options: ReadOptions,
        target: Path,
    ) -> None:
        self.connection, self.records, self.reading, self.target = connection, records, reading, target
        self.style = Style(options.decimal_mark, options.day_first)
        self.wanted = None if reading.series else options.only_labels
        self.parallel = True
        self.faults = [records.broken, *records.faults, *reading.faults]
        self.notices = list(reading.notices)
        self.part = f"read_parquet({sql.files([target])}, hive_partitioning = false)"

    def run(self) -> Staged:
        outcomes = self._write()
        if min(outcomes, default=0) < _NOT_A_ROW:
            style = decide_style(self.connection, self._rows(self.records.sources), self.records, self.style)
            if style != self.style:
                self.style = style
                outcomes = self._write()
        kept = {outcome: rows for outcome, rows in outcomes.items() if outcome >= 0}
        faults = Counter({self.faults[-2 - code]: rows for code, rows in outcomes.items() if code < _NOT_A_ROW})
        if faults and not kept:
            self._refuse(faults)
        rejects = list(self._rejects()) if faults else []
        if len(kept) < len(outcomes) or self.reading.tags or len(self.records.sources) > 1:
            self._tidy()
        first, last = self.connection.sql(f"SELECT min(time), max(time) FROM {self.part}").fetchall()[0]
        return Staged(
            self.reading,
            tuple(column for column in self.connection.sql(f"FROM {self.part}").columns if column != "outcome"),
            sum(kept.values()),
            outcomes.get(_NOT_A_ROW, 0),
            rejects,
            tuple(notice for bit, notice in enumerate(self.notices) if any(code >> bit & 1 for code in kept)),
            first,
            last,
        )

    def _rows(self, sources: Sequence[Source], *, numbered: bool = False) -> str:
        return self.records.query(self.style, sources, numbered=numbered, parallel=self.parallel)

    def _outcome(self) -> str:
        broken, *others = (f"WHEN {fault.when} THEN {-2 - n}" for n, fault in enumerate(self.faults))
        filler = f"CASE WHEN {self.reading.columns['time']} IS NULL THEN {self.records.is_filler} END"
        bits = sql.total(f"({self.reading.notices[notice]})::INT * {1 << n}" for n, notice in enumerate(self.notices))
        return f"""(CASE WHEN {filler} THEN {_NOT_A_ROW} {broken}
            WHEN NOT coalesce({self.reading.is_row}, false) THEN {_NOT_A_ROW}
            {" ".join(others)} ELSE {bits} END)::INT"""

    def _write(self) -> dict[int, int]:
        kept_labels = {labels.column(name): value for name, value in self.reading.labels.items() if self._wants(name)}
        columns = {**self.reading.columns, **kept_labels, "outcome": self._outcome()}
        # Trying a dictionary on ids and counts costs time, and only labels gain from a large one.
        settings = f"{PARQUET}, DICTIONARY_SIZE_LIMIT {16_384 if kept_labels else 1024}"
        if self.reading.tags:
            columns["tags"] = self.reading.tags
        if len(self.records.sources) > 1:
            columns["file"] = "_file"
        query = f"SELECT {sql.select_list(columns)} FROM {self._rows(self.records.sources)}"
        try:
            self.connection.execute(f"COPY ({query}) TO {sql.text(str(self.target))} ({settings})")
        except duckdb.Error as error:
            # DuckDB pads short lines in parallel only while no cell holds a line break.
            if not self.parallel or "quoted new lines" not in str(error):
                raise
            self.parallel = False
            return self._write()
        return dict(self.connection.sql(f"SELECT outcome, count(*) FROM {self.part} GROUP BY ALL").fetchall())

    def _wants(self, label: str) -> bool:
        return self.wanted is None or label in self.wanted

    def _refuse(self, faults: Counter[Fault]) -> None:
        name = self.records.source.name
        if any(fault.reason == NO_TIME for fault in faults):
            raise Question(f"{name}: its records have no date, and prices depend on the date.", "date")
        fault = faults.most_common(1)[0][0]
        raise InputError(f"{name}: no row could be read. Most often, {fault.column or 'the line'} {fault.reason}.")

    def _rejects(self) -> Iterator[Reject]:
        sources = self.records.sources
        if len(sources) > 1:
            query = f"SELECT DISTINCT file FROM {self.part} WHERE outcome < {_NOT_A_ROW} ORDER BY 1"
            sources = [sources[file] for (file,) in self.connection.sql(query).fetchall()]
        self.connection.execute("SET preserve_insertion_order = true")
        for source in sources:
            rows = f"SELECT _ordinal, {self._outcome()} AS outcome FROM {self._rows([source], numbered=True)}"
            found = self.connection.sql(f"FROM ({rows}) WHERE outcome < {_NOT_A_ROW} ORDER BY 1").fetchall()
            lines = (csv_files if source.layout == "csv" else json_files).record_lines(source)
            passed = line = 0
            for ordinal, code in found:
                if ordinal > passed:
                    line, passed = next(islice(lines, ordinal - passed - 1, None), line), ordinal
                yield Reject(source.name, line, self.faults[-2 - code].column, self.faults[-2 - code].reason)
        self.connection.execute("SET preserve_insertion_order = false")

    def _tidy(self) -> None:
        """Leaves only the kept rows in the part, with each tag as a column."""
        written = self.connection.sql(f"FROM {self.part}").columns
        columns = {column: sql.name(column) for column in written if column not in ("outcome", "tags", "file")}
        for tag in self._tags():
            column, value = labels.column(label_name(tag)), f"(tags ->> {sql.text(_pointer(tag))})"
            columns[column] = f"coalesce({labels.short(value)}, {columns.get(column, 'NULL')})"
        tidied = self.target.with_suffix(".tidy")
        query = f"SELECT {sql.select_list(columns)} FROM {self.part} WHERE outcome >= 0"
        self.connection.execute(f"COPY ({query}) TO {sql.text(str(tidied))} ({PARQUET})")
        tidied.replace(self.target)

    def _tags(self) -> list[str]:
        if not self.reading.tags:
            return []
        keys = f"SELECT unnest(json_keys(tags)) AS tag FROM {self.part} WHERE outcome >= 0"
        found = self.connection.sql(f"SELECT tag FROM ({keys}) GROUP BY tag ORDER BY count(*) DESC, tag").fetchall()
        named = (tag for (tag,) in found if label_name(tag) and not labels.is_free_text(tag, [tag]))
        return [tag for tag in named if self._wants(label_name(tag))][: labels.MAX_LABELS]


def _pointer(key: str) -> str:
    return "/" + key.replace("~", "~0").replace("/", "~1")
