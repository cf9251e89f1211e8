"""A comparison in sentences: the verdict, what could overturn it, and what it assumes."""

from collections.abc import Iterator
from decimal import Decimal

from costlib.planning.comparison import break_evens
from costlib.planning.comparison.drivers import blended_price
from costlib.planning.comparison.evidence import MIN_TASKS, Evidence
from costlib.planning.comparison.results import Comparison, Result
from costlib.planning.comparison.scenario import Measured
from costlib.planning.images.attachments import Attachments
from costlib.planning.intervals import Interval
from costlib.pricing.buckets import TITLES, Bucket
from costlib.pricing.money import count, day_name, money, percent, plural

ILLUSTRATIVE = "Illustrative: this is AWS's worked example, and neither model is real."
_DIFFERENT_TASKS = "The models share no task id, so the gap may come from the work and not from the model."
_DRIFT = Decimal("0.01")


def verdict(comparison: Comparison) -> str:
    if not comparison.results:
        return "None of these models has a price."
    if not comparison.winner:
        return f"No model reaches the quality bar of {percent(comparison.scenario.quality_bar)}."
    winner, *others = comparison.ranked
    cost = f"{money(winner.cost)} per {comparison.unit}"
    if not others and len(comparison.results) > 1:
        return f"{winner.name} is the only model that reaches the quality bar, at {cost}."
    if not others:
        return f"{winner.name} costs {cost}."
    rival = others[0]
    if not comparison.lead:
        return f"{winner.name} and {rival.name} cost the same: {cost}."
    price, rival_price = blended_price(comparison, winner), blended_price(comparison, rival)
    times = round(price / rival_price, 1) if rival_price else 1
    despite = f", though its tokens cost {count(times)}× as much" if times > 1 else ""
    return (
        f"{winner.name} costs {_whole_percent(comparison.lead)} less per {comparison.unit} than {rival.name}: "
        f"{money(winner.cost)} against {money(rival.cost)}{despite}."
    )


def cautions(comparison: Comparison) -> list[str]:
    """What a reader must know before acting on the verdict."""
    found = [_unpriced(comparison, model.name, attempt.rates[0].notes) for model, attempt in comparison.unpriced]
    if lacking := [result for result in comparison.results if result.per_success is None]:
        found.append(f"This is per attempt only, as there is no success rate for {_names(lacking)}.")
    winner = comparison.winner
    if winner and (cheaper := [r for r in comparison.results if not r.clears_bar and r.cost < winner.cost]):
        found.append(f"Cheaper, but below the quality bar: {_names(cheaper)}.")
    if winner and (close := comparison.inseparable()):
        if all(result.candidate.measured for result in (winner, *close)):
            found.append(f"The data cannot separate {winner.name} from {_names(close)}. Measure more tasks.")
        else:
            found.append(f"Too close to call: the range of {winner.name} overlaps that of {_names(close)}.")
    if sum(bool(model.measured and model.measured.different_tasks) for model in comparison.scenario.models) > 1:
        found.append(_DIFFERENT_TASKS)
    return found + list(_if_failures_went_the_other_way(comparison))


def break_even_lines(comparison: Comparison) -> list[str]:
    found, hopeless = [], []
    for point in break_evens.success_rates(comparison):
        result, rate, wins = point.result, point.success_rate, point.result is comparison.winner
        if rate is not None:
            side = "below" if rate < result.success or (wins and rate == result.success) else "above"
            turn = f"{result.name} would {'lose' if wins else 'win'} {side} a success rate of {percent(rate)}."
            found.append(f"{turn} It has {percent(result.success)}.")
        elif wins:
            found.append(f"{result.name} wins at any success rate.")
        else:
            hopeless.append(result)
    if hopeless:
        found.append(f"No success rate would make a winner of {_names(hopeless)}.")
    if len(comparison.ranked) > 1 and (winners := break_evens.escalation_winners(comparison)):
        changes = [f"{result.name} wins once an escalation costs over {money(cost)}" for cost, result in winners[1:]]
        always = f"{winners[0][1].name} wins whatever an escalation costs"
        found.append(f"With failures escalated, {'; '.join(changes) or always}.")
    return found


