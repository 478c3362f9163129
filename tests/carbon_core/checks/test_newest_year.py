import pandas as pd
import pytest

from benchmarks.panels import read_panel
from carbon_core import analyse
from carbon_core.evaluation.simulation import simulate_panel
from storage.sources.recognition import read_release
from tests.carbon_core.prepare.tables import correction, prepared, scaled, sourced, steady, towns, unusable
from tests.examples import frame, series

REGIONS = ("North", "South", "East")


def kinds(result):
    return {finding.kind for finding in result.screened}


@pytest.mark.parametrize("months", [3, 6, 9, 11])
def test_a_file_that_stops_within_a_year_starts_nothing(months):
    figures = scaled(towns(2022, 2022), "year == 2022", months / 12)
    analysis = analyse(figures)
    flags = analysis.flags
    assert sorted(zip(flags.kind, flags.region, flags.year, strict=True)) == [
        ("part_year", region, 2022) for region in sorted(REGIONS)
    ]
    assert flags.message.str.contains(f"about {months} months").all()
    assert not analysis.observations.query("year == 2022").usable.any()
    assert set(analysis.projections.base_year) == {2021}


@pytest.mark.parametrize("months", [6, 9])
def test_fuel_use_for_part_of_a_year_is_ruled_out_with_the_electricity(months):
    figures = frame(
        series("North", "co2", 2015, steady(10, 7)),
        series("North", "electricity_consumption", 2015, steady(20, 8, seed=1)),
        series("North", "coal_consumption", 2015, steady(100, 8, seed=2)),
        series("North", "population", 2015, steady(1e6, 8, noise=0)),
        series("North", "gdp", 2015, steady(5e10, 8, seed=3), "EUR"),
    )
    figures = scaled(figures, "year == 2022 and indicator != 'population'", months / 12)
    expected = {(name, 2022) for name in ("electricity_consumption", "coal_consumption", "gdp")}
    assert unusable(prepared(figures), "indicator", "year") == expected
    assert analyse(figures).emissions.query("year == 2022").co2_mt.item() == pytest.approx(10.5, rel=0.08)


def test_one_region_that_is_short_of_months_leaves_the_others_alone():
    result = prepared(scaled(towns(2022, 2022), "year == 2022 and region == 'South'", 0.5))
    assert unusable(result, "region", "indicator") == {("South", "co2"), ("South", "electricity_consumption")}


def test_a_part_year_of_co2_is_found_after_later_electricity_has_come():
    result = prepared(scaled(towns(2022, 2023), "year == 2022 and indicator == 'co2'", 0.75))
    assert unusable(result, "region", "indicator", "year") == {(region, "co2", 2022) for region in REGIONS}


def test_a_recession_falls_unevenly_and_stays_usable():
    figures = towns(2022, 2022)
    for region, co2, use in zip(REGIONS, (0.87, 0.92, 0.96), (0.95, 0.97, 0.93), strict=True):
        figures = scaled(figures, f"year == 2022 and region == '{region}' and indicator == 'co2'", co2)
        figures = scaled(figures, f"year == 2022 and region == '{region}' and indicator != 'co2'", use)
    assert prepared(figures).screened == []


def test_a_fall_that_the_months_or_another_source_confirm_is_real():
    figures = scaled(towns(), "year == 2023", 0.75)
    assert kinds(prepared(figures)) == {"part_year"}
    use = figures.query("indicator != 'co2'")
    # It deepens through the year. One step on the first of January would be a break.
    by_month = pd.concat(
        use.assign(month=month, value=use.value / 13 * (1 + (6.5 - month) / 18 * (use.year == 2023)))
        for month in range(1, 13)
    )
    assert not unusable(prepared(pd.concat([figures, by_month])), "year")
    assert not unusable(prepared(sourced(own=figures, grid=use.assign(value=use.value * 1.05))), "year")


@pytest.mark.parametrize(("years", "kind"), [("year >= 2023", set()), ("year == 2023", {"part_year"})])
def test_a_fall_that_lasts_into_the_next_year_is_real_though_fuel_use_ends_in_it(years, kind):
    assert kinds(prepared(scaled(simulate_panel(40, seed=1), years, 11 / 12))) == kind


def test_a_figure_that_leaps_up_is_no_part_year():
    figures = scaled(
        scaled(towns(2023, 2023), "year == 2023", 0.5),
        "year == 2023 and region == 'East' and indicator == 'co2'",
        6,
    )
    result = prepared(figures)
    assert ("East", "co2") not in unusable(result, "region", "indicator")
    assert ("North", "co2") in unusable(result, "region", "indicator")


