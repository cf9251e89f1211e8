"""A reconciliation's rows, and their sums. Amounts in two currencies are never added."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from costlib.control.reconciliation.discounts import Discount
from costlib.control.reconciliation.variance import Variance
from costlib.errors import InputError

DIMENSIONS = ("provider", "model", "kind", "day")


@dataclass(frozen=True)
class Row:
    currency: str
    # By dimension. A model or kind is None where the bill does not say, and a day may be a range.
    key: dict[str, str | None]
    variance: Variance


@dataclass(frozen=True)
class Compared:
    provider: str
    first: date
    last: date
    zone: str


@dataclass(frozen=True)
class Reconciliation:
    rows: list[Row]
    compared: list[Compared]
    discounts: list[Discount]
    # A share of the estimate.
    tolerance: Decimal
    notices: list[str]

    def totals(self) -> dict[str, Variance]:
        """By currency, the largest first."""
        return {row.currency: row.variance for row in sorted(self.by([]), key=lambda row: -row.variance.billed)}

    def drifting(self, currency: str) -> list[Row]:
        """The models over the tolerance. A total can hide two differences that cancel out."""
        return [row for row in self.by(["provider", "model"], currency) if row.variance.drifts(self.tolerance)]

    def by(self, dimensions: Sequence[str], currency: str | None = None) -> list[Row]:
        """In order of time if they start with the day, else with the largest difference first."""
        if unknown := set(dimensions) - set(DIMENSIONS):
            raise InputError(f"A reconciliation is by {', '.join(DIMENSIONS)}, and not by “{min(unknown)}”.")
        sums: dict[tuple[str, tuple[str | None, ...]], Variance] = {}
        for row in self.rows:
            if currency in (None, row.currency):
                key = row.currency, tuple(row.key[name] for name in dimensions)
                sums[key] = sums[key] + row.variance if key in sums else row.variance
        rows = [Row(money, dict(zip(dimensions, values, strict=True)), sum_) for (money, values), sum_ in sums.items()]
        by_day = "day" in dimensions[:1]
        return sorted(rows, key=lambda r: (r.key["day"] if by_day else "", -abs(r.variance.gap), -r.variance.billed))
