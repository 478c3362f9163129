import duckdb
import pandas as pd
import pytest

from flows.decisions import accept_release, acknowledge_flags, revert_release
from storage.publishing.views import VIEWS
from tests.examples import owid_co2_file, own_file, series, small_panel

RESULTS = "SELECT region, year, co2_mt, lo80_mt, hi95_mt FROM emissions WHERE dataset = ? ORDER BY ALL"


def figure(panel, region, year, indicator="co2"):
    return (panel["region"] == region) & (panel["year"] == year) & (panel["indicator"] == indicator)


def test_an_update_publishes_every_view_and_a_second_changes_nothing(desk):
    desk.shows_in_prefect = desk.writes_files = True
    desk.update(desk.panel())
    assert {view for view in VIEWS if not desk.sql(f"FROM {view}")} <= {
        "flags",
        "skipped",
        "ceilings",
        "monthly_observations",
        "monthly_observation_history",
    }
    statuses = desk.sql(
        "SELECT status, min(year), max(year) FROM emissions WHERE region = 'A' GROUP BY ALL ORDER BY 2"
    )
    assert statuses == [("reported", 2013, 2022), ("estimated", 2023, 2024), ("projected", 2025, 2037)]
    sums = (
        "SELECT sum(co2_mt) FILTER (is_group), sum(co2_mt) FILTER (NOT is_group) FROM emissions GROUP BY year"
    )
    assert all(total == pytest.approx(members) for total, members in desk.sql(sums))
    assert not desk.sql(
        "FROM duckdb_columns() WHERE schema_name = 'main' AND NOT internal AND comment IS NULL"
    )

    published = desk.home.published.resolve()
    assert not desk.update(desk.panel()).changed
    assert desk.home.published.resolve() == published
    assert desk.state.name == "Nothing new"


def test_results_depend_on_the_figures_and_not_on_how_they_arrived(desk, loaded):
    panel = small_panel()
    early = panel["year"] < 2020
    desk.update(
        desk.panel(panel[~early], "late.csv"), desk.panel(panel[early][::-1], "early.csv"), dataset="split"
    )
    assert desk.sql(RESULTS, "mine") == desk.sql(RESULTS, "split")
    assert desk.sql("SELECT DISTINCT dataset, run FROM estimates ORDER BY run") == [
        ("mine", 1),
        ("split", 2),
    ]


def test_a_report_replaces_its_estimate_and_the_past_stays_queryable(desk, loaded):
    estimate = desk.value("SELECT co2_mt FROM estimates WHERE region = 'A' AND year = 2023")
    old = desk.value("SELECT co2_mt FROM emissions WHERE region = 'A' AND year = 2022")
    between = desk.value("SELECT finished_at FROM runs")
    desk.update(desk.file("new.csv", series("A", "co2", 2022, [old + 1, estimate / 1.02])))

    assert desk.sql("SELECT region, status FROM emissions WHERE year = 2023 ORDER BY ALL") == [
        ("A", "reported"),
        *((region, "estimated") for region in ("B", "C", "Total")),
    ]
    assert desk.value(
        "SELECT error_pct FROM result_history WHERE region = 'A' AND year = 2023"
    ) == pytest.approx(2)
    as_of = (
        "SELECT value FROM observations_as_of({}) WHERE region = 'A' AND year = 2022 AND indicator = 'co2'"
    )
    assert desk.value(as_of.format(f"'{between}'")) == old
    assert desk.value(as_of.format("now()")) == desk.value(as_of.format("'2999-01-01'")) == old + 1
    assert not desk.sql(as_of.format("DATE '2000-01-01'"))


def test_a_refused_file_names_its_cause_and_the_others_load(desk):
    desk.shows_in_prefect = True
    twice = desk.file("twice.csv", series("Z", "co2", 2020, [1100]), series("Z", "co2", 2020, [0]))
    (problem,) = desk.update(twice, desk.panel(), problems=1).problems
    assert problem.startswith("Refused twice.csv")
    assert desk.state.is_failed()
    assert desk.sql("SELECT origin FROM releases") == [("panel.csv",)]
    assert desk.sql("SELECT outcome, problems FROM runs") == [("failed", problem)]


def test_a_rescaled_release_is_held_with_one_flag_then_accepted_then_reverted(desk, loaded):
    panel = small_panel()
    before = desk.sql(RESULTS, "mine")
    larger = desk.panel(panel.assign(value=panel["value"] * 1000), "larger.csv")
    desk.update(larger, problems=1)
    desk.update(larger, problems=1)
    assert "1000 times larger" in desk.value("SELECT message FROM flags WHERE opened_run > 1")
    assert desk.sql(RESULTS, "mine") == before

    assert not desk.run(accept_release, release=2).problems
    assert desk.sql(RESULTS, "mine")[0][2] == pytest.approx(before[0][2] * 1000)
    assert desk.value("SELECT status FROM flags WHERE kind = 'held'") == "resolved"
    assert not desk.run(revert_release, release=2).problems
    assert desk.sql(RESULTS, "mine") == before
    assert not desk.sql("FROM flags WHERE kind = 'revision' AND status = 'open'")


