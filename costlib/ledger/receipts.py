"""What became of every row of an import, and the notices that stand beside a figure."""

from collections import Counter
from dataclasses import dataclass

from costlib.ledger.duplicates import DUPLICATE, REPLACED
from costlib.ledger.importing import rejects
from costlib.ledger.ledger import Ledger
from costlib.ledger.manifest import Import
from costlib.ledger.overlaps import Overlap
from costlib.ledger.rates import Line
from costlib.ledger.selection import Totals
from costlib.ledger.store import HELD, SET_ASIDE
from costlib.ledger.workspace import Workspace
from costlib.pricing.buckets import PARENT, TITLES
from costlib.pricing.money import count, plural


@dataclass(frozen=True)
class Receipt:
    entry: Import
    kept: int
    duplicate: int
    # Time buckets that a fuller export replaced.
    replaced: int
    # Overlapping another import, and waiting for the user's decision or left out by it.
    held: int
    set_aside: int
    accounts: tuple[str, ...]
    assumed_providers: tuple[str, ...]
    lacks_provider: bool
    lacks_model: bool

    @property
    def period(self) -> str:
        days = dict.fromkeys(f"{moment:%Y-%m-%d}" for moment in (self.entry.first, self.entry.last) if moment)
        return " to ".join(days) or "no dates"

    def to_dict(self) -> dict[str, object]:
        stored = self.entry.model_dump(include={"id", "name", "kind", "format", "first", "last", "rejected"})
        return stored | {"not_usage": self.entry.skipped} | {k: v for k, v in vars(self).items() if k != "entry"}


def receipt(ledger: Ledger, entry: Import) -> Receipt:
    left_out = ledger.store.settlement.left_out.get(entry.id, {})
    lines = [line for line in ledger.lines if line.entry.id == entry.id]
    return Receipt(
        entry,
        entry.rows - sum(left_out.values()) if ledger.workspace.is_sound(entry) else 0,
        duplicate=left_out.get(DUPLICATE, 0),
        replaced=left_out.get(REPLACED, 0),
        held=left_out.get(HELD, 0),
        set_aside=left_out.get(SET_ASIDE, 0),
        accounts=tuple(sorted({line.account for line in lines if line.account})),
        assumed_providers=tuple(sorted({line.rate.provider or "" for line in lines if line.provider_assumed})),
        lacks_provider=any(line.key.provider is None for line in lines),
        lacks_model=any(line.model is None for line in lines),
    )


def undecided(ledger: Ledger) -> list[Overlap]:
    return [overlap for overlap in ledger.store.settlement.overlaps if not overlap.decided]


def describe(ledger: Ledger, overlap: Overlap) -> str:
    names = {entry.id: entry.name for entry in ledger.store.parts.imports}
    one, other = (names[import_id] for import_id in overlap.between)
    sentence = f"{one} and {other} overlap in account, models and time from {overlap.first:%Y-%m-%d}."
    for import_id, tokens in zip(overlap.between, overlap.tokens, strict=True):
        if import_id not in overlap.counts:
            sentence += f" {count(tokens)} tokens of {names[import_id]} are held out of totals."
    return sentence


def damage_notices(workspace: Workspace) -> list[str]:
    return [
        f"The stored copy of {entry.name} is damaged or missing, so it is left out of every figure. "
        "Restore it from a backup, or remove the import and import the file again."
        for entry in workspace.damaged()
    ]


def import_notices(ledger: Ledger) -> list[str]:
    """Rows that were rejected, replaced, held out or lost to damage, and files that have none."""
    found = damage_notices(ledger.workspace) + [describe(ledger, overlap) for overlap in undecided(ledger)]
    for entry in ledger.store.parts.imports:
        if replaced := ledger.store.settlement.left_out.get(entry.id, {}).get(REPLACED):
            found.append(f"{entry.name}: {plural(replaced, 'row')} replaced by a fuller export of the same period.")
        if not entry.rows:
            found.append(f"{entry.name}: read as {entry.format}, and holds no usage.")
        found += reject_notices(ledger.workspace, entry)
    return found


def reject_notices(workspace: Workspace, entry: Import) -> list[str]:
    shown = "; ".join(
        " ".join(filter(None, [f"{row.file} line {row.line}:", row.column, row.reason]))
        for row in rejects(workspace, entry)[:5]
    )
    return [f"{plural(entry.rejected, 'row')} rejected. {shown}{'; …' if entry.rejected > 5 else '.'}"] if shown else []


def assumptions(line: Line, totals: Totals) -> list[str]:
    """What was assumed in pricing this usage, or why it has no price."""
    found = list(line.rate.notes)
    for bucket in sorted(line.rate.borrowed):
        if totals.quantities.get(bucket):
            stand_in = f"the rate of {TITLES[PARENT[bucket]].lower()} applies" if bucket in PARENT else "it is left out"
            found.append(f"No rate is published for {TITLES[bucket].lower()}, so {stand_in}.")
    return found


def pricing_notices(usage: list[tuple[Line, Totals]]) -> list[str]:
    """Each assumption behind these figures once, with the models or files that it touches."""
    models: dict[str, set[str]] = {}
    files: dict[str, set[str]] = {}
    unpriced: Counter[tuple[str, str]] = Counter()
    for line, totals in usage:
        model = line.model or "usage with no model"
        if line.rate.effective is None:
            unpriced[model, line.rate.notes[0]] += totals.tokens
        else:
            for note in assumptions(line, totals):
                models.setdefault(note, set()).add(model)
        if line.provider_assumed:
            models.setdefault("The file names no provider, so the maker's price is assumed.", set()).add(model)
        if totals.requests is None:
            files.setdefault("Some rows have no request count.", set()).add(line.entry.name)
        for note in line.entry.notices:
            files.setdefault(note, set()).add(line.entry.name)
    found = [f"Unpriced: {model}, {count(tokens)} tokens. {why}" for (model, why), tokens in unpriced.most_common()]
    return found + [f"{note} ({_some(names)})" for note, names in (models | files).items()]


def _some(names: set[str]) -> str:
    return ", ".join(sorted(names)[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
