"""The Prefect server that a command gets when no service runs: a temporary one, or one named in the settings."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from carbon_core.errors import UserError
from deployments.service.connection import require_existing_server, wait_until_healthy
from deployments.service.history import prepare_history
from flows.settings.service import ServiceSettings
from tests.desk import Desk
from tests.loopback import receiver, self_signed

OLDER_HISTORY_UPGRADED = """
import asyncio, os, pathlib
from prefect.server.database.alembic_commands import alembic_upgrade
from prefect.utilities.asyncutils import run_sync_in_worker_thread
from deployments.prefect_internals import history_formats
from deployments.service.history import prepare_history
asyncio.run(run_sync_in_worker_thread(alembic_upgrade, history_formats()[1]))
prepare_history(pathlib.Path(os.environ["PREFECT_HOME"]))
"""


def query(folder, statement):
    with closing(sqlite3.connect(folder / "prefect.db", isolation_level=None)) as history:
        return history.execute(statement).fetchall()


@pytest.fixture
def copy(updated_by_command, tmp_path):
    desk = Desk(tmp_path)
    desk.copy_home(updated_by_command)
    return desk


def test_a_temporary_server_asks_for_a_login(updated_by_command):
    assert (updated_by_command.folder / "answer.txt").read_text() == "401"


def test_a_second_writer_waits_and_says_for_whom(updated_by_command):
    assert "Waiting for `a long job`" in (updated_by_command.folder / "told.txt").read_text()


def test_keep_days_holds_without_the_service(copy):
    history = copy.home.folder("prefect")
    assert query(history, "SELECT id FROM artifact")
    query(history, "UPDATE flow_run SET end_time = datetime(end_time, '-6 days')")
    copy.command("update")
    ((run, state),) = query(history, "SELECT id, state_name FROM flow_run")
    assert state == "Nothing new"
    assert query(history, "SELECT flow_run_id FROM log UNION SELECT flow_run_id FROM artifact") == [(run,)]


def test_a_history_from_a_newer_prefect_is_named_as_the_cause(copy):
    query(copy.home.folder("prefect"), "UPDATE alembic_version SET version_num = 'f00dfeed'")
    printed = copy.command("update", status=1)
    assert f"newer version. Upgrade carbontally, or delete {copy.home.folder('prefect')}" in printed
    assert "disk" not in printed


def test_a_damaged_history_is_named_as_the_cause(tmp_path):
    (tmp_path / "prefect.db").write_text("not a database" * 100)
    with pytest.raises(UserError, match="damaged"):
        prepare_history(tmp_path)


def test_a_history_made_in_memory_equals_one_that_prefect_migrated(copy, tmp_path):
    environment = os.environ | {"PREFECT_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", OLDER_HISTORY_UPGRADED], env=environment, check=True)

    def layout(folder):
        # The order of a table's constraints differs from one migration to the next.
        definitions = query(folder, "SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
        parts = {name: sorted(sql.replace(",", " ").split()) for name, sql in definitions}
        return parts, query(folder, "SELECT * FROM alembic_version")

    assert layout(copy.home.folder("prefect")) == layout(tmp_path)


def test_an_existing_server_may_have_a_private_authority(tmp_path, monkeypatch):
    certificate = self_signed(tmp_path)
    with receiver(certificate) as server:
        service = ServiceSettings(prefect_api_url=f"{server.url}/api")
        with pytest.raises(UserError, match=r"not trusted.*PREFECT_API_SSL_CERT_FILE"):
            require_existing_server(service)
        monkeypatch.setenv("PREFECT_API_SSL_CERT_FILE", str(certificate))
        require_existing_server(service)
        assert server.asked == 1


def test_a_failing_server_is_asked_again_after_a_pause():
    with receiver() as server:
        server.status, until = 503, time.monotonic() + 0.8
        assert not wait_until_healthy(server.url, lambda: time.monotonic() < until)
        assert server.asked <= 2
        with pytest.raises(UserError, match="503"):
            require_existing_server(ServiceSettings(prefect_api_url=server.url))
