"""Numbers and years as people type them, parsed a whole table at a time."""

import re
from itertools import repeat

import numpy as np
import pandas as pd

from carbon_core.errors import RefusedError
from carbon_core.prepare.figures.tidy import FIRST_YEAR, LAST_YEAR
from storage.parsing.cells import NUMERIC, map_distinct, year_of
from storage.parsing.document import Document
from storage.parsing.options import AmbiguousError
from storage.parsing.periods import month_of
from storage.parsing.sheet import text_of

_LARGEST = 1e30
# NE, IE, NO, NA and C are the notation keys of emission inventories. Eurostat puts a flag after its colon.
_NOTATION_KEY = "(?:NE|IE|NO|NA|C)"
_MISSING = (
    r"(?:(?i:[-–—―－.…:/]*|n[./]?[ad]\.?|nan|null|none|<na>|#n/a|\[[xczw]\]|: ?@?[a-z]{1,3})"
    rf"|{_NOTATION_KEY}(?:, ?{_NOTATION_KEY})*)"
)
# Marks of a break in a series, or of an estimated, provisional or revised figure.
_STATUS = re.compile(r"(?<=\d)(?: [bdeiprsu]{1,3}|[epr]|\*{1,3}| ?[(\[][bepr][)\]])(?=\0|\Z)")
_PLAIN_FORMS = str.maketrans("０１２３４５６７８９．，−－’\u00a0\u202f\u2009", "0123456789.,--'   ")


def _number(decimal: str, thousands: str) -> str:
    in_threes = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+"
    in_lakhs = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    return rf"[-+]?(?:(?:\d+|{in_threes}|{in_lakhs})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


# Cells are joined, each between two NULs, so that one search covers them all.
_POINT, _COMMA = _number(".", ","), _number(",", ".")
_NOT_POINT, _NOT_COMMA, _NOT_NUMBER = (
    re.compile(rf"\0(?!(?:{form}|{_MISSING})\0|\Z)", re.ASCII)
    for form in (_POINT, _COMMA, f"{_POINT}|{_COMMA}")
)
_MISSING_CELL = re.compile(rf"\0(?!\d){_MISSING}(?=\0)")
_MISSING_MARK = re.compile(_MISSING)
_DECIMAL_CHOICES = [("decimal", "."), ("decimal", ",")]


def is_figure(text: str) -> bool:
    return bool(NUMERIC.fullmatch(_STATUS.sub("", text)))


def is_missing(text: str) -> bool:
    return bool(_MISSING_MARK.fullmatch(text))


def parse_numbers(document: Document, cells: pd.Series) -> np.ndarray:
    """Floats, with NaN for blanks and marks of a missing figure. One decimal mark holds for all cells."""
    if cells.dtype == float:
        values = cells.to_numpy(copy=True)
    else:
        objects = cells.to_numpy(dtype=object)
        values = np.full(len(objects), np.nan)
        stored = np.fromiter(map(isinstance, objects, repeat(float)), bool, len(objects))
        values[stored] = objects[stored]
        typed = ~stored & (objects != "")
        if typed.any():
            values[typed] = _parse_text(document, objects[typed], cells.index[typed], values[stored])
    if (huge := (values > _LARGEST) | (values < -_LARGEST)).any():
        raise document.refusal(cells.index[huge][0], "a number is too large to be a figure")
    return values


def parse_years(document: Document, cells: pd.Series) -> np.ndarray:
    years = map_distinct(cells, lambda cell: year_of(cell) or 0, int)
    if not years.all():
        text = text_of(cells.iloc[int(years.argmin())])
        cause = f"'{text}' is not a year from {FIRST_YEAR} to {LAST_YEAR}" if text else "the year is blank"
        raise document.refusal(cells.index[years == 0][0], cause)
    return years


def years_and_months(cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Both are 0 for a cell that is no single month."""
    codes = map_distinct(cells, lambda cell: 100 * at.year + at.month if (at := month_of(cell)) else 0, int)
    return np.divmod(codes, 100)


def _parse_text(document: Document, cells: np.ndarray, positions: pd.Index, stored: np.ndarray) -> np.ndarray:
    """`stored` are the numbers that a workbook holds as such, beside these cells of text."""
    text = "\0" + "\0".join(map(str.strip, map(str, cells))) + "\0"
    if not text.isascii():
        text = text.translate(_PLAIN_FORMS)

    def quote(found: re.Match[str]) -> tuple[str, str]:
        number = found.string.count("\0", 0, found.start() + 1) - 1
        return document.place(positions[number]), f"'{text_of(cells[number])[:60]}'"

    not_point = _NOT_POINT.search(text)
    if not_point and _NOT_NUMBER.search(text, not_point.start()):
        text = _STATUS.sub("", text)
        if bad := _NOT_NUMBER.search(text):
            place, cell = quote(bad)
            raise RefusedError(
                f"{place}: {cell} is not a number; leave the cell blank if the figure is missing"
            )
        not_point = _NOT_POINT.search(text)
    not_comma = _NOT_COMMA.search(text)
    if not_point and not_comma:
        (place, cell), (other_place, other) = quote(not_point), quote(not_comma)
        raise RefusedError(
            f"{place}: {cell} has a decimal comma, but {other} ({other_place}) a decimal point"
        )
    if misfit := {".": not_point, ",": not_comma}.get(document.decimal or ""):
        place, cell = quote(misfit)
        raise RefusedError(f"{place}: {cell} is no number with '{document.decimal}' as the decimal mark")
    decimal_comma = bool(not_point) or document.decimal == ","
    if not (not_point or not_comma or document.decimal):
        # Nothing but the likes of 1,234 or 1.234: only the convention that goes with the delimiter can tell.
        delimiter = document.sheet_at(positions[0]).delimiter if document.sheets else ""
        decimal_comma = delimiter == ";"
        if mark := _doubtful_mark(text, delimiter, stored):
            place, cell = quote(mark)
            cause = f"{place}: {cell} is ambiguous, since '{mark[1]}' may mark decimals or thousands"
            raise AmbiguousError(cause, _DECIMAL_CHOICES)
    text = _MISSING_CELL.sub("\0nan", text).replace(" ", "").replace("'", "")
    text = text.replace(".", "").replace(",", ".") if decimal_comma else text.replace(",", "")
    return np.array(text[1:-1].split("\0"), dtype=float)


def _doubtful_mark(text: str, delimiter: str, stored: np.ndarray) -> re.Match[str] | None:
    if delimiter == ",":
        return None
    if delimiter == ";":
        # Three decimals in some cells and none in others is how thousands look.
        marks = ".," if re.search(r"\0[1-9]\d*\0", text) else "."
    else:
        are_whole_or_large = len(stored) and ((stored % 1 == 0).all() or (stored >= 1000).any())
        marks = ".," if are_whole_or_large else ","
    return re.search(rf"\d([{marks}])\d", text)
