"""The short account that ends a run."""

from carbon_core.wording import count, span
from flows.output.sections import Section
from flows.runtime.run import Journal
from storage.database.connection import Database, records
from storage.home import Home

NOTES_SHOWN = 12
ESTIMATES_SHOWN = 6
FLAGS_SHOWN = 3
_WITH_DIGITS = "SELECT *, CASE WHEN co2_mt < 10 THEN 3 ELSE 1 END AS digits FROM {} WHERE dataset = ?"
_FIGURES = """
    region_name AS region, year, round(co2_mt, digits) AS "Mt CO2",
    round(lo80_mt, digits) || ' to ' || round(hi80_mt, digits) AS "80% interval",
    replace(printf('%+.1f%% (%+.1f to %+.1f)', change_pct, change_lo80_pct, change_hi80_pct), '-0.0', '0.0') AS change
"""
_LARGEST = f"ORDER BY co2_mt DESC LIMIT {ESTIMATES_SHOWN}"


def summarise(home: Home, published: Database | None, journal: Journal) -> list[Section]:
    notes = journal.notes[:NOTES_SHOWN]
    if more := len(journal.notes) - len(notes):
        notes.append(f"... and {more} more; `carbontally releases` lists every release.")
    if not (journal.changed or journal.problems):
        notes.append("Nothing new, so nothing changed.")
    sections = [Section("This run", notes)] if notes else []
    if journal.checked:
        sections.append(Section("Looked at", journal.checked))
    if published is None:
        return sections
    for dataset in refreshed_datasets(published, journal):
        sections += _newest_estimates(published, dataset) + _open_flags(published, dataset, journal)
    return [*sections, Section("Where", [f"Database: {home.published}", f"Report: {home.report}"])]


def refreshed_datasets(database: Database, journal: Journal) -> list[str]:
    query = "SELECT dataset FROM emissions WHERE run >= $1 UNION SELECT dataset FROM skipped WHERE run >= $1"
    return sorted(row["dataset"] for row in records(database, query, journal.since_run))


def _newest_estimates(database: Database, dataset: str) -> list[Section]:
    (found,) = records(
        database,
        """
        SELECT count(DISTINCT region) AS regions, min(year) AS first, max(year) AS last,
            (SELECT count(DISTINCT region) FROM projections WHERE dataset = $1 AND NOT is_group) AS projected,
            (SELECT count(*) FROM skipped WHERE dataset = $1 AND NOT is_group AND target = 'estimate') AS skipped
        FROM estimates WHERE dataset = $1 AND NOT is_group
        """,
        dataset,
    )
    if not found["regions"]:
        return _why_no_estimates(database, dataset)
    years = f" ({span(found['first'], found['last'])})"
    title = f"{dataset}: estimates for {count(found['regions'], 'region')}{years}"
    title += f", projections for {found['projected']}"
    if found["skipped"]:
        title += f"; the view `skipped` says why {found['skipped']} got no estimate"
    table = Section.of_query(
        title,
        database,
        f"""
        SELECT {_FIGURES}, basis, months, base_year AS "from" FROM ({_WITH_DIGITS.format("estimates")})
        QUALIFY year = max(year) OVER (PARTITION BY region_name) {_LARGEST}
        """,
        dataset,
    )
    return [table]


def _why_no_estimates(database: Database, dataset: str) -> list[Section]:
    (newest,) = records(
        database,
        """
        SELECT max(year) FILTER (indicator = 'co2') AS co2, max(year) FILTER (unit = 'TWh') AS electricity,
               (SELECT max(year) FROM monthly_observations WHERE dataset = $1 AND usable) AS months
        FROM observations WHERE dataset = $1 AND usable
        """,
        dataset,
    )
    if newest["co2"] is None:
        return [
            Section(
                f"{dataset}: no estimates or projections", ["There is no usable yearly CO2 to start from."]
            )
        ]
    following = newest["co2"] + 1
    why = f"CO2 ends in {newest['co2']}, and no usable electricity, fuel use or output is known for {following}."
    if max(newest["electricity"] or 0, newest["months"] or 0) >= following:
        why = f"The figures for {following} cannot be compared with {newest['co2']}'s; the view `skipped` says more."
    remedy = f"Figures for {following}, or for its first months and the same months of {newest['co2']}, would give one."
    query = f"""
        SELECT {_FIGURES}, base_year AS "from" FROM ({_WITH_DIGITS.format("projections")} AND scenario = 'baseline')
        QUALIFY year = min(year) OVER (PARTITION BY region_name) {_LARGEST}
    """
    projected = Section.of_query(f"{dataset}: projected from trends instead", database, query, dataset)
    return [
        Section(f"{dataset}: nothing to estimate", [why, remedy]),
        *([projected] if projected.rows else []),
    ]


def _open_flags(database: Database, dataset: str, journal: Journal) -> list[Section]:
    flags = records(
        database, "FROM flags WHERE dataset = ? AND status = 'open' ORDER BY score DESC, flag", dataset
    )
    new = [flag for flag in flags if flag["opened_run"] >= journal.since_run]
    serious = sum(flag["severity"] == "serious" for flag in flags)
    title = f"{dataset}: {count(len(flags), 'open flag')}"
    if flags:
        title += f" ({serious} serious, {len(new)} new); `carbontally flags` lists them"
    return [Section(title, [f"{flag['flag']}: {flag['message']}" for flag in (new or flags)[:FLAGS_SHOWN]])]
