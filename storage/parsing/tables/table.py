"""A table's rows of figures, told from the blank rows, subheadings, totals and notes among them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from carbon_core.arrays import first_seen
from carbon_core.catalogue.spellings import key_of
from carbon_core.catalogue.units import is_unit
from carbon_core.errors import RefusedError
from storage.parsing.cells import is_note
from storage.parsing.numbers import is_figure
from storage.parsing.options import AmbiguousError, Choice
from storage.parsing.periods import period_of
from storage.parsing.sheet import Sheet, text_of
from storage.parsing.tables.hints import Hints
from storage.parsing.tables.layout import Layout
from storage.parsing.tables.prose import label_meaning, title_meaning
from storage.parsing.tables.roles import PERIOD_ROLES, REGION_ROLES, Role
from storage.parsing.tables.titles import Titles, as_line, read_titles

SUBHEADING = -1
"""Stands for a column that gives each row the subheading above it."""
_TOTALS = {"total", "totals", "grandtotal", "sum", "合计", "总计"}
_MOST_LINES_LISTED = 5
_MOST_COMBINATIONS = 100_000


class UnclearShapeError(AmbiguousError):
    """A table that lacks something. Beside sheets that do load, its sheet is left out and not refused."""


@dataclass(eq=False)
class Table:
    sheet: Sheet
    layout: Layout
    hints: Hints
    labels: pd.DataFrame
    """Every column but those of figures, by its number, as categories of text. Indexed by position."""
    values: pd.DataFrame
    titles: Titles
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was inferred, which the user should be told."""

    def keep(self, rows: np.ndarray) -> None:
        if not rows.all():
            self.labels, self.values = self.labels[rows], self.values[rows]

    def where(self, column: int, test: Callable[[str], object]) -> np.ndarray:
        """Whether each row's label passes a test, which is run once for each distinct one."""
        cells = self.labels[column].cat
        passes = np.array([bool(test(text)) for text in cells.categories], dtype=bool)
        if passes.all() or not passes.any():
            return np.full(len(self.labels), passes.all())
        return passes[cells.codes]

    def distinct(self, column: int) -> list[str]:
        return [text for text in self.labels[column].unique() if text]

    def kinds(self, columns: Sequence[int]) -> tuple[np.ndarray, pd.DataFrame]:
        """Each row's number among the distinct combinations of these labels, and the first row of each."""
        kinds: np.ndarray = np.zeros(len(self.labels), dtype=np.int32)
        size = 1
        for column in columns:
            cells = self.labels[column].cat
            size *= len(cells.categories)
            kinds = kinds.astype(np.int64 if size > _MOST_COMBINATIONS else np.int32, copy=False)
            kinds *= len(cells.categories)
            kinds += cells.codes.to_numpy()
            if size > _MOST_COMBINATIONS:
                kinds, distinct = pd.factorize(kinds)
                size = len(distinct)
        numbers, firsts = first_seen(kinds, size)
        return numbers[kinds], self.labels[list(columns)].iloc[firsts]

    def place(self, position: int | None = None) -> str:
        """Of a row, or else of the header."""
        return self.sheet.place(self.layout.header.row if position is None else position - self.sheet.start)

    def refusal(self, position: int, cause: str) -> RefusedError:
        return RefusedError(f"{self.place(position)}: {cause}")

    def unclear(self, cause: str, choices: Sequence[Choice]) -> UnclearShapeError:
        return UnclearShapeError(f"{self.place()}: {cause}", choices)


def read_table(sheet: Sheet, layout: Layout, hints: Hints, further_titles: Sequence[str]) -> Table:
    header, numbers = layout.header, [column.number for column in layout.values]
    lines = [*layout.corner, *map(as_line, header.titles), *further_titles]
    labels, values = sheet.labels_and_figures(
        header.row, sorted([*layout.having(*Role), *layout.others]), numbers
    )
    table = Table(sheet, layout, hints, labels, values, read_titles(lines, sheet.name))
    is_figures = _holds_figures(table)
    if not is_figures.all():
        footnotes = _read_lines_between(table, is_figures)
        table.titles = read_titles(lines, sheet.name, footnotes)
        needed = is_figures | _has_labels_only(table)
        table.keep(needed)
        is_figures = is_figures[needed]
    _fill_down(table)
    table.keep(is_figures)
    return table


def is_total(label: str) -> bool:
    return key_of(label) in _TOTALS


def _filled(values: pd.DataFrame) -> np.ndarray:
    cells = values.to_numpy()
    return np.asarray((cells != "" if cells.dtype == object else ~np.isnan(cells)).any(axis=1))


def _is_dated(table: Table) -> np.ndarray:
    dated = np.zeros(len(table.labels), dtype=bool)
    for column in table.layout.having(*PERIOD_ROLES):
        dated |= table.where(column, lambda text: period_of(text) or text.isdigit())
    return dated


def _has_labels_only(table: Table) -> np.ndarray:
    """Rows that lack figures, but may start a block by naming its region or its indicator."""
    count = sum(
        (table.where(column, bool).astype(np.int8) for column in table.layout.having(*Role)), np.int8(0)
    )
    return np.asarray((count > 1) & ~_filled(table.values))


