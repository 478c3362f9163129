"""Noticing that a polled file has lost a column. A copy that a user trimmed loads; an address must not shrink."""

from pathlib import Path

from carbon_core.catalogue.spellings import key_of
from carbon_core.errors import RefusedError
from storage.parsing.document import open_document
from storage.parsing.sheet import nearest
from storage.parsing.tables.prose import label_meaning
from storage.sources import gcb, owid

_ROWS_SEARCHED = 10
_LAYOUTS = [*owid.LAYOUTS, gcb.LAYOUT]


def refuse_lost_columns(earlier: bytes, path: Path) -> None:
    """Both are files from one address. A column may be renamed, as long as its new name is known too."""
    try:
        before, now = _header(earlier), _header(path)
    except RefusedError:
        return  # Reading it will say what is wrong with it.
    had, has = _used_columns(before), _used_columns(now)
    if lost := [column for series, column in had.items() if series not in has]:
        new_labels = [label for label in now if label not in before]
        raise RefusedError(
            f"the column '{lost[0]}', which this address used to have, is missing{nearest(lost[0], new_labels)}. "
            "If it is gone for good, download the file and load it with `carbontally update FILE`"
        )


def _header(file: Path | bytes) -> list[str]:
    rows = [row for sheet in open_document(file).sheets[:1] for row in sheet.top[:_ROWS_SEARCHED]]
    return max(rows, key=lambda row: (len(_used_columns(row)), sum(map(bool, row))), default=[])


def _used_columns(header: list[str]) -> dict[str, str]:
    """The column that gives each series, in a table with the indicators across."""
    layout = max(_LAYOUTS, key=lambda layout: layout.signs(header)[1])
    if not layout.signs(header)[0]:
        indicators = {text: label_meaning(text).exact for text in header}
        is_across = any(key_of(text) in ("year", "年份") for text in header)
        return {indicator: text for text, indicator in indicators.items() if indicator and is_across}
    series = {**layout.indicators, **{name: name for name in (*layout.other_co2, *layout.economy)}}
    by_key = {key_of(column): name for column, name in series.items()}
    return {by_key[key_of(text)]: text for text in header if key_of(text) in by_key}
