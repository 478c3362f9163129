"""Real processes, killed or starved at the worst moments."""

import shutil

import pytest

from storage.publishing.views import VIEWS
from tests.deployments.forked import forked
from tests.deployments.running import UNFINISHED, Prefect
from tests.desk import Desk
from tests.examples import series


@pytest.fixture
def on_existing_server(desk, loaded, prefect_api):
    desk.configure(f"[datasets.mine]\n[service]\nprefect_api_url = '{prefect_api}'")


def assert_published_whole(desk):
    assert {name for (name,) in desk.sql("SHOW TABLES")} == set(VIEWS)
    assert desk.sql("FROM estimates")
    assert not desk.sql(
        "SELECT region, year, value FROM observation_history WHERE indicator = 'co2' AND valid_to IS NULL "
        "EXCEPT SELECT region, year, co2_mt FROM emissions"
    )


def test_killing_an_update_at_any_stage_loses_nothing(desk, on_existing_server, prefect_api):
    stages = ["ingest", "train", "store", "publish", "report"]
    files = [desk.file(f"{stage}.csv", series(stage, "co2", 2020, [5, 6])) for stage in stages]
    for stage, file in zip(stages, files, strict=True):
        with forked(desk, "update", file) as (update, printed):
            assert any(line.startswith(stage) for line in printed)
            update.kill()
        assert_published_whole(desk)

    desk.poll()
    assert_published_whole(desk)
    assert {region for (region,) in desk.sql("SELECT DISTINCT region FROM emissions")} >= set(stages[1:])
    outcomes = [outcome for (outcome,) in desk.sql("SELECT outcome FROM runs ORDER BY run")]
    assert outcomes[0] == outcomes[-1] == "completed"
    assert outcomes[1:3] == ["crashed", "crashed"], "killed while loading, and while training"
    assert not Prefect(prefect_api).runs(*UNFINISHED)
    assert not desk.poll().changed


def test_a_full_disk_fails_plainly_and_the_next_run_catches_up(desk, on_existing_server):
    file = desk.file("more.csv", series("D", "co2", 2020, [5, 6]))
    for room in (100, 600_000):
        with forked(desk, "update", file, largest_file=room) as (update, output):
            printed = output.read()
        assert update.exitcode == 1
        assert "Traceback" not in printed
        assert "free space" in printed
        assert desk.value("SELECT count(*) FROM releases") == 1
        assert "completed" not in desk.call("status")
    desk.update(file)
    assert_published_whole(desk)
    assert desk.value("SELECT count(*) FROM releases") == 2


def test_a_backup_restores_elsewhere(desk, loaded):
    desk.writes_files = True
    desk.update(desk.file("more.csv", series("A", "co2", 2020, [70])))
    desk.call("snapshot", "kept")
    restored = Desk(desk.folder / "elsewhere")
    restored.home.state.mkdir(parents=True)
    for kept in (desk.home.settings, *desk.home.state.glob("store.duckdb*")):
        shutil.copy(kept, restored.home.root / kept.relative_to(desk.home.root))
    shutil.copytree(desk.home.folder("archive"), restored.home.state / "archive")
    shutil.copytree(desk.home.snapshots, restored.home.snapshots)
    before = {view: desk.sql(f"FROM {view}") for view in VIEWS if view != "runs"}
    shutil.rmtree(desk.home.root)

    restored.poll()
    assert {view: restored.sql(f"FROM {view}") for view in before} == before
    assert "No figure of CO2 has changed" in restored.call("compare", "kept")
    assert all(
        (restored.home.root / archive).exists() for (archive,) in restored.sql("SELECT archive FROM releases")
    )
