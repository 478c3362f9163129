"""Steps in a monthly series that no economy makes: a new base or unit, or a newest month that is incomplete."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from carbon_core.arrays import Floats, or_else
from carbon_core.checks.grid import TOTALS, logarithm
from carbon_core.checks.monthly.outliers import LEAP_DOWN, LEAP_UP
from carbon_core.checks.monthly.periods import FLOWS, PeriodFault, Periods
from carbon_core.checks.phrases import Phrases, Text

LEAST_STEP, USUAL_STEPS = 0.15, 5
"""A break moves growth by at least this much, in logs, and by so many of the series' usual moves."""
INCOMPLETE_STEP = 0.3
LEAST_LASTING = 0.7
"""The share of a break that shows in each later figure, and in other measures of growth."""
FIGURES_BEFORE, FIGURES_AFTER, FEWEST_AFTER = 3, 6, 3

BREAK = Text(
    "is {amount}, {growth:+.0%} on the year before after {before:+.0%} until then: probably {cause}, so no growth "
    "is taken across it",
    "为{amount}，同比{growth:+.0%}，而此前为{before:+.0%}，可能是{cause}，因此不跨此点计算增速",
)
REBASED = Text("a change of base, coverage or unit", "基数、统计口径或单位有变")
INCOMPLETE = Text("incomplete, unless activity collapsed", "数据不完整（除非经济活动骤降）")


@dataclass(frozen=True)
class Break:
    fault: PeriodFault
    steps: dict[int, float]
    """Its size in logs, by the first figure after it in each of the series that share it."""


class Breaks:
    """Only a total shows one for sure, since a single fuel or factory does make such steps."""

    def __init__(self, periods: Periods) -> None:
        self._periods = periods
        self._growth = self._on_the_year_before(periods.value)

    def find(self, phrases: Phrases) -> Iterator[Break]:
        periods = self._periods
        jump = np.abs(np.diff(self._growth, prepend=np.nan))
        jump[np.diff(periods.row, prepend=-1) != 0] = np.nan
        least = np.maximum(USUAL_STEPS * or_else(periods.by_series(jump)), LEAST_STEP)
        is_candidate = np.isin(periods.indicator, TOTALS)[periods.row] & (
            jump > LEAST_LASTING * least[periods.row]
        )
        found: set[int] = set()
        for at in np.flatnonzero(is_candidate & ~periods.kept).tolist():
            size = self._step(at, self._growth)
            if at not in found and abs(size) > least[periods.row[at]] and self._is_break(at, size):
                steps = {at: size} | self._sharing(at, size)
                found.update(steps)
                yield Break(self._fault(at, size, phrases), steps)

    def _is_break(self, at: int, size: float) -> bool:
        periods = self._periods
        stake = abs(periods.value[at] * np.expm1(-size)) / periods.months[at]
        if stake < periods.least_rate[periods.row[at]]:
            return False
        before, after = self._around(at, self._growth)
        if len(after) > 1 and ((after > LEAP_UP).all() or (after < -LEAP_DOWN).all()):
            return True
        is_level = (np.abs((after - np.median(before)) / size - 1) < 1 - LEAST_LASTING).all()
        is_shown = not any(self._step(at, each) / size < LEAST_LASTING for each in self._other_measures)
        # A year after a break, growth steps back to the usual.
        leaves_the_usual = np.median(after) / size > 1 / 2
        return bool(
            is_level and is_shown and leaves_the_usual and not self._may_be_real(at, size, len(after))
        )

    def _may_be_real(self, at: int, size: float, figures: int) -> bool:
        if not -LEAP_DOWN < size < LEAP_UP:
            return False
        if self._is_rainfall(at, size):
            return True
        if self._periods.year[at] != self._periods.year[at - 1]:
            # The lunar new year moves between January and February.
            return self._periods.month[at + figures - 1] < FEWEST_AFTER
        # A lockdown or a war is a real fall, though a deep one's first month looks like a part of a month.
        return size < 0 and (figures > 1 or size > -INCOMPLETE_STEP)

    def _is_rainfall(self, at: int, size: float) -> bool:
        """Whether hydro makes most of a step in generation, while electricity use goes on as before."""
        periods = self._periods
        generation, hydro, use = (
            periods.same_period(at, int(periods.beside(periods.row[at], name)))
            for name in ("electricity_generation", "hydro_generation", "electricity_consumption")
        )
        if at != generation or hydro is None or use is None:
            return False
        from_hydro = periods.value[hydro] / periods.value[at] * self._step(hydro, self._growth)
        return bool(from_hydro / size > 1 / 2 > self._step(use, self._growth) / size)

    @cached_property
    def _other_measures(self) -> tuple[Floats, Floats]:
        """Growth over two years, which a rebound does not raise, and that of a year-to-date figure's newest month."""
        periods = self._periods
        is_running = (np.diff(periods.month - periods.months, prepend=-1) == 0) & (
            np.diff(periods.month, prepend=0) > 0
        )
        added = np.where(is_running, np.diff(periods.value, prepend=0), periods.value)
        return self._growth + periods.a_year_before(self._growth), self._on_the_year_before(added)

    def _sharing(self, at: int, size: float) -> dict[int, float]:
        periods = self._periods
        rows = {int(periods.beside(periods.row[at], name)) for name in FLOWS} - {-1, periods.row[at]}
        entries = (periods.same_period(at, row) for row in rows)
        steps = {each: self._step(each, self._growth) for each in entries if each and not periods.kept[each]}
        return {each: step for each, step in steps.items() if step / size > 1 / 2}

    def _fault(self, at: int, size: float, phrases: Phrases) -> PeriodFault:
        periods = self._periods
        before, after = self._around(at, self._growth)
        predicate = BREAK.format(
            amount=phrases.amount(periods.value[at], periods.indicator[periods.row[at]]),
            growth=np.expm1(self._growth[at]),
            before=np.expm1(np.median(before)),
            cause=INCOMPLETE if size < 0 and len(after) == 1 else REBASED,
        )
        return PeriodFault("break", at, at, periods.value[at] * np.exp(-size), predicate, rules_out=False)

    def _on_the_year_before(self, values: Floats) -> Floats:
        return logarithm(values) - logarithm(self._periods.a_year_before(values))

    def _step(self, at: int, values: Floats) -> float:
        before, after = self._around(at, values)
        return float(np.median(after) - np.median(before)) if len(before) and len(after) else np.nan

    def _around(self, at: int, values: Floats) -> tuple[Floats, Floats]:
        """The known values of the entry's series just before it, and from it on."""
        row = self._periods.row
        first, stop = np.searchsorted(row, np.array([row[at], row[at] + 1], dtype=row.dtype))
        before, after = (
            values[max(at - FIGURES_BEFORE, first) : at],
            values[at : min(at + FIGURES_AFTER, stop)],
        )
        return before[np.isfinite(before)], after[np.isfinite(after)]
