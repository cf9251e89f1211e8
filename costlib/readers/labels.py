"""Which columns may become labels. Prompts and answers never do, unless the user picks the column."""

import re
from collections.abc import Callable, Iterable

import duckdb

from costlib import sql
from costlib.readers.intake.fields import NULL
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
# What spend is split by. Such a column holds names, even ones that read like "summarise support ticket".
_DIMENSION = re.compile(
    r"(^|_)(team|squad|group|department|dept|division|unit|cent(er|re)|org\w*|company|customer|client|tenant|account"
    r"|user|owner|project|product|feature|app|application|service|workspace|environment|env|region|country|plan|tier"
    r"|workflow|agent|step|stage|phase|job|pipeline|operation|endpoint|case|campaign|channel|reason|tag)s?$"
)
_TEXT_ENDING = re.compile(
    r"(^|_)(responses?|content|text|query|inputs?|outputs?|request|reply|body|comments?|notes?|description|summary"
    r"|error|exception|reasoning|args|arguments|preview|snippet|secret|authorization|assistant|human|context|subject"
    r"|title|feedback|conversation|chat|history|generation|prediction|payload|thinking|remarks?)"
    r"(_(\d+|raw|json|str|value))?$"
)
# Python and DuckDB both run these patterns.
_SENTENCE = rf"\s\S+\s.*[.?!]$|\s.*\?$|\n|[。？！，]|^[\[{{]\s*[\"{{]|(\S+\s+){{{MAX_WORDS}}}\S"
# Names have capitals, or few words: a phrase is three words with a long one in lower case, has a word of speech, or
# runs on in a script without spaces.
_LOWER = "[a-zß-ÿа-я]{4}"
_SPEECH = "(I|me|my|you|your|we|is|are|am|was|do|can|not|this|that)"
_PHRASE = rf"\s\S+\s+{_LOWER}|\s{_LOWER}\S*\s+\S|\s{_SPEECH}(\s|$)|[ぁ-ゖ一-鿿가-힣][ぁ-ヿ一-鿿가-힣 ]{{14}}"


def column(label: str) -> str:
    return PREFIX + label


def is_free_text(name: str, values: Iterable[object]) -> bool:
    name, texts = label_name(name), {str(value).strip() for value in values}
    named = _TEXT_ENDING.search(name) or (_TEXT_WORD.search(name) and not _NAMES_A_KIND.search(name))
    prose = re.compile(_prose(name))
    return bool(named) or any(len(text) > MAX_CHARACTERS or prose.search(text) for text in texts)


def short(value: str, name: str | None = None) -> str:
    """The SQL of a label with any sentence or secret key withheld. Give the `name` of a column that the user made."""
    if value == NULL:
        return NULL
    prose = sql.text(_prose(name) if name else _SENTENCE)
    return f"""CASE WHEN strlen({value}) < 8 THEN {value}
        WHEN strlen({value}) > {MAX_CHARACTERS} THEN '{WITHHELD}'
        WHEN starts_with({value}, 'sk-') AND regexp_matches({value}, '[A-Za-z0-9]{{20}}') THEN 'sk-…' || {value}[-4:]
        WHEN NOT contains({value}, ' ') AND strlen({value}) = length({value}) THEN {value}
        WHEN regexp_matches({value}, {prose}) THEN '{WITHHELD}' ELSE {value} END"""


def of_tags(connection: duckdb.DuckDBPyConnection, rows: str, wanted: Callable[[str], bool]) -> dict[str, str]:
    """The commonest keys in the JSON column `_tags`, each with the SQL of its value."""
    keys = f"SELECT unnest(json_keys(_tags)) AS tag, n FROM (SELECT _tags, count(*) AS n FROM {rows} GROUP BY ALL)"
    commonest = f"SELECT tag FROM ({keys}) GROUP BY tag ORDER BY sum(n) DESC, tag LIMIT {100 * MAX_LABELS}"
    tags = (tag for (tag,) in connection.sql(commonest).fetchall() if label_name(tag) and not is_free_text(tag, [tag]))
    chosen = [tag for tag in tags if wanted(label_name(tag))][:MAX_LABELS]
    return {tag: f"_tags ->> {sql.text(_pointer(tag))}" for tag in chosen}


def _prose(name: str) -> str:
    """Where a column's name does not say that it holds names, a short phrase is taken for a prompt too."""
    name = label_name(name)
    return _SENTENCE if _DIMENSION.search(name) or _NAMES_A_KIND.search(f"_{name}") else f"{_SENTENCE}|{_PHRASE}"


def _pointer(key: str) -> str:
    return "/" + key.replace("~", "~0").replace("/", "~1")
