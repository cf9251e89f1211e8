"""Rows that another row supersedes. The outcome does not depend on the order of imports."""

from collections import defaultdict
from collections.abc import Sequence

import duckdb

from costlib import sql
from costlib.ledger.parts import Parts
from costlib.readers.usage import nesting
from costlib.readers.usage.rows import CONTENT_IDS, TABLE_IDS

DUPLICATE = "duplicate"
REPLACED = "replaced"
# Of rows with one id, the greatest by these counts. None is NULL, since the engines differ in where they sort that.
_MERITS = ("output_tokens", "time", "input_tokens", "state IS NULL", "concat_ws('/', model, tier, state)")
_PLACE = "(CAST(part AS BIGINT) * 1099511627776 + position)"
_BEST_FIRST = ", ".join(f"{merit} DESC" for merit in _MERITS) + ", part, position"
_SAMPLED_IDS = 20_000


def repeated_ids(rows: str, id_families: Sequence[str | None], *, distributed: bool = False) -> str:
    """The rows that repeat a request id: all but the one with the largest output, then the latest time.

    `id_families` has one for each part. DuckDB and Spark both run this SQL.
    """
    key = "id"
    if contents := _parts_with(CONTENT_IDS, id_families):
        nth = f"row_number() OVER (PARTITION BY part, id ORDER BY {_BEST_FIRST})"
        key = f"CASE WHEN part IN ({contents}) THEN concat(id, '/', {nth}) ELSE id END"
    # Ranking every row is slow, so only those whose hash repeats are ranked.
    candidates = f"""SELECT part, position, {key} AS request, time, model, tier, state, input_tokens, output_tokens
        FROM {rows} WHERE id IS NOT NULL AND {_hash_repeats(rows, distributed=distributed)}"""
    tables = _parts_with(TABLE_IDS, id_families)
    if not tables or len(id_families) == 1:
        ranked = (
            f"SELECT *, row_number() OVER (PARTITION BY request ORDER BY {_BEST_FIRST}) AS place FROM ({candidates})"
        )
        return f"SELECT part, position FROM ({ranked}) WHERE place > 1"
    scope = f"CASE WHEN part IN ({tables}) THEN part END"
    place = f"row_number() OVER (PARTITION BY request, {scope} ORDER BY {_BEST_FIRST})"
    within = f"SELECT *, {place} AS place FROM ({candidates})"
    across = f"row_number() OVER (PARTITION BY request, lower(trim(model)), time, place = 1 ORDER BY {_BEST_FIRST})"
    return f"SELECT part, position FROM (SELECT *, {across} AS again FROM ({within})) WHERE place > 1 OR again > 1"


def repeats(connection: duckdb.DuckDBPyConnection, parts: Parts) -> str:
    """As `repeated_ids`, by the quicker way. Where most ids repeat, that is to pick the best row of each."""
    rows, families = f"(FROM {parts.rows} WHERE id IS NOT NULL)", [entry.id_family for entry in parts.imports]
    sample = f"SELECT count(DISTINCT id) < 0.8 * count(*) FROM (FROM {rows} LIMIT {_SAMPLED_IDS})"
    if {TABLE_IDS, CONTENT_IDS} & set(families) or not connection.sql(sample).fetchall()[0][0]:
        return repeated_ids(parts.rows, families)
    best = f"SELECT max_by({_PLACE}, ({', '.join(_MERITS)}, -{_PLACE})) AS best FROM {rows} GROUP BY id"
    return f"SELECT part, position FROM {rows} ANTI JOIN ({best}) ON {_PLACE} = best"


def _parts_with(family: str, id_families: Sequence[str | None]) -> str:
    return ", ".join(str(part) for part, found in enumerate(id_families) if found == family)


def _hash_repeats(rows: str, *, distributed: bool) -> str:
    """Holds for every id that repeats, and for a few others. Either way of finding them leads to the same rows."""
    if distributed:
        return f"hash(id) IN (SELECT hash(id) FROM {rows} WHERE id IS NOT NULL GROUP BY ALL HAVING count(*) > 1)"
    # Sorting short hashes is quicker than grouping them, but Spark would do it all in one task.
    short = "(hash(id) >> 32)::UINTEGER"
    hashes = f"SELECT {short} AS hashed FROM {rows} WHERE id IS NOT NULL"
    return f"{short} IN (SELECT hashed FROM ({hashes}) QUALIFY hashed = lag(hashed) OVER (ORDER BY hashed))"


def covered_spans(parts: Parts, kept: str) -> list[str]:
    """The spans that repeat the usage of another, in any import."""
    if not (found := [parts.workspace.links(entry.id) for entry in parts.imports if entry.linked]):
        return []
    links = f"read_parquet({sql.files(found)}, union_by_name = true, hive_partitioning = false)"
    return [f"FROM {kept} WHERE {nesting.is_covered(links)}"]


def without(rows: str, left_out: str) -> str:
    return f"(SELECT * FROM {rows} ANTI JOIN {left_out} USING (part, position))"


def series_of(connection: duckdb.DuckDBPyConnection, parts: Parts) -> dict[int, tuple[object, ...]]:
    """For each import of time buckets: its account, kind of report, grouping and grain."""
    found: dict[int, tuple[object, ...]] = {}
    for n, entry in enumerate(parts.imports):
        if entry.series:
            keys = [key for key in entry.series.keys if key in entry.columns and key.startswith(("label_", "model"))]
            filled = "".join(f", count({sql.name(key)}) > 0" for key in keys)
            grain, *has = connection.sql(f"SELECT max(seconds){filled} FROM {parts.rows} WHERE part = {n}").fetchall()[
                0
            ]
            grouping = tuple(key for key, is_filled in zip(keys, has, strict=True) if is_filled)
            found[n] = (entry.attribution.account, entry.series.name, grouping, grain)
    return found


def replaced_buckets(parts: Parts, series: dict[int, tuple[object, ...]]) -> list[str]:
    """The rows of buckets that another export of the same series has with more requests, then more tokens."""
    exports = defaultdict(list)
    for part, identity in series.items():
        exports[identity].append(part)
    return [_replaced(parts, group) for group in exports.values() if len(group) > 1]


def _replaced(parts: Parts, exports: list[int]) -> str:
    series = parts.imports[exports[0]].series
    assert series
    bucket = ", ".join(["time", *(f"lower({sql.name(key)}::VARCHAR)" for key in series.keys if key in parts.columns)])
    sized = f"""SELECT *, sum(requests) OVER export AS calls, sum(input_tokens + output_tokens) OVER export AS tokens
        FROM {parts.rows} WHERE part IN ({", ".join(map(str, exports))})
        WINDOW export AS (PARTITION BY part, {bucket})"""
    return f"""SELECT part, position FROM ({sized})
        QUALIFY dense_rank() OVER (PARTITION BY {bucket} ORDER BY calls DESC, tokens DESC, part) > 1"""
