"""Logged API responses of OpenAI, Anthropic, Gemini and Bedrock Converse, alone or mixed in one file."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from costlib.pricing.buckets import Bucket
from costlib.pricing.rate import State
from costlib.readers.contract import Format, Reading, ReadOptions
from costlib.readers.intake.records import Fault, Node
from costlib.readers.intake.source import Source
from costlib.readers.usage import blocks, gemini
from costlib.readers.usage.blocks import Block
from costlib.readers.usage.mapping import label_columns, labels_of
from costlib.readers.usage.rows import RESPONSE_IDS, refused, usage_rows

_MARKS = (
    "usage.prompt_tokens",
    "usage.input_tokens",
    "usage.inputTokens",
    "usageMetadata.promptTokenCount",
    "usage_metadata.prompt_token_count",
)
# No vendor writes these, so a record that has them is someone's own table.
_HOME_MADE = ("usage.cache_read_tokens", "usage.cache_write_tokens", "usage.cached_input_tokens")
_TIMES = ("created", "created_at", "createTime", "create_time")
_LOGGED_TIMES = ("timestamp", "time", "ts", "date")
_MODELS = ("model", "modelVersion", "model_version", "modelId")
_IDS = ("id", "responseId", "response_id")
# A response's own settings, as opposed to the labels that a logger adds beside them.
_SETTINGS = re.compile(
    r"object|type|role|status(_code)?|stop.*|service_tier|system_fingerprint|provider|(previous_response|request)_id"
    r"|.*tool.*|truncation|temperature|top_.*|max_.*|store|background|prompt_cache_.*|.*_penalty"
)


def response_rows(
    row: Node,
    body: Node,
    options: ReadOptions,
    *,
    time: str,
    usage: Block | None = None,
    tier: str | None = None,
    fallback_id: str = "NULL",
    failed: str = "false",
    is_row: str = "true",
    labels: Mapping[str, str] | None = None,
    **others: Any,
) -> Reading:
    """The rows of response bodies, however they are wrapped. An advisor's pass is a row at its own model."""
    usage = usage or blocks.first_present(
        row, [blocks.openai(body), blocks.anthropic(body.at("usage")), blocks.converse(body), *gemini.blocks(body)]
    )
    steps, shape = body.items("usage.iterations")
    passes = f"list_prepend(NULL, list_filter({steps}, lambda step: step.type = 'advisor_message'))"
    advisor = row.records.spread(passes, shape)
    advised = f"({advisor.raw('type')} IS NOT NULL)"
    block = blocks.first_present(row, [Block(advised, blocks.anthropic_counts(advisor)), Block("true", usage.counts)])
    answered = f"{body.raw('object', 'type')} IN ('chat.completion', 'response', 'message')"
    unknown = f"({body.raw('usage.billed_units', 'usage.total_tokens')} IS NOT NULL AND NOT {usage.present})"
    advisor_id = f"coalesce('/advisor/' || {advisor.raw('input_tokens')}, '')"
    return usage_rows(
        row,
        options,
        block.counts | {Bucket.REQUESTS: f"CASE WHEN {advised} THEN 0 END"},
        time=time,
        model=f"coalesce({advisor.raw('model')}, {body.raw(*_MODELS)})",
        is_row=f"{is_row} AND ({usage.present} OR {failed} OR {answered} OR {unknown})",
        request_id=f"coalesce({body.raw(*_IDS)}, {fallback_id}) || {advisor_id}",
        id_family=RESPONSE_IDS,
        provider=usage.provider,
        tier=tier or usage.tier,
        region=usage.region,
        states={State.REFUSED: failed},
        labels=labels,
        notices=usage.notices,
        faults=(Fault(unknown, "usage", "has a shape that Costlib does not know"),),
        **others,
    )


def body_time(body: Node) -> str:
    return body.time(*_TIMES)


def _body_path(source: Source) -> str | None:
    """Loggers often put the response under `response`, beside fields of their own."""
    return next((path for path in ("", "response.") if source.sees(*(path + mark for mark in _MARKS))), None)


def _recognises(source: Source) -> bool:
    return source.layout.startswith("json") and _body_path(source) is not None and not source.sees(*_HOME_MADE)


def _read(row: Node, options: ReadOptions) -> Reading:
    source = row.records.source
    body = row.at("response") if _body_path(source) else row
    top = [name for name, path in source.columns.items() if len(path) == 1 and not _SETTINGS.fullmatch(name)]
    added = [name for name in top if name not in (*_TIMES, *_LOGGED_TIMES, *_MODELS, *_IDS)]
    reading = response_rows(
        row,
        body,
        options,
        time=f"coalesce({body_time(body)}, {row.time(*_LOGGED_TIMES)})",
        fallback_id=row.raw("request_id"),
        failed=f"coalesce({refused(row.raw('status_code'))}, false)",
        labels=labels_of(row, label_columns(source, added)),
        tags=body.json("metadata") if source.sees("metadata", "response.metadata") else None,
        latency_ms=row.amount("latency_ms", sql_type="DOUBLE", lenient=True),
        reported_cost=body.amount("usage.cost", lenient=True),
    )
    # OpenRouter's own `provider` names the host behind it, so the block's answer comes first.
    stated = f"coalesce({reading.columns['provider']}, {row.text('provider')})"
    return replace(reading, columns={**reading.columns, "provider": stated})


RESPONSES = Format("API responses", _recognises, _read, together=True)
