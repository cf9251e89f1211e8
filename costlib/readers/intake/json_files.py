"""A JSON file's layout, and the lines its records are on."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from costlib.readers.intake.source import SAMPLE_RECORDS, Layout, Source

_HEAD_BYTES = 2**18
_LINE_BYTES = 16 * 2**20


def json_source(path: Path, name: str) -> Source | None:
    """None if the text only looks like JSON at its first character."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES) + file.readline(_LINE_BYTES)
    lines = [line for line in head.split(b"\n", SAMPLE_RECORDS)[:SAMPLE_RECORDS] if line.strip()]
    layout: Layout
    if head.lstrip().startswith(b"["):
        layout, sample, longest = "json array", _parsed(head) or [], _LINE_BYTES
    elif any(line.startswith(b"{") and line.rstrip().endswith(b"}") for line in lines[:3]):
        layout, sample, longest = "json lines", [_parsed(line) for line in lines], _LINE_BYTES
    else:
        layout, sample, longest = "json", [_parsed(head)], size
    records = [record for record in sample[:SAMPLE_RECORDS] if isinstance(record, dict)]
    return Source(name, path, layout, records, record_bytes=min(longest, size)) if records else None


def record_lines(source: Source) -> Iterator[int]:
    """The line of each record, or where records are not one a line, its position."""
    if source.layout != "json lines":
        yield from count(1)
    with source.path.open("rb") as file:
        yield from (number for number, line in enumerate(file, 1) if not line.isspace())


def _parsed(text: bytes) -> Any:
    try:
        return from_json(text, allow_partial=True)
    except ValueError:
        return None