def assumptions(comparison: Comparison) -> list[str]:
    scenario, models = comparison.scenario, [result.candidate for result in comparison.results]
    retried = "A failure is tried again until it succeeds, and tries are independent."
    escalated = f"A failure is escalated once, for {money(scenario.escalation_cost)}, and that finishes the task."
    margins = f"tokens may be {percent(scenario.token_margin)} off"
    margins += f" and success rates {count(scenario.success_margin * 100)} points" if comparison.by_success else ""
    logged = "; ".join(_sample_size(model.name, model.measured) for model in models if model.measured)
    lines = {
        ILLUSTRATIVE: scenario.illustrative,
        "Every turn sends the whole history and tool results again. Reasoning is billed as output, once.": True,
        retried if scenario.on_failure == "retry" else escalated: comparison.by_success,
        f"Measured, with 95% ranges: {logged}.": logged,
        f"Figures that were not measured are your assumptions. Their ranges suppose that {margins}.": (
            any(not m.measured or (m.success_rate and not m.measured.success_range) for m in models)
        ),
        f"A task reads {_attachments(scenario.attachments)}.": _attachments(scenario.attachments),
        f"Each tool call costs {money(scenario.tool_call_cost)}, one for every turn but the last.": (
            scenario.tool_call_cost
        ),
        f"A wrong answer that was accepted costs {money(scenario.cleanup_cost)} to clean up.": scenario.cleanup_cost,
        f"The quality bar is a success rate of {percent(scenario.quality_bar)}.": scenario.quality_bar,
        f"With caching, {percent(scenario.shared_prompt)} of the first prompt is cached already, each turn reads "
        "what the one before sent, and no prompt is too short to cache.": any(model.caching for model in models),
    }
    for tier in dict.fromkeys(model.tier for model in models if model.tier):
        lines[f"Priced at the {tier} tier: {', '.join(m.name for m in models if m.tier == tier)}."] = True
    of_models = [line for result in comparison.results for line in _of_a_model(comparison, result)]
    return [line for line, holds in lines.items() if holds] + of_models + [price_date(comparison)]


def price_date(comparison: Comparison) -> str:
    day, version = comparison.pricer.day, comparison.pricer.book.catalogue.version
    listed = any(not model.rates for model in comparison.scenario.models)
    return f"Prices as of {day_name(day)}, from {version if listed else 'the rates in the scenario'}."


def finding(evidence: Evidence) -> str:
    """What a log shows, in a sentence."""
    ranked, unit = evidence.ranked, "success" if evidence.by_success else "task"
    if not ranked:
        return "No model here has both a price and a task that succeeded."
    best, cost = ranked[0], f"{money(evidence.figure(ranked[0]))} per {unit}"
    if tied := evidence.tied_with(best):
        return (
            f"The data cannot separate {best.model}, at {cost}, from {' or '.join(tied)}. "
            f"It takes more tasks, and never fewer than {MIN_TASKS} each."
        )
    if len(ranked) == 1:
        return f"{best.model} cost {cost}, over {plural(best.tasks, 'task')}."
    rival = f"{money(evidence.figure(ranked[1]))} for {ranked[1].model}"
    reading = _DIFFERENT_TASKS if evidence.different_tasks else "The gap is more than chance."
    return f"{best.model} was cheapest, at {cost} against {rival}. {reading}"


def share_range(bounds: tuple[Decimal, Decimal | None] | None) -> str:
    return " to ".join(map(percent, bounds or ()))


def money_range(interval: Interval | None, times: Decimal | int = 1) -> str:
    if interval is None:
        return "no range"
    low = money(interval.low * times, compact=True)
    return f"{low} or more" if interval.high is None else f"{low} to {money(interval.high * times, compact=True)}"


