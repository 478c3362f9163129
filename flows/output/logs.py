"""What a run did, for its Logs in the Prefect UI."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any

from prefect.logging import get_run_logger

from carbon_core.prepare.figures.tidy import period_name
from carbon_core.wording import count
from flows.output.sections import printable
from flows.runtime.run import Journal
from storage.database.connection import Database, records

REVISIONS_LOGGED = 30
FLAGS_LOGGED = 30
_CHANGE = "dataset, region_name, year, indicator, previous_value, value, unit, status, valid_from"
REVISIONS = f"""
SELECT *, count(*) OVER () AS total FROM (
    SELECT {_CHANGE}, 0 AS month, 0 AS months FROM observation_history
    UNION ALL SELECT {_CHANGE}, month, months FROM monthly_observation_history
)
WHERE status IN ('revised', 'withdrawn') AND valid_from >= (SELECT min(started_at) FROM runs WHERE run >= ?)
ORDER BY indicator != 'co2', abs(value / nullif(previous_value, 0) - 1) DESC NULLS FIRST,
         dataset, region_name, indicator, year, month
LIMIT {REVISIONS_LOGGED}
"""
NEW_FLAGS = f"""
SELECT flag, dataset, severity, message, count(*) OVER () AS total FROM flags
WHERE status = 'open' AND opened_run >= ? ORDER BY score DESC, flag LIMIT {FLAGS_LOGGED}
"""


def log_journal(journal: Journal) -> None:
    """Log the notes and problems that are not logged yet."""
    for level, lines in [(logging.INFO, journal.notes + journal.checked), (logging.ERROR, journal.problems)]:
        _log(level, [line for line in lines if line not in journal.logged])
        journal.logged.update(lines)


def log_changes(published: Database | None, journal: Journal) -> None:
    """Log the revisions and the new flags that the run published."""
    if journal.changed and published is not None:
        _log(logging.INFO, _revisions(published, journal))
        _log(logging.WARNING, _new_flags(published, journal))


def _log(level: int, lines: Iterable[str]) -> None:
    for line in lines:
        get_run_logger().log(level, printable(line))


def _revisions(database: Database, journal: Journal) -> Iterator[str]:
    rows = records(database, REVISIONS, journal.since_run)
    for row in rows:
        period = period_name(row["year"], row["month"], row["months"])
        figure = f"{row['region_name']} {period} {row['indicator']} ({row['dataset']})"
        old, unit = printable(row["previous_value"]), row["unit"]
        if row["status"] == "withdrawn":
            yield f"Withdrew {figure}, which was {old} {unit}."
        else:
            yield f"Revised {figure} from {old} to {printable(row['value'])} {unit}."
    yield from _the_rest(rows, "changed figure", "the view observation_history has them all")


def _new_flags(database: Database, journal: Journal) -> Iterator[str]:
    rows = records(database, NEW_FLAGS, journal.since_run)
    for row in rows:
        yield f"Flag {row['flag']} ({row['dataset']}, {row['severity']}): {row['message']}"
    yield from _the_rest(rows, "new flag", "the view flags has them all")


def _the_rest(rows: list[dict[str, Any]], noun: str, where: str) -> Iterator[str]:
    if rows and rows[0]["total"] > len(rows):
        yield f"These are the first {len(rows)} of {count(rows[0]['total'], noun)}; {where}."
