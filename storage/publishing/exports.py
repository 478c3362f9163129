"""A query's result as CSV, JSON, Parquet or a workbook, with text kept as text."""

import json
import math
import re
import shutil
import tempfile
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

from duckdb import DuckDBPyRelation, token_type, tokenize

from carbon_core.errors import UserError
from storage.database.connection import Database, quoted_name

# Text that a spreadsheet would run as a formula. In a CSV file it gets a leading apostrophe.
FORMULA = r"^ *[=+@\t\r-]"
# Excel reads a CSV file as UTF-8 only if it starts with this.
BYTE_ORDER_MARK = "\ufeff"


def export(database: Database, query: str, form: str, path: Path) -> None:
    if form == "parquet":
        _rows(database, query).write_parquet(str(path))
    elif form == "csv":
        write_csv(_rows(database, query), path)
    elif form == "xlsx":
        _write_workbook(_header_and_rows(database, query), path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            stream(database, query, form, file)


def stream(database: Database, query: str, form: str, file: TextIO) -> None:
    if form == "json":
        _write_json(_header_and_rows(database, query), file)
        return
    with tempfile.TemporaryDirectory() as folder:
        write_csv(_rows(database, query), path := Path(folder, "rows.csv"), mark="")
        with path.open(encoding="utf-8", newline="") as written:
            shutil.copyfileobj(written, file)


def write_csv(rows: DuckDBPyRelation, path: Path, mark: str = BYTE_ORDER_MARK) -> None:
    names = ["'" * bool(re.match(FORMULA, name)) + name for name in rows.columns]
    names[0] = mark + names[0]
    cells = [
        f"{_csv_cell(f'#{number}', kind.id)} AS {quoted_name(name)}"
        for number, (name, kind) in enumerate(zip(names, rows.types, strict=True), 1)
    ]
    rows.project(", ".join(cells)).write_csv(str(path), header=True)


def _csv_cell(column: str, kind: str) -> str:
    if kind in ("double", "float"):
        return f"CASE WHEN isfinite({column}) THEN {column} END"
    if kind in ("varchar", "enum", "blob", "union", "variant"):
        text = f"{column}::VARCHAR"
        return (
            f"CASE WHEN regexp_matches({text}, '{FORMULA}') THEN '''' || {text} ELSE nullif({text}, '') END"
        )
    return column


def _rows(database: Database, query: str) -> DuckDBPyRelation:
    # DuckDB sets the query inside another, where a closing semicolon with a comment after it is an error.
    text = query.encode()
    for start, kind in reversed(tokenize(query)):
        if kind != token_type.comment and text[start] != ord(";"):
            break
        text = text[:start]
    return database.sql(text.decode())


def _header_and_rows(database: Database, query: str) -> Iterator[list[Any]]:
    result = database.execute(query)
    yield [column[0] for column in result.description or []]
    while rows := result.fetchmany(10_000):
        yield from ([_plain(cell) for cell in row] for row in rows)


def _plain(cell: object) -> object:
    if isinstance(cell, Decimal):
        return float(cell)
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _write_json(rows: Iterator[list[Any]], file: TextIO) -> None:
    names = next(rows)
    if len(set(names)) < len(names):
        raise UserError("JSON needs a different name for each column. Rename the repeated ones with AS.")
    file.write("[")
    for position, row in enumerate(rows):
        record = json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False, default=str)
        file.write(f"{',' if position else ''}\n{record}")
    file.write("\n]\n")


def _write_workbook(rows: Iterator[list[Any]], path: Path) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as workbook:
        sheet = workbook.add_worksheet()
        # Left to itself, the library turns text that looks like a formula or a link into one.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            if sheet.write_row(
                number, 0, [c if isinstance(c, int | float | date | None) else str(c) for c in row]
            ):
                raise UserError("This is more than a sheet or a cell can hold. Export it as CSV or Parquet.")
