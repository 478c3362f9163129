import pytest

from flows.audit.freezing import take_snapshot
from tests.flows.audit.story import EARLIER, FIRST, LATER, SECOND


@pytest.fixture(scope="session")
def told(made_once, prefect_api):
    """A home with the snapshots `first` and `second`, between which figures and settings changed."""

    def with_snapshots(desk):
        desk.writes_files = True
        for name, settings, figures in [("first", EARLIER, FIRST), ("second", LATER, SECOND)]:
            desk.configure(settings)
            desk.update(desk.panel(figures, f"{name}.csv"))
            take_snapshot(desk.home, name)

    return made_once(with_snapshots)


@pytest.fixture
def story(told, desk):
    """A copy of that home, to change."""
    desk.copy_home(told)
    return desk
