"""The names of regions and groups, and the columns that every view shares."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from carbon_core.catalogue.datasets import TOTAL
from carbon_core.catalogue.schema import Table
from carbon_core.catalogue.tables import REGIONS
from carbon_core.prepare.places.geography import Geography
from carbon_core.prepare.preparation import Prepared


def regions_table(prepared: Prepared, observed: Sequence[str], geography: Geography) -> pd.DataFrame:
    dataset, groups = prepared.dataset, [*geography.groups, *geography.impossible]
    names = {code: prepared.names.region(code) for code in [*observed, *dataset.region_names, *groups]}
    if TOTAL in geography.groups and TOTAL not in dataset.groups:
        names[TOTAL] = f"Total of {len(geography.groups[TOTAL].spans)} {dataset.definition.region_noun}"
    regions = pd.DataFrame(sorted(names.items()), columns=["region", "region_name"])
    is_group = regions["region"].isin([*groups, *geography.lone_aggregates])
    return REGIONS.conform(regions.assign(dataset=dataset.name, is_group=is_group))


def named(table: Table, frame: pd.DataFrame, dataset: str, regions: pd.DataFrame) -> pd.DataFrame:
    """The frame as its view has it. Only a home has runs, so `run` is left empty."""
    blank = np.ones(len(frame), dtype=bool)
    shared: dict[str, Any] = {
        "dataset": _repeated(dataset, len(frame)),
        "run": pd.arrays.IntegerArray(blank.astype(np.int32), blank),
    }
    if "region" in frame:
        codes, seen = frame["region"].array.factorize()
        # The last entry serves rows that have no region.
        typed = np.array([*seen, None], dtype=object)
        rows = pd.Index(regions["region"]).get_indexer(pd.Index(typed, dtype=object))
        names = np.where(rows < 0, typed, np.array([*regions["region_name"].tolist(), None])[rows])
        name_codes, distinct = pd.factorize(names)
        shared["region_name"] = pd.Categorical.from_codes(name_codes[codes], pd.Index(distinct, dtype=str))
        shared["is_group"] = np.append(regions["is_group"].to_numpy(bool), False)[rows][codes]
    return table.conform(frame.assign(**shared))


def _repeated(text: str, rows: int) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(np.zeros(rows, dtype=np.int8), categories=pd.Index([text], dtype=str))
