"""Every source's yearly figures as one dense array, with what the checks ask about them."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from carbon_core.arrays import Bools, Floats, Ints, last_known, or_else
from carbon_core.catalogue.indicators import (
    INDICATORS,
    MONEY,
    Role,
    parts_by_fuel,
    parts_by_sector,
    with_role,
)

TOTALS = tuple(
    name
    for name, each in INDICATORS.items()
    if each.role in (Role.EMISSIONS, Role.ELECTRICITY) and not (each.fuel_part_of or each.sector_part_of)
)
"""The totals of CO2 and electricity."""
ECONOMY = with_role(Role.ECONOMY)
NEVER_LEAP = (*TOTALS, *ECONOMY)
"""The series that stand for a whole economy."""
IN_MONEY = tuple(name for name, each in INDICATORS.items() if each.dimension == MONEY)
"""Sources differ in currency and price base, so only the changes of these can be compared."""
SPLITS = tuple(
    (total, parts)
    for total in INDICATORS
    for parts in (parts_by_fuel(total), parts_by_sector(total))
    if parts
)
"""Each total with its parts, once for each way of dividing it."""
SPLIT_OF = {part: (total, parts) for total, parts in SPLITS for part in parts}
TREND_YEARS = 5
_CODES = {name: code for code, name in enumerate(INDICATORS)}


class SeriesIndex:
    """A row for each series: a region, an indicator and a source."""

    def __init__(self, figures: pd.DataFrame) -> None:
        region_codes, regions = pd.factorize(figures["region"], sort=True)
        source_codes, sources = pd.factorize(figures["source"], sort=True)
        indicator_codes = pd.Index(list(INDICATORS)).get_indexer(pd.Index(figures["indicator"]))
        shape = (len(regions), len(sources), len(INDICATORS))
        flat = np.ravel_multi_index((region_codes, source_codes, indicator_codes), shape)
        rows, series = pd.factorize(flat, sort=True)
        self.row_of_figure = rows.astype(np.int32)
        self.region_code, self.source_code, indicator_code = np.unravel_index(series, shape)
        self.regions = np.asarray(regions, dtype=object)
        self.sources = np.asarray(sources, dtype=object)
        self.region, self.source = self.regions[self.region_code], self.sources[self.source_code]
        self.indicator = np.array(list(INDICATORS), dtype=object)[indicator_code]
        self.source_rank = np.zeros(len(series), dtype=np.int64)
        self.source_rank[self.row_of_figure] = figures["source_rank"].to_numpy(dtype=np.int64)
        self._row = np.full(shape, -1)
        self._row.flat[series] = np.arange(len(series))

    def series(self, row: int) -> tuple[str, str, str]:
        return self.region[row], self.indicator[row], self.source[row]

    def rows_of(self, *indicators: str) -> Ints:
        rows = self._row[:, :, [_CODES[name] for name in indicators]]
        return np.sort(rows[rows >= 0])

    def beside(self, rows: Ints | int, indicator: str) -> Ints:
        """The row of `indicator` in the same region and source as each of `rows`, or -1."""
        return self._row[self.region_code[rows], self.source_code[rows], _CODES[indicator]]

    def in_region(self, row: int, *indicators: str) -> list[int]:
        """The other rows of these indicators in the region of `row`, from any source."""
        found = self._row[self.region_code[row]][:, [_CODES[name] for name in indicators]]
        return [other for other in found.ravel().tolist() if other not in (-1, row)]

    def rivals(self, row: int) -> list[int]:
        """The rows in which other sources give the region and indicator of `row`."""
        return self.in_region(row, self.indicator[row])

    def source_if_rivalled(self, row: int) -> str | None:
        """A message names the source only where there is more than one."""
        return self.source[row] if self.rivals(row) else None

    @cached_property
    def rival_pairs(self) -> tuple[Ints, Ints]:
        """Each two rows that give the same region and indicator: the better source's, and the other's."""
        one, other = (self._row[:, sources].ravel() for sources in np.triu_indices(len(self.sources), 1))
        both = (one >= 0) & (other >= 0)
        one, other = one[both], other[both]
        is_better = self.source_rank[one] < self.source_rank[other]
        return np.where(is_better, one, other), np.where(is_better, other, one)


class SeriesGrid(SeriesIndex):
    """A row for each series and a column for each year; NaN is missing."""

    COLUMNS: ClassVar = ["region", "indicator", "source", "source_rank", "year", "value", "kept"]

    def __init__(self, figures: pd.DataFrame) -> None:
        super().__init__(figures)
        year = figures["year"].to_numpy(dtype=np.int64)
        self.years = np.arange(year.min(), year.max() + 1) if len(year) else year
        self.cells = (self.row_of_figure, np.searchsorted(self.years, year))
        """Where each row of `figures` lies."""
        self.values: Floats = self._spread(figures["value"], np.nan)
        self.kept: Bools = self._spread(figures["kept"], False)

    def _spread(self, column: pd.Series, blank: float | bool) -> NDArray:
        dense = np.full((len(self.region), len(self.years)), blank)
        dense[self.cells] = column.to_numpy(dtype=dense.dtype)
        return dense

    @cached_property
    def served(self) -> Bools:
        """Whether no better source has the figure. Ask once all unusable figures are out of the grid."""
        served, (better, other) = ~np.isnan(self.values), self.rival_pairs
        np.logical_and.at(served, other, np.isnan(self.values[better]))
        return served

    def values_beside(self, rows: Ints | int, indicator: str) -> Floats:
        found = self.beside(rows, indicator)
        return np.where((found >= 0)[..., None], self.values[found], np.nan)

    def remainder(self, rows: Ints | int, total: str, parts: tuple[str, ...]) -> Floats:
        """What the known `parts` leave of `total`, in the same region and source as each of `rows`."""
        summed = np.nansum([self.values_beside(rows, part) for part in parts], axis=0)
        return self.values_beside(rows, total) - summed

    def base_columns(self) -> Ints:
        """For each row, the column of its region's last CO2 in any source, or -1."""
        rows, last = self.rows_of("co2"), np.full(len(self.regions), -1)
        np.maximum.at(last, self.region_code[rows], last_known(self.values[rows]))
        return last[self.region_code]


def runs(mask: Bools) -> Iterator[tuple[int, int, int]]:
    """Row, first column and last column of each stretch of True."""
    edges = np.diff(mask.astype(np.int8), axis=1, prepend=np.int8(0), append=np.int8(0))
    rows, firsts = np.nonzero(edges == 1)
    lasts = np.nonzero(edges == -1)[1] - 1
    return zip(rows.tolist(), firsts.tolist(), lasts.tolist(), strict=True)


def logarithm(values: Floats) -> Floats:
    """NaN where a value is not positive."""
    return np.log(np.where(values > 0, values, np.nan))


def yearly_steps(values: Floats) -> Floats:
    """The log change into each year from the one before."""
    return np.diff(logarithm(values), axis=-1, prepend=np.nan)


def recent_trend(steps: Floats) -> Floats:
    """The median of the last few yearly steps, or 0 where none is known."""
    return or_else(medians(steps[..., -TREND_YEARS:]))


def medians(values: Floats) -> Floats:
    """The median of the known values along the last axis; NaN, and no warning, where there are none."""
    if not values.shape[-1]:
        return np.full(values.shape[:-1], np.nan)
    ordered, known = np.sort(values, axis=-1), (~np.isnan(values)).sum(axis=-1, keepdims=True)
    low, high = (np.take_along_axis(ordered, middle, axis=-1) for middle in ((known - 1) // 2, known // 2))
    return (low + high)[..., 0] / 2
