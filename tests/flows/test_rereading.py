from dataclasses import replace

import pandas as pd

from flows.runtime import version
from storage.sources.registry import PUBLISHERS
from tests.examples import owid_co2_file


def test_a_newer_reader_adds_its_indicators_to_stored_releases_and_revises_nothing(desk, monkeypatch):
    desk.update(owid_co2_file(desk.folder / "a.csv", 2015, FRA=[300, 310, 305, 301]), dataset=None)
    desk.update(owid_co2_file(desk.folder / "b.csv", 2016, FRA=[310, 315, 301, 299]), dataset=None)
    history = "FROM observation_history WHERE indicator = 'co2' ORDER BY ALL"
    before, publisher = desk.sql(history), PUBLISHERS["owid"]

    def read_more(request):
        reading = publisher.read(request)
        # It reaches back further than the release's CO2, which must withdraw none of that.
        steel = reading.figures.assign(
            indicator="steel_output", unit="Mt", year=lambda rows: rows["year"] - 2
        )
        return replace(reading, figures=pd.concat([reading.figures, steel]))

    monkeypatch.setitem(PUBLISHERS, "owid", replace(publisher, version=publisher.version + 1, read=read_more))
    desk.poll()
    assert desk.sql(history) == before
    assert desk.sql("SELECT status, count(*) FROM observation_history WHERE unit = 'Mt' GROUP BY 1") == [
        ("added", 5)
    ]
    assert not desk.poll().changed


def test_a_change_outside_the_science_republishes_and_retrains_nothing(desk, loaded, monkeypatch):
    digest = version._digest
    monkeypatch.setattr(
        version, "_digest", lambda *packages: digest(*packages) + "css" * ("flows" in packages)
    )
    assert desk.poll().changed
    assert desk.sql("SELECT max(run) FROM models UNION ALL SELECT max(run) FROM runs") == [(1,), (2,)]
