"""One call can appear on several nested spans, so a span counts only if none below it has usage."""

from dataclasses import replace

from costlib import sql
from costlib.pricing.buckets import TOKENS
from costlib.readers.contract import Reading


def innermost(reading: Reading, *, trace: str, span: str, parent: str) -> Reading:
    links = {
        "_span": f"hash({trace}, {span})",
        "_parent": f"CASE WHEN {parent} <> '' AND {parent} <> {span} THEN hash({trace}, {parent}) END",
        "_used": f"{sql.total(reading.columns[bucket] for bucket in TOKENS if bucket in reading.columns)} > 0",
    }
    return replace(reading, columns={**reading.columns, **links}, left_out=_covered)


def _covered(spans: str) -> str:
    """The spans above one with usage, and the silent ones below one that counts. UNION ends any loop of parents."""
    return f"""WITH RECURSIVE
        used AS (SELECT _span, _parent FROM {spans} WHERE outcome >= 0 AND _used),
        above(span) AS (SELECT _parent FROM used UNION SELECT _parent FROM {spans} JOIN above ON _span = span),
        counted AS (SELECT _span FROM used ANTI JOIN above ON _span = span),
        below(span) AS (FROM counted UNION SELECT _span FROM {spans} JOIN below ON _parent = span)
        SELECT file_row_number FROM {spans} WHERE _span IN (FROM above) OR _parent IN (FROM below)"""
