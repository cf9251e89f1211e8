"""Runs a reader: one pass from the sources to a Parquet part, and more only where the file has surprises."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from costlib import sql
from costlib.errors import InputError, Question
from costlib.readers import labels
from costlib.readers.contract import Format, Reading, ReadOptions
from costlib.readers.intake import limits, quoting, scan
from costlib.readers.intake.records import Fault, Records
from costlib.readers.intake.source import Source
from costlib.readers.intake.spellings import Style
from costlib.readers.intake.style import decide_style
from costlib.readers.rejects import Reject, locate

__all__ = ["NO_TIME", "PARQUET", "Reject", "Staged", "stage"]

NO_TIME = "has no time; import the file with a date to keep such rows"
PARQUET = "FORMAT parquet, COMPRESSION uncompressed, WRITE_BLOOM_FILTER false, PARQUET_VERSION v2"
# In the `outcome` column, a kept row has a bit for each notice. The nth fault is -2 - 2n, less 1 if it is in doubt.
_NOT_A_ROW = -1
_OTHER_HEADER = "starts another table with other columns. Save each table as its own file"
# From this size, a look at the first records costs less than a pass in the wrong style might.
_LARGE_BYTES = 16 * limits.MB
_FIRST_RECORDS = 2000
_MANY_FILES = 200
_TINY_BYTES = 2**16


@dataclass(frozen=True)
class Staged:
    reading: Reading
    columns: tuple[str, ...]
    rows: int
    skipped: int
    rejected: int
    # The first of the rejected rows, up to `limits.LISTED_REJECTS`.
    rejects: list[Reject]
    notices: tuple[str, ...]
    first: datetime | None
    last: datetime | None


def stage(format_: Format, sources: Sequence[Source], options: ReadOptions, target: Path) -> Staged:
    records = Records(sources, is_table=format_.is_table)
    reading = format_.read(records.root, options)
    with (
        TemporaryDirectory(dir=target.parent) as scratch,
        sql.connect(Path(scratch, "spill"), scan.memory_mb(sources)) as connection,
    ):
        # The part then has its rows in the file's order, from which rejected lines are found.
        connection.execute("SET preserve_insertion_order = true")
        return _Staging(connection, records, reading, options, target, Path(scratch)).run()


class _Staging:
    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        records: Records,
        reading: Reading,
        options: ReadOptions,
        target: Path,
        scratch: Path,
    ) -> None:
        self.connection, self.records, self.reading, self.target = connection, records, reading, target
        self.scratch, self.limit, self.sources = scratch, options.limit, records.sources
        self.given = self.style = Style(options.decimal_mark, options.day_first)
        self.wanted = None if reading.series else options.only_labels
        self.pace = scan.Pace.PADDED
        timeless = f"CASE WHEN {reading.columns['time']} IS NULL THEN {records.is_other_header} END"
        self.faults = [Fault(timeless, "", _OTHER_HEADER), records.broken, *records.faults, *reading.faults]
        self.part = f"read_parquet({sql.files([target])}, hive_partitioning = false)"

    def run(self) -> Staged:
        outcomes = self._read()
        kept = {outcome: rows for outcome, rows in outcomes.items() if outcome >= 0}
        faults = {outcome: self.faults[(-2 - outcome) // 2] for outcome in outcomes if outcome < _NOT_A_ROW}
        if faults and not kept:
            self._refuse(Counter({fault: outcomes[outcome] for outcome, fault in faults.items()}))
        if headers := {outcome: fault for outcome, fault in faults.items() if fault.reason == _OTHER_HEADER}:
            header = self._rejects(headers)[0]
            raise InputError(f"{header.file}: line {header.line} {header.reason}.")
        rejects = self._rejects(faults) if faults else []
        if len(kept) < len(outcomes) or self.reading.tags or self.reading.left_out:
            self._tidy()
        sums = "".join(f", sum({sql.name(column)})" for column in self.reading.tallies.values())
        summary = f"SELECT count(*), min(time), max(time){sums} FROM {self.part}"
        rows, first, last, *tallies = self.connection.sql(summary).fetchall()[0]
        notices = [notice for bit, notice in enumerate(self.reading.notices) if any(o >> bit & 1 for o in kept)]
        notices += [text.format(f"{n:,}") for text, n in zip(self.reading.tallies, tallies, strict=True) if n and n > 0]
        rejected = sum(outcomes[outcome] for outcome in faults)
        skipped = sum(outcomes.values()) - rows - rejected
        return Staged(self.reading, self._columns(), rows, skipped, rejected, rejects, tuple(notices), first, last)

    def _read(self) -> dict[int, int]:
        """Writes the part, and counts each outcome. A scan that fails is tried again in a more careful way."""
        while True:
            try:
                return self._write_in_style()
            except duckdb.OutOfMemoryException as error:
                raise InputError(f"{self.sources[0].name}: its records are too large to read in memory.") from error
            except duckdb.Error as error:
                if isinstance(error, duckdb.BinderException | duckdb.ParserException | duckdb.CatalogException):
                    raise
                self._slow_down(error)

    def _slow_down(self, error: duckdb.Error) -> None:
        source = self.sources[0]
        if self.pace is scan.Pace.PADDED and "quoted new lines" in str(error):
            self.pace = scan.Pace.SERIAL if source.is_mended else scan.Pace.FULL_LINES
        elif self.pace is scan.Pace.FULL_LINES or (source.is_mended and self.pace is scan.Pace.PADDED):
            self.pace = scan.Pace.SERIAL
        elif source.layout == "csv" and not source.is_mended:
            self.sources = [quoting.mended(source, self.scratch) for source in self.sources]
        else:
            raise InputError(scan.cause(self.sources, error)) from error

    def _write_in_style(self) -> dict[int, int]:
        if self.sources[0].layout == "csv" and self._bytes() > _LARGE_BYTES:
            try:
                self.style = self._style(self.limit or _FIRST_RECORDS)
            except Question:
                self.style = self._style(self.limit)
        outcomes = self._write()
        in_doubt = any(outcome < _NOT_A_ROW and outcome % 2 for outcome in outcomes)
        if in_doubt and (style := self._style(self.limit)) != self.style:
            self.style = style
            return self._write()
        return outcomes

    def _bytes(self) -> int:
        return sum(source.path.stat().st_size for source in self.sources)

    def _style(self, limit: int | None) -> Style:
        rows = self.records.query(self.given, self.sources, self.pace, limit=limit)
        return decide_style(self.connection, rows, self.records, self.given)

    def _outcome(self) -> str:
        cases = [f"WHEN {f.when} THEN {-2 - 2 * n} - ({f.doubt})::INT" for n, f in enumerate(self.faults)]
        filler = f"CASE WHEN {self.reading.columns['time']} IS NULL THEN {self.records.is_filler} END"
        bits = sql.total(f"({when})::INT * {1 << n}" for n, when in enumerate(self.reading.notices.values()))
        return f"""(CASE WHEN {filler} THEN {_NOT_A_ROW} {" ".join(cases[:2])}
            WHEN NOT coalesce({self.reading.is_row}, false) THEN {_NOT_A_ROW}
            {" ".join(cases[2:])} ELSE {bits} END)::INT"""

    def _query(self) -> str:
        columns = {**self.reading.columns, **self._labels(), "outcome": self._outcome()}
        columns |= {"_tags": self.reading.tags} if self.reading.tags else {}
        columns |= {"_file": "_file"} if len(self.sources) > 1 else {}
        columns |= {"_opens": self.records.opens_record} if self.records.opens_record != "true" else {}
        rows = self.records.query(self.style, self.sources, self.pace, limit=self.limit)
        return f"SELECT {sql.select_list(columns)} FROM {rows}"

    def _write(self) -> dict[int, int]:
        # Trying a dictionary on ids and counts costs time, and only labels gain from a large one.
        settings = f"{PARQUET}, DICTIONARY_SIZE_LIMIT {16_384 if self._labels() else 1024}, USE_TMP_FILE false"
        if len(self.sources) > _MANY_FILES and self._bytes() < len(self.sources) * _TINY_BYTES:
            # To keep the order, DuckDB holds a buffer for each file until a row group is full.
            settings += ", ROW_GROUP_SIZE 4096"
        self.connection.execute(f"COPY ({self._query()}) TO {sql.text(str(self.target))} ({settings})")
        return dict(self.connection.sql(f"SELECT outcome, count(*) FROM {self.part} GROUP BY ALL").fetchall())

    def _labels(self) -> dict[str, str]:
        named = ((name, value) for name, value in self.reading.labels.items() if self._wants(name))
        return {labels.column(name): f"nfc_normalize({value})" for name, value in named}

    def _wants(self, label: str) -> bool:
        return self.wanted is None or label in self.wanted

    def _columns(self) -> tuple[str, ...]:
        written = self.connection.sql(f"FROM {self.part}").columns
        return tuple(column for column in written if column != "outcome" and not column.startswith("_"))

    def _refuse(self, faults: Counter[Fault]) -> None:
        name = self.records.source.name
        if any(fault.reason == NO_TIME for fault in faults):
            raise Question(f"{name}: its records have no date, and prices depend on the date.", "date")
        fault = faults.most_common(1)[0][0]
        raise InputError(f"{name}: no row could be read. Most often, {fault.column or 'the line'} {fault.reason}.")

    def _rejects(self, faults: dict[int, Fault]) -> list[Reject]:
        file = "_file" if len(self.sources) > 1 else "0"
        affected = f"SELECT DISTINCT {file} FROM {self.part} WHERE outcome IN {list(faults)} ORDER BY ALL"
        files = [index for (index,) in self.connection.sql(affected).fetchall()]
        if re.search(r"\bOVER\b", self._query()):
            # A window loses the order of the rows, so these files are read again with their records numbered.
            sources = [self.sources[index] for index in files]
            rows = self.records.query(self.style, sources, self.pace, limit=self.limit, numbered=True)
            numbered = f"SELECT _file AS file, _ordinal AS ordinal, {self._outcome()} AS outcome FROM {rows}"
            return list(locate(self.connection, numbered, sources, faults))
        spread = self.records.opens_record != "true"
        ordinal = "sum(_opens::INT) OVER (ROWS UNBOUNDED PRECEDING)::BIGINT" if spread else "file_row_number"
        numbered = f"SELECT {file} AS file, {ordinal} AS ordinal, outcome FROM {self.part} WHERE {file} IN {files}"
        return list(locate(self.connection, numbered, self.sources, faults))

    def _tidy(self) -> None:
        """Leaves only the kept rows in the part, with each tag as a column."""
        kept = f"{self.part} WHERE outcome >= 0"
        if self.reading.left_out:
            left_out = self.reading.left_out(f"(SELECT *, file_row_number FROM {self.part})")
            kept += f" AND file_row_number NOT IN (SELECT file_row_number FROM ({left_out}))"
        columns = {column: sql.name(column) for column in self._columns()}
        for label, value in labels.of_tags(self.connection, kept, self._wants) if self.reading.tags else ():
            columns[labels.column(label)] = f"coalesce({value}, {columns.get(labels.column(label), 'NULL')})"
        tidied = self.scratch / "tidied"
        query = f"SELECT {sql.select_list(columns)} FROM {kept}"
        self.connection.execute(f"COPY ({query}) TO {sql.text(str(tidied))} ({PARQUET}, DICTIONARY_SIZE_LIMIT 16384)")
        tidied.replace(self.target)
