"""A home that polls the publishers, all of them on loopback."""

import tomllib

import pycountry
import pytest

from carbon_core.catalogue.regions.lookup import region_names
from tests import publishers_files as files
from tests.storage.publisher import Publisher

YEARLY, MONTHLY = files.made_up_world()


@pytest.fixture
def publisher():
    with Publisher() as publisher:
        yield publisher


def settings_for(*urls):
    return "[datasets.world]\nsources = [\n" + "".join(f'    "{url}",\n' for url in urls) + "]\n"


def suggestions(journal):
    return [note for note in journal.notes if "sources = [...]" in note]


def test_a_new_home_polls_every_open_publisher_and_then_has_nothing_to_do(desk, publisher):
    desk.configure(files.serve_world(publisher, YEARLY, MONTHLY))
    assert not suggestions(desk.poll())
    loaded = desk.sql(
        "SELECT source, count(*), max(last_year) FROM releases WHERE status = 'loaded' GROUP BY 1"
    )
    last = YEARLY["year"].max()
    assert set(loaded) == {
        ("owid-energy", 1, last),
        ("global-carbon-budget", 1, last),
        ("ember", 1, last + 1),
        ("eurostat", 2, last + 1),
        ("jodi", 5, last + 1),
    }
    served = desk.sql(
        "SELECT indicator, value FROM monthly_observations WHERE region = 'GRC' AND year = ? AND month = 9",
        int(last + 1),
    )
    newest = MONTHLY.query("region == 'GRC' and year == @last + 1 and month == 9")
    assert dict(served) == pytest.approx(dict(zip(newest["indicator"], newest["value"], strict=True)))
    assert not desk.poll().changed


def test_full_size_files_give_the_world_and_each_country_the_year_after_the_yearly_figures(desk, publisher):
    countries = [each.alpha_3 for each in pycountry.countries if each.alpha_3 in region_names("world")] + [
        "XKX"
    ]
    yearly, monthly = files.made_up_world(countries)
    with_months = countries[:80]
    desk.configure(
        files.serve_world(publisher, yearly, monthly[monthly["region"].isin(with_months)], full_size=True)
    )
    desk.poll()
    months = dict(
        desk.sql("SELECT region, months FROM estimates WHERE year = ?", int(yearly["year"].max() + 1))
    )
    assert [months[code] for code in countries] == [9] * 80 + [0] * (len(countries) - 80)
    world = "SELECT co2_mt FROM estimates WHERE region = 'World'"
    assert desk.value(world) == pytest.approx(1.03 * desk.value(world.replace("World", "Total")), rel=0.01)


def test_an_existing_home_is_told_the_lines_to_add_and_then_left_in_peace(desk, publisher):
    desk.configure(settings_for(publisher.publish("/co2.csv", files.owid_co2(YEARLY))) + "# no jodi here\n")
    [note] = suggestions(desk.poll())
    lines = tomllib.loads("sources = [\n" + note.partition("\n")[2] + "\n]")["sources"]
    assert [line.split("/")[2] for line in lines] == ["files.ember-energy.org", *["ec.europa.eu"] * 2]
    idle = desk.poll()
    assert (suggestions(idle), idle.changed) == ([], False)


def test_a_column_that_an_address_has_lost_is_a_failure_until_the_file_is_loaded_by_hand(desk, publisher):
    content = files.owid_co2(YEARLY)
    desk.configure(settings_for(publisher.publish("/co2.csv", content)))
    desk.poll()
    publisher.publish("/co2.csv", renamed := content.replace("coal_co2", "coal_co2_total"))
    [problem] = desk.poll(problems=1).problems
    assert (
        "'coal_co2', which this address used to have, is missing; the nearest is 'coal_co2_total'" in problem
    )
    assert desk.value("SELECT count(*) FROM releases") == 1
    (desk.folder / "co2.csv").write_text(renamed)
    desk.update(desk.folder / "co2.csv", dataset=None)
    assert not desk.poll().changed
