"""What every writing flow does before and after its own work."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC
from uuid import UUID

from prefect.runtime import flow_run
from prefect.states import Completed, Failed, State

from flows.output.artifacts import attach_artifacts
from flows.output.channels import open_channels
from flows.output.idle import places_checked
from flows.output.logs import log_changes, log_journal
from flows.output.notifications import notify
from flows.output.report.picture import start_pictures
from flows.output.report.vega import prepare_library
from flows.output.report.writing import has_report, write_report
from flows.output.summary import refreshed_datasets, summarise
from flows.runtime.liveness import alive, close_dead_runs, was_cancelled
from flows.runtime.run import Journal, Run
from flows.runtime.version import code_version
from flows.settings.file import prepare_home
from storage.database.connection import Database, open_database
from storage.database.results import prepare_results
from storage.home import Home
from storage.ledger import runs
from storage.lock import writer_lock
from storage.publishing import freshness
from storage.publishing.export_folder import has_exports
from storage.publishing.reader import is_published, published_twin, read_published
from storage.publishing.writer import publish

IDLE_STATE = "Nothing new"
REASONS_IN_STATE = 5
log = logging.getLogger("carbontally")


def perform(command: str, dataset: str | None, work: Callable[[Run], None]) -> State[Journal]:
    """Do the work under the writer's lock, then publish, report and notify. Failures end up in the state."""
    home, journal = Home.find(), Journal()
    with journal.attempt(), alive(home), ExitStack() as stack:
        close_dead_runs(home)
        with writer_lock(home, command, tell=log.warning):
            freshness.note_run_started(home)
            try:
                with journal.attempt():
                    _write_and_notify(home, journal, command, dataset, work)
            finally:
                # A run that is cancelled says how far it got.
                log_journal(journal)
            freshness.note_run_ended(home, _outcome(journal), journal.problems)
            published = stack.enter_context(read_published(home)) if is_published(home) else None
        journal.sections = summarise(home, published, journal)
        log_changes(published, journal)
        attach_artifacts(published, journal)
    return final_state(journal)


def final_state(journal: Journal) -> State[Journal]:
    log_journal(journal)
    if journal.problems:
        return Failed(message="\n".join(journal.problems), data=journal)
    if journal.changed:
        return Completed(data=journal)
    reasons = [*journal.notes, *journal.checked]
    why = " ".join(reasons[:REASONS_IN_STATE]) + (" The logs say more." if reasons[REASONS_IN_STATE:] else "")
    if _is_retry():
        return Completed(message=f"The retry found nothing left to do. {why}", data=journal)
    return Completed(name=IDLE_STATE, message=why, data=journal)


def _write_and_notify(
    home: Home, journal: Journal, command: str, dataset: str | None, work: Callable[[Run], None]
) -> None:
    settings = prepare_home(home)
    channels = open_channels(settings.notifications)
    prepare_library(home)
    with journal.attempt(), open_database(home) as database:
        run = Run(home, settings, database, _begin(database, journal, command, dataset), journal)
        with journal.attempt():
            run.check_settings()
            work(run)
        _conclude(run, dataset)
    notify(home, channels, command, journal)


def _is_retry() -> bool:
    return flow_run.run_count > 1


def _outcome(journal: Journal) -> str:
    return "failed" if journal.problems else "completed" if journal.changed else IDLE_STATE.lower()


def _begin(database: Database, journal: Journal, command: str, dataset: str | None) -> int:
    prepare_results(database)
    for earlier in runs.unfinished_runs(database):
        prefect_run, since = earlier["prefect_run"], earlier["started_at"].replace(tzinfo=UTC)
        if prefect_run and was_cancelled(UUID(prefect_run), since=since):
            runs.mark_cancelled(database, earlier["run"])
    if _is_retry():
        runs.forget_refusals(database)
    details = {"code_version": code_version(), "prefect_run": flow_run.id}
    number = runs.start_run(database, command=command, dataset=dataset, **details)
    journal.since_run = runs.first_unpublished_run(database)
    journal.crashed_runs = runs.crashed_runs(database, journal.since_run)
    if journal.since_run < number:
        journal.did(f"Run {journal.since_run} did not finish; this one carries on from what it had stored.")
    return number


def _conclude(run: Run, dataset: str | None) -> None:
    home, database, journal = run.home, run.database, run.journal
    is_current = runs.last_published_version(database) == code_version()
    if not (
        is_current and is_published(home) and has_report(home, run.settings) and has_exports(home.exports)
    ):
        journal.changed = True
    freshness.note_addresses(home, database)
    if not (journal.changed or journal.problems):
        journal.checked = places_checked(run, dataset)
        runs.forget_run(database, run.number)
        return
    runs.finish_run(database, run.number, journal.problems, run.stage.seconds)
    run.stage("publish", home.published.name, publish, home, database)
    # While one connection is open, the others cost nothing.
    with read_published(home) as published:
        with journal.attempt():
            datasets = refreshed_datasets(published, journal)
            journal.pictures = start_pictures(published_twin(home), run.settings, datasets)
        run.stage(
            "report", home.report.name, write_report, published_twin(home), home.report, home, run.settings
        )
    runs.mark_published(database)
