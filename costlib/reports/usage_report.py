"""The usage report for a shell or a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from costlib.control.groups import GROUP, labels_needed, with_groups
from costlib.control.policy import stored
from costlib.ledger import zones
from costlib.ledger.manifest import Attribution
from costlib.ledger.opening import open_ledger
from costlib.ledger.receipts import pricing_notices
from costlib.ledger.selection import Selection, Totals
from costlib.readers.contract import ReadOptions
from costlib.readers.intake.source import label_name
from costlib.reports import usage_tables
from costlib.reports.table import Table

if TYPE_CHECKING:
    import pandas as pd

_FIGURES = ("cost", "list_cost", "reported_cost", "requests", "input_tokens", "output_tokens", "unpriced_tokens")


@dataclass(frozen=True)
class Report:
    by: tuple[str, ...]
    total: Totals
    rows: list[Totals]
    notices: list[str]

    def table(self) -> Table:
        return usage_tables.breakdown(self.by, [*self.rows, self.total] if self.by else [self.total])

    def to_dict(self) -> dict[str, object]:
        return {"total": _fields(self.total), "rows": [_fields(row) for row in self.rows], "notices": self.notices}

    def to_frame(self) -> "pd.DataFrame":
        """The rows in pandas. Money stays Decimal."""
        import pandas as pd

        return pd.DataFrame([_fields(row) for row in self.rows], columns=[*self.by, *_FIGURES])


def report(
    *files: str | Path,
    by: str | Sequence[str] = "model",
    zone: str = "UTC",
    policy: str | Path | None = None,
    model: str | None = None,
    provider: str | None = None,
    options: ReadOptions | None = None,
) -> Report:
    """Prices `files`, or with none the stored workspace. `model` and `provider` fill what a file lacks.

    The `policy` file, or else the stored policy, gives own rates and the dimension `group`.
    """
    zones.zone(zone)
    dimensions = tuple(filter(None, map(label_name, by.split(",") if isinstance(by, str) else by)))
    rules = stored.given_or_stored(policy)
    wanted = [*dimensions, *(labels_needed(rules) if GROUP in dimensions else ())]
    options = replace(options or ReadOptions(), only_labels=frozenset(wanted))
    with open_ledger(files, options, Attribution(model=model, provider=provider), rules.rates) as (ledger, notices):
        ledger = with_groups(ledger, rules) if rules.rules else ledger
        selection = Selection(zone=zone)
        notices += pricing_notices(ledger.by_line(selection))
        return Report(dimensions, ledger.total(selection), ledger.totals(dimensions, selection), notices)


def _fields(row: Totals) -> dict[str, object]:
    return {**row.key, **{name: getattr(row, name) for name in _FIGURES}}
