"""What a home knows that a table does not: earlier editions, earlier results, and acknowledged flags."""

import pytest

from carbon_core.evaluation.simulation import simulate_months
from flows.decisions import acknowledge_flags
from tests.examples import series, small_panel


def test_an_estimate_settles_month_by_month_and_until_then_the_summary_says_why_there_is_none(desk):
    panel = small_panel()
    sections = desk.update(desk.panel(panel.query("year <= 2022"))).sections
    assert any(
        "no usable electricity, fuel use or output is known for 2023" in line
        for each in sections
        for line in each.lines
    )
    assert any("projected" in each.title and each.rows[0][1] == 2023 for each in sections)
    for months in (3, 9):
        desk.update(
            desk.panel(simulate_months(panel.query("year <= 2023"), seed=0, last_month=months), "months.csv")
        )
    history = "SELECT status, months FROM result_history WHERE region = 'A' AND year = 2023 ORDER BY run"
    assert desk.sql(history) == [("projected", None), ("estimated", 3), ("estimated", 9)]


def test_a_revised_base_year_is_told_from_our_error_and_widens_later_bounds(desk):
    steady = series("A", "electricity_consumption", 2014, [60] * 10) + series(
        "B", "electricity_consumption", 2014, [30] * 10
    )
    desk.update(
        desk.file(
            "first.csv", steady, series("A", "co2", 2014, [100] * 8), series("B", "co2", 2014, [50] * 8)
        )
    )
    estimate = desk.value("SELECT co2_mt FROM estimates WHERE region = 'A' AND year = 2022")
    second = series("A", "co2", 2014, [110] * 8 + [1.1 * estimate / 1.02]), series("B", "co2", 2014, [50] * 9)
    desk.update(desk.file("second.csv", *second))
    errors = "SELECT revision_pct, own_error_pct FROM result_history WHERE region = 'A' AND year = 2022"
    assert desk.sql(errors) == [pytest.approx((10, 2))]
    desk.update(desk.file("at once.csv", steady, *second), dataset="new")
    width = "SELECT hi80_mt / lo80_mt FROM estimates WHERE region = 'A' AND dataset = ?"
    assert desk.value(width, "mine") > desk.value(width, "new") + 0.02


def test_an_estimate_names_its_flag_until_that_is_acknowledged(desk):
    panel = small_panel()
    panel.loc[
        (panel["region"] == "A") & (panel["year"] == 2022) & panel["indicator"].str.endswith("co2"), "value"
    ] *= 1.3
    desk.update(desk.panel(panel))
    named = "SELECT DISTINCT flag FROM estimates WHERE region = 'A'"
    flag = desk.value(named)
    assert desk.sql("SELECT kind, year FROM flags WHERE flag = ?", flag) == [("deviation", 2022)]
    desk.run(acknowledge_flags, flags=[flag], note="Real")
    assert desk.value(named) is None
