"""Small files that the storage, flow and command tests share."""

import pandas as pd

from carbon_core.catalogue.indicators import INDICATORS
from carbon_core.evaluation.simulation import simulate_panel

COLUMNS = ["region", "year", "indicator", "value", "unit"]
ODD_NAME = "<b>河北</b> *|"


def series(region, indicator, first_year, values, unit=None):
    unit = unit or INDICATORS[indicator].unit
    return [
        (region, first_year + at, indicator, value, unit)
        for at, value in enumerate(values)
        if value is not None
    ]


def frame(*rows):
    return pd.DataFrame([row for group in rows for row in group], columns=COLUMNS)


def own_file(path, *rows):
    frame(*rows).to_csv(path, index=False)
    return path


def owid_co2_file(path, first_year, **values_by_code):
    """In the layout of Our World in Data's CO2 file."""
    names = {"FRA": "France", "DEU": "Germany", "NAM": "Namibia"}
    rows = [
        {"iso_code": code, "country": names[code], "year": first_year + at, "co2": value}
        for code, values in values_by_code.items()
        for at, value in enumerate(values)
    ]
    parts = [
        "coal_co2",
        "oil_co2",
        "gas_co2",
        "cement_co2",
        "flaring_co2",
        "other_industry_co2",
        "co2_per_capita",
    ]
    pd.DataFrame(rows).reindex(columns=["iso_code", "country", "year", "co2", *parts]).to_csv(
        path, index=False
    )
    return path


def small_panel(regions=3, seed=1):
    """Twelve years of regions called A, B, C...; CO2 ends in 2022 and electricity in 2024."""
    panel = simulate_panel(regions, seed=seed).astype({"region": str, "indicator": str, "unit": str})
    letters = dict(zip(sorted(panel["region"].unique()), "ABCDEFGHIJKLMNOP", strict=False))
    return panel[panel["year"] > 2012].assign(region=lambda rows: rows["region"].map(letters))


def panel_file(path, panel=None):
    (small_panel() if panel is None else panel).to_csv(path, index=False)
    return path
