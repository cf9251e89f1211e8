"""What each bill file covers, and which files repeat one another's lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import combinations

import duckdb

from costlib import sql
from costlib.control.bills.parts import format_of
from costlib.ledger.manifest import Import
from costlib.readers.bills.rows import AMORTISED, Charge

# Parts of one delivery share a line only by accident. A part of the next delivery repeats far more than this.
REPEATED_SHARE = 0.02
_SAMPLE_LINES = 200_000
# Tags are left out, since a later delivery can add or backfill them.
_IDENTITY = ("time", "charge", "account", "resource", "principal", "service", "meter", "model", "detail")
_PART_NUMBER = re.compile(r"(?i)(?:(?<=part)[-_ ]?\d+(?:_\d+)?|(?<!\d)000\d{2,})(?=[.-]|$)")


@dataclass(frozen=True, eq=False)
class Stretch:
    """One file's lines for one provider and invoice month. Its days are None if the file has no dates."""

    part: int
    entry: Import
    provider: str
    month: date | None
    first: date | None
    last: date | None
    # The last day on which a line starts: how far the delivery had got.
    reach: date | None
    payers: frozenset[str]
    # Empty if the file does not say, and with None if only some lines do not.
    accounts: frozenset[str | None]
    amortised: bool
    edition: str
    has_discount_rows: bool
    lines: int

    @property
    def layout(self) -> tuple[str, bool]:
        return self.entry.format, self.amortised

    @property
    def title(self) -> str:
        return f"{self.entry.format}{', amortised' if self.amortised else ''}"

    @property
    def condition(self) -> str:
        month = f"= DATE '{self.month}'" if self.month else "IS NULL"
        return f"(part = {self.part} AND provider = {sql.text(self.provider)} AND month {month})"

    def meets(self, other: "Stretch") -> bool:
        """Whether both may hold the same charges."""
        if not self.coincides(other):
            return False
        if not (self.payers and other.payers):
            if self.entry.attribution.account != other.entry.attribution.account:
                return False
        elif not self.payers & other.payers:
            return bool((self.accounts & other.accounts) - {None})
        # Two formats can name one account differently, so only within a format do the names prove anything.
        named = self.layout == other.layout and self.accounts and other.accounts
        return not named or bool(self.accounts & other.accounts)

    def coincides(self, other: "Stretch") -> bool:
        """Whether both are of one provider, and may share a day."""
        if self.provider != other.provider:
            return False
        if not (self.first and self.last and other.first and other.last):
            return True
        return self.month == other.month and self.first <= other.last and other.first <= self.last

    def is_sibling(self, other: "Stretch") -> bool:
        """Whether the names differ only in a part number, as in `cur-00001.csv.gz` and `cur-00002.csv.gz`."""
        return self.entry.name != other.entry.name and self._stem == other._stem and format_of(self.entry).in_parts

    @cached_property
    def _stem(self) -> str:
        return _PART_NUMBER.sub("#", self.entry.name)


def find_stretches(cursor: duckdb.DuckDBPyConnection, lines: str, imports: Sequence[Import]) -> list[Stretch]:
    """In the order of their imports."""
    by_account = f"""SELECT part, provider, month, payer, account, charge = '{Charge.USAGE}' AS used,
        min(first_day) AS first, max(last_day) AS last, max(first_day) AS reach, max(edition) AS edition,
        bool_or(basis = '{AMORTISED}') AS amortised, bool_or(charge = '{Charge.DISCOUNT}') AS discounts,
        count(*) AS size FROM {lines} GROUP BY ALL"""
    # A month's tax line says nothing of how much of the month the file covers.
    query = f"""SELECT part, provider, month,
        coalesce(min(first) FILTER (used), min(first)), coalesce(max(last) FILTER (used), max(reach)), max(reach),
        list(DISTINCT payer), list(DISTINCT account), bool_or(amortised) IS TRUE, coalesce(max(edition), ''),
        bool_or(discounts), sum(size) FROM ({by_account}) GROUP BY ALL"""
    found = []
    for part, provider, month, first, last, reach, payers, accounts, *marks in cursor.sql(query).fetchall():
        paying = frozenset(_bare(payer) for payer in payers if payer)
        using = frozenset(account or None for account in accounts) if any(accounts) else frozenset()
        found.append(Stretch(part, imports[part], provider, month, first, last, reach, paying, using, *marks))
    return sorted(found, key=lambda s: (s.entry.imported_at, s.entry.name, s.provider, s.month or date.min))


def rivals(found: Sequence[Stretch]) -> list[tuple[Stretch, Stretch]]:
    """The pairs that only their accounts and their lines can show to be different charges."""
    names = Counter((stretch.entry.name, stretch.provider, stretch.month) for stretch in found)
    # Numbered files are the parts of one delivery, unless a name comes twice: the next delivery reuses them.
    once = max(names.values(), default=1) == 1
    return [
        (one, other)
        for one, other in combinations(found, 2)
        if one.coincides(other) and not (once and one.layout == other.layout and one.is_sibling(other))
    ]


def find_repeats(cursor: duckdb.DuckDBPyConnection, lines: str, found: Sequence[Stretch]) -> set[frozenset[Stretch]]:
    """The pairs of one layout that hold the same lines, whatever their amounts. Large files are sampled."""
    pairs = [
        (one, other) for one, other in rivals(found) if one.month and one.layout == other.layout and one.meets(other)
    ]
    if not pairs:
        return set()
    involved = {stretch for pair in pairs for stretch in pair}
    step = min(stretch.lines for stretch in involved) // _SAMPLE_LINES + 1
    parts = ", ".join(str(stretch.part) for stretch in involved)
    identity = ", ".join(name for name in _IDENTITY if all(name in stretch.entry.columns for stretch in involved))
    sampled = f"""SELECT DISTINCT provider, month, hash({identity}) AS line, part FROM {lines}
        WHERE part IN ({parts}) AND line % {step} = 0"""
    holders = f"SELECT provider, month, list_sort(list(part)) AS parts FROM ({sampled}) GROUP BY provider, month, line"
    shared: Counter[tuple[str, date | None, int, int]] = Counter()
    for provider, month, held_by, size in cursor.sql(f"SELECT *, count(*) FROM ({holders}) GROUP BY ALL").fetchall():
        shared.update({(provider, month, one, other): size for one in held_by for other in held_by})

    def common(one: Stretch, other: Stretch) -> int:
        return shared[one.provider, one.month, one.part, other.part]

    return {frozenset((a, b)) for a, b in pairs if common(a, b) > REPEATED_SHARE * min(common(a, a), common(b, b))}


def _bare(payer: str) -> str:
    """FOCUS writes Azure's id as a path, and a spreadsheet drops an AWS id's leading zeros."""
    return payer.lower().rpartition("billingaccounts/")[2].partition("/")[0].lstrip("0")
