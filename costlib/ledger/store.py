"""The rows that count, and their integer roll-ups. Both are caches, made from the parts when first needed."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import RLock

import duckdb
import xxhash

from costlib import sql
from costlib.documents import Document
from costlib.ledger import disk, duplicates, rollups
from costlib.ledger.overlaps import Overlap, find_overlaps
from costlib.ledger.parts import ABSENT, Parts
from costlib.ledger.workspace import Workspace
from costlib.pricing.book import PriceBook
from costlib.readers import labels
from costlib.readers.staging import PARQUET

HELD = "held"
SET_ASIDE = "set aside"
# Raised when a change to this package alters what the caches hold.
_CACHE_LAYOUT = 2


class Settlement(Document):
    # For each import, how many rows are left out of totals, by reason.
    left_out: dict[str, dict[str, int]]
    overlaps: tuple[Overlap, ...]


class Store:
    def __init__(self, workspace: Workspace, book: PriceBook) -> None:
        self.manifest = workspace.manifest()
        self.parts = Parts(workspace, [e for e in self.manifest.of_kind("usage") if workspace.is_sound(e)])
        self._book = book
        self._edges = book.catalogue.band_edges
        # Overlaps depend on which names are one model, and roll-ups on the band edges.
        inputs = (
            _CACHE_LAYOUT,
            self.parts.imports,
            self.manifest.decisions,
            book.own.aliases,
            book.catalogue.version,
            self._edges,
        )
        self._folder = workspace.cache / xxhash.xxh3_128_hexdigest(repr(inputs).encode())
        self._connection = sql.connect()
        self.lock = RLock()
        self.settlement = self._settle()

    def cursor(self) -> duckdb.DuckDBPyConnection:
        return sql.cursor(self._connection)

    @cached_property
    def rows(self) -> str:
        """The rows that count, each with its long-context `band`."""
        return rollups.banded(self._kept if any(self.settlement.left_out.values()) else self.parts.rows, self._edges)

    def rollup(self, by_labels: Sequence[str]) -> str:
        """`rows` summed by 15-minute slot, price key and labels."""
        # Grouping by a column that no part has would cost time for nothing.
        varies = {"part", "band", *self.parts.columns}
        by = {column: column if column in varies else ABSENT[column] for column in rollups.KEY}
        by |= {column: sql.name(column) for column in map(labels.column, by_labels)}
        summed = rollups.summed(self.rows, "epoch_us(time)", by, self.parts.buckets)
        query = f"SELECT make_timestamp(slot) AS time, * EXCLUDE (slot) FROM {summed}"
        return self._cached(f"rollup-{xxhash.xxh3_64_hexdigest(repr(by_labels).encode())}", query)

    @cached_property
    def label_sizes(self) -> dict[str, int]:
        """Roughly how many values each label has."""
        if not self.parts.labels:
            return {}
        counts = {label: f"approx_count_distinct({sql.name(labels.column(label))})" for label in self.parts.labels}
        sizes = self._cached("labels", f"SELECT {sql.select_list(counts)} FROM {self.parts.rows}")
        return dict(zip(counts, self.cursor().sql(f"FROM {sizes}").fetchall()[0], strict=True))

    @property
    def _kept(self) -> str:
        return duplicates.without(self.parts.rows, "left_out")

    def _settle(self) -> Settlement:
        cursor, stored = self.cursor(), self._folder / "settlement.json"
        cursor.execute("CREATE TABLE left_out (part INT, position BIGINT, reason VARCHAR)")
        if not self.parts.imports:
            return Settlement(left_out={}, overlaps=())
        with suppress(OSError, ValueError):
            settlement = Settlement.model_validate_json(stored.read_bytes())
            if disk.is_intact(left_out := self._folder / "left-out.parquet"):
                cursor.execute(f"INSERT INTO left_out FROM {_scan(left_out)}")
                return settlement
        overlaps = self._leave_out(cursor)
        settlement = Settlement(left_out=self._count_left_out(cursor), overlaps=overlaps)
        if self.parts.workspace.durable:
            self._cached("left-out", "FROM left_out")
            with suppress(OSError):
                disk.write(stored, settlement.model_dump_json())
        return settlement

    def _count_left_out(self, cursor: duckdb.DuckDBPyConnection) -> dict[str, dict[str, int]]:
        """Counted in rows of the user's files, also where Spark summed them."""
        imports, counts = self.parts.imports, "SELECT part, reason, count(*) FROM left_out GROUP BY ALL"
        if "records" in self.parts.columns:
            joined = f"left_out JOIN {self.parts.rows} USING (part, position)"
            counts = f"SELECT part, reason, sum(records) FROM {joined} GROUP BY ALL"
        stored = dict(cursor.sql(f"SELECT part, sum(records) FROM {self.parts.rows} GROUP BY part").fetchall())
        # The rows that nothing stored stands for are the duplicates that Spark or thinning found.
        found = [Counter({duplicates.DUPLICATE: e.rows - stored.get(part, 0)}) for part, e in enumerate(imports)]
        for part, reason, rows in cursor.sql(counts).fetchall():
            found[part][reason] += rows
        return {entry.id: dict(+reasons) for entry, reasons in zip(imports, found, strict=True)}

    def _leave_out(self, cursor: duckdb.DuckDBPyConnection) -> tuple[Overlap, ...]:
        def leave(rows: str, reason: str) -> None:
            cursor.execute(f"INSERT INTO left_out SELECT part, position, '{reason}' FROM ({rows})")

        if "id" in self.parts.columns:
            leave(duplicates.repeats(cursor, self.parts), duplicates.DUPLICATE)
        for rows in duplicates.covered_spans(self.parts, self._kept):
            leave(rows, duplicates.DUPLICATE)
        if len(self.parts.imports) == 1:
            return ()
        series = duplicates.series_of(cursor, self.parts)
        for rows in duplicates.replaced_buckets(self.parts, series):
            leave(rows, duplicates.REPLACED)
        overlaps = []
        for overlap, condition in find_overlaps(cursor, self.parts, self._kept, self.manifest, self._book, series):
            overlaps.append(overlap)
            if condition:
                leave(f"FROM {self._kept} WHERE {condition}", SET_ASIDE if overlap.decided else HELD)
        return tuple(overlaps)

    def _cached(self, name: str, query: str) -> str:
        """The result of `query`, kept on disk. Where the disk is full or read-only, it is worked out each time."""
        path = self._folder / f"{name}.parquet"
        if not self.parts.imports:
            return f"({query})"
        with self.lock, suppress(OSError, duckdb.IOException):
            if not disk.is_intact(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                with disk.draft(path) as draft:
                    self.cursor().execute(f"COPY ({query}) TO {sql.text(str(draft))} ({PARQUET})")
                    disk.move(draft, path, durable=self.parts.workspace.durable)
            # Marks the folder as in use, so that it is not swept.
            os.utime(self._folder)
            return _scan(path)
        return f"({query})"


def _scan(path: Path) -> str:
    return f"read_parquet({sql.files([path])}, hive_partitioning = false)"
