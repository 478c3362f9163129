import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

from tests.desk import eventually

RESULTS = "SELECT * EXCLUDE (run) FROM emissions ORDER BY ALL"


@pytest.fixture
def cluster(tmp_path):
    """A scheduler, and its workers as processes by their names."""
    from distributed import Client, LocalCluster

    with ExitStack() as stack:
        scheduler = stack.enter_context(
            LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        )
        options = ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-nanny", "--nthreads=1"]
        workers = {}
        for name in ("one", "two"):
            command = [
                sys.executable,
                "-m",
                "dask",
                "worker",
                scheduler.scheduler_address,
                "--name",
                name,
                *options,
            ]
            workers[name] = stack.enter_context(subprocess.Popen(command, cwd=tmp_path))
            stack.callback(workers[name].kill)
        client = stack.enter_context(Client(scheduler, set_as_default=False))
        client.wait_for_workers(2, timeout=60)
        yield client, workers


def test_results_on_dask_equal_the_local_ones_even_when_a_worker_dies(desk, loaded, cluster):
    client, workers = cluster
    local = desk.sql(RESULTS)

    def kill_a_busy_worker():
        busy = eventually(
            lambda: [address for address, tasks in client.processing().items() if tasks], pause=0.05
        )
        workers[client.scheduler_info()["workers"][busy[0]]["name"]].kill()

    desk.configure(f"[service]\ndask_scheduler = '{client.scheduler.address}'")
    desk.shows_in_prefect = True
    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    desk.update(desk.panel(), retrain=True)
    killer.join()
    assert sum(worker.poll() is not None for worker in workers.values()) == 1
    assert desk.value("SELECT max(run) FROM models") == 2
    assert desk.sql(RESULTS) == local
