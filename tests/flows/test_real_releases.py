import pytest

from tests.docs.pages import PAGES, ROOT, blocks


def test_our_world_in_data_a_later_release_of_17_countries_and_the_manuals_queries(desk, real_data):
    owid = real_data / "owid"
    desk.update(owid / "owid-energy-data_2023-07.csv", owid / "owid-co2-data_2022-04.csv", dataset=None)
    estimated = "SELECT region FROM estimates WHERE year = 2021 AND NOT is_group"
    before = set(desk.sql(estimated))
    assert len(before) >= 190
    assert desk.sql("SELECT region FROM estimates WHERE year = 2021 AND is_group ORDER BY 1") == [
        ("EU27",),
        ("Total",),
        ("World",),
    ]
    assert not desk.sql(
        "FROM projections AS future JOIN emissions AS base ON base.region = future.region "
        "AND base.year = future.base_year WHERE future.lo95_mt < 0 OR future.co2_mt > 5 * base.co2_mt"
    )

    desk.update(owid / "owid-co2-data_2026-07_subset.csv.gz", dataset=None)
    renewed = set(desk.sql("SELECT DISTINCT region FROM observation_history WHERE release = 3"))
    assert len(renewed) == 17
    assert set(desk.sql(estimated)) == before - renewed
    assert (
        desk.value(
            "SELECT count(*) FROM result_history WHERE status = 'estimated' AND year = 2021 AND reported_mt > 0"
        )
        == 17
    )
    assert desk.sql("FROM observation_history WHERE region = 'CHN' AND year = 2020 AND valid_to IS NOT NULL")

    # Every query of the manual finds something here. .ci/run follows the walk-through, which has files of its own.
    queries = blocks("sql", PAGES.keys() - {ROOT / "docs/walkthrough.md"})
    assert len(queries) > 5
    assert [query for query in queries if not desk.sql(query)] == []


def test_ceads_and_the_nbs(desk, real_data):
    ceads = real_data / "ceads"
    desk.update(
        ceads / "sectoral_emissions", ceads / "energy_inventory", real_data / "nbs/exports", dataset=None
    )
    figure = "SELECT value FROM observations WHERE region_name = ? AND year = ? AND indicator = ?"
    assert desk.value(figure, "Hebei", 2019, "co2") == pytest.approx(914.21, abs=0.005)
    assert desk.value(figure, "Guangdong", 2020, "electricity_consumption") == pytest.approx(692.6)
    assert desk.value("SELECT count(*) FROM estimates WHERE year = 2023 AND NOT is_group") == 30
    assert desk.sql("FROM estimates WHERE year = 2023 AND region = 'Beijing-Tianjin-Hebei'")
    assert desk.sql("FROM skipped WHERE region = 'CN-XZ'")
    top = set(desk.sql("SELECT region_name, year FROM flags ORDER BY score DESC LIMIT 12"))
    assert {("Hebei", 2015), ("Ningxia", 2000), ("Hainan", 2002), ("Yunnan", 2004)} <= top
    flagged = (
        "SELECT count(DISTINCT (region, y)) FROM flags, range(year, last_year + 1) _(y) WHERE region > ''"
    )
    assert desk.value(flagged) < 30 * 26 / 10

    desk.writes_files = True
    months = real_data / "panels/china_monthly.csv.gz"
    assert (
        "older edition"
        in desk.update(months, ceads / "earlier_release", dataset="china", problems=1).problems[0]
    )
    evidence = dict(desk.sql("SELECT region, evidence FROM estimates WHERE year = 2024 AND NOT is_group"))
    assert len(evidence) == 30
    assert all("thermal_generation Jan-Dec, cement_output Jan-Dec" in each for each in evidence.values())
    assert "pig_iron_output Jan-Dec" in evidence["CN-HE"]
    # The workbook's cement CO2 of 2022 has a slipped decimal, and 2023 must not start from it.
    assert desk.sql(
        "FROM estimates WHERE region = 'CN-JX' AND year = 2023 AND co2_mt > 235 AND flag IS NOT NULL"
    )


def test_two_editions_of_the_global_carbon_budget(desk, real_data):
    desk.update(*real_data.glob("gcb/GCB202[45]*"), dataset=None)
    revised = desk.value("SELECT count(*) FROM observation_history WHERE status = 'revised'")
    assert revised == desk.value("SELECT revised FROM releases WHERE release = 2") > 1000
    assert 1 < desk.value("SELECT count(*) FROM flags WHERE kind = 'revision'") < 20
