import datetime

import pandas as pd
import pytest

from storage.parsing import delimited


@pytest.fixture
def periods(read):
    def periods(content, **options):
        rows = read(content, **options).figures.sort_values("value")
        return [tuple(row) for row in rows[["year", "month", "months"]].to_numpy().tolist()]

    return periods


def both_ways(*labels, header="period"):
    """The same periods down a long table and across a wide one."""
    cells = [f'"{label}"' for label in labels]
    long = f"region,{header},co2 (Mt)\n" + "".join(f"A,{cell},{10 + n}\n" for n, cell in enumerate(cells))
    return long, f"co2 (Mt)\nregion,{','.join(cells)}\nA,{','.join(str(10 + n) for n in range(len(cells)))}\n"


@pytest.mark.parametrize(
    ("spellings", "month", "months"),
    [
        (
            "2026-03|2026M03|2026/3|202603|2026年3月|2026年三月|March 2026|Mar-26|2026 Mar|03/2026|2026-03-31",
            3,
            1,
        ),
        ("2026Q1|2026-Q1|Q1 2026|1Q2026|2026年一季度|2026年第1季度|Jan-Mar 2026|2026年1-3月", 3, 3),
        ("1 Mar 2026|March 31, 2026|01-Mar-2026", 3, 1),
        ("2026年1-2月|2026年1—2月|Jan-Feb 2026", 2, 2),
        ("2026H2|2026-S2|2026年下半年", 12, 6),
        ("2026年前三季度|2026年1-3季度", 9, 9),
    ],
)
def test_spellings_of_a_period(periods, spellings, month, months):
    for spelling in spellings.split("|"):
        assert [periods(table) for table in both_ways(spelling)] == [[(2026, month, months)]] * 2, spelling


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        ("2024-01-01 2025-01-01", [(2024, 0, 0), (2025, 0, 0)]),
        ("2025-01-01 2025-02-01", [(2025, 1, 1), (2025, 2, 1)]),
        ("01/01/2025 01/02/2025", [(2025, 1, 1), (2025, 2, 1)]),
        ("1/1/2025 2/1/2025", [(2025, 1, 1), (2025, 2, 1)]),
        ("2025-01-01 2025-04-01 2025-07-01", [(2025, 3, 3), (2025, 6, 3), (2025, 9, 3)]),
        ("31.03.2025 30.06.2025 30.09.2025", [(2025, 3, 3), (2025, 6, 3), (2025, 9, 3)]),
    ],
)
def test_dates_stand_for_what_their_spacing_shows(periods, dates, expected):
    assert [periods(table) for table in both_ways(*dates.split())] == [expected] * 2


def test_dates_in_a_workbook(periods, workbook):
    def write_dates(book):
        for month in (1, 2):
            book.worksheets()[0].write(
                month, 1, datetime.date(2025, month, 1), book.add_format({"num_format": "mmm-yy"})
            )

    content = workbook({"Data": [["region", "month", "co2 (Mt)"], ["A", "", 1], ["A", "", 2]]}, write_dates)
    assert periods(content) == [(2025, 1, 1), (2025, 2, 1)]


@pytest.mark.parametrize(
    "content",
    [
        "region,year,month,months,co2 (Mt)\nA,2025,2,2,1\nA,2025,3.0,,2\n",
        "地区,年份,月份,co2 (Mt)\nA,2025年,1-2月,1\nA,2025年,3月,2\n",
        "region,year,Monat,co2 (Mt)\nA,2025,Jan-Feb,1\nA,2025,March,2\n",
        "co2 (Mt)\nregion,year,Jan-Feb,Mar,Total\nA,2025,1,2,3\n",
        "co2 (Mt)\nregion,month,2025\nA,Jan-Feb,1\nA,Mar,2\nA,Total,3\n",
        "co2 (Mt)\nregion,period,2025\nA,Jan-Feb,1\nA,Mar,2\n",
        "co2 (Mt)\n,2025,\nregion,Jan-Feb,Mar\nA,1,2\n",
        "CO2 emissions in 2025 (Mt)\nregion,Jan-Feb,Mar\nA,1,2\n",
        "co2 (Mt)\nmonth,A\n2025年1-2月,1\n2025年3月,2\n",
    ],
)
def test_year_and_month_may_stand_apart(periods, content):
    assert periods(content) == [(2025, 2, 2), (2025, 3, 1)]


