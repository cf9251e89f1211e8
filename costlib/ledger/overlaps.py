"""Imports that may describe the same traffic, where neither ids nor time buckets can tell."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import combinations

import duckdb

from costlib import sql
from costlib.documents import Document
from costlib.ledger.manifest import Manifest
from costlib.ledger.parts import Parts
from costlib.pricing.book import PriceBook

# A request is an instant; a bucket lasts its `seconds`.
_END = "time + to_microseconds(greatest(seconds * 1000000, 1))"
_NAME = "concat_ws('/', coalesce(provider, ''), coalesce(model, ''))"


class Overlap(Document):
    """Until the user decides, the import with more tokens in the overlap counts and the other is held out."""

    between: tuple[str, str]
    counts: tuple[str, ...]
    decided: bool
    models: tuple[str, ...]
    first: datetime
    last: datetime
    # Each import's tokens in the overlap.
    tokens: tuple[int, int]


@dataclass
class _Cover:
    """When one import has usage of one model on one account, and how its file spells that model."""

    start: datetime
    end: datetime
    all_have_ids: bool
    names: list[str] = field(default_factory=list)


_Covers = dict[tuple[str | None, str | None], _Cover]


def find_overlaps(
    connection: duckdb.DuckDBPyConnection,
    parts: Parts,
    kept: str,
    manifest: Manifest,
    book: PriceBook,
    series: Mapping[int, object],
) -> Iterator[tuple[Overlap, str | None]]:
    """Each overlap, with a condition on `kept` for the rows that it leaves out of totals."""
    covers = _covers(connection, parts, book)
    for one, other in _at_one_time(covers):
        if one in series and series[one] == series.get(other):
            continue
        family, other_family = parts.imports[one].id_family, parts.imports[other].id_family
        shared = list(_shared(covers[one], covers[other], by_ids=family is not None and family == other_family))
        if not shared:
            continue
        sides = [
            f"(part = {part} AND ({' OR '.join(_touching(pair[side].names, *_span(*pair)) for _, *pair in shared)}))"
            for side, part in enumerate((one, other))
        ]
        sums = ", ".join(f"coalesce(sum(input_tokens + output_tokens) FILTER ({side}), 0)" for side in sides)
        tokens = connection.sql(f"SELECT {sums} FROM {kept} WHERE part IN ({one}, {other})").fetchall()[0]
        if not all(tokens):
            continue
        ids = (parts.imports[one].id, parts.imports[other].id)
        decision = manifest.decision(*ids)
        # With equal tokens, single requests say more than buckets.
        larger = max((0, 1), key=lambda side: (tokens[side], (one, other)[side] not in series))
        counts = decision.counts if decision else (ids[larger],)
        overlap = Overlap(
            between=ids,
            counts=counts,
            decided=decision is not None,
            models=tuple(sorted({model for model, *_ in shared if model})),
            first=min(_span(*pair)[0] for _, *pair in shared),
            last=max(_span(*pair)[1] for _, *pair in shared),
            tokens=tokens,
        )
        yield overlap, next((side for side, name in zip(sides, ids, strict=True) if name not in counts), None)


def _covers(connection: duckdb.DuckDBPyConnection, parts: Parts, book: PriceBook) -> dict[int, _Covers]:
    covers: dict[int, _Covers] = defaultdict(dict)
    query = f"""SELECT part, provider, model, {_NAME}, min(time), max({_END}), bool_and(id IS NOT NULL)
        FROM {parts.rows} WHERE input_tokens + output_tokens > 0 GROUP BY part, provider, model"""
    for part, provider, model, name, start, end, has_ids in connection.sql(query).fetchall():
        given = parts.imports[part].attribution
        who = book.identify(model or given.model, provider or given.provider)
        cover = covers[part].setdefault((given.account or who.provider, who.model), _Cover(start, end, has_ids))
        cover.start, cover.end = min(cover.start, start), max(cover.end, end)
        cover.all_have_ids &= has_ids
        cover.names.append(name)
    return covers


def _at_one_time(covers: Mapping[int, _Covers]) -> Iterator[tuple[int, int]]:
    """The pairs of imports whose periods meet. In a folder of daily files, that is almost none of them."""
    starts = {part: min(cover.start for cover in found.values()) for part, found in covers.items()}
    ends = {part: max(cover.end for cover in found.values()) for part, found in covers.items()}
    return ((a, b) for a, b in combinations(sorted(covers), 2) if starts[a] < ends[b] and starts[b] < ends[a])


def _shared(ones: _Covers, others: _Covers, *, by_ids: bool) -> Iterator[tuple[str | None, _Cover, _Cover]]:
    for (account, model), one in ones.items():
        for (other_account, other_model), other in others.items():
            # A report that is not grouped by model covers them all.
            same = account == other_account and (model == other_model or None in (model, other_model))
            if same and not (by_ids and one.all_have_ids and other.all_have_ids) and _intersect(one, other):
                yield model or other_model, one, other


def _span(one: _Cover, other: _Cover) -> tuple[datetime, datetime]:
    return max(one.start, other.start), min(one.end, other.end)


def _intersect(one: _Cover, other: _Cover) -> bool:
    """A log that was cut in two may have the same instant at the end of one half and the start of the other."""
    start, end = _span(one, other)
    earlier, later = sorted((one, other), key=lambda cover: cover.start)
    cut_in_two = end - start == datetime.resolution and earlier.start < later.start and earlier.end < later.end
    return start < end and not cut_in_two


def _touching(names: list[str], start: datetime, end: datetime) -> str:
    return f"({_NAME} IN {sql.texts(names)} AND time < {sql.moment(end)} AND {_END} > {sql.moment(start)})"
