"""Which labels a roll-up keeps. Each multiplies its size, so only those with few values can stay."""

from collections.abc import Sequence

import duckdb

from costlib import sql

# The most combinations of values that a task passes on, and that labels named by the user may have.
MOST_COMBINATIONS = 5_000


def few_valued(connection: duckdb.DuckDBPyConnection, rows: str, columns: Sequence[str], limit: int) -> list[str]:
    """As many of `columns` as have at most `limit` combinations in `rows`, those with the fewest values first."""

    def combinations(chosen: Sequence[str]) -> int:
        distinct = f"SELECT DISTINCT {', '.join(map(sql.name, chosen))} FROM {rows}"
        return int(connection.sql(f"SELECT count(*) FROM ({distinct})").fetchall()[0][0])

    sizes = {column: combinations([column]) for column in sorted(columns)}
    kept: list[str] = []
    for column in sorted(sizes, key=sizes.__getitem__):
        if sizes[column] <= limit and (not kept or combinations([*kept, column]) <= limit):
            kept.append(column)
    return kept
