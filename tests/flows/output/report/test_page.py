"""The report of real updates, used in Chromium and compared with the views.

The tests share one home, which takes some seconds to make, so they stand in one file.
"""

import csv
import random
import re
import shutil
import struct
from xml.etree import ElementTree

import duckdb
import openpyxl
import pytest
from playwright.sync_api import expect

from carbon_core.wording import digits, known_digits
from flows.acknowledging import acknowledge_at_once
from flows.output.report.picture import start_pictures
from flows.output.report.writing import write_report
from flows.settings.file import load_settings
from storage.publishing.reader import published_twin
from tests.desk import Desk
from tests.flows.output.report.reader import ODD_NAMES, REASON, number, reading

OF_REGION = "dataset = 'simulated' AND region = 'Simulated 01'"


def test_it_opens_on_the_regions_of_the_newest_dataset_ranked_by_change(report, published):
    report.open()
    assert "Simulated data" in report(".notice").inner_text()
    ranked = published.sql(
        "SELECT region_name, change_pct FROM estimates WHERE dataset = 'simulated' AND year = 2025 "
        "AND NOT is_group ORDER BY change_pct DESC"
    )
    shown = [(row[0], number(row[1])) for row in report.rows(".regions_in")]
    assert shown == [(name, round(change, 1)) for name, change in ranked]
    assert [text for text in report.chart_texts(".ranked") if "Simulated" in text] == [
        name for name, _ in ranked
    ]
    error = published.value(
        "SELECT mape_pct FROM skill WHERE dataset = 'simulated' AND target = 'projection' AND horizon = 5"
    )
    assert ["Projection", "5", f"{error:.1f}%"] in [row[:3] for row in report.rows(".skill")]


def test_a_briefing_has_the_views_figures_and_says_what_they_rest_on(report, published):
    report.open(region="Simulated 01")
    assert report(".lead").inner_text() == published.value(
        f"SELECT sentence FROM summaries WHERE {OF_REGION}"
    )
    level, change = report(".tile strong").all_inner_texts()[:2]
    assert f"estimated at {level} of CO2" in report(".lead").inner_text()
    ((co2, low, high, change_pct),) = published.sql(
        f"SELECT co2_mt, lo80_mt, hi80_mt, change_pct FROM estimates WHERE {OF_REGION} AND year = 2025"
    )
    assert abs(number(level) - co2) < (high - low) / 40
    assert number(change) == round(change_pct, 1)
    assert "coal generation (Jan–Sep)" in report.rows(".estimates")[-1][-1]
    assert {"2024", "2025", "Jan"} <= set(report.chart_texts(".months"))
    assert {"Coal", "Gas"} <= set(report.chart_texts(".fuels"))

    report(".drivers select[name=year]").select_option("2021")
    report(".drivers select[name=split]").select_option("fuel")
    report(".drivers summary").click()
    coal = published.value(
        f"SELECT change_mt FROM drivers WHERE {OF_REGION} AND year = 2021 AND driver = 'coal'"
    )
    expect(report(".drivers tbody")).to_be_visible()
    assert number(dict(report.rows(".drivers"))["Coal"]) == float(digits(coal))


def test_a_ceiling_has_its_chance(report, published):
    report.open(region="Total")
    chance = published.value("SELECT probability_met FROM ceilings WHERE dataset = 'simulated'")
    (row,) = report.rows(".ceilings")
    assert row[:4] == ["2030", "Baseline", f"{chance:.0%}", "−5% on 2020"]
    assert "Ceiling" in report.chart_texts(".emissions")


def test_the_page_rounds_as_the_sentences_do(report, published):
    chance = random.Random(1)
    values = [chance.uniform(1, 10) * 10 ** chance.randint(-3, 6) for _ in range(300)] + [12.25, 1000.5]
    cases = [(value, value * 10 ** chance.uniform(-4, 0.3)) for value in values]
    cases += [(value, 0) for value in [*values, 0, 8, 0.5, 9.999]]
    script = re.search(r"const numberFormats.*?(?=function percent)", published.home.report.read_text(), re.S)
    report.open(region="none")
    shown = report.page.evaluate(
        f"(cases) => {{ {script[0]}; return cases.map((c) => rounded(...c).text) }}", cases
    )
    assert shown == [known_digits(value, margin) if margin else digits(value) for value, margin in cases]
    assert [known_digits(12218.3, 606), known_digits(568.66, 33), known_digits(3.16, 3.16)] == [
        "12,220",
        "569",
        "3.2",
    ]


