from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from carbon_core.catalogue.factor_sets import factor_set
from carbon_core.catalogue.regions import lookup
from carbon_core.errors import RefusedError, UserError
from storage.database.connection import open_database, records
from storage.home import Home
from storage.ledger.archive import checksum
from storage.ledger.contents import figures_of
from storage.ledger.history import Ledger, current_figures, latest_changes, set_aside_figures
from storage.ledger.release import Arrival
from storage.ledger.releases import Releases
from storage.ledger.rereading import read_again
from storage.parsing.options import ReadOptions
from storage.sources import own
from tests.examples import owid_co2_file, own_file, series

STEADY = [50.0, 51.0, 52.0, 53.0, 54.0, 55.0]


@pytest.fixture
def releases(tmp_path):
    home = Home(tmp_path / "home")
    with open_database(home) as database:
        yield Releases(home, database, 1, lambda dataset: factor_set("ipcc"), {})


def arrival(path, dataset="mine"):
    return Arrival(path, path.name, checksum(path), dataset)


def load(releases, path, dataset="mine"):
    return releases.receive(arrival(path, dataset), releases.read(path, dataset))


def values(releases, dataset="mine"):
    figures = current_figures(releases.database, dataset)
    return {(row.region, row.year): row.value for row in figures.itertuples()}


def test_the_original_is_archived_as_it_came(releases, tmp_path):
    path = own_file(tmp_path / "a.csv", series("A", "co2", 2015, STEADY))
    release = load(releases, path)
    assert (releases.home.root / release.archive).read_bytes() == path.read_bytes()
    assert (release.status, release.added, release.first_year) == ("loaded", 6, 2015)


def test_an_edition_stores_only_the_figures_that_are_new(releases, tmp_path):
    editions = [STEADY, [*STEADY, 56], [50, 51, 52.5, 53, 54, 55, 56]]
    for number, edition in enumerate(editions):
        load(releases, own_file(tmp_path / f"{number}.csv", series("A", "co2", 2015, edition)))
    assert len(records(releases.database, "FROM distinct_figures")) == 8
    for number, edition in enumerate(editions, 1):
        stored = records(releases.database, f"FROM {figures_of(number)} ORDER BY year")
        assert [row["value"] for row in stored] == edition


def test_a_users_file_changes_only_the_figures_it_names(releases, tmp_path):
    load(
        releases,
        own_file(tmp_path / "a.csv", series("A", "co2", 2015, STEADY), series("B", "co2", 2015, STEADY)),
    )
    before = values(releases)
    load(
        releases, own_file(tmp_path / "b.csv", series("A", "co2", 2016, [49]), series("B", "co2", 2019, [58]))
    )
    assert values(releases) == before | {("A", 2016): 49, ("B", 2019): 58}


def test_a_publishers_release_revises_and_withdraws_and_ignores_rounding(releases, tmp_path):
    load(releases, owid_co2_file(tmp_path / "a.csv", 2015, FRA=[95, 96, 97, 98, 100], DEU=[7, 7, 7, 7, 7]))
    release = load(releases, owid_co2_file(tmp_path / "b.csv", 2016, FRA=[96, None, 98 + 1e-12, 104]))
    assert (release.added, release.revised, release.withdrawn) == (0, 1, 1)
    changes = latest_changes(releases.database, "world").fillna(-1)
    assert changes[["year", "old", "new"]].to_numpy().tolist() == [[2017, 97, -1], [2019, 100, 104]]
    now = values(releases, "world")
    assert now["FRA", 2015] == 95, "outside the years that the release spans"
    assert now["DEU", 2017] == 7, "a series that the release does not hold"


@pytest.mark.parametrize(
    ("indicator", "unit", "per_unit"),
    [
        ("co2", "kt", 1000),
        ("co2", "t C", 1e6 * 12 / 44),
        ("co2", "万吨", 100),
        ("thermal_generation", "亿千瓦时", 10),
        ("coal_consumption", "Mt", 1 / 25.8),
    ],
)
def test_the_same_figures_in_another_unit_are_no_revision(releases, tmp_path, indicator, unit, per_unit):
    load(releases, own_file(tmp_path / "a.csv", series("A", indicator, 2015, STEADY)))
    again = own_file(tmp_path / "b.csv", series("A", indicator, 2015, [v * per_unit for v in STEADY], unit))
    release = load(releases, again)
    assert (release.status, release.added, release.revised) == ("loaded", 0, 0)


