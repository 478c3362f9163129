"""What the months show of each year, for the checks on yearly figures."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from carbon_core.arrays import Floats
from carbon_core.checks.grid import SeriesGrid, logarithm
from carbon_core.checks.monthly.periods import Periods

TELLING_MONTHS = 6
"""Fewer months say too little about their year."""


@dataclass(frozen=True)
class YearsInMonths:
    """Log changes on the year before, in the yearly grid's shape. NaN where a series has too few months."""

    change: Floats
    """With the steps of any breaks taken out."""
    from_breaks: Floats
    """What those steps add to it."""

    @classmethod
    def none(cls, grid: SeriesGrid) -> Self:
        unknown = np.broadcast_to(np.nan, grid.values.shape)
        return cls(unknown, unknown)

    @classmethod
    def of(cls, periods: Periods, steps: Mapping[int, float], grid: SeriesGrid) -> Self:
        """`steps` has the size of each break in logs, by the first entry after it."""
        as_given = _change(periods.value, periods, grid)
        if not steps:
            return cls(as_given, 0 * as_given)
        mended = periods.value.copy()
        for at, step in steps.items():
            mended[at : np.searchsorted(periods.row, periods.row[at], side="right")] *= np.exp(-step)
        change = _change(mended, periods, grid)
        return cls(change, as_given - change)


def _change(values: Floats, periods: Periods, grid: SeriesGrid) -> Floats:
    before = periods.a_year_before(values)
    shape = (len(periods.region), len(periods.years))
    cell, months = periods.row * shape[1] + periods.column, periods.months * np.isfinite(values + before)
    longest = np.zeros(shape[0] * shape[1], dtype=months.dtype)
    np.maximum.at(longest, cell, months)
    # A long year-to-date figure holds the shorter ones.
    counted = (months > 0) & ((longest[cell] < TELLING_MONTHS) | (months == longest[cell]))
    now, then, covered = (
        np.bincount(cell[counted], each[counted], len(longest)).astype(float).reshape(shape)
        for each in (values, before, months)
    )
    change = np.where(covered >= TELLING_MONTHS, logarithm(now) - logarithm(then), np.nan)

    by_series = pd.DataFrame(change, [periods.region, periods.indicator], periods.years)
    best = by_series.iloc[np.argsort(periods.source_rank, kind="stable")].groupby(level=[0, 1]).first()
    return best.reindex(
        pd.MultiIndex.from_arrays([grid.region, grid.indicator]), columns=grid.years
    ).to_numpy(float)
