"""The papers' models behind the interface that every method has."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from carbon_core.arrays import Floats
from carbon_core.evaluation.skill import skill_table
from carbon_core.methods.evidence.bases import FUEL_USE
from carbon_core.methods.hindcasts import Predictions, outcomes
from carbon_core.methods.interface import BASELINE, Estimation, Problem, Projection, Trainer
from carbon_core.methods.intervals import USUAL_CORRELATION, calibrate, usual_error, with_bounds
from carbon_core.methods.paper.hindcasts import rule_hindcasts
from carbon_core.methods.paper.history import FEWEST_ROWS, History
from carbon_core.methods.paper.tables import fuel_rows, model_rows
from carbon_core.methods.paper.training import Changes, TrainedRegion, log_change, train_regions
from carbon_core.models.swarm import PAPER_BUDGET, Budget
from carbon_core.prepare.months import MONTHS
from carbon_core.prepare.panel import Panel
from carbon_core.prepare.scope import ESTIMATE_YEARS, PROJECTION_YEARS, recent, starting_points
from carbon_core.settings.outlook import Scenario

BATCHES, FEWEST_IN_A_BATCH, MOST_IN_A_BATCH = 10, 2, 8
"""Enough batches that the cores end together, and few enough to read in the UI."""
# By horizon: an estimate's errors add up like a random walk; a projection's, with its wrong trend, faster.
ESTIMATE_WIDENING = np.sqrt(np.arange(1.0, ESTIMATE_YEARS + 1))
PROJECTION_WIDENING = np.arange(1.0, PROJECTION_YEARS + 1) ** 0.7
NO_SCENARIO = (
    "It has a baseline only: without enough years of fuel use there is no path for a scenario to change."
)

Regions = Mapping[int, TrainedRegion]
"""By row of the panel."""


@dataclass(frozen=True)
class PaperMethod:
    budget: Budget = PAPER_BUDGET
    name = "paper"
    uses_months = False

    def fit(self, problem: Problem, train: Trainer) -> "FittedPaper":
        panel = recent(problem.panel)
        histories = [History.of(panel, row) for row in starting_points(panel)[0]]
        size = min(max(len(histories) // BATCHES, FEWEST_IN_A_BATCH), MOST_IN_A_BATCH)
        batches = (histories[at : at + size] for at in range(0, len(histories), size))
        learn = partial(train_regions, seed=problem.seed, budget=self.budget)
        trained = train(
            {f"{batch[0].region} to {batch[-1].region}": partial(learn, batch) for batch in batches}
        )
        rows = {region: row for row, region in enumerate(panel.regions)}
        regions = {rows[each.history.region]: each for batch in trained.values() for each in batch}
        return FittedPaper(problem, panel, regions)


@dataclass(frozen=True)
class FittedPaper:
    problem: Problem
    panel: Panel
    regions: Regions

    def estimate(self) -> Estimation:
        problem, panel, regions = self.problem, self.panel, self.regions
        by_fuel = _predictions(panel, {row: each.from_fuels for row, each in regions.items()})
        by_power = _predictions(panel, {row: each.from_electricity for row, each in regions.items()})
        bases = {each.history.region: each.electricity.basis for each in regions.values() if each.electricity}

        from_fuel, from_power = _live(panel, by_fuel), _live(panel, by_power)
        estimates = pd.concat(
            [from_fuel.assign(basis=FUEL_USE), from_power.assign(basis=from_power["region"].map(bases))]
        )
        estimates = estimates.drop_duplicates(["region", "year"]).sort_values(["region", "year"])
        models_of = {
            each.history.region: {True: each.fuels, False: each.electricity} for each in regions.values()
        }
        used = (
            models_of[region][basis == FUEL_USE]
            for region, basis in estimates[["region", "basis"]].to_numpy()
        )
        evidence = [", ".join(model.features if model else ()) for model in used]

        power_cases = by_power.cases(panel)
        cases = [
            by_fuel.cases(panel).assign(target="estimate", basis=FUEL_USE),
            power_cases.assign(target="estimate", basis=power_cases["region"].map(bases)),
            _baseline(panel, regions).cases(panel).assign(target="projection", basis=None),
        ]
        skill = skill_table(pd.concat(cases, ignore_index=True))
        models = [row for each in regions.values() for row in model_rows(each, panel.years, problem.seed)]
        too_short = {
            each.history.region: f"The papers' models need {FEWEST_ROWS} years with both CO2 and electricity "
            "or fuel use, in series that continue after the last reported CO2."
            for each in regions.values()
            if not (each.electricity or each.fuels)
        }
        return Estimation(
            estimates=estimates.assign(error_correlation=USUAL_CORRELATION, months=MONTHS, evidence=evidence),
            changes=pd.DataFrame(),
            hindcasts=rule_hindcasts(problem.panel),
            models=pd.DataFrame(models),
            skill=skill.assign(
                method=None, weight=None, months=np.where(skill["target"] == "estimate", MONTHS, np.nan)
            ),
            reasons=_reasons(too_short | _failures(regions)),
        )

    def project(self, estimation: Estimation) -> Projection:
        problem, panel, regions = self.problem, self.panel, self.regions
        baseline = _baseline(panel, regions)
        tables, fuels = [], []
        for name, scenario in {BASELINE: Scenario(), **problem.scenarios}.items():
            rates = {row: _rates(scenario, each.history.region) for row, each in regions.items()}
            change = _under_scenario(baseline.change, regions, rates)
            tables.append(_live(panel, Predictions(change, baseline.half_widths)).assign(scenario=name))
            fuels += [
                row | {"scenario": name}
                for at, each in regions.items()
                if each.fuels
                for row in fuel_rows(each.history, each.fuels, rates[at], panel.years[each.history.base])
            ]
        projections = pd.concat(tables, ignore_index=True)
        keys = ["region", "year"]
        estimated = pd.MultiIndex.from_frame(estimation.estimates[keys])
        projections = projections[~pd.MultiIndex.from_frame(projections[keys]).isin(estimated)]
        horizon = projections["year"] - projections["base_year"]
        projections = projections.assign(bounds_extrapolated=~horizon.isin(baseline.cases(panel)["horizon"]))

        fuel_table = Projection.tables()["fuel_projections"].conform(pd.DataFrame(fuels))
        fuel_table = fuel_table[~pd.MultiIndex.from_frame(fuel_table[keys]).isin(estimated)]
        baseline_only = [
            each.history.region for each in regions.values() if problem.scenarios and not each.fuels
        ]
        reasons = _reasons(dict.fromkeys(baseline_only, NO_SCENARIO) | _failures(regions))
        return Projection(
            projections.assign(error_correlation=USUAL_CORRELATION), fuel_table, pd.DataFrame(), reasons
        )


def _predictions(
    panel: Panel, changes: Mapping[int, Changes], widening: Floats = ESTIMATE_WIDENING
) -> Predictions:
    """Bounds come from the test years' errors, pooled over regions."""
    horizons = len(widening)
    change = np.full((horizons, len(panel.regions), len(panel.years)), np.nan)
    for row, by_origin in changes.items():
        for origin, path in by_origin.items():
            change[:, row, origin] = path
    errors = outcomes(panel, horizons) - change
    scale = usual_error(errors[0], floor=0.005) * widening[:, None, None]
    return Predictions(change, np.maximum.accumulate(calibrate(errors, scale), axis=1))


