"""95% intervals. The bootstrap is seeded, so the same data always gives the same range."""

from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

CONFIDENCE = 0.95
RESAMPLES = 2000
# Sums of random groups resample like their members, so a larger sample is best summed into this many groups first.
ENOUGH_UNITS = 500
# Stands in for a division by zero, which SciPy's quantiles cannot take.
_UNBOUNDED = 1e100


class Interval(NamedTuple):
    low: Decimal
    # None where the data sets no upper bound.
    high: Decimal | None


def wilson(successes: int, trials: int) -> Interval:
    from scipy.stats import binomtest

    low, high = binomtest(successes, trials).proportion_ci(CONFIDENCE, method="wilson")
    return Interval(_decimal(low), _decimal(high))


def bootstrap(statistic: Callable[..., Any], *samples: "ArrayLike") -> Interval | None:
    """The percentile interval of `statistic`, which is given the sum of each sample. None for fewer than two units.

    The samples have one value for each unit, such as a task's cost and its success, and are resampled together.
    """
    import numpy as np
    from scipy import stats

    def of_sums(*resamples: Any, axis: int) -> Any:
        with np.errstate(divide="ignore", invalid="ignore"):
            values = statistic(*(resample.sum(axis) for resample in resamples))
        return np.nan_to_num(values, nan=_UNBOUNDED, posinf=_UNBOUNDED, neginf=-_UNBOUNDED)

    arrays = [np.asarray(sample, float) for sample in samples]
    if len(arrays[0]) < 2:
        return None
    low, high = stats.bootstrap(
        arrays,
        of_sums,
        n_resamples=RESAMPLES,
        batch=200,
        paired=True,
        confidence_level=CONFIDENCE,
        method="percentile",
        rng=0,
    ).confidence_interval
    return Interval(_decimal(low), _decimal(high) if high < _UNBOUNDED**0.5 else None)


def ratio_interval(numerators: "ArrayLike", denominators: "ArrayLike") -> Interval | None:
    """For one sum over another, such as cost over successes."""
    return bootstrap(lambda numerator, denominator: numerator / denominator, numerators, denominators)


def _decimal(number: float) -> Decimal:
    return Decimal(f"{number:.6g}")
