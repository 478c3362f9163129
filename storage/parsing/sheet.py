"""A grid of cells, whether it came from delimited text or from a workbook."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from carbon_core.catalogue.spellings import key_of
from carbon_core.errors import RefusedError

HEADER_SEARCH_ROWS = 100
POSITIONS_PER_SHEET = 2**32
_CHUNK_ROWS = 100
_SHARED_TEXTS = 10_000
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")

Row = list[Any]


def text_of(cell: object) -> str:
    """A cell as its author saw it, without padding."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    text = str(cell)
    return (text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))).strip()


class Sheet:
    """Frames taken from a sheet are indexed by position, which `Document.place` turns into words."""

    delimiter = ""

    def __init__(self, name: str, number: int) -> None:
        self.name = name
        self.start = number * POSITIONS_PER_SHEET

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def place(self, row: int) -> str:
        raise NotImplementedError

    def body(self, header: int) -> Iterator[Row]:
        return islice(self.rows(), header + 1, None)

    def refusal(self, row: int, cause: str) -> RefusedError:
        return RefusedError(f"{self.place(row)}: {cause}")

    @cached_property
    def top(self) -> list[list[str]]:
        """The rows among which titles and a header are looked for."""
        return [[text_of(cell) for cell in row] for row in islice(self.rows(), HEADER_SEARCH_ROWS)]

    def columns(self, header: int, wanted: Sequence[int]) -> pd.DataFrame:
        """The wanted columns of the rows under the header, labelled by their numbers."""
        width = max(wanted) + 1
        cells: dict[int, Row] = {column: [] for column in wanted}
        rows = self.body(header)
        # Equal texts share one object, which keeps a file of millions of rows small in memory.
        shared: dict[Any, Any] = {}
        while chunk := list(islice(rows, _CHUNK_ROWS)):
            if min(map(len, chunk)) < width:
                chunk = [row + [""] * (width - len(row)) for row in chunk]
            if len(shared) > _SHARED_TEXTS:
                shared.clear()
            for column, found in cells.items():
                part = list(map(itemgetter(column), chunk))
                found += map(shared.setdefault, part, part)
        first = self.start + header + 1
        index = pd.RangeIndex(first, first + len(cells[wanted[0]]))
        arrays = {column: np.array(found, dtype=object) for column, found in cells.items()}
        return pd.DataFrame(arrays, index=index, dtype=object, copy=False)

    def regular_columns(self, header: int, kinds: Mapping[int, Any]) -> pd.DataFrame | None:
        """These columns in these types, if the sheet has a quick way to them."""
        return None

    def labels_and_figures(
        self, header: int, labels: Sequence[int], figures: Sequence[int]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Some columns as categories of text, and others as cells or, if all are plain numbers, as floats."""
        cells = self.columns(header, [*labels, *figures])
        return as_categories(cells[list(labels)]), cells[list(figures)]

    def check_figures(self, header: int, columns: Sequence[int]) -> None:
        """Refuse cells in these columns that look blank and are not."""

    def find_columns(self, header: int, labels: Sequence[object], needed: Sequence[str]) -> list[int]:
        """Where each needed column stands in a publisher's header, which is refused if it lacks one."""
        return self._find("column", header, labels, needed)

    def find_rows(self, header: int, labels: Sequence[object], needed: Sequence[str]) -> list[int]:
        return self._find("row", header, labels, needed)

    def _find(self, what: str, header: int, labels: Sequence[object], needed: Sequence[str]) -> list[int]:
        keys = list(map(key_of, labels))
        wanted = list(map(key_of, needed))
        for name, key in zip(needed, wanted, strict=True):
            if key not in keys:
                others = [text_of(label) for label in labels if key_of(label) not in wanted]
                raise self.refusal(header, f"the {what} '{name}' is missing{nearest(name, others)}")
            if keys.count(key) > 1:
                raise self.refusal(header, f"the {what} '{name}' is there twice")
        return [keys.index(key) for key in wanted]


def as_categories(cells: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for name, column in cells.items():
        is_coded = isinstance(column.dtype, pd.CategoricalDtype)
        codes, distinct = (column.cat.codes, column.cat.categories) if is_coded else pd.factorize(column)
        numbers, texts = pd.factorize(np.array([text_of(cell) for cell in distinct], dtype=object))
        if len(texts) < len(distinct):
            codes = numbers[codes]
        columns[name] = pd.Categorical.from_codes(codes, pd.Index(texts, dtype=object), validate=False)
    return pd.DataFrame(columns, cells.index, copy=False)


def nearest(name: str, labels: Sequence[str]) -> str:
    """A clause that suggests the label most like `name`."""
    by_key = {key_of(label): label for label in labels if key_of(label)}
    close = difflib.get_close_matches(key_of(name), by_key, n=1, cutoff=0.3)
    return f"; the nearest is '{by_key[close[0]]}'" if close else ""
