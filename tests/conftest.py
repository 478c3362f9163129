import gc
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from deployments.prefect_internals import flush_events, flush_logs
from deployments.service.connection import start_server, wait_until_healthy
from deployments.service.history import prepare_history
from flows.output.report.vega import library, prepare_library
from storage.home import HOME_VARIABLE
from tests.desk import Desk

# The slowest go first, so that the workers end together.
SLOW_FOLDERS = ["deployments", "flows", "docs", "golden", "released"]


def pytest_configure():
    # For the workers and the many commands that tests start: no threads that spin, no module compiled twice.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    gc.set_threshold(50_000)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [folder not in item.nodeid.split("/") for folder in SLOW_FOLDERS])
    # All the libraries are loaded by now, and searching them for garbage again and again is time lost.
    gc.freeze()


def pytest_make_parametrize_id(val, argname):
    # A file's bytes make an unreadable name, and a gzip's timestamp one that differs between workers.
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def real_data():
    """The folder of publishers' files, which their licences keep out of the project."""
    folder = os.environ.get("CARBONTALLY_TEST_DATA")
    if folder:
        return Path(folder).resolve()
    if os.environ.get("CI"):
        pytest.fail("CARBONTALLY_TEST_DATA must name the publishers' files in CI")
    pytest.skip("needs the publishers' files: set CARBONTALLY_TEST_DATA")


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """Gives this worker its copy of a desk that only one of them fills."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent

    def made_once(fill):
        desk, done = Desk(shared / fill.__name__), shared / f"{fill.__name__}.done"
        with FileLock(done.with_suffix(".lock")):
            if not done.exists():
                shutil.rmtree(desk.folder, ignore_errors=True)
                desk.folder.mkdir()
                fill(desk)
                done.touch()
        return Desk(shutil.copytree(desk.folder, tmp_path_factory.mktemp("made") / "copy", symlinks=True))

    return made_once


@pytest.fixture(scope="session")
def head_start(made_once):
    """Gives a new home what takes seconds to make: Prefect's empty history, and the report's copy of Vega."""

    def started(desk):
        prepare_library(desk.home)
        prepare_history(desk.home.folder("prefect"))
        library(desk.home)

    return lambda home: shutil.copytree(made_once(started).home.state, home.state, dirs_exist_ok=True)


@pytest.fixture(scope="session")
def prefect_api(head_start):
    """One real Prefect server for all tests that do not start their own."""
    from tests.prefect_setup import API_URL, LISTENER, SERVER_HOME

    head_start(SERVER_HOME)
    with start_server(SERVER_HOME, LISTENER, "temporary") as server:
        assert wait_until_healthy(API_URL, lambda: server.poll() is None)
        yield API_URL
        flush_events()
        flush_logs()


@pytest.fixture
def desk(tmp_path, monkeypatch, prefect_api):
    """A new home that polls nothing, with flows that run in this process."""
    desk = Desk(tmp_path)
    desk.configure("")
    monkeypatch.setenv(HOME_VARIABLE, str(desk.home.root))
    return desk


@pytest.fixture(scope="session")
def first_update(made_once, prefect_api):
    def updated_once(desk):
        desk.configure("")
        desk.writes_files = True
        desk.update(desk.panel())

    return made_once(updated_once)


@pytest.fixture
def loaded(desk, first_update):
    """The `desk`, as after an update with its panel."""
    desk.copy_home(first_update)
