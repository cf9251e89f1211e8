"""SQL that reads numbers and times as people write them. A clean value takes the first, cheap branch."""

from dataclasses import dataclass

from costlib import sql

_NUMERIC_DATE = r"^\s*(\d{1,2})[/-](\d{1,2})[/-]\d{2}"
_CLOCK = (
    r"(?i)[T ,]+(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?[\s\x{202f}]*([AP]M)?\s*(?:Z|UTC|GMT)?([+-]\d\d:?\d\d)?\s*$"
)
_NAMED_DATES = ["%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%a %d %b %Y", "%A %B %d %Y", "%A %d %B %Y"]
_CURRENCY = r"[$€£¥₩%]|^[A-Z]{3}\b|\b[A-Z]{3}$"
_PADDING = r"[\s\x{a0}\x{202f}''’]"


@dataclass(frozen=True)
class Style:
    """How one file writes numbers and dates. None is undecided, and leaves the values it matters for unread."""

    decimal_mark: str | None = None
    day_first: bool | None = None


def blank(raw: str) -> str:
    return f"({raw} IS NULL OR lower(trim({raw})) IN ('', 'null', 'none', 'nan', 'n/a', 'na', '-', '--'))"


def trimmed(raw: str) -> str:
    return f"CASE WHEN {raw} LIKE ' %' OR {raw} LIKE '% ' THEN nullif(trim({raw}), '') WHEN {raw} <> '' THEN {raw} END"


def marked(raw: str) -> str:
    """Whether a number has a mark that could be either a decimal or a thousands mark."""
    return rf"regexp_matches({raw}, '\d,\d|\d\.\d{{3}}')"


def numeric_date(raw: str) -> str:
    return f"regexp_matches({raw}, '{_NUMERIC_DATE}')"


def count(raw: str, style: Style) -> str:
    """A count: NULL if blank, and negative if it is not a whole number of zero or more."""
    number = f"try_cast({_plain(raw, style.decimal_mark or '.')} AS DOUBLE)"
    if style.decimal_mark != ",":
        number = f"coalesce(try_cast({raw} AS DOUBLE), {number})"
    doubtful = rf"contains({raw}, '.') AND regexp_matches({raw}, '\.\d{{3}} *$')"
    undecided = "" if style.decimal_mark else f"WHEN {doubtful} THEN -1"
    # A cast to an integer would round 1.5 without a word, so anything with a dot takes the careful branch.
    plain = f"CASE WHEN NOT contains({raw}, '.') THEN try_cast({raw} AS BIGINT) END"
    careful = f"CASE WHEN {raw} IS NULL OR {raw} = '' THEN NULL {undecided} ELSE {whole(number, raw)} END"
    return f"coalesce({plain}, {careful})"


def whole(number: str, raw: str) -> str:
    is_whole = f"{number} = trunc({number}) AND abs({number}) < 1e18"
    return f"CASE WHEN {is_whole} THEN ({number})::BIGINT WHEN NOT {blank(raw)} THEN -1 END"


def amount(raw: str, style: Style, sql_type: str) -> str:
    bare = rf"regexp_replace(regexp_replace({raw}, '{_CURRENCY}', '', 'g'), '^\((.*)\)$', '-\1')"
    tolerant = f"try_cast({_plain(bare, style.decimal_mark)} AS {sql_type})"
    if style.decimal_mark == ",":
        return tolerant
    return f"coalesce(try_cast({raw} AS {sql_type}), CASE WHEN {raw} <> '' THEN {tolerant} END)"


def time(raw: str, style: Style) -> str:
    """A UTC time, from ISO 8601, Unix time in any unit, an Excel serial or a written date."""
    zoned = f"make_timestamp(epoch_us(try_cast({raw} AS TIMESTAMPTZ)))"
    iso = f"""CASE
        WHEN suffix({raw}, 'Z') AND {raw} >= '2015-' AND {raw} < '2100' THEN try_cast({raw} AS TIMESTAMP)
        WHEN {raw} NOT LIKE '____-%' THEN {_numeric_time(f"try_cast({raw} AS DOUBLE)")}
        WHEN NOT (contains({raw}, '+') OR contains({raw}[11:], '-')) THEN try_cast({raw} AS TIMESTAMP)
        ELSE {zoned} END"""
    return f"coalesce({iso}, CASE WHEN {raw} <> '' THEN {_written_time(raw, style)} END)"


