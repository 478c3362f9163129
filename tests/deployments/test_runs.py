"""What a run leaves in Prefect and in `status`. The flows run in this process."""

import signal
import threading
from types import SimpleNamespace
from uuid import uuid4

import pytest
from prefect import flow, get_client
from prefect.exceptions import TerminationSignal
from prefect.states import Cancelled, Cancelling, Completed, Crashed, Pending, Running

from deployments.cli.listings import status
from deployments.prefect_internals import flush_logs
from deployments.service.watcher import Watcher
from flows.runtime.lifecycle import IDLE_STATE
from flows.runtime.liveness import alive, close_dead_runs
from flows.runtime.run import Journal
from flows.settings.service import ServiceSettings
from storage.database.connection import open_database
from tests.deployments.running import Prefect
from tests.examples import series
from tests.storage.publisher import Publisher


def logs_of_last_run(desk, prefect_api):
    flush_logs()
    return Prefect(prefect_api).logs(desk.state.state_details.flow_run_id)


def run_through(*states, tags=()):
    """The id of a run that has had these states."""
    with get_client(sync_client=True) as client:
        run = client.create_flow_run(flow(lambda: None, name="made up"), tags=tags, state=Pending())
        for state in states:
            client.set_flow_run_state(run.id, state(), force=True)
    return run.id


def test_nothing_new_says_why_in_its_state_its_logs_and_the_terminal(desk, prefect_api):
    with Publisher() as publisher:
        url = publisher.publish("/a.csv", desk.file("a.csv", series("A", "co2", 2020, [5, 6])).read_bytes())
        desk.configure(f"[datasets.mine]\nsources = ['{url}']")
        desk.poll()
        (desk.home.inbox / "mine" / "empty.csv").touch()
        journal = desk.poll()
    assert desk.state.name == IDLE_STATE
    printed = " ".join(line for section in journal.sections for line in section.lines)
    for shown in (desk.state.message, logs_of_last_run(desk, prefect_api), printed):
        assert f"{url} (mine) is unchanged since 2026-09-10" in shown
        assert "empty.csv" in shown

    desk.poll(poll=False)
    assert "for the inbox only" in desk.state.message


def test_the_logs_give_the_largest_revisions_and_count_the_rest(desk, prefect_api):
    desk.update(desk.file("a.csv", series("A", "co2", 1980, [100] * 40)))
    desk.update(desk.file("b.csv", series("A", "co2", 1980, [101] * 39 + [110])))
    revisions = [line for line in logs_of_last_run(desk, prefect_api).splitlines() if "Revised" in line]
    assert revisions[0] == "Revised A 2019 co2 (mine) from 100 to 110 Mt CO2."
    assert len(revisions) == 30
    assert "30 of 40 changed figures" in logs_of_last_run(desk, prefect_api)


def test_status_shows_a_failed_publish(desk):
    desk.writes_files = True
    desk.update(desk.file("a.csv", series("A", "co2", 2020, [5, 6])))
    desk.home.report.unlink()
    desk.home.report.mkdir()
    (problem,) = desk.update(desk.file("b.csv", series("A", "co2", 2022, [7])), problems=1).problems
    last_run, cause, _ = status(desk.home)[0].lines
    assert last_run.endswith("failed")
    assert problem in cause


def test_only_idle_polls_are_forgotten_and_not_the_newest(desk, prefect_api):
    def idle():
        return Completed(name=IDLE_STATE)

    poll = run_through(Running, idle)
    kept = [
        run_through(Running, Completed),
        run_through(Running, Crashed, Running, idle),
        run_through(Running, idle, tags=["inbox"]),
        run_through(Running, idle),
    ]
    Watcher(desk.home, ServiceSettings(), uuid4(), uuid4()).forget_idle_runs()
    left = Prefect(prefect_api).runs(id={"any_": [str(run) for run in [poll, *kept]]})
    assert [run["id"] for run in left] == [str(run) for run in kept]


@pytest.mark.parametrize(
    ("states", "final"),
    [
        ([Running], "CRASHED"),
        ([Running, Cancelling], "CANCELLED"),
        ([Running, Cancelling, Pending, Running], "CRASHED"),
    ],
)
def test_a_run_that_is_killed_after_a_cancel_is_no_crash(desk, prefect_api, states, final):
    run = run_through(*states)
    (desk.home.folder("running") / f"{run}.lock").touch()
    assert [crashed.id for crashed in close_dead_runs(desk.home)] == ([run] if final == "CRASHED" else [])
    assert Prefect(prefect_api).runs(final, id={"any_": [str(run)]})


def test_a_run_cancelled_while_publishing_is_not_recorded_as_failed(desk):
    desk.poll()
    with open_database(desk.home) as database:
        cancelled = str(run_through(Running, Cancelling, Cancelled))
        database.execute("UPDATE runs SET published = false, prefect_run = ?", [cancelled])
    desk.poll()
    assert desk.sql("SELECT outcome FROM runs ORDER BY run") == [("cancelled",), ("completed",)]


def test_a_cancel_in_the_middle_of_a_query_stays_a_cancel(desk, monkeypatch):
    def terminate(number, frame):
        raise TerminationSignal(number)

    monkeypatch.setattr("flows.runtime.liveness.deployment", SimpleNamespace(id="served"))
    earlier = signal.signal(signal.SIGUSR1, terminate)
    try:
        with (
            pytest.raises(TerminationSignal),
            alive(desk.home),
            Journal().attempt(),
            open_database(desk.home) as database,
        ):
            # DuckDB looks for signals only between the steps that the calling thread takes itself.
            database.execute("SET threads = 1")
            threading.Timer(0.2, signal.raise_signal, [signal.SIGUSR1]).start()
            database.execute("SELECT count(*) FROM range(10000000000) AS _(i) WHERE i % 7 = 3").fetchall()
    finally:
        signal.signal(signal.SIGUSR1, earlier)
    assert not list(desk.home.folder("running").glob("*.lock"))
