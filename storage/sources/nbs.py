"""The National Bureau of Statistics of China: provincial exports and replies of its API."""

import re

import pandas as pd

from storage.parsing.cells import is_note, map_distinct, year_of
from storage.parsing.figures import Request
from storage.parsing.periods import month_of
from storage.parsing.reading import Reading, Source
from storage.parsing.sheet import Sheet, text_of
from storage.parsing.wide import unpivot
from storage.sources.nbs_api import ADDRESS, POLLERS, is_reply, reply_cells
from storage.sources.nbs_figures import DATASET, read_figures
from storage.sources.publisher import Feed, Publisher, names_another_dataset, other_sheets

SOURCE = Source("nbs", "NBS", "National Bureau of Statistics of China", "No open licence; cite the source")

_TITLE = re.compile(r"(数据库|指标|地区|时间)\s*[:：]\s*(.*)")


def read_reply(request: Request) -> Reading | None:
    if not is_reply(request.document.json):
        return None
    cells = pd.DataFrame(reply_cells(request.document.json), columns=["region", "period", "label", "value"])
    return read_figures(request, [cells], SOURCE)


def read_export(request: Request) -> Reading | None:
    sheets = request.document.sheets
    database = _titles(sheets[0]).get("数据库") if sheets else None
    # An export of cities is a table like any other, for the dataset that the user names.
    if database is None or ("分省" not in database and names_another_dataset(request, DATASET)):
        return None
    tables = {sheet: _export_cells(sheet) for sheet in sheets if "数据库" in _titles(sheet)}
    return read_figures(request, tables.values(), SOURCE, other_sheets(request, tables))


def _titles(sheet: Sheet) -> dict[str, str]:
    return {title[1]: title[2] for row in sheet.top[:6] if row and (title := _TITLE.fullmatch(row[0]))}


def _export_cells(sheet: Sheet) -> pd.DataFrame:
    """An export fixes one of indicator, province and period in its title; the other two make the table."""
    titles = _titles(sheet)
    if not re.search("年度|月度", titles["数据库"]):
        raise sheet.refusal(
            0, f"it is an export of {titles['数据库']}; only 分省年度数据 and 分省月度数据 are read"
        )
    header = next((number for number, row in enumerate(sheet.top) if row[:1] in (["地区"], ["指标"])), None)
    if header is None:
        raise sheet.refusal(0, "the export has no header row that starts with 地区 or 指标")
    heads = {column: head for column, head in enumerate(sheet.top[header]) if column and head}
    down, across, fixed = _axes(sheet, header, titles)
    if "月度" in titles["数据库"]:
        for period in heads.values() if across == "period" else [fixed["period"]]:
            if not month_of(period):
                raise sheet.refusal(header, f"'{period}' is not a month, like 2021年10月")
    columns = list(heads)
    cells = sheet.columns(header, [0, *columns])
    cells = cells[(cells[columns] != "").any(axis=1) & ~map_distinct(cells[0], is_note, bool)]
    labels = pd.DataFrame({down: map_distinct(cells[0], text_of), **fixed}, cells.index)
    return unpivot(labels, cells[columns], **{across: list(heads.values())})


def _axes(sheet: Sheet, header: int, titles: dict[str, str]) -> tuple[str, str, dict[str, str]]:
    """What runs down the table, what runs across it, and what the title fixes."""
    down = "region" if sheet.top[header][0] == "地区" else "label"
    if any(year_of(head) or month_of(head) for head in sheet.top[header]):
        across, name, title = (
            ("period", "label", "指标") if down == "region" else ("period", "region", "地区")
        )
    else:
        across, name, title = "label" if down == "region" else "region", "period", "时间"
    if title not in titles:
        raise sheet.refusal(header, f"the title row '{title}：' is missing above the table")
    return down, across, {name: titles[title]}


PUBLISHER = Publisher(
    "nbs",
    version=2,
    sources=(SOURCE,),
    read=lambda request: read_reply(request) or read_export(request),
    feeds=(
        Feed(DATASET, ADDRESS, "National Bureau of Statistics: electricity", is_polled=False, kind="nbs"),
        Feed(
            DATASET,
            ADDRESS,
            "NBS: monthly power, cement, iron and steel",
            is_polled=False,
            kind="nbs-monthly",
            mark="nbs-monthly",
        ),
        Feed(DATASET, ADDRESS, "NBS: population and GDP", is_polled=False, kind="nbs-economy"),
    ),
    pollers=POLLERS,
)
