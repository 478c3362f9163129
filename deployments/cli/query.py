"""A query's result on the terminal or in a file."""

import sys
from pathlib import Path

import duckdb

from carbon_core.errors import UserError
from deployments.cli.terminal import console, show
from flows.output.sections import Section
from storage.database.connection import Database
from storage.files import replacing
from storage.publishing.exports import export, stream

TABLE_ROWS = 1000


def run_query(database: Database, query: str, form: str, output: Path | None) -> None:
    try:
        if not database.extract_statements(query):
            raise UserError("The query is empty. Give one, such as `FROM emissions`.")
        if output:
            with replacing(output.resolve()) as draft:
                export(database, query, form, draft)
        elif form == "table":
            _show_table(database, query)
        else:
            stream(database, query, form, sys.stdout)
    except duckdb.Error as error:
        raise UserError(str(error)) from None


def _show_table(database: Database, query: str) -> None:
    result = database.execute(query)
    rows = result.fetchmany(TABLE_ROWS + 1)
    show([Section("", columns=[column[0] for column in result.description or []], rows=rows[:TABLE_ROWS])])
    if len(rows) > TABLE_ROWS:
        console(stderr=True).print(f"Only the first {TABLE_ROWS:,} rows; --format csv gives them all.")
