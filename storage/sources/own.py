"""A user's own tables, in any shape that `storage.parsing.tables` makes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from carbon_core.catalogue.datasets import BUILT_IN_DATASETS
from carbon_core.errors import RefusedError
from carbon_core.prepare.figures.tidy import GivenTwiceError
from carbon_core.wording import listing
from storage.parsing import limits
from storage.parsing.figures import NothingUsableError, Request, assemble
from storage.parsing.options import AmbiguousError
from storage.parsing.reading import OWN_FILES, Reading, TakenSeries
from storage.parsing.sheet import Sheet
from storage.parsing.tables.figures import written_figures
from storage.parsing.tables.header import Header, find_header
from storage.parsing.tables.hints import Hints
from storage.parsing.tables.layout import find_layout
from storage.parsing.tables.regions import regions_across, regions_down, stated_region
from storage.parsing.tables.remedies import check_options, naming_choices, telling_apart
from storage.parsing.tables.roles import Role
from storage.parsing.tables.selection import apply_where, find_qualifiers, keep_totals
from storage.parsing.tables.series import Series, find_series
from storage.parsing.tables.table import Table, UnclearShapeError, read_table
from storage.parsing.tables.timing import drop_sums_of_months
from storage.parsing.tables.titles import keyed_lines
from storage.sources.publisher import Publisher

LAYOUTS = (
    "a table needs the columns region, year, indicator, value and unit, or the years across, "
    "or the indicators across with their units, like 'co2 (kt)'"
)


class NoDatasetError(RefusedError):
    """A user's table that came with no dataset to go to."""


@dataclass
class _Sheets:
    """What has been made of a file's sheets so far."""

    request: Request
    dataset: str
    hints: Hints
    breakdowns: frozenset[str]
    """Columns that proved to split figures, though their headers do not say so."""
    tables: dict[Table, tuple[list[Series], pd.DataFrame]] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    names_no_region: bool = False


def read(request: Request, breakdowns: frozenset[str] = frozenset()) -> Reading | None:
    hints = Hints(request.options)
    headers = {sheet: find_header(sheet, hints) for sheet in _chosen_sheets(request, hints)}
    found = {sheet: header for sheet, header in headers.items() if header}
    if not found:
        return None
    if request.dataset is None:
        raise NoDatasetError("it is a table of your own, so it needs a dataset: load it with --dataset NAME")
    sheets = _Sheets(request, request.dataset, hints, breakdowns)
    without = [sheet for sheet in headers if sheet not in found]
    sheets.left_out += [f"sheet '{sheet.name}': it holds no table" for sheet in without if sheet.top]
    # Notes on a sheet of their own can only be about one table if there is no other.
    notes = [line for sheet in without if len(found) == 1 for line in keyed_lines(sheet.top)]
    _read_sheets(sheets, found, notes)
    try:
        return _reading(sheets)
    except GivenTwiceError as error:
        column, choices = telling_apart(sheets.tables, error.positions)
        if column and column not in breakdowns:
            return read(request, breakdowns | {column})
        raise AmbiguousError(
            str(error).replace("; keep one", "") if choices else str(error), choices
        ) from error


def _chosen_sheets(request: Request, hints: Hints) -> Sequence[Sheet]:
    document, wanted = request.document, request.options.sheet
    if not wanted:
        return document.sheets
    every = [*document.sheets, *document.hidden_sheets]
    chosen = [sheet for sheet in every if hints.picks("sheet", wanted, [sheet.name])]
    if absent := [name for name in wanted if ("sheet", name) not in hints.matched]:
        choices = [("sheet", sheet.name) for sheet in every if sheet.name]
        raise AmbiguousError(f"it has no sheet '{absent[0]}'", choices)
    return chosen


def _read_sheets(sheets: _Sheets, headers: dict[Sheet, Header], notes: list[str]) -> None:
    unclear = {}
    for sheet, header in headers.items():
        try:
            _read_sheet(sheets, sheet, header, notes, is_only_table=len(headers) == 1)
        except UnclearShapeError as error:
            unclear[sheet] = error
        except RefusedError as error:
            if len(headers) == 1:
                raise
            others = listing([f"'{each.name}'" for each in headers])
            cause, choices = (
                (error.cause, error.choices) if isinstance(error, AmbiguousError) else (error, [])
            )
            raise AmbiguousError(f"{cause} (--sheet picks among {others})", choices) from error
    if unclear and not any(len(written) for _, written in sheets.tables.values()):
        raise next(iter(unclear.values()))
    sheets.left_out += map(str, unclear.values())


