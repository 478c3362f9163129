"""Large delimited text whose rows are all as wide as its header, parsed by pandas a block at a time."""

import io
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import Any

import pandas as pd
from pandas.api.types import union_categoricals

BLOCK_BYTES = 4_000_000
THREADS = 2


def parse_regular(
    content: bytes, start: int, *, delimiter: str, width: int, kinds: Mapping[int, Any]
) -> pd.DataFrame | None:
    """The columns in `kinds` of the rows from `start` on. None if any row or cell does not fit."""
    cuts, end = [start], len(content)
    while end > start and content[end - 1] in b"\r\n":
        end -= 1
    while (cut := content.find(b"\n", cuts[-1] + BLOCK_BYTES, end)) > 0:
        cuts.append(cut + 1)
    blocks = [memoryview(content)[first : after - 1] for first, after in pairwise([*cuts, end + 1])]
    with ThreadPoolExecutor(THREADS) as threads:
        try:
            parts = list(threads.map(partial(_parse, delimiter=delimiter, width=width, kinds=kinds), blocks))
        except ValueError:
            return None
    return pd.DataFrame({column: _joined([each[column] for each in parts]) for column in kinds}, copy=False)


def _parse(lines: memoryview, *, delimiter: str, width: int, kinds: Mapping[int, Any]) -> pd.DataFrame:
    # pandas takes labels that all look like numbers for numbers (007 for 7), and figures that are all TRUE or
    # FALSE for 1 and 0. A first row with blank labels and figures of 0 stops both.
    first_row = delimiter.join("0" if kinds.get(column) is float else "" for column in range(width))
    block = b"\n".join([first_row.encode(), lines, b""])
    others = bytes(set(range(256)) - set(f'{delimiter}"\n'.encode()))
    skeleton = re.sub(rb'"[^"]*"', b"", block.translate(None, others))
    row = delimiter.encode() * (width - 1) + b"\n"
    rows = len(skeleton) // len(row)
    if skeleton != row * rows:
        raise ValueError("a row has another width, or the block was cut inside quotation marks")
    blanks: dict[Any, list[str]] = {column: [""] for column, kind in kinds.items() if kind is float}
    cells = pd.read_csv(
        io.BytesIO(block),
        sep=delimiter,
        names=range(width),
        usecols=list(kinds),
        dtype=dict(kinds),
        keep_default_na=False,
        na_values=blanks,
        skipinitialspace=True,
        low_memory=False,
    )
    if len(cells) != rows:
        raise ValueError("pandas counts the rows differently")
    return cells.iloc[1:]


def _joined(parts: list[pd.Series]) -> pd.Series:
    if not isinstance(parts[0].dtype, pd.CategoricalDtype):
        return pd.concat(parts, ignore_index=True)
    labels = union_categoricals(parts)
    blank = list(labels.categories).index("")
    if not (labels.codes == blank).any():  # Only the first rows had it.
        codes = labels.codes - (labels.codes > blank)
        labels = pd.Categorical.from_codes(codes, labels.categories.delete(blank), validate=False)
    return pd.Series(labels, copy=False)
