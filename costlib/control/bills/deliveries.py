"""Which bill lines count. Parts add up, a newer delivery replaces an older one, and any other overlap is a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import combinations

from costlib import sql
from costlib.control.bills.parts import format_of
from costlib.control.bills.stretches import Stretch
from costlib.ledger.manifest import Manifest

Side = tuple[Stretch, ...]
Repeats = set[frozenset[Stretch]]


@dataclass(frozen=True)
class Clash:
    """Two deliveries for one account and period. Until the user says otherwise, the first side counts."""

    sides: tuple[Side, Side]
    # The second is an older edition of the first, so nothing need be asked.
    replaces: bool
    decided: bool
    # Of `between`, those that count.
    counts: tuple[str, ...]

    @property
    def between(self) -> tuple[str, str]:
        """An import of each side, under which the user's decision is stored."""
        return _id(self.sides[0]), _id(self.sides[1])

    @property
    def is_open(self) -> bool:
        return not (self.replaces or self.decided)

    @property
    def left_out(self) -> str:
        """SQL for the lines that do not count: the loser's, in the days and accounts that the winner has."""
        if len(self.counts) > 1:
            return "false"
        winner, loser = self.sides if self.counts[0] == self.between[0] else self.sides[::-1]
        conditions = [f"({' OR '.join(stretch.condition for stretch in loser)})"]
        days = [day for stretch in winner for day in (stretch.first, stretch.last) if day]
        if days and loser[0].month:
            conditions.append(f"first_day <= DATE '{max(days)}' AND last_day >= DATE '{min(days)}'")
        if self.replaces and (accounts := {account for stretch in winner for account in stretch.accounts}):
            listed = sql.texts(account or "" for account in accounts)
            conditions.append(f"list_contains({listed}, coalesce(account, ''))")
        return f"({' AND '.join(conditions)})"

    def name(self, side: int) -> str:
        first, *others = self.sides[side]
        return first.entry.name + (f" and {len(others)} more" if others else "")

    def __str__(self) -> str:
        month = f" in {self.sides[0][0].month:%B %Y}" if self.sides[0][0].month else ""
        if self.replaces and not self.decided:
            return f"{self.name(0)} is a newer delivery than {self.name(1)}, and replaces it{month}."
        both = " and ".join(f"{self.name(side)} ({self.sides[side][0].title})" for side in (0, 1))
        if len(self.counts) > 1:
            return f"{both} both count{month}, as you chose."
        held = self.name(1 - self.between.index(self.counts[0]))
        until = "as you chose" if self.decided else "until you say which counts"
        return f"{both} cover the same account and days{month}. There, {held} is held out of totals {until}."


def find_clashes(stretches: Sequence[Stretch], repeats: Repeats, manifest: Manifest) -> list[Clash]:
    clashes = []
    for one, other in combinations(_deliveries(stretches, repeats), 2):
        repeated = {s for pair in repeats if pair & set(one) and pair & set(other) for s in pair}
        if repeated:
            sides = [_with_siblings(delivery, repeated) for delivery in (one, other)]
        elif one[0].layout == other[0].layout and _comes_in_parts(one[0]):
            continue
        else:
            sides = [tuple(s for s in a if any(map(s.meets, b))) for a, b in ((one, other), (other, one))]
        if all(sides):
            first, second = sorted(sides, key=_recency if repeated else _merit, reverse=True)
            decision = manifest.decision(_id(first), _id(second))
            counts = decision.counts if decision else (_id(first),)
            clashes.append(Clash((first, second), bool(repeated), decision is not None, counts))
    return clashes


def _deliveries(stretches: Sequence[Stretch], repeats: Repeats) -> list[list[Stretch]]:
    """A file joins the delivery imported just before it, unless it repeats that delivery's lines."""
    deliveries: list[list[Stretch]] = []
    latest: dict[object, list[Stretch]] = {}
    for stretch in stretches:
        kind = (stretch.provider, stretch.month, stretch.layout, stretch.entry.attribution.account)
        delivery = latest.get(kind)
        if delivery and _comes_in_parts(stretch) and not any(frozenset((stretch, s)) in repeats for s in delivery):
            delivery.append(stretch)
        else:
            deliveries.append([stretch])
            latest[kind] = deliveries[-1]
    return deliveries


def _comes_in_parts(stretch: Stretch) -> bool:
    return format_of(stretch.entry).in_parts


def _with_siblings(delivery: Sequence[Stretch], repeated: set[Stretch]) -> Side:
    own = repeated.intersection(delivery)
    return tuple(stretch for stretch in delivery if stretch in own or any(map(stretch.is_sibling, own)))


def _id(side: Side) -> str:
    return side[0].entry.id


def _recency(side: Side) -> tuple[date, str, datetime]:
    """The later reach; then an invoice number or a later export time; then the later import."""
    return (
        max(stretch.reach or date.min for stretch in side),
        max(stretch.edition for stretch in side),
        side[-1].entry.imported_at,
    )


def _merit(side: Side) -> tuple[bool, bool, int, str]:
    """What counts while the question is open: actual cost before amortised, then the more detailed."""
    return not side[0].amortised, _comes_in_parts(side[0]), sum(stretch.lines for stretch in side), _id(side)
