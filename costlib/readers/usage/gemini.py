"""Gemini's and Vertex's `usageMetadata`: cache is inside the prompt; thoughts and tool use are beside it."""

from collections.abc import Callable

from costlib import sql
from costlib.pricing.buckets import Bucket
from costlib.readers.intake.records import Node
from costlib.readers.intake.source import label_name
from costlib.readers.usage.blocks import REMAINDER, Block


def blocks(body: Node) -> list[Block]:
    """The REST API writes camelCase, and the Python SDK's dumps snake_case."""
    return [_block(body, str), _block(body, label_name)]


def _block(body: Node, spelt: Callable[[str], str]) -> Block:
    usage = body.at(spelt("usageMetadata"))

    def count(*names: str) -> str:
        """Zero counts are left out of the response."""
        return sql.total([usage.count(*map(spelt, names))])

    def modality(details: str, name: str) -> str:
        def tokens(part: Node) -> str:
            return f"CASE WHEN {part.raw('modality')} = '{name}' THEN {part.count(spelt('tokenCount'))} END"

        return sql.total([usage.sum(spelt(details), tokens)])

    prompt = f"({count('promptTokenCount')} + {count('toolUsePromptTokenCount')})"
    answer, thoughts = count("candidatesTokenCount", "responseTokenCount"), count("thoughtsTokenCount")
    total = count("totalTokenCount")
    output = f"({answer} + CASE WHEN {prompt} + {answer} = {total} THEN 0 ELSE {thoughts} END)"
    cached = {name: modality("cacheTokensDetails", name) for name in ("AUDIO", "IMAGE", "VIDEO")}
    uncached = {name: f"greatest({modality('promptTokensDetails', name)} - {cached[name]}, 0)" for name in cached}
    return Block(
        f"({usage.raw(spelt('promptTokenCount'))} IS NOT NULL)",
        {
            Bucket.INPUT: prompt,
            Bucket.CACHE_READ: count("cachedContentTokenCount"),
            Bucket.CACHE_READ_AUDIO: cached["AUDIO"],
            Bucket.CACHE_READ_IMAGE: cached["IMAGE"],
            Bucket.INPUT_AUDIO: uncached["AUDIO"],
            Bucket.INPUT_IMAGE: uncached["IMAGE"],
            Bucket.INPUT_VIDEO: uncached["VIDEO"],
            Bucket.OUTPUT: output,
            Bucket.REASONING: thoughts,
            Bucket.OUTPUT_AUDIO: modality("candidatesTokensDetails", "AUDIO"),
            Bucket.OUTPUT_IMAGE: modality("candidatesTokensDetails", "IMAGE"),
            Bucket.OUTPUT_VIDEO: modality("candidatesTokensDetails", "VIDEO"),
        },
        tier=usage.raw(spelt("trafficType"), spelt("serviceTier")),
        provider="'google'",
        notices={REMAINDER: f"{total} > {prompt} + {output}"},
    )
