"""The bill as the basis: each line goes to the group that a rule names, or else is split as the logs are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from costlib.control.bills.deliveries import Clash
from costlib.control.bills.meters import Pays
from costlib.control.bills.notices import bill_notices
from costlib.control.bills.products import SPEND
from costlib.control.bills.stored import Bills, days_of
from costlib.control.chargeback.basis import Basis, Charge, usage_notes
from costlib.control.chargeback.cents import rounded, split
from costlib.control.chargeback.logged_shares import Use, logged_uses, shares_of
from costlib.control.groups_bills import Matched, amounts, by_currency
from costlib.control.policy.document import Policy
from costlib.control.reconciliation.cells import PLACES
from costlib.ledger.ledger import Ledger
from costlib.ledger.periods import month_of, months
from costlib.ledger.selection import Selection
from costlib.pricing.currency import USD, minor_unit
from costlib.pricing.money import money

THE_BILL = "The bill"
METHOD = (
    "The bill's AI lines are charged with their discounts, credits and tax. A line goes to the group whose rule names "
    "its account, resource, principal or tag. The rest is split by each group's share of the logged cost of that "
    "model, or else of that provider. Provisioned capacity is split by share of tokens."
)


@dataclass(frozen=True)
class BilledMonths:
    """The bills' lines, matched with a policy's rules."""

    bills: Bills
    matched: Sequence[Matched]

    def months(self) -> set[date]:
        """Those that bear some of a bill. A term's months are offered as they begin."""
        terms = {line.term for line in self.matched if line.term}
        begun = {first for start, end in terms for first, _ in months(start, min(end, date.today())).values()}
        return begun | {line.month for line in self.matched if line.month}

    def last_day(self) -> date | None:
        providers = {line.provider for line in self.matched}
        return max((day for provider in providers for day in self.bills.days(provider)), default=None)

    def lines(self, month: date) -> list[Matched]:
        """The month's own lines, and its part of those with a longer term."""
        own = [line for line in self.matched if line.month == month and not line.term]
        return own + [part for line in self.matched if (part := _amortised(line, month))]

    def basis(self, ledger: Ledger, policy: Policy, month: date) -> Basis:
        """For a month that has `lines`. A provider is charged from its bill or from its logs, and never from both."""
        lines = self.lines(month)
        billed = frozenset(line.provider for line in lines)
        uses = logged_uses(ledger, policy, month, lines)
        unbilled = [use for use in uses if use.provider not in billed]
        charges = [charge for line in lines for charge in _charges(line, uses)] + list(map(_estimate, unbilled))
        totals = by_currency(lines)
        gaps = [*_no_bill(unbilled), *self._days_not_billed(ledger, billed, month)]
        notes = [METHOD, *self._invoices(lines, month), *gaps, *_borrowed(uses), *bill_notices(self.bills)]
        if unbilled:
            notes += usage_notes(ledger, [(use.line, use.totals) for use in unbilled])
        name = f"{THE_BILL}, with logged usage for {_providers(unbilled)}" if unbilled else THE_BILL
        return Basis(name, month, max(totals, key=totals.__getitem__), charges, notes, billed, gaps)

    def open_clashes(self, month: date) -> list[Clash]:
        """With those of a month whose purchase this one bears a part of."""
        invoices = {month, None, *(line.month for line in self.lines(month))}
        return [clash for clash in self.bills.clashes if clash.is_open and clash.sides[0][0].month in invoices]

    def open_items(self, month: date) -> list[str]:
        found = [str(clash) for clash in self.open_clashes(month)]
        for provider in sorted({line.provider for line in self.lines(month)}):
            if (last := max(self.bills.days(provider), default=date.max)) < month_of(month)[1]:
                found.append(f"The bills from {provider} end on {last.day} {last:%B %Y}, before the month does.")
        if undated := [line for line in self.matched if not line.month]:
            found.append(f"{amounts(undated)} is on a bill with no dates, and is charged to no month.")
        return found

    def _invoices(self, lines: Sequence[Matched], month: date) -> Iterator[str]:
        """From each invoice to what is charged."""
        for provider in sorted({line.provider for line in lines}):
            own = [line for line in lines if line.provider == provider]
            invoiced = [line for line in self.matched if (line.provider, line.month) == (provider, month)]
            text = f"{provider}: {amounts(invoiced) or 'nothing'} was billed for AI in {month:%B %Y}."
            if ahead := [line for line in invoiced if line.term]:
                text += f" Of that, {amounts(ahead)} is for a longer term."
            if parts := [line for line in own if line.term]:
                text += f" Longer terms are amortised by day, and this month bears {amounts(parts)}."
            if any(line.tokens is None and line.pays == Pays.TOKENS and line.charge in SPEND for line in own):
                text += " Token counts leave out what its bill does not count."
            yield text

    def _days_not_billed(self, ledger: Ledger, billed: frozenset[str], month: date) -> Iterator[str]:
        rows = ledger.totals(["provider", "day"], Selection(*month_of(month)))
        for provider in sorted(billed):
            missing = set(map(str, days_of(*month_of(month)) - self.bills.days(provider)))
            costs = [row.cost for row in rows if row.key["provider"] == provider and row.key["day"] in missing]
            if cost := sum(filter(None, costs)):
                usage = f"{money(Decimal(cost))} of logged {provider} usage"
                yield f"{usage} is on days that its bills do not cover, and is not charged."


