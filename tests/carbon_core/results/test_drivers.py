import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad

from carbon_core import analyse
from carbon_core.evaluation.simulation import simulate_months, simulate_panel
from tests.examples import frame, series

pytestmark = pytest.mark.filterwarnings("error")


def ragged(seed):
    random, figures = np.random.default_rng(seed), simulate_panel(6, seed=seed)
    demand = figures.query("indicator == 'electricity_consumption' and year <= 2022")
    economy = [
        demand.assign(indicator="population", unit="100000 people", value=demand["value"] ** 0.2),
        demand.assign(indicator="gdp", unit="billion EUR"),
    ]
    figures = pd.concat([figures.query("year < 2024"), *economy], ignore_index=True)
    figures = figures[(random.random(len(figures)) > 0.03 * seed) | (figures["indicator"] == "co2")]
    return pd.concat([figures, simulate_months(simulate_panel(6, seed=seed), seed=seed, last_month=8)])


@pytest.mark.parametrize(("seed", "method"), [(0, "default"), (3, "default"), (0, "paper")])
def test_parts_sum_to_emissions_and_each_split_to_their_change(seed, method):
    analysis = analyse(ragged(seed), method=method)
    co2 = analysis.emissions.dropna(subset="co2_mt").set_index(["region", "year"])["co2_mt"]
    for parts in (analysis.sectors, analysis.fuels):
        pd.testing.assert_series_equal(parts.groupby(["region", "year"])["co2_mt"].sum(), co2)
        assert (parts["co2_mt"] >= 0).all()
    sums = analysis.drivers.groupby(["region", "year", "split"], as_index=False)["change_mt"].sum()
    change = [
        co2[region, year] - co2[region, year - 1]
        for region, year in zip(sums["region"], sums["year"], strict=True)
    ]
    assert sums["change_mt"].tolist() == pytest.approx(change, abs=1e-9)
    assert set(sums.query("region == 'Total'")["split"]) == {"fuel", "sector", "kaya", "evidence"}
    explained = sums.query("split == 'evidence'")
    assert len(explained) == len(analysis.estimates.dropna(subset="change_pct"))


def test_kaya_factors_equal_the_integral_along_the_way_between_two_years():
    ends = {
        "population": (10e6, 10.2e6),
        "gdp": (3e11, 3.3e11),
        "coal_consumption": (900, 930),
        "co2": (100, 96),
    }
    units = {"gdp": "EUR"}
    analysis = analyse(
        frame(*(series("A", name, 2020, values, units.get(name)) for name, values in ends.items()))
    )
    found = analysis.drivers.query("split == 'kaya' and year == 2021").set_index("driver")["change_mt"]
    before, after = (np.array(each) / np.array([1, *each[:-1]]) for each in zip(*ends.values(), strict=True))
    for at, driver in enumerate(["population", "gdp_per_person", "energy_per_gdp", "co2_per_energy"]):
        rate = np.log(after[at] / before[at])
        integral, _ = quad(lambda time, rate=rate: np.prod(before * (after / before) ** time) * rate, 0, 1)
        assert found[driver] == pytest.approx(integral)


def test_a_part_that_one_year_lacks_is_no_driver_of_it():
    figures = frame(
        series("A", "co2", 2020, [100, 104]),
        series("A", "coal_co2", 2020, [60, 63]),
        series("A", "gas_co2", 2021, [20]),
    )
    drivers = analyse(figures).drivers.query("year == 2021")
    assert dict(zip(drivers["driver"], drivers["change_mt"], strict=True)) == pytest.approx(
        {"coal": 3, "other": 1}
    )


def test_an_estimated_sector_follows_its_own_evidence():
    sectors = {"power_sector_co2": 40, "steel_sector_co2": 30, "transport_sector_co2": 30}
    figures = frame(
        series("A", "co2", 2020, [100] * 3),
        *(series("A", name, 2020, [value] * 3) for name, value in sectors.items()),
        series("A", "thermal_generation", 2020, [40, 40, 40, 44]),
        series("A", "pig_iron_output", 2020, [20, 20, 20, 19]),
    )
    found = (
        analyse(figures, method="accounting")
        .sectors.query("status == 'estimated'")
        .set_index("sector")["co2_mt"]
    )
    assert found[["power_and_heat", "iron_and_steel", "transport"]].tolist() == pytest.approx(
        [43.4, 29.1, 30]
    )


def test_intensities_say_where_their_denominator_is_a_trend_and_a_group_needs_one_currency():
    def region(name, currency):
        values = {"co2": 50, "population": 5e6, "electricity_generation": 40, "coal_generation": 20}
        return [
            row for key, value in values.items() for row in series(name, key, 2020, [value] * 3)
        ] + series(name, "gdp", 2020, [100, 100], f"billion {currency}")

    found = analyse(frame(region("A", "EUR"), region("B", "USD"))).intensities.set_index(["region", "year"])
    columns = ["co2_t_per_person", "co2_t_per_million_gdp", "power_g_per_kwh"]
    assert found.loc[("A", 2021), columns].tolist() == pytest.approx([10, 500, 500])
    assert found.loc["A", "gdp_extrapolated"].loc[2021:2022].tolist() == [False, True]
    assert found.loc[("Total", 2021), columns].tolist() == pytest.approx([10, np.nan, 500], nan_ok=True)
