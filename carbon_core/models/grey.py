"""The grey model GM(1,1), fitted in closed form to many series at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from carbon_core.arrays import Floats

FEWEST_VALUES = 4
GRADES = {0.35: "good", 0.50: "qualified", 0.65: "marginal", np.inf: "unqualified"}
"""By the highest posterior variance ratio that earns each. A grade tells of fit, not of forecast skill."""


@dataclass
class GreyModel:
    """x(k) + a z(k) = b, where z is the mean of two successive running sums of x.

    Each row of X is a series, with NaN for missing values. It is fitted on the unbroken run of positive
    values that ends at its last known one, cut to the newest `window`. A series is held at its last value,
    with a = 0 and no diagnostics, if that run is shorter than four values or its curve is not positive. So
    one that has reached zero stays there, and one with no values gives NaN.

    Learned, one for each series:
        development_coefficient_, grey_input_: a and b. The curve grows by exp(-a) a step.
        last_value_, last_fitted_: the series and its curve at the last known value.
        variance_ratio_: the standard deviation of the residuals over that of the series.
        grade_: that ratio's grade, or None.
        level_ratio_passed_: whether every x(k-1)/x(k) lies within exp(+-2/(n+1)).
    """

    window: int | None = None

    def fit(self, X: Floats) -> Self:
        known = np.isfinite(X)
        step = np.arange(X.shape[1])
        last = np.where(known, step, 0).max(axis=1, keepdims=True)
        first = np.where(~(known & (X > 0)) & (step <= last), step + 1, 0).max(axis=1, keepdims=True)
        if self.window:
            first = np.maximum(first, last + 1 - self.window)
        used, later = (step >= first) & (step <= last), (step > first) & (step <= last)
        x, count = np.where(used, X, 0), used.sum(axis=1)

        # Rows too short to fit divide by zero here, and are replaced below.
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            background = x.cumsum(axis=1) - x / 2
            spread = _centred(background, later)
            a = -(spread * _centred(x, later)).sum(axis=1) / (spread**2).sum(axis=1)
            b = _mean(x, later) + a * _mean(background, later)
            # (1 - exp(-a)) / a tends to 1 as a constant series takes a to 0.
            second = (b - a * (x * (step == first)).sum(axis=1)) * np.where(a == 0, 1, -np.expm1(-a) / a)
            curve = np.where(later, second[:, None] * np.exp(-a[:, None] * (step - first - 1)), x)
            deviation = np.linalg.norm(_centred(x, used), axis=1)
            flat = deviation <= 1e-12 * x.max(axis=1)
            ratio = np.where(flat, 0, np.linalg.norm(_centred(x - curve, used), axis=1) / deviation)
            jump = np.where(later[:, 1:], np.abs(np.diff(np.log(x))), 0).max(axis=1, initial=0)

        fitted = (count >= FEWEST_VALUES) & (second > 0)
        self.last_value_: Floats = np.take_along_axis(X, last, axis=1)[:, 0]
        self.last_fitted_ = np.where(fitted, np.take_along_axis(curve, last, axis=1)[:, 0], self.last_value_)
        self.development_coefficient_ = np.where(fitted, a, 0)
        self.grey_input_ = np.where(fitted, b, self.last_value_)
        self.variance_ratio_ = np.where(fitted, ratio, np.nan)
        self.grade_ = np.array([*GRADES.values(), None])[np.searchsorted(list(GRADES), self.variance_ratio_)]
        self.level_ratio_passed_ = fitted & (jump < 2 / (count + 1))
        return self

    def predict(self, steps: int) -> Floats:
        """The `steps` values after each series' own last known one, along the undamped curve."""
        growth = np.exp(-np.outer(self.development_coefficient_, np.arange(1, steps + 1)))
        return self.last_fitted_[:, None] * growth

    def diagnostics(self) -> dict[str, NDArray[np.generic]]:
        """The fit of each series, under the names that fuel projections publish."""
        names = ("development_coefficient", "grey_input", "variance_ratio", "grade", "level_ratio_passed")
        return {name: getattr(self, f"{name}_") for name in names}


def _mean(values: Floats, used: NDArray[np.bool_]) -> Floats:
    return (values * used).sum(axis=1) / used.sum(axis=1)


def _centred(values: Floats, used: NDArray[np.bool_]) -> Floats:
    return np.where(used, values - _mean(values, used)[:, None], 0)
