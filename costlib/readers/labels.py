"""Which columns may become labels. Prompts and answers never do, unless the user picks the column."""

import re
from collections.abc import Callable, Iterable

import duckdb

from costlib import sql
from costlib.readers.intake.source import label_name

PREFIX = "label_"
MAX_LABELS = 64
MAX_CHARACTERS = 256
MAX_WORDS = 6
WITHHELD = "(long text)"

# Text wherever the word stands (`prompt_en`), unless the name ends by saying otherwise (`prompt_version`).
_TEXT_WORD = re.compile(
    r"(^|_)(prompts?|messages?|msg|completions?|answers?|questions?|instructions?|transcript|utterance|password)(_|$)"
)
_NAMES_A_KIND = re.compile(
    r"_(id|name|version|type|kind|template|variant|key|slug|label|category|role|lang\w*|status)$"
)
_TEXT_ENDING = re.compile(
    r"(^|_)(responses?|content|text|query|inputs?|outputs?|request|reply|body|comments?|notes?|description|summary"
    r"|error|exception|reasoning|args|arguments|preview|snippet|secret|authorization|assistant|human|context|subject"
    r"|title|feedback|conversation|chat|history|generation|prediction|payload|thinking)(_(\d+|raw|json|str|value))?$"
)
# Python and DuckDB both run this pattern.
_SENTENCE = rf"\s\S+\s.*[.?!]$|\s.*\?$|\n|[。？！，]|^[\[{{]\s*[\"{{]|(\S+\s+){{{MAX_WORDS}}}\S"


def column(label: str) -> str:
    return PREFIX + label


def is_free_text(name: str, values: Iterable[object]) -> bool:
    name, texts = label_name(name), {str(value).strip() for value in values}
    named = _TEXT_ENDING.search(name) or (_TEXT_WORD.search(name) and not _NAMES_A_KIND.search(name))
    return bool(named) or any(len(text) > MAX_CHARACTERS or re.search(_SENTENCE, text) for text in texts)


def short(value: str) -> str:
    """The SQL of a label whose column looked short in the sample, with any later sentence or secret key withheld."""
    return f"""CASE WHEN strlen({value}) < 12 THEN {value}
        WHEN strlen({value}) > {MAX_CHARACTERS} THEN '{WITHHELD}'
        WHEN starts_with({value}, 'sk-') AND regexp_matches({value}, '[A-Za-z0-9]{{20}}') THEN 'sk-…' || {value}[-4:]
        WHEN NOT contains({value}, ' ') AND strlen({value}) = length({value}) THEN {value}
        WHEN regexp_matches({value}, {sql.text(_SENTENCE)}) THEN '{WITHHELD}' ELSE {value} END"""


def of_tags(connection: duckdb.DuckDBPyConnection, rows: str, wanted: Callable[[str], bool]) -> list[tuple[str, str]]:
    """A label and its SQL for each of the commonest keys in the JSON column `_tags`."""
    keys = f"SELECT unnest(json_keys(_tags)) AS tag FROM {rows}"
    commonest = f"SELECT tag FROM ({keys}) GROUP BY tag ORDER BY count(*) DESC, tag LIMIT {100 * MAX_LABELS}"
    tags = (tag for (tag,) in connection.sql(commonest).fetchall() if label_name(tag) and not is_free_text(tag, [tag]))
    chosen = [tag for tag in tags if wanted(label_name(tag))][:MAX_LABELS]
    return [(label_name(tag), short(f"(_tags ->> {sql.text(_pointer(tag))})")) for tag in chosen]


def _pointer(key: str) -> str:
    return "/" + key.replace("~", "~0").replace("/", "~1")
