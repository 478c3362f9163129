"""The chart of a dataset's headline region as a picture, for the Prefect UI."""

import textwrap
from collections.abc import Callable
from pathlib import Path

from flows.output.report import briefing, overview
from flows.output.report.charts import CHARTS, YEARS_SHOWN, Spec
from flows.output.report.tables import choose, scoped_views
from flows.output.report.vega import start_drawing
from flows.output.report.vocabulary import Vocabulary, words
from flows.settings.schema import Settings
from storage.database.connection import Database, records

WIDTH = 900
CREDIT_CHARACTERS = {"en": 140, "zh": 70}
_DATA = {
    "rows": f"{briefing.EMISSIONS} WHERE year >= (SELECT max(year) FROM summaries) - {YEARS_SHOWN}",
    "scenarios": briefing.SCENARIOS,
    "ceilings": briefing.CEILINGS,
    "overrides": f"FROM ({briefing.CORRECTIONS}) WHERE indicator = 'co2' AND month IS NULL "
    "AND correction = 'override'",
}


def start_pictures(published: Path, settings: Settings, datasets: list[str]) -> Callable[[], dict[str, str]]:
    """What it returns waits for them: SVG in the report's language, for each dataset that has emissions."""
    with scoped_views(published) as database:
        charts = {name: chart for name in datasets if (chart := _chart(database, settings, name))}
    if not charts:
        return dict
    drawing = start_drawing(list(charts.values()))
    return lambda: dict(zip(charts, drawing.result(), strict=True))


def _chart(database: Database, settings: Settings, dataset: str) -> Spec | None:
    language, vocabulary = settings.report.language, Vocabulary(dataset, settings)
    text, unit = words(language), vocabulary.names.unit("co2", language)
    choose(database, dataset)
    if (code := overview.headline_region(database, dataset)) is None:
        return None
    date = overview.run_dates(database)[overview.result_run(database)]
    choose(database, dataset, code, code)
    ((_, name, _),) = overview.regions_of(database)
    data = {key: records(database, f"FROM ({query}) ORDER BY ALL") for key, query in _DATA.items()}
    sources = records(database, f"{overview.SOURCES} ORDER BY source")
    credits = dict.fromkeys(vocabulary.credit(each["source"], each["credit"], language) for each in sources)
    credit = text["credit"].format(sources=text["semicolon"].join(credits), dataset=dataset, date=date)
    values = {
        "heading": text["of_region"].format(
            region=vocabulary.region(code, name, language), title=text["emissions"]
        ),
        "subheading": text["emissions_unit"].format(unit=unit.name),
        "credit": textwrap.wrap(credit, CREDIT_CHARACTERS[language]),
        "size": unit.size,
        "words": text,
    }
    params = [{"name": name, "value": value} for name, value in values.items()]
    return CHARTS["emissions"] | {"width": WIDTH, "padding": 16, "datasets": data, "params": params}
