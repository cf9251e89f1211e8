"""Cursor's usage events. The four token columns do not overlap."""

from costlib.pricing.buckets import Bucket
from costlib.pricing.rate import State
from costlib.readers.contract import Format, Reading, ReadOptions
from costlib.readers.intake.records import Node
from costlib.readers.intake.source import Source
from costlib.readers.usage.blocks import ASSUMED_FIVE_MINUTES
from costlib.readers.usage.rows import usage_rows, whole_prompt

_INCLUDED = "Usage that a Cursor plan includes is priced at API rates, and was not billed on top of the plan."


def _event_id(row: Node, time: str, *content: str) -> str:
    """Exports overlap and have no ids, so an event is known by its content and by which of its equals it is."""
    # A spreadsheet may drop the milliseconds, and a personal export has no user.
    event = row.let(f"hash(date_trunc('second', {time}), {', '.join(content)})")
    return f"'cursor/' || {event} || '/' || row_number() OVER (PARTITION BY {event})"


def _read(row: Node, options: ReadOptions) -> Reading:
    time, model, kind = row.time("Date"), row.text("Model"), row.text("Kind")
    read, written = row.count("Cache Read"), row.count("Input (w/ Cache Write)")
    counts = {
        Bucket.INPUT: whole_prompt(row.count("Input (w/o Cache Write)"), read, written),
        Bucket.CACHE_READ: read,
        Bucket.CACHE_WRITE: written,
        Bucket.OUTPUT: row.count("Output Tokens", "Output"),
    }
    total = row.count("Total Tokens", "Tokens")
    content = [f"lower({model})", f"coalesce({counts[Bucket.INPUT]}, {total})", counts[Bucket.OUTPUT]]
    return usage_rows(
        row,
        options,
        counts,
        total=total,
        time=time,
        model=model,
        request_id=_event_id(row, time, *content),
        id_family="cursor",
        # Other makers' models are priced at their maker's.
        provider=f"CASE WHEN {model} ILIKE 'auto' OR {model} ILIKE 'composer%' THEN 'cursor' END",
        states={State.NOT_CHARGED: f"regexp_matches({kind}, '(?i)not? charge')"},
        reported_cost=row.amount("Cost", "Cost ($)", lenient=True),
        labels={"user": row.text("User"), "billing": kind, "max_mode": row.text("Max Mode"), "application": "'Cursor'"},
        notices={_INCLUDED: f"{kind} ILIKE 'included%'", ASSUMED_FIVE_MINUTES: f"{written} > 0"},
    )


def _recognises(source: Source) -> bool:
    return source.has("Input (w/ Cache Write)") or source.has("Date", "Kind", "Max Mode", "Model", "Tokens")


EVENTS = Format("Cursor usage events", _recognises, _read, is_table=True, account="Cursor")
