"""The nearest smaller size of the same shape that takes fewer tokens."""

from bisect import bisect_left
from dataclasses import dataclass

from costlib.planning.images.count import Refused
from costlib.planning.images.formulas import Formula
from costlib.planning.images.geometry import Size


@dataclass(frozen=True)
class Smaller:
    size: Size
    tokens: int


def smaller_size(formula: Formula, size: Size) -> Smaller | None:
    """None where no smaller size saves anything."""
    if formula.kind == "shape grid":
        # Only the shape counts, so any saving would come from distorting it.
        return None
    now = formula.work(size)

    def saves_nothing(long_side: int) -> bool:
        try:
            return formula.work(size.fit(long_side)).tokens >= now.tokens
        except Refused:
            return False

    # Below the size that the provider resizes to, tokens only fall with size.
    sides = range(1, min(max(size), max(now.layout.size if now.layout else size)) + 1)
    longest = bisect_left(sides, True, key=saves_nothing)
    try:
        return Smaller(size.fit(longest), formula.work(size.fit(longest)).tokens) if longest else None
    except Refused:
        return None