def test_reverting_the_only_release_leaves_its_history_and_no_results(desk, loaded):
    desk.writes_files = True
    assert not desk.run(revert_release, release=1).problems
    assert not any(
        desk.sql(f"FROM {view}") for view in ("observations", "emissions", "estimates", "accounts")
    )
    assert desk.value("SELECT count(*) FROM observation_history") == 2 * len(small_panel())
    assert "reverted earlier" in desk.update(desk.panel(), problems=1).problems[0]


def test_a_slip_is_no_base_and_its_flag_follows_the_analyst_and_the_data(desk):
    panel = small_panel()
    right = panel.loc[figure(panel, "A", 2022), "value"].item()
    panel.loc[figure(panel, "A", 2022), "value"] *= 1000
    desk.update(desk.panel(panel))
    assert desk.sql("SELECT DISTINCT base_year FROM estimates WHERE region = 'A'") == [(2021,)]
    assert desk.value("SELECT max(co2_mt) FROM emissions WHERE region = 'A'") < 3 * right
    flag = desk.value("SELECT flag FROM flags WHERE kind = 'unit_slip'")

    desk.run(acknowledge_flags, flags=[flag], note="Asked the office")
    desk.update(desk.panel(panel), retrain=True)
    state = f"SELECT status, note FROM flags WHERE flag = {flag}"
    assert desk.sql(state) == [("acknowledged", "Asked the office")]
    desk.update(desk.file("mended.csv", series("A", "co2", 2022, [right])))
    assert desk.sql(state) == [("resolved", "Asked the office")]


def test_a_setting_recomputes_what_depends_on_it(desk, loaded):
    coal = "SELECT sum(co2_mt) FROM accounts WHERE fuel = 'coal' AND NOT is_group"
    before = desk.value(coal)
    desk.configure("[datasets.mine]\nceilings = [{ region = 'Total', co2_mt = 1, year = 2030 }]")
    desk.poll()
    assert desk.value("SELECT max(run) FROM models") == 1
    assert desk.value("SELECT region FROM flags WHERE kind = 'ceiling' AND is_group") == "Total"

    desk.configure(
        "[datasets.mine]\nfactors.coal.oxidation = 0.5\nscenarios.less.coal_pct = -9\n"
        "groups = { North = ['A', 'B'], South = ['C', 'Atlantis'] }"
    )
    desk.poll()
    assert desk.value(coal) == pytest.approx(before / 2)
    north = "SELECT co2_mt FROM projections WHERE region = 'North' AND year = 2035 AND scenario = ?"
    assert desk.value(north, "less") < desk.value(north, "baseline")
    assert "Atlantis" in desk.value("SELECT DISTINCT reason FROM skipped WHERE region = 'South'")


def test_corrections_exclude_keep_and_override(desk):
    panel = small_panel()
    panel.loc[figure(panel, "B", 2022), "value"] *= 10
    desk.configure("""[datasets.mine]
        corrections = [
            { region = "A", year = 2022, action = "exclude", reason = "Provisional" },
            { region = "B", year = 2022, action = "keep", reason = "A new smelter" },
            { region = "C", year = 2022, action = "override", value = 77, reason = "By letter" },
            { region = "C", year = 1980, action = "keep", reason = "Mistyped" },
        ]""")
    notes = desk.update(desk.panel(panel)).notes
    assert any("1980" in note and "matches no figure" in note for note in notes)
    assert desk.sql(
        "SELECT correction, usable FROM observations WHERE correction_reason > '' ORDER BY region"
    ) == [
        ("exclude", False),
        ("keep", True),
        ("override", True),
    ]
    assert desk.sql("SELECT base_year FROM estimates WHERE year = 2023 AND NOT is_group ORDER BY region") == [
        (2021,),
        (2022,),
        (2022,),
    ]
    assert desk.value("SELECT co2_mt FROM emissions WHERE region = 'C' AND year = 2022") == 77
    assert not desk.sql("FROM flags WHERE region = 'B' AND indicator = 'co2' AND last_year = 2022")


