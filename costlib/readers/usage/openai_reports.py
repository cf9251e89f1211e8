"""OpenAI's usage by time bucket: the dashboard's CSV and JSON export, and Usage API pages."""

from costlib import sql
from costlib.pricing.buckets import Bucket
from costlib.readers.contract import Format, Reading, ReadOptions, Series
from costlib.readers.intake.records import Node
from costlib.readers.intake.source import Source
from costlib.readers.usage.blocks import NO_TWELVE_HOUR_RATE
from costlib.readers.usage.rows import ANY_PROMPT, MORE_PAGES, usage_rows

_LABELS = {"project": "project_id", "user": "user_id", "api_key": "api_key_id", "api_source": "api_source"}
_SERIES = Series(name="openai", keys=("model", "tier", *(f"label_{label}" for label in _LABELS)))
_NO_TIER = "The export is not grouped by batch or service tier, so standard rates are assumed."


def _rows(page: Node, bucket: Node, result: Node, options: ReadOptions) -> Reading:
    start, requests = bucket.time("start_time"), result.count("num_model_requests")
    prompt, output = result.count("input_tokens"), result.count("output_tokens")
    lifetimes = [result.count("input_cache_write_30m_tokens"), result.count("input_cache_write_12h_tokens")]
    return usage_rows(
        page,
        options,
        {
            Bucket.INPUT: prompt,
            Bucket.CACHE_READ: result.count("input_cached_tokens"),
            Bucket.CACHE_WRITE: f"coalesce({result.count('input_cache_write_tokens')}, {sql.total(lifetimes)})",
            Bucket.INPUT_AUDIO: result.count("input_audio_tokens"),
            Bucket.INPUT_IMAGE: result.count("input_image_tokens"),
            Bucket.CACHE_READ_AUDIO: result.count("input_cached_audio_tokens"),
            Bucket.CACHE_READ_IMAGE: result.count("input_cached_image_tokens"),
            Bucket.OUTPUT: output,
            Bucket.OUTPUT_AUDIO: result.count("output_audio_tokens"),
            Bucket.OUTPUT_IMAGE: result.count("output_image_tokens"),
            Bucket.REQUESTS: requests,
        },
        time=start,
        # A quiet bucket has its times and nothing else.
        is_row=f"{result.text('num_model_requests', 'input_tokens', 'output_tokens', 'model', 'object')} IS NOT NULL",
        model=result.text("model"),
        provider="'openai'",
        tier=f"CASE WHEN {result.is_true('batch')} THEN 'batch' ELSE {result.text('service_tier')} END",
        seconds=f"epoch({bucket.time('end_time')} - {start})",
        prompt_limit=str(ANY_PROMPT),
        series=_SERIES,
        labels={label: result.text(column) for label, column in _LABELS.items()},
        notices={
            _NO_TIER: f"{result.text('batch', 'service_tier')} IS NULL",
            NO_TWELVE_HOUR_RATE: f"{lifetimes[1]} > 0",
            MORE_PAGES: page.is_true("has_more"),
        },
    )


def _pages(page: Node, options: ReadOptions) -> Reading:
    bucket = page.each("data") if page.records.source.sees("data") else page
    return _rows(page, bucket, bucket.each("results"), options)


def _is_export(source: Source) -> bool:
    quiet = len(source.columns) == 4 and source.has("start_time_iso")
    return source.has("start_time", "end_time") and (source.has("num_model_requests") or quiet)


def _is_pages(source: Source) -> bool:
    kinds = source.values("data.results.object") + source.values("results.object")
    counted = source.sees("data.results.num_model_requests", "results.num_model_requests")
    return counted or (source.sees("data.start_time") and all("usage" in str(kind) for kind in kinds))


EXPORT = Format("OpenAI usage export", _is_export, lambda row, options: _rows(row, row, row, options))
PAGES = Format("OpenAI usage report", _is_pages, _pages)
