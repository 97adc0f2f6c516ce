"""Heterogeneity and pooling of estimates from independent centres."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, stdtrit

from .arrays import Floats
from .intervals import NOT_ESTIMABLE, Interval


class Pooled(NamedTuple):
    estimate: float
    interval: Interval
    prediction_interval: Interval


def _weighted_spread(estimates: Floats, variances: Floats) -> tuple[float, float]:
    """The inverse-variance mean, and Cochran's Q about it."""
    mean = float(np.average(estimates, weights=1 / variances))
    return mean, float(((estimates - mean) ** 2 / variances).sum())


def heterogeneity_p_value(estimates: Floats, variances: Floats) -> float:
    """Cochran's Q test; NaN with fewer than two estimates."""
    if len(estimates) < 2:
        return math.nan
    return float(chdtrc(len(estimates) - 1, _weighted_spread(estimates, variances)[1]))


def random_effects(estimates: Floats, variances: Floats) -> Pooled:
    """Paule and Mandel's pooled estimate of three or more, with Hartung and Knapp's 95% interval.

    Their scale factor is kept at 1 or more, or the interval would collapse when the centres agree.
    From five estimates there is also an interval for the next centre.
    """
    from scipy.optimize import brentq

    df = len(estimates) - 1

    def excess(between: float) -> float:
        return _weighted_spread(estimates, variances + between)[1] - df

    between = float(brentq(excess, 0, 2 * estimates.var(ddof=1))) if excess(0) > 0 else 0.0
    mean, spread = _weighted_spread(estimates, variances + between)
    variance = max(spread / df, 1) / float(np.sum(1 / (variances + between)))
    margin = float(stdtrit(df, 0.975)) * math.sqrt(variance)
    reach = float(stdtrit(df - 1, 0.975)) * math.sqrt(variance + between)
    prediction = (mean - reach, mean + reach) if len(estimates) >= 5 else NOT_ESTIMABLE
    return Pooled(mean, (mean - margin, mean + margin), prediction)
