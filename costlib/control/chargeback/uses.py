"""A month's logged usage as the bills see it: under their names, and on days that they cover or do not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from costlib.control.bills.meters import Pays, family
from costlib.control.bills.products import SPEND
from costlib.control.bills.stored import Bills, days_of
from costlib.control.groups import GROUP, with_groups
from costlib.control.groups.bills import Matched
from costlib.control.policy.document import UNMATCHED, Policy
from costlib.ledger.ledger import Ledger
from costlib.ledger.periods import month_of
from costlib.ledger.rates import Line
from costlib.ledger.selection import Selection, Totals
from costlib.pricing.catalogue import Catalogue
from costlib.pricing.corrections import PROVISIONED
from costlib.pricing.rate import NEVER_BILLED


@dataclass(frozen=True)
class Use:
    """One group's logged usage at one rate. Its provider and model are named as on a bill."""

    group: str
    provider: str | None
    model: str | None
    line: Line
    totals: Totals
    # A bill pays for it. What none does is charged as logged.
    is_covered: bool

    @property
    def is_reserved(self) -> bool:
        return self.line.tier == PROVISIONED


def logged_uses(ledger: Ledger, policy: Policy, month: date, bills: Bills, lines: Sequence[Matched]) -> list[Use]:
    """Without the calls that are never billed. `lines` are the month's."""
    billed = {line.provider for line in lines}
    with_capacity = {line.provider for line in lines if line.pays == Pays.PROVISIONED}
    sellers = _sellers(lines, ledger.book.catalogue)
    names = [_as_billed(line, billed, sellers) for line in ledger.lines]
    grouped, uses = with_groups(ledger, policy), []
    for provider in dict.fromkeys(provider for provider, _ in names):
        runs = _runs(bills, provider, month) if provider in billed else [(Selection(*month_of(month)), False)]
        for days, has_bill in runs:
            for row in grouped.totals([GROUP, "#line"], days):
                number = int(row.key["#line"] or 0)
                line, (seller, model) = ledger.lines[number], names[number]
                if seller == provider and line.key.state not in NEVER_BILLED:
                    is_covered = has_bill or (line.tier == PROVISIONED and provider in with_capacity)
                    uses.append(Use(row.key[GROUP] or UNMATCHED, provider, model, line, row, is_covered))
    return uses


def _runs(bills: Bills, provider: str, month: date) -> Iterator[tuple[Selection, bool]]:
    """The month in the bill's own days, cut where the provider's bills start or stop covering it."""
    covered, zone = bills.days(provider), bills.zone(provider)
    for has_bill, run in groupby(sorted(days_of(*month_of(month))), covered.__contains__):
        days = list(run)
        yield Selection(days[0], days[-1], zone), has_bill


def _as_billed(line: Line, billed: set[str], sellers: dict[str, str]) -> tuple[str | None, str | None]:
    provider, model = line.rate.provider, family(line.rate.model or line.model or "")
    # A log that names no provider, of a model that a cloud has billed, must not be charged on top of that bill.
    if (line.provider_assumed or not provider) and provider not in billed:
        provider = sellers.get(model, provider)
    return provider, model or None


def _sellers(lines: Sequence[Matched], catalogue: Catalogue) -> dict[str, str]:
    """For a model, the provider that billed the most for it, or else one that sells it and billed unnamed tokens."""
    unnamed = {line.provider for line in lines if line.pays == Pays.TOKENS and line.charge in SPEND and not line.model}
    offers = (name.split("/", 1) for name in catalogue.names)
    sold = {family(model): provider for provider, model in offers if provider in unnamed}
    return sold | {line.model: line.provider for line in sorted(lines, key=lambda line: line.amount) if line.model}
