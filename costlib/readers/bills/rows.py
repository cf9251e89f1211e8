"""The canonical bill row. Every bill reader ends by calling `bill_rows`."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from costlib import sql
from costlib.readers.contract import Format, Kind, Reading
from costlib.readers.intake import dates
from costlib.readers.intake.records import NULL, Fault, Node
from costlib.readers.intake.source import Source, key

# Wide enough for a line in won or rupiah, and fine enough for a single token.
MONEY = "DECIMAL(38, 14)"
AMORTISED, ACTUAL = "amortised", "actual"
ASSUMED_DOLLARS = "The file does not say its currency, so US dollars are assumed."


class Charge(StrEnum):
    USAGE = "usage"
    PURCHASE = "purchase"
    DISCOUNT = "discount"
    CREDIT = "credit"
    TAX = "tax"
    ADJUSTMENT = "adjustment"


# Every column of a bill's part, with its type. A part has only those that its file gave.
COLUMNS = {
    # The charge period in UTC, its end excluded; and a time in the month that it is invoiced for.
    **dict.fromkeys(("time", "until", "period"), "TIMESTAMP"),
    **dict.fromkeys(("provider", "currency", "charge"), "VARCHAR"),
    # Who pays; the account, subscription, project or workspace that used it; and what and who in it.
    **dict.fromkeys(("payer", "account", "resource", "principal"), "VARCHAR"),
    # The line's own tags and those it inherits, as the file writes them.
    **dict.fromkeys(("own_tags", "wider_tags"), "VARCHAR"),
    # What was bought, in the bill's words. These are classified when a bill is opened, not when it is stored.
    **dict.fromkeys(("category", "service", "meter", "unit", "model"), "VARCHAR"),
    # Whatever else tells two lines apart; what marks a later edition; and evidence of the cost basis.
    **dict.fromkeys(("detail", "edition", "basis"), "VARCHAR"),
    # `exchange_rate` is the bill's currency for one dollar.
    **dict.fromkeys(("quantity", "exchange_rate"), "DOUBLE"),
    # `discount` and `credit` are stated beside the cost. `net_discount` counts only on a bill with no discount rows.
    **dict.fromkeys(("cost", "discount", "credit", "net_discount", "amount_due"), MONEY),
}


@dataclass(frozen=True)
class BillFormat(Format):
    kind: Kind = "bill"
    is_table: bool = True
    # One delivery may be several files that cover the same days.
    in_parts: bool = False
    # The time zone of the bill's own days.
    zone: str = "UTC"


def bill_rows(
    *,
    time: str,
    cost: str,
    currency: str,
    is_row: str | None = None,
    needs_time: bool = True,
    notices: Mapping[str, str] | None = None,
    **columns: str | None,
) -> Reading:
    """A reader's SQL as canonical columns. A row with no cost is rejected, so that no money is lost unseen."""
    assert columns.keys() <= COLUMNS.keys()
    given = {name: value for name, value in columns.items() if value and not _is_absent(value)}
    faults = [Fault(f"{cost} IS NULL", "", "has no cost"), Fault(f"{currency} IS NULL", "", "has no currency")]
    faults += [Fault(f"{time} IS NULL", "", "has no date that can be read")] if needs_time else []
    stored = {"time": time, "cost": cost, "currency": currency, **given}
    return Reading(stored, is_row or "true", tuple(faults), notices=notices or {})


def has(source: Source, first: str, *others: str) -> bool:
    """Whether it has these columns. Listing a JSON log's columns is slow, so its first record is asked first."""
    if source.layout.startswith("json") and not any(key(name) == key(first) for r in source.sample[:1] for name in r):
        return False
    return source.has(first, *others)


def money(row: Node, *names: str) -> str:
    return row.amount(*names, sql_type=MONEY)


def number(row: Node, *names: str) -> str:
    """A quantity or an exchange rate. One that cannot be read must not cost its line's money."""
    return row.amount(*names, sql_type="DOUBLE", lenient=True)


def stated(row: Node, *names: str) -> str:
    """Text, without the words that exports write for nothing."""
    text = row.text(*names)
    return text if _is_absent(text) else f"nullif(nullif({row.let(text)}, 'NULL'), '--')"


def joined(*texts: str) -> str:
    present = [text for text in texts if not _is_absent(text)]
    return f"nullif(concat_ws(' - ', {', '.join(present)}), '')" if present else NULL


def charge(text: str, patterns: Mapping[Charge, str]) -> str:
    """The first charge whose pattern is in the text. Most lines are plain usage, and skip the patterns."""
    cases = " ".join(f"WHEN regexp_matches({text}, {sql.text(p)}, 'i') THEN '{kind}'" for kind, p in patterns.items())
    return f"CASE WHEN {text} = 'Usage' THEN '{Charge.USAGE}' {cases} ELSE '{Charge.USAGE}' END"


def month_first(row: Node, raw: str) -> str:
    """A time from a vendor that writes 9/2/2023 for September, unless the file's other dates prove otherwise."""
    proof = f"regexp_extract({raw}, '^(1[3-9]|2\\d|3[01])[/-]\\d+[/-]\\d+')"
    time = row.records.parsed("times", proof, lambda style: dates.time(raw, bool(style.day_first)))
    row.records.check(f"CASE WHEN {time} IS NULL THEN {proof} <> '' END", "the date", "is not possible", "true")
    return time


def _is_absent(value: str) -> bool:
    return value.lstrip("(").startswith("NULL::")
