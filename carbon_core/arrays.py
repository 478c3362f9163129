"""Operations on arrays whose last axis is the year. NaN is missing. Only `ahead` looks forward."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

FEW_REGIONS = 5


def ahead(values: Floats, years: int) -> Floats:
    """For each year, the value so many years later."""
    shifted = np.full_like(values, np.nan)
    shifted[..., : max(values.shape[-1] - years, 0)] = values[..., years:]
    return shifted


def earlier(values: Floats, years: int) -> Floats:
    """For each year, the value so many years before."""
    return ahead(values[..., ::-1], years)[..., ::-1]


def positive(values: Floats) -> Floats:
    return np.where(values > 0, values, np.nan)


def or_else(values: Floats, fallback: Floats | float = 0.0) -> Floats:
    return np.where(np.isnan(values), fallback, values)


def within(values: Floats, limit: float) -> Floats:
    return np.clip(values, -limit, limit)


def growth(values: Floats, years: int = 1) -> Floats:
    """The log change from each year to so many years later."""
    levels = np.log(positive(values))
    return ahead(levels, years) - levels


def carried(values: Floats, years: int) -> Floats:
    """Gaps filled with the last known value, for at most so many years."""
    for _ in range(years):
        values = or_else(values, earlier(values, 1))
    return values


def running_sum(values: Floats, memory: float) -> Floats:
    """The sum up to each year, in which a year counts `memory` times as much as the next."""
    sums = or_else(values)
    for year in range(1, values.shape[-1]):
        sums[..., year] += memory * sums[..., year - 1]
    return sums


def running_mean(values: Floats, memory: float, *, shrink: float = 0.0) -> Floats:
    """The mean that goes with `running_sum`, as if there were also `shrink` years of zeros."""
    return running_sum(values, memory) / positive(running_sum(np.isfinite(values) * 1.0, memory) + shrink)


def pool_median(values: Floats) -> Floats:
    """The median region in each year. Unlike numpy's, it does not warn of a year with no figures."""
    count, years = np.isfinite(values).sum(axis=0), np.arange(values.shape[1])
    ordered = np.sort(np.vstack([values, np.full(len(years), np.nan)]), axis=0)
    return (ordered[(count - 1) // 2, years] + ordered[count // 2, years]) / 2


def common_part(values: Floats) -> Floats:
    """What all regions share in each year: the median, shrunk toward 0 where there are few regions to tell."""
    regions = np.isfinite(values).sum(axis=0)
    return or_else(pool_median(values)) * regions / (regions + FEW_REGIONS)


def softly_within(values: Floats, limit: Floats | float) -> Floats:
    """Small values as they are, and large ones bent toward the limit."""
    return limit * np.tanh(values / limit)


def last_known(values: Floats) -> Ints:
    """The position of each region's last figure, or -1."""
    return np.where(np.isfinite(values), np.arange(values.shape[-1]), -1).max(axis=-1, initial=-1)


def first_seen(codes: np.ndarray, size: int) -> tuple[NDArray[np.int32], Ints]:
    """For codes under `size`: each code's number in the order of first appearance, and where those stand."""
    # Tables come in runs of equal labels, and only a run's start can be a first.
    starts = np.flatnonzero(np.r_[len(codes) > 0, codes[1:] != codes[:-1]])
    first_rows = np.full(size, len(codes))
    np.minimum.at(first_rows, codes[starts], starts)
    firsts = np.sort(first_rows[first_rows < len(codes)])
    return np.searchsorted(firsts, first_rows).astype(np.int32), firsts
