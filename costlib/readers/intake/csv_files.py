"""A delimited file's separator and header, and the lines its records are on."""

import csv
import io
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from costlib.readers.intake.source import SAMPLE_RECORDS, Source

if TYPE_CHECKING:
    from _csv import Reader

MAX_LINE_BYTES = 8 * 2**20
_HEAD_CHARACTERS = 2**19
_TITLE_ROWS = 50
_WORD = re.compile(r"\s*[^\d\s+$€£.,-]")

csv.field_size_limit(MAX_LINE_BYTES)


def csv_source(path: Path, name: str, scratch: Path) -> Source:
    with path.open(encoding="utf_8", errors="replace", newline="") as file:
        head = file.read(_HEAD_CHARACTERS) + file.readline(_HEAD_CHARACTERS)
    delimiter = max(",;\t|", key=lambda mark: _regularity(head, mark))
    reader = _reader(head, delimiter)
    rows = [(reader.line_num, cells) for cells in islice(reader, SAMPLE_RECORDS + _TITLE_ROWS)]
    # The header is the first row with the most words: titles are shorter, and records hold numbers.
    words = [sum(bool(_WORD.match(cell)) for cell in cells) for _, cells in rows[:_TITLE_ROWS]]
    position = words.index(max(words))
    above = rows[position - 1][0] if position else 0
    header = tuple(" ".join(cell.split()) for cell in rows[position][1])
    return Source(
        name,
        _without_first_lines(path, above, scratch) if above else path,
        "csv",
        [dict(zip(header, map(str.strip, cells), strict=False)) for _, cells in rows[position + 1 :] if any(cells)],
        header=header,
        delimiter=delimiter,
        titles=tuple(tuple(cells) for _, cells in rows[:position]),
        header_line=above + 1,
    )


def record_lines(source: Source) -> Iterator[int]:
    """The line on which each record starts. Blank lines hold no record, and a quoted cell may span several."""
    with source.path.open(encoding="utf_8", errors="replace", newline="") as file:
        reader = csv.reader(file, delimiter=source.delimiter)
        next(reader)
        before = reader.line_num
        for cells in reader:
            if cells:
                yield source.header_line + before
            before = reader.line_num


def _reader(head: str, delimiter: str) -> "Reader":
    return csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)


def _regularity(head: str, delimiter: str) -> int:
    """How many separators fall in rows of the commonest width."""
    widths = Counter(len(cells) for cells in islice(_reader(head, delimiter), 2 * _TITLE_ROWS) if cells)
    return max(((width - 1) * rows for width, rows in widths.items()), default=0)


def _without_first_lines(path: Path, lines: int, scratch: Path) -> Path:
    target = scratch / uuid4().hex
    with path.open(encoding="utf_8", errors="replace") as original, target.open("w", encoding="utf_8") as copy:
        for _ in range(lines):
            original.readline()
        shutil.copyfileobj(original, copy)
    return target
