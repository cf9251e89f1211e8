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
_GLANCE = 2**14
_FEWEST_LETTERS = 6


class Spelling(Enum):
    """How the files spell the keys of an object."""

    EXACT = auto()
    # In JSON that a string or cell holds, quotes are escaped, by .NET as \u0022. Keys may differ in case or have dots.
    LOOSE = auto()
    # An exact key that is not plainly followed by an object or null.
    NO_OBJECT = auto()


@dataclass(frozen=True)
class Word:
    """A key or a value in JSON."""

    text: str
    spelling: Spelling = Spelling.EXACT

    def pattern(self, letters: int | None) -> bytes:
        """Matches the word, or anything that begins with so many of its letters."""
        if self.spelling is Spelling.NO_OBJECT:
            return rf'"{self.text}"(: ?[^ {{n]|:  |\s)'.encode()
        if self.spelling is Spelling.EXACT:
            return (f'"{self.text[:letters]}' if letters else f'"{self.text}"').encode()
        return rf'(?i)(?:"|\\u0022){self.text[:letters].replace("_", "[_.]")}'.encode()


def absent(words: Collection[Word], paths: Sequence[Path]) -> frozenset[Word]:
    stretches = [(path, start) for path in paths for start in range(0, path.stat().st_size, _STRETCH)]
    sample = next(_chunks(stretches), b"")[:_GLANCE]
    unseen = [word for word in words if _PLAIN.fullmatch(word.text) and not re.search(word.pattern(None), sample)]
    with ThreadPoolExecutor(_WORKERS) as pool:
        shares = (stretches[worker::_WORKERS] for worker in range(_WORKERS))
        return frozenset(unseen).intersection(*pool.map(partial(_missing, _beginnings(unseen, sample)), shares))


def _missing(letters: dict[Word, int | None], stretches: list[tuple[Path, int]]) -> frozenset[Word]:
    search = None
    for chunk in _chunks(stretches):
        while letters and (found := (search := search or _Search(letters)).found_in(chunk)):
            # Every match slows the search, so it goes on without the words found, and with the rest of those begun.
            letters = {word: None if word in found else n for word, n in letters.items() if n or word not in found}
            search = None
        if not letters:
            break
    return frozenset(letters)


def _beginnings(words: list[Word], sample: bytes) -> dict[Word, int | None]:
    """How many letters tell each word from the sample's. The search goes by endings, and most words end in "tokens"."""
    text = sample.decode("latin-1").lower().replace(".", "_")

    def telling(word: str) -> int | None:
        return next((n for n in range(_FEWEST_LETTERS, len(word)) if f'"{word[:n]}' not in text), None)

    return {word: telling(word.text.lower()) for word in words}


def _chunks(stretches: list[tuple[Path, int]]) -> Iterator[bytes]:
    """Each runs a little into the next, so that no word is cut."""
    for path, start in stretches:
        with path.open("rb", buffering=0) as file:
            for place in range(start, min(start + _STRETCH, path.stat().st_size), _CHUNK):
                file.seek(place)
                yield file.read(_CHUNK + _OVERLAP)


class _Search:
    def __init__(self, letters: dict[Word, int | None]) -> None:
        self._words, self._database = list(letters), hyperscan.Database()
        patterns = [word.pattern(n) for word, n in letters.items()]
        self._database.compile(patterns, ids=list(range(len(patterns))), flags=hyperscan.HS_FLAG_SINGLEMATCH)

    def found_in(self, text: bytes) -> set[Word]:
        found: set[Word] = set()
        self._database.scan(text, lambda index, *_: found.add(self._words[index]))
        return found
