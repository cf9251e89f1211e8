"""The periods that a report offers, and its spend over time."""

from dataclasses import replace
from datetime import date, timedelta

from costlib.ledger.ledger import Ledger
from costlib.ledger.selection import Selection, Totals

ALL = "All usage"
LAST_30_DAYS = "Last 30 days"


def month_of(day: date) -> tuple[date, date]:
    first = day.replace(day=1)
    return first, (first + timedelta(31)).replace(day=1) - timedelta(1)


def months(first: date, last: date) -> dict[str, tuple[date, date]]:
    """The months from `first` to `last` by name, latest first."""
    found = {}
    while last >= first.replace(day=1):
        found[f"{last:%B %Y}"] = month_of(last)
        last = last.replace(day=1) - timedelta(1)
    return found


def named_periods(first: date, last: date) -> dict[str, tuple[date, date]]:
    """The last days are those of the usage, not of the calendar: exports are often weeks old."""
    recent = {"Last 7 days": (last - timedelta(6), last), LAST_30_DAYS: (last - timedelta(29), last)}
    return {ALL: (first, last)} | recent | months(first, last)


def covered_before(ledger: Ledger, selection: Selection) -> Selection | None:
    """The previous period, if the usage reaches back into its first week: a half-empty one would mislead."""
    previous, period = selection.previous(), ledger.period(selection.zone)
    if not (previous and previous.first and previous.last and period):
        return None
    return previous if period[0] <= previous.first + (previous.last - previous.first) / 4 else None


def comparable(ledger: Ledger, selection: Selection) -> tuple[Selection, Selection] | None:
    """The selection and the period before it; failing that, its own last 30 or 7 days and those before."""
    assert selection.last
    for days in (None, 30, 7):
        now = replace(selection, first=selection.last - timedelta(days - 1)) if days else selection
        if before := covered_before(ledger, now):
            return now, before
    return None


def grain(selection: Selection) -> str:
    days = (selection.last - selection.first).days if selection.first and selection.last else 0
    return "day" if days <= 120 else "week" if days <= 730 else "month"


def over_time(
    ledger: Ledger, selection: Selection, dimension: str, breakdown: list[Totals], top: int = 10
) -> list[Totals]:
    """Rows by time for the costliest values of `dimension`, and rows by time alone for the rest."""
    if len(breakdown) <= top:
        return ledger.totals([grain(selection), dimension], selection)
    shown = [row.key[dimension] for row in breakdown[:top]]
    rows = ledger.totals([grain(selection), dimension], selection.narrowed(**{dimension: shown}))
    return rows + ledger.totals([grain(selection)], replace(selection, without={dimension: shown}))
