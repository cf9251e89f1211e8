"""Which columns may become labels. Prompts and answers never do, unless the user picks the column."""

import re
from collections.abc import Iterable

from costlib.readers.intake.source import label_name

PREFIX = "label_"
MAX_LABELS = 64
MAX_CHARACTERS = 256
MAX_WORDS = 6

_TEXT_NAME = re.compile(
    r"(^|_)(prompts?|responses?|messages?|msg|content|text|completions?|answers?|questions?|query|inputs?|outputs?"
    r"|request|reply|body|comments?|notes?|description|summary|instructions?|transcript|error|exception|reasoning"
    r"|args|arguments|preview|snippet|utterance|secret|password|authorization)(_(\d+|raw|json|str|value))?$"
)
_SENTENCE = re.compile(r"\s\S+\s.*[.?!]$|\n|[。？！]|^[\[{]\s*[\"{]")


def column(label: str) -> str:
    return PREFIX + label


def is_free_text(name: str, values: Iterable[object]) -> bool:
    texts = (str(value) for value in values)
    return bool(_TEXT_NAME.search(label_name(name))) or any(
        len(text) > MAX_CHARACTERS or len(text.split()) > MAX_WORDS or _SENTENCE.search(text) for text in texts
    )


def short(value: str) -> str:
    """The SQL of a label whose column looked short in the sample, with any later sentence withheld."""
    long = f"strlen({value}) > {MAX_CHARACTERS} OR {value} LIKE '{'% ' * (MAX_WORDS + 2)}%'"
    return f"CASE WHEN strlen({value}) < 24 THEN {value} WHEN {long} THEN '(long text)' ELSE {value} END"