@pytest.mark.parametrize(
    ("factor", "named"), [(1000, "1000 times larger"), (44 / 12, "44/12"), (0.001, "smaller")]
)
def test_rescaled_history_is_held_until_accepted(releases, tmp_path, factor, named):
    load(releases, own_file(tmp_path / "a.csv", series("A", "co2", 2015, STEADY)))
    held = load(
        releases, own_file(tmp_path / "b.csv", series("A", "co2", 2015, [v * factor for v in STEADY]))
    )
    assert held.status == "held"
    assert named in held.reason
    assert values(releases)["A", 2015] == 50
    releases.accept(held.release)
    assert values(releases)["A", 2015] == pytest.approx(50 * factor)


def test_a_users_file_in_the_wrong_unit_is_held_against_a_publishers_figures(releases, tmp_path):
    load(releases, owid_co2_file(tmp_path / "a.csv", 2015, FRA=STEADY))
    own = own_file(tmp_path / "b.csv", series("France", "co2", 2015, [v * 1000 for v in STEADY]))
    assert load(releases, own, "world").status == "held"


def test_repairing_a_run_of_slipped_years_is_not_held(releases, tmp_path):
    load(releases, own_file(tmp_path / "a.csv", series("A", "co2", 2015, [50, 51, 52000, 53000, 54000, 55])))
    assert load(releases, own_file(tmp_path / "b.csv", series("A", "co2", 2017, [52, 53, 54]))).revised == 3


def test_an_older_edition_is_held(releases, tmp_path):
    load(releases, owid_co2_file(tmp_path / "new.csv", 2015, FRA=STEADY))
    older = load(releases, owid_co2_file(tmp_path / "old.csv", 2015, FRA=[49, 50, 51]))
    assert older.status == "held"
    assert "older edition" in older.reason
    assert values(releases, "world")["FRA", 2015] == 50


def test_an_unchanged_file_never_undoes_a_later_fix(releases, tmp_path):
    first = own_file(tmp_path / "a.csv", series("A", "co2", 2015, STEADY))
    load(releases, first)
    assert not releases.already_have(arrival(first, "other"), [])
    (tmp_path / "new").mkdir()
    load(releases, own_file(tmp_path / "new/a.csv", series("A", "co2", 2015, [49])))
    assert releases.already_have(arrival(first), [])
    first.write_text(first.read_text() + "\n")  # Opened and saved.
    assert "figures are those of release 1" in load(releases, first).reason
    assert values(releases)["A", 2015] == 49


def test_a_file_that_is_changed_back_applies_again(releases, tmp_path):
    for value in (50, 49, 50):
        path = own_file(tmp_path / "a.csv", series("A", "co2", 2015, [value]))
        assert not releases.already_have(arrival(path), [])
        load(releases, path)
        assert values(releases) == {("A", 2015): value}


def test_an_old_edition_under_a_new_date_is_held(releases, tmp_path):
    def receive(name, figures, edition):
        path = owid_co2_file(tmp_path / name, 2015, FRA=figures)
        return releases.receive(arrival(path), replace(releases.read(path, None), edition=edition))

    receive("old.csv", [50, 51], "2022-01")
    assert receive("saved.csv", [50, 51], "2026-12").edition == "2022-01"
    assert receive("new.csv", [50, 52], "2024-01").status == "loaded"
    assert receive("saved again.csv", [50, 51], "2026-12").status == "held"
    assert values(releases, "world")["FRA", 2016] == 52


def test_a_respelt_region_is_the_one_that_was_first_typed(releases, tmp_path):
    load(releases, own_file(tmp_path / "a.csv", series("Île Nord", "co2", 2015, [50])))
    load(releases, own_file(tmp_path / "b.csv", series("ILE NORD*", "co2", 2015, [49, 51])))
    assert values(releases) == {("Île Nord", 2015): 49, ("Île Nord", 2016): 51}


