"""Which column of a table plays which role: guessed from its name, or remembered from the user's choice."""

import re
from collections.abc import Iterable
from functools import lru_cache

import xxhash

from costlib.documents import Document, rules
from costlib.pricing.corrections import Sourced, corrections, tier_name
from costlib.readers import labels
from costlib.readers.contract import ColumnMapping, ReadOptions
from costlib.readers.intake.records import Node
from costlib.readers.intake.source import Source, key, label_name

_MEASURE = re.compile(r"(^|_)(tokens?|cost|price|usd|latency|duration|ms|seconds|time|timestamp|at|index)$|^unnamed")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d")
_FRACTION = re.compile(r"-?\d*[.,]\d*[1-9]\d*")
# The report has dimensions of its own by these names.
_RESERVED = {"model", "provider", "hour", "day", "week", "month"}
_MAIN_ROLES = ("input", "time", "model")
MOST_ROLES = len(_MAIN_ROLES)
_SHORTEST_ID = 16


class Role(Document):
    title: str
    names: list[str]
    late: tuple[str, ...] = ()


class Roles(Sourced):
    roles: dict[str, Role]


def roles() -> dict[str, Role]:
    return rules(Roles, "column-names.yaml").roles


def signature(source: Source) -> str:
    """The same for every file with these columns, in any order or spelling."""
    return xxhash.xxh3_64_hexdigest("\n".join(sorted(map(key, source.columns))).encode())


def guess(source: Source) -> ColumnMapping:
    columns = guess_columns(source)
    others = [name for name in source.columns if name not in columns.values() or key(name) == "status"]
    return ColumnMapping(columns=columns, labels=label_columns(source, others))


def guess_columns(source: Source) -> dict[str, str]:
    columns = dict(_by_name(tuple(source.columns)))
    if "tier" not in columns and _holds_tiers(source, "tier"):
        columns["tier"] = source.column("tier") or ""
    times = source.values(columns.get("time", ""))
    if times and _TIME_OF_DAY.match(str(times[0])) and (day := source.column(*roles()["time"].names[::-1])):
        columns |= {"time": day, "clock": columns["time"]}
    if key(columns.get("request_id", "")) == "id" and _names_something_else(source, columns):
        del columns["request_id"]
    return columns


def role_count(source: Source) -> int:
    """How much a table looks like usage: 0 without input tokens, and one more each for a time and a model."""
    columns = _by_name(tuple(source.columns))
    return sum(role in columns for role in _MAIN_ROLES) if "input" in columns else 0


def has_own_columns(source: Source) -> bool:
    """Whether a table gives tokens or a tier in columns of its own, outside any object."""
    columns = _by_name(tuple(source.columns))
    return any("." not in columns[role] for role in ("input", "batch") if role in columns)


def chosen(source: Source, options: ReadOptions) -> ColumnMapping | None:
    return options.mapping or options.remembered.get(signature(source))


def has_request_ids(source: Source) -> bool:
    """Whether its ids are too long to be row numbers, and so mean the same in any file."""
    ids = source.values(_by_name(tuple(source.columns)).get("request_id", ""))
    return bool(ids) and all(len(str(value)) >= _SHORTEST_ID for value in ids)


def label_columns(source: Source, names: Iterable[str]) -> tuple[str, ...]:
    """Those of `names` that hold short labels, and neither text nor measurements."""

    def is_label(name: str) -> bool:
        values = source.values(name)
        measured = _MEASURE.search(label_name(name)) or any(_FRACTION.fullmatch(str(value)) for value in values)
        named = label_name(name) and label_name(name) not in _RESERVED
        return bool(named) and (not measured or "version" in name.lower()) and not labels.is_free_text(name, values)

    return tuple(filter(is_label, names))[: labels.MAX_LABELS]


def label_of(column: str) -> str:
    return label_name(re.sub(r"^(metadata|labels|tags)\.", "", column))


def labels_of(row: Node, names: Iterable[str]) -> dict[str, str]:
    """Each column as a label. One that is free text was chosen by the user, and is kept whole."""
    source = row.records.source
    values = {name: row.let(row.text(name)) for name in names}
    return {
        label_of(name): value if labels.is_free_text(name, source.values(name)) else labels.short(value, name)
        for name, value in values.items()
    }


@lru_cache(64)
def _by_name(names: tuple[str, ...]) -> dict[str, str]:
    """A column for each role, by its whole name, else by the last part of a nested one."""
    whole = {key(name): name for name in reversed(names)}
    last = {key(name.rsplit(".", 1)[-1]): name for name in reversed(names)}
    found = {
        role: [known[key(name)] for known in (whole, last) for name in usual.names if key(name) in known]
        for role, usual in roles().items()
    }
    return {role: matches[0] for role, matches in found.items() if matches}


def _names_something_else(source: Source, columns: dict[str, str]) -> bool:
    """A column called just "id" is a user's or a job's if its values mostly recur with other prompts."""
    ids, prompts = source.values(columns["request_id"]), source.values(columns.get("input", ""))
    return 2 * len(set(map(str, ids))) <= len(set(map(str, zip(ids, prompts, strict=False))))


def _holds_tiers(source: Source, name: str) -> bool:
    """A column called just "tier" is as often a customer's plan."""
    known = {*corrections().tiers.spellings, *corrections().tiers.contexts}
    return source.has(name) and all(
        tier_name(str(value)) in known for value in source.values(source.column(name) or "")
    )
