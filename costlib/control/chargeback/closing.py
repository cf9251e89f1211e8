"""Closing a month: its statement is frozen, and what changes later shows as differences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from decimal import Decimal

from costlib.control.chargeback.allocation import allocate
from costlib.control.chargeback.basis import Basis
from costlib.control.chargeback.statement import Statement
from costlib.control.policy.document import Policy
from costlib.documents import Document
from costlib.errors import InputError
from costlib.ledger import periods
from costlib.ledger.ledger import Ledger
from costlib.ledger.receipts import damage_notices, describe, undecided
from costlib.ledger.selection import Selection
from costlib.ledger.workspace import Workspace
from costlib.pricing.currency import exchange_rate
from costlib.pricing.money import count

FOLDER = "closed-months"


class Closing(Document):
    statement: Statement
    closed_at: datetime
    # What was still unsettled then.
    open_items: tuple[str, ...] = ()


class _Month(Document):
    closing: Closing | None = None


@dataclass(frozen=True)
class Difference:
    group: str
    closed: Decimal | None
    now: Decimal | None

    @property
    def change(self) -> Decimal:
        return (self.now or Decimal(0)) - (self.closed or 0)


@dataclass(frozen=True)
class Chargeback:
    """A month's statement: as it stands, or as it was closed with the differences since."""

    statement: Statement
    closing: Closing | None = None
    differences: Sequence[Difference] = ()


def chargeback(workspace: Workspace, basis: Basis, policy: Policy) -> Chargeback:
    closing = workspace.load(_Month, _name(basis.month), FOLDER).closing
    if not closing:
        return Chargeback(allocate(basis, policy))
    # At the closed exchange rate, so that a difference is never a mere change of currency.
    exchange = closing.statement.exchange
    if exchange.source != basis.currency:
        last_day = periods.month_of(basis.month)[1]
        exchange = exchange_rate(basis.currency, exchange.target, last_day, policy.chargeback.exchange_rates)
    return Chargeback(closing.statement, closing, _differences(closing.statement, allocate(basis, policy, exchange)))


def closed_months(workspace: Workspace) -> list[date]:
    return [date.fromisoformat(f"{name}-01") for name in workspace.names(FOLDER)]


def months(ledger: Ledger) -> list[date]:
    """Those with usage or a closed statement, latest first."""
    used = (date.fromisoformat(f"{row.key['month']}-01") for row in ledger.totals(["month"]))
    return sorted({*used, *closed_months(ledger.workspace)}, reverse=True)


def latest_whole_month(ledger: Ledger) -> date:
    """The month that is likely to be due: the last that the usage covers to its end, or failing that the last."""
    known, period = months(ledger), ledger.period()
    return next((month for month in known if period and periods.month_of(month)[1] <= period[1]), known[0])


def open_items(ledger: Ledger, month: date) -> list[str]:
    """What a statement closed now would lack."""
    first, last = periods.month_of(month)
    unpriced: Counter[tuple[str, str]] = Counter()
    for line, totals in ledger.by_line(Selection(first, last)):
        if line.rate.effective is None:
            unpriced[line.model or "usage with no model", line.rate.notes[0]] += totals.tokens
    found = [f"Unpriced: {model}, {count(tokens)} tokens. {why}" for (model, why), tokens in unpriced.most_common()]
    start = datetime.combine(first, time())
    held = [overlap for overlap in undecided(ledger) if overlap.first.date() <= last and overlap.last > start]
    found += [describe(ledger, overlap) for overlap in held] + damage_notices(ledger.workspace)
    if (period := ledger.period()) and period[1] < last:
        found.append(f"The usage ends on {period[1].day} {period[1]:%B}, before the month does.")
    return found


def close(workspace: Workspace, statement: Statement, unsettled: Sequence[str]) -> None:
    def frozen(stored: _Month) -> _Month:
        if stored.closing:
            raise InputError(f"{statement.month:%B %Y} is closed already.")
        return _Month(closing=Closing(statement=statement, closed_at=datetime.now(UTC), open_items=tuple(unsettled)))

    workspace.update(_Month, _name(statement.month), frozen, FOLDER)


def reopen(workspace: Workspace, month: date) -> None:
    workspace.delete(_name(month), FOLDER)


def _differences(closed: Statement, now: Statement) -> list[Difference]:
    before, after = ({line.group: line.total for line in statement.lines} for statement in (closed, now))
    rows = (Difference(group, before.get(group, Decimal(0)), after.get(group, Decimal(0))) for group in before | after)
    return [row for row in rows if row.closed != row.now]


def _name(month: date) -> str:
    return f"{month:%Y-%m}"
