import numpy as np
import pandas as pd
import pytest

from carbon_core import analyse
from carbon_core.evaluation.simulation import simulate_months, simulate_panel
from carbon_core.prepare.places.geography import ALWAYS, Group
from carbon_core.results.board import Board
from carbon_core.results.groups import Sums
from tests.examples import frame, series, small_panel

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(("correlation", "margin"), [(0, 5), (1, 7)])
def test_margins_add_up_by_how_far_errors_move_together(correlation, margin):
    board, group = Board(tuple("ABC"), ("All",), np.array([2021])), Group(dict.fromkeys("ABC", ALWAYS))
    sums = Sums(board, {"All": group}, np.array([[11.0], [21], [31]]))
    assert sums.margin(np.array([[np.nan], [3], [4]]), correlation)[-1] == margin


@pytest.mark.parametrize("seed", range(2))
def test_a_group_equals_the_sum_of_the_figures_shown_for_its_members(seed):
    random, yearly = np.random.default_rng(seed), simulate_panel(7, seed=seed)
    published = yearly[random.random(len(yearly)) > 0.04].assign(source="a publisher")
    published.loc[published.sample(6, random_state=seed).index, "value"] *= 1000
    own = yearly.query("year.between(2017, 2021)").sample(frac=0.3, random_state=seed)
    figures = pd.concat(
        [published, own.assign(value=own["value"] * 1.1), simulate_months(yearly, seed=seed, last_month=5)]
    )
    analysis = analyse(
        figures, groups={"Pair": yearly["region"].unique()[:2].tolist()}, scenarios={"it": {"gas_pct": 3}}
    )
    members = analysis.groups[["region", "member"]]
    for view, keys in [
        (analysis.emissions, ["year"]),
        (analysis.projections.query("year > 2026"), ["year", "scenario"]),
    ]:
        shown = members.merge(view[["region", *keys, "co2_mt"]].rename(columns={"region": "member"}))
        sums = shown.groupby(["region", *keys])["co2_mt"].agg(["sum", "count"])
        groups = view[view["is_group"]].join(sums, on=["region", *keys])
        assert len(groups) > 20
        assert groups["co2_mt"].tolist() == pytest.approx(groups["sum"].tolist())
        assert groups["count"].tolist() == groups["region"].map(members["region"].value_counts()).tolist()


def test_a_group_is_reported_only_in_years_that_all_members_are():
    figures = frame(series("A", "co2", 2019, [1, 2, 2]), series("B", "co2", 2020, [5]))
    path = analyse(figures, groups={"G": ["A", "B"]}).emissions.query("region == 'G'")
    assert path[["year", "status"]].head(2).to_numpy().tolist() == [[2020, "reported"], [2021, "projected"]]
    assert path["co2_mt"].iloc[0] == 7


def test_a_group_sums_the_figures_shown_where_sources_differ_in_level():
    published = frame(*(series(name, "co2", 2015, [size] * 9) for name, size in [("A", 100), ("B", 50)]))
    electricity = frame(series("B", "electricity_consumption", 2015, [10] * 9))
    own = frame(series("A", "co2", 2019, [110] * 4))
    published = published.query("not (region == 'B' and year > 2021)").assign(source="a publisher")
    path = analyse(pd.concat([published, electricity, own])).emissions
    by_year = path.pivot(index="year", columns="region", values="co2_mt").dropna()
    assert by_year.loc[2022, "A"] == 110
    assert by_year["Total"].tolist() == pytest.approx((by_year["A"] + by_year["B"]).tolist())


@pytest.mark.parametrize(
    ("view", "keys", "amount"), [("accounts", [], "co2_mt"), ("fuel_projections", ["scenario"], "amount")]
)
def test_a_groups_fuels_are_its_members(view, keys, amount):
    rows = getattr(analyse(small_panel()), view)
    sums = rows.pivot_table(amount, ["year", "fuel", *keys], "is_group", "sum")
    assert sums[True].tolist() == pytest.approx(sums[False].tolist())


@pytest.mark.parametrize(("unmeasured", "status"), [(5, "estimated"), (20, "projected")])
def test_a_group_is_estimated_once_nine_tenths_of_its_tonnes_are(unmeasured, status):
    figures = frame(
        series("A", "co2", 2020, [100] * 3),
        series("A", "thermal_generation", 2020, [40] * 4),
        series("B", "co2", 2020, [unmeasured] * 3),
    )
    analysis = analyse(figures)
    total = analysis.emissions.set_index(["region", "year"]).loc["Total", 2023]
    assert total["status"] == status
    assert total["projected_share"] == pytest.approx(unmeasured / (100 + unmeasured), abs=0.005)
    assert total[["reported_share", "estimated_share", "projected_share"]].sum() == pytest.approx(1)
    assert ("Total" in set(analysis.estimates["region"])) == (status == "estimated")


def test_no_sum_or_peak_uses_an_unusable_figure():
    analysis = analyse(
        frame(series("A", "co2", 2017, [50, 51, 52000, 53, 50, 49]), series("B", "co2", 2017, [5] * 6))
    )
    assert analysis.emissions["co2_mt"].max() < 60
    assert analysis.emissions.query("year == 2019")[["region", "usable"]].to_numpy().tolist() == [
        ["A", False],
        ["B", True],
    ]
    assert analysis.peaks.set_index("region")["peak_year"]["Total"] == 2020


def test_the_world_holds_its_remainder_and_goes_back_as_far_as_its_publisher():
    countries = {
        "DEU": (1900, [300] * 125),
        "FRA": (1950, [200] * 75),
        "PRI": (2000, [20] * 22),
        "XRW": (1900, [10] * 125),
    }
    analysis = analyse(
        frame(*(series(code, "co2", *values) for code, values in countries.items())), dataset="world"
    )
    co2 = analysis.emissions.set_index(["region", "year"])["co2_mt"]
    assert co2["World"][[1900, 2010, 2024]].tolist() == [310, 510, 510], (
        "PRI is left over from an older edition"
    )
    assert co2["Total"][2024] == 500
    assert set(analysis.emissions.query("not is_group")["region"]) == {"DEU", "FRA", "PRI"}
