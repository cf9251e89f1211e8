"""The days that a saving is measured on, and money a month."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from costlib.control.savings.assumptions import threshold
from costlib.ledger.ledger import Ledger
from costlib.ledger.selection import Selection
from costlib.readers.usage.rows import DAY


@dataclass(frozen=True)
class Window:
    """Days that usage covers, both included."""

    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def monthly(self, amount: Decimal) -> Decimal:
        return amount * threshold("month_days") / self.days


def covered(ledger: Ledger, selection: Selection) -> Window | None:
    """The selected days within the ledger's own, if they have usage. A row that sums a month covers all of it."""
    period, (start, _, end, longest) = ledger.period(selection.zone), _extent(ledger, selection)
    if not (period and start):
        return None
    if longest > DAY:
        return Window(start, end)
    return Window(max(selection.first or date.min, period[0]), min(selection.last or date.max, period[1]))


def recent(ledger: Ledger, selection: Selection) -> Selection:
    """The selection's last month of usage: what was wasted before then is not there to save. A month stays whole."""
    period, latest = ledger.period(selection.zone), _extent(ledger, selection)[1]
    if not (period and latest):
        return selection
    first, last = max(selection.first or date.min, period[0]), min(selection.last or date.max, period[1])
    month = int(threshold("month_days"))
    if (last - first).days > month:
        # Filtered usage may end long before the ledger does.
        last = latest if (last - latest).days >= month else last
        first = max(first, last - timedelta(month - 1))
    return replace(selection, first=first, last=last)


def _extent(ledger: Ledger, selection: Selection) -> tuple[Any, ...]:
    """The first and last day on which a row starts, the last that one reaches, and the longest row's seconds."""
    local = ledger.local_time(selection.zone)
    reach = f"{local} + to_seconds(greatest(seconds - 1, 0))"
    days = f"min({local})::DATE, max({local})::DATE, max({reach})::DATE"
    return ledger.query(f"SELECT {days}, max(seconds) FROM {ledger.rows((), selection)}")[0]
