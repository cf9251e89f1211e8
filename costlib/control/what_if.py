"""Any usage, priced again as if it had run on another model, tier or cache rate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache, cached_property

from costlib import sql
from costlib.control.savings.assumptions import assumed
from costlib.documents import Document
from costlib.ledger.ledger import Derived, Ledger
from costlib.ledger.rates import Line
from costlib.ledger.receipts import assumptions
from costlib.ledger.selection import Selection, Totals
from costlib.planning import levers
from costlib.planning.levers import Usage
from costlib.planning.numbers import Share
from costlib.pricing.book import UNKNOWN_MODEL, PriceBook
from costlib.pricing.buckets import CACHE_WRITES, Bucket
from costlib.pricing.corrections import PROVISIONED
from costlib.pricing.list_prices import midnight
from costlib.pricing.money import count
from costlib.pricing.rate import PriceKey, Rate, State

_SINCE = "costlib_price_since"


class Change(Document):
    """What is done differently. Whatever is not set stays as it was."""

    model: str | None = None
    tier: str | None = None
    # Shares of the text input.
    cache_read: Share | None = None
    cache_written: Share | None = None
    short_prompts: bool = False
    global_endpoint: bool = False
    reasoning_kept: Share | None = None
    requests_kept: Share | None = None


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
        return self.line.rate.effective is not None and self.line.key.state not in (State.REFUSED, State.NOT_CHARGED)


@dataclass(frozen=True)
class Repriced:
    piece: Piece
    usage: Usage
    rate: Rate
    before: Decimal
    after: Decimal | None


@dataclass(frozen=True)
class WhatIf:
    """`before` and `after` are of the same usage: that which has a price both ways. With none they are None."""

    rows: list[Repriced]

    @cached_property
    def before(self) -> Decimal | None:
        return _total([row.before for row in self.rows if row.after is not None])

    @cached_property
    def after(self) -> Decimal | None:
        return _total([row.after for row in self.rows if row.after is not None])

    @property
    def saving(self) -> Decimal | None:
        return None if self.before is None or self.after is None else self.before - self.after

    @property
    def share_saved(self) -> Decimal | None:
        return self.saving / self.before if self.saving is not None and self.before else None


def what_if(ledger: Ledger, selection: Selection, change: Change) -> WhatIf:
    return reprice(ledger.book, pieces(ledger, selection, model=change.model), change)


def pieces(ledger: Ledger, selection: Selection, by: Sequence[str] = (), model: str | None = None) -> list[Piece]:
    """`Ledger.by_line`, split further wherever a price of the lines' own models, or of `model`, changes."""
    period = ledger.period()
    if not period:
        return []
    first, last = midnight(period[0]), midnight(period[1] + timedelta(1))
    keys = {PriceKey(model), *(PriceKey(line.key.model, line.key.provider) for line in ledger.lines)}
    keys |= {_on_global_endpoint(ledger.book, key) for key in keys}
    moments = sorted({moment for key in keys for moment, _ in ledger.book.periods(key, first, last)})
    dated = ledger.with_dimension(Derived(_SINCE, _latest_passed(moments), ()))
    return [
        Piece(ledger.lines[int(row.key["#line"] or 0)], _moment(row.key[_SINCE]), row)
        for row in dated.totals(["#line", _SINCE, *by], selection)
    ]


def reprice(book: PriceBook, usage: Iterable[Piece], change: Change) -> WhatIf:
    """Provisioned, unpriced and refused usage is left out."""
    rate_of, rows = cache(book.rate), []
    kept = 1 if change.requests_kept is None else change.requests_kept
    for piece in usage:
        if piece.is_billed_by_token:
            changed = _changed(book, piece.usage, change)
            rate = piece.line.rate if changed.key == piece.line.key else rate_of(changed.key, piece.since)
            cost = rate.cost(changed.quantities)
            before = piece.line.rate.cost(piece.totals.quantities) or Decimal(0)
            rows.append(Repriced(piece, changed, rate, before, None if cost is None else cost * kept))
    return WhatIf(rows)