def _attachments(sent: Attachments | None) -> str:
    if sent is None:
        return ""
    text = "typical text" if sent.page_characters is None else plural(sent.page_characters, "character")
    pages = f"{count(sent.pdf_pages)} PDF page{'s' * (sent.pdf_pages != 1)} of {text}"
    images = f"{count(sent.images)} image{'s' * (sent.images != 1)} of {sent.image_width} × {sent.image_height} px"
    return " and ".join(words for words, many in ((pages, sent.pdf_pages), (images, sent.images)) if many)


def _sample_size(name: str, logged: Measured) -> str:
    success = f" (success {share_range(logged.success_range)})" if logged.success_range else ""
    return f"{name}, {plural(logged.tasks, 'task')}{success}"


def _names(results: list[Result]) -> str:
    return ", ".join(result.name for result in results)


def _whole_percent(share: Decimal) -> str:
    """A lead is never rounded to none or to all."""
    return percent(round(share, 2) if _DRIFT <= share <= 1 - _DRIFT else share)


def _unpriced(comparison: Comparison, name: str, reasons: tuple[str, ...]) -> str:
    model = next(model for model in comparison.scenario.models if model.name == name)
    book = comparison.pricer.book
    near = [] if book.identify(model.model, model.provider).entry else book.suggestions(model.model or "")[:3]
    hint = [f"Near names: {', '.join(near)}."] if near else []
    return " ".join([f"{name} is unpriced, and left out.", *reasons, *hint])


def _if_failures_went_the_other_way(comparison: Comparison) -> Iterator[str]:
    winner, retried = comparison.winner, comparison.scenario.on_failure == "retry"
    if not (winner and comparison.by_success):
        return
    opening = f"If failures were {'escalated' if retried else 'retried'} instead,"
    if other := break_evens.other_answer(comparison):
        if other.winner and other.winner.name != winner.name:
            yield f"{opening} {other.winner.name} would win, at {money(other.winner.cost)} per success."
        return
    winners = break_evens.escalation_winners(comparison)
    names = [result.name for _, result in winners]
    if winner.name not in names:
        yield f"{opening} {' or '.join(names)} would win, whatever an escalation costs."
        return
    # The nearest change on each side of the winner's stretch.
    at = names.index(winner.name)
    if names[at + 1 :]:
        yield f"{opening} {names[at + 1]} would win once an escalation costs over {money(winners[at + 1][0])}."
    if at:
        yield f"{opening} {' or '.join(names[:at])} would win while an escalation costs under {money(winners[at][0])}."


def _of_a_model(comparison: Comparison, result: Result) -> Iterator[str]:
    model, attempt = result.candidate, result.attempt
    if (logged := model.measured) and abs(result.per_attempt - logged.cost_per_attempt) > result.per_attempt * _DRIFT:
        was = money(logged.cost_per_attempt)
        yield f"{model.name}: in the log an attempt cost {was}, at the prices, tiers and mix of calls of the time."
    if model.attachment_tokens:
        seen = result.attached
        span = f" ({count(seen.low)} to {count(seen.high)})" if seen and seen.low != seen.high else ""
        basis = "by its own rule" if seen else "by your count"
        yield f"{model.name}: images and PDF pages add {count(model.attachment_tokens)} tokens{span}, {basis}."
    yield from dict.fromkeys(f"{model.name}: {note}" for rate in attempt.rates for note in rate.notes)
    if len({rate.quoted(Bucket.INPUT) for rate in attempt.rates}) > 1:
        yield f"{model.name}: its later turns pay the long-context rate."
    for bucket in (Bucket.CACHE_READ, Bucket.CACHE_WRITE):
        if attempt.quantities.get(bucket) and bucket in attempt.rates[0].borrowed:
            yield f"{model.name}: it has no rate for {TITLES[bucket].lower()}, so they are priced as uncached input."
    entry = comparison.pricer.book.identify(model.model, model.provider).entry
    if entry and (window := entry.model.context_window) and attempt.turns[-1].prompt > window:
        yield f"{model.name}: its last turn sends more than its context window of {count(window)} tokens."
