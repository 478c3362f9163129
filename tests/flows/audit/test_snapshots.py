import hashlib
import json
import os
import shutil
import tomllib
import zipfile

import duckdb
import pytest

from carbon_core.errors import UserError
from flows.acknowledging import acknowledge_at_once
from flows.audit.freezing import take_snapshot
from storage import open_home
from storage.lock import writer_lock
from tests.desk import Desk
from tests.examples import series
from tests.flows.audit.story import LATER


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_it_keeps_what_was_published_with_the_settings_that_gave_it_and_no_secret(story):
    story.configure("[datasets.mine]\nseed = 7")
    profiled = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    with writer_lock(story.home, "update", tell=print):
        printed = story.command("snapshot", "2026年 报告", "--note", "Bulletin", env=profiled)
    assert "prefect" not in {line.rpartition("|")[2].strip() for line in printed.splitlines()}
    folder = story.home.snapshots / "2026年 报告"
    kept = contents(folder)
    assert kept["carbon.duckdb"] == story.home.published.read_bytes()
    assert kept["report.html"] == story.home.report.read_bytes()
    assert tomllib.loads(kept["carbontally.toml"].decode()) == {"datasets": tomllib.loads(LATER)["datasets"]}
    assert json.loads(kept["snapshot.json"])["code_version"] == story.value(
        "SELECT max(code_version) FROM runs"
    )
    assert "carbon_core/analysis.py" in zipfile.ZipFile(folder / "code.zip").namelist()
    assert not [name for name, content in kept.items() if b"horse" in content]
    assert "Bulletin" in story.call("snapshots")


def test_a_snapshot_alone_can_be_queried_and_worked_out_again(told, tmp_path):
    restored = Desk(tmp_path)
    shutil.copytree(told.home.snapshots, restored.home.snapshots, copy_function=shutil.copyfile)
    query = "SELECT max(year) FROM emissions WHERE status = 'reported'"
    assert ["2021" in restored.call("sql", "--snapshot", name, query) for name in ("first", "second")] == [
        True,
        False,
    ]
    assert open_home(restored.home.root, snapshot="first").runs["run"].tolist() == [1]
    assert restored.call("snapshots", "verify").count("came out the same again") == 2


@pytest.mark.parametrize(
    ("forgery", "view"),
    [
        ("UPDATE stored.estimates SET hi80_mt = hi80_mt * 1.0001 WHERE region = 'A'", "estimates"),
        ("DELETE FROM stored.drivers WHERE year = 2020", "drivers"),
        ("UPDATE stored.observation_history SET value = value + 1 WHERE year = 2019", "emissions"),
    ],
)
def test_a_change_is_found_even_if_the_checksums_are_redone(story, forgery, view):
    database, sums = (story.home.snapshots / "first" / name for name in ("carbon.duckdb", "SHA256SUMS"))
    old = hashlib.sha256(database.read_bytes()).hexdigest()
    for path in (database, sums):
        path.chmod(0o644)
    with duckdb.connect(database) as forged:
        forged.execute(forgery)
    for command in (
        ["snapshots", "verify", "first"],
        ["compare", "first"],
        ["sql", "--snapshot", "first", "FROM runs"],
    ):
        assert "damaged: carbon.duckdb" in story.call(*command, status=1)
    sums.write_text(sums.read_text().replace(old, hashlib.sha256(database.read_bytes()).hexdigest()))
    assert f"differently in {view}" in story.call("snapshots", "verify", "first", status=1)


@pytest.mark.parametrize(
    "name", ["first", "FIRST", "", "..", "../out", "a/b", ".draft", "a\n", "a?b", "x" * 300]
)
def test_a_taken_or_unsafe_name_is_refused_and_changes_nothing(told, name):
    before = sorted(told.folder.rglob("*")), contents(told.home.snapshots / "first")
    with pytest.raises(UserError, match=r"never overwritten|no name for a snapshot"):
        take_snapshot(told.home, name)
    assert (sorted(told.folder.rglob("*")), contents(told.home.snapshots / "first")) == before


@pytest.mark.parametrize("name", ["third", "", "..", "../snapshots/first"])
def test_an_unknown_snapshot_is_named_beside_the_known_ones(told, name):
    assert "This home has: first, second" in told.call("sql", "--snapshot", name, "FROM runs", status=1)


def test_no_output_may_replace_a_file_of_a_snapshot(told):
    target = told.home.snapshots / "first" / "report.html"
    assert "never changed" in told.call("sql", "FROM runs", "--format", "csv", "-o", target, status=2)


def test_one_that_fails_leaves_nothing(story, monkeypatch):
    def full_disk(*_, **__):
        raise OSError("No space left on device")

    monkeypatch.setattr("storage.publishing.snapshots.write_details", full_disk)
    assert "No space" in story.call("snapshot", "third", status=1)
    assert sorted(path.name for path in story.home.snapshots.iterdir()) == ["first", "second"]


def test_its_report_and_results_belong_to_its_database(desk):
    """A run writes its report after it has published, and after a failed run the results lag the figures."""
    desk.writes_files = True
    desk.update(desk.file("a.csv", series("A", "co2", 2015, [50, 51, 52, 53_000, 54, 55])))
    desk.configure(
        '[datasets.mine]\ncorrections = [{region = "A", year = 2016, action = "override", value = 9e6, reason = "x"}]'
    )
    desk.update(desk.file("b.csv", series("A", "co2", 2020, [57, 58])), problems=1)
    flag = desk.value("SELECT flag FROM flags WHERE kind = 'unit_slip'")
    lagging = shutil.copy2(desk.home.report, desk.folder)
    acknowledge_at_once(desk.home, [flag], "Asked the office", tell=print)
    shutil.copy2(lagging, desk.home.report)
    folder = take_snapshot(desk.home, "now").folder
    assert "Asked the office" in (folder / "report.html").read_text(encoding="utf-8")
    assert "came out the same again" in desk.call("snapshots", "verify")
