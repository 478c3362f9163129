"""How many misreports the checks catch: `python -m benchmarks.detection [SEED...]`.

For each year, the figures are cut off there and the newest CO2 of a third of the regions is made 10% too
high or too low. Screening, training and review then run with default settings.
"""

import sys

import numpy as np
import pandas as pd

from benchmarks.accuracy import figures
from benchmarks.panels import ESTIMATED_YEARS, PANELS
from carbon_core import analyse
from carbon_core.catalogue.datasets import REMAINDER

MISREPORT = 0.1
CASES = {
    "all of CO2": (".*", ".*co2"),
    "the total only": (".*", "co2"),
    "no fuel use or parts": ("co2|electricity.*|.*generation", "co2"),
}
"""Patterns for the indicators that are known, and for those that are misreported."""


def flagged_regions(known: pd.DataFrame, year: int) -> set[str | None]:
    flags = analyse(known).flags
    return set(flags.loc[(flags["indicator"] == "co2") & (flags["last_year"] == year), "region"])


def detection(
    dataset: str, seed: int, case: str = "all of CO2", *, every_nth_year: int = 1
) -> dict[str, float]:
    """In percent: the misreports that are flagged, and the untouched figures that are."""
    random, every, (given, wrong) = np.random.default_rng(seed), figures(dataset), CASES[case]
    every = every[every["indicator"].str.fullmatch(given) & (every["region"] != REMAINDER)]
    regions, outcomes = np.sort(every["region"].unique()), []
    for year in ESTIMATED_YEARS[dataset][::every_nth_year]:
        chosen = random.choice(regions, len(regions) // 3, replace=False)
        factors = pd.Series(1 + MISREPORT * random.choice([-1, 1], len(chosen)), index=chosen)
        known = every[every["year"] <= year].copy()
        newest = (known["year"] == year) & known["indicator"].str.fullmatch(wrong)
        known.loc[newest, "value"] *= known.loc[newest, "region"].map(factors).fillna(1)
        flagged = flagged_regions(known, year)
        outcomes += [(region in factors, region in flagged) for region in regions]
    rates = 100 * pd.DataFrame(outcomes, columns=["planted", "flagged"]).groupby("planted")["flagged"].mean()
    return {"caught": rates[True], "untouched_flagged": rates[False]}


if __name__ == "__main__":
    rows = {
        (dataset, case, seed): detection(dataset, seed, case)
        for dataset in (*PANELS, "others")
        for case in CASES
        for seed in map(int, sys.argv[1:] or range(5))
    }
    print(pd.DataFrame(rows).T.groupby(level=[0, 1], sort=False).agg(["min", "max"]).round(1).to_string())
