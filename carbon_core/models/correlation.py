"""Choose the series that move with CO2, by Pearson and Spearman correlation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.stats import rankdata

from carbon_core.arrays import Floats, Ints
from carbon_core.models.rolling_ridge import TRAINING_YEARS

STRONG = 0.6


class Correlation(NamedTuple):
    pearson: float
    spearman: float


def correlate(feature: Floats, target: Floats) -> Correlation:
    """Correlate over the positions where both are known. A constant or under three pairs gives 0."""
    known = np.isfinite(feature) & np.isfinite(target)
    x, y = feature[known], target[known]
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return Correlation(0.0, 0.0)
    return Correlation(*(float(np.corrcoef(a, b)[0, 1]) for a, b in ((x, y), rankdata([x, y], axis=1))))


@dataclass(frozen=True)
class Cases:
    """A summary of the one-year changes that a pooled model last learned from."""

    count: int
    first_year: int | None
    last_year: int | None
    features: dict[str, Correlation]

    @classmethod
    def of(cls, base_years: Ints, features: Mapping[str, Floats], target: Floats) -> Self:
        """The arrays have the shape (regions, base years)."""
        known = np.isfinite(target)
        known &= base_years > base_years[known.any(axis=0)].max(initial=0) - TRAINING_YEARS
        years = (base_years[known.any(axis=0)] + 1).tolist()
        correlations = {name: correlate(values[known], target[known]) for name, values in features.items()}
        return cls(int(known.sum()), min(years, default=None), max(years, default=None), correlations)


def strongly_correlated(
    features: Mapping[str, Floats], target: Floats, *, least: float = STRONG
) -> dict[str, Correlation]:
    """The features whose two correlations both reach `least`. Pass training rows only."""
    correlations = {name: correlate(values, target) for name, values in features.items()}
    return {name: both for name, both in correlations.items() if min(both) >= least}
