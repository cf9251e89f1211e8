"""The program that thins a share of the logs. It imports nothing of ours, so that it starts at once.

It reads a job from standard input: the `shape` of the fields to keep, the `marks` of a log, the `paths`, and the
`target` for the copy. For each path it answers with the digest and the numbers of lines left out, or with null.
"""

import gc
import json
import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import msgspec
import xxhash
from stringzilla import Str

_CHUNK = 2**18
# What `_without_repeats` compares. Every other value is copied as it stands, for the reader to check.
_COMPARED = {
    "timestamp": Annotated[datetime, msgspec.Meta(tz=True)],
    "output_tokens": Annotated[int, msgspec.Meta(ge=0)],
}


def main() -> None:
    gc.disable()
    job = json.load(sys.stdin)
    with Path(job["target"]).open("wb") as copy:
        thinner = _Thinner(job["shape"], job["marks"], job["longest"], copy)
        json.dump([thinner.add(Path(path)) for path in job["paths"]], sys.stdout)


class _Thinner:
    def __init__(self, shape: dict[str, Any], marks: list[str], longest: int, copy: BinaryIO) -> None:
        self._decode, self._encode = msgspec.json.Decoder(_struct(shape)).decode, msgspec.json.Encoder().encode_lines
        self._marks, self._longest, self._copy = marks, longest, copy
        # Fresh memory for each chunk would take longer than reading it.
        self._buffer = bytearray(_CHUNK)
        self._digests: set[str] = set()

    def add(self, path: Path) -> tuple[str, int, int] | None:
        start, digest = self._copy.tell(), xxhash.xxh3_128()
        try:
            skipped, repeats = self._write(self._lines(path, digest.update))
        except (ValueError, TypeError, AttributeError, RecursionError):
            self._copy.truncate(self._copy.seek(start))
            return None
        if digest.hexdigest() in self._digests:
            self._copy.truncate(self._copy.seek(start))
            skipped = repeats = 0
        self._digests.add(digest.hexdigest())
        return digest.hexdigest(), skipped, repeats

    def _write(self, chunks: Iterator[list[Str]]) -> tuple[int, int]:
        """How many lines held no usage, and how many were repeats."""
        decode, skipped, repeats, start = self._decode, 0, 0, self._copy.tell()
        for lines in chunks:
            # A line that is cut off must fail, even if the cut came before its usage.
            records = [decode(line) for line in lines if b'"usage"' in line or not line.endswith(b"}")]
            used = [record for record in records if record.data or (record.message and record.message.usage)]
            kept = _without_repeats(used)
            if self._copy.write(self._encode(kept)) > self._longest:
                raise ValueError("a record may be too long for the copy")
            skipped, repeats = skipped + len(lines) - len(used), repeats + len(used) - len(kept)
        if self._copy.tell() == start:
            raise ValueError("no usage, so perhaps another format")
        return skipped, repeats

    def _lines(self, path: Path, see: Callable[[memoryview | bytes], None]) -> Iterator[list[Str]]:
        view = memoryview(self._buffer)
        with path.open("rb") as log:
            size = log.readinto(view)
            if not all(mark in Str(view[:size]) for mark in self._marks):
                raise ValueError("another format")
            while size:
                whole = self._buffer.rfind(b"\n", 0, size) + 1
                last = bytes(view[whole:size]) + log.readline(256 * _CHUNK)
                see(view[:whole])
                see(last)
                yield [line for text in (view[:whole], last) for line in Str(text).split("\n", skip_empty=True)]
                size = log.readinto(view)


def _struct(shape: dict[str, Any]) -> Any:
    def kind(name: str, inner: object) -> Any:
        if isinstance(inner, dict):
            return _struct(inner) | None
        return msgspec.Raw if isinstance(inner, list) else _COMPARED.get(name, Any)

    fields = [(name, kind(name, inner), None) for name, inner in shape.items()]
    return msgspec.defstruct("Fields", fields, omit_defaults=True, gc=False)


def _without_repeats(records: list[Any]) -> list[Any]:
    """Drops a line only where the ledger is sure to: the next is the same, but no earlier and with no less output."""
    kept = records[:1]
    for record in records[1:]:
        earlier, later = kept[-1].message, record.message
        if earlier and later and earlier.id == later.id and later.id and kept[-1].timestamp <= record.timestamp:
            usage = earlier.usage
            output, usage.output_tokens = usage.output_tokens, later.usage.output_tokens
            if output <= usage.output_tokens and earlier == later:
                kept.pop()
            usage.output_tokens = output
        kept.append(record)
    return kept


if __name__ == "__main__":
    main()
