"""What the monthly publishers' long tables share: few of their many rows are wanted."""

from collections.abc import Collection, Sequence
from operator import itemgetter

import numpy as np
import pandas as pd

from carbon_core.catalogue.spellings import key_of
from storage.parsing.document import Document
from storage.parsing.numbers import years_and_months
from storage.parsing.sheet import Sheet, text_of

_ROWS_SEARCHED = 10


def find_header(document: Document, *marks: str) -> tuple[Sheet, int] | None:
    """The first sheet's row that has all of these columns."""
    wanted = set(map(key_of, marks))
    for sheet in document.sheets[:1]:
        for number, row in enumerate(sheet.top[:_ROWS_SEARCHED]):
            if wanted <= set(map(key_of, row)):
                return sheet, number
    return None


def select_rows(sheet: Sheet, header: int, columns: Sequence[str], wanted: Collection[str]) -> pd.DataFrame:
    """These columns, by position, of the rows that have one of `wanted` in the first of them."""
    numbers = sheet.find_columns(header, sheet.top[header], columns)
    first, width = numbers[0], max(numbers) + 1
    if (regular := sheet.regular_columns(header, dict.fromkeys(numbers, "category"))) is not None:
        return regular[regular[first].isin(wanted)].astype(object).set_axis(list(columns), axis=1)
    rows = {
        position: row
        for position, row in enumerate(sheet.body(header), sheet.start + header + 1)
        if len(row) > first and row[first] in wanted
    }
    for position, row in rows.items():
        if len(row) < width:
            raise sheet.refusal(position - sheet.start, "the row has fewer cells than the header")
    cells = list(map(itemgetter(*numbers), rows.values()))
    return pd.DataFrame(cells, np.array(list(rows), dtype=np.int64), list(columns), dtype=object)


def parse_months(document: Document, cells: pd.Series) -> dict[str, np.ndarray]:
    """The columns `year`, `month` and `months` of figures for single months."""
    year, month = years_and_months(cells)
    if not month.all():
        text = text_of(cells.iloc[int(month.argmin())])
        raise document.refusal(cells.index[month == 0][0], f"'{text[:60]}' is not a month, like 2026-03")
    return {"year": year, "month": month, "months": np.ones_like(year)}


def last_month(written: pd.DataFrame) -> str:
    """Orders editions, as `2026-08`."""
    known = written[written["value"].notna()]
    year, month = divmod(int((known["year"] * 100 + known["month"]).to_numpy().max(initial=0)), 100)
    return f"{year}-{month:02d}"
