"""Which year, or part of a year, each figure covers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from carbon_core.prepare.figures.tidy import FIRST_YEAR, LAST_YEAR
from storage.parsing.options import AmbiguousError
from storage.parsing.periods import Period, is_month_edge, part_of, period_of
from storage.parsing.tables.prose import label_meaning
from storage.parsing.tables.roles import PERIOD_ROLES, Role
from storage.parsing.tables.table import Table, is_total

_LENGTHS = {Role.YEAR: 12, Role.QUARTER: 3, Role.MONTH: 1}
_FREQUENCIES = {"a": 12, "y": 12, "q": 3, "m": 1}
_FEWEST_QUARTERS = 3


def drop_sums_of_months(table: Table) -> None:
    """A `Total` under the months of a running year is no figure for that year."""
    for column in table.layout.having(Role.MONTH, Role.QUARTER):
        if (is_sum := table.where(column, is_total)).any():
            table.left_out.append(f"rows where '{table.layout.name(column)}' is a total: it may lack months")
            table.keep(~is_sum)


def periods(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Year, month and months of each row and of each column of figures, with 0 for what the other gives."""
    layout = table.layout
    down = np.zeros((3, len(table.labels)), dtype=np.int16)
    for role in PERIOD_ROLES:
        for column in layout.having(role):
            _add_column(table, column, role, down)
    for column in layout.having(Role.MONTHS):
        down[2] = _lengths(table, column, down)

    dates = _without_days(
        table, [period for column in layout.values for period in column.periods], None, None
    )
    across = np.zeros((3, len(layout.values)), dtype=np.int16)
    for at, value in enumerate(layout.values):
        for period in map(dates.__getitem__, value.periods):
            across[0, at] = period.year or across[0, at]
            across[1:, at] = (period.month, period.months) if period.month else across[1:, at]
    if (stated := table.titles.period) and not (down[0].any() or across[0].any()):
        across[0] = stated.year
        if not (down[1].any() or across[1].any()):
            across[1], across[2] = stated.month, stated.months
        table.notes.append(f"the year, {stated.year}, comes from a title or a sheet's name")
    if len(table.labels) and not (down[0].all() or across[0].all()):
        raise _no_year(table, down[0], across[0])
    return down, across


def _no_year(table: Table, down: np.ndarray, across: np.ndarray) -> Exception:
    layout = table.layout
    if layout.having(Role.YEAR, Role.DATE):
        return table.refusal(table.labels.index[int(down.argmin())], "the year is blank")
    name = layout.name(layout.values[int(across.argmin())].number)
    choices = [("column", f"{layout.name(column)}=year") for column in layout.others]
    return table.unclear("the column 'year' is missing", [*choices, ("column", f"{name}={name} 2020")])


def _add_column(table: Table, column: int, role: Role, down: np.ndarray) -> None:
    codes, firsts = table.kinds([column])
    name, parsed = table.layout.name(column), []
    is_second_date = role is Role.DATE and bool(down[0].any())
    for position, text in firsts[column].items():
        period = _period_in(table.hints.renamed(text), role)
        if period is None:
            cause = f"'{text}' is not a year from {FIRST_YEAR} to {LAST_YEAR}, nor a part of one"
            choices = [("column", f"{name}={to}") for to in ("month", "quarter", "ignore") if is_second_date]
            raise AmbiguousError(f"{table.place(int(str(position)))}: {cause}", choices)
        parsed.append(period)
    if len(parsed) > 1 and all(each.month == (each.year + 1) % 100 and not each.day for each in parsed):
        raise table.refusal(
            firsts.index[0], f"'{name}' holds financial years, and only calendar years are read"
        )
    years = np.array([each.year for each in parsed], dtype=np.int16)[codes]
    if ((years != down[0]) & (years > 0) & (down[0] > 0)).any():
        table.layout.assign(column, None)  # Such as the date of publication, or a base year.
        return
    dates = _without_days(table, parsed, _LENGTHS.get(role), name)
    fields = np.array([[dates[each].month, dates[each].months] for each in parsed], dtype=np.int16).reshape(
        -1, 2
    )
    np.maximum(down[0], years, out=down[0])
    if fields.any():
        given = (fields[:, 0] > 0)[codes]
        for at in (0, 1):
            np.copyto(down[at + 1], fields[codes, at], where=given)


def _period_in(text: str, role: Role) -> Period | None:
    if not text or (text == "0" and role in (Role.MONTH, Role.QUARTER)):
        return Period()
    if role is Role.QUARTER and text[0].isdigit() and text[1:] in ("", ".0"):
        return part_of(f"q{text[0]}")
    return period_of(text) or (part_of(text) if role is Role.MONTH else None)


def _lengths(table: Table, column: int, down: np.ndarray) -> np.ndarray:
    codes, firsts = table.kinds([column])
    to_date, lengths = -1, []
    for position, text in firsts[column].items():
        if label_meaning(text).is_to_date:
            lengths.append(to_date)
        elif (length := _period_in(text, Role.MONTH)) and text[:1] in "0123456789":
            lengths.append(length.month)
        else:
            raise table.refusal(int(str(position)), f"'{text}' is not a number of months from 1 to 12")
    months = np.array(lengths, dtype=np.int16)[codes]
    months = np.where(months == to_date, down[1], np.where(months == 0, down[2], months))
    return np.where((down[1] == 0) & (months == 12), 0, months)


def _without_days(
    table: Table, given: Sequence[Period], length: int | None, name: str | None
) -> dict[Period, Period]:
    """What each period stands for. Dates stand for years, quarters or months, as their spacing shows."""
    dates = {each: each for each in given if each.day}
    if any(each.may_be_swapped for each in dates) and not all(map(is_month_edge, dates)):
        swapped = {
            each: replace(each, month=each.day, day=each.month) for each in dates if each.may_be_swapped
        }
        dates |= swapped
        if not all(map(is_month_edge, dates.values())):
            cause = "its dates are daily, or may have the day or the month first; give months, as in 2026-03"
            raise AmbiguousError(f"{table.place()}: {cause}")
    days = set(dates.values())
    if len(days) > 2 * len({(each.year, each.month) for each in days}):
        raise AmbiguousError(f"{table.place()}: it has daily or weekly figures; add them up by month")
    if days:
        length = _length(table, days, length, name)
    ends = {each: -(-date.month // (length or 1)) * (length or 1) for each, date in dates.items()}
    meant = {
        each: Period(each.year, *((0, 0) if length == 12 else (end, length or 1)))
        for each, end in ends.items()
    }
    return {each: meant.get(each, each) for each in given}


def _length(table: Table, days: set[Period], named: int | None, name: str | None) -> int:
    """How many months lie between dates."""
    frequencies = {
        text[0].casefold() for c in table.layout.having(Role.FREQUENCY) for text in table.distinct(c)
    }
    months = {each.month for each in days}
    if named is None and len(frequencies) == 1:
        named = _FREQUENCIES.get(frequencies.pop())
    if named and (named < 12 or len(months) == 1):
        return named
    if len({month % 3 for month in months}) > 1:
        return 1
    if len(months) == 1 and len(days) > 1 and months <= {1, 12}:
        return 12
    if len(months) >= _FEWEST_QUARTERS:
        return 3
    if len(days) == 1 and months.isdisjoint({1, 12}):
        return 1
    choices = [("column", f"{name}={period}") for period in ("year", "quarter", "month") if name]
    raise AmbiguousError(f"{table.place()}: its dates may stand for years, quarters or months", choices)
