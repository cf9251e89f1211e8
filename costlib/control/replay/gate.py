"""Which requests a limit blocks, found a period at a time and never a request at a time.

A request that ends before its period's limit is reached also started before then, so it was admitted. The moment at
which the limit is reached therefore follows from a running total, and every later start in the period is blocked.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from costlib.control.replay.resets import Integers

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Gate:
    """Requests in the order of their start, what each takes from the pool, and the pool's resets."""

    start: Integers
    end: Integers
    amounts: Integers
    resets: Integers

    @cached_property
    def by_end(self) -> Integers:
        return np.argsort(self.end, kind="stable")

    @cached_property
    def ends(self) -> Integers:
        return self.end[self.by_end]

    @cached_property
    def first_end(self) -> Integers:
        """For each period, the place in `by_end` of the first request that counts in it."""
        return np.searchsorted(self.ends, self.resets)

    @cached_property
    def first_start(self) -> Integers:
        return np.searchsorted(self.start, self.resets)

    @cached_property
    def demand(self) -> Integers:
        """What each period would use if nothing were blocked."""
        return np.diff(running_total(self.amounts[self.by_end])[self.first_end])

    def blocked(self, limit: int) -> Mask:
        blocked = np.zeros(len(self.start), np.bool_)
        # Periods go in order, since a request blocked in one does not count in the next.
        for period in np.flatnonzero(self.demand >= limit):
            counted = self.by_end[self.first_end[period] : self.first_end[period + 1]]
            reached = np.cumsum(self.amounts[counted] * ~blocked[counted]).searchsorted(limit)
            if reached < len(counted):
                last = counted[reached]
                blocked[max(self.start.searchsorted(self.end[last]), last + 1) : self.first_start[period + 1]] = True
        return blocked

    def smallest_limit(self, most_blocked: int, step: int = 1) -> int:
        """The least multiple of `step` that blocks at most `most_blocked` requests, by bisection."""
        fails, passes = 0, int(self.demand.max()) // step + 1
        while passes - fails > 1:
            middle = (fails + passes) // 2
            enough = np.count_nonzero(self.blocked(middle * step)) <= most_blocked
            fails, passes = (fails, middle) if enough else (middle, passes)
        return passes * step


def running_total(amounts: Integers) -> Integers:
    """Starts at 0, so that the total of `amounts[a:b]` is the difference of the items at b and a."""
    return np.concatenate(([0], np.cumsum(amounts)))