def test_revisions_span_the_whole_run_and_outlast_a_small_load(report):
    report.open(dataset="world")
    assert report(".revisions").is_visible()
    assert report.rows(".revisions") == [
        ["Germany", "2020", "680.0", "720.0", "+40.0", "+5.9%", "1"],
        ["France", "2019", "301.0", "306.0", "+5", "+1.7%", "1"],
    ]
    assert "6 added, 2 revised, 2 withdrawn" in report(".changes").inner_text()


def test_every_replaced_estimate_can_be_seen(report, published):
    report.open()
    report(".replaced").get_by_role("button", name="Show all").click()
    reported = published.sql(
        "SELECT region_name, year, reported_mt FROM result_history "
        "WHERE dataset = 'simulated' AND status = 'estimated' AND reported_mt IS NOT NULL"
    )
    shown = {(row[0], int(row[1]), row[4]) for row in report.rows(".replaced") if row[5] == "reported"}
    assert shown == {(name, year, digits(mt)) for name, year, mt in reported}
    assert len(shown) > 10


def test_an_override_shows_with_its_reason_and_original_in_the_dataset_s_unit(report, published):
    report.open(dataset="mine", region="=1+1")
    original = published.value("SELECT original_value FROM observations WHERE correction = 'override'")
    assert (
        f"77,700 kt in place of {1000 * original:,.0f} kt. Reason: “{REASON}”"
        in report(".notice").last.inner_text()
    )
    assert "overridden" in report.chart_texts(".emissions")
    assert report.rows(".corrections")[0][-1] == REASON
    report.open(dataset="mine", year=2022)
    assert {row[0]: row[-1] for row in report.rows(".regions_in")}["=1+1"].startswith("overridden")


def test_search_knows_every_name(report):
    report.open(dataset="world", region="none")
    for typed in ("德国", "federal republic of germany", "deu"):
        assert report.search(typed) == ["Germany"]
    report.open(dataset="mine", region="none")
    assert report.search("TURKIYE") == report.search("asia min") == ["Türkiye"]


def test_the_address_follows_the_reader_and_no_match_shows_no_region(report):
    report.open(dataset="world")
    assert report.search("Atlantis") == []
    assert "No region of world matches “Atlantis”" in report(".matches").inner_text()
    report.page.keyboard.press("Enter")
    assert report("h1").inner_text() == "CO₂ emissions: world"
    for name in ("France", "Germany"):
        report.search(name)
        report.page.keyboard.press("Enter")
        expect(report("h1:focus")).to_have_text(name)
    report.page.reload()
    expect(report("h1")).to_have_text("Germany")
    report.page.go_back()
    expect(report("h1")).to_have_text("France")
    assert report.page.url.endswith("#dataset=world&region=FRA")
    report.open(dataset="world", region="TWN")
    assert report("h1").inner_text() == "This report has no “TWN”"


@pytest.mark.parametrize(
    ("dataset", "region", "title", "period"),
    [
        ("mine", "Old", "Electricity use", "1952"),
        ("simulated", "Simulated 05", "Electricity use", "May 2025"),
    ],
)
def test_a_flag_leads_to_its_own_series_and_expected_value(report, published, dataset, region, title, period):
    ((flag, observed, expected),) = published.sql(
        "SELECT flag, observed, expected FROM flags WHERE region = ? AND kind = 'unit_slip'", region
    )
    report.open(dataset=dataset)
    report(f"#at-flag-{flag} a").click()
    card = f"#at-flag-{flag}:focus .flagged"
    expect(report(f"{card} h3")).to_have_text(title)
    expect(report(f"{card} svg")).to_be_in_viewport()
    marks = {text.split()[0]: number(text.split()[1]) for text in report.chart_texts(card) if "ed " in text}
    assert marks == pytest.approx({"Flagged": observed, "Expected": expected}, rel=0.005)
    card = card.replace(":focus", "")
    report(f"{card} summary").click()
    expect(report(f"{card} tbody")).to_be_visible()
    assert [row[0] for row in report.rows(card) if row[-1]] == [period]


