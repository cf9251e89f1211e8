"""Tells which format each file is, and which files are read as one import."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import xxhash

from costlib.errors import InputError
from costlib.readers import usage
from costlib.readers.contract import Format
from costlib.readers.intake.opening import Unrecognised, members, open_source
from costlib.readers.intake.source import Source
from costlib.readers.usage.table import TABLE

FORMATS = [*usage.FORMATS, TABLE]


@dataclass(frozen=True)
class Batch:
    """The sources of one import."""

    name: str
    format: Format
    sources: list[Source] = field(default_factory=list)
    # Found in a folder, and not named by the user.
    found: bool = False

    @property
    def digest(self) -> str:
        digests = sorted(source.digest for source in self.sources)
        return digests[0] if len(digests) == 1 else xxhash.xxh3_128_hexdigest("".join(digests).encode())


def recognise(source: Source) -> Format:
    return next(format_ for format_ in FORMATS if format_.recognises(source))


def batches(path: Path, name: str, scratch: Path) -> tuple[list[Batch], list[str]]:
    """What there is to import at `path`, and a notice for each file in a folder that was passed over."""
    if not path.exists():
        raise InputError(f"{name}: no such file or folder.")

    def opened(member: tuple[Path, str]) -> Source | str:
        try:
            return open_source(*member, scratch)
        except Unrecognised as error:
            if member[1] == name:
                raise
            return str(error)

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(opened, members(path, name)))
    groups: dict[object, Batch] = {}
    for source in {result.digest: result for result in reversed(results) if isinstance(result, Source)}.values():
        format_ = recognise(source)
        together = format_.together and source.name != name
        batch = Batch(name if together else source.name, format_, found=source.name != name)
        groups.setdefault((format_, source.layout) if together else source, batch).sources.append(source)
    return sorted(groups.values(), key=lambda batch: batch.name), [r for r in results if isinstance(r, str)]