def _baseline(panel: Panel, regions: Regions) -> Predictions:
    return _predictions(panel, {row: each.projected for row, each in regions.items()}, PROJECTION_WIDENING)


def _rates(scenario: Scenario, region: str) -> dict[str, float]:
    applies = scenario.regions is None or region in scenario.regions
    return {fuel: percent / 100 for fuel, percent in scenario.fuel_pct.items() if applies}


def _under_scenario(baseline: Floats, regions: Regions, rates: Mapping[int, Mapping[str, float]]) -> Floats:
    """A region with no fuel model has no path for a scenario to replace, and so no projection under it."""
    change = baseline.copy()
    for row, each in regions.items():
        if rates[row]:
            change[:, row] = np.nan
        if rates[row] and each.fuels:
            base = each.history.base
            paths, _ = each.fuels.paths(each.history, base, rates[row])
            change[:, row, base] = log_change(each.history, base, each.fuels.co2_from(paths.T, base))
    return change


def _live(panel: Panel, predictions: Predictions) -> pd.DataFrame:
    """The predictions from each region's last reported year."""
    rows, bases = starting_points(panel)
    at, steps = np.nonzero(np.isfinite(predictions.change[:, rows, bases].T))
    rows, bases = rows[at], bases[at]
    co2 = panel["co2"][rows, bases] * np.exp(predictions.change[steps, rows, bases])
    return pd.DataFrame(
        {
            "region": pd.Index(panel.regions, dtype=str).take(rows),
            "year": panel.years[bases] + steps + 1,
            "base_year": panel.years[bases],
            **with_bounds(co2, predictions.half_widths[:, steps, rows, bases]),
            "change_width": predictions.half_widths[0, 0, rows, bases],
        }
    )


def _failures(regions: Regions) -> dict[str, str]:
    return {each.history.region: each.failure for each in regions.values() if each.failure}


def _reasons(by_region: Mapping[str, str]) -> pd.DataFrame:
    return pd.DataFrame(list(by_region.items()), columns=["region", "reason"])
