"""Usage cut wherever a price changes, so that each piece has one rate before a what-if and one after."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from costlib import sql
from costlib.control.savings.change import on_global_endpoint
from costlib.ledger.ledger import Derived, Ledger
from costlib.ledger.rates import Line
from costlib.ledger.selection import Selection, Totals
from costlib.planning.levers import Usage
from costlib.pricing.list_prices import midnight
from costlib.pricing.rate import NEVER_BILLED, PriceKey

# `Piece.is_billed_by_token`, for a row.
BILLED_BY_TOKEN = f"rate_input IS NOT NULL AND state NOT IN ({', '.join(map(sql.text, NEVER_BILLED))})"
_SINCE = "costlib_price_since"


@dataclass(frozen=True)
class Piece:
    """The usage of one line, over a time in which neither its rate nor its new rate changes."""

    line: Line
    since: datetime
    totals: Totals

    @property
    def usage(self) -> Usage:
        return Usage(self.line.key, self.totals.quantities)

    @property
    def is_billed_by_token(self) -> bool:
        return self.line.rate.effective is not None and self.line.key.state not in NEVER_BILLED


def pieces(ledger: Ledger, selection: Selection, by: Sequence[str] = (), model: str | None = None) -> list[Piece]:
    """`Ledger.by_line`, split further wherever a price of the lines' own models, or of `model`, changes."""
    period = ledger.period()
    if not period:
        return []
    first, last = midnight(period[0]), midnight(period[1] + timedelta(1))
    keys = {PriceKey(model), *(PriceKey(line.key.model, line.key.provider) for line in ledger.lines)}
    keys |= {on_global_endpoint(ledger.book, key) for key in keys}
    moments = sorted({moment for key in keys for moment, _ in ledger.book.periods(key, first, last)})
    dated = ledger.with_dimension(Derived(_SINCE, _latest_passed(moments), ()))
    return [
        Piece(ledger.lines[int(row.key["#line"] or 0)], _moment(row.key[_SINCE]), row)
        for row in dated.totals(["#line", _SINCE, *by], selection)
    ]


def _latest_passed(moments: Sequence[datetime]) -> str:
    """SQL for the last of `moments` at or before a row's time. It halves, since peak hours make thousands."""
    if len(moments) == 1:
        return sql.moment(moments[0])
    half = len(moments) // 2
    earlier, later = _latest_passed(moments[:half]), _latest_passed(moments[half:])
    return f"CASE WHEN time < {sql.moment(moments[half])} THEN {earlier} ELSE {later} END"


def _moment(text: str | None) -> datetime:
    return datetime.fromisoformat(text or "").replace(tzinfo=UTC)