def test_an_unknown_name_is_listed_and_loads_once_it_has_an_alias(desk):
    rows = series("Namibia", "co2", 2018, [4, 4, 4]) + series("Gaul", "co2", 2018, [300, 310, 305])
    assert "Gaul" in "".join(desk.update(desk.file("a.csv", rows), dataset="world").notes)
    desk.configure("[datasets.world.aliases]\nGaul = 'FRA'")
    desk.poll()
    assert desk.sql("SELECT DISTINCT region_name FROM observations ORDER BY ALL") == [
        ("France",),
        ("Namibia",),
    ]
    assert desk.value("SELECT unknown_regions FROM releases") == []


def test_editions_given_together_load_oldest_first(desk):
    newer = owid_co2_file(desk.folder / "a.csv", 2018, FRA=[300, 311, 305, 300])
    older = owid_co2_file(desk.folder / "b.csv", 2018, FRA=[300, 310, 305])
    desk.update(newer, older, dataset=None)
    assert desk.sql(
        "SELECT year, previous_value, value FROM observation_history WHERE status = 'revised'"
    ) == [(2019, 310, 311)]
    assert not desk.update(newer, older, dataset=None).changed
    assert "older edition" in desk.update(older, dataset=None, problems=1).problems[0]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_every_odd_region_gets_an_answer_or_a_reason(desk, method):
    desk.configure(
        f"[datasets.mine]\nmethod = '{method}'\n[datasets.bare]\n[datasets.lone]\nmethod = '{method}'"
    )
    odd = [
        series("NA", "co2", 2020, [5, 6, 7]) + series("NA", "electricity_consumption", 2020, [5, 6, 7, 8]),
        series("Gap", "co2", 2016, [5, 6, None, None, 7, None, 8]),
        series("No CO2", "electricity_consumption", 2020, [5, 6, 7, 8]),
        series("Ended", "co2", 1960, [5, 6, 7]),
        series("Zero", "co2", 2019, [0, 0, 0, 0]),
    ]
    for dataset, rows in {"mine": odd, "lone": odd[:1], "bare": odd[2:3]}.items():
        (desk.home.inbox / dataset).mkdir(parents=True)
        own_file(desk.home.inbox / dataset / "odd.csv", *rows)
    desk.writes_files = True
    desk.poll()
    assert desk.value("SELECT count(DISTINCT dataset) FROM observations") == 3
    for view, target in [("estimates", "estimate"), ("projections", "projection")]:
        assert not desk.sql(
            f"SELECT dataset, region FROM observations EXCEPT SELECT dataset, region FROM {view} "
            f"EXCEPT SELECT dataset, region FROM skipped WHERE target = '{target}'"
        )
        assert not desk.sql(
            f"FROM {view} WHERE (0 <= lo95_mt AND lo95_mt <= co2_mt AND co2_mt <= hi95_mt) IS NOT TRUE"
        )


def test_an_analyst_who_writes_to_the_copy_blocks_nothing_and_spoils_nothing(desk, loaded):
    desk.home.published.resolve().chmod(0o644)
    with duckdb.connect(desk.home.published) as analyst:
        analyst.execute("DELETE FROM stored.observations")
        for year in (2010, 2011, 2012):
            desk.update(desk.file("more.csv", series("D", "co2", year, [5])))
        assert "2012" in desk.command("sql", "SELECT max(year) FROM observations WHERE region = 'D'")
        assert analyst.execute("SELECT count(*) FROM runs").fetchall() == [(1,)]
    assert desk.value("SELECT count(*) FROM observations") == len(small_panel()) + 3
    assert len(list(desk.home.folder("published").iterdir())) == 2


def test_one_datasets_failure_leaves_the_others_and_is_retried(desk, monkeypatch):
    def fail_for_first(database, dataset):
        if dataset == "first":
            raise MemoryError
        return pd.DataFrame(
            columns=["region", "indicator", "year", "month", "months", "value", "source", "reason"]
        )

    with monkeypatch.context() as patch:
        patch.setattr("storage.ledger.history.set_aside_figures", fail_for_first)
        desk.update(desk.panel(), dataset="first", problems=1)
        desk.update(desk.panel(), dataset="second", problems=1)
    assert desk.sql("SELECT DISTINCT dataset FROM estimates") == [("second",)]
    desk.poll()
    assert desk.value("SELECT count(DISTINCT dataset) FROM estimates") == 2


def test_a_memory_limit_that_is_too_low_costs_no_result(desk, monkeypatch):
    for module in ("flows.steps.refresh", "storage.publishing.writer"):
        monkeypatch.setattr(f"{module}.DATABASE_MEGABYTES", 12)
    desk.update(desk.panel())
    published = desk.value("SELECT (SELECT count(*) FROM estimates) + (SELECT count(*) FROM projections)")
    assert desk.value("SELECT count(*) FROM result_history") == published > 0
