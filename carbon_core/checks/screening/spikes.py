"""Electricity or fuel use far from the years beside it, by less than a slipped decimal.

Most are real: a power plant opens, or the rains fail. They are flagged as a `spike` and stay in use. Those
that are probably wrong, and that an estimate would rest on, are ruled out as a `leap`.
"""

import math
from dataclasses import replace

import numpy as np

from carbon_core.arrays import Floats, last_known
from carbon_core.catalogue.indicators import ELECTRICITY, INDICATORS, Role, with_role
from carbon_core.checks.grid import SPLIT_OF, TOTALS, SeriesGrid, medians, yearly_steps
from carbon_core.checks.phrases import Text
from carbon_core.checks.screening.fault import Fault, Screened, beside_its_years
from carbon_core.checks.stretch import MAIN_SHARE, Stretch

FUELS = with_role(Role.FUEL)
DEMAND = "electricity_consumption"
USUAL_STEPS = 6
"""A spike is at least this many times the series' median yearly change."""
FEWEST_STEPS = 2
CONFIRMING = 0.4
"""Another series confirms a spike if it makes this share of it, on the log scale."""
MOVED_ALONE = 0.6
"""The least `unexplained_share` of a part whose spike nothing accounts for."""
LARGE_SHARE = 0.2
"""A smaller series than this share of a total cannot confirm the total's spike."""
NOTABLE_SHARE = 0.1
"""With no CO2 to compare, a smaller move than this share of the region's CO2 is flagged only if it is wrong."""

SPIKE = Text(
    "is {observed}, {comparison}, and no other statistics confirm it: a typing error or a real shock",
    "为{observed}，{comparison}，且没有其他统计数据佐证，可能是录入错误，也可能是真实的突变",
)
LEAP = Text(
    "is {observed}, {comparison}, and no other statistics confirm it: probably an error or a new definition, "
    "so no estimate rests on it",
    "为{observed}，{comparison}，且没有其他统计数据佐证，可能是数据有误或口径变化，估算时未予采用",
)


def spikes(screened: Screened) -> list[Fault]:
    grid, faults = screened.grid, {}
    base = grid.base_columns()
    for stretch in _standing_out(screened, base):
        is_evidence = 0 <= base[stretch.row] <= stretch.last
        if _is_confirmed(stretch, screened, is_evidence):
            continue
        if is_evidence and _is_probably_wrong(stretch, screened):
            for each in [stretch, *_moved_with(stretch, grid)]:
                faults[each.row, each.first] = beside_its_years("leap", each, screened, LEAP)
        elif stretch.first <= base[stretch.row] or _share_of_region(stretch, screened) > NOTABLE_SHARE:
            spike = replace(beside_its_years("spike", stretch, screened, SPIKE), rules_out=False)
            faults.setdefault((stretch.row, stretch.first), spike)
    return list(faults.values())


def _standing_out(screened: Screened, base: np.ndarray) -> list[Stretch]:
    """Single years far from both neighbours and, from the last CO2 on, steps to a new level."""
    grid, scorer = screened.grid, screened.scorer
    rows, columns = grid.rows_of(*ELECTRICITY, *FUELS), np.arange(len(grid.years))
    values, least = grid.values[rows], math.log1p(scorer.thresholds.spike_pct / 100)
    into = yearly_steps(values)
    back = -np.roll(into, -1, axis=1)
    is_last = columns == last_known(values)[:, None]
    returns = (into * back > 0) & (np.abs(back) > least)
    is_evidence = (base[rows, None] >= 0) & (columns > base[rows, None])
    height = np.where(returns, np.minimum(np.abs(into), np.abs(back)), np.abs(into) * (is_last | is_evidence))
    # While there is CO2 to compare fuel use with, the check for deviations does that.
    is_checked = np.isin(grid.indicator[rows], ELECTRICITY)[:, None] | (columns >= base[rows, None])

    stretches: list[Stretch] = []
    for index, column in np.argwhere((height > least) & is_checked & ~grid.kept[rows]).tolist():
        row = int(rows[index])
        if stretches and stretches[-1].row == row and column <= stretches[-1].last + 1:
            continue
        other_steps = np.abs(np.delete(into[index], slice(column, column + 1 + returns[index, column])))
        if np.isfinite(other_steps).sum() < FEWEST_STEPS or grid.kept[row, column - 1]:
            continue
        stretch = Stretch(row, column, column, column - 1, column + 1)
        if not returns[index, column]:
            stretch = Stretch(row, column, _end_of_level(values[index], column), column - 1)
        stake = _share_of_region(stretch, screened) * scorer.size(grid.region[row])
        if height[index, column] > USUAL_STEPS * medians(other_steps) and stake >= scorer.floor_mt[row]:
            stretches.append(stretch)
    return stretches


