"""The private database: opening it, its format version, and transactions."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb

from carbon_core.errors import UserError
from storage.database.checkpoint import checkpoint_aside, connect_without_checkpoints
from storage.database.memory import FRUGAL
from storage.home import Home

Database = duckdb.DuckDBPyConnection

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False, "python_enable_replacements": False}


def now() -> datetime:
    """UTC with no zone attached, which every DuckDB client reads without a time zone library."""
    return datetime.now(UTC).replace(tzinfo=None)


@contextmanager
def open_database(home: Home) -> Iterator[Database]:
    """Open the private database in the newest format. The caller holds the writer's lock."""
    config = CONFIG | FRUGAL | {"temp_directory": str(home.folder("spill", private=True))}
    with connect_without_checkpoints(home.database, config) as database:
        migrate(database, MIGRATIONS)
        yield database
    checkpoint_aside(home.database, config)


def migrate(database: Database, migrations: list[Path]) -> None:
    """Apply each migration that the database lacks, whole or not at all. Their count is the format version."""
    database.execute("CREATE TABLE IF NOT EXISTS format_versions (version INTEGER NOT NULL)")
    version = scalar(database, "SELECT coalesce(max(version), 0) FROM format_versions")
    if version > len(migrations):
        raise UserError(
            f"This home has storage format {version}, and this carbontally reads up to {len(migrations)}. "
            "Upgrade carbontally."
        )
    for number, migration in enumerate(migrations[version:], version + 1):
        with transaction(database):
            database.execute(migration.read_text())
            database.execute("INSERT INTO format_versions VALUES (?)", [number])


@contextmanager
def transaction(database: Database) -> Iterator[None]:
    database.begin()
    try:
        yield
    except BaseException:
        database.rollback()
        raise
    database.commit()


def scalar(database: Database, query: str, *parameters: object) -> Any:
    return database.execute(query, parameters).fetchall()[0][0]


def records(database: Database, query: str, *parameters: object) -> list[dict[str, Any]]:
    result = database.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def quoted(text: object) -> str:
    """A literal, for the places where SQL takes no parameter."""
    return str(duckdb.ConstantExpression(str(text)))


def quoted_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def insert_row(database: Database, table: str, row: Mapping[str, object]) -> None:
    marks = ", ".join("?" * len(row))
    database.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", list(row.values()))


@contextmanager
def registered(database: Database, name: str, frame: object) -> Iterator[None]:
    """Let SQL see a frame under `name`."""
    database.register(name, frame)
    yield
    # After a failed statement the transaction refuses this too, and its rollback removes the name.
    database.unregister(name)
