"""From figures as written, in a file or a frame, to figures in known regions and stored units."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import partial

import numpy as np
import pandas as pd

from carbon_core.arrays import first_seen
from carbon_core.catalogue.datasets import BUILT_IN_DATASETS
from carbon_core.catalogue.regions.lookup import Aliases, is_aggregate, resolve_regions
from carbon_core.catalogue.units import UnitError, conversion
from carbon_core.errors import RefusedError

FIGURE_COLUMNS = ["region", "year", "indicator", "value", "unit", "month", "months"]
"""`month` is the last month that a figure covers and `months` how many. Both are 0 for a yearly figure."""
KEY = ["region", "indicator", "year", "month", "months"]
FIRST_YEAR, LAST_YEAR = 1700, 2100
SAME_FIGURE = 1e-9
"""Two values that differ by less than this share are one figure."""
_SIGNIFICANT_DIGITS = 14
_CHUNK_ROWS = 50_000

Place = Callable[[int], str]
"""Says where the row with this index stands, for a message."""


class GivenTwiceError(RefusedError):
    """Two rows give one figure different values."""

    positions: tuple[int, int]


@dataclass(frozen=True)
class Tidied:
    figures: pd.DataFrame
    """`FIGURE_COLUMNS`, with one row per figure and no missing or negative value."""
    set_aside: pd.DataFrame
    """Impossible figures, in the same columns and `reason`."""
    unknown_regions: tuple[str, ...]
    aggregates: tuple[str, ...] = ()
    """Totals and former states, which a built-in dataset skips."""
    positions: np.ndarray = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    """For each of `figures`, the index that it had as written."""


def tidy(
    written: pd.DataFrame,
    *,
    dataset: str,
    aliases: Aliases,
    place: Place,
    arrived: date | None = None,
    known_regions: Iterable[str] = (),
) -> Tidied:
    """Resolve regions, convert units, merge identical rows and set impossible figures aside.

    `written` has `region` and `unit` as text, a known `indicator`, a `year`, and a `value` that is NaN where
    missing. Figures for part of a year also have `month` and `months`. A figure is impossible if it is
    negative, or if its period had not ended on the day that it `arrived`, which is today unless given.
    """
    if written["value"].hasnans:
        written = written[written["value"].notna()]
    codes, names = _distinct(written["region"])
    _check_names(written.index, codes, names, place)
    resolved = resolve_regions(dataset, list(names), aliases, known_regions)
    skipped = sorted(name for name, region in zip(names, resolved, strict=True) if region is None)
    numbers, region_names = pd.factorize(np.array(resolved, dtype=object), sort=True)
    regions = numbers.astype(np.int32)[codes]
    if skipped:
        written, regions = written[regions >= 0], regions[regions >= 0]
    indicators, indicator_names = _distinct(written["indicator"], sort=True)
    years = written["year"].to_numpy(dtype=np.int16)
    month, months = _periods(written, place)
    values, units, unit_names = _converted(written, indicators, (years, month, months), place)

    rows, first, second = _in_order([regions, indicators, years, month, months])
    differ = (units[first] != units[second]) | ~np.isclose(values[first], values[second], SAME_FIGURE, 0)
    if differ.any():
        raise _given_twice(written.iloc[[first[differ][0], second[differ][0]]], dataset, place)

    kinds = [
        pd.CategoricalDtype(pd.Index(each, dtype=str)) for each in (region_names, indicator_names, unit_names)
    ]
    as_region, as_indicator, as_unit = (
        partial(pd.Categorical.from_codes, dtype=kind, validate=False) for kind in kinds
    )

    def frame(rows: np.ndarray) -> pd.DataFrame:
        columns = {
            "region": as_region(regions[rows]),
            "year": years[rows].astype(np.int64),
            "indicator": as_indicator(indicators[rows]),
            "value": values[rows],
            "unit": as_unit(units[rows]),
            "month": month[rows],
            "months": months[rows],
        }
        return pd.DataFrame(columns, copy=False)

    today = arrived or date.today()
    unended = (years > today.year) | ((years == today.year) & ((month == 0) | (month >= today.month)))
    is_impossible = (unended | (values < 0))[rows]
    kept, impossible = rows[~is_impossible] if is_impossible.any() else rows, rows[is_impossible]
    reasons = np.where(unended[impossible], "that period had not ended when it arrived", "it is negative")
    return Tidied(
        frame(kept),
        frame(impossible).assign(reason=reasons),
        unknown_regions=tuple(name for name in skipped if not is_aggregate(dataset, name)),
        aggregates=tuple(name for name in skipped if is_aggregate(dataset, name)),
        positions=written.index.take(kept).to_numpy(),
    )


def period_name(year: int, month: int, months: int) -> str:
    """`2026`, `2026-03`, or `2026-01 to 2026-03`."""
    if not month:
        return str(year)
    return (f"{year}-{month - months + 1:02d} to " if months > 1 else "") + f"{year}-{month:02d}"


def _distinct(cells: pd.Series, *, sort: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's number among the distinct ones, and those. Quick for a categorical."""
    coded = (
        cells.array
        if isinstance(cells.array, pd.Categorical)
        else pd.Categorical.from_codes(*pd.factorize(cells))
    )
    numbers, firsts = first_seen(coded.codes, len(coded.categories))
    ranks, names = pd.factorize(np.asarray(coded.categories, dtype=object)[coded.codes[firsts]], sort=sort)
    # A category that is not in use has the number after the last.
    return np.append(ranks, -1).astype(np.int32)[numbers][coded.codes], names


