import json
import os

import pytest

from storage.ledger.archive import checksum
from tests.desk import Desk


@pytest.fixture(scope="module")
def demo(tmp_path_factory, prefect_api):
    desk = Desk(tmp_path_factory.mktemp("demo"))
    desk.configure(f"[service]\nprefect_api_url = '{prefect_api}'")
    desk.printed = desk.call("demo")
    return desk


def test_the_demo_says_it_is_simulated_and_finds_its_planted_faults(demo):
    assert "Simulated data" in demo.printed
    assert str(demo.home.published) in demo.printed
    assert {kind for (kind,) in demo.sql("SELECT kind FROM flags")} >= {"unit_slip", "zeros", "deviation"}
    assert demo.sql("SELECT DISTINCT months FROM estimates WHERE year = 2025 ORDER BY 1") == [(0,), (9,)]
    assert "Nothing new" in demo.call("demo")


def test_listings(demo):
    assert "the 2 most important" in demo.call("flags", "--limit", 2)
    assert "simulated-release-2.csv" in demo.call("releases")
    saved = demo.folder / "original.csv"
    demo.call("releases", "original", 2, saved)
    assert checksum(saved) == demo.value("SELECT checksum FROM releases WHERE release = 2")
    assert "exists already" in demo.call("releases", "original", 1, saved, status=1)
    assert "the service is not running" in demo.call("status")


def test_sql_prints_text_as_text(demo):
    query = "SELECT '[red]=1' || chr(27) AS text, 1.5 AS number"
    assert "[red]=1\ufffd" in demo.call("sql", query)
    assert json.loads(demo.call("sql", query, "--format", "json")) == [{"text": "[red]=1\x1b", "number": 1.5}]


def test_names_are_printed_in_an_ascii_locale(demo):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "万吨" in demo.command("sql", "SELECT sentence_zh FROM summaries", env=ascii_only)


def test_a_failed_export_keeps_the_earlier_file(demo):
    path = demo.folder / "out.csv"
    demo.call("sql", "SELECT 1 AS one", "-o", path)
    assert "nonsense" in demo.call("sql", "SELECT nonsense", "-o", path, status=1)
    assert "empty" in demo.call("sql", " ; ", "-o", path, status=1)
    assert path.read_text(encoding="utf-8-sig") == "one\n1\n"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["sql", "FROM emissions"], 1, "Nothing is published"),
        (["sql", "FROM emissions", "--format", "xlsx"], 2, "--output"),
        (["compare", "x", "-o", "absent/moves.csv"], 1, "no folder absent"),
        (["update", "absent.csv"], 2, "absent.csv"),
        (["--home", "why?", "status"], 1, "cannot hold"),
        (["releases", "accept"], 2, "Missing argument"),
    ],
)
def test_a_wrong_call_or_an_expected_failure_says_why(tmp_path, arguments, status, cause):
    assert cause in Desk(tmp_path).command(*arguments, status=status)


@pytest.mark.parametrize("arguments", [["--help"], ["status"], ["sql", "SELECT 1"], ["flags"]])
def test_light_commands_import_nothing_heavy(demo, arguments):
    printed = demo.command(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {
        line.rpartition("|")[2].strip() for line in printed.splitlines() if line.startswith("import time")
    }
    assert "typer" in imported
    assert not imported & {"prefect", "lightgbm", "sklearn"}