@pytest.mark.parametrize(
    "content",
    [
        "region,month,co2 YTD (Mt)\nA,2025-02,1\nA,2025-03,2\n",
        "地区,时间,火力发电量_累计值(亿千瓦时)\nA,2025年2月,1\nA,2025年3月,2\n",
        "region,month,basis,co2 (Mt)\nA,2025-02,cumulative,1\nA,2025-03,cumulative,2\n",
        "region,year,month,months,co2 (Mt)\nA,2025,2,ytd,1\nA,2025,3,3,2\n",
        "CO2 emissions, year to date (Mt)\nregion,2025-02,2025-03\nA,1,2\n",
    ],
)
def test_the_year_to_date(periods, content):
    assert periods(content) == [(2025, 2, 2), (2025, 3, 3)]


def test_quarters_by_number_and_years_among_months(periods):
    assert periods("region,year,quarter,co2 (Mt)\nA,2025,2,1\nA,2025,,4\n") == [(2025, 6, 3), (2025, 0, 0)]


def test_an_early_year_may_be_as_small_as_todays_months(periods):
    assert periods("region,year,month,co2 (Mt)\nA,2000,,12\nA,2025,1,10\n") == [(2025, 1, 1), (2000, 0, 0)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("year,month\n2025,13", "'13' is not"),
        ("year,month\n2025,1\n2025,", "the month is blank"),
        ("year,month\n2024,12\n2025,", "the month is blank"),
        ("year,month,months\n2025,2,3", "no part of a year"),
        ("year,period\n2025,3", "period=month"),
        ("date\n2025-01-01", "date=year"),
        ("date\n2025-01-01\n2025-01-13\n2025-01-14", "daily"),
        ("date\n02/03/2025\n04/05/2025", "day or the month first"),
        ("year\n2005-06\n2006-07", "financial years"),
    ],
)
def test_a_doubtful_period_is_never_read_as_a_year(refusal, rows, cause):
    header, *lines = rows.split("\n")
    assert cause in refusal(f"region,{header},co2 (Mt)\n" + "".join(f"A,{line},1\n" for line in lines))


@pytest.mark.parametrize("name", ["china_monthly.csv.gz", "world_monthly.csv.gz", "china_economy.csv"])
def test_the_panels_load_whole(read, real_data, name):
    path = real_data / "panels" / name
    for dataset in ("panel", name[:5]):
        assert len(read(path.read_bytes(), dataset=dataset).figures) == len(pd.read_csv(path))


@pytest.mark.parametrize(
    "odd",
    [
        '"B, C",2020,3,co2,2,Mt',
        "B,2020,3,co2,..,Mt",
        "B,2020,3,co2,,Mt",
        "\n,,,,,",
        " B , 2020,3,co2,2 ,Mt",
        "NA,2020,,co2,2,Mt",
        '"B\nC",2020,3,co2,2,Mt',
        "B,2020,3,co2,2,Mt\r\n",
    ],
)
@pytest.mark.parametrize("block_bytes", [1, 30, 1000])
def test_the_parser_of_large_files_agrees_with_that_of_small_ones(read, monkeypatch, odd, block_bytes):
    monkeypatch.setattr("storage.parsing.regular.BLOCK_BYTES", block_bytes)
    content = '"A\ntitle"\nregion,year,month,indicator,value,unit\r\n'
    content += f"A,2020,1,co2,0.1,kt\r\n{odd}\r\nA,2020,2,co2,3e2,kt\r\n"
    slow = read(content)
    monkeypatch.setattr(delimited, "QUICK_FROM_BYTES", 0)
    quick = read(content)
    assert quick.figures.equals(slow.figures)
    assert quick.positions.tolist() == slow.positions.tolist()


def test_codes_that_look_like_numbers_stay_as_typed_in_a_large_file(read, monkeypatch):
    monkeypatch.setattr(delimited, "QUICK_FROM_BYTES", 0)
    figures = read("region,date,co2 (Mt)\n01001,2020.10,5\n01003,2020.01,6\n").figures
    assert figures[["region", "month"]].to_numpy().tolist() == [["01001", 10], ["01003", 1]]


def test_true_is_no_figure_in_a_large_file_either(refusal, monkeypatch):
    monkeypatch.setattr(delimited, "QUICK_FROM_BYTES", 0)
    assert "'TRUE' is not a number" in refusal("region,year,co2 (Mt)\nA,2020,TRUE\n")
