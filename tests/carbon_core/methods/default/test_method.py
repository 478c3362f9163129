import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from carbon_core import analyse
from carbon_core.evaluation.simulation import simulate_falling_areas
from carbon_core.methods.default.method import DefaultMethod
from carbon_core.methods.interface import Problem
from carbon_core.prepare.panel import Panel
from carbon_core.settings.outlook import Scenario
from tests.carbon_core.methods.examples import assert_sound, run_default, simulated, through_pickles, typed
from tests.examples import frame, series

pytestmark = pytest.mark.filterwarnings("error")
_ = None


@pytest.fixture(scope="module")
def estimation():
    return run_default(simulated(40))[0]


def test_each_year_is_estimated_from_the_best_evidence_that_it_has(estimation):
    basis = estimation.estimates.pivot(index="region", columns="year", values="basis")
    assert basis.loc["Simulated 01"].to_dict() == {2023: "fuel_use", 2024: "generation_by_fuel"}
    assert basis.loc["Simulated 04"].to_dict() == {2023: "generation_by_fuel", 2024: "generation_by_fuel"}
    assert_sound(estimation.estimates)


def test_estimates_beat_the_last_value_and_their_intervals_hold(estimation):
    skill = estimation.skill.query("target == 'estimate' and method.isna()")
    assert len(skill) == 16
    assert (skill["mape_pct"] < skill["last_value_mape_pct"]).all()
    assert skill["cover80_pct"].between(70, 92).all()
    assert skill["cover95_pct"].between(88, 100).all()


def test_both_learners_are_tuned_and_weighed(estimation):
    learners = estimation.models.set_index("model").loc[["LightGBM", "SVM-ELM"]]
    assert learners["weight"].between(0, 1).all()
    assert all(len(json.loads(trace)) > 1 for trace in learners["tuning_trace"])
    assert json.loads(estimation.models.set_index("model")["features"]["LightGBM"])["power"]["pearson"] > 0.3


def test_batches_give_the_same_outcome_after_pickling(estimation):
    again = DefaultMethod().fit(Problem(simulated(40)), through_pickles).estimate()
    pd.testing.assert_frame_equal(again.estimates, estimation.estimates)


@pytest.mark.parametrize(("seed", "year"), [(0, 2022), (1, 2020), (2, 2018), (3, 2012), (4, 2003)])
def test_changing_the_future_changes_no_past_prediction(seed, year):
    """From `year` on CO2 and its parts are scrambled, and everything else after it."""
    panel, random = simulated(24, seed), np.random.default_rng(seed)

    def scrambled(name, values):
        first = year if name.endswith("co2") and "accounted" not in name else year + 1
        return np.where(panel.years >= first, values * random.uniform(0.5, 2, values.shape), values)

    other = replace(panel, series={name: scrambled(name, values) for name, values in panel.series.items()})
    before, after = (run_default(each)[0].hindcasts for each in (panel, other))
    assert (before["year"] == year).any()
    past = [table[table["year"] <= year].reset_index(drop=True) for table in (before, after)]
    pd.testing.assert_frame_equal(*past, rtol=1e-9)
    assert year == before["year"].max() or not before.equals(after)


@pytest.mark.parametrize(
    ("evidence", "basis"),
    [
        ({"electricity_consumption": [10, 10, 10, 12]}, "consumption"),
        ({"electricity_generation": [10, 10, 10, 12]}, "consumption"),
        ({"thermal_generation": [10, 10, 10, 12]}, "thermal_generation"),
        ({"coal_generation": [8, 8, 8, 10], "gas_generation": [2, 2, 2, 2]}, "generation_by_fuel"),
        ({"gas_generation": [1, 1, 1, 1], "thermal_generation": [10, 10, 10, 12]}, "thermal_generation"),
        ({"coal_accounted_co2": [21, 21, 21, 23]}, "fuel_use"),
        ({"gas_accounted_co2": [1, 1, 1, 0.5], "thermal_generation": [10, 10, 10, 12]}, "thermal_generation"),
    ],
)
def test_three_years_of_one_region_are_enough(evidence, basis):
    estimation, projection = run_default(typed(co2=[20, 20, 20, _], **evidence))
    (row,) = estimation.estimates.itertuples()
    assert (row.year, row.basis) == (2023, basis)
    assert 20.5 < row.co2_mt < 23
    assert row.hi80_mt / row.lo80_mt > 1.03
    assert list(projection.projections["year"]) == list(range(2024, 2038))
    assert set(estimation.models.set_index("model")["weight"][["LightGBM", "SVM-ELM"]]) == {0}


