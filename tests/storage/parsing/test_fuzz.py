"""Any input gives sound figures or a refusal, and quickly."""

import gzip
import io
import json
import random
import time
import zipfile
from contextlib import suppress

import duckdb
import pytest

from carbon_core.errors import RefusedError
from storage.parsing import delimited
from tests.storage.parsing.tables.test_shapes import SHAPES

CELLS = [
    *(
        "",
        "",
        "region",
        "city",
        "code",
        "year",
        "month",
        "months",
        "date",
        "quarter",
        "freq",
        "indicator",
        "value",
    ),
    *(
        "unit",
        "sector",
        "fuel",
        "UNIT_MULT",
        "Total",
        "co2",
        "co2 (kt)",
        "gdp (USD)",
        "population",
        "Unit: MT",
    ),
    *(
        "2020",
        "2021*",
        "2020-03",
        "2020Q1",
        "Jan",
        "1-2月",
        "01/02/2020",
        "0000-01-01",
        "ytd",
        "3",
        "0",
        "13",
        "-1",
    ),
    *(
        "1,234",
        "1.5",
        "1e400",
        "²",
        "..",
        "5 p",
        "kt",
        "%",
        "Note: x",
        "(",
        "Peru",
        "in thousands",
        "10^99 t",
    ),
]
OPTIONS = [
    *([{}] * 6),
    *({"indicator": "co2", "unit": "kt"}, {"region": "region"}, {"region": "X"}, {"decimal": ","}),
    *({"sum": "sector"}, {"where": "year=2020"}, {"column": "year=ignore"}, {"column": "region=value"}),
]
SECONDS = 5


@pytest.fixture
def survives(read):
    def survives(content, **options):
        """The figures, or None for a refusal."""
        started, rows = time.process_time(), None
        with suppress(RefusedError):
            figures = read(content, **options).figures
            assert figures["value"].between(0, 1e300).all(), content
            assert not figures.duplicated(["region", "indicator", "year", "month", "months"]).any(), content
            rows = figures.to_numpy().tolist()
        assert time.process_time() - started < SECONDS
        return rows

    return survives


def mutated(chance, table):
    rows = [line.split(",") for line in table.splitlines()]
    for _ in range(chance.randint(1, 3)):
        row = chance.choice(rows)
        at, move = chance.randrange(len(row)), chance.randrange(5)
        if move == 0:
            rows.insert(chance.randrange(len(rows)), chance.choices(CELLS, k=len(row)))
        elif move == 1:
            head, cell = chance.choices(CELLS, k=2)
            for number, each in enumerate(rows):
                each.insert(at, cell if number else head)
        elif move == 2:
            del rows[chance.randint(1, len(rows)) :]
        else:
            row[at] = chance.choice(CELLS)
    return "".join(",".join(f'"{cell}"' if "," in cell else cell for cell in row) + "\n" for row in rows)


def test_tables_with_cells_out_of_place_fare_alike_in_the_parsers_of_small_and_large_files(
    survives, monkeypatch
):
    chance = random.Random(0)
    for table in list(SHAPES.values()) * 4:
        content, outcomes = mutated(chance, table), []
        options = {"dataset": chance.choice(["mine", "mine", "world"]), **chance.choice(OPTIONS)}
        for size in (10**6, 0):
            monkeypatch.setattr(delimited, "QUICK_FROM_BYTES", size)
            outcomes.append(survives(content, **options))
        assert outcomes[0] == outcomes[1], content


def test_files_with_damaged_bytes(survives, workbook, tmp_path):
    text = SHAPES["keys and values"].encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", text)
    duckdb.sql("SELECT 'A' AS region, 2020 AS year, 1.5 AS co2_mt").write_parquet(str(tmp_path / "t"))
    entry = {"i_showname": "发电量 (亿千瓦时)", "da": "130000000000", "value": "1"}
    samples = [
        text,
        gzip.compress(text, mtime=0),
        packed.getvalue(),
        (tmp_path / "t").read_bytes(),
        workbook({"Data": [["region", "year", "co2 (Mt)"], ["A", 2020, 1]]}),
        "co2 (kt)\n地区;2019年;2020年\n河北;1,5;2\n".encode("gbk"),
        "数据库：分省年度数据\n指标：发电量(亿千瓦时)\n地区,2020年\n河北省,1\n".encode(),
        ",,2019,2020\n发电量（亿千瓦时）,河北,1,2\n,山西,3,4\n".encode(),
        b"country,year,iso_code,co2,coal_co2,oil_co2,gas_co2,cement_co2\nPeru,2020,PER,4,1,1,1,1\n",
        json.dumps({"success": True, "data": [{"code": "2020YY", "values": [entry]}]}).encode(),
    ]
    chance = random.Random(0)
    for sample in samples * 15:
        start = chance.randrange(len(sample))
        noise = chance.choice([b"", b"\n", b",", b'"', b"-", chance.randbytes(2)])
        survives(sample[:start] + noise + sample[start + chance.choice([0, 1, 2, 999]) :])


@pytest.mark.parametrize("filler", [" ", "(", "1", "1 ", "thousand", "co2 ", "*", "2020 ", "a,"])
def test_long_cells_and_rows_take_no_long_time(survives, filler):
    cell = filler * (100_000 // len(filler)) + "x"
    survives(f"{cell}\nregion,year,indicator,value,unit,{cell}\n{cell},2020,{cell},1,{cell}\n")
    survives(f"region,year,co2 (Mt)\n{cell},2020,1\nA,2020,{cell}\n")
