"""What the screens of yearly figures are given, and what they return."""

from dataclasses import dataclass

import numpy as np

from carbon_core.arrays import Floats
from carbon_core.checks.grid import SeriesGrid, yearly_steps
from carbon_core.checks.monthly.years import YearsInMonths
from carbon_core.checks.phrases import Text, comparison
from carbon_core.checks.scorer import Scorer
from carbon_core.checks.stretch import OF_SURROUNDINGS, Stretch


@dataclass(frozen=True)
class Screened:
    grid: SeriesGrid
    """Without the figures that earlier screens have ruled out."""
    scorer: Scorer
    months: YearsInMonths

    def change_told_elsewhere(self, column: int) -> Floats:
        """For each row, the highest log change into `column` that its months or another source show."""
        steps = yearly_steps(self.grid.values[:, column - 1 : column + 1])[:, -1]
        told, (better, other) = self.months.change[:, column].copy(), self.grid.rival_pairs
        np.fmax.at(told, better, steps[other])
        np.fmax.at(told, other, steps[better])
        return told


@dataclass(frozen=True)
class Fault:
    """A stretch of figures that a screen doubts."""

    kind: str
    stretch: Stretch
    observed: float
    expected: float
    predicate: Text
    """Completes a sentence that begins with the region, the years and the indicator."""
    rules_out: bool = True
    """Whether no model may use the figures."""
    is_source_wide: bool = False
    """Whether all of a source's regions with this fault have it from one cause, and so share a finding."""


def beside_its_years(
    kind: str, stretch: Stretch, screened: Screened, predicate: Text, **fields: object
) -> Fault:
    """`predicate` takes the `observed` amount, its `comparison` with the years beside it, and the `fields`."""
    grid, phrases = screened.grid, screened.scorer.phrases
    series, indicator = grid.values[stretch.row], grid.indicator[stretch.row]
    observed, expected = series[stretch.edge], np.nan_to_num(stretch.expected(series))
    reference = OF_SURROUNDINGS.format(
        expected=phrases.figure(expected, indicator), surroundings=stretch.surroundings
    )
    told = predicate.format(
        observed=phrases.amount(
            observed, indicator, grid.years[stretch.edge] if stretch.length > 1 else None
        ),
        comparison=comparison(observed, expected, reference),
        **fields,
    )
    return Fault(kind, stretch, observed, expected, told)
