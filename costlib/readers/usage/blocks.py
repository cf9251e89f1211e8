"""A response's usage block as counts. Logs and batch files wrap the same blocks, so each vendor's is read once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from costlib import sql
from costlib.readers.intake.records import NULL, Node
from costlib.readers.usage.rows import Counts

ASSUMED_FIVE_MINUTES = "Some cache writes have no lifetime in the file, and are priced as five-minute writes."


@dataclass(frozen=True)
class Block:
    # Whether a record has this shape.
    present: str
    counts: Counts
    # The total that the record itself states.
    total: str = sql.NO_COUNT
    tier: str = NULL
    region: str = NULL
    provider: str = NULL
    notices: Mapping[str, str] = field(default_factory=dict)


def first_present(row: Node, blocks: Sequence[Block]) -> Block:
    """One block that reads each record by the first shape it has."""
    shape = row.let(f"CASE {' '.join(f'WHEN {block.present} THEN {n}' for n, block in enumerate(blocks))} END")

    def pick(values: Sequence[str], none: str = sql.NO_COUNT) -> str:
        cases = " ".join(f"WHEN {n} THEN {value}" for n, value in enumerate(values) if value != none)
        return row.let(f"CASE {shape} {cases} END") if cases else none

    buckets = dict.fromkeys(bucket for block in blocks for bucket in block.counts)
    notices = dict.fromkeys(notice for block in blocks for notice in block.notices)
    return Block(
        f"({shape} IS NOT NULL)",
        {bucket: pick([block.counts.get(bucket, sql.NO_COUNT) for block in blocks]) for bucket in buckets},
        pick([block.total for block in blocks]),
        pick([block.tier for block in blocks], NULL),
        pick([block.region for block in blocks], NULL),
        pick([block.provider for block in blocks], NULL),
        {notice: pick([block.notices.get(notice, "NULL") for block in blocks], "NULL") for notice in notices},
    )
