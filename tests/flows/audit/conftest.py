import pytest

from flows.audit.freezing import take_snapshot
from tests.desk import Desk
from tests.flows.audit.story import EARLIER, FIRST, LATER, SECOND


@pytest.fixture(scope="session")
def told(tmp_path_factory, prefect_api):
    """A home with the snapshots `first` and `second`, between which figures and settings changed."""
    desk = Desk(tmp_path_factory.mktemp("story"))
    desk.writes_files = True
    for name, settings, figures in [("first", EARLIER, FIRST), ("second", LATER, SECOND)]:
        desk.configure(settings)
        desk.update(desk.panel(figures, f"{name}.csv"))
        take_snapshot(desk.home, name)
    return desk


@pytest.fixture
def story(told, desk):
    """A copy of that home, to change."""
    desk.copy_home(told)
    return desk
