"""Batch results. Only the envelope shows that batch prices apply: OpenAI's bodies say `service_tier: default`."""

from costlib.readers.contract import Format, Reading, ReadOptions
from costlib.readers.intake.records import Node
from costlib.readers.usage import blocks
from costlib.readers.usage.responses import body_time, response_rows
from costlib.readers.usage.rows import refused

_BATCH = "'batch'"


def _openai(row: Node, options: ReadOptions) -> Reading:
    body = row.at("response.body")
    created = body_time(body)
    failed = f"coalesce({refused(row.raw('response.status_code'))}, {row.raw('error.code')} IS NOT NULL)"
    return response_rows(
        row,
        body,
        options,
        # A failed line has no time of its own, and takes the batch's.
        time=f"coalesce({created}, max({created}) OVER ())",
        usage=blocks.first_present(row, [blocks.openai(body)]),
        tier=_BATCH,
        fallback_id=row.raw("id"),
        failed=failed,
    )


def _anthropic(row: Node, options: ReadOptions) -> Reading:
    body = row.at("result.message")
    return response_rows(
        row,
        body,
        options,
        time=row.time("timestamp"),
        usage=blocks.anthropic(body.at("usage")),
        tier=_BATCH,
        failed=f"coalesce({row.raw('result.type')} = 'errored', false)",
    )


def _vertex(row: Node, options: ReadOptions) -> Reading:
    body = row.at("response")
    return response_rows(row, body, options, time=row.time("response.createTime", "processed_time"), tier=_BATCH)


OPENAI = Format("OpenAI batch output", lambda s: s.sees("custom_id") and s.sees("response.body"), _openai)
ANTHROPIC = Format("Anthropic batch results", lambda s: s.sees("custom_id") and s.sees("result.type"), _anthropic)
VERTEX = Format("Vertex batch output", lambda s: s.sees("processed_time") and s.sees("response.usageMetadata"), _vertex)
