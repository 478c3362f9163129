"""The service with a run in flight, when something is killed, cancelled or stopped."""

import signal
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from tests.deployments.running import FINISHED, UNFINISHED, Service, all_ended
from tests.desk import Desk, eventually
from tests.examples import series
from tests.storage.publisher import Publisher, stall


@pytest.fixture(scope="module")
def publisher():
    with Publisher() as publisher:
        yield publisher


@pytest.fixture(scope="module")
def service(tmp_path_factory, publisher, head_start):
    """A test may leave it running or not."""
    desk = Desk(tmp_path_factory.mktemp("recovery"))
    head_start(desk.home)
    url = publisher.publish("/mine.csv", desk.file("a.csv", series("A", "co2", 2020, [5, 6])).read_bytes())
    far_off = (datetime.now(UTC) + timedelta(hours=12)).hour
    desk.configure(f"[datasets.mine]\nsources = ['{url}']\n[service]\nschedule = '0 {far_off} * * *'")
    service = Service(desk)
    yield service
    service.stop()


@pytest.fixture
def stalled(service, publisher):
    """The id of a run that waits for a publisher who never finishes the reply."""
    asked = len(publisher.requests)
    publisher.misbehave("/mine.csv", stall)
    if service.is_running:
        service.submit("update")
    else:
        service.start()
    eventually(lambda: len(publisher.requests) > asked)
    (run,) = service.runs(*UNFINISHED)
    return run["id"]


def runs_after(service, run_id):
    """Wait for a later run to complete, and give the tags of all that were started since."""
    since = {"after_": service.reaches(run_id, *FINISHED)["start_time"]}
    eventually(lambda: service.runs("COMPLETED", start_time=since))
    later = service.runs(*FINISHED, *UNFINISHED, expected_start_time=since)
    return [set(run["tags"]) for run in later]


def history(service):
    return closing(sqlite3.connect(service.desk.home.state / "prefect/prefect.db", isolation_level=None))


def test_a_cancelled_run_is_recorded_as_such_and_starts_no_other(service, stalled):
    service.set_state(stalled, "CANCELLING")
    service.reaches(stalled, "CANCELLED")
    service.submit("update")
    assert runs_after(service, stalled) == [set()]
    assert service.reaches(stalled, *FINISHED)["state_name"] == "Cancelled"
    assert service.desk.value("SELECT outcome FROM runs WHERE prefect_run = ?", stalled) == "cancelled"


def test_a_killed_run_is_marked_crashed_and_retried(service, stalled):
    service.process_of(stalled).kill()
    assert runs_after(service, stalled) == [{"automatic", "retry"}]
    assert service.desk.value("SELECT outcome FROM runs WHERE prefect_run = ?", stalled) == "crashed"
    assert service.reaches(stalled, *FINISHED)["state_name"] == "Crashed"


@pytest.mark.parametrize("module", ["runner", "prefect_server"])
def test_a_killed_child_is_restarted_and_one_update_catches_up(service, stalled, module):
    processes = service.descendants()
    service.child(f"deployments.service.{module}").kill()
    eventually(lambda: all_ended(processes), 60)
    assert runs_after(service, stalled) == [{"automatic", "catch-up"}]
    assert service.reaches(stalled, *FINISHED)["state_name"] == "Crashed"


def test_nothing_outlives_a_killed_supervisor_and_one_update_makes_up_for_the_downtime(service, stalled):
    processes = service.descendants()
    service.process.send_signal(signal.SIGKILL)
    service.process.wait()
    eventually(lambda: all_ended(processes), 10)

    with history(service) as runs:
        missed = runs.execute(
            "UPDATE flow_run SET expected_start_time = datetime(expected_start_time, '-7 days'), "
            "next_scheduled_start_time = datetime(next_scheduled_start_time, '-7 days') "
            "WHERE state_type = 'SCHEDULED' AND auto_scheduled"
        )
        assert missed.rowcount > 1
    restart = {"after_": datetime.now(UTC).isoformat()}
    service.start()
    (caught_up,) = eventually(lambda: service.runs("COMPLETED", start_time=restart))
    assert "catch-up" in caught_up["tags"]
    assert not service.runs(*UNFINISHED)
    assert all(run["estimated_start_time_delta"] == 0 for run in service.runs("SCHEDULED"))


def test_sigterm_ends_the_run_and_every_process(service, stalled):
    processes = service.descendants()
    service.stop()
    assert service.process.returncode == 0
    eventually(lambda: all_ended(processes), 5)
    with history(service) as runs:
        assert not runs.execute(
            "SELECT name FROM flow_run WHERE state_type IN (?, ?, ?)", UNFINISHED
        ).fetchall()