def test_a_year_with_weaker_evidence_continues_from_the_better_estimate():
    panel = typed(
        co2=[20, 20, 20, _, _],
        coal_accounted_co2=[20, 20, 20, 26, _],
        thermal_generation=[10, 10, 10, 10, 10],
    )
    first, second = run_default(panel)[0].estimates["co2_mt"]
    assert first > 22
    assert second == pytest.approx(first, rel=0.02)


def test_regions_keep_their_estimates_when_others_report_later_years():
    panel = simulated(12)
    for name in [name for name in panel.series if name.endswith("co2")]:
        panel.series[name][2:, panel.years > 2018] = np.nan
    years = run_default(panel)[0].estimates.groupby("region")["year"].agg(list)
    assert years.iloc[0] == [2023, 2024]
    assert years.iloc[-1] == [2019, 2020, 2021, 2022]


@pytest.mark.parametrize(
    "panel",
    [Panel((), np.arange(0), {}), typed(thermal_generation=[1, 2]), typed(co2=[0, 0]), typed(co2=[3])],
)
def test_a_panel_with_next_to_nothing_raises_nothing(panel):
    estimation, projection = run_default(panel)
    assert estimation.estimates.empty
    assert len(projection.projections) == (15 if np.nansum(panel["co2"]) else 0)


@pytest.mark.parametrize("seed", [0, 2, 5])
def test_ragged_panels_get_a_sound_answer_or_a_reason(seed):
    panel, random = simulated(12, seed), np.random.default_rng(seed)
    size = 10 ** random.uniform(-5, 1, (12, 1))
    for values in panel.series.values():
        values[:] = (values * size).round(3)
        values[random.random(values.shape) < 0.06 * seed] = np.nan
        values[random.random(values.shape) < 0.03] = 0
        values[random.random(12) < 0.2] = np.nan
    estimation, projection = run_default(panel, scenarios={"No coal": Scenario(coal_pct=-100)})
    assert_sound(estimation.estimates)
    assert_sound(projection.projections)
    assert (estimation.hindcasts[["expected_mt", "spread"]] > 0).all(axis=None)
    assert projection.fuel_projections["share"].between(0, 1).all()


def test_the_priors_give_way_where_co2_falls_steadily():
    skills = pd.concat(analyse(simulate_falling_areas(60, seed=seed)).skill for seed in range(20, 25))
    means = (
        skills.query("target == 'estimate' and horizon == 1").groupby("method")[["mape_pct", "weight"]].mean()
    )
    mape = means["mape_pct"]
    assert mape["default"] < 1.02 * mape["common drift"] < 0.8 * mape["last value"]
    assert means["weight"]["accounting"] < 0.05


def test_plain_accounting_adds_the_change_in_the_power_sector_and_nothing_else():
    figures = frame(
        series("A", "co2", 2019, [90, 95, 100]),
        series("A", "coal_generation", 2019, [30, 30, 30, 26]),
        series("A", "gas_generation", 2019, [10, 10, 10, 20]),
    )
    (estimate,) = analyse(figures, method="accounting").estimates.itertuples()
    assert (estimate.method, estimate.co2_mt) == ("accounting", pytest.approx(100 - 4 * 1.0 + 10 * 0.45))


def test_a_doubtful_base_year_is_discounted_and_named_unless_the_analyst_keeps_it():
    co2 = [100 + 0.3 * (-1) ** year for year in range(11)]
    figures = frame(
        series("A", "co2", 2010, [*co2, 85]),
        series("A", "coal_consumption", 2010, [1050] * 12),
        series("A", "thermal_generation", 2010, [50] * 13),
    )
    doubted = analyse(figures)
    kept = analyse(figures, corrections=[{"region": "A", "year": 2021, "action": "keep", "reason": "Real"}])
    assert doubted.estimates["co2_mt"].item() > kept.estimates["co2_mt"].item() + 3
    assert doubted.estimates["flag"].item() == doubted.flags.query("kind == 'deviation'")["flag"].item()
    assert kept.estimates["flag"].isna().all()