def left_out(ledger: Ledger, selection: Selection) -> list[str]:
    """A sentence on each kind of usage that has no price by the token to start from."""
    unpriced = [(line.tier, totals.tokens) for line, totals in ledger.by_line(selection) if line.rate.effective is None]
    provisioned = sum(tokens for tier, tokens in unpriced if tier == PROVISIONED)
    kinds = {
        "ran on provisioned capacity, which is not billed by the token": provisioned,
        "are unpriced": sum(tokens for _, tokens in unpriced) - provisioned,
    }
    return [f"Left out: {count(tokens, compact=True)} tokens that {why}." for why, tokens in kinds.items() if tokens]


def caveats(book: PriceBook, result: WhatIf) -> list[str]:
    """Why some usage has no new price, and what the new prices assume."""
    found: list[str] = []
    for row in result.rows:
        key, totals = row.usage.key, row.piece.totals
        quantities = {bucket: int(quantity) for bucket, quantity in row.usage.quantities.items()}
        notes = assumptions(replace(row.piece.line, rate=row.rate), replace(totals, quantities=quantities))
        if row.after is None:
            notes = [f"{note} That usage is left out of both figures." for note in notes or [UNKNOWN_MODEL]]
        entry = book.identify(key.model, key.provider).entry
        window = entry.model.context_window if entry and key.model != row.piece.line.model else None
        if window and key.prompt_tokens > window:
            notes.append(f"Some prompts are longer than its context window of {count(window)} tokens.")
        found += [f"{key.model}: {note}" for note in notes]
    return list(dict.fromkeys(found))


def _changed(book: PriceBook, usage: Usage, change: Change) -> Usage:
    """The key keeps its prompt size, which is banded by every model's edges: a new model's own band applies."""
    if change.model:
        usage = levers.on_model(usage, change.model)
    if change.tier:
        usage = levers.in_tier(usage, change.tier)
    if change.cache_read is not None or change.cache_written is not None:
        usage = _cached(usage, change)
    if change.reasoning_kept is not None:
        reasoning = usage.total(Bucket.REASONING) * change.reasoning_kept
        usage = replace(usage, quantities={**usage.quantities, Bucket.REASONING: reasoning})
    key = _on_global_endpoint(book, usage.key) if change.global_endpoint else usage.key
    if change.short_prompts:
        key = replace(key, prompt_tokens=0, prompt_limit=None)
    return replace(usage, key=key)


def _cached(usage: Usage, change: Change) -> Usage:
    writes = usage.total(*CACHE_WRITES)
    read = usage.total(Bucket.CACHE_READ) if change.cache_read is None else usage.prompt * change.cache_read
    written = writes if change.cache_written is None else usage.prompt * change.cache_written
    cached = levers.with_cache(usage, read, written)
    # Writes keep their lifetimes, or the cheaper one would pass for a saving.
    written = cached.total(Bucket.CACHE_WRITE)
    hourly = written * usage.total(Bucket.CACHE_WRITE_1H) / writes if writes else 0
    lifetimes = {Bucket.CACHE_WRITE: written - hourly, Bucket.CACHE_WRITE_1H: hourly}
    return replace(cached, quantities={**cached.quantities, **lifetimes})


def _on_global_endpoint(book: PriceBook, key: PriceKey) -> PriceKey:
    who = book.identify(key.model, key.provider)
    if who.model and who.model.startswith(assumed().regional_prefix):
        twin = assumed().global_prefix + who.model.removeprefix(assumed().regional_prefix)
        if book.identify(twin, who.provider).entry:
            return replace(key, model=twin, provider=who.provider, region=None)
    return replace(key, region=None)


def _latest_passed(moments: Sequence[datetime]) -> str:
    """SQL for the last of `moments` at or before a row's time. It halves, since peak hours make thousands."""
    if len(moments) == 1:
        return sql.moment(moments[0])
    half = len(moments) // 2
    earlier, later = _latest_passed(moments[:half]), _latest_passed(moments[half:])
    return f"CASE WHEN time < {sql.moment(moments[half])} THEN {earlier} ELSE {later} END"


def _total(amounts: list[Decimal]) -> Decimal | None:
    return sum(amounts, Decimal(0)) if amounts else None


def _moment(text: str | None) -> datetime:
    return datetime.fromisoformat(text or "").replace(tzinfo=UTC)
