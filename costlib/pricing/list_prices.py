"""A catalogue entry's list price at one moment, with our corrections."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

from genai_prices import types

from costlib.pricing.buckets import TOKENS, Bucket, quoted_per
from costlib.pricing.catalogue import Entry, band_edges
from costlib.pricing.corrections import STANDARD, PeakHours, corrections, tier_name
from costlib.pricing.rate import PriceKey

CATALOGUE_KEYS = {bucket: f"{bucket}_mtok" for bucket in TOKENS} | {
    Bucket.CACHE_READ_AUDIO: "cache_audio_read_mtok",
    Bucket.CACHE_READ_IMAGE: "cache_image_read_mtok",
    Bucket.REASONING: "output_reasoning_mtok",
    Bucket.WEB_SEARCHES: "web_searches_kcount",
    Bucket.FILE_SEARCHES: "storage_searches_kcount",
    Bucket.REQUESTS: "requests_kcount",
}


@dataclass(frozen=True)
class ListPrice:
    """Dollars a unit for the buckets that have a published rate. None where there is no price by the token."""

    rates: dict[Bucket, Decimal] | None
    notes: tuple[str, ...] = ()
    since: date | None = None


def midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def list_price(entry: Entry, key: PriceKey, moment: datetime) -> ListPrice:
    moment = _catalogue_moment(entry, moment)
    prices = entry.model.get_prices(moment)
    rates = _in_band(prices, key.prompt_tokens)
    charges = {name for name, rate in vars(prices).items() if rate is not None}
    # The catalogue writes a free model as one with no prices.
    if not charges:
        rates = {Bucket.INPUT: Decimal(0), Bucket.OUTPUT: Decimal(0)}
    if Bucket.INPUT not in rates and Bucket.REQUESTS not in rates:
        return ListPrice(None, ("This model is not priced by the token.",))
    tier = tier_name(key.tier)
    price = ListPrice(rates) if tier == STANDARD else _in_tier(entry, tier, rates, key.prompt_tokens, moment)
    if price.rates is None:
        return price
    rates, notes = price.rates, list(price.notes)
    for uplift in corrections().uplifts:
        applies = (uplift.provider, uplift.region) == (entry.provider.id, (key.region or "").lower())
        if applies and not uplift.except_models.search(entry.model.id):
            rates = _scaled(rates, uplift.ratio)
            notes.append(uplift.note)
    if not charges:
        notes.append("The price list has no charge for this model: it is free, or part of a subscription.")
    if charges.difference(CATALOGUE_KEYS.values()):
        notes.append("Lower bound: this model also has a charge that is left out, such as by the hour of audio.")
    if key.prompt_limit and any(key.prompt_tokens <= edge < key.prompt_limit for edge in band_edges(prices)):
        notes.append("Lower bound: rows sum many requests, so long prompts among them cannot be charged their rate.")
    if key.whole_day and len({str(list_prices) for list_prices in _through_the_day(entry, moment)}) > 1:
        notes.append("Lower bound: daily rows do not show peak-hour use, so the off-peak rate applies.")
    return ListPrice(rates, tuple(notes), price.since or _since([p.constraint for p in entry.schedule], moment))


def changes(entry: Entry, first: datetime, last: datetime) -> set[datetime]:
    """The moments from `first` to `last` at which the entry's price may change."""
    moments = {midnight(day) for day in entry.start_dates}
    if entry.daily_changes:
        days = [first.date() + timedelta(n) for n in range((last.date() - first.date()).days + 1)]
        moments |= {datetime.combine(day, edge) for day in days for edge in entry.daily_changes}
        moments |= {midnight(day) for day in days}
    if peak := _peak_hours(entry):
        moments.add(peak.began)
    return moments


def _through_the_day(entry: Entry, moment: datetime) -> list[types.ModelPrice]:
    edges = (datetime.combine(moment.date(), edge) for edge in entry.daily_changes)
    return [entry.model.get_prices(_catalogue_moment(entry, edge)) for edge in edges]


def _peak_hours(entry: Entry) -> PeakHours | None:
    rules = corrections().peak_hours
    return next((r for r in rules if r.provider == entry.provider.id and r.models.search(entry.model.id)), None)


def _catalogue_moment(entry: Entry, moment: datetime) -> datetime:
    """The moment at which the catalogue gives the right rate. Midnight UTC is never a peak hour."""
    peak = _peak_hours(entry)
    if peak is None:
        return moment
    first_whole_day = midnight(peak.began.date() + timedelta(1))
    if peak.began <= moment < first_whole_day:
        return first_whole_day
    return moment if moment >= peak.began and moment.weekday() in peak.weekdays else midnight(moment.date())


def _in_band(prices: types.ModelPrice, prompt_tokens: int) -> dict[Bucket, Decimal]:
    """The whole request moves to the band of its prompt; a prompt exactly at an edge stays below it."""
    published = {bucket: vars(prices).get(name) for bucket, name in CATALOGUE_KEYS.items()}
    return {
        bucket: types.calc_unit_price(price, 1, prompt_tokens, quoted_per(bucket))
        for bucket, price in published.items()
        if price is not None
    }


def _in_tier(entry: Entry, tier: str, standard: dict[Bucket, Decimal], prompt: int, moment: datetime) -> ListPrice:
    context = corrections().tiers.contexts.get(tier, {})
    variants = [v for v in entry.model.price_variants or [] if v.when.items() <= context.items()]
    constraints = [variant.constraint for variant in variants]
    derived = f"Derived rate: the catalogue has no {tier} rate for this provider and date, so"
    if any(constraint is None or constraint.active(moment) for constraint in constraints):
        rates = _in_band(entry.model.get_prices(moment, context), prompt)
        resold = all(model is not entry.model for model in entry.provider.models)
        notes = (f"{derived} the maker's applies.",) if resold else ()
        return ListPrice(rates, notes, _since(constraints + [price.constraint for price in entry.schedule], moment))
    if starts := [rule.start_date for rule in constraints if isinstance(rule, types.StartDateConstraint)]:
        known = midnight(min(starts))
        base, tiered = (_in_band(entry.model.get_prices(known, asked), prompt) for asked in (None, context))
        rates = {b: rate * tiered[b] / base[b] if base.get(b) else rate for b, rate in standard.items()}
        return ListPrice(rates, (f"{derived} its earliest known ratio to the standard rate applies.",))
    batch = corrections().batch
    if tier == "batch" and entry.provider.id in batch.providers:
        return ListPrice(_scaled(standard, batch.ratio), (f"{derived} the vendor's published half price applies.",))
    return ListPrice(None, (f"No rate is known for the service tier “{tier}”.",))


def _scaled(rates: dict[Bucket, Decimal], ratio: Decimal) -> dict[Bucket, Decimal]:
    return {bucket: rate * ratio if bucket in TOKENS else rate for bucket, rate in rates.items()}


def _since(
    constraints: list[types.StartDateConstraint | types.TimeOfDateConstraint | None], moment: datetime
) -> date | None:
    starts = (rule.start_date for rule in constraints if isinstance(rule, types.StartDateConstraint))
    return max((start for start in starts if start <= moment.date()), default=None)
