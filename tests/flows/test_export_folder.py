import csv
import shutil

import duckdb
import pandas as pd
import pytest

from flows.acknowledging import acknowledge_at_once
from storage.publishing import export_folder
from tests.examples import series

NAMES = ["河北", "=1+1", "@x", 'a,"b"']


@pytest.fixture
def exports(desk):
    desk.writes_files = True
    slip = series("河北", "co2", 2015, [50, 51, 52, 53_000, 54, 55])
    desk.update(desk.file("=a.csv", slip, *(series(name, "co2", 2015, [9, 8, 7.25]) for name in NAMES[1:])))
    return desk.home.exports


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_files_hold_the_views_with_text_as_text_and_come_back_if_lost(desk, exports):
    for view in export_folder.EXPORTED:
        assert duckdb.read_parquet(str(exports / f"{view}.parquet")).fetchall() == desk.sql(f"FROM {view}")
        assert (exports / f"{view}.csv").read_bytes().startswith(b"\xef\xbb\xbf")
        assert len(cells := rows(exports / f"{view}.csv")) == desk.value(f"SELECT count(*) FROM {view}")
        assert not [cell for row in cells for cell in row.values() if cell.startswith(("=", "@"))]
    read = pd.read_csv(exports / "emissions.csv")
    assert set(read["region"]) >= {"河北", "'=1+1", "'@x", 'a,"b"'}
    published = desk.sql("SELECT change_pct FROM emissions WHERE change_pct NOT NULL")
    assert read["change_pct"].dropna().tolist() == pytest.approx(
        [change for (change,) in published], rel=1e-12
    )
    assert read["change_pct"].min() < 0

    shutil.rmtree(exports)
    desk.poll()
    assert len(rows(exports / "emissions.csv")) == len(read)


def test_they_follow_a_decision_at_once_and_a_failure_leaves_all_as_it_was(desk, exports, monkeypatch):
    (exports / "my workbook.xlsx").write_text("mine")
    flag = desk.value("SELECT flag FROM flags WHERE kind = 'unit_slip'")
    acknowledge_at_once(desk.home, [flag], "-已核实", tell=print)
    assert [row["note"] for row in rows(exports / "flags.csv") if row["status"] == "acknowledged"] == [
        "'-已核实"
    ]

    def everything():
        return {path: path.read_bytes() for path in [*exports.iterdir(), desk.home.published]}

    def write_until_full(database, view, folder):
        if view == "flags":
            raise OSError("No space left on device")
        write(database, view, folder)

    before, write = everything(), export_folder._write
    monkeypatch.setattr(export_folder, "_write", write_until_full)
    desk.update(desk.file("b.csv", series("B", "co2", 2015, [1, 2])), problems=1)
    assert everything() == before
    monkeypatch.setattr(export_folder, "_write", write)
    desk.poll()
    assert "B" in {row["region"] for row in rows(exports / "emissions.csv")}
    assert (exports / "my workbook.xlsx").read_text() == "mine"
