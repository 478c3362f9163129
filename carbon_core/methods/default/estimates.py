"""The unreported years of each region, one after another, each from the best evidence that it has."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from carbon_core.arrays import Bools, Floats
from carbon_core.frames import stacked
from carbon_core.methods.default.record import Record
from carbon_core.methods.default.step_model import Step, StepModel
from carbon_core.methods.default.step_models import YearlyModel
from carbon_core.methods.evidence import bases
from carbon_core.methods.evidence.accounts import Accounts, follow
from carbon_core.methods.evidence.activity import Visibility, indicator_of
from carbon_core.methods.evidence.structure import Structure
from carbon_core.methods.intervals import WIDEST, accumulate, with_bounds
from carbon_core.prepare.scope import ESTIMATE_YEARS, starting_points

_MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True)
class Plan:
    """Which years get an estimate, and by which model. Arrays have shape (steps, regions that can start)."""

    is_estimated: Bools
    is_mixed: Bools
    """Whether it rests on months, on output, on some fuels only, or on other regions."""

    @classmethod
    def of(cls, structure: Structure, ruled_out: Collection[tuple[str, int]] = ()) -> "Plan":
        rows, starts = cells = starting_points(structure.panel)
        has_evidence, uses_months, is_mixed = [], [], []
        for accounts, _ in follow(structure, Visibility.everything(len(structure.panel.regions))):
            beyond_power = [part.months > 0 for name, part in accounts.parts.items() if name != "power"]
            is_fuel = accounts.basis == bases.position(bases.FUEL_USE)
            has_evidence.append(accounts.has_evidence[cells])
            uses_months.append((accounts.uses_months & accounts.has_evidence)[cells])
            is_mixed.append(
                (
                    accounts.uses_months & ~(is_fuel & accounts.has_yearly_fuels)
                    | (np.any(beyond_power, axis=0) & ~is_fuel)
                )[cells]
            )
        own, years = np.array(has_evidence), starts + np.arange(1, ESTIMATE_YEARS + 1)[:, None]
        tonnes = structure.co2[rows, starts]
        least = structure.parameters.share_with_evidence * tonnes.sum()
        with_months, with_evidence = (
            np.bincount(years.ravel(), (each * tonnes).ravel(), minlength=1) > least
            for each in (np.array(uses_months), own)
        )
        # A region whose own years end more than four before the running one is projected instead.
        is_running = years <= np.flatnonzero(with_months).max(initial=-1)
        has_lost = np.take_along_axis(
            structure.panel.marks(ruled_out, more_years=ESTIMATE_YEARS)[rows], years.T, 1
        ).T
        from_others = ~own & (is_running | has_lost & with_evidence[years])
        return cls(own | from_others, (np.array(is_mixed) & own) | from_others)

    @property
    def mixed_steps(self) -> list[int]:
        return (np.flatnonzero(self.is_mixed.any(axis=1)) + 1).tolist()


def estimate_regions(
    record: Record, plan: Plan, yearly: Mapping[str, YearlyModel], mixed: Mapping[int, StepModel]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The estimates, and each one's change split by its evidence."""
    structure = record.structure
    panel, parameters = structure.panel, structure.parameters
    rows, starts = cells = starting_points(panel)
    chosen: list[Step] = []

    def predict(accounts: Accounts, step: int) -> Floats:
        is_mixed = plan.is_mixed[step - 1]
        models = [(mixed[step], is_mixed)] if step in mixed else []
        models += [
            (each.model, ~is_mixed & (accounts.basis[cells] == bases.position(basis)))
            for basis, each in yearly.items()
        ]
        found = Step.blank(len(rows))
        for model, wanted in models:
            if wanted.any():
                predicted = model.predict(accounts, record, step)
                for name in ("change", "half_widths", "from_demand", "discount"):
                    getattr(found, name)[..., wanted] = getattr(predicted, name)[
                        ..., rows[wanted], starts[wanted]
                    ]
        chosen.append(found)
        change = accounts.change.copy()
        change[cells] = found.change
        return change

    tables, splits = [], []
    for step, (accounts, _) in enumerate(
        follow(structure, Visibility.everything(len(panel.regions)), predict), 1
    ):
        found, before = chosen[-1], accounts.co2[cells]
        keys = pd.DataFrame(
            {"region": pd.Index(panel.regions, dtype=str).take(rows), "year": panel.years[starts] + step}
        )
        tables.append(
            keys.assign(
                base_year=panel.years[starts],
                co2_mt=before * np.exp(found.change),
                basis=np.array(bases.BASES)[accounts.basis[cells]],
                months=accounts.months[cells],
                evidence=_evidence(accounts, cells),
                change_width=found.half_widths[0],
            )
        )
        parts = {
            name: accounts.contribution(name)[cells] * accounts.has_evidence[cells] for name in accounts.parts
        }
        parts |= {"electricity_demand": found.from_demand, "doubtful_base_year": found.discount}
        # The logarithmic mean turns parts of a log change into tonnes that add up.
        mean = before * np.divide(
            np.expm1(found.change), found.change, out=np.ones(len(rows)), where=found.change != 0
        )
        changes = np.stack(list(parts.values()))
        driver, row = np.nonzero(plan.is_estimated[step - 1] & (changes != 0))
        names = pd.Index(list(parts), dtype=str).take(driver)
        splits.append(keys.iloc[row].assign(driver=names, change_mt=(mean * changes)[driver, row]))

    # A year with no evidence, whose change the next year brings, is as unsure as that one.
    widths = np.stack([each.half_widths for each in chosen], axis=1)
    for step in reversed(range(ESTIMATE_YEARS - 1)):
        widths[:, step] = np.where(plan.is_estimated[step], widths[:, step], widths[:, step + 1])
    widening = max(yearly.values(), key=lambda each: each.model.cases.count).widening[:, :, 0, starts]
    widths = np.minimum(
        np.maximum.accumulate(accumulate(widths, parameters.bounds.widening) * widening, axis=1), WIDEST
    )
    estimates = stacked(tables)
    estimates = estimates.assign(**with_bounds(estimates["co2_mt"].to_numpy(), widths.reshape(2, -1)))
    return estimates[plan.is_estimated.ravel()], stacked(splits)


def _evidence(accounts: Accounts, cells: tuple[np.ndarray, np.ndarray]) -> list[str]:
    """The series behind each estimate, such as `thermal_generation Jan-Sep, cement_output Jan-Aug`."""
    described: list[list[str]] = [[] for _ in cells[0]]
    for name, used in accounts.used.items():
        move = accounts.moves[name]
        months, is_monthly = move.months[cells].astype(int), move.is_monthly[cells]
        for at in np.flatnonzero(used[cells]).tolist():
            period = " Jan" + (f"-{_MONTH_NAMES[months[at] - 1]}" if months[at] > 1 else "")
            described[at].append(indicator_of(name) + period * bool(is_monthly[at]))
    return [", ".join(series) or "none of its own" for series in described]
