"""The home's `exports/`: the main views as CSV and Parquet.

They are plain files in a plain folder, since Windows follows no link into WSL and users save their own files there.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from storage.database.connection import CONFIG, Database
from storage.files import draft_folder, flush_to_disk
from storage.publishing.exports import write_csv
from storage.publishing.views import VIEWS

EXPORTED = (
    *("emissions", "estimates", "projections", "sectors", "fuels", "drivers", "intensities"),
    *("summaries", "peaks", "ceilings", "flags", "observations", "releases"),
)
FORMS = ("csv", "parquet")
# With one thread and short row groups, rows go straight to the file and memory does not grow with them.
STREAMING: dict[str, Any] = {"threads": 1, "memory_limit": "128MB"}
ROW_GROUP = 30_720


def has_exports(folder: Path) -> bool:
    return all((folder / f"{view}.{form}").is_file() for view in EXPORTED for form in FORMS)


@contextmanager
def exporting(published: Path, folder: Path, changed: Collection[str]) -> Iterator[None]:
    """Write the files of the changed views aside. They all take their places when the block ends well."""
    with draft_folder(folder) as draft:
        with duckdb.connect(published, read_only=True, config=CONFIG | STREAMING) as database:
            for view in EXPORTED:
                if view in changed:
                    _write(database, view, draft)
        files = sorted(draft.iterdir())
        for file in files:
            flush_to_disk(file)
        yield
        for file in files:
            file.replace(folder / file.name)
        flush_to_disk(folder)


def _write(database: Database, view: str, folder: Path) -> None:
    rows = database.view(view)
    # Excel takes a time with fractions of a second for text.
    times = [column.name for column in VIEWS[view].table.columns if column.type == "TIMESTAMP"]
    whole_seconds = ", ".join(f"date_trunc('second', {name}) AS {name}" for name in times)
    write_csv(rows.project(f"* REPLACE ({whole_seconds})") if times else rows, folder / f"{view}.csv")
    rows.write_parquet(str(folder / f"{view}.parquet"), row_group_size=ROW_GROUP)
