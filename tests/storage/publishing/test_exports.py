import csv
import io
import json

import duckdb
import openpyxl
import pytest

from storage.publishing import exports

TEXTS = ["=1+1", "{=1+1}", "<b>", "NA", "河北", "https://example.org", "007", "@x", 'a,"b"\nc']


@pytest.fixture
def export(tmp_path):
    def write(form):
        with duckdb.connect() as database:
            database.execute("CREATE TABLE rows AS SELECT unnest(?) AS region, -1.5 AS value", [TEXTS])
            exports.export(database, "FROM rows", form, tmp_path / f"out.{form}")
        return tmp_path / f"out.{form}"

    return write


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(export):
    rows = list(openpyxl.load_workbook(export("xlsx")).active.iter_rows(min_row=2))
    assert [(text.value, text.data_type, text.hyperlink) for text, _ in rows] == [
        (text, "s", None) for text in TEXTS
    ]
    assert {number.value for _, number in rows} == {-1.5}


def test_csv_disarms_formulas_and_leaves_negative_numbers(export):
    with export("csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["region"] for row in rows] == [f"'{text}" if text[0] in "=@" else text for text in TEXTS]
    assert {row["value"] for row in rows} == {"-1.5"}


def test_json_and_parquet_are_exact(export):
    assert json.loads(export("json").read_text()) == [{"region": text, "value": -1.5} for text in TEXTS]
    assert duckdb.read_parquet(str(export("parquet"))).df()["region"].tolist() == TEXTS


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_a_query_may_end_in_a_semicolon_and_a_comment(tmp_path, form):
    with duckdb.connect() as database:
        exports.export(
            database, "SELECT '河北;' AS name; /* all */ ; -- of it", form, tmp_path / f"out.{form}"
        )
        assert database.sql(f"FROM '{tmp_path}/out.{form}'").fetchall() == [("河北;",)]


def test_a_header_is_text_too():
    with duckdb.connect() as database:
        exports.stream(
            database, """SELECT 'nan'::DOUBLE AS "=a", '-b'::ENUM('-b') AS c""", "csv", out := io.StringIO()
        )
        assert out.getvalue() == "'=a,c\n,'-b\n"
