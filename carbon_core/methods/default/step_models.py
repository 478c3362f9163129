"""Training a step model for each kind of evidence, and scoring it on the years that it had not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from carbon_core.arrays import Floats
from carbon_core.evaluation.skill import skill_table
from carbon_core.frames import stacked
from carbon_core.methods.default.learners import LIGHTGBM, SVM_ELM, Learner
from carbon_core.methods.default.record import Record, first_year
from carbon_core.methods.default.step_model import Step, StepModel
from carbon_core.methods.evidence import bases
from carbon_core.methods.evidence.accounts import Accounts, follow
from carbon_core.methods.evidence.activity import Visibility
from carbon_core.methods.hindcasts import Predictions, outcomes
from carbon_core.methods.intervals import accumulate, calibrate
from carbon_core.prepare.months import MONTHS
from carbon_core.prepare.scope import ESTIMATE_YEARS, usual_last_position

SIMPLE_RULES = ("last_value", "common_drift", "accounting", "accounting_with_drift")


@dataclass(frozen=True)
class YearlyModel:
    """A basis, trained and scored wherever it could have been used."""

    model: StepModel
    predictions: Predictions
    widening: Floats
    """By how much the bounds of several years exceed the sum of their steps', with shape (2, horizons, 1, years)."""
    skill: pd.DataFrame


@dataclass(frozen=True)
class MixedModels:
    by_step: dict[int, StepModel]
    """For each year after the base year, trained on the past as if each region had had what it has today."""
    skill: pd.DataFrame
    """By the number of months known."""


def train_on_electricity(record: Record, seed: int) -> dict[str, YearlyModel]:
    """LightGBM joins the basis that most cases have as their best."""
    regions = len(record.structure.panel.regions)
    best = first_year(
        record.structure, Visibility.everywhere(regions, bases.YEARLY_SERIES_OF[bases.BY_FUEL])
    ).basis
    commonest = max(
        bases.ELECTRICITY_BASES,
        key=lambda basis: (best == bases.position(basis))[:, -ESTIMATE_YEARS * 3 :].sum(),
    )
    return {
        basis: _train_basis(record, basis, [LIGHTGBM] if basis == commonest else [], seed)
        for basis in bases.ELECTRICITY_BASES
    }


def train_on_fuel(record: Record, seed: int) -> dict[str, YearlyModel]:
    return {bases.FUEL_USE: _train_basis(record, bases.FUEL_USE, [SVM_ELM], seed)}


def train_on_mixed_evidence(record: Record, steps: Sequence[int], seed: int) -> MixedModels:
    """For months and industrial output. Both learners join the newest year's model."""
    structure, by_step = record.structure, {}
    for step in steps:
        accounts = first_year(structure, structure.activity.as_now(step))
        learners = [LIGHTGBM, SVM_ELM] if step == max(steps) else []
        by_step[step] = StepModel.fit(
            accounts, record, _years_with_evidence(accounts), from_fuel=False, learners=learners, seed=seed
        )
    tables = []
    for months in structure.parameters.skill_months if structure.activity.has_months else ():
        accounts = first_year(structure, structure.activity.at_month(months))
        model = StepModel.fit(accounts, record, _years_with_evidence(accounts), from_fuel=False)
        found = model.predict(accounts, record, 1)
        known = np.where(accounts.has_evidence, 0, np.nan)
        predictions = Predictions((found.change + known)[None], found.half_widths[:, None])
        by_rule = {name: (change + known)[None] for name, change in found.by_rule.items()}
        tables.append(_skill(record, model, predictions, by_rule).assign(basis="months", months=months))
    return MixedModels(by_step, stacked(tables) if tables else pd.DataFrame())


def _years_with_evidence(accounts: Accounts) -> np.ndarray:
    """All regions count in those years, since one with no evidence is estimated from the others."""
    years = accounts.has_evidence.any(axis=0) & (
        accounts.uses_months.any(axis=0) | ~accounts.uses_months.any()
    )
    # With a short record of months, the years before them still tell each region's usual error.
    return np.broadcast_to(years | (np.cumsum(years) == 0), accounts.co2.shape)


def _train_basis(record: Record, basis: str, learners: Sequence[Learner], seed: int) -> YearlyModel:
    structure = record.structure
    visible = Visibility.everywhere(len(structure.panel.regions), bases.YEARLY_SERIES_OF[basis])
    first = first_year(structure, visible)
    rows = first.basis == bases.position(basis)
    model = StepModel.fit(
        first, record, rows, from_fuel=basis == bases.FUEL_USE, learners=learners, seed=seed
    )
    del first  # It holds some fifty arrays of regions by years.
    steps: list[Step] = []
    known, counted = [], []

    def predict(accounts: Accounts, step: int) -> Floats:
        steps.append(model.predict(accounts, record, step))
        return steps[-1].change * accounts.has_evidence

    for accounts, _ in follow(structure, visible, predict):
        known.append(np.where(accounts.basis == bases.position(basis), 0, np.nan))
        counted.append(accounts.has_evidence)
        del accounts  # Likewise, before the next year's are made.

    def from_base(changes: Iterator[Floats]) -> Floats:
        return np.cumsum(np.stack(list(changes)) * counted, axis=0) + known

    change = from_base(step.change for step in steps)
    scale = accumulate(np.stack([step.scale for step in steps])[None], structure.parameters.bounds.widening)[
        0
    ]
    quantiles = calibrate(outcomes(structure.panel) - change, scale, per_scale=True)
    predictions = Predictions(change, quantiles * scale)
    by_rule = {name: from_base(step.by_rule[name] for step in steps) for name in steps[0].by_rule}
    skill = _skill(record, model, predictions, by_rule).assign(basis=basis, months=MONTHS)
    return YearlyModel(model, predictions, quantiles / model.quantiles[:, None], skill)


def _skill(
    record: Record, model: StepModel, predictions: Predictions, by_rule: dict[str, Floats]
) -> pd.DataFrame:
    """The method's errors, and beside them those of the simple rules with the weights that they have earned."""
    panel, parameters = record.structure.panel, record.structure.parameters
    last = usual_last_position(panel)
    since = panel.years[last] - parameters.skill_years + 1
    tables = [skill_table(predictions.cases(panel, since=since), ["horizon"]).assign(method=None)]
    for (name, change), weights in zip(by_rule.items(), model.weights, strict=True):
        if name in SIMPLE_RULES and len(by_rule) > 1 and len(tables[0]):
            cases = Predictions(change, np.full_like(predictions.half_widths, np.nan)).cases(
                panel, since=since
            )
            tables.append(
                skill_table(cases, ["horizon"]).assign(method=name.replace("_", " "), weight=weights[last])
            )
    return stacked(tables).assign(target="estimate")
