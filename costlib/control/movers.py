"""Why spend changed between two periods: more tokens, a dearer mix of them, or other rates."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from costlib.ledger.ledger import Ledger
from costlib.ledger.selection import Selection
from costlib.pricing.buckets import TOKENS, Bucket

# The priced quantity and cost of each model, tier and token kind.
_Cells = dict[tuple[object, ...], tuple[int, Decimal]]


@dataclass(frozen=True)
class Mover:
    """`volume`, `mix` and `rate` add up to `change` exactly."""

    name: str | None
    before: Decimal
    now: Decimal
    # More or fewer tokens, at the earlier average cost of a token.
    volume: Decimal
    # The same model, tier and token kind at another price.
    rate: Decimal

    @property
    def change(self) -> Decimal:
        return self.now - self.before

    @property
    def mix(self) -> Decimal:
        """A shift between models, tiers or token kinds, such as fewer cache hits."""
        return self.change - self.volume - self.rate


def change(now: Decimal | int | None, before: Decimal | int | None) -> Decimal | None:
    """As a share of the earlier figure, where there was one."""
    return (Decimal(now) - before) / abs(Decimal(before)) if now is not None and before else None


def movers(ledger: Ledger, dimension: str, now: Selection, before: Selection) -> list[Mover]:
    """The largest change first. Unpriced usage has no cost to change, and is left out."""
    earlier, later = (_cells(ledger, dimension, selection) for selection in (before, now))
    found = [_mover(name, earlier.get(name, {}), later.get(name, {})) for name in earlier.keys() | later.keys()]
    return sorted(found, key=lambda mover: (-abs(mover.change), mover.name or ""))


def _cells(ledger: Ledger, dimension: str, selection: Selection) -> dict[str | None, _Cells]:
    groups: dict[str | None, _Cells] = defaultdict(dict)
    for row in ledger.totals([dimension, "catalogue_model", "provider", "tier", "state"], selection):
        for bucket, cost in row.costs.items():
            if cost:
                groups[row.key[dimension]][*list(row.key.values()), bucket] = row.quantities[bucket], cost
    return groups


def _mover(name: str | None, before: _Cells, now: _Cells) -> Mover:
    def tokens(cells: _Cells) -> int:
        return sum(quantity for cell, (quantity, _) in cells.items() if Bucket(str(cell[-1])) in TOKENS)

    cost_before, cost_now = (sum((cost for _, cost in cells.values()), Decimal(0)) for cells in (before, now))
    if not tokens(before):
        return Mover(name, cost_before, cost_now, cost_now - cost_before, Decimal(0))
    volume = cost_before * (tokens(now) - tokens(before)) / tokens(before)
    rate = sum(
        cost - quantity * before[cell][1] / before[cell][0] for cell, (quantity, cost) in now.items() if cell in before
    )
    return Mover(name, cost_before, cost_now, round(volume, 12), round(Decimal(rate), 12))