def test_rereading_merges_spellings_and_keeps_each_releases_options(releases, tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(lookup, "first_spellings", lambda names, known, apart: names)
        load(releases, own_file(tmp_path / "a.csv", series("North", "co2", 2015, [50])))
        (path := tmp_path / "b.csv").write_text("region,year,co2\nNORTH,2016,51000\n")
        options = ReadOptions(unit="kt")
        releases.receive(replace(arrival(path), options=options), releases.read(path, "mine", options))
    assert ("NORTH", 2016) in values(releases)
    assert read_again(releases, releases.all()) == []
    assert values(releases) == {("North", 2015): 50, ("North", 2016): 51}


def test_rereading_never_takes_stored_figures_away(releases, tmp_path, monkeypatch):
    (path := tmp_path / "a.csv").write_text(
        "region,year,status,co2 (Mt)\nA,2020,final,5\nA,2021,forecast,6\n"
    )
    with monkeypatch.context() as earlier:
        earlier.setattr(own, "find_qualifiers", lambda table: None)
        load(releases, path)
    assert "keeps the figures" in read_again(releases, releases.all())[0]
    assert values(releases) == {("A", 2020): 5, ("A", 2021): 6}


def test_a_table_with_no_region_does_not_join_named_ones(releases, tmp_path):
    load(releases, own_file(tmp_path / "a.csv", series("A", "co2", 2015, [50])))
    (tmp_path / "b.csv").write_text("year,co2 (Mt)\n2016,51\n")
    with pytest.raises(RefusedError, match="--region A"):
        load(releases, tmp_path / "b.csv")


def test_a_mistyped_year_leaves_no_trace_once_its_file_is_mended(releases, tmp_path):
    load(
        releases, own_file(tmp_path / "a.csv", series("A", "co2", 2015, [50]), series("A", "co2", 2096, [51]))
    )
    assert values(releases) == {("A", 2015): 50}
    assert set_aside_figures(releases.database, "mine")["year"].tolist() == [2096]
    load(releases, own_file(tmp_path / "a.csv", series("A", "co2", 2015, [50, 51])))
    assert set_aside_figures(releases.database, "mine").empty


def test_months_have_a_history_and_a_gate_of_their_own(releases, tmp_path):
    def months(name, values):
        rows = "".join(f"A,2020,{month},{value}\n" for month, value in enumerate(values, 1))
        (tmp_path / name).write_text("region,year,month,co2 (Mt)\n" + rows)
        return load(releases, tmp_path / name)

    load(releases, own_file(tmp_path / "year.csv", series("A", "co2", 2020, [600])))
    assert months("a.csv", STEADY).added == 6
    assert months("b.csv", [50, 49]).revised == 1
    changes = latest_changes(releases.database, "mine")
    assert changes[["month", "months", "old", "new"]].to_numpy().tolist() == [[2, 1, 51, 49]]
    assert "1000 times" in months("c.csv", [value * 1000 for value in STEADY]).reason


def test_a_negative_figure_is_set_aside_until_it_is_put_right(releases, tmp_path):
    load(releases, own_file(tmp_path / "a.csv", series("A", "co2", 2015, [50, -51, 52])))
    assert values(releases) == {("A", 2015): 50, ("A", 2017): 52}
    assert set_aside_figures(releases.database, "mine")["value"].tolist() == [-51]
    load(releases, own_file(tmp_path / "b.csv", series("A", "co2", 2016, [51])))
    assert set_aside_figures(releases.database, "mine").empty


def test_a_failure_midway_stores_nothing(releases, tmp_path, monkeypatch):
    apply = Ledger.apply

    def apply_then_fail(ledger, release):
        apply(ledger, release)
        raise OSError("No space left on device")

    monkeypatch.setattr(Ledger, "apply", apply_then_fail)
    with pytest.raises(OSError, match="No space"):
        load(releases, own_file(tmp_path / "a.csv", series("A", "co2", 2015, STEADY)))
    assert not values(releases)
    assert not records(releases.database, "FROM releases")


def test_a_file_that_changes_while_it_is_read_is_refused(releases, tmp_path):
    path = own_file(tmp_path / "a.csv", series("A", "co2", 2015, STEADY))
    stale = arrival(path)
    own_file(path, series("A", "co2", 2015, [1]))
    with pytest.raises(RefusedError, match="changed while"):
        releases.receive(stale, releases.read(path, "mine"))


def test_an_unknown_release_is_named(releases):
    with pytest.raises(UserError, match="no release 7"):
        releases.revert(7)


@settings(max_examples=8, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.lists(st.sampled_from([None, 50, 51]), min_size=3, max_size=3), min_size=2, max_size=3),
    st.integers(0, 1),
)
def test_reverting_equals_never_having_loaded(tmp_path_factory, editions, reverted):
    folder = tmp_path_factory.mktemp("revert")
    paths = [
        owid_co2_file(folder / f"{n}.csv", 2015, FRA=[*edition, 55]) for n, edition in enumerate(editions)
    ]

    def figures_after(name, paths, revert=None):
        with open_database(Home(folder / name)) as database:
            releases = Releases(Home(folder / name), database, 1, lambda dataset: factor_set("ipcc"), {})
            for path in paths:
                load(releases, path)
            if revert:
                releases.revert(revert)
            return values(releases, "world")

    assert figures_after("a", paths, reverted + 1) == figures_after(
        "b", paths[:reverted] + paths[reverted + 1 :]
    )
