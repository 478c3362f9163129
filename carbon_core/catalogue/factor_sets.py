"""The sets of emission factors, read from the files in factors/."""

import tomllib
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

from carbon_core.catalogue.indicators import INDICATORS
from carbon_core.errors import UserError

FACTOR_FOLDER = Path(__file__).parent / "factors"
FACTOR_SETS = tuple(sorted(file.stem for file in FACTOR_FOLDER.glob("*.toml")))
FUELS = {name.removesuffix("_consumption"): each for name, each in INDICATORS.items() if each.family}
AGGREGATE_STAND_INS = {"coal": "raw_coal", "oil": "crude_oil", "gas": "natural_gas"}
CO2_PER_CARBON = 44 / 12
# Wide enough for any real fuel, narrow enough to catch MJ for kJ, t C/GJ for t C/TJ or a percentage.
PLAUSIBLE = {
    "calorific_value": (1_000, 150_000, "kJ per kg or m3"),
    "carbon_content": (1, 100, "t C per TJ"),
    "oxidation": (0.1, 1, "a fraction"),
}
_PJ_AT_ONE_KJ = {"t": 1e-9, "m3": 1e-12}

FactorsByFuel = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True)
class Fuel:
    indicator: str
    origin: str
    """The sets that its factors come from, joined by ` + `; `settings` stands for an override."""
    pj_per_unit: tuple[tuple[str, float], ...]
    """The energy in one of each unit that it can be given in."""
    mt_co2_per_pj: float


@dataclass(frozen=True)
class FactorSet:
    """Factors for every fuel. Its repr holds every number."""

    name: str
    fuels: tuple[Fuel, ...]


def factor_set(name: str, overrides: FactorsByFuel = MappingProxyType({})) -> FactorSet:
    """Load a set, completed from those that it borrows from.

    `overrides` replaces `calorific_value`, `carbon_content` or `oxidation` by fuel. The aggregates `coal`,
    `oil` and `gas` follow raw coal, crude oil and natural gas unless they are overridden themselves.
    """
    if name not in FACTOR_SETS:
        raise UserError(f"There is no factor set {name!r}. Choose one of: {', '.join(FACTOR_SETS)}.")
    _check(overrides)
    sets = {each: _read(each)["fuels"] for each in [name, *_read(name)["borrows_from"]]}
    return FactorSet(name, tuple(_fuel(fuel, {"settings": overrides} | sets) for fuel in FUELS))


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((FACTOR_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _fuel(name: str, layers: Mapping[str, FactorsByFuel]) -> Fuel:
    """Take each factor from the first layer that has it."""
    single = AGGREGATE_STAND_INS.get(name, name)
    found = {layer: {**fuels.get(single, {}), **fuels.get(name, {})} for layer, fuels in layers.items()}
    factors = ChainMap(*found.values())
    # An aggregate is served as energy, so its calorific value plays no part in its account.
    used = [key for key in PLAUSIBLE if name == single or key != "calorific_value"]
    lenders = {next(layer for layer in found if key in found[layer]) for key in used}

    kilojoules = {FUELS[single].unit: factors["calorific_value"]}
    if "calorific_value_by_mass" in factors:
        kilojoules["t"] = factors["calorific_value_by_mass"]
    return Fuel(
        indicator=FUELS[name].name,
        origin=" + ".join(layer for layer in layers if layer in lenders),
        pj_per_unit=(("PJ", 1.0), *((unit, kj * _PJ_AT_ONE_KJ[unit]) for unit, kj in kilojoules.items())),
        mt_co2_per_pj=factors["carbon_content"] * factors["oxidation"] * CO2_PER_CARBON / 1000,
    )


def _check(overrides: FactorsByFuel) -> None:
    for fuel, factors in overrides.items():
        if fuel not in FUELS:
            raise UserError(f"There is no fuel {fuel!r} to give factors for. Fuels: {', '.join(FUELS)}.")
        for key, value in factors.items():
            if key not in PLAUSIBLE:
                raise UserError(f"{fuel}.{key} is not a factor. Give any of: {', '.join(PLAUSIBLE)}.")
            low, high, unit = PLAUSIBLE[key]
            if not low <= value <= high:
                raise UserError(f"{fuel}.{key} is {value:g}. Give it as {unit}, from {low:,} to {high:,}.")