def test_a_withdrawal_is_marked_in_the_year_that_its_message_names(report, published):
    ((flag, message),) = published.sql(
        "SELECT flag, message FROM flags WHERE kind = 'withdrawal' AND region = 'NAM'"
    )
    assert "2018-2019 CO2 was 41.0 Mt in 2019" in message
    report.open(dataset="world", region="NAM", at=f"flag-{flag}")
    report(f"#at-flag-{flag} .flagged summary").click()
    expect(report(f"#at-flag-{flag} tbody")).to_be_visible()
    assert report.rows(f"#at-flag-{flag}")[:3] == [
        ["2018", "40.0", "", "Withdrawn"],
        ["2019", "41.0", "41.0", "Withdrawn"],
        ["2020", "42.0", "", ""],
    ]


def test_an_acknowledgement_shows_at_once_and_leaves_other_flags_new(published, browser, tmp_path):
    desk = Desk(tmp_path)
    shutil.copytree(published.home.root, desk.home.root, symlinks=True)
    doubted = desk.value("SELECT min(flag) FROM estimates WHERE region = 'Simulated 02'")
    with reading(browser, desk.home.report) as report:
        report.open(region="Simulated 02")
        assert f"Flag {doubted}" in report(".notice").last.inner_text()
        report.open()
        new = report(".badge.new").count()
        acknowledge_at_once(desk.home, [doubted], REASON, tell=print)
        report.open()
        assert report(".badge.new").count() == new - 1 > 0
        assert REASON in report(f"#at-flag-{doubted}").inner_text()
        report.open(region="Simulated 02")
        assert report(".notice").count() == 1
    write_report(published_twin(desk.home), tmp_path / "anew.html", desk.home, load_settings(desk.home))
    # Only the date of the acknowledgement's own run is missing.
    amended, anew = (path.read_text().splitlines() for path in (desk.home.report, tmp_path / "anew.html"))
    assert [one[:44] for one, other in zip(amended, anew, strict=True) if one != other] == [
        '<script type="application/json" id="report">'
    ]


def test_users_text_stays_text(report):
    report.open(dataset="mine")
    assert set(ODD_NAMES) <= {row[0] for row in report.rows(".regions_in")}
    assert set(ODD_NAMES) <= set(report.chart_texts(".ranked"))
    assert "<u>.csv" in report(".changes").inner_text()
    assert report(".notice").count() == 0
    report.open(dataset="mine", region="<b>")
    assert "<i>less & less" in report.chart_texts(".emissions")
    assert "<b> is above its ceiling" in report(".flags").inner_text()


def test_a_region_with_no_result_says_why(report):
    report.open(dataset="mine", region="No CO2")
    assert "no usable reported CO2" in report("main").inner_text()
    assert report(".plot").count() == 0
    report.open(dataset="mine", region="No CO2", lang="zh")
    assert "没有可作为起点的排放报告值" in report("main").inner_text()


def test_chinese_has_its_names_sentences_flags_and_units(report, published):
    report.open(dataset="world", region="DEU")
    report(".language").click()
    expect(report("h1")).to_have_text("德国")
    assert report(".tile strong").first.inner_text() == "71,000万吨"
    report.open(region="Simulated 02", lang="zh")
    for query in ("sentence_zh FROM summaries", "message_zh FROM flags"):
        (text,), *_ = published.sql(f"SELECT {query} WHERE region = 'Simulated 02'")
        assert text in report("main").inner_text()
    assert report(".tile strong").first.inner_text() in report(".lead").inner_text()
    english = set(re.findall("[A-Za-z]{4,}", report("main").inner_text()))
    assert english <= {"carbontally", "Simulated", "simulated", "default", "Kaya", "xlsx"}


def test_a_phone_gets_readable_charts_and_a_tap_reads_them(published, browser):
    with reading(
        browser, published.home.report, viewport={"width": 390, "height": 800}, has_touch=True
    ) as report:
        for address in ({}, {"region": "Simulated 01"}):
            report.open(**address)
            assert report.page.evaluate("document.documentElement.scrollWidth") <= 390
            heights = report("svg text").evaluate_all(
                "(all) => all.map((t) => t.getBoundingClientRect().height)"
            )
            assert min(heights) >= 12
        report(".emissions .role-mark path[aria-label^='year: 2020']").first.tap(force=True)
        co2 = published.value(f"SELECT co2_mt FROM emissions WHERE {OF_REGION} AND year = 2020")
        assert report(".emissions .reading dd").all_inner_texts()[:3] == ["2020", "reported", digits(co2)]


