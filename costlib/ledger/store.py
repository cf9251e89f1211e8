"""The rows that count, and their integer roll-ups. Both are caches, made from the parts when first needed."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import gettempdir
from threading import RLock
from uuid import uuid4

import duckdb
import xxhash

from costlib import sql
from costlib.documents import Document
from costlib.ledger import disk, duplicates
from costlib.ledger.overlaps import Overlap, find_overlaps
from costlib.ledger.parts import ABSENT, Parts
from costlib.ledger.workspace import Workspace
from costlib.pricing.book import PriceBook
from costlib.readers import labels
from costlib.readers.staging import PARQUET

HELD = "held"
SET_ASIDE = "set aside"
SLOT_SECONDS = 900
# With the time, these choose a row's rate.
KEY = ("part", "provider", "model", "tier", "region", "state", "band", "prompt_limit", "seconds")
# Raised when a change to this package alters what the caches hold.
_CACHE_LAYOUT = 1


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
        self._connection = sql.connect(Path(gettempdir()) / f"costlib-spill-{uuid4().hex}")
        self.lock = RLock()
        self.settlement = self._settle()

    def cursor(self) -> duckdb.DuckDBPyConnection:
        """A connection of the caller's own, so that threads can query at once."""
        cursor = self._connection.cursor()
        cursor.execute("SET enable_progress_bar = false")
        return cursor

    @cached_property
    def rows(self) -> str:
        """The rows that count, each with `band`: a prompt size that is in the same long-context band as its own."""
        *floors, top = [0, *(edge + 1 for edge in self._edges)]
        bands = "".join(f" WHEN input_tokens <= {e} THEN {floor}" for e, floor in zip(self._edges, floors, strict=True))
        band = f"CASE WHEN prompt_limit IS NOT NULL THEN prompt_floor{bands} ELSE {top} END::BIGINT"
        counted = self._kept if any(self.settlement.left_out.values()) else self.parts.rows
        return f"(SELECT *, {band} AS band FROM {counted})"

    def rollup(self, by_labels: Sequence[str]) -> str:
        """`rows` summed by 15-minute slot, price key and labels. Every time zone's days begin on a slot."""
        slot = SLOT_SECONDS * 10**6
        # Grouping by a column that no part has would cost time for nothing.
        varies = {"part", "band", *self.parts.columns}
        groups = [f"make_timestamp(epoch_us(time) // {slot} * {slot}) AS time"]
        groups += [column if column in varies else f"{ABSENT[column]} AS {column}" for column in KEY]
        groups += [sql.name(labels.column(label)) for label in by_labels]
        sums = [f"sum({bucket})::BIGINT AS {bucket}" for bucket in self.parts.buckets]
        sums += ["count(*) AS records", "sum(reported_cost) AS reported_cost"]
        query = f"SELECT {', '.join(groups + sums)} FROM {self.rows} GROUP BY ALL"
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
        return f"(FROM {self.parts.rows} ANTI JOIN left_out USING (part, position))"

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
        counts: dict[str, dict[str, int]] = {entry.id: {} for entry in self.parts.imports}
        for part, reason, rows in cursor.sql("SELECT part, reason, count(*) FROM left_out GROUP BY ALL").fetchall():
            counts[self.parts.imports[part].id][reason] = rows
        settlement = Settlement(left_out=counts, overlaps=overlaps)
        self._cached("left-out", "FROM left_out")
        with suppress(OSError):
            disk.write(stored, settlement.model_dump_json())
        return settlement

    def _leave_out(self, cursor: duckdb.DuckDBPyConnection) -> tuple[Overlap, ...]:
        def leave(rows: str, reason: str) -> None:
            cursor.execute(f"INSERT INTO left_out SELECT part, position, '{reason}' FROM ({rows})")

        if "id" in self.parts.columns:
            leave(duplicates.repeated_ids(self.parts), duplicates.DUPLICATE)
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
