"""From a path to its sources: folders and gzip opened, text decoded, the layout told from the content."""

import gzip
import json
import shutil
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import duckdb
import xxhash

from costlib import sql
from costlib.errors import InputError
from costlib.readers.intake.csv_files import csv_source
from costlib.readers.intake.json_files import json_source
from costlib.readers.intake.source import SAMPLE_RECORDS, Source

_CHUNK = 2**20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class Unrecognised(InputError):
    """Not a file of ours. Named on its own it is refused; inside a folder it is passed over."""


def members(path: Path, name: str) -> Iterator[tuple[Path, str]]:
    """The files at `path`, each with the name to show for it."""
    if not path.is_dir():
        yield path, name
        return
    for file in sorted(path.rglob("*")):
        if file.is_file() and not file.name.startswith("."):
            yield file, f"{name}/{file.relative_to(path).as_posix()}"


def open_source(path: Path, name: str, scratch: Path) -> Source:
    with path.open("rb") as file:
        magic = file.read(4)
    if magic.startswith(b"\x1f\x8b"):
        return open_source(_gunzipped(path, name, scratch), name, scratch)
    digest, accented = _fingerprint(path)
    if magic == b"PAR1":
        return replace(_parquet_source(path, name), digest=digest)
    path = _as_utf8(path, name, accented, scratch)
    with path.open("rb") as file:
        start = file.read(4096).lstrip()
    if not start:
        raise Unrecognised(f"{name}: the file is empty.")
    source = json_source(path, name) if start[:1] in b"{[" else None
    return replace(source or csv_source(path, name, scratch), digest=digest)


def _gunzipped(path: Path, name: str, scratch: Path) -> Path:
    target = scratch / uuid4().hex
    try:
        with gzip.open(path) as packed, target.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked, _CHUNK)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name}: the gzip file is truncated or damaged.") from error
    return target


def _fingerprint(path: Path) -> tuple[str, bytes]:
    """The digest of the bytes, and the first lines that are not plain ASCII, wherever they are."""
    digest, accented = xxhash.xxh3_128(), b""
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            if not accented and not chunk.isascii():
                chunk += file.readline(_CHUNK)
                accented = chunk
            digest.update(chunk)
    return digest.hexdigest(), accented


def _as_utf8(path: Path, name: str, accented: bytes, scratch: Path) -> Path:
    if not accented:
        return path
    from charset_normalizer import from_bytes

    match = from_bytes(accented, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    if match is None:
        raise Unrecognised(f"{name}: not a text, Excel or Parquet file.")
    if match.encoding == "utf_8" and not match.bom:
        return path
    target = scratch / uuid4().hex
    encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    with path.open(encoding=encoding, errors="replace") as original, target.open("w", encoding="utf_8") as copy:
        shutil.copyfileobj(original, copy, _CHUNK)
    return target


def _parquet_source(path: Path, name: str) -> Source:
    scan = f"read_parquet({sql.files([path])}, hive_partitioning = false)"
    try:
        with duckdb.connect() as connection:
            types = {column: kind for column, kind, *_ in connection.sql(f"DESCRIBE FROM {scan}").fetchall()}
            rows = connection.sql(f"SELECT to_json(t) FROM {scan} t LIMIT {SAMPLE_RECORDS}").fetchall()
    except duckdb.Error as error:
        raise InputError(f"{name}: the Parquet file is truncated or damaged.") from error
    return Source(name, path, "parquet", [json.loads(row) for (row,) in rows], types=types)
