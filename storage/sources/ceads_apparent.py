"""CEADs' apparent emissions: a sheet per year, a column per province.

They come from fuel supply, not from sectors' use, so they make a dataset of their own.
"""

import pandas as pd

from carbon_core.catalogue.spellings import key_of
from storage.parsing.cells import year_of
from storage.parsing.figures import Request, assemble
from storage.parsing.numbers import parse_numbers
from storage.parsing.reading import Reading, Source
from storage.parsing.sheet import Sheet
from storage.parsing.tables.prose import label_meaning
from storage.sources.ceads import CREDIT, LICENCE
from storage.sources.publisher import Publisher, other_sheets

SOURCE = Source("ceads-apparent", "CEADs' apparent emissions", CREDIT, LICENCE)
_TOTAL = "Total apparent CO2 emissions"
_ROWS = {
    _TOTAL: "co2",
    "Raw coal total": "coal_co2",
    "Crude oil total": "oil_co2",
    "Natural gas total": "gas_co2",
    "Cement": "cement_co2",
}


def read(request: Request) -> Reading | None:
    document = request.document
    if document.delimiter or not any(map(_is_inventory, document.sheets[:4])):
        return None
    sheets = [sheet for sheet in document.sheets if year_of(sheet.name) or _is_inventory(sheet)]
    cells = [cell for sheet in sheets for cell in _cells(sheet)]
    written = pd.DataFrame(
        cells, columns=["position", "region", "year", "indicator", "value", "unit"], dtype=object
    ).set_index("position")
    written["value"] = parse_numbers(document, written["value"])
    left_out = other_sheets(request, sheets, "it is no year's inventory")
    return assemble(
        request, written, source=SOURCE, dataset="china-apparent", edition=document.saved, left_out=left_out
    )


def _is_inventory(sheet: Sheet) -> bool:
    labels = {key_of(label_meaning(cell).name) for row in sheet.top[:15] for cell in row[:3]}
    return sum(key_of(name) in labels for name in _ROWS) >= 3


def _cells(sheet: Sheet) -> list[tuple[object, ...]]:
    year = year_of(sheet.name)
    header = next((number for number, row in enumerate(sheet.top) if "items" in map(key_of, row)), None)
    if year is None or header is None:
        raise sheet.refusal(0, "a sheet needs a year for its name, and the provinces to the right of 'Items'")
    items = list(map(key_of, sheet.top[header])).index("items")
    # The total's label stands one column to the left of the others.
    labels = [label_meaning(row[items] or row[items - 1]) for row in sheet.top]
    numbers = sheet.find_rows(header, [label.name for label in labels], list(_ROWS))
    grid, unit = list(sheet.rows()), "".join(labels[numbers[0]].units)
    return [
        (sheet.start + number, province, year, indicator, grid[number][column], unit)
        for number, indicator in zip(numbers, _ROWS.values(), strict=True)
        for column, province in enumerate(sheet.top[header])
        if column > items and province
    ]


PUBLISHER = Publisher("ceads-apparent", 1, (SOURCE,), read)
