import io
import json
import tomllib

import numpy as np
import openpyxl
import pandas as pd
import pytest

from carbon_core import analyse
from flows.audit import comparison
from flows.audit.freezing import take_snapshot
from flows.audit.publication import Publication
from storage.publishing.snapshots import read_publication
from tests.examples import series
from tests.flows.audit.story import EARLIER, FIRST, LATER, REVISED, SECOND

KEY = ["scenario", "region", "year"]
PARTS = ["revisions_mt", "new_data_mt", "settings_or_model_mt"]


def compared(desk, earlier, later=None, dataset="mine"):
    with read_publication(desk.home, earlier) as old, read_publication(desk.home, later) as new:
        return comparison.compare(Publication(old, dataset), Publication(new, dataset))


def by_analyse(figures, settings):
    """The same figures of CO2, with no home, ledger or snapshot."""
    result = analyse(figures, **tomllib.loads(settings)["datasets"]["mine"])
    rows = [result.emissions.assign(scenario="baseline"), result.projections.query("scenario != 'baseline'")]
    return pd.concat(rows).set_index(KEY)["co2_mt"]


def test_each_part_is_what_its_step_does_to_a_plain_analysis(told):
    moves = pd.read_csv(io.StringIO(told.call("compare", "first", "--format", "csv"))).set_index(KEY)
    steps = [(FIRST, EARLIER), (REVISED, EARLIER), (SECOND, EARLIER), (SECOND, LATER)]
    states = pd.concat([by_analyse(*step) for step in steps], axis=1, ignore_index=True)
    expected = states.dropna().diff(axis=1).iloc[:, 1:]
    np.testing.assert_allclose(moves[PARTS].reindex(expected.index, fill_value=0), expected, atol=1e-7)

    in_both = moves.dropna(subset="change_mt")
    np.testing.assert_allclose(
        in_both[PARTS].sum(axis=1), in_both["after_mt"] - in_both["before_mt"], atol=1e-9
    )
    assert set(in_both["status_after"]) == {"reported", "estimated", "projected"}
    assert moves.loc[("baseline", "North", 2021), PARTS].tolist() == pytest.approx([4, 0, 0])
    assert moves.loc[("baseline", "North", 2020), PARTS].tolist() == pytest.approx([0, 0, 2])
    assert abs(moves.loc[("clean", "A", 2030), PARTS[:2]]).min() > 0.01
    assert ("baseline", "C", 2020) not in moves.index

    new = moves[moves["before_mt"].isna()]
    assert set(new.index) == set(states[states[0].isna()].index)
    assert new.loc[[("baseline", "A", 2037), ("baseline", "South", 2015)], "main_cause"].tolist() == [
        "new_data",
        "settings_or_model",
    ]


def test_the_terminal_names_the_causes_whichever_snapshot_comes_first(told):
    printed = told.call("compare", "second", "first", "--region", "north")
    assert "From snapshot first (run 1" in printed
    assert "1 figure revised" in printed
    assert f"{len(SECOND) - len(FIRST)} figures added" in printed
    assert "groups.South and corrections changed" in printed
    assert next(line for line in printed.splitlines() if " 2020 " in line).split()[-3:-1] == ["0", "0"]


def test_nothing_has_changed_since_the_last_snapshot(told, tmp_path):
    assert "No figure of CO2 has changed" in told.call("compare", "second")
    assert json.loads(told.call("compare", "second", "--format", "json")) == []
    told.call("compare", "second", "-o", tmp_path / "moves.xlsx")
    (header,) = openpyxl.load_workbook(tmp_path / "moves.xlsx").active.values
    assert set(PARTS) < set(header)


def test_another_model_is_not_taken_for_a_revision(story, monkeypatch):
    """The installed code now scales every reported figure, and the publisher revises one."""
    from carbon_core.prepare import preparation

    served = preparation.in_served_units
    monkeypatch.setattr(
        preparation, "in_served_units", lambda *given: served(*given).eval("value = value * 1.01")
    )
    for module in ("flows.steps.refresh", "flows.audit.publication"):
        monkeypatch.setattr(f"{module}.science_version", lambda: "another")
    old = story.value("SELECT co2_mt FROM emissions WHERE region = 'C' AND year = 2019")
    story.update(story.file("c.csv", series("C", "co2", 2019, [old + 1])))
    found = compared(story, "second")
    assert found.is_other_model
    assert found.moves.set_index(KEY).loc[("baseline", "C", 2019), PARTS].tolist() == pytest.approx(
        [1.01, 0, old / 100]
    )
    assert "Other code made them" in story.call("snapshots", "verify", "second", status=1)


def test_an_alias_counts_as_a_setting_and_a_new_dataset_as_new_data(desk):
    desk.writes_files = True
    desk.update(desk.file("a.csv", series("A", "co2", 2018, [50, 51]), series("Ay", "co2", 2020, [52, 53])))
    take_snapshot(desk.home, "before")
    desk.configure('[datasets.mine]\naliases = { Ay = "A" }')
    desk.update(desk.file("b.csv", series("B", "co2", 2018, [5, 6])), dataset="other")
    found = compared(desk, "before")
    assert (found.revised_figures, found.new_figures, found.reread_figures) == (0, 0, 4)
    assert set(found.moves["main_cause"].dropna()) == {"settings_or_model"}
    assert set(compared(desk, "before", dataset="other").moves["main_cause"]) == {"new_data"}
    assert "Ay" in desk.call("compare", "before").partition("mine, gone")[2]


def test_a_reported_move_between_real_editions_is_the_difference_of_the_files(desk, real_data):
    desk.writes_files = True
    paths = [real_data / "gcb" / f"GCB{edition}_MtCO2_flat.csv" for edition in ("2024v17", "2025v15")]
    editions = []
    for name, path in zip(("old", "new"), paths, strict=True):
        rows = pd.read_csv(path)
        rows = rows[rows["ISO 3166-1 alpha-3"].isin(["CHN", "USA", "DEU", "IND"]) & (rows["Year"] > 2005)]
        desk.update(desk.panel(rows, path.name), dataset=None)
        take_snapshot(desk.home, name)
        editions.append(rows.set_index(["ISO 3166-1 alpha-3", "Year"])["Total"])
    moves = compared(desk, "old", "new", "world").moves.set_index(["region", "year"])
    revised = (editions[1] - editions[0]).dropna()
    np.testing.assert_allclose(moves["revisions_mt"].reindex(revised.index, fill_value=0), revised, atol=1e-6)
    assert moves.loc[("CHN", 2024), ["status_before", "status_after"]].tolist() == ["projected", "reported"]
    assert moves["settings_or_model_mt"].abs().max() == 0
