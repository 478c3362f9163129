"""What a released version published can be frozen before an upgrade's first update, and compared after it."""

import json
import tarfile
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "packed", sorted(Path(__file__).parent.glob("format-*.tar.xz")), ids=lambda path: path.name
)
def test_an_upgrade_alone_moves_nothing_but_the_model(desk, packed):
    with tarfile.open(packed) as home:
        home.extractall(desk.folder, filter="tar")
    assert "index.html is missing" in desk.call("snapshot", "before", status=1)
    desk.home.report.parent.mkdir(exist_ok=True)
    desk.home.report.write_bytes(report := b"The packed home leaves out its report.")
    desk.call("snapshot", "before")
    assert (desk.home.snapshots / "before" / "report.html").read_bytes() == report
    assert "did not record their settings" in desk.call("snapshots", "verify", status=1)
    desk.writes_files = True
    desk.poll(poll=False)
    assert (desk.home.exports / "emissions.csv").exists()
    moves = json.loads(desk.call("compare", "before", "--format", "json"))
    assert {move["main_cause"] for move in moves} - {None} == {"settings_or_model"}
