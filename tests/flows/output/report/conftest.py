"""One home with three datasets, and its report in Chromium."""

import pytest

from carbon_core.evaluation.simulation import demo_releases, demo_running_year
from tests.browser import chromium
from tests.desk import Desk
from tests.examples import owid_co2_file, series, small_panel
from tests.flows.output.report.reader import ODD_NAMES, REASON, reading

SETTINGS = f"""
[datasets.mine]
units = {{ co2 = "kt" }}
aliases = {{ "Asia Minor" = "Türkiye" }}
scenarios = {{ "<i>less & less" = {{ coal_pct = -3 }} }}
ceilings = [{{ region = "<b>", co2_mt = 1, year = 2030 }}]
corrections = [{{ region = "=1+1", year = 2022, action = "override", value = 77.7, reason = '{REASON}' }}]

[datasets.simulated]
ceilings = [{{ region = "Total", year = 2030, change_pct = -5, base_year = 2020 }}]
"""


def load_own_dataset(desk):
    panel = small_panel(5)
    no_co2 = series("No CO2", "electricity_consumption", 2020, [5, 6, 7])
    old_slip = series("Old", "co2", 1950, [20, 21, 22, 23, 24]) + series(
        "Old", "electricity_consumption", 1950, [30, 31, 32_000, 33, 34]
    )
    panel = panel.assign(region=panel["region"].map(dict(zip("ABCDE", ODD_NAMES, strict=True))))
    desk.update(desk.panel(panel), desk.file("<u>.csv", no_co2, old_slip))


def load_simulated(desk):
    first, second = demo_releases()
    months = demo_running_year()
    slip = months.query("region == 'Simulated 05' and indicator == 'electricity_consumption' and month == 5")
    months.loc[slip["year"].idxmax(), "value"] *= 1000
    desk.update(desk.panel(first, "first.csv"), dataset="simulated")
    desk.writes_files = True
    desk.update(desk.panel(second, "second.csv"), desk.panel(months, "months.csv"), dataset="simulated")


def load_world(desk):
    """Two editions in one run, the second of which rounds, revises and withdraws. Then a small load."""

    def edition(name, **values):
        return owid_co2_file(desk.folder / name, 2018, **values)

    desk.update(edition("1.csv", DEU=[700, 690, 680], FRA=[300, 301, 302], NAM=[40, 41, 42]), dataset="world")
    desk.update(
        edition("2.csv", DEU=[700, 690, 720, 715], FRA=[300, 303, 302, 299]),
        edition(
            "3.csv",
            DEU=[700.001, 690, 720.001, 715, 710],
            FRA=[300, 306, 302, 299, 298],
            NAM=[None, None, 42, 43, 44],
        ),
        dataset="world",
    )
    desk.update(desk.file("4.csv", series("FRA", "population", 2021, [67e6])), dataset="world")


@pytest.fixture(scope="module")
def published(tmp_path_factory, prefect_api):
    desk = Desk(tmp_path_factory.mktemp("report"))
    desk.configure(SETTINGS)
    for load in (load_world, load_own_dataset, load_simulated):
        load(desk)
    return desk


@pytest.fixture(scope="module")
def browser(published):
    """It waits for the home, since flows cannot run beside Playwright's event loop."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def report(published, browser):
    with reading(browser, published.home.report) as report:
        yield report