def _amortised(line: Matched, month: date) -> Matched | None:
    """The running sum is rounded, so that the months add up to the purchase exactly."""
    if not line.term:
        return None
    (start, end), (first, last) = line.term, month_of(month)
    days = (end - start).days + 1
    before, through = max((first - start).days, 0), min((last - start).days + 1, days)
    if through <= before:
        return None

    def part(whole: Decimal, unit: Decimal) -> Decimal:
        return rounded(whole * through / days, unit) - rounded(whole * before / days, unit)

    tokens = line.tokens and int(part(Decimal(line.tokens), Decimal(1)))
    return replace(line, amount=part(line.amount, minor_unit(line.currency)), tokens=tokens)


def _charges(line: Matched, uses: Sequence[Use]) -> list[Charge]:
    weights, method = shares_of(line, uses)
    what = line.model or ("Tokens" if line.pays == Pays.TOKENS else "Other charges")
    if line.charge not in SPEND:
        what = line.charge.capitalize()
    elif line.pays == Pays.PROVISIONED:
        what = "Provisioned capacity"
    item = ", ".join(filter(None, [f"{what} on {line.provider}", line.term and "amortised", method]))
    tokens = split(Decimal(line.tokens or 0), weights, Decimal(1))
    return [
        Charge(group, item, amount, tokens=line.tokens and int(tokens[group]), currency=line.currency)
        for group, amount in split(line.amount, weights, PLACES).items()
    ]


def _estimate(use: Use) -> Charge:
    item, totals = f"{use.line.model or 'No model'}, estimated from logs", use.totals
    return Charge(use.group, item, totals.cost, None, totals.tokens, totals.unpriced_tokens, USD)


def _no_bill(unbilled: Sequence[Use]) -> Iterator[str]:
    if unbilled:
        yield f"There is no bill for {_providers(unbilled)}, so that usage is charged as logged, at your rates."
    if any(use.line.provider_assumed for use in unbilled):
        yield "Some of those logs name no provider. If a bill holds their usage, give them its provider."


def _borrowed(uses: Sequence[Use]) -> list[str]:
    moved = sorted({(use.model, use.provider) for use in uses if use.provider != use.line.rate.provider})
    return [f"The logs of {model} name no provider, and are taken to be on the {to} bill." for model, to in moved]


def _providers(uses: Sequence[Use]) -> str:
    return ", ".join(sorted({use.provider or "an unnamed provider" for use in uses}))
