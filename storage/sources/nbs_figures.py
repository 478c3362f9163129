"""From the labels and periods that NBS and its yearbooks print to figures."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from carbon_core.catalogue.indicators import INDICATORS, Role
from carbon_core.catalogue.spellings import find_indicator
from carbon_core.catalogue.units import normalise
from storage.parsing.cells import map_distinct
from storage.parsing.document import Document
from storage.parsing.figures import Request, assemble
from storage.parsing.numbers import parse_numbers, parse_years, years_and_months
from storage.parsing.reading import Reading, Source

DATASET = "china"
# Official fuel use is left out: it includes the feed of coke ovens and refineries, which is not burnt.
_ROLES = (Role.ELECTRICITY, Role.INDUSTRY, Role.ECONOMY)
_LABEL = re.compile(
    r"([^(]*?)_?(当月值|当期值|本月值|累计值|)(?:\((?:当年价格?|现价|年末)\))?(?:\((?:单位:)?(.*)\))?"
)
_LONGEST_LABEL = 200
_GDP_NOTES = {
    "gdp_current_prices": "地区生产总值 is at current prices, so it is no `gdp` on its own: that also takes "
    "地区生产总值指数 (上年=100), from this file or another, loaded before or after it",
    "gdp_yearly_index": "地区生产总值指数 gives growth only, so it is no `gdp` on its own: that also takes "
    "地区生产总值, from this file or another, loaded before or after it",
}


@dataclass(frozen=True)
class OfficialLabel:
    name: str
    indicator: str | None
    unit: str
    form: str
    """Of a monthly figure: 累计值 for the year to date, or a word for the month alone."""


def read_official_label(text: str) -> OfficialLabel:
    """Reads the likes of `火力发电量_累计值(亿千瓦小时)` and `地区生产总值（当年价）（亿元）`."""
    text = "".join(normalise(text[:_LONGEST_LABEL]).split())
    name, form, unit = match.groups("") if (match := _LABEL.fullmatch(text)) else (text, "", "")
    if name == "地区生产总值指数" and unit.startswith("上年=100"):
        return OfficialLabel(name, "gdp_yearly_index", INDICATORS["gdp_yearly_index"].unit, form)
    # A further bracket, such as (不变价) or (规模以上), makes it another series.
    indicator = (
        None if "(" in unit else "gdp_current_prices" if name == "地区生产总值" else find_indicator(name)
    )
    return OfficialLabel(name, indicator, unit, form)


def read_figures(
    request: Request, tables: Iterable[pd.DataFrame], source: Source, left_out: Iterable[str] = ()
) -> Reading:
    """Reads cells by `region`, `period`, `label` and `value`."""
    cells = pd.concat(tables)
    labels = {text: read_official_label(text) for text in cells["label"].unique()}
    used = {
        text: label
        for text, label in labels.items()
        if label.indicator and INDICATORS[label.indicator].role in _ROLES
    }
    cells = cells[cells["label"].isin(used).to_numpy()]
    year, month, months = _periods(request.document, cells, used)
    value = parse_numbers(request.document, cells["value"])
    # China publishes no January, and no February on its own; some exports show those as 0.
    value[(value == 0) & (months == 1) & (month <= 2)] = np.nan
    written = cells[["region"]].assign(
        year=year,
        month=month,
        months=months,
        indicator=map_distinct(cells["label"], lambda text: used[text].indicator),
        value=value,
        unit=map_distinct(cells["label"], lambda text: used[text].unit),
    )
    halves = _GDP_NOTES.keys() & {label.indicator for label in used.values()}
    return assemble(
        request,
        written,
        source=source,
        dataset=DATASET,
        unused=[label.name for text, label in labels.items() if text not in used],
        left_out=[*left_out, *(_GDP_NOTES[half] for half in halves if len(halves) == 1)],
    )


def _periods(
    document: Document, cells: pd.DataFrame, labels: dict[str, OfficialLabel]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    year, month = years_and_months(cells["period"])
    year[month == 0] = parse_years(document, cells["period"][month == 0])
    form = map_distinct(cells["label"], lambda text: labels[text].form)
    if (unclear := (month > 0) & (form == "")).any():
        label = cells["label"].iloc[int(unclear.argmax())]
        cause = (
            f"'{label}' does not say whether it is the month's figure (当期值) or the year to date (累计值)"
        )
        raise document.refusal(cells.index[unclear][0], cause)
    months = np.where(form == "累计值", month, np.minimum(month, 1))
    return year, month, months
