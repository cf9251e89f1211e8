"""What a workspace holds: its imports, and the user's decisions on those that overlap."""

from datetime import datetime

from pydantic import Field

from costlib.documents import Document
from costlib.readers.contract import Kind, Series

FORMAT_VERSION = 1


class Attribution(Document):
    """What the user says of an import. It can change at any time, since the part is not touched."""

    # None: the default account of each row's provider.
    account: str | None = None
    # These two fill what the file lacks.
    provider: str | None = None
    model: str | None = None
    provisioned: bool = False


class Import(Document):
    # The digest of the bytes, which also names the part.
    id: str = Field(pattern=r"^[0-9a-f]{32}$")
    name: str
    kind: Kind
    format: str
    files: int
    imported_at: datetime
    # UTC, without a zone.
    first: datetime | None
    last: datetime | None
    rows: int
    skipped: int
    rejected: int
    columns: tuple[str, ...]
    notices: tuple[str, ...] = ()
    id_family: str | None = None
    series: Series | None = None
    # Its spans' links are stored beside the part, which would count some calls twice without them.
    linked: bool = False
    attribution: Attribution = Attribution()


class Decision(Document):
    """Which of two overlapping imports count where they overlap: one of them, or both."""

    between: tuple[str, str]
    counts: tuple[str, ...]


class Manifest(Document):
    format: int = FORMAT_VERSION
    imports: tuple[Import, ...] = ()
    decisions: tuple[Decision, ...] = ()

    def of_kind(self, kind: Kind) -> list[Import]:
        """In an order that does not depend on when they were imported."""
        return sorted((entry for entry in self.imports if entry.kind == kind), key=lambda entry: entry.id)

    def adding(self, *entries: Import) -> "Manifest":
        known = {entry.id for entry in self.imports}
        return self.model_copy(update={"imports": (*self.imports, *(e for e in entries if e.id not in known))})

    def without(self, import_id: str) -> "Manifest":
        imports = tuple(entry for entry in self.imports if entry.id != import_id)
        return Manifest(imports=imports, decisions=tuple(d for d in self.decisions if import_id not in d.between))

    def attributing(self, import_id: str, attribution: Attribution) -> "Manifest":
        changed = (e.model_copy(update={"attribution": attribution}) if e.id == import_id else e for e in self.imports)
        return self.model_copy(update={"imports": tuple(changed)})

    def deciding(self, decision: Decision) -> "Manifest":
        others = (old for old in self.decisions if set(old.between) != set(decision.between))
        return self.model_copy(update={"decisions": (*others, decision)})

    def decision(self, one: str, other: str) -> Decision | None:
        return next((decision for decision in self.decisions if set(decision.between) == {one, other}), None)
