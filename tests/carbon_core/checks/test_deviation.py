import pytest

from benchmarks.detection import detection
from carbon_core.checks.thresholds import Thresholds
from tests.carbon_core.checks.cases import changed, growing, joined, outline, reviewed, series


def misreported(region="A", size=100, **factors):
    return series(region, co2=changed(growing(size), **factors), electricity_consumption=growing(size * 1.3))


@pytest.mark.parametrize(
    ("factors", "years"),
    [
        ({"y2017": 1.1}, (2017, 2017)),
        ({"y2017": 0.9}, (2017, 2017)),
        ({"y2013": 1.2}, (2013, 2013)),
        ({"y2016": 0.8}, (2016, 2016)),
        ({"y2012": 1.2, "y2013": 1.2, "y2014": 1.2}, (2012, 2014)),
        ({"y2012": 1.2, "y2013": 0.8, "y2014": 1.3}, (2012, 2014)),
        ({f"y{year}": 1.2 for year in range(2013, 2018)}, (2013, 2013)),
    ],
)
def test_bad_years_are_one_finding_that_spares_the_good_year_after(factors, years):
    assert outline(reviewed(misreported(**factors))) == [("deviation", "co2", *years)]


def test_a_steady_offset_from_fuel_accounts_is_no_deviation():
    assert reviewed(series(co2=growing(100), coal_consumption=growing(1500))) == []


def test_a_region_is_judged_by_its_own_usual_error():
    assert reviewed(misreported(y2017=1.1), spread=0.01)
    assert not reviewed(misreported(y2017=1.1), spread=0.08)


def test_the_threshold_is_a_setting():
    assert not reviewed(misreported(y2017=1.1), thresholds=Thresholds(deviation_pct=12))


def test_larger_gaps_in_mt_rank_higher_and_negligible_ones_are_left_out():
    sizes = {"small": 20, "large": 900, "islet": 0.2, "middle": 100}
    findings = reviewed(joined(*(misreported(name, size, y2017=1.15) for name, size in sizes.items())))
    assert [finding.region for finding in findings] == ["large", "middle", "small"]


def test_a_kept_figure_is_no_deviation_and_neither_is_the_year_after():
    figures = misreported(y2013=0.7)
    assert reviewed(figures.assign(kept=(figures["year"] == 2013) & (figures["indicator"] == "co2"))) == []


def inventory(**factors):
    """Coal CO2 follows coal use exactly, and so bears witness."""
    sizes = {"co2": 100, "coal_co2": 70, "oil_co2": 30}
    parts = {name: changed(growing(size), y2017=factors.get(name, 1)) for name, size in sizes.items()}
    return series(coal_consumption=growing(740), **parts)


def test_parts_that_move_with_the_total_expose_it_in_an_erratic_region():
    assert not reviewed(inventory(co2=1.1, oil_co2=4 / 3), spread=0.04)
    assert reviewed(inventory(co2=1.1, coal_co2=1.1, oil_co2=1.1), spread=0.04)


@pytest.mark.parametrize(
    ("factors", "cause"),
    [
        ({"co2": 0.8}, "its parts add up to 123.0, so the total is probably mistyped"),
        ({"co2": 1.14, "coal_co2": 1.2}, "the gap lies in coal CO2, 103.3 against an expected 86.1"),
    ],
)
def test_the_one_finding_says_where_the_gap_lies(factors, cause):
    (finding,) = reviewed(inventory(**factors))
    assert finding.message.endswith(f"that its fuel use implies: {cause}.")


def test_electricity_exposes_a_year_in_which_fuel_use_is_wrong_too():
    figures = joined(misreported(y2014=0.6), series(coal_consumption=changed(growing(1000), y2014=0.6)))
    (finding,) = reviewed(figures, spread=0.15)
    assert finding.year == finding.last_year == 2014
    assert "the fuel statistics are in doubt too" in finding.message


def test_a_spike_in_electricity_is_not_blamed_on_co2():
    figures = series(co2=growing(100), electricity_consumption=changed(growing(130), y2014=1.6))
    assert outline(reviewed(figures)) == [("spike", "electricity_consumption", 2014, 2014)]


def test_a_missing_part_is_not_also_a_deviation():
    cement = changed(growing(12), y2014=0)
    co2 = [rest + part for rest, part in zip(growing(88), cement, strict=True)]
    figures = series(co2=co2, cement_co2=cement, electricity_consumption=growing(130))
    assert outline(reviewed(figures)) == [("zeros", "cement_co2", 2014, 2014)]


@pytest.mark.parametrize(("dataset", "least_caught"), [("china", 97), ("world", 65)])
def test_planted_misreports_are_caught_in_real_data(real_data, dataset, least_caught):
    rates = detection(dataset, seed=0, every_nth_year=2)
    assert rates["caught"] >= least_caught
    assert rates["untouched_flagged"] <= 5
