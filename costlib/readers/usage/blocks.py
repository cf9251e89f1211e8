"""The usage block of each vendor's API response, as counts. Logs and batch files wrap these same blocks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from costlib import sql
from costlib.pricing.buckets import Bucket
from costlib.readers.intake.records import NULL, Node
from costlib.readers.usage.rows import Counts, whole_prompt

ASSUMED_FIVE_MINUTES = "Some cache writes have no lifetime in the file, and are priced as five-minute writes."
REMAINDER = "Some records state a total above their input and output. The remainder is not counted or priced."
NO_TWELVE_HOUR_RATE = "No rate is known for 12-hour cache writes, so they are priced as ordinary writes."


@dataclass(frozen=True)
class Block:
    # Whether a record has this shape.
    present: str
    counts: Counts
    tier: str = NULL
    region: str = NULL
    provider: str = NULL
    notices: Mapping[str, str] = field(default_factory=dict)


def first_present(row: Node, blocks: Sequence[Block]) -> Block:
    """One block that reads each record by the first shape it has."""

    def pick(values: Sequence[str], none: str) -> str:
        cases = (f"WHEN {row.let(block.present)} THEN {value}" for block, value in zip(blocks, values, strict=True))
        return none if set(values) == {none} else row.let(f"CASE {' '.join(cases)} END")

    buckets = dict.fromkeys(bucket for block in blocks for bucket in block.counts)
    notices = dict.fromkeys(notice for block in blocks for notice in block.notices)
    return Block(
        row.let(" OR ".join(row.let(block.present) for block in blocks)),
        {bucket: pick([block.counts.get(bucket, "NULL") for block in blocks], "NULL") for bucket in buckets},
        pick([block.tier for block in blocks], NULL),
        pick([block.region for block in blocks], NULL),
        pick([block.provider for block in blocks], NULL),
        {notice: pick([block.notices.get(notice, "false") for block in blocks], "false") for notice in notices},
    )


def openai(body: Node) -> Block:
    """Chat Completions, Responses, embeddings and their look-alikes: cache is inside input."""
    usage = body.at("usage")

    def prompt_part(name: str, *others: str) -> str:
        return usage.count(f"prompt_tokens_details.{name}", f"input_tokens_details.{name}", *others)

    def output_part(name: str) -> str:
        return usage.count(f"completion_tokens_details.{name}", f"output_tokens_details.{name}")

    def tool_calls(kind: str) -> str:
        def ran(item: Node) -> str:
            searched = f"coalesce({item.raw('action.type')}, 'search') = 'search'"
            finished = f"{item.raw('status')} IS DISTINCT FROM 'failed'"
            return f"({item.raw('type')} = '{kind}' AND {searched} AND {finished})::INT"

        return body.sum("output", ran)

    prompt, total = usage.count("prompt_tokens", "input_tokens"), usage.count("total_tokens")
    reasoning = output_part("reasoning_tokens")
    # Embeddings have no output count. xAI counts reasoning beside the output, which only the total shows.
    output = f"coalesce({usage.count('completion_tokens', 'output_tokens')}, CASE WHEN {total} = {prompt} THEN 0 END)"
    output = f"({output} + CASE WHEN {total} = {prompt} + {output} + {reasoning} THEN {reasoning} ELSE 0 END)"
    cached = ("prompt_cache_hit_tokens", "num_cached_tokens", "cached_tokens", "cache_read_input_tokens")
    totalled = f"{total} IS NOT NULL AND {usage.raw('cache_read_input_tokens', 'cache_creation_input_tokens')} IS NULL"
    marks = usage.raw(
        "prompt_tokens",
        "input_tokens_details.cached_tokens",
        "input_tokens_details.cache_write_tokens",
        "cached_tokens",
    )
    return Block(
        f"({prompt} IS NOT NULL AND ({marks} IS NOT NULL OR {totalled}))",
        {
            Bucket.INPUT: prompt,
            Bucket.CACHE_READ: prompt_part("cached_tokens", *cached),
            Bucket.CACHE_WRITE: prompt_part("cache_write_tokens", "cache_creation_input_tokens"),
            Bucket.INPUT_AUDIO: prompt_part("audio_tokens"),
            Bucket.INPUT_IMAGE: prompt_part("image_tokens"),
            Bucket.OUTPUT: output,
            Bucket.REASONING: reasoning,
            Bucket.OUTPUT_AUDIO: output_part("audio_tokens"),
            Bucket.WEB_SEARCHES: tool_calls("web_search_call"),
            Bucket.FILE_SEARCHES: tool_calls("file_search_call"),
        },
        tier=body.raw("service_tier"),
        provider=f"""CASE WHEN {body.raw("x_groq.id", "usage.queue_time")} IS NOT NULL THEN 'groq'
            WHEN {usage.raw("is_byok")} IS NOT NULL OR {body.raw("id")} LIKE 'gen-%' THEN 'openrouter' END""",
        notices={
            REMAINDER: f"{total} > {prompt} + {output}",
            NO_TWELVE_HOUR_RATE: f"{prompt_part('cache_write_tokens_details.ttl_12h_tokens')} > 0",
        },
    )


def anthropic(usage: Node) -> Block:
    """Messages: cache is beside input, and the top level leaves out compaction passes."""
    counts = anthropic_counts(usage)
    for bucket, count in counts.items():
        compacted = usage.sum("iterations", partial(_compaction, bucket))
        counts[bucket] = f"({count} + coalesce({compacted}, 0))"
    counts[Bucket.REASONING] = usage.count("output_tokens_details.thinking_tokens")
    counts[Bucket.WEB_SEARCHES] = usage.count("server_tool_use.web_search_requests")
    unsplit = usage.raw("cache_creation.ephemeral_5m_input_tokens", "cache_creation.ephemeral_1h_input_tokens")
    return Block(
        f"({usage.raw('input_tokens', 'output_tokens')} IS NOT NULL)",
        counts,
        tier=anthropic_tier(usage, "service_tier"),
        region=usage.raw("inference_geo"),
        notices={ASSUMED_FIVE_MINUTES: f"{counts[Bucket.CACHE_WRITE]} > 0 AND {unsplit} IS NULL"},
    )


def anthropic_counts(usage: Node) -> Counts:
    one_hour = usage.count("cache_creation.ephemeral_1h_input_tokens")
    by_lifetime = sql.total([usage.count("cache_creation.ephemeral_5m_input_tokens"), one_hour])
    written = f"greatest({usage.count('cache_creation_input_tokens')}, {by_lifetime})"
    read = sql.total([usage.count("cache_read_input_tokens")])
    return {
        Bucket.INPUT: whole_prompt(usage.count("input_tokens", "uncached_input_tokens"), read, written),
        Bucket.CACHE_READ: read,
        Bucket.CACHE_WRITE: written,
        Bucket.CACHE_WRITE_1H: sql.total([one_hour]),
        Bucket.OUTPUT: usage.count("output_tokens"),
    }


def anthropic_tier(row: Node, tier: str) -> str:
    return f"CASE WHEN lower({row.text('speed')}) <> 'standard' THEN {row.text('speed')} ELSE {row.text(tier)} END"


def _compaction(bucket: Bucket, step: Node) -> str:
    return f"CASE WHEN {step.raw('type')} = 'compaction' THEN {anthropic_counts(step)[bucket]} END"


def converse(body: Node) -> Block:
    """Bedrock's Converse API: cache is beside input."""
    usage = body.at("usage")
    read = usage.count("cacheReadInputTokens", "cacheReadInputTokenCount")
    written = usage.count("cacheWriteInputTokens", "cacheWriteInputTokenCount")
    one_hour = usage.sum("cacheDetails", lambda part: f"({part.raw('ttl')} = '1h')::INT * {part.count('inputTokens')}")
    return Block(
        f"({usage.raw('inputTokens')} IS NOT NULL)",
        {
            Bucket.INPUT: whole_prompt(usage.count("inputTokens"), read, written),
            Bucket.CACHE_READ: read,
            Bucket.CACHE_WRITE: written,
            Bucket.CACHE_WRITE_1H: one_hour,
            Bucket.OUTPUT: usage.count("outputTokens"),
        },
        tier=body.raw("serviceTier.type"),
        provider="'aws'",
        notices={ASSUMED_FIVE_MINUTES: f"{written} > 0 AND {one_hour} IS NULL"},
    )
