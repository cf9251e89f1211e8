"""The bill as the basis: each line goes to the group that a rule names, or else is split as the logs are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache

from costlib.control.bills.deliveries import Clash
from costlib.control.bills.meters import Pays
from costlib.control.bills.notices import bill_notices
from costlib.control.bills.products import SPEND
from costlib.control.bills.stored import Bills
from costlib.control.chargeback.basis import Basis, Charge, usage_notes
from costlib.control.chargeback.cents import rounded, split
from costlib.control.chargeback.shares import Split, split_lines
from costlib.control.chargeback.statement import priced_sum
from costlib.control.chargeback.uses import Use, logged_uses
from costlib.control.groups.bills import Matched, amounts, by_currency
from costlib.control.policy.document import Policy
from costlib.control.reconciliation.cells import PLACES
from costlib.ledger.ledger import Ledger
from costlib.ledger.periods import month_of, months
from costlib.pricing.currency import USD, exchange_rate, minor_unit
from costlib.pricing.money import day_name, money

THE_BILL = "The bill"
METHOD = (
    "The bill's AI lines are charged with their discounts, credits and tax. A line goes to the group whose rule names "
    "its account, resource, principal or tag. The rest is split by each group's share of the logged cost of that "
    "model, or else of that provider, less what its own lines pay for. Tax and credits follow the spend that they are "
    "on. Provisioned capacity is split by share of tokens."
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
        """For a month that has `lines`. A provider's day is charged from its bill or its logs, and never from both."""
        lines = self.lines(month)
        billed = frozenset(line.provider for line in lines)
        uses = logged_uses(ledger, policy, month, self.bills, lines)
        unbilled = [use for use in uses if not use.is_covered]
        charges = [charge for part in _splits(lines, uses, policy, month) for charge in _charges(part)]
        charges += map(_estimate, unbilled)
        estimated, totals = [(use.line, use.totals) for use in unbilled], by_currency(lines)
        gaps = [*_no_bill(unbilled, billed), *_not_named(uses, lines)]
        notes = [METHOD, *self._invoices(lines, month), *gaps, *_borrowed(uses), *bill_notices(self.bills)]
        notes += usage_notes(ledger, estimated) if unbilled else []
        name = f"{THE_BILL}, with logged usage for {_providers(unbilled)}" if unbilled else THE_BILL
        currency = max(totals, key=totals.__getitem__)
        return Basis(name, month, currency, charges, notes, estimated, is_billed=True, gaps=gaps)

    def open_clashes(self, month: date) -> list[Clash]:
        """With those of a month whose purchase this one bears a part of."""
        invoices = {month, None, *(line.month for line in self.lines(month))}
        return [clash for clash in self.bills.clashes if clash.is_open and clash.sides[0][0].month in invoices]

    def open_items(self, month: date) -> list[str]:
        found = [str(clash) for clash in self.open_clashes(month)]
        for provider in sorted({line.provider for line in self.lines(month)}):
            if (last := max(self.bills.days(provider), default=date.max)) < month_of(month)[1]:
                found.append(f"The bills from {provider} end on {day_name(last)}, before the month does.")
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


def _splits(lines: Sequence[Matched], uses: Sequence[Use], policy: Policy, month: date) -> Iterator[Split]:
    @cache
    def to_dollars(currency: str) -> Decimal:
        return exchange_rate(currency, USD, month_of(month)[1], policy.chargeback.exchange_rates).rate

    for provider in sorted({line.provider for line in lines}):
        yield from split_lines(
            [line for line in lines if line.provider == provider],
            [use for use in uses if use.provider == provider],
            lambda line: line.amount * to_dollars(line.currency),
        )


def _charges(part: Split) -> list[Charge]:
    line, weights = part.line, part.shares
    what = line.model or ("Tokens" if line.pays == Pays.TOKENS else "Other charges")
    if line.charge not in SPEND:
        what = line.charge.capitalize()
    elif line.pays == Pays.PROVISIONED:
        what = "Provisioned capacity"
    item = ", ".join(filter(None, [f"{what} on {line.provider}", line.term and "amortised", part.method]))
    tokens = split(Decimal(line.tokens or 0), weights, Decimal(1))
    return [
        Charge(group, item, amount, tokens=line.tokens and int(tokens[group]), currency=line.currency)
        for group, amount in split(line.amount, weights, PLACES).items()
    ]


def _estimate(use: Use) -> Charge:
    item, totals = f"{use.line.model or 'No model'}, estimated from logs", use.totals
    return Charge(use.group, item, totals.cost, None, totals.tokens, totals.unpriced_tokens, USD)


def _no_bill(unbilled: Sequence[Use], billed: frozenset[str]) -> Iterator[str]:
    for provider in sorted(billed):
        if days := [use for use in unbilled if use.provider == provider]:
            yield f"Some {provider} usage ({_cost(days)}) is on days that no bill covers, so it is charged as logged."
    if unbilled := [use for use in unbilled if use.provider not in billed]:
        yield f"There is no bill for {_providers(unbilled)}, so that usage is charged as logged, at your rates."
    if any(use.line.provider_assumed for use in unbilled):
        yield "Some of those logs name no provider. If a bill holds their usage, give them its provider."


def _not_named(uses: Sequence[Use], lines: Sequence[Matched]) -> Iterator[str]:
    """Such usage may be free, or billed under another name, so charging it as logged could count it twice."""
    named = {(line.provider, line.model) for line in lines if line.pays != Pays.NOT_TOKENS and line.charge in SPEND}
    absent = [
        u for u in uses if u.is_covered and u.totals.cost and not named & {(u.provider, m) for m in (u.model, None)}
    ]
    if absent:
        models = ", ".join(sorted({f"{use.model} on {use.provider}" for use in absent}))
        yield f"The bills have no line for {models}, so {_cost(absent)} of logged usage is not charged."


def _cost(uses: Sequence[Use]) -> str:
    return money(priced_sum(use.totals.cost for use in uses))


def _borrowed(uses: Sequence[Use]) -> list[str]:
    moved = sorted({(use.model, use.provider) for use in uses if use.provider != use.line.rate.provider})
    return [f"The logs of {model} name no provider, and are taken to be on the {to} bill." for model, to in moved]


def _providers(uses: Sequence[Use]) -> str:
    named = ", ".join(sorted({use.provider for use in uses if use.provider}))
    unnamed = "" if all(use.provider for use in uses) else "models with no provider"
    return " and ".join(filter(None, [named, unnamed]))
