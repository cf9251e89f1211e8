"""A source's fields as SQL, the same for CSV, JSON and Parquet.

A reader asks for fields by name and gets SQL expressions back. Only the fields asked for are parsed, so prompts and
answers are never loaded, and each count or time asked for brings its own check.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from costlib import sql
from costlib.readers.intake import spellings
from costlib.readers.intake.csv_files import MAX_LINE_BYTES
from costlib.readers.intake.source import FieldPath, Source
from costlib.readers.intake.spellings import Style

NULL = "NULL::VARCHAR"
MONEY = "DECIMAL(18, 10)"
MAX_COUNT = 10**13
_TOTAL_ROW = r"(?i)^\s*((grand|sub|filtered)[ -]?)?(totals?|totale|totaal|sum|summe|somme|gesamt\w*|合計)\b"
_NUMERIC = ("INT", "DOUBLE", "FLOAT", "DECIMAL")


@dataclass(frozen=True)
class Fault:
    """A row for which `when` holds is rejected."""

    when: str
    column: str
    reason: str


@dataclass(frozen=True)
class Node:
    """The record itself, or an object inside it. Each method takes dotted names, and uses the first with a value."""

    records: "Records"
    # The SQL of an item of a list; empty for the record.
    base: str
    shape: dict[str, Any]
    prefix: FieldPath = ()
    in_lambda: bool = False

    def at(self, name: str) -> "Node":
        return Node(self.records, self.base, self.shape, (*self.prefix, *name.split(".")), self.in_lambda)

    def raw(self, *names: str) -> str:
        """The text as it stands."""
        found = list(dict.fromkeys(field for name in names if (field := self._field(name, "VARCHAR")) != NULL))
        if len(found) > 1:
            return "coalesce(" + ", ".join(f"nullif({field}, '')" for field in found) + ")"
        return found[0] if found else NULL

    def text(self, *names: str) -> str:
        raw = self.raw(*names)
        return raw if raw == NULL else spellings.trimmed(raw)

    def json(self, name: str) -> str:
        """A whole object or list, as JSON."""
        return f"try_cast({self._field(name, 'JSON')} AS JSON)"

    def is_true(self, *names: str) -> str:
        return (
            f"coalesce(lower(trim({self.raw(*names)})) IN ('true', 'yes', '1', '1.0', 't', 'y', 'wahr', 'vrai'), false)"
        )

    def count(self, *names: str) -> str:
        """A whole number from 0 up, or NULL if blank. Anything else rejects the row."""
        raw = self.raw(*names)
        if raw == NULL or self.in_lambda:
            return f"try_cast({raw} AS BIGINT)"
        if typed := self._typed(names, _NUMERIC):
            number = self.records.parsed("counts", None, lambda _: spellings.whole(f"{typed}::DOUBLE", raw))
        else:
            number = self.records.parsed("counts", raw, partial(spellings.count, raw))
        fault = f"{number} NOT BETWEEN 0 AND {MAX_COUNT}"
        self.records.check(fault, self._shown(names), "is not a whole number of zero or more")
        return number

    def amount(self, *names: str, sql_type: str = MONEY, lenient: bool = False) -> str:
        """A decimal number. With `lenient`, a word such as "Included" reads as NULL."""
        raw = self.raw(*names)
        if raw == NULL:
            return f"NULL::{sql_type}"
        number = self.records.parsed("amounts", raw, partial(spellings.amount, raw, sql_type=sql_type))
        written = rf"regexp_matches({raw}, '\d,\d')" if lenient else f"NOT {spellings.blank(raw)}"
        self.records.check(f"CASE WHEN {number} IS NULL THEN {written} END", self._shown(names), "is not a number")
        return number

    def time(self, *names: str) -> str:
        """A UTC time, or NULL if blank. An impossible one rejects the row."""
        raw = self.raw(*names)
        if raw == NULL:
            return "NULL::TIMESTAMP"
        typed = self._typed(names, ("TIMESTAMP", "DATE"))
        parse = (lambda _: f"make_timestamp(epoch_us({typed}))") if typed else partial(spellings.time, raw)
        moment = self.records.parsed("times", None if typed else raw, parse)
        possible = f"{moment} BETWEEN TIMESTAMP '2015-01-01' AND TIMESTAMP '2100-01-01'"
        unread = f"CASE WHEN {moment} IS NULL THEN NOT {spellings.blank(raw)} ELSE NOT {possible} END"
        self.records.check(unread, self._shown(names), "is not a possible date or time")
        return moment

    def let(self, expression: str) -> str:
        """A short name for an expression that is used several times, so that it is planned and computed once."""
        return expression if self.in_lambda else self.records.let(expression)

    def each(self, name: str) -> "Node":
        """Makes one row of every item of a list. A record with no items still makes one row, of blanks."""
        items, shape = self.items(name)
        return self.records.spread(items, shape)

    def parse(self, json_text: str) -> "Node":
        """The object that a JSON expression holds."""
        return self.records.bind(lambda shape: f"from_json({json_text}, {sql.text(json.dumps(shape))})", {})

    def sum(self, name: str, term: Callable[["Node"], str]) -> str:
        """The sum of `term` over the items of a list."""
        items, shape = self.items(name)
        item = Node(self.records, "item", shape, in_lambda=True)
        return self.let(f"list_sum(list_transform({items}, lambda item: {term(item)}))::BIGINT")

    def items(self, name: str) -> tuple[str, dict[str, Any]]:
        """A list of objects, and the shape of its items."""
        path = (*self.prefix, *name.split("."))
        parent = _declared(self.shape, path[:-1])
        return self._access(path), parent.setdefault(path[-1], [{}])[0]

    def _field(self, name: str, sql_type: str) -> str:
        source, path = self.records.source, (*self.prefix, *name.split("."))
        if not self.base and not self.records.is_json:
            return self.records.cell(path)
        if not self.base and not self.prefix and self.records.is_table:
            path = source.columns.get(source.column(name) or "", path)
        _declared(self.shape, path[:-1]).setdefault(path[-1], sql_type)
        return self._access(path)

    def _access(self, path: FieldPath) -> str:
        steps = [self.base, *map(sql.name, path)] if self.base else ["record", *map(sql.name, path)]
        return ".".join(steps)

    def _typed(self, names: Sequence[str], kinds: tuple[str, ...]) -> str | None:
        """The Parquet column itself, where it already has the wanted type."""
        source = self.records.source
        columns = {source.column(name) for name in names} - {None} if source.types and not self.prefix else set()
        column = columns.pop() if len(columns) == 1 else None
        kind = source.types.get(column or "", "")
        plain = any(word in kind for word in kinds) and not kind.startswith(("STRUCT", "MAP")) and "[" not in kind
        return self._access((column,)) if column and plain else None

    def _shown(self, names: Sequence[str]) -> str:
        dotted = [".".join((*self.prefix, name)) for name in names]
        return self.records.source.column(*dotted) or dotted[0]


class Records:
    """The query that reads one or more sources of one layout, built up by what a reader asks of `root`."""

    def __init__(self, sources: Sequence[Source], *, is_table: bool = False, limit: int | None = None) -> None:
        self.sources = sources
        self.source = replace(sources[0], sample=sources[0].sample + [r for s in sources[1:] for r in s.sample[:1]])
        self.is_json = self.source.layout.startswith("json")
        # In a table, JSON keys are matched like column names; a vendor's JSON has exact keys.
        self.is_table = is_table
        self._limit = f" LIMIT {limit}" if limit else ""
        self.root = Node(self, "", {})
        self.raws: dict[str, list[str]] = {"counts": [], "amounts": [], "times": []}
        self._faults: dict[str, Fault] = {}
        self._bindings: list[Callable[[], str]] = []
        self._parsers: dict[str, Callable[[Style], str]] = {}
        self._cells = {0}
        self._aliases: dict[str, str] = {}
        self._lets: dict[str, str] = {}
        self._depths: dict[str, int] = {}

    @property
    def faults(self) -> list[Fault]:
        return list(self._faults.values())

    def check(self, when: str, column: str, reason: str) -> None:
        self._faults.setdefault(when, Fault(when, column, reason))

    def parsed(self, kind: str, raw: str | None, parse: Callable[[Style], str]) -> str:
        """The name of a value that is parsed once, in the file's style."""
        alias = self._aliases.setdefault(parse(Style()), f"parsed_{len(self._aliases)}")
        if alias not in self._parsers and raw:
            self.raws[kind].append(raw)
        self._parsers[alias] = parse
        return alias

    def let(self, expression: str) -> str:
        used = (self._depths[alias] for alias in re.findall(r"\blet_\d+\b(?!\")", expression) if alias in self._depths)
        alias = self._lets.setdefault(expression, f"let_{len(self._lets)}")
        self._depths[alias] = max(used, default=-1) + 1
        return alias

    def spread(self, items: str, shape: dict[str, Any]) -> Node:
        """Makes one row of every item of a list expression, whose items have `shape`."""
        return self.bind(lambda _: f"unnest(CASE WHEN len({items}) > 0 THEN {items} ELSE [NULL] END)", shape)

    def bind(self, value: Callable[[dict[str, Any]], str], shape: dict[str, Any]) -> Node:
        """Names an object. Its SQL is made last, once the reader has said which fields it wants."""
        alias = f"item_{len(self._bindings)}"
        self._bindings.append(lambda: f"{value(shape)} AS {alias}")
        return Node(self, alias, shape)

    def cell(self, path: FieldPath) -> str:
        """A CSV or Parquet column as text, or a value in JSON that a cell holds."""
        source = self.source
        for depth in range(len(path), 0, -1):
            name = ".".join(path[:depth])
            if column := name if name in source.types else source.column(name):
                if source.layout == "csv":
                    self._cells.add(source.header.index(column))
                    cell = f"record.c{source.header.index(column)}"
                else:
                    cell = ".".join(["record", *map(sql.name, source.columns.get(column, (column,)))])
                if depth == len(path):
                    nested = source.types.get(column, "").startswith(("STRUCT", "MAP"))
                    return f"to_json({cell})::VARCHAR" if nested else f"{cell}::VARCHAR" if source.types else cell
                pointer = sql.text("".join(f"/{step}" for step in path[depth:]))
                return f"json_extract_string(try_cast({cell} AS JSON), {pointer})"
        return NULL

    @property
    def broken(self) -> Fault:
        """A record that cannot be taken apart at all."""
        if self.is_json:
            fields = " AND ".join(f"record.{sql.name(field)} IS NULL" for field in self.root.shape)
            return Fault(fields, "", "is not valid JSON, or has none of this format's fields")
        if self.source.layout == "parquet":
            return Fault("false", "", "")
        return Fault(f"record.c{len(self.source.header)} <> ''", "", "has more cells than the header")

    @property
    def is_short(self) -> str:
        """A CSV line that ends before the header does."""
        return f"record.c{len(self.source.header) - 1} IS NULL" if self.source.layout == "csv" else "false"

    @property
    def is_filler(self) -> str:
        """An empty row, a total or the header again. Costly, so ask it only of rows that have no time."""
        if self.source.layout != "csv":
            return "false"
        # Looking at further columns would have DuckDB parse them on every row.
        line = f"concat_ws(' ', {', '.join(f'record.c{n}' for n in sorted(self._cells))})"
        header = f"lower(trim(record.c0)) = {sql.text(self.source.header[0].lower() or None)}"
        return f"(trim({line}) = '' OR regexp_matches({line}, '{_TOTAL_ROW}') OR {header})"

    def query(self, style: Style, sources: Sequence[Source], *, numbered: bool = False, parallel: bool = True) -> str:
        """The rows, with every value asked for. `_file` is the source's position; `_ordinal` the record's."""
        ordinal = ", row_number() OVER () AS _ordinal" if numbered else ""
        file = "file_index" if len(sources) > 1 else "0"
        rows = f"SELECT {file} AS _file{ordinal}, record.* FROM {self._scan(sources, parallel)} record{self._limit}"
        for binding in self._bindings:
            rows = f"SELECT *, {binding()} FROM ({rows}) record"
        parsed = "".join(f", {parse(style)} AS {alias}" for alias, parse in self._parsers.items())
        rows = f"SELECT *{parsed} FROM ({rows}) record"
        for depth in sorted(set(self._depths.values())):
            lets = {alias: value for value, alias in self._lets.items() if self._depths[alias] == depth}
            rows = f"SELECT *, {sql.select_list(lets)} FROM ({rows}) record"
        return f"({rows}) record"

    def _scan(self, sources: Sequence[Source], parallel: bool) -> str:
        source, files = self.source, f"{sql.files(s.path for s in sources)}, hive_partitioning = false"
        if source.layout == "parquet":
            return f"read_parquet({files}, union_by_name = true)"
        if source.layout == "csv":
            # One column more than the header catches a line with too many cells. Only a missing cell is NULL.
            columns = ", ".join(f"c{n}: 'VARCHAR'" for n in range(len(source.header) + 1))
            return f"""read_csv({files}, columns = {{{columns}}}, auto_detect = false, header = true,
                delim = {sql.text(source.delimiter)}, quote = '"', escape = '"', nullstr = '\x01', null_padding = true,
                strict_mode = false, compression = 'none', max_line_size = {MAX_LINE_BYTES},
                buffer_size = {MAX_LINE_BYTES}, parallel = {parallel})"""
        columns = ", ".join(f"{sql.text(field)}: {sql.text(_type(kind))}" for field, kind in self.root.shape.items())
        layout = {"json lines": "newline_delimited", "json array": "array"}.get(source.layout, "unstructured")
        return f"""read_json({files}, columns = {{{columns}}}, format = '{layout}', records = true,
            ignore_errors = true, compression = 'uncompressed',
            maximum_object_size = {max(s.record_bytes for s in sources) + 2**20})"""


def _declared(shape: dict[str, Any], path: FieldPath) -> dict[str, Any]:
    for step in path:
        shape = shape.setdefault(step, {})
    return shape


def _type(shape: Any) -> str:
    if isinstance(shape, list):
        return f"{_type(shape[0])}[]"
    if isinstance(shape, dict):
        return f"STRUCT({', '.join(f'{sql.name(field)} {_type(kind)}' for field, kind in shape.items())})"
    return str(shape)
