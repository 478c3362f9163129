"""CSV and its relatives."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import chardet
import numpy as np
import pandas as pd

from carbon_core.errors import RefusedError
from storage.parsing import limits
from storage.parsing.cells import NUMERIC, is_note
from storage.parsing.options import AmbiguousError
from storage.parsing.periods import period_of
from storage.parsing.regular import parse_regular
from storage.parsing.sheet import HEADER_SEARCH_ROWS, Row, Sheet, as_categories

if TYPE_CHECKING:
    from _csv import Reader

DELIMITERS = "\t;|,"
QUICK_FROM_BYTES = 200_000
"""From this size on, a regular table goes through pandas' parser."""
# What spreadsheets save in. Among all encodings, a short table is often taken for a rare one.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be gb18030 big5hkscs cp932 cp949 cp1250 cp1251 cp1252"
)
_BLOCK_BYTES = 1024
_YEAR = re.compile(r"(19|20)\d\d")
_END = "\0"


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text, and the encoding that it was in."""
    if not encoding:
        if content.isascii() and _END.encode() not in content:
            return content.removesuffix(b"\x1a"), "ascii"
        # The detector reads only so far, and plain ASCII tells it nothing.
        starts = range(0, len(content), _BLOCK_BYTES)
        start = next((at for at in starts if not content[at : at + _BLOCK_BYTES].isascii()), 0)
        found = chardet.detect(content[start:], include_encodings=_ENCODINGS.split(), compat_names=False)
        encoding = found["encoding"]
    if not encoding:
        raise RefusedError("it is neither a workbook nor text; save it as CSV or xlsx")
    try:
        content = content.decode(encoding).removeprefix("\ufeff").encode()
    except UnicodeError as error:
        choices = [("encoding", name) for name in ("utf-8", "gbk", "cp1252") if name != encoding]
        raise AmbiguousError(f"it is not text in {encoding}", choices) from error
    if _END.encode() in content:
        raise RefusedError("it is neither a workbook nor text; save it as CSV or xlsx")
    return content.removesuffix(b"\x1a"), encoding


class DelimitedText(Sheet):
    def __init__(self, content: bytes, name: str = "", number: int = 0, decimal: str | None = None) -> None:
        super().__init__(name, number)
        limits.refuse_beyond(max(_count(content, b"\n"), _count(content, b"\r")), limits.MAX_ROWS, "lines")
        self._content, self._decimal = content, decimal
        self._prefix = f"{name}, " if name else ""
        self.delimiter = max(DELIMITERS, key=self._fit)

    def rows(self) -> Iterator[Row]:
        # The end mark comes back as a row of its own, unless an open quotation mark swallows it.
        reader = self._reader(chain(self._lines(), [_END]), self.delimiter)
        line = 1
        try:
            for row in reader:
                if row and row[-1].endswith(_END):
                    if row == [_END]:
                        return
                    break
                yield row
                line = reader.line_num + 1
        except csv.Error:
            pass  # A cell outgrew the parser's limit, for the same cause.
        raise RefusedError(f"{self._prefix}line {line}: a cell never ends; look for a stray quotation mark")

    def body(self, header: int) -> Iterator[Row]:
        """Rows under the header, refusing those whose cells would land in the wrong columns."""
        width = len(self.top[header])
        if header and not any(self.top[header][:1]):  # The lower row of a header may stop short.
            width = max(width, len(self.top[header - 1]))
        number, row = header, self.top[header]
        for number, row in enumerate(super().body(header), header + 1):
            if len(row) != width:
                self._check_ragged(number, row, width)
            yield row
        if len(row) < width and _has_figures(row) and not self._content.endswith((b"\n", b"\r")):
            raise self.refusal(number, "the file ends in the middle of a row; it looks cut off")

    def place(self, row: int) -> str:
        reader = self._reader(self._lines(), self.delimiter)
        for _ in islice(reader, row):
            pass
        return f"{self._prefix}line {reader.line_num + 1}"

    def columns(self, header: int, wanted: Sequence[int]) -> pd.DataFrame:
        cells = self.regular_columns(header, dict.fromkeys(wanted, object))
        return super().columns(header, wanted) if cells is None else cells

    def labels_and_figures(
        self, header: int, labels: Sequence[int], figures: Sequence[int]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        may_be_plain = self.delimiter != ";" and self._decimal != ","
        for kind in [float, object] if may_be_plain else [object]:
            cells = self.regular_columns(
                header, dict.fromkeys(labels, "category") | dict.fromkeys(figures, kind)
            )
            if cells is not None:
                return as_categories(cells[list(labels)]), cells[list(figures)]
        return super().labels_and_figures(header, labels, figures)

    def regular_columns(self, header: int, kinds: Mapping[int, Any]) -> pd.DataFrame | None:
        """None unless the file is large, its rows are all as wide as the header, and its cells of these kinds."""
        width = len(self.top[header])
        if len(self._content) < QUICK_FROM_BYTES or max(kinds) >= width:
            return None
        reader = self._reader(self._lines(), self.delimiter)
        for _ in islice(reader, header + 1):
            pass
        start = sum(len(line.encode()) for line in islice(self._lines(), reader.line_num))
        cells = parse_regular(self._content, start, delimiter=self.delimiter, width=width, kinds=kinds)
        first = self.start + header + 1
        return None if cells is None else cells.set_axis(pd.RangeIndex(first, first + len(cells)))

    def _check_ragged(self, number: int, row: Row, width: int) -> None:
        if "".join(row[width:]).strip() and _has_figures(row):
            raise self.refusal(
                number,
                f"the row has {len(row)} cells and the header {width}; "
                f"put quotation marks around a cell that holds '{self.delimiter}'",
            )
        if 0 < len(row) < width:
            for other in DELIMITERS.replace(self.delimiter, ""):
                cells = self.delimiter.join(row).split(other)
                if len(cells) == width and _has_figures(cells):
                    raise self.refusal(number, f"cells are parted by {other!r}, not {self.delimiter!r}")

    def _fit(self, delimiter: str) -> tuple[int, int]:
        """Every table has years, and only the right delimiter gives them cells of their own."""
        lines = (line[:20_000] for line in islice(self._lines(), HEADER_SEARCH_ROWS + 20))
        cells = [cell.strip(' "') for line in lines for cell in line.rstrip("\r\n").split(delimiter)]
        return sum(period_of(cell) is not None for cell in cells if _YEAR.search(cell)), len(cells)

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self._content), encoding="utf-8", newline="")

    @staticmethod
    def _reader(lines: Iterable[str], delimiter: str) -> "Reader":
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _count(content: bytes, byte: bytes) -> int:
    """Several times quicker than `bytes.count` for a byte that is frequent."""
    codes = np.frombuffer(content if byte in content else b"", np.uint8)
    chunks = range(0, len(codes), limits.MEGABYTE)
    return sum(int(np.count_nonzero(codes[at : at + limits.MEGABYTE] == ord(byte))) for at in chunks)


def _has_figures(row: Row) -> bool:
    return bool(row) and not is_note(row[0]) and any(NUMERIC.fullmatch(cell) for cell in row)
