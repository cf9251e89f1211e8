"""Which words are nowhere in some files. A field that no record has need not be parsed, which often halves the time."""

import re
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path

import hyperscan

from costlib.readers.intake.limits import MB

# A chunk stays in the processor's cache, and a stretch is one worker's turn.
_CHUNK = MB // 4
_STRETCH = 16 * MB
_WORKERS = 2
# JSON may write any other character as an escape, so a word that has one is never ruled out.
_PLAIN = re.compile(r"[A-Za-z0-9_-]{1,200}")
_OVERLAP = 256


class Spelling(Enum):
    """How the files spell the keys of an object."""

    EXACT = auto()
    # In JSON that a string or cell holds, quotes are escaped, by .NET as \u0022. Keys may differ in case or have dots.
    LOOSE = auto()


@dataclass(frozen=True)
class Word:
    """A key or a value in JSON."""

    text: str
    spelling: Spelling = Spelling.EXACT

    @property
    def pattern(self) -> bytes:
        loose = rf'(?i)(?:"|\\u0022){self.text.replace("_", "[_.]")}'
        return (f'"{self.text}"' if self.spelling is Spelling.EXACT else loose).encode()


def absent(words: Collection[Word], paths: Sequence[Path]) -> frozenset[Word]:
    stretches = [(path, start) for path in paths for start in range(0, path.stat().st_size, _STRETCH)]
    plain = frozenset(word for word in words if _PLAIN.fullmatch(word.text))
    with ThreadPoolExecutor(_WORKERS) as pool:
        shares = (stretches[worker::_WORKERS] for worker in range(_WORKERS))
        return plain.intersection(*pool.map(partial(_missing, plain), shares))


def _missing(words: frozenset[Word], stretches: list[tuple[Path, int]]) -> frozenset[Word]:
    search = None
    for chunk in _chunks(stretches):
        if not words:
            break
        search = search or _Search(list(words))
        if found := search.found_in(chunk):
            # Every match slows the search, so it goes on without the words that it has found.
            words, search = words - found, None
    return words


def _chunks(stretches: list[tuple[Path, int]]) -> Iterator[bytes]:
    """Each runs a little into the next, so that no word is cut."""
    for path, start in stretches:
        with path.open("rb", buffering=0) as file:
            for place in range(start, min(start + _STRETCH, path.stat().st_size), _CHUNK):
                file.seek(place)
                yield file.read(_CHUNK + _OVERLAP)


class _Search:
    def __init__(self, words: list[Word]) -> None:
        self._words, self._database = words, hyperscan.Database()
        patterns = [word.pattern for word in words]
        self._database.compile(patterns, ids=list(range(len(words))), flags=hyperscan.HS_FLAG_SINGLEMATCH)

    def found_in(self, text: bytes) -> set[Word]:
        found: set[Word] = set()
        self._database.scan(text, lambda index, *_: found.add(self._words[index]))
        return found
