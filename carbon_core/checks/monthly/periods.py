"""Figures for parts of years in the order of time, each beside what its season leads one to expect."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from carbon_core.arrays import Bools, Floats, or_else
from carbon_core.catalogue.indicators import INDICATORS
from carbon_core.checks.grid import ECONOMY, IN_MONEY, SeriesIndex, logarithm, medians
from carbon_core.checks.phrases import Text
from carbon_core.checks.scorer import MT_PER_UNIT, Scorer
from carbon_core.prepare.months import MONTHS

FLOWS = tuple(name for name in INDICATORS if name not in ECONOMY or name in IN_MONEY)
"""The indicators that add up over a year."""
SEASON_YEARS = 3
"""A figure is compared with the same period in so many years on either side."""
NEARBY_FIGURES, CALM_GAP = 3, 0.5


class Periods(SeriesIndex):
    """Flat arrays with an entry for each figure, sorted by series and time. NaN is a figure ruled out."""

    def __init__(self, figures: pd.DataFrame, scorer: Scorer) -> None:
        super().__init__(figures)
        year, month, months = (figures[name].to_numpy(dtype=np.int16) for name in ("year", "month", "months"))
        self.order = np.lexsort((months, month, year, self.row_of_figure)).astype(np.int32)
        """Each entry's position in `figures`."""
        self.row = self.row_of_figure[self.order]
        self.year, self.month, self.months = year[self.order], month[self.order], months[self.order]
        self.value: Floats = figures["value"].to_numpy(dtype=float)[self.order]
        self.kept: Bools = figures["kept"].to_numpy(dtype=bool)[self.order]
        self.value[~np.isin(self.indicator, FLOWS)[self.row]] = np.nan

        self.years = np.unique(self.year).astype(np.int64)
        self.column = np.searchsorted(self.years, self.year).astype(np.int16)
        self.period = (self.month - 1) * MONTHS + self.months - 1
        """The same for the same part of every year, and under 144."""
        self._season = pd.factorize(self.row * MONTHS**2 + self.period)[0].astype(np.int32)
        # Leaving out the newest figure settles a tie between two units in favour of the older.
        is_newest = np.diff(self.row, append=-1) != 0
        self.usual_rate = self.by_series(np.where(is_newest, np.nan, self.value / self.months))
        """For each series, its median amount in a month."""
        self.expected = or_else(self._in_other_years(), self.usual_rate[self.row] * self.months)
        self.gap = logarithm(self.value) - logarithm(self.expected)
        self.usual_gap = self.by_series(np.abs(self.gap))
        """For each series."""

        size = np.array([scorer.size(region) for region in self.regions])[self.region_code]
        factor = np.array([MT_PER_UNIT[name] for name in self.indicator])
        by_share = size / np.where(self.usual_rate > 0, MONTHS * self.usual_rate, np.inf)
        floor = np.array([scorer.floor(region) for region in self.regions])[self.region_code]
        self.least_rate = floor / MONTHS / np.maximum(np.where(factor > 0, factor, by_share), 1e-300)
        """For each series, the least gap in a month that is worth a flag."""

    def by_series(self, values: Floats) -> Floats:
        """The median of each series."""
        return np.asarray(pd.Series(values).groupby(self.row).median(), dtype=np.float64)

    def a_year_before(self, values: Floats) -> Floats:
        """For each entry, the one among `values` for the same period of the year before."""
        follows = np.diff(self.years, prepend=0) == 1
        by_season = self._by_season(values)
        return np.where(follows[self.column], by_season[self._season, self.column - 1], np.nan)

    def runs(self, marks: np.ndarray) -> Iterator[tuple[int, int]]:
        """First and last entry of each stretch of one series whose `marks` are the same and not 0."""
        marked = np.flatnonzero(marks)
        ends = (np.diff(marked) > 1) | (np.diff(self.row[marked]) != 0) | (np.diff(marks[marked] * 1) != 0)
        for run in np.split(marked, np.flatnonzero(ends) + 1) if len(marked) else []:
            yield int(run[0]), int(run[-1])

    def sides(self, first: int, last: int) -> list[int]:
        """The entries of the same series just before and after a stretch, if they are sound and positive."""
        inside = [at for at in (first - 1, last + 1) if 0 <= at < len(self.row)]
        return [at for at in inside if self.row[at] == self.row[first] and self.value[at] > 0]

    def is_calm_around(self, first: int, last: int) -> bool:
        """Whether the figures on either side of a stretch keep close to their seasons."""
        nearby = np.r_[
            max(first - NEARBY_FIGURES, 0) : first, last + 1 : min(last + 1 + NEARBY_FIGURES, len(self.row))
        ]
        nearby = nearby[(self.row[nearby] == self.row[first]) & ~np.isnan(self.value[nearby])]
        return len(nearby) > 0 and bool(or_else(np.abs(self.gap[nearby]), np.inf).max() < CALM_GAP)

    def same_period(self, at: int, row: int) -> int | None:
        """The entry of another series for the period of entry `at`."""
        first, stop = np.searchsorted(self.row, [row, row + 1])
        same = (self.year[first:stop] == self.year[at]) & (self.period[first:stop] == self.period[at])
        return int(first + same.argmax()) if same.any() else None

    def _by_season(self, values: Floats) -> Floats:
        dense = np.full((self._season.max() + 1, len(self.years)), np.nan)
        dense[self._season, self.column] = values
        return dense

    def _in_other_years(self) -> Floats:
        dense = self._by_season(self.value)
        expected = np.empty_like(dense)
        for column, year in enumerate(self.years):
            expected[:, column] = medians(
                dense[:, (self.years != year) & (abs(self.years - year) <= SEASON_YEARS)]
            )
        return expected[self._season, self.column]


@dataclass(frozen=True)
class PeriodFault:
    """Entries `first` to `last` of `Periods`, told by the first of them."""

    kind: str
    first: int
    last: int
    expected: float
    predicate: Text
    """Completes a sentence that begins with the region, the period and the indicator."""
    rules_out: bool = True