def _end_of_level(series: Floats, first: int) -> int:
    """The last column in which the series stays nearer to its value at `first` than to the one before."""
    stays = np.abs(series[first:] - series[first]) < np.abs(series[first:] - series[first - 1])
    return first + int(np.r_[stays, False].argmin()) - 1


def _share_of_region(stretch: Stretch, screened: Screened) -> float:
    row, series = stretch.row, screened.grid.values[stretch.row]
    stake = abs(series[stretch.edge] - stretch.expected(series)) * screened.scorer.mt_per_unit[row]
    return stake / screened.scorer.size(screened.grid.region[row])


def _is_confirmed(stretch: Stretch, screened: Screened, is_evidence: bool) -> bool:
    """By a part's total, CO2, fuel use, another source or the months; in older years also by related series."""
    grid, row = screened.grid, stretch.row
    indicator, size = grid.indicator[row], math.log(stretch.ratio(grid.values[row]))
    is_balanced = stretch.unexplained_share(grid) < MOVED_ALONE
    if is_balanced or (not is_evidence and indicator not in TOTALS):
        return is_balanced
    others = [*grid.rivals(row), *grid.in_region(row, "co2", *_same_fuel(indicator))]
    if not is_evidence:
        least = LARGE_SHARE * stretch.expected(grid.values[row])
        related = grid.in_region(row, *TOTALS, "thermal_generation", "hydro_generation")
        others += [other for other in related if stretch.expected(grid.values[other]) > least]
    elif indicator in TOTALS:
        least = MAIN_SHARE * screened.scorer.size(grid.region[row])
        fuels = grid.in_region(row, *FUELS)
        mt_per_unit = screened.scorer.mt_per_unit
        others += [fuel for fuel in fuels if stretch.expected(grid.values[fuel]) * mt_per_unit[fuel] > least]
    moves = np.r_[stretch.moves(grid, others), screened.months.change[row, stretch.first]]
    if (moves / size > CONFIRMING).any():
        return True
    # CO2 follows a series that stands for part of it by that part only.
    implied = math.copysign(_share_of_region(stretch, screened), size)
    emissions = np.expm1(stretch.moves(grid, grid.in_region(row, "co2")))
    return is_evidence and bool((emissions / implied > CONFIRMING).any())


def _same_fuel(indicator: str) -> list[str]:
    """A fuel's use, its CO2 and the power made from it."""
    fuel = INDICATORS[indicator].family or indicator.removesuffix("_generation")
    names = (f"{fuel}_consumption", f"{fuel}_co2", f"{fuel}_generation")
    return list(names) if all(name in INDICATORS for name in names) else []


def _is_probably_wrong(stretch: Stretch, screened: Screened) -> bool:
    grid, row = screened.grid, stretch.row
    indicator, ratio = grid.indicator[row], stretch.ratio(grid.values[row])
    told_elsewhere = np.r_[stretch.moves(grid, grid.rivals(row)), screened.months.change[row, stretch.first]]
    if np.isfinite(told_elsewhere).any() and _share_of_region(stretch, screened) > NOTABLE_SHARE:
        return True
    if indicator == DEMAND:
        # A war can cut demand by a third, but nothing raises it so fast.
        return ratio > 1 or ratio <= 1 - screened.scorer.thresholds.part_year_pct / 100
    if indicator in FUELS:
        demand = stretch.moves(grid, grid.in_region(row, DEMAND, "electricity_generation"))
        is_shock = (demand / math.log(ratio) > CONFIRMING).any()
        return _share_of_region(stretch, screened) > MAIN_SHARE and not is_shock
    if not stretch.unexplained_share(grid) > MOVED_ALONE:
        return False
    total, parts = SPLIT_OF[indicator]
    return not INDICATORS[total].has_unlisted_parts or grid.remainder(row, total, parts)[stretch.edge] < 0


def _moved_with(stretch: Stretch, grid: SeriesGrid) -> list[Stretch]:
    """Publishers work out demand from generation, so an error in it is in the series that it was summed from."""
    if grid.indicator[stretch.row] != DEMAND:
        return []
    size = math.log(stretch.ratio(grid.values[stretch.row]))
    rows = {int(grid.beside(stretch.row, name)) for name in ELECTRICITY} - {-1, stretch.row}
    return [
        replace(stretch, row=row)
        for row in sorted(rows)
        if (stretch.moves(grid, [row]) / size > CONFIRMING).any()
    ]
