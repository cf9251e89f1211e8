"""What became of the imported files, in a sentence and in tables."""

from collections import Counter
from collections.abc import Sequence

from costlib.ledger.manifest import Import
from costlib.ledger.receipts import Receipt
from costlib.pricing.money import plural
from costlib.readers.contract import Kind
from costlib.readers.rejects import Reject
from costlib.reports.table import Column, Table

_KINDS: dict[Kind, str] = {"usage": "usage file", "bill": "bill", "runs": "run file"}


def kinds(entries: Sequence[Import]) -> str:
    """Such as "2 usage files and 1 bill"."""
    sizes = Counter(entry.kind for entry in entries)
    *others, last = (plural(sizes[kind], noun) for kind, noun in _KINDS.items() if sizes[kind])
    return f"{', '.join(others)} and {last}" if others else last


def headline(rows: Sequence[Receipt]) -> str:
    kept, rejected = sum(row.kept for row in rows), sum(row.entry.rejected for row in rows)
    files = kinds([row.entry for row in rows])
    return f"From {files}, {plural(kept, 'row')} kept and {f'{rejected:,}' if rejected else 'none'} rejected."


def outcomes(receipt: Receipt) -> dict[str, int]:
    """Where every row of the file went."""
    entry = receipt.entry
    usual = {
        "kept": receipt.kept,
        "duplicate": receipt.duplicate,
        "not usage" if entry.kind == "usage" else "passed over": entry.skipped,
        "rejected": entry.rejected,
    }
    rare = {"replaced by a fuller export": receipt.replaced, "held out": receipt.held + receipt.set_aside}
    return usual | {outcome: size for outcome, size in rare.items() if size}


def attribution(receipt: Receipt) -> list[str]:
    """What is said or assumed of the file, beyond what it holds."""
    given = receipt.entry.attribution
    assumed = receipt.assumed_providers and f"{', '.join(receipt.assumed_providers)} (assumed)"
    facts = {
        "account": given.account,
        "provider": given.provider or assumed,
        "model": given.model or (receipt.lacks_model and "not stated"),
        "capacity": given.provisioned and "provisioned",
    }
    return [f"{name}: {value}" for name, value in facts.items() if value]


def receipts(rows: Sequence[Receipt]) -> Table:
    counts = ("Kept", "Duplicate", "Replaced", "Held out", "Not usage", "Rejected")
    return Table(
        [Column("File"), Column("Format"), Column("Period"), *(Column(name, "count") for name in counts)],
        [
            [
                r.entry.name,
                r.entry.format,
                r.period,
                r.kept,
                r.duplicate,
                r.replaced,
                r.held + r.set_aside,
                r.entry.skipped,
                r.entry.rejected,
            ]
            for r in rows
        ],
    )


def rejects(rows: Sequence[Reject]) -> Table:
    columns = [Column("File"), Column("Line", "count"), Column("Column"), Column("Reason")]
    return Table(columns, [[row.file, row.line, row.column, row.reason] for row in rows])
