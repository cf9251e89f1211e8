"""Which groups bear a bill's line, and in what proportions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from costlib.control.bills.meters import Pays, family
from costlib.control.bills.products import SPEND
from costlib.control.groups import GROUP, with_groups
from costlib.control.groups_bills import Matched
from costlib.control.policy.document import UNMATCHED, Policy
from costlib.ledger.ledger import Ledger
from costlib.ledger.periods import month_of
from costlib.ledger.rates import Line
from costlib.ledger.selection import Selection, Totals
from costlib.pricing.catalogue import Catalogue
from costlib.pricing.corrections import PROVISIONED
from costlib.pricing.rate import State

BY_COST, BY_TOKENS = "by logged share", "by token share"


@dataclass(frozen=True)
class Use:
    """One group's logged usage at one rate. Its provider and model are named as on a bill."""

    group: str
    provider: str | None
    model: str | None
    line: Line
    totals: Totals


def logged_uses(ledger: Ledger, policy: Policy, month: date, billed: Sequence[Matched]) -> list[Use]:
    """Without the calls that are never billed."""
    providers = {line.provider for line in billed}
    sellers = _sellers(billed, ledger.book.catalogue)
    uses = []
    for row in with_groups(ledger, policy).totals([GROUP, "#line"], Selection(*month_of(month))):
        line = ledger.lines[int(row.key["#line"] or 0)]
        provider, model = line.rate.provider, family(line.rate.model or line.model or "")
        # A log that names no provider, of a model that a cloud has billed, must not be charged on top of that bill.
        if (line.provider_assumed or not provider) and provider not in providers:
            provider = sellers.get(model, provider)
        if line.key.state not in (State.REFUSED, State.NOT_CHARGED):
            uses.append(Use(row.key[GROUP] or UNMATCHED, provider, model or None, line, row))
    return uses


def shares_of(line: Matched, uses: Sequence[Use]) -> tuple[dict[str, Decimal], str | None]:
    """The weight of each group that bears the line, and the method's name if the logs decide it."""
    is_capacity = line.pays == Pays.PROVISIONED
    own = [use for use in uses if use.provider == line.provider]
    reserved = [use for use in own if use.line.tier == PROVISIONED]
    on_demand = [use for use in own if use.line.tier != PROVISIONED]

    def of_model(some: list[Use]) -> list[Use]:
        return [use for use in some if line.model and use.model == line.model]

    # Capacity is borne by those who ran on it, whoever bought it.
    evidence = [of_model(reserved), reserved] if is_capacity else []
    if not line.is_placed:
        evidence.append(of_model(on_demand))
        if not (line.rule and "model" in line.rule.match):
            evidence += [on_demand, reserved]
    for some in evidence:
        by_tokens = is_capacity or some is reserved or any(use.totals.cost is None for use in some)
        if weights := _weights(some, by_tokens=by_tokens):
            return weights, BY_TOKENS if by_tokens else BY_COST
    return {line.rule.group if line.rule else UNMATCHED: Decimal(1)}, None


def _sellers(billed: Sequence[Matched], catalogue: Catalogue) -> dict[str, str]:
    """For a model, the provider that billed the most for it, or else one that sells it and billed unnamed tokens."""
    tokens = [line for line in billed if line.pays == Pays.TOKENS and line.charge in SPEND]
    unnamed = {line.provider for line in tokens if not line.model}
    offers = (name.split("/", 1) for name in catalogue.names)
    sold = {family(model): provider for provider, model in offers if provider in unnamed}
    return sold | {line.model: line.provider for line in sorted(billed, key=lambda line: line.amount) if line.model}


def _weights(uses: Sequence[Use], *, by_tokens: bool) -> dict[str, Decimal]:
    weights: dict[str, Decimal] = defaultdict(Decimal)
    for use in uses:
        weights[use.group] += use.totals.tokens if by_tokens else use.totals.cost or 0
    return {group: weight for group, weight in sorted(weights.items()) if weight > 0}
