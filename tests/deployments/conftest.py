import subprocess

import psutil
import pytest
import requests

import tests.prefect_setup  # noqa: F401
from storage.lock import writer_lock
from tests.examples import ODD_NAME, small_panel


@pytest.fixture(scope="session")
def updated_by_command(made_once):
    """A new home after one update, which had to wait for another writer.

    `told.txt` beside it has what the update said then, and `answer.txt` the status with which its temporary server
    answered a request that had no login.
    """

    def by_command(desk):
        desk.configure("[datasets.mine]\n[service]\nkeep_days = 5")
        panel = desk.panel(small_panel().replace({"region": {"A": ODD_NAME}}))
        with writer_lock(desk.home, "a long job", tell=print):
            update = subprocess.Popen(desk.command_line("update", panel), stderr=subprocess.PIPE, text=True)
            told = next(line for line in update.stderr if line.startswith("Waiting"))
            sockets = [
                each for child in psutil.Process(update.pid).children() for each in child.net_connections()
            ]
            (port,) = [each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN]
            answer = requests.post(f"http://127.0.0.1:{port}/api/flow_runs/filter")
        errors = update.communicate(timeout=120)[1]
        assert update.returncode == 0, errors
        (desk.folder / "told.txt").write_text(told)
        (desk.folder / "answer.txt").write_text(str(answer.status_code))

    return made_once(by_command)
