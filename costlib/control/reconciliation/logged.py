"""The logs' side of a reconciliation: tokens and their cost by day, in a bill's time zone."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from costlib.control.bills.meters import family
from costlib.control.bills.stored import days_of
from costlib.ledger.ledger import Ledger
from costlib.ledger.rates import Line
from costlib.pricing.buckets import TOKENS, Bucket
from costlib.pricing.rate import NEVER_BILLED


@dataclass(frozen=True)
class Logged:
    line: Line
    model: str | None
    day: date
    bucket: Bucket
    long_context: bool
    quantity: int

    @property
    def tokens(self) -> int:
        return self.quantity if self.bucket in TOKENS else 0

    @property
    def cost(self) -> Decimal | None:
        return self.line.rate.cost({self.bucket: self.quantity})

    @property
    def list_cost(self) -> Decimal | None:
        return replace(self.line.rate, effective=self.line.rate.listed).cost({self.bucket: self.quantity})


def logged(ledger: Ledger, provider: str, zone: str) -> tuple[list[Logged], set[date]]:
    """The provider's billable usage, and the days that its logs cover: each file's, from its first to its last."""
    sums = ", ".join(f"sum({bucket})" for bucket in ledger.buckets)
    query = f"SELECT line, {ledger.local_time(zone)}::DATE, {sums} FROM {ledger.rows()} GROUP BY ALL ORDER BY ALL"
    long = {line: bool(ledger.book.edges_passed(line.key)) for line in ledger.lines if line.rate.provider == provider}
    usage, days = [], defaultdict(set)
    for position, day, *quantities in ledger.query(query):
        line = ledger.lines[position]
        days[line.entry.id].add(day)
        if line in long and line.key.state not in NEVER_BILLED:
            model = family(line.rate.model) if line.rate.model else None
            found = (
                Logged(line, model, day, b, long[line], n) for b, n in zip(ledger.buckets, quantities, strict=True) if n
            )
            usage += [use for use in found if use.tokens or use.cost]
    files = {line.entry.id for line in long}
    return usage, {day for file in files for day in days_of(min(days[file]), max(days[file]))}
