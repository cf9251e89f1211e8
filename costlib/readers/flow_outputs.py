"""Token counts from the outputs of Power Automate's prompt action, as JSON of any nesting or as a table."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from costlib import sql
from costlib.errors import InputError
from costlib.readers.intake import spellings
from costlib.readers.intake.opening import open_source
from costlib.readers.intake.records import MAX_COUNT, Records
from costlib.readers.intake.source import Source, key
from costlib.readers.intake.spellings import Style

_FIELDS = {"prompt": "prompttokens", "completion": "completiontokens"}


@dataclass
class FlowRuns:
    # The number of runs with each input and output count.
    tokens: Counter[tuple[int, int]] = field(default_factory=Counter)
    # What was left out, and why.
    problems: list[str] = field(default_factory=list)


def read_flow_outputs(files: Iterable[tuple[str, bytes]]) -> FlowRuns:
    """From each file's name and contents. A bad file is named, and the others still count."""
    runs = FlowRuns()
    names: dict[bytes, str] = {}
    for name, content in files:
        if content in names:
            runs.problems.append(f"{name}: the same as {names[content]}, so it counts once.")
            continue
        names[content] = name
        try:
            counts = _counts(name, content)
        except InputError as error:
            runs.problems.append(str(error))
            continue
        runs.tokens.update({(prompt, output): n for prompt, output, n in counts if min(prompt, output) >= 0})
        if unread := sum(n for prompt, output, n in counts if min(prompt, output) < 0):
            runs.problems.append(f"{name}: left out {unread:,} without both token counts as whole numbers.")
    return runs


def _counts(name: str, content: bytes) -> list[tuple[int, int, int]]:
    """Input, output and the number of such runs. A count that is missing or not whole reads -1."""
    numbers = (spellings.count(column, Style()) for column in _FIELDS)
    checked = ", ".join(f"CASE WHEN {n} BETWEEN 0 AND {MAX_COUNT} THEN {n} ELSE -1 END" for n in numbers)
    with TemporaryDirectory(prefix="costlib-") as folder:
        path = Path(folder) / "outputs"
        path.write_bytes(content)
        source = open_source(path, name, Path(folder))
        rows = _json_rows(source) if source.layout.startswith("json") else _table_rows(source)
        try:
            with sql.connect(Path(folder) / "spill") as connection:
                counts = connection.sql(f"SELECT {checked}, count(*) FROM ({rows}) GROUP BY ALL").fetchall()
        except duckdb.Error as error:
            # DuckDB's own message quotes the line, which may hold an answer.
            raise InputError(f"{name}: cannot be read. It may be cut off or damaged.") from error
    if not any(max(prompt, output) >= 0 for prompt, output, _ in counts):
        raise InputError(f"{name}: has no promptTokens and completionTokens.")
    return counts


def _json_rows(source: Source) -> str:
    """Every object that holds either field, however deep."""
    named = {column: f"ends_with(lower(node.key), '{name}')" for column, name in _FIELDS.items()}
    values = {column: f"max(node.atom ->> '$') FILTER ({test})" for column, test in named.items()}
    layout = "array" if source.layout == "json array" else "unstructured"
    records = f"""SELECT row_number() OVER () AS number, json FROM read_json_objects({sql.files([source.path])},
        format = '{layout}', maximum_object_size = {source.record_bytes + 2**20})"""
    return f"""SELECT {sql.select_list(values)} FROM ({records}) record, json_tree(record.json) node
        WHERE {" OR ".join(named.values())} GROUP BY record.number, node.parent"""


def _table_rows(source: Source) -> str:
    records = Records([source], is_table=True)
    headers = {column: [h for h in source.columns if key(h).endswith(name)] for column, name in _FIELDS.items()}
    values = {column: records.root.text(*found) for column, found in headers.items()}
    return f"SELECT {sql.select_list(values)} FROM {records.query(Style(), [source])}"
