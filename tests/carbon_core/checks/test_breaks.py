import pandas as pd
import pytest

from carbon_core import analyse
from carbon_core.evaluation.simulation import simulate_months, simulate_panel

WHOLE = simulate_panel(4, seed=5, last_year=2026).query("year <= 2024")
MONTHS = simulate_months(WHOLE, seed=1, last_month=9)
REGION = "Simulated 1"


def outcome(where="year == 0", factor=1, **settings):
    months = MONTHS.copy()
    months.loc[months.eval(where) & (months["region"] == REGION), "value"] *= factor
    found = analyse(pd.concat([WHOLE.query("year <= 2023"), months]), method="accounting", **settings)
    estimate = found.estimates.set_index("region").loc[REGION]
    return estimate, set(found.flags.query("region == @REGION and year >= 2023")["kind"])


@pytest.fixture(scope="module")
def clean():
    estimate, kinds = outcome()
    assert not kinds
    return estimate["co2_mt"]


@pytest.mark.parametrize(
    ("where", "factor", "months"),
    [
        ("year == 2024", 1.3, 0),
        ("year == 2024", 0.5, 0),
        ("year == 2024", 10, 0),
        ("year == 2023", 0.001, 0),
        ("year == 2024 and month > 6", 1.3, 6),
        ("year == 2024 and month > 6", 0.1, 6),
        ("12 * year + month > 12 * 2023 + 6", 1.3, 9),
        ("year == 2024 and month == 9", 0.4, 8),
    ],
)
def test_no_growth_is_taken_across_a_break(clean, where, factor, months):
    estimate, kinds = outcome(where, factor)
    assert kinds & {"break", "unit_slip"}
    assert estimate["months"] == months
    assert estimate["co2_mt"] == pytest.approx(clean, rel=0.02 if months else 0.04)


@pytest.mark.parametrize(("first_month", "factor"), [(1, 1.2), (1, 0.8), (7, 1.3), (-5, 1.3)])
def test_nor_is_it_from_years_that_were_rebased_with_their_months(first_month, factor):
    """`first_month` counts from January 2024. Thermal generation has no months of its own."""
    months = simulate_months(WHOLE, seed=1)
    yearly = WHOLE.query("year <= 2022 or unit == 'TWh'")
    after_break = [
        (months, 12 * (months["year"] - 2024) + months["month"] >= first_month),
        (yearly, ((12 * (yearly["year"] - 2023) + 1 - first_month) / 12).clip(0, 1)),
    ]
    figures = pd.concat(
        rows.assign(value=rows["value"] * (1 + (factor - 1) * share * (rows["region"] == REGION)))
        for rows, share in after_break
    )
    found = analyse(figures, method="accounting")
    true = WHOLE.query("region == @REGION and indicator == 'co2' and year > 2022")["value"]
    assert found.estimates.query("region == @REGION")["co2_mt"].tolist() == pytest.approx(
        list(true), rel=0.04
    )
    assert {*found.flags.query("region == @REGION and year > 2022")["kind"]} == {"break", "leap"}


def test_a_wet_year_is_no_break():
    is_wet = MONTHS.eval("region == @REGION and year == 2024")
    rain = 0.25 * MONTHS.loc[is_wet & (MONTHS["indicator"] == "electricity_generation"), "value"].to_numpy()
    months = MONTHS.copy()
    dams = is_wet & (months["indicator"] == "hydro_generation")
    months.loc[is_wet & (months["indicator"] == "electricity_generation"), "value"] += rain
    months.loc[dams, "value"] += rain
    found = analyse(pd.concat([WHOLE.query("year <= 2023"), months]), method="accounting")
    assert "break" not in set(found.flags["kind"])


def test_a_lasting_fall_within_the_year_is_believed(clean):
    estimate, kinds = outcome("year == 2024 and month > 2", 0.65)
    assert not kinds
    assert estimate["co2_mt"] < 0.95 * clean


def test_a_step_that_the_analyst_vouches_for_is_believed(clean):
    kept = [
        {
            "region": REGION,
            "year": 2024,
            "month": 1,
            "indicator": name,
            "action": "keep",
            "reason": "A new smelter",
        }
        for name in ("electricity_consumption", "electricity_generation")
    ]
    estimate, kinds = outcome("year == 2024", 1.3, corrections=kept)
    assert not kinds
    assert estimate["co2_mt"] > 1.05 * clean