def test_keeping_one_figure_says_that_the_fall_is_real():
    figures = scaled(towns(2022, 2022), "year == 2022", 11 / 12)
    assert prepared(figures, corrections=[correction("North", 2022, "keep")]).screened == []


@pytest.mark.parametrize(
    ("dataset", "year"), [("world", 2009), ("world", 2020), ("china", 2015), ("china", 2020)]
)
def test_real_recessions_are_no_part_years(real_data, dataset, year):
    figures = read_panel(dataset).query("year <= @year")
    assert "part_year" not in kinds(prepared(figures))
    assert "part_year" not in kinds(prepared(figures.query("year < @year or unit == 'TWh'")))


@pytest.mark.parametrize(("dataset", "year"), [("world", 2019), ("china", 2022)])
def test_eleven_months_are_found_in_real_data(real_data, dataset, year):
    figures = scaled(read_panel(dataset).query("year <= @year"), f"year == {year}", 11 / 12)
    ruled_out = unusable(prepared(figures), "region", "year")
    assert sum(each == year for _, each in ruled_out) >= 0.85 * figures.region.nunique()


def power_system(**factors):
    """CO2 to 2021, and electricity and fuel use to 2023, multiplied from 2022 on."""
    sizes = {"electricity_consumption": 6.5, "electricity_generation": 7, "thermal_generation": 6.6}
    sizes |= {"coal_generation": 6.6, "hydro_generation": 0.3}
    rows = [series("A", name, 2012, steady(size, 12)) for name, size in sizes.items()]
    figures = frame(series("A", "co2", 2012, steady(8.5, 10)), *rows)
    for name, factor in factors.items():
        figures = scaled(figures, f"year >= 2022 and indicator.str.contains('{name}')", factor)
    return figures


@pytest.mark.parametrize("last_year", [2022, 2023])
def test_a_leap_in_all_electricity_drives_no_estimate(last_year):
    analysis = analyse(power_system(**{"electricity|thermal|coal": 1.55}).query("year <= @last_year"))
    assert analysis.flags[["kind", "year", "last_year"]].to_numpy().tolist() == [["leap", 2022, last_year]]
    assert analysis.emissions.query("year == 2022").co2_mt.item() == pytest.approx(9.4, rel=0.08)


def test_a_part_that_leaps_while_its_total_does_not_is_ruled_out():
    result = prepared(power_system(coal=1.57))
    assert unusable(result, "indicator", "year") == {("coal_generation", 2022), ("coal_generation", 2023)}


def test_a_new_plant_for_export_is_flagged_but_used():
    result = prepared(power_system(**{"electricity_generation|thermal|coal": 1.55}))
    assert kinds(result) == {"spike"}
    assert not unusable(result, "year")


def test_a_leap_that_fuel_use_confirms_is_real():
    coal = scaled(frame(series("A", "coal_consumption", 2012, steady(70, 12))), "year >= 2022", 1.5)
    assert prepared(pd.concat([power_system(**{"electricity|thermal|coal": 1.55}), coal])).screened == []


def test_fuel_use_that_leaps_alone_gives_way_to_electricity():
    coal = scaled(frame(series("A", "coal_consumption", 2012, steady(70, 11))), "year == 2022", 1.6)
    result = prepared(pd.concat([power_system(), coal]))
    assert unusable(result, "indicator", "year") == {("coal_consumption", 2022)}


def test_kosovos_electricity_of_2022(real_data):
    files = [real_data / "owid/owid-energy-data_2023-07.csv", real_data / "gcb/GCB2025v15_MtCO2_flat.csv"]
    energy, co2 = (read_release(file, dataset=None, aliases={}).figures for file in files)
    figures = sourced(energy=energy, budget=co2.query("year <= 2021")).query("year >= 2000")
    analysis = analyse(figures, dataset="world")
    assert analysis.flags.query("region == 'XKX' and year == 2022").kind.tolist() == ["leap"]
    assert analysis.emissions.query("region == 'XKX' and year == 2022").co2_mt.item() == pytest.approx(
        8.57, rel=0.1
    )
    assert analysis.flags.query("severity == 'serious'").last_year.min() >= 2020
    assert analysis.flags.query("region == 'XRW'").empty