def test_print_has_the_dataset_the_date_and_the_charts_but_no_controls(report, published):
    report.open(region="Simulated 01")
    report.page.emulate_media(media="print")
    date = published.value("SELECT strftime(max(started_at), '%Y-%m-%d') FROM runs")
    assert re.search(f"dataset simulated .* {date}", report(".dateline:visible").inner_text())
    assert report(".fuels svg").is_visible()
    assert report("button:visible, select:visible, input:visible").count() == 0
    assert 2 <= len(re.findall(rb"/Type /Page\b", report.page.pdf(format="A4"))) <= 5


def test_a_saved_picture_has_its_title_unit_and_credit(report, tmp_path):
    report.open(dataset="world", region="DEU")
    text = " ".join(ElementTree.parse(report.save(".emissions", "SVG", tmp_path)).getroot().itertext())
    for part in ("Germany: CO₂ emissions", "Mt a year", "Source: Global Carbon Budget"):
        assert part in text
    picture = report.save(".emissions", "PNG", tmp_path).read_bytes()
    assert (picture[1:4], struct.unpack(">I", picture[16:20])) == (b"PNG", (2280,))


def test_saved_figures_are_rounded_numbers_and_text_that_is_no_formula(report, published, tmp_path):
    report.open(dataset="mine")
    with report.save(".regions_in", "CSV", tmp_path).open(encoding="utf-8-sig", newline="") as file:
        rows = {row["Region"]: row for row in csv.DictReader(file)}
    assert {"'=1+1", *ODD_NAMES} - {"=1+1"} <= set(rows)
    ((co2, low, high),) = published.sql(
        "SELECT 1000 * co2_mt, 1000 * lo80_mt, 1000 * hi80_mt FROM estimates WHERE region = '<b>' AND year = 2024"
    )
    saved = [rows["<b>"][title] for title in ("CO₂ (kt)", "80% interval (kt), low")]
    assert saved == [known_digits(value, (high - low) / 2).replace(",", "") for value in (co2, low)]

    workbook = openpyxl.load_workbook(report.save(".regions_in", "xlsx", tmp_path))
    cells = {row[0].value: row for row in workbook["Figures"].iter_rows()}
    assert cells["=1+1"][0].data_type == "s"
    assert float(saved[0]) in [cell.value for cell in cells["<b>"]]
    assert workbook["About"]["A1"].value == "mine: Regions in 2024"


def test_3000_regions_put_no_more_on_the_page_than_30(published, browser, tmp_path):
    copy = tmp_path / "carbon.duckdb"
    shutil.copyfile(published_twin(published.home), copy)
    with duckdb.connect(copy) as database:
        for name in ("emissions", "estimates", "summaries", "peaks"):
            database.execute(
                f"INSERT INTO stored.{name} SELECT t.* REPLACE (region || '/' || n AS region, region || '/' || n "
                f"AS region_name) FROM stored.{name} AS t, range(250) AS r(n) WHERE dataset = 'simulated' "
                "AND NOT is_group"
            )
    write_report(copy, tmp_path / "index.html", published.home, load_settings(published.home))
    with reading(browser, tmp_path / "index.html") as report:
        report.open()
        assert "The first 30 of 3,012" in report(".regions_in").inner_text()
        assert len(report.search("Simulated")) == 12
        report.search("Simulated 12/249")
        report.page.keyboard.press("Enter")
        expect(report("h1")).to_have_text("Simulated 12/249")
        assert report(".lead").inner_text().startswith("Simulated 12 is")


def test_the_artifact_is_the_page_s_chart(report, published):
    settings = load_settings(published.home)
    pictures = start_pictures(published_twin(published.home), settings, ["absent", "mine"])()
    svg = ElementTree.fromstring(pictures["mine"])
    report.open(dataset="mine", region="Total")
    texts = list(svg.itertext())
    assert "Total of 5 regions: CO₂ emissions" in texts
    assert {"<i>less & less", "estimated"} <= set(texts) & set(report.chart_texts(".emissions"))
    assert list(pictures) == ["mine"]
