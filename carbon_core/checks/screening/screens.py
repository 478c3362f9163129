"""The checks that run before training, and decide which figures no model may use."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from carbon_core.arrays import Bools
from carbon_core.checks.finding import Finding, at_least_a_warning
from carbon_core.checks.grid import TOTALS, SeriesGrid
from carbon_core.checks.monthly.screens import MonthlyScreening, screen_months
from carbon_core.checks.phrases import SENTENCE, also_affected, year_span
from carbon_core.checks.scorer import DOUBTFUL_WEIGHT, Scorer
from carbon_core.checks.screening.fault import Fault, Screened
from carbon_core.checks.screening.impossible import impossible_values
from carbon_core.checks.screening.part_year import part_years
from carbon_core.checks.screening.rebased import rebased_years
from carbon_core.checks.screening.shifted_years import shifted_years
from carbon_core.checks.screening.slips import unit_slips
from carbon_core.checks.screening.spikes import DEMAND, spikes
from carbon_core.checks.screening.stray_years import stray_years
from carbon_core.checks.screening.zeros import zeros_for_missing
from carbon_core.checks.thresholds import Thresholds
from carbon_core.checks.widespread import gathered
from carbon_core.wording import Names

_GROSS = (zeros_for_missing, unit_slips, impossible_values)
SCREENS = (stray_years, shifted_years, *_GROSS, *_GROSS, rebased_years, part_years, spikes)
"""Each sees the grid without what those before it ruled out. One gross fault can hide another, so they run twice."""
MAIN_SERIES = (*TOTALS, "thermal_generation")


@dataclass(frozen=True)
class Screening:
    findings: list[Finding]
    unusable: Bools
    """For each row of the yearly figures."""
    months: MonthlyScreening


def screen(
    figures: pd.DataFrame, monthly: pd.DataFrame, *, names: Names, thresholds: Thresholds
) -> Screening:
    """Both frames have region, year, indicator, value, source, source_rank, kept, month and months."""
    grid = SeriesGrid(figures)
    scorer = Scorer(grid, names, thresholds)
    months = screen_months(monthly, grid, scorer)
    screened, unusable = Screened(grid, scorer, months.yearly), np.zeros_like(grid.kept)
    causes = defaultdict(list)
    for check in SCREENS if len(figures) else ():
        for fault in check(screened):
            stretch = fault.stretch
            cells = (stretch.row, slice(stretch.first, stretch.last + 1))
            doubted = ~np.isnan(grid.values[cells]) & ~grid.kept[cells]
            if doubted.any():
                unusable[cells] |= doubted & fault.rules_out
                causes[_cause(fault, grid)].append(fault)
        grid.values[unusable] = np.nan
    findings = [_finding(faults, screened) for faults in causes.values()]
    return Screening([*findings, *months.findings], unusable[grid.cells], months)


def _cause(fault: Fault, grid: SeriesGrid) -> tuple[object, ...]:
    row = fault.stretch.row
    if fault.is_source_wide:
        return grid.source[row], grid.indicator[row]
    return grid.region[row], fault.stretch.edge, fault.rules_out


def _finding(faults: list[Fault], screened: Screened) -> Finding:
    """One finding for the series that went wrong together, named after the foremost of them."""
    grid, scorer = screened.grid, screened.scorer
    if faults[0].is_source_wide and len(faults) > 1:
        return gathered([_finding([fault], screened) for fault in faults], scorer.phrases)

    def prominence(fault: Fault) -> tuple[bool, bool, bool, float]:
        indicator = grid.indicator[fault.stretch.row]
        size = (fault.expected or fault.observed) * scorer.mt_per_unit[fault.stretch.row]
        return indicator == "co2", indicator == DEMAND, indicator in TOTALS, size

    lead, *others = sorted(faults, key=prominence, reverse=True)
    row, years = lead.stretch.row, (grid.years[lead.stretch.first], grid.years[lead.stretch.last])
    region, indicator, source = grid.series(row)
    named = source if lead.is_source_wide else grid.source_if_rivalled(row)
    subject = scorer.phrases.subject(region, year_span(*years), indicator, named)
    message = SENTENCE.format(subject=subject, predicate=lead.predicate)
    message += also_affected([grid.indicator[other.stretch.row] for other in others])
    weight = 1 if lead.rules_out and (indicator in MAIN_SERIES or others) else DOUBTFUL_WEIGHT
    finding = scorer.finding(
        lead.kind, grid.series(row), years, lead.observed, lead.expected, message, weight
    )
    return at_least_a_warning(finding) if lead.rules_out else finding
