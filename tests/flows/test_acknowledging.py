import os

import pytest

from carbon_core.errors import UserError
from flows.acknowledging import acknowledge_at_once
from storage.database.connection import open_database
from storage.publishing.views import VIEWS
from storage.publishing.writer import publish
from tests.desk import Desk
from tests.examples import series


@pytest.fixture(scope="module")
def flagged(tmp_path_factory, prefect_api):
    desk = Desk(tmp_path_factory.mktemp("flagged"))
    desk.configure("")
    desk.writes_files = True
    desk.update(desk.file("a.csv", series("A", "co2", 2015, [50, 51, 52, 53_000, 54, 55])))
    return desk


@pytest.fixture
def flag(desk, flagged):
    desk.copy_home(flagged)
    return desk.value("SELECT flag FROM flags WHERE kind = 'unit_slip'")


def everything(desk):
    comments = "SELECT table_name, column_name, comment FROM duckdb_columns() WHERE NOT internal ORDER BY ALL"
    return desk.sql(comments), {view: desk.sql(f"FROM {view}") for view in VIEWS}


def test_it_publishes_what_a_whole_publish_would_and_the_report_follows(desk, flag):
    profiled = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    printed = desk.command("flags", "acknowledge", flag, "--note", "Asked the office", env=profiled)
    imported = {line.rpartition("|")[2].strip() for line in printed.splitlines()}
    assert imported & {"duckdb", "pandas", "prefect", "sklearn"} == {"duckdb"}
    assert desk.sql("SELECT status, note FROM flags WHERE flag = ?", flag) == [
        ("acknowledged", "Asked the office")
    ]
    assert desk.sql("SELECT command, outcome FROM runs WHERE run = 2") == [("flags acknowledge", "completed")]
    amended = everything(desk)
    with open_database(desk.home) as database:
        publish(desk.home, database)
    assert everything(desk) == amended

    assert "Asked the office" in desk.home.report.read_text()
    assert not desk.poll().changed


def test_one_wrong_number_changes_nothing(desk, flag):
    with pytest.raises(UserError, match="no flag 99"):
        acknowledge_at_once(desk.home, [flag, 99], "", tell=print)
    with open_database(desk.home) as database:
        assert database.execute("SELECT run FROM runs UNION SELECT run FROM flags").fetchall() == [(1,)]


@pytest.mark.parametrize("change", ["code_version = 'older'", "published = false"])
def test_a_home_that_must_be_published_anew_is_left_to_the_flow(desk, flag, change):
    with open_database(desk.home) as database:
        database.execute(f"UPDATE runs SET {change}")
    assert acknowledge_at_once(desk.home, [flag], "", tell=print) is None
    assert not desk.sql("FROM flags WHERE status = 'acknowledged'")