def _read_sheet(
    sheets: _Sheets, sheet: Sheet, header: Header, notes: list[str], *, is_only_table: bool
) -> None:
    request, layout = sheets.request, find_layout(header, sheets.hints)
    if not layout.values:
        choices = [("column", f"{layout.name(column)}=value") for column in layout.others]
        raise UnclearShapeError(
            f"{sheet.place(header.row)}: the column 'value' is missing; {LAYOUTS}", choices
        )
    for column in [*layout.others, *layout.having(Role.REMARK)]:
        if layout.name(column) in sheets.breakdowns:
            layout.assign(column, Role.BREAKDOWN)
    table = read_table(sheet, layout, sheets.hints, notes)
    limits.refuse_beyond(table.values.size, limits.MAX_ROWS, "figures")
    apply_where(table)
    find_qualifiers(table)
    drop_sums_of_months(table)
    down = regions_down(table, sheets.dataset, request.aliases)
    for column in layout.having(Role.BREAKDOWN):
        keep_totals(table, column)
    rows, width = table.values.shape
    if down is not None:
        regions = pd.Categorical(down if len(down) == rows else down[table.labels.index]).repeat(width)
    elif across := regions_across(table):
        regions = pd.Categorical(across).take(np.tile(np.arange(width), rows))
    else:
        region = _only_region(sheets, table, has_sister_sheets=not is_only_table)
        regions = pd.Categorical([region]).repeat(rows * width)
    numbers, series = find_series(table, is_only_table=is_only_table)
    written = pd.DataFrame()
    if any(each.indicator for each in series):
        written = written_figures(request.document, table, regions, numbers.ravel(), series)
    sheets.tables[table] = series, written


def _only_region(sheets: _Sheets, table: Table, *, has_sister_sheets: bool) -> str:
    region = stated_region(table, has_sister_sheets=has_sister_sheets)
    if not region and sheets.dataset in BUILT_IN_DATASETS:
        raise table.unclear("the column 'region' is missing", [("region", "NAME")])
    if not region:
        sheets.names_no_region = True
        table.notes.append(
            f"it names no region, so its figures are those of '{sheets.dataset}' (--region NAME)"
        )
    return region or sheets.dataset


def _reading(sheets: _Sheets) -> Reading:
    every = [each for series, _ in sheets.tables.values() for each in series]
    unused = {each.name for each in every if not each.indicator and not each.reason}
    left_out = [*sheets.left_out, *(line for table in sheets.tables for line in _left_out(sheets, table))]
    frames = [written for _, written in sheets.tables.values() if len(written)]
    if not frames:
        check_options(sheets.hints, "column", "where", "sum")
        if every and not any(each.name for each in every):
            table = next(iter(sheets.tables))
            raise table.unclear(
                "the column 'indicator' is missing, and no title names one", [("indicator", "co2")]
            )
        choices = naming_choices({table: series for table, (series, _) in sheets.tables.items()})
        raise NothingUsableError(sheets.dataset, unused - {""}, (), left_out, choices)
    check_options(sheets.hints, "column", "where", "sum", "unit")
    written = frames[0] if len(frames) == 1 else pd.concat(frames)
    if 0 < len(sheets.request.options.sheet) < len(sheets.request.document.sheets):
        left_out.append("the other sheets: --sheet does not name them")
    reading = assemble(
        sheets.request, written, source=OWN_FILES, dataset=sheets.dataset, unused=unused, left_out=left_out
    )
    taken = [
        TakenSeries(table.sheet.name, each.name, each.indicator, each.unit)
        for table, (series, _) in sheets.tables.items()
        for each in series
        if each.indicator and each.unit
    ]
    loaded = [table for table, (_, written) in sheets.tables.items() if len(written)]
    labelling = [
        f"'{table.layout.name(column)}' as {role.name.lower()}"
        for table in loaded
        for role in Role
        for column in table.layout.having(role)
        if role not in (Role.REMARK, Role.SELECTED, Role.SUMMED)
    ]
    return replace(
        reading,
        series=tuple(dict.fromkeys(taken)),
        label_columns=tuple(dict.fromkeys(labelling)),
        notes=tuple(dict.fromkeys(note for table in loaded for note in table.notes if note)),
        names_no_region=sheets.names_no_region,
    )


def _left_out(sheets: _Sheets, table: Table) -> list[str]:
    series, written = sheets.tables[table]
    layout, is_one_of_many = table.layout, len(sheets.request.document.sheets) > 1
    lines = [*table.left_out, *(f"'{each.name}': {each.reason}" for each in series if each.reason)]
    if len(written):
        unread = sorted([*layout.others, *layout.having(Role.REMARK)])
        names = [f"'{layout.name(column)}'" for column in unread if table.distinct(column)]
        if names:
            lines.append(
                f"column{'s' * (len(names) > 1)} {', '.join(names)}: not a label or a figure that is used"
            )
    elif is_one_of_many and not lines:
        lines.append("it names no indicator that is used")
    return [f"sheet '{table.sheet.name}': {line}" if is_one_of_many else line for line in lines]


PUBLISHER = Publisher("own", 4, (OWN_FILES,), read)
