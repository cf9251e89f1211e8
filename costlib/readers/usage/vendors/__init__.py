"""Each vendor's usage block, wherever it is found."""

from costlib.readers.intake.records import Node
from costlib.readers.usage.blocks import Block
from costlib.readers.usage.vendors import anthropic, cohere, converse, gemini, openai


def every_block(body: Node) -> list[Block]:
    """Of each vendor whose `MARKS` the sources may have: a record with none of them is not of that vendor."""
    # OpenAI's comes before Anthropic's: both say `input_tokens`, and only OpenAI's has marks of its own.
    vendors = [vendor for vendor in (openai, anthropic, converse, gemini, cohere) if body.may_have(*vendor.MARKS)]
    return [vendor.block(body) for vendor in vendors or [openai]]
