"""Everything that reaches past Prefect's documented interface. Check this file when upgrading Prefect."""

import asyncio
import gc
import logging
import time
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from alembic.script import ScriptDirectory
    from starlette.types import ASGIApp

RECORDING_SECONDS = 30
PAUSE_SECONDS = 0.05


def server_app(*, temporary: bool) -> "ASGIApp":
    from prefect.server.api.server import create_app

    return create_app(ephemeral=temporary)


def history_formats() -> list[str]:
    """The formats of its database that this Prefect knows, newest first."""
    return [script.revision for script in _migrations().walk_revisions()]


def create_history(path: Path) -> None:
    """Run Prefect's migrations in memory, which takes a third of the time that its own runner does."""
    import sqlalchemy
    from alembic.runtime.environment import EnvironmentContext
    from prefect.server.database import provide_database_interface
    from prefect.server.database.alembic_commands import alembic_config

    scripts = _migrations()
    gc.freeze()  # So that the collection below searches only what the migrations made.
    environment = EnvironmentContext(
        alembic_config(), scripts, fn=lambda revision, _: scripts._upgrade_revs("head", revision)
    )
    with sqlalchemy.create_engine("sqlite://").connect() as memory, environment, warnings.catch_warnings():
        warnings.simplefilter("ignore", sqlalchemy.exc.SAWarning)
        # The metadata has the convention by which constraints are named.
        metadata = provide_database_interface().Base.metadata
        environment.configure(memory, target_metadata=metadata, transaction_per_migration=True)
        environment.run_migrations()
        memory.commit()
        memory.exec_driver_sql("VACUUM INTO ?", (str(path),))
    # The server starts with collection off, and would keep all that the migrations made for as long as it runs.
    gc.collect()


def upgrade_history() -> None:
    from prefect.server.database.alembic_commands import alembic_upgrade
    from prefect.utilities.asyncutils import run_sync_in_worker_thread

    asyncio.run(run_sync_in_worker_thread(alembic_upgrade))


def _migrations() -> "ScriptDirectory":
    from alembic.script import ScriptDirectory
    from prefect.server.database import provide_database_interface
    from prefect.server.database.alembic_commands import alembic_config

    scripts = ScriptDirectory.from_config(alembic_config())
    scripts.version_locations = [str(provide_database_interface().orm.versions_dir)]
    return scripts


async def delete_expired_runs() -> None:
    """Prefect does this by itself only in a full server."""
    from prefect.server.database import provide_database_interface
    from prefect.server.services.db_vacuum import vacuum_old_flow_runs, vacuum_stale_artifact_collections

    await vacuum_old_flow_runs(db=provide_database_interface())
    await vacuum_stale_artifact_collections(db=provide_database_interface())


def ever_fires(cron: str) -> bool:
    """Prefect accepts a schedule such as 31 February, and its scheduler then fails at every turn."""
    from prefect._vendor.croniter import CroniterBadDateError, croniter

    try:
        croniter(cron).get_next()
    except CroniterBadDateError:
        return False
    return True


def flush_logs() -> None:
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=RECORDING_SECONDS)


def flush_events() -> None:
    from prefect.events.worker import EventsWorker

    EventsWorker.drain_all(timeout=RECORDING_SECONDS)


def wait_until_recorded(run_id: object, tasks: int) -> None:
    """Tasks reach the server as events, later. A temporary server that stopped now would lose them."""
    from prefect import get_client

    finished = {
        "flow_runs": {"id": {"any_": [str(run_id)]}},
        "task_runs": {"state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}}},
    }
    deadline = time.monotonic() + RECORDING_SECONDS
    with get_client(sync_client=True) as client:
        while tasks and client.request("POST", "/task_runs/count", json=finished).json() < tasks:
            if time.monotonic() > deadline:
                logging.getLogger("carbontally").warning("Prefect has not recorded every task of this run.")
                return
            time.sleep(PAUSE_SECONDS)
