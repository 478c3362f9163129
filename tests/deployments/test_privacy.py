"""What other accounts on the machine can read."""

import os
import stat

import pytest

from deployments.service.login import how_to_log_in, password_file, secure_password, service_login
from flows.settings.file import prepare_home
from storage.home import Home
from tests.examples import series


@pytest.fixture(autouse=True)
def usual_umask():
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


def open_to_others(home):
    """The files that another account can reach and read."""

    def files(folder):
        for path in folder.iterdir():
            if path.is_dir() and path.stat().st_mode & stat.S_IXOTH:
                yield from files(path)
            elif path.is_file() and path.stat().st_mode & stat.S_IROTH:
                yield path

    return set(files(home.root))


def stored_data(home):
    return {*home.state.glob("store.duckdb*"), *(home.state / "archive").iterdir()}


def test_stored_data_is_private_and_what_is_published_is_not(desk):
    desk.writes_files = True
    desk.update(desk.file("a.csv", series("A", "co2", 2020, [5, 6])))
    desk.poll()
    home = desk.home
    assert {"store.duckdb", "store.duckdb.wal"} < {path.name for path in stored_data(home)}
    assert not stored_data(home) & open_to_others(home)
    assert {home.published.resolve(), home.report} <= open_to_others(home)


def test_an_existing_home_is_closed_too(tmp_path):
    home = Home(tmp_path)
    home.settings.touch()
    for path in (home.database, home.state / "store.duckdb.wal", home.state / "archive" / "original"):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    (home.folder("prefect") / "prefect.db").touch()
    assert len(open_to_others(home)) == 5
    prepare_home(home)
    assert open_to_others(home) == {home.settings}


def test_a_generated_password_lasts_and_is_shown_on_a_terminal(tmp_path):
    home = Home(tmp_path)
    home.settings.touch()
    service = prepare_home(home).service
    secure_password(home, service)
    login = service_login(home, service)
    secure_password(home, service)
    assert login in how_to_log_in(home, service, on_terminal=True)
    assert password_file(home) not in open_to_others(home)


def test_settings_that_hold_the_password_are_closed(tmp_path):
    home = Home(tmp_path)
    home.settings.write_text("[service]\nuser = 'ann'\npassword = 'correct horse'")
    service = prepare_home(home).service
    secure_password(home, service)
    assert service_login(home, service) == "ann:correct horse"
    assert "horse" not in how_to_log_in(home, service, on_terminal=True)
    assert not open_to_others(home)
