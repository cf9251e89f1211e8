"""The program that thins a share of the logs. It imports nothing of ours, so that it starts at once.

It reads a job from standard input: the `shape` of the fields to keep, the `marks` that a log has, the `paths`, and the
`target` for the copy. For each path it answers with the digest and the numbers of lines left out, or with null.
"""

import gc
import json
import os
import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import msgspec
import xxhash
from stringzilla import Str, Strs

_CHUNK = 2**18
# After so many lines with no usage, a file is taken to be something else.
_PATIENCE = 10_000
# Every other value is copied as it stands, for the reader to check.
_KINDS = {"timestamp": Annotated[datetime, msgspec.Meta(tz=True)], "usage": msgspec.Raw}
_NO_PASSES = msgspec.Raw(b"[]")


class _Output(msgspec.Struct, gc=False):
    output_tokens: Annotated[int, msgspec.Meta(ge=0)]
    iterations: msgspec.Raw = _NO_PASSES


_read_output = msgspec.json.Decoder(_Output).decode


def main() -> None:
    gc.disable()
    job = json.load(sys.stdin)
    with Path(job["target"]).open("wb") as copy:
        thinner = _Thinner(job["shape"], job["marks"], job["longest"], copy)
        json.dump([thinner.add(Path(path)) for path in job["paths"]], sys.stdout)


class _Thinner:
    def __init__(self, shape: dict[str, Any], marks: list[str], longest: int, copy: BinaryIO) -> None:
        self._decode, self._encode = msgspec.json.Decoder(_struct(shape)).decode, msgspec.json.Encoder().encode_lines
        self._marks = msgspec.json.Decoder(_struct(dict.fromkeys(marks))).decode
        self._longest, self._copy = longest, copy
        # Fresh memory for each chunk would take longer than reading it.
        self._buffer = bytearray(_CHUNK)
        self._digests: set[str] = set()

    def add(self, path: Path) -> tuple[str, int, int] | None:
        start, digest = self._copy.tell(), xxhash.xxh3_128()
        try:
            skipped, repeats = self._write(self._lines(path, digest.update))
        except (ValueError, TypeError, AttributeError, RecursionError, OSError):
            self._copy.truncate(self._copy.seek(start))
            return None
        if digest.hexdigest() in self._digests:
            self._copy.truncate(self._copy.seek(start))
            skipped = repeats = 0
        self._digests.add(digest.hexdigest())
        return digest.hexdigest(), skipped, repeats

    def _write(self, chunks: Iterator[Strs]) -> tuple[int, int]:
        """How many lines held no usage, and how many were repeats."""
        decode, skipped, repeats, is_log = self._decode, 0, 0, False
        for lines in chunks:
            wanted = [line for line in lines if b'"usage"' in line or _may_be_cut(line)]
            records = list(map(decode, wanted))
            used = [
                one for one in records if (one.message and one.message.usage) or (one.data and _has_message(one.data))
            ]
            is_log = is_log or (bool(used) and any(all(msgspec.structs.astuple(self._marks(line))) for line in wanted))
            kept = [line for line, following in pairwise(used) if not _is_superseded(line, following)] + used[-1:]
            if self._copy.write(self._encode(kept)) > self._longest:
                raise ValueError("a record may be too long for the copy")
            skipped, repeats = skipped + len(lines) - len(used), repeats + len(used) - len(kept)
            if skipped > _PATIENCE and not is_log:
                break
        if not is_log:
            raise ValueError("perhaps another format")
        return skipped, repeats

    def _lines(self, path: Path, see: Callable[[memoryview | bytes], None]) -> Iterator[Strs]:
        """As many whole lines as fit in the buffer, or else one long line."""
        view = memoryview(self._buffer)
        with path.open("rb") as log:
            while size := log.readinto(view):
                whole = self._buffer.rfind(b"\n", 0, size) + 1
                log.seek(whole - size, os.SEEK_CUR)
                lines = view[:whole] or log.readline(256 * _CHUNK)
                see(lines)
                yield Str(lines).split("\n", skip_empty=True)


def _struct(shape: dict[str, Any]) -> Any:
    kinds = {name: _struct(inner) | None if isinstance(inner, dict) else Any for name, inner in shape.items()}
    fields = [(name, _KINDS.get(name, kind), None) for name, kind in kinds.items()]
    return msgspec.defstruct("Fields", fields, omit_defaults=True, gc=False)


def _may_be_cut(line: Str) -> bool:
    """An answer that was cut off before its usage must fail to parse, and not pass for a line without any."""
    return not line.endswith(b"}") or b'"assistant"' in line[:2048]


def _has_message(progress: Any) -> bool:
    return bool(progress.message and progress.message.message)


def _is_superseded(line: Any, following: Any) -> bool:
    """Only where `ledger.duplicates` is sure to agree: the same message comes again with more output, or later."""
    one, other = line.message, following.message
    if not (one and other and one.id == other.id and one.id and one.model == other.model):
        return False
    if one.usage == other.usage:
        return bool(line.timestamp < following.timestamp)
    first, second = _read_output(one.usage), _read_output(other.usage)
    return first.output_tokens < second.output_tokens and first.iterations in (second.iterations, _NO_PASSES)


if __name__ == "__main__":
    main()