def evidence(counts: list[str], amounts: list[str], times: list[str]) -> dict[str, str]:
    """Aggregates that each find one value of the file that bears on its style."""

    def example(raws: list[str], pattern: str) -> str:
        found = (f"min({raw}) FILTER (regexp_matches({raw}, {sql.text(pattern)}))" for raw in raws)
        return f"coalesce({', '.join(found)})" if raws else "NULL"

    def decimal(mark: str, other: str) -> str:
        pattern = rf"\d[{mark}](\d{{1,2}}|\d{{4,}})\D*$|(\d{{4}}|[{other}]\d{{3}}|^\D*0)[{mark}]\d+\D*$"
        return example(counts + amounts, rf"{pattern}|\d([{other}]\d{{3}}){{2}}")

    return {
        "point": decimal(".", ","),
        "comma": decimal(",", "."),
        "count_with_dot": example(counts, r"^\s*[1-9]\d{0,2}\.\d{3}\s*$"),
        "fraction_if_point": example(counts, r"^\s*[1-9]\d{0,2}\.(00[1-9]|0[1-9]\d|[1-9]\d\d)\s*$"),
        "ungrouped": example(counts, r"^\s*\d{4,}\s*$"),
        "amount_with_comma": example(amounts, r"\d,\d{3}\D*$"),
        "numeric_date": example(times, _NUMERIC_DATE),
        "day_first": example(times, r"^\s*(1[3-9]|2\d|3[01])[/-](0?[1-9]|1[0-2])[/-]\d{2}"),
        "month_first": example(times, r"^\s*(0?[1-9]|1[0-2])[/-](1[3-9]|2\d|3[01])[/-]\d{2}"),
    }


def _plain(raw: str, decimal_mark: str | None) -> str:
    """`raw` without thousands marks, which count as such only in groups of three."""
    bare = f"regexp_replace({raw}, '{_PADDING}', '', 'g')"
    if decimal_mark is None:
        return bare
    group = "," if decimal_mark == "." else "."
    grouped = (
        rf"regexp_full_match({bare}, '-?[1-9]\d{{0,2}}([{group}]\d{{2,3}})*[{group}]\d{{3}}([{decimal_mark}]\d*)?')"
    )
    return f"replace(CASE WHEN {grouped} THEN replace({bare}, '{group}', '') ELSE {bare} END, '{decimal_mark}', '.')"


def _numeric_time(number: str) -> str:
    return f"""make_timestamp(try_cast(CASE
        WHEN {number} BETWEEN 1e9 AND 5e9 THEN {number} * 1e6
        WHEN {number} BETWEEN 1e12 AND 5e12 THEN {number} * 1e3
        WHEN {number} BETWEEN 1e15 AND 5e15 THEN {number}
        WHEN {number} BETWEEN 1e18 AND 5e18 THEN {number} / 1e3
        WHEN {number} BETWEEN 43000 AND 73000 THEN round(({number} - 25569) * 86400) * 1e6 END AS BIGINT))"""


def _written_time(raw: str, style: Style) -> str:
    def clock(group: int) -> str:
        return f"regexp_extract({raw}, '{_CLOCK}', {group})"

    # Dates with dots are day first wherever they are used.
    orders = ["%d.%m."] + {None: [], True: ["%d %m "], False: ["%m %d "]}[style.day_first]
    formats = [order + year for order in orders for year in ("%y", "%Y")] + _NAMED_DATES
    words = f"trim(regexp_replace(regexp_replace({raw}, '{_CLOCK}', ''), '[-/, ]+', ' ', 'g'))"
    year_first = f"try_strptime({words}, ['%Y %m %d', '%Y.%m.%d', '%Y%m%d'])"
    day = f"""CASE WHEN regexp_matches({raw}, '^\\s*\\d{{4}}') THEN {year_first}
        ELSE try_strptime({words}, [{", ".join(map(sql.text, formats))}]) END"""
    hour = f"try_cast({clock(1)} AS INT)"
    hour = f"CASE upper({clock(4)}) WHEN 'AM' THEN {hour} % 12 WHEN 'PM' THEN {hour} % 12 + 12 ELSE {hour} END"
    seconds = f"coalesce(nullif(replace({clock(3)}, ',', '.'), ''), '00')"
    of_day = f"coalesce(' ' || {hour} || ':' || {clock(2)} || ':' || {seconds} || {clock(5)}, '')"
    return f"make_timestamp(epoch_us(try_cast(strftime({day}, '%Y-%m-%d') || {of_day} AS TIMESTAMPTZ)))"
