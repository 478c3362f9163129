"""Runs the checks on figures for parts of years."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from carbon_core.arrays import Bools, Ints, last_known
from carbon_core.checks.finding import Finding, at_least_a_warning
from carbon_core.checks.grid import ECONOMY, SeriesGrid
from carbon_core.checks.monthly.breaks import Breaks
from carbon_core.checks.monthly.falling import falling_totals
from carbon_core.checks.monthly.outliers import impossible_months, slipped_months, zero_months
from carbon_core.checks.monthly.periods import PeriodFault, Periods
from carbon_core.checks.monthly.sources import conflicting_growth, stopped_series
from carbon_core.checks.monthly.years import YearsInMonths
from carbon_core.checks.phrases import NOTHING, SENTENCE, Text, also_affected, listing, month_span
from carbon_core.checks.scorer import DOUBTFUL_WEIGHT, Scorer

SCREENS = (zero_months, slipped_months, impossible_months, falling_totals)
"""Each sees the figures without those that the ones before it have ruled out."""

OTHER_FIGURES = Text(" Likewise {periods}.", "{periods}的情况相同。")


@dataclass(frozen=True)
class MonthlyScreening:
    findings: list[Finding]
    unusable: Bools
    segment: Ints
    """For each row of the figures. A segment is the number of breaks in its series up to it."""
    yearly: YearsInMonths


def screen_months(figures: pd.DataFrame, grid: SeriesGrid, scorer: Scorer) -> MonthlyScreening:
    if figures.empty:
        return MonthlyScreening([], np.zeros(0, dtype=bool), np.zeros(0, dtype=int), YearsInMonths.none(grid))
    periods = Periods(figures, scorer)
    ruled_out, faults = np.zeros(len(figures), dtype=bool), []
    # Before any is ruled out, or a series whose last months are wrong would also seem to have stopped.
    stopped = stopped_series(periods, _last_whole_year(grid), scorer)
    breaks = list(Breaks(periods).find(scorer.phrases))
    for check in SCREENS:
        for fault in check(periods, scorer.phrases):
            entries = slice(fault.first, fault.last + 1)
            ruled_out[entries] |= fault.rules_out & ~periods.kept[entries]
            faults.append((fault, periods.value[fault.first]))
        periods.value[ruled_out] = np.nan
    told = {fault.first for fault, _ in faults}
    faults += [
        (each.fault, periods.value[each.fault.first])
        for each in breaks
        if each.fault.first not in told and not ruled_out[each.fault.first]
    ]
    steps = {at: step for each in breaks for at, step in each.steps.items()}
    in_given_order = np.argsort(periods.order)
    unusable, segment = ruled_out[in_given_order], _segments(list(steps), periods)[in_given_order]
    findings = [*_findings(faults, periods, scorer), *stopped, *conflicting_growth(periods, scorer)]
    return MonthlyScreening(findings, unusable, segment, YearsInMonths.of(periods, steps, grid))


def _segments(after_breaks: list[int], periods: Periods) -> Ints:
    starts = np.zeros(len(periods.row), dtype=np.int16)
    starts[after_breaks] = 1
    return np.asarray(pd.Series(starts).groupby(periods.row).cumsum())


def _last_whole_year(grid: SeriesGrid) -> int:
    """The latest year in which an indicator's yearly figures typically end."""
    flows = ~np.isin(grid.indicator, ECONOMY)
    ends = pd.Series(grid.years[last_known(grid.values[flows])]).groupby(grid.indicator[flows]).median()
    return int(ends.max()) if len(ends) else 0


def _findings(faults: list[tuple[PeriodFault, float]], periods: Periods, scorer: Scorer) -> list[Finding]:
    """One finding for each kind of fault in a region's year of one source, told by the weightiest."""
    causes = defaultdict(list)
    for fault, observed in faults:
        region, indicator, source = periods.series(periods.row[fault.first])
        stake = scorer.stake(region, indicator, observed, fault.expected)
        causes[fault.kind, region, source, periods.year[fault.first], fault.rules_out].append(
            (stake, fault, observed)
        )
    findings = []
    for cause in causes.values():
        _, lead, observed = max(cause, key=lambda each: each[0])
        findings.append(_finding(lead, observed, [fault for _, fault, _ in cause], periods, scorer))
    return findings


def _finding(
    lead: PeriodFault, observed: float, faults: list[PeriodFault], periods: Periods, scorer: Scorer
) -> Finding:
    row = periods.row[lead.first]
    region, indicator, _ = periods.series(row)
    entries = sorted({at for fault in faults for at in range(fault.first, fault.last + 1)})
    own = [at for at in entries if periods.row[at] == row and at != lead.first]

    def period(at: int) -> Text:
        return month_span(periods.year[at], periods.month[at], periods.months[at])

    subject = scorer.phrases.subject(region, period(lead.first), indicator, periods.source_if_rivalled(row))
    message = SENTENCE.format(subject=subject, predicate=lead.predicate)
    message += OTHER_FIGURES.format(periods=listing([period(at) for at in own])) if own else NOTHING
    message += also_affected([name for name in periods.indicator[periods.row[entries]] if name != indicator])
    years = (periods.year[lead.first], periods.year[entries].max())
    weight = 1 if lead.rules_out else DOUBTFUL_WEIGHT
    finding = scorer.finding(lead.kind, periods.series(row), years, observed, lead.expected, message, weight)
    return at_least_a_warning(finding) if lead.rules_out else finding