def _in_order(keys: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first row of each figure, sorted by these keys; and the pairs of rows that give one figure."""
    identity = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        identity *= int(key.max(initial=0)) + 1
        identity += key
    order = np.argsort(identity, kind="stable")
    identity = identity[order]
    repeats = np.flatnonzero(identity[1:] == identity[:-1])
    return np.delete(order, repeats + 1) if len(repeats) else order, order[repeats], order[repeats + 1]


def _check_names(index: pd.Index, codes: np.ndarray, names: np.ndarray, place: Place) -> None:
    for code, name in enumerate(names):
        if not name or (name.count("\n") and any(map(str.isdigit, name))):
            cause = "the region runs over several rows; look for a stray quotation mark"
            raise RefusedError(
                f"{place(index[(codes == code).argmax()])}: {cause if name else 'the region is blank'}"
            )


def _periods(written: pd.DataFrame, place: Place) -> tuple[np.ndarray, np.ndarray]:
    if "month" not in written:
        return np.zeros(len(written), np.int8), np.zeros(len(written), np.int8)
    month, months = (written[name].to_numpy() for name in ("month", "months"))
    if month.dtype.kind != "i" or months.dtype.kind != "i":
        month, months = month.astype(float), months.astype(float)
    possible = (months >= 0) & (months <= month) & (month <= 12) & ((months == 0) == (month == 0))
    possible &= (month == month.round()) & (months == months.round())
    if not possible.all():
        row = int(possible.argmin())
        raise RefusedError(
            f"{place(written.index[row])}: no part of a year covers {months[row]:g} months and ends in month "
            f"{month[row]:g}"
        )
    return month.astype(np.int8), months.astype(np.int8)


def _converted(
    written: pd.DataFrame, indicators: np.ndarray, periods: tuple[np.ndarray, ...], place: Place
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values in stored units, each one's number among those units, and the units."""
    unit_codes, typed_units = _distinct(written["unit"])
    codes = indicators * len(typed_units) + unit_codes
    numbers, firsts = first_seen(codes, codes.max(initial=0) + 1)
    pairs, conversions, names = numbers[codes], [], written["indicator"].array
    for row in firsts:
        try:
            conversions.append(conversion(names[row], typed_units[unit_codes[row]]))
        except UnitError as error:
            raise RefusedError(f"{place(written.index[row])}: {error}") from error
    values = written["value"].to_numpy(dtype=float) + 0.0  # A copy, in which -0.0 is 0.0.
    factors = np.array([float(found.factor) for found in conversions])
    is_daily = np.array([found.is_per_day for found in conversions], dtype=bool)
    scaled = np.flatnonzero(((factors != 1) | is_daily)[pairs])
    for start in range(0, len(scaled), _CHUNK_ROWS):
        rows = scaled[start : start + _CHUNK_ROWS]
        days = (
            np.where(is_daily[pairs[rows]], _days(*(each[rows] for each in periods)), 1)
            if is_daily.any()
            else 1
        )
        values[rows] = _without_float_noise(values[rows] * (factors[pairs[rows]] * days))
    units, unit_names = pd.factorize(np.array([found.unit for found in conversions], dtype=object))
    return values, units.astype(np.int16)[pairs], unit_names


def _days(years: np.ndarray, month: np.ndarray, months: np.ndarray) -> np.ndarray:
    end = (years.astype(int) - 1970) * 12 + np.where(month == 0, 12, month)
    bounds = np.array([end - np.where(month == 0, 12, months), end]).astype("datetime64[M]")
    return np.diff(bounds.astype("datetime64[D]"), axis=0)[0].astype(int)


def _without_float_noise(values: np.ndarray) -> np.ndarray:
    """Makes 6926 x 0.1 the very number that 692.6 is, so that a change of unit revises nothing."""
    exact_powers = 10.0 ** np.arange(23)
    decimals = _SIGNIFICANT_DIGITS - 1 - np.floor(np.log10(np.maximum(np.abs(values), 1e-30)))
    scale = exact_powers.take(decimals.astype(np.int64), mode="clip")
    return np.round(values * scale) / scale


def _given_twice(pair: pd.DataFrame, dataset: str, place: Place) -> GivenTwiceError:
    one, other = (f"{value:.12g} {unit}" for value, unit in pair[["value", "unit"]].to_numpy())
    row, respelt = pair.iloc[0], pair["region"].iloc[1]
    period = period_name(*(int(row.get(name, 0)) for name in ("year", "month", "months")))
    message = (
        f"{place(pair.index[0])} and {place(pair.index[1])}: {row['region']} {period} "
        f"{row['indicator']} is given twice, as {one} and as {other}; keep one"
    )
    if respelt != row["region"] and dataset not in BUILT_IN_DATASETS:
        message += (
            f', or if they are two regions, put aliases = {{ "{respelt}" = "{respelt}" }} in the settings'
        )
    error = GivenTwiceError(message)
    error.positions = (pair.index[0], pair.index[1])
    return error
