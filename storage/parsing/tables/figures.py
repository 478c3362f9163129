"""From a table in any shape to a row for each figure."""

from dataclasses import replace

import numpy as np
import pandas as pd

from carbon_core.arrays import or_else
from carbon_core.catalogue import indicators
from carbon_core.catalogue.indicators import INDICATORS
from carbon_core.errors import RefusedError
from storage.parsing.document import Document
from storage.parsing.numbers import parse_numbers
from storage.parsing.tables.measures import with_unit
from storage.parsing.tables.roles import Role
from storage.parsing.tables.series import Series
from storage.parsing.tables.table import Table
from storage.parsing.tables.timing import periods

# A figure with no month, among figures with one, must come to this many of their months to be a year's.
_FEWEST_MONTHS_IN_A_YEAR = 4


def written_figures(
    document: Document, table: Table, regions: pd.Categorical, numbers: np.ndarray, series: list[Series]
) -> pd.DataFrame:
    """The columns that `tidy` takes. `regions` and `numbers` have an entry for each cell, row by row.

    Each of `series` is replaced by one with its unit, or with the reason that it is left out.
    """
    down, across = periods(table)
    index, width = table.values.index, table.values.shape[1]
    positions = index.repeat(width) if width > 1 else index
    values = _numbers(document, table, positions, numbers, series)
    largest = np.full(len(series), -1.0)
    np.fmax.at(largest, numbers, np.abs(values))
    named = {each.indicator for each in series} - {None}
    for at, each in enumerate(series):
        if each.indicator and largest[at] >= 0:
            series[at] = with_unit(table, each, largest[at], is_only_indicator=len(named) == 1)
    taken = np.array([bool(each.indicator and each.unit) for each in series])[numbers] & ~np.isnan(values)
    cells = slice(None) if taken.all() else np.flatnonzero(taken)
    numbers = numbers[cells]

    def spread(field: int, source: int) -> np.ndarray:
        return np.where(across[source] > 0, across[field], down[field][:, None]).ravel()[cells]

    def by_series(texts: list[str]) -> "pd.Categorical[str]":
        distinct = pd.Categorical(texts)
        return pd.Categorical.from_codes(distinct.codes[numbers], dtype=distinct.dtype, validate=False)

    month, months = spread(1, 1), spread(2, 1)
    title = table.titles.meaning
    # A title says `to date` of the figures that no label marks as such, and only if none is marked.
    is_marked = [each.meaning.is_to_date for each in series]
    to_date = np.array(is_marked if any(is_marked) else [title.is_to_date] * len(series))[numbers]
    written = pd.DataFrame(
        {
            "region": regions[cells],
            "year": spread(0, 0),
            "indicator": by_series([each.indicator or "" for each in series]),
            "value": values[cells],
            "unit": by_series([each.unit for each in series]),
            "month": month,
            "months": np.where(to_date, month, months),
        },
        index=positions[cells],
        copy=False,
    )
    if (any(is_marked) or title.words) and (running_totals := to_date & (month == 0)).any():
        table.left_out.append("cumulative figures with no month: they may add up several years")
        written = written[~running_totals]
    _check_blank_months(table, written)
    if table.layout.having(Role.SUMMED):
        written = _summed(written)
    return written


def _numbers(
    document: Document, table: Table, positions: pd.Index, numbers: np.ndarray, series: list[Series]
) -> np.ndarray:
    """Each cell's number, or NaN outside the series that are used."""
    cells = pd.Series(table.values.to_numpy().ravel(), positions, copy=False)
    roles = [INDICATORS[each.indicator].role if each.indicator else None for each in series]
    is_used = np.array([role is not None for role in roles])[numbers]
    columns = np.flatnonzero(is_used.reshape(table.values.shape).any(axis=0))
    table.sheet.check_figures(table.layout.header.row, [table.layout.values[at].number for at in columns])
    try:
        if is_used.all():
            return parse_numbers(document, cells)
        used = parse_numbers(document, cells[is_used])
    except RefusedError as error:
        # A fault among population or GDP costs only those.
        is_economy = [role is indicators.Role.ECONOMY for role in roles]
        is_used &= ~np.array(is_economy)[numbers]
        if not (any(is_economy) and is_used.any()):
            raise
        used = parse_numbers(document, cells[is_used])
        for at in np.flatnonzero(is_economy):
            series[at] = replace(series[at], indicator=None, reason=str(error))
    values = np.full(len(cells), np.nan)
    values[is_used] = used
    return values


def _check_blank_months(table: Table, written: pd.DataFrame) -> None:
    """A table may mix years and months, but a month that lost its label must not pass for a year."""
    is_yearly = written["month"] == 0
    if is_yearly.all() or not is_yearly.any() or not table.layout.having(Role.MONTH, Role.QUARTER):
        return
    series, parts = ["region", "indicator", "unit"], written[~is_yearly]
    per_month = parts.assign(value=parts["value"] / parts["months"])
    by_year = per_month.groupby([*series, "year"], observed=True)["value"].median()
    years = written[is_yearly & (written["indicator"] != "population")]
    # Not the months of any year: a series may well have been four times smaller twenty years ago.
    same, before = (
        by_year.reindex(pd.MultiIndex.from_frame(years[series].assign(year=years["year"] - lag))).to_numpy()
        for lag in (0, 1)
    )
    usual = or_else(same, before)
    is_small = (years["value"] < _FEWEST_MONTHS_IN_A_YEAR * usual) & (years["value"] > usual / 2)
    if is_small.any():
        cause = "the month is blank, and the figure is too small beside the months to be a whole year's"
        raise table.refusal(years.index[is_small][0], cause)


def _summed(written: pd.DataFrame) -> pd.DataFrame:
    keys = [name for name in written if name != "value"]
    groups = written.reset_index(names="position").groupby(keys, observed=True, sort=False, as_index=False)
    return groups.agg(value=("value", "sum"), position=("position", "first")).set_index("position")
