"""A bill's report for a shell or a notebook."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from costlib.control.bills.notices import bill_notices
from costlib.control.bills.products import SPEND
from costlib.control.bills.stored import Bills, tokens_of
from costlib.errors import InputError
from costlib.ledger.importing import unstored
from costlib.ledger.workspace import Workspace
from costlib.readers.contract import ReadOptions
from costlib.reports import bill_tables
from costlib.reports.bill_tables import total
from costlib.reports.table import Table


@dataclass(frozen=True)
class BillReport:
    figures: dict[str, object]
    tables: list[Table]
    notices: list[str]

    def to_dict(self) -> dict[str, object]:
        return {**self.figures, "notices": self.notices}


def bill(*files: str | Path, options: ReadOptions | None = None) -> BillReport:
    """Totals `files`, or with none the stored bills."""
    home = Workspace()
    if not files:
        return _report(stored_bills(home), [])
    with ThreadPoolExecutor(1) as background:
        # The catalogue loads while DuckDB reads the files.
        book = background.submit(home.price_book)
        with unstored(files, options, kinds=("bill",)) as (workspace, imported):
            return _report(Bills(workspace, book.result()), imported.notices)


def stored_bills(workspace: Workspace) -> Bills:
    if not workspace.manifest().of_kind("bill"):
        raise InputError("No bill is stored. Name a bill, or store one with `costlib import`.")
    return Bills(workspace)


def _report(bills: Bills, notices: list[str]) -> BillReport:
    tables = []
    for currency in bills.totals():
        tables.append(bill_tables.charges(bills, currency))
        tables += [make(bills.billed, currency) for make in (bill_tables.models, bill_tables.over_time)]
    empty = [] if bills.products else ["The bill has no lines."]
    return BillReport(_figures(bills), [table for table in tables if table.rows], notices + empty + bill_notices(bills))


def _figures(bills: Bills) -> dict[str, object]:
    whole, ai = bills.totals(), bills.totals(only_ai=True)
    return {
        "billed": {currency: sum(sums.values()) for currency, sums in whole.items()},
        "ai_usage": {currency: sum(sums[charge] for charge in SPEND) for currency, sums in ai.items()},
        "ai_tokens": tokens_of(bills.billed),
        "charges": whole,
        "ai_charges": ai,
        "models": [
            {
                "currency": currency,
                "provider": provider,
                "model": model,
                "cost": total(lines),
                "tokens": tokens_of(lines),
            }
            for (currency, provider, model), lines in bill_tables.by_model(bills.billed).items()
        ],
        "periods": [
            {"currency": currency, "period": period, "cost": total(lines), "tokens": tokens_of(lines)}
            for (currency, period), lines in bill_tables.by_time(bills.billed).items()
        ],
        "open_questions": [str(clash) for clash in bills.clashes if clash.is_open],
    }
