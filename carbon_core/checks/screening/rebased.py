"""Years since the last reported CO2 that take the same step as a break in their months."""

import numpy as np

from carbon_core.arrays import last_known
from carbon_core.catalogue.indicators import ELECTRICITY
from carbon_core.checks.grid import yearly_steps
from carbon_core.checks.phrases import Text
from carbon_core.checks.screening.fault import Fault, Screened, beside_its_years
from carbon_core.checks.stretch import Stretch

LEAST_STEP = 0.05
"""A break that adds less than this to a year's change, in logs, is within a year's usual error."""

REBASED = Text(
    "is {observed}, {comparison}, and shares the break in its months, so no estimate rests on it",
    "为{observed}，{comparison}，与其月度数据的断点一致，估算时未予采用",
)


def rebased_years(screened: Screened) -> list[Fault]:
    grid, months = screened.grid, screened.months
    base = grid.base_columns()[:, None]
    is_evidence = (base >= 0) & (np.arange(len(grid.years)) > base)
    stretches: dict[int, Stretch] = {}
    for row, column in np.argwhere(is_evidence & (np.abs(months.from_breaks) > LEAST_STEP)).tolist():
        # The months of a series may be missing where those of its total are not.
        kin = grid.in_region(row, *ELECTRICITY) if grid.indicator[row] in ELECTRICITY else []
        without_months = [each for each in kin if np.isnan(months.change[each, column])]
        for each in [row, *without_months] if _shares_break(row, row, column, screened) else []:
            if _shares_break(each, row, column, screened) and not grid.kept[each, column]:
                last = int(last_known(grid.values[each]))
                stretches.setdefault(each, Stretch(each, column, last, before=column - 1))
    return [beside_its_years("leap", stretch, screened, REBASED) for stretch in stretches.values()]


def _shares_break(row: int, broken: int, column: int, screened: Screened) -> bool:
    """Whether the year is nearer to what the months of `broken` show with their break than without it."""
    months, step = screened.months, yearly_steps(screened.grid.values[row])[column]
    return bool((step - months.change[broken, column]) / months.from_breaks[broken, column] > 1 / 2)