def _holds_figures(table: Table) -> np.ndarray:
    layout, values = table.layout, table.values.to_numpy()
    filled, dated = _filled(table.values), _is_dated(table)
    keep = filled.copy()
    if 0 in layout.having(*set(Role) - {Role.REMARK}):  # A first column of remarks has figures beside it.
        keep &= ~table.where(0, is_note)
        # A line of totals leaves blank the year or indicator that it sums over.
        for column in layout.having(Role.YEAR, Role.DATE, Role.INDICATOR):
            keep &= ~(table.where(0, is_total) & table.where(column, lambda text: not text or is_total(text)))
    elif 0 in table.values and table.values[0].dtype == object:
        keep &= ~table.values[0].map(is_note).to_numpy(dtype=bool)
    for row in np.flatnonzero(filled & ~keep)[:_MOST_LINES_LISTED]:
        if any(is_figure(text_of(cell)) for cell in values[row]):
            table.left_out.append(f"{table.place(table.labels.index[row])}: a note or a line of totals")
    _drop_repeated_headers(table, keep, dated)
    # Words above the first figure or below the last are no figures; between them they are mistakes.
    are_periods_across = any(column.periods for column in layout.values)
    kept = np.flatnonzero(keep)
    for rows in (kept, kept[::-1]):
        for row in rows:
            if dated[row] or any(_has_number(text_of(cell), are_periods_across) for cell in values[row]):
                break
            keep[row] = False
    return keep


def _has_number(text: str, are_periods_across: bool) -> bool:
    """With the years across no year marks a row of figures, so even `12 approx.` must not pass for a note."""
    return is_figure(text) or bool(are_periods_across and re.search(r"\b\d", text) and not is_unit(text))


def _drop_repeated_headers(table: Table, keep: np.ndarray, dated: np.ndarray) -> None:
    """Joined files repeat their header. Under a title, or with other columns, it starts another table."""
    layout = table.layout
    columns = layout.having(*REGION_ROLES, Role.YEAR, Role.DATE, Role.INDICATOR)
    if not columns:
        return
    heads = [head.casefold() for head in table.sheet.top[layout.header.row]]
    name, title = layout.name(columns[0]).casefold(), table.titles.meaning
    for row in np.flatnonzero(keep & ~dated & table.where(columns[0], lambda text: text.casefold() == name)):
        cells: dict[Any, object] = {**table.labels.iloc[row].to_dict(), **table.values.iloc[row].to_dict()}
        is_same = all(
            [text_of(cell).casefold()] == heads[at : at + 1] for at, cell in cells.items() if cell != ""
        )
        if not is_same or title.exact or title.units:
            cause = "a second table starts here; give each table a file or a sheet of its own"
            raise table.refusal(table.labels.index[int(row)], cause)
        keep[row] = False


def _read_lines_between(table: Table, is_figures: np.ndarray) -> list[str]:
    """Give rows the subheading above them, where one says what they are. Return the lines below the last."""
    labels = table.labels
    texts = np.zeros(len(labels), dtype=np.int8)
    for column in labels:
        texts += table.where(int(str(column)), bool)
    lone = np.flatnonzero((texts == 1) & ~_filled(table.values))
    lines = ["".join(row) for row in labels.iloc[lone].to_numpy()]
    last = np.flatnonzero(is_figures).max(initial=-1)
    is_series = np.zeros(len(labels), dtype=bool)  # An indicator with no figures heads nothing.
    for column in table.layout.having(Role.INDICATOR, Role.FUEL, Role.BREAKDOWN):
        is_series |= table.where(column, bool)
    between = {
        row: line
        for row, line in zip(lone, lines, strict=True)
        if row < last and not is_series[row] and not is_note(line)
    }
    headings = {row: line for row, line in between.items() if _is_subheading(table.hints.renamed(line))}
    if headings:  # Among such blocks, `Rainfall (mm)` starts one too.
        headings |= {row: line for row, line in between.items() if line.endswith((")", "）"))}
    if headings:
        heading = pd.Series(headings, dtype=object).reindex(range(len(labels))).ffill().fillna("")
        table.labels = labels.assign(heading=pd.Categorical(heading)).rename(columns={"heading": SUBHEADING})
    return [line for row, line in zip(lone, lines, strict=True) if row > last]


def _is_subheading(line: str) -> bool:
    """As against a region that has no figures, such as `Power County` or `KG`."""
    meaning = title_meaning(line)
    is_plain = meaning.words and not label_meaning(line).is_foreign
    return bool(
        is_plain
        or meaning.words & {"co2", "emissions"}
        or meaning.objection
        or (meaning.units and len(line) > len("KG"))
    )


def _fill_down(table: Table) -> None:
    """A label that is written only on the first row of its block belongs to the whole block."""
    layout = table.layout
    columns = layout.having(*REGION_ROLES, Role.YEAR, Role.INDICATOR, Role.BREAKDOWN, Role.UNIT)
    if len(layout.having(*Role)) < 2 or table.labels.empty:
        return
    block_starts = None
    for column in columns:
        given = table.where(column, bool)
        if given.all() or not given[0]:
            continue
        codes = table.labels[column].cat.codes.to_numpy()
        if column in layout.having(Role.UNIT):
            is_in_blocks = block_starts is not None and (given == block_starts).all()
        else:
            is_in_blocks = not (given[1:] & (codes[1:] == codes[:-1])).any() and not given[1]
        if is_in_blocks:
            block_starts = given
            above = np.maximum.accumulate(np.where(given, np.arange(len(given)), 0))
            table.labels = table.labels.copy()
            table.labels[column] = table.labels[column].array.take(above)
