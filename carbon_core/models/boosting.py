"""The LightGBM regressor, and its tuning by augmentation and AILN-PSO."""

from dataclasses import dataclass, fields, replace
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from carbon_core.arrays import Floats
from carbon_core.errors import UserError
from carbon_core.models.augmentation import DENSITY, Rows, augment
from carbon_core.models.swarm import PAPER_BUDGET, Budget, Settings, Space, Tuned, minimise

if TYPE_CHECKING:
    from lightgbm import Booster

# Sized for one region's 10 to 30 rows. A pooled model brings a space of its own.
SPACE: Space = {
    "learning_rate": (0.05, 0.1, 0.2, 0.4),
    "num_leaves": (2, 4, 8, 16),
    "min_data_in_leaf": (1, 2, 3, 5),
    "lambda_l2": (0.0, 0.1, 1.0, 10.0),
}
TREE_PATIENCE = 10
"""A boosting run ends once this many trees in a row have together gained less than `LEAST_GAIN`."""
LEAST_GAIN = 1e-3
_COMMON = {
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
    "max_bin": 63,
    "min_data_in_bin": 1,
    "min_sum_hessian_in_leaf": 1e-9,
    # Lets one binned dataset serve every value of min_data_in_leaf.
    "feature_pre_filter": False,
}


@dataclass
class BoostedTrees(BaseEstimator):
    """LightGBM regression on one thread, with the same outcome each time. Features may be NaN.

    The names are LightGBM's. `objective` is `l2`, `l1` or `huber`, which turns linear at errors of `alpha`.
    """

    n_estimators: int = 200
    learning_rate: float = 0.1
    num_leaves: int = 8
    min_data_in_leaf: int = 2
    lambda_l2: float = 0.0
    objective: str = "l2"
    alpha: float = 0.9
    seed: int = 0

    def fit(self, X: Floats, y: Floats, sample_weight: Floats | None = None) -> Self:
        lightgbm = _import_lightgbm()
        data = lightgbm.Dataset(X, y, weight=sample_weight, params=_COMMON)
        self.booster_: Booster = lightgbm.train(self._native(), data, self.n_estimators)
        return self

    def predict(self, X: Floats) -> Floats:
        return np.asarray(self.booster_.predict(X, num_threads=1)) if len(X) else np.empty(0)

    def _native(self) -> dict[str, Any]:
        return _COMMON | {
            each.name: getattr(self, each.name) for each in fields(self) if each.name != "n_estimators"
        }


def tune_boosted_trees(
    train: Rows,
    validation: Rows,
    *,
    seed: int,
    base: BoostedTrees | None = None,
    space: Space = SPACE,
    budget: Budget = PAPER_BUDGET,
    density: int = DENSITY,
    metric: str = "l2",
) -> Tuned[BoostedTrees]:
    """Augment each side, and find the settings with the lowest weighted validation `metric` (`l2` or `l1`).

    `base` gives the settings that `space` leaves alone, and the most trees allowed. The number of trees is
    not the swarm's to find: one boosting run scores every count. `min_data_in_leaf` counts real rows, so
    that it means the same when the model is fitted on them.
    """
    lightgbm = _import_lightgbm()
    base = replace(base or BoostedTrees(), seed=seed)
    dense, held_out = augment(train, density), augment(validation, density)
    binned = lightgbm.Dataset(dense.X, dense.y, weight=dense.weight, params=_COMMON)
    binned_held_out = binned.create_valid(held_out.X, held_out.y, weight=held_out.weight, params=_COMMON)
    models: dict[tuple[float, ...], BoostedTrees] = {}

    def score(settings: Settings) -> float:
        model = replace(base, **settings)  # type: ignore[arg-type]
        leaf = model.min_data_in_leaf * len(dense) // len(train)
        booster = lightgbm.Booster(model._native() | {"metric": metric, "min_data_in_leaf": leaf}, binned)
        losses = _losses_by_tree(booster.add_valid(binned_held_out, "validation"), model.n_estimators)
        models[tuple(settings.values())] = replace(model, n_estimators=int(np.argmin(losses)) + 1)
        return min(losses)

    search = minimise(lambda swarm: [score(settings) for settings in swarm], space, seed=seed, budget=budget)
    return Tuned(models[tuple(search.best.values())], search)


def _losses_by_tree(booster: "Booster", most: int) -> list[float]:
    losses: list[float] = []
    for _ in range(most):
        exhausted = booster.update()
        losses.append(float(booster.eval_valid()[0][2]))
        if exhausted or (
            len(losses) > TREE_PATIENCE and losses[-1] >= (1 - LEAST_GAIN) * losses[-1 - TREE_PATIENCE]
        ):
            break
    return losses


def _import_lightgbm() -> ModuleType:
    """Imported on first use: it takes most of a second, and needs a library that pip cannot install."""
    try:
        import lightgbm
    except OSError as error:
        raise UserError(
            f"LightGBM needs the OpenMP runtime, which could not be loaded ({error}). Install it with "
            "`apt-get install libgomp1` (Debian, Ubuntu), `dnf install libgomp` (Fedora, RHEL) or "
            "`brew install libomp` (macOS), then run this again."
        ) from error
    return lightgbm
