"""Years since the last reported CO2 that take the same step as a break in their months."""

import numpy as np

from carbon_core.arrays import last_known, or_else
from carbon_core.catalogue.indicators import ELECTRICITY
from carbon_core.checks.grid import TOTALS, recent_trend, yearly_steps
from carbon_core.checks.phrases import Text
from carbon_core.checks.screening.fault import Fault, Screened, beside_its_years
from carbon_core.checks.stretch import Stretch

LEAST_STEP = 0.05
"""A break that adds less than this to a year's change, in logs, is within a year's usual error."""
LEAST_OFF_TREND = 0.7
"""The share of that step by which the yearly total must leave its trend."""

REBASED = Text(
    "is {observed}, {comparison}, and shares the break in its months, so no estimate rests on it",
    "为{observed}，{comparison}，与其月度数据的断点一致，估算时未予采用",
)


def rebased_years(screened: Screened) -> list[Fault]:
    """A total shows it. Its parts vary too much from year to year, and go with it if they took the step too."""
    grid, base = screened.grid, screened.grid.base_columns()[:, None]
    is_evidence = (base >= 0) & (np.arange(len(grid.years)) > base) & ~grid.kept
    is_broken = np.isin(grid.indicator, TOTALS)[:, None] & (np.abs(screened.months.from_breaks) > LEAST_STEP)
    stretches: dict[int, Stretch] = {}
    for total, column in np.argwhere(is_evidence & is_broken).tolist():
        if _leaves_its_trend(total, column, screened):
            for row in [total, *grid.in_region(total, *ELECTRICITY)]:
                if is_evidence[row, column] and _takes_the_step(row, total, column, screened):
                    last = int(last_known(grid.values[row]))
                    stretches.setdefault(row, Stretch(row, column, last, before=column - 1))
    return [beside_its_years("leap", stretch, screened, REBASED) for stretch in stretches.values()]


def _leaves_its_trend(row: int, column: int, screened: Screened) -> bool:
    steps = yearly_steps(screened.grid.values[row, : column + 1])
    surprise = steps[-1] - recent_trend(steps[:-1])
    return bool(surprise / screened.months.from_breaks[row, column] > LEAST_OFF_TREND)


def _takes_the_step(row: int, total: int, column: int, screened: Screened) -> bool:
    """Whether the year is nearer to its months with the break than without. With no months, to the total's."""
    months, step = screened.months, yearly_steps(screened.grid.values[row])[column]
    without = or_else(months.change[row, column], months.change[total, column])
    return bool((step - without) / months.from_breaks[total, column] > 1 / 2)
