"""Each vendor's usage block, wherever it is found."""

from costlib.readers.intake.records import Node
from costlib.readers.usage.blocks import Block
from costlib.readers.usage.vendors import anthropic, cohere, converse, gemini, openai


def every_block(body: Node) -> list[Block]:
    """OpenAI's comes before Anthropic's: both say `input_tokens`, and only OpenAI's has marks of its own."""
    return [
        openai.block(body),
        anthropic.block(body.at("usage")),
        converse.block(body),
        gemini.block(body),
        cohere.block(body),
    ]
