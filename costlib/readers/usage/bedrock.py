"""Amazon Bedrock invocation logs. Counts come from the envelope; the logged body fills what it lacks."""

from costlib import sql
from costlib.pricing.buckets import Bucket
from costlib.pricing.rate import State
from costlib.readers.contract import Format, Reading, ReadOptions
from costlib.readers.intake.records import Node
from costlib.readers.usage import blocks
from costlib.readers.usage.rows import usage_rows

_NAMES_NO_MODEL = ":(application-inference-profile|(default-)?prompt(-router)?)/"
_CACHE_UNKNOWN = "Some records have neither cache counts nor a response body, so any cache use is not counted."


def read(log: Node, options: ReadOptions) -> Reading:
    logged = log.json("output.outputBodyJson")
    # A streamed body is a list of events, and the first holds the message.
    body = log.parse(f"CASE WHEN starts_with({logged}, '[') THEN {logged} -> '$[0].message' ELSE {logged} END")
    inner = blocks.first_present(log, [blocks.converse(body), blocks.openai(body), blocks.anthropic(body.at("usage"))])
    stated = [log.count("input.cacheReadInputTokenCount"), log.count("input.cacheWriteInputTokenCount")]
    read = f"coalesce({stated[0]}, {inner.counts[Bucket.CACHE_READ]})"
    written = f"coalesce({stated[1]}, {inner.counts[Bucket.CACHE_WRITE]})"
    uncached, output = log.count("input.inputTokenCount"), log.count("output.outputTokenCount")
    # Some logs count the cache inside the envelope's input, which then equals the body's whole prompt.
    cache = f"CASE WHEN {uncached} = {inner.counts[Bucket.INPUT]} THEN 0 ELSE {sql.total([read, written])} END"
    model_id, named = log.text("modelId"), body.raw("trace.promptRouter.invokedModelId", "model")
    opaque = f"regexp_matches({model_id}, '{_NAMES_NO_MODEL}')"
    split = body.raw("usage.cache_creation.ephemeral_5m_input_tokens", "usage.cache_creation.ephemeral_1h_input_tokens")
    one_hour = inner.counts[Bucket.CACHE_WRITE_1H]
    return usage_rows(
        log,
        options,
        {
            Bucket.INPUT: f"({uncached} + {cache})",
            Bucket.CACHE_READ: read,
            Bucket.CACHE_WRITE: written,
            Bucket.CACHE_WRITE_1H: one_hour,
            Bucket.OUTPUT: output,
        },
        time=log.time("timestamp"),
        is_row=f"{log.raw('schemaType')} = 'ModelInvocationLog'",
        model=f"CASE WHEN {named} <> '' AND {opaque} THEN {named} ELSE {model_id} END",
        request_id=log.raw("requestId"),
        id_family="bedrock",
        provider="'aws'",
        tier=inner.tier,
        states={
            State.REFUSED: f"{log.raw('errorCode')} <> '' AND coalesce({output}, 0) = 0",
            State.PROVISIONED: f"contains({model_id}, ':provisioned-model/')",
        },
        labels={"caller": log.text("identity.arn"), "aws_account": log.text("accountId"), "region": log.text("region")},
        tags=log.json("requestMetadata"),
        notices={
            blocks.ASSUMED_FIVE_MINUTES: f"{written} > 0 AND {split} IS NULL AND coalesce({one_hour}, 0) = 0",
            _CACHE_UNKNOWN: f"{uncached} > 0 AND {read} IS NULL AND NOT {inner.present}",
        },
    )


INVOCATION_LOG = Format(
    "Amazon Bedrock invocation log",
    lambda source: source.sees("schemaType") and source.sees("modelId"),
    read,
    together=True,
)
