"""Any other CSV, JSON or Parquet table with token counts."""

from costlib import sql
from costlib.errors import Question
from costlib.pricing.buckets import Bucket
from costlib.pricing.rate import State
from costlib.readers.contract import ColumnMapping, Format, Reading, ReadOptions
from costlib.readers.intake.records import NULL, Node
from costlib.readers.intake.source import Source
from costlib.readers.usage import mapping as mappings
from costlib.readers.usage.blocks import ASSUMED_FIVE_MINUTES, REMAINDER
from costlib.readers.usage.rows import ANY_PROMPT, DAY, TABLE_IDS, Counts, refused, usage_rows

_INSIDE = "Cached tokens are taken to be inside input tokens. If they are extra, say so in the column mapping."
_EXTRA = "Some rows have more cached than input tokens, so theirs are taken to be extra."
_NO_CACHE = "The file has no cache column, so all input is priced as uncached."
_DAILY = "The rows have dates but no times, ids or request counts, so they are read as daily totals."


def mapping_for(source: Source, options: ReadOptions) -> ColumnMapping:
    return options.mapping or options.remembered.get(mappings.signature(source)) or mappings.guess(source)


def _read(row: Node, options: ReadOptions) -> Reading:
    source = row.records.source
    mapping = mapping_for(source, options)
    _require_counts(source, mapping)

    def column(role: str) -> list[str]:
        return [mapping.columns[role]] if role in mapping.columns else []

    counts, notices = _counts(row, mapping)
    dated = bool(column("time")) and not source.has_clock_times(mapping.columns["time"])
    # Midnight written out on every row is a day only where the rows are known to be totals.
    dated = dated and bool(column("requests") or ":" not in str(source.values(mapping.columns["time"])))
    daily_totals = dated and not column("request_id") and not column("requests")
    limit = str(ANY_PROMPT) if daily_totals else None
    if column("requests"):
        counts[Bucket.REQUESTS] = row.count(*column("requests"))
        limit = f"CASE WHEN {counts[Bucket.REQUESTS]} IS DISTINCT FROM 1 THEN {ANY_PROMPT} END"
    tier = row.text(*column("tier"))
    wanted = options.only_labels
    labels = [name for name in mapping.labels if wanted is None or mappings.label_of(name) in wanted]
    timed = column("latency_ms") and (wanted is None or "latency_ms" in wanted)
    return usage_rows(
        row,
        options,
        counts,
        time=row.time(*column("time")),
        model=row.raw(*column("model")),
        request_id=row.text(*column("request_id")),
        id_family=TABLE_IDS,
        provider=row.raw(*column("provider")),
        tier=f"CASE WHEN {row.is_true(*column('batch'))} THEN 'batch' ELSE {tier} END" if column("batch") else tier,
        states={State.REFUSED: refused(row.raw(*column("status")))} if column("status") else None,
        seconds=str(DAY) if dated else None,
        prompt_limit=limit,
        latency_ms=row.amount(*column("latency_ms"), sql_type="DOUBLE", lenient=True) if timed else None,
        reported_cost=row.amount(*column("cost"), lenient=True) if column("cost") else None,
        labels=mappings.labels_of(row, labels),
        notices=notices | ({_DAILY: "true"} if daily_totals else {}),
    )


def _require_counts(source: Source, mapping: ColumnMapping) -> None:
    if unknown := [name for name in [*mapping.columns.values(), *mapping.labels] if not source.has(name)]:
        raise Question(f"{source.name}: it has no column called {unknown[0]}.", "mapping")
    embeddings = all("embed" in str(name) for name in source.values(mapping.columns.get("model", "")) or [""])
    for role in ["input"] if embeddings else ["input", "output"]:
        if role not in mapping.columns:
            raise Question(f"{source.name}: no column of {role} tokens was found, such as {role}_tokens.", "mapping")


def _counts(row: Node, mapping: ColumnMapping) -> tuple[Counts, dict[str, str]]:
    """The counts, and the notices on how they were taken."""

    def count(role: str) -> str | None:
        if role in mapping.columns:
            return row.count(mapping.columns[role])
        # JSON has no header, so a cache count may first appear after the sample.
        if row.records.is_json and role in ("cache_read", "cache_write"):
            return row.count(*(name.replace(" ", "_") for name in mappings.roles()[role].names[:4]))
        return None

    given = {bucket: value for bucket in Bucket if (value := count(bucket.value)) and bucket is not Bucket.REQUESTS}
    counts = {Bucket.OUTPUT: f"try_cast({NULL} AS BIGINT)"} | given
    prompt, output, total = counts[Bucket.INPUT], counts[Bucket.OUTPUT], count("total")
    cached = sql.total(counts[bucket] for bucket in (Bucket.CACHE_READ, Bucket.CACHE_WRITE) if bucket in counts)
    notices = {_NO_CACHE: "true"} if "cache_read" not in mapping.columns else {}
    if mapping.cached_inside_input is None:
        proved = f" OR {total} = {prompt} + {cached} + {output}" if total else ""
        extra = f"coalesce({cached} > {prompt}{proved}, false)"
        notices |= {_INSIDE: f"{cached} > 0 AND NOT {extra}", _EXTRA: f"{cached} > {prompt}"}
    else:
        extra = str(not mapping.cached_inside_input)
    counts[Bucket.INPUT] = f"({prompt} + CASE WHEN {extra} THEN {cached} ELSE 0 END)"
    if reasoning := counts.get(Bucket.REASONING):
        proved = f" OR {total} = {counts[Bucket.INPUT]} + {output} + {reasoning}" if total else ""
        counts[Bucket.OUTPUT] = f"({output} + CASE WHEN {reasoning} > {output}{proved} THEN {reasoning} ELSE 0 END)"
    if total:
        notices[REMAINDER] = f"{total} > {counts[Bucket.INPUT]} + {counts[Bucket.OUTPUT]}"
    if Bucket.CACHE_WRITE in counts:
        notices[ASSUMED_FIVE_MINUTES] = f"{counts[Bucket.CACHE_WRITE]} > 0"
    return counts, notices


TABLE = Format("Table of usage", lambda source: True, _read, is_table=True)
