"""A newest year that holds only some of its months."""

import math

import numpy as np
import pandas as pd

from carbon_core.arrays import Bools, Ints, ahead, last_known, or_else
from carbon_core.catalogue.indicators import INDICATORS
from carbon_core.checks.grid import IN_MONEY, SeriesGrid, medians, recent_trend, yearly_steps
from carbon_core.checks.phrases import Text
from carbon_core.checks.screening.falls import LEAST_FALL, ROLES, Falls
from carbon_core.checks.screening.fault import Fault, Screened, beside_its_years
from carbon_core.checks.stretch import STEADY, Stretch
from carbon_core.prepare.scope import ESTIMATE_YEARS

RECORD_YEARS = 10
LEAST_SPREAD, SPREAD_WITH_NO_RECORD = 0.01, 0.05
MEDIAN_OF_NORMAL_SIZES = 0.6745
_ROLE_OF = {name: ROLES.tolist().index(each.role) for name, each in INDICATORS.items() if each.role in ROLES}

PART_YEAR = Text(
    "is {observed}, {comparison}: probably a part year, of about {months} month{plural}",
    "为{observed}，{comparison}，可能不是全年数据，只含约{months}个月",
)


def part_years(screened: Screened) -> list[Fault]:
    grid, faults = screened.grid, []
    role = np.array([_ROLE_OF.get(name, -1) for name in grid.indicator], dtype=np.int64)
    last = last_known(grid.values)
    for source in range(len(grid.sources)):
        rows = np.flatnonzero((role >= 0) & (grid.source_code == source))
        earliest = max(last[rows].max(initial=0) - ESTIMATE_YEARS, 1)
        for column in np.unique(last[rows][last[rows] >= earliest]).tolist():
            months = _months_held(screened, rows, role[rows], column)
            # A region whose series all go on had a bad year, not an unfinished one.
            ending = grid.region_code[rows[(months > 0) & (last[rows] == column)]]
            short = (months > 0) & np.isin(grid.region_code[rows], ending) & (grid.values[rows, column] > 0)
            short &= ~(yearly_steps(grid.values[rows, column - 1 : column + 1])[:, 1] > STEADY)
            held = dict(zip(rows[short].tolist(), months[short].tolist(), strict=True))
            held |= _money_that_fell_too(held, column, grid)
            faults += [_fault(screened, row, column, months) for row, months in held.items()]
    return faults


def _months_held(screened: Screened, rows: Ints, roles: Ints, column: int) -> Ints:
    """For each of a source's `rows`, how many months the year holds, or 0 if it is whole."""
    grid, scorer = screened.grid, screened.scorer
    steps = yearly_steps(grid.values[rows, max(column - RECORD_YEARS - 1, 0) : column + 1])
    is_large = grid.values[rows, column - 1] * scorer.mt_per_unit[rows] >= scorer.floor_mt[rows]
    telling = is_large & ~np.isnan(steps[:, -1])
    change, record = steps[telling, -1], steps[telling, :-1]
    fell = change < -LEAST_FALL
    if not fell.any():
        return np.zeros(len(rows), dtype=np.int64)

    scatter = or_else(medians(np.abs(record - medians(record)[:, None]))) / MEDIAN_OF_NORMAL_SIZES
    inexperience = SPREAD_WITH_NO_RECORD / (1 + np.isfinite(record).sum(axis=1))
    trend = recent_trend(record)
    expected = or_else(screened.change_told_elsewhere(column)[rows[telling]], trend)
    regions, region = np.unique(grid.region_code[rows[telling]], return_inverse=True)
    spread = np.hypot(np.maximum(scatter, LEAST_SPREAD), inexperience)
    falls = Falls(change, change - expected, spread, region, roles[telling])

    is_kept = np.isin(regions, regions[region[fell & grid.kept[rows[telling], column]]])
    # A part year is made up for in the next one, in the series that have it.
    following = ahead(yearly_steps(grid.values[rows[telling], column : column + 2]), 1)[:, 0]
    lasting = pd.Series(change + following - 2 * trend).groupby(region).median().to_numpy()
    real_fall = np.fmin(_emissions_told_elsewhere(grid, rows, column)[regions], lasting)
    held = falls.months_in_file()
    if is_kept.any() or _confirms(medians(real_fall), held.max()) or not held.any():
        deep_fall = math.log(max(1 - scorer.thresholds.part_year_pct / 100, np.finfo(float).tiny))
        held = falls.months_in_regions(deep_fall)
        held[is_kept | _confirms(real_fall, held.max(axis=1))] = 0
    by_region = np.zeros((len(grid.regions), len(ROLES)), dtype=np.int64)
    by_region[regions] = held
    return by_region[grid.region_code[rows], roles]


def _emissions_told_elsewhere(grid: SeriesGrid, rows: Ints, column: int) -> np.ndarray:
    """For each region, the log change of CO2 in sources other than that of `rows`."""
    others, change = np.setdiff1d(grid.rows_of("co2"), rows), np.full(len(grid.regions), np.nan)
    np.fmax.at(change, grid.region_code[others], yearly_steps(grid.values[others])[:, column])
    return change


def _confirms(change: np.ndarray, months: np.ndarray) -> Bools:
    """Whether a change makes up half of the fall that would be put down to missing months."""
    return change < np.log(np.maximum(months, 1) / 12) / 2


def _money_that_fell_too(held: dict[int, int], column: int, grid: SeriesGrid) -> dict[int, int]:
    beside = {int(grid.beside(row, name)): months for row, months in held.items() for name in IN_MONEY}
    return {
        row: months
        for row, months in beside.items()
        if row >= 0 and _confirms(yearly_steps(grid.values[row])[column], np.array(months))
    }


def _fault(screened: Screened, row: int, column: int, months: int) -> Fault:
    stretch = Stretch(row, column, column, before=column - 1)
    return beside_its_years(
        "part_year", stretch, screened, PART_YEAR, months=months, plural="s" * (months > 1)
    )
