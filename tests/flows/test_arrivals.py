"""Releases that come by themselves: from addresses and through the inbox."""

import os
import shutil
from pathlib import Path

import pytest

from tests.examples import owid_co2_file, series
from tests.storage.publisher import Publisher, status, web_page


@pytest.fixture
def publisher():
    with Publisher() as publisher:
        yield publisher


def test_one_sources_failure_leaves_the_others_and_unchanged_content_is_no_work(desk, publisher):
    good = publisher.publish(
        "/co2.csv", owid_co2_file(desk.folder / "a", 2018, FRA=[300, 310, 305]).read_bytes()
    )
    flaky = publisher.publish("/mine.csv", desk.panel().read_bytes())
    publisher.misbehave("/mine.csv", status(404))
    desk.configure(
        f"[datasets.mine]\nsources = ['{flaky}?token=hush']\n[datasets.world]\nsources = ['{good}']"
    )

    assert "404" in desk.poll(problems=1).problems[0]
    assert desk.sql("SELECT dataset, origin FROM releases") == [("world", good)]
    desk.poll()
    assert desk.value("SELECT count(*) FROM releases") == 2
    assert not desk.poll().changed
    assert publisher.requests[-1].headers["If-None-Match"]
    assert "hush" not in repr([desk.sql(f"FROM {view}") for view in ("runs", "releases", "flags")])


def test_addresses_that_differ_only_in_their_query_are_two_sources(desk, publisher):
    url = publisher.publish("/data", b"")
    bodies = [desk.file(name, series(name, "co2", 2020, [5, 6])).read_bytes() for name in "AB"]
    publisher.misbehave("/data", *(status(200, body=body) for body in bodies * 2))
    desk.configure(f"[datasets.mine]\nsources = ['{url}?table=a', '{url}?table=b']")
    desk.poll()
    assert not desk.poll().changed
    assert desk.sql("SELECT DISTINCT region FROM observations ORDER BY ALL") == [("A",), ("B",)]


def test_a_reply_that_cannot_be_read_fails_every_poll_and_stores_nothing(desk, publisher):
    url = publisher.publish("/mine.csv", "region,year,indicator,value,unit\nA,2020,co2,5,TWh\n")
    publisher.misbehave("/mine.csv", None, None, web_page)
    desk.configure(f"[datasets.mine]\nsources = ['{url}']")
    for _ in range(3):
        desk.poll(problems=1)
    assert not desk.sql("FROM releases")


def test_an_address_with_nothing_new_for_long_is_flagged_until_it_has(desk, publisher):
    url = publisher.publish("/mine.csv", desk.file("a.csv", series("A", "co2", 2020, [5, 6])).read_bytes())
    publisher.misbehave(
        "/mine.csv",
        status(
            200,
            {"Last-Modified": "Mon, 01 Jan 2018 00:00:00 GMT"},
            b"region,year,indicator,value,unit\nA,2020,co2,5,Mt\n",
        ),
    )
    desk.configure(f"[datasets.mine]\nsources = ['{url}']\n[thresholds]\nstale_days = 1500")
    desk.poll()
    assert desk.value("SELECT status FROM flags WHERE kind = 'stale'") == "open"
    publisher.misbehave("/mine.csv", status(200, body=publisher.files["/mine.csv"]))
    desk.poll()
    assert desk.value("SELECT status FROM flags WHERE kind = 'stale'") == "resolved"


def test_a_name_in_another_encoding_loads_and_a_huge_file_is_refused_unread(desk):
    folder = desk.home.inbox / "mine"
    folder.mkdir(parents=True)
    desk.file("a.csv", series("A", "co2", 2020, [5, 6])).rename(
        folder / os.fsdecode("数据.csv".encode("gbk"))
    )
    desk.poll()
    assert desk.value("SELECT count(*) FROM observations") == 2
    assert not desk.poll().changed
    with (desk.folder / "huge.csv").open("wb") as huge:
        huge.truncate(10**11)
    assert "limit" in desk.update(desk.folder / "huge.csv", problems=1).problems[0]


def test_inbox_files_load_once_and_stay_where_they_are(desk):
    folder = desk.home.inbox / "mine"
    folder.mkdir(parents=True)
    shutil.copy(desk.file("a.csv", series("A", "co2", 2020, [5, 6])), folder)
    (folder / "~$a.xlsx").write_text("Excel's lock")
    (folder / "notes.txt").write_text("Ring the office")
    assert "inbox/mine/notes.txt" in desk.poll(problems=1).problems[0]

    desk.update(desk.file("b.csv", series("A", "co2", 2021, [7])))
    (folder / "a.csv").touch()
    journal = desk.poll()
    assert not journal.changed
    assert "refused earlier, and still is: it is no known" in journal.notes[0]
    assert "a.csv was saved again" in journal.notes[1]
    assert desk.value("SELECT value FROM observations WHERE year = 2021") == 7

    with (folder / "c.csv").open("w") as copy:
        copy.write("region,year,indicator,value,unit\nA,2022,co2,1")
        copy.flush()
        assert not desk.poll().changed
        copy.write("0,Mt\n")
    desk.poll()
    assert desk.value("SELECT value FROM observations WHERE year = 2022") == 10


@pytest.fixture
def drop(desk):
    def drop(name, text):
        (path := desk.home.inbox / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    return drop


def test_files_that_disagree_wait_until_one_has_gone(desk, drop):
    drop("mine/main.csv", "region,year,co2 (Mt)\nA,2020,5\nA,2021,6\n")
    fix = drop("mine/fix.csv", "region,year,co2 (Mt)\na,2021,7\n")
    for problem in desk.poll(problems=2).problems:
        assert "main.csv, line 3" in problem
        assert "fix.csv, line 2" in problem
    assert not desk.poll().changed
    fix.unlink()
    desk.poll()
    assert desk.sql("SELECT value FROM observations ORDER BY year") == [(5,), (6,)]


def test_every_file_that_does_not_load_is_mentioned_and_fails_only_once(desk, drop):
    table = "region,year,co2 (Mt)\nA,2020,5\n"
    for name, text in {
        "mine/a.csv": table,
        "mine/b.csv": table,
        "mine/c.csv": "",
        "d.csv": table,
        "?/e.csv": table,
    }.items():
        drop(name, text)
    journal = desk.poll(problems=2)
    assert "move it into inbox/<dataset>/" in journal.problems[1]
    assert "is a duplicate of" in " ".join(journal.notes)
    again = desk.poll()
    assert not again.changed
    assert [note.split()[0] for note in again.notes] == ["inbox/?/e.csv", "inbox/d.csv", "inbox/mine/c.csv"]


def test_the_settings_that_a_refusal_prints_load_inbox_files_and_addresses(desk, drop, publisher):
    url = publisher.publish("/b.csv", "region,year,co2\nB,2020,7000\n")
    drop("mine/a.csv", "region,year,co2\nA,2020,5\n")
    settings = f"[datasets.mine]\nsources = ['{url}']\n"
    desk.configure(settings)
    printed = desk.poll(problems=2).problems[1].partition("the first is: ")[2]
    desk.configure(settings + printed.replace("}]", f"}}, {{ match = '{url}', unit = 'kt' }}]"))
    desk.poll()
    assert desk.sql("SELECT value FROM observations ORDER BY region") == [(5,), (7,)]
    assert desk.value("SELECT options FROM releases WHERE origin = ?", url) == '{"unit":["kt"]}'


def test_a_relative_path_gets_its_own_remedy(desk):
    assert "Give its full path" in desk.update(Path("nowhere.csv"), problems=1).problems[0]
