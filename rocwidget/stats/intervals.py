"""Confidence intervals for counts and for normal estimates."""

import math

import numpy as np
from scipy.special import betaincinv, ndtr, ndtri

from .arrays import Floats

Interval = tuple[float, float]
NOT_ESTIMABLE = (math.nan, math.nan)


def tail(level: float) -> float:
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    return (1 - level) / 2


def critical_z(level: float) -> float:
    return -float(ndtri(tail(level)))


def two_sided_p(z: float) -> float:
    return float(2 * ndtr(-abs(z)))


def normal_interval(estimate: float, std_error: float, level: float = 0.95) -> Interval:
    margin = critical_z(level) * std_error
    return estimate - margin, estimate + margin


def percentile_interval(resampled: Floats, level: float = 0.95) -> Interval:
    low, high = np.quantile(resampled, [tail(level), 1 - tail(level)])
    return float(low), float(high)


def ratio(top: float, bottom: float) -> float:
    if bottom:
        return top / bottom
    return math.inf if top else math.nan


def clopper_pearson(hits: int, trials: int, level: float) -> Interval:
    if not trials:
        return NOT_ESTIMABLE
    low = betaincinv(hits, trials - hits + 1, tail(level)) if hits else 0.0
    high = betaincinv(hits + 1, trials - hits, 1 - tail(level)) if hits < trials else 1.0
    return float(low), float(high)


def rate_ratio_interval(hits: int, trials: int, other_hits: int, other_trials: int, level: float) -> Interval:
    """The log-method interval for the ratio of two independent proportions."""
    variance = 1 / hits - 1 / trials + 1 / other_hits - 1 / other_trials if hits and other_hits else 0
    if variance <= 0:
        return NOT_ESTIMABLE
    low, high = normal_interval(math.log(hits / trials * other_trials / other_hits), math.sqrt(variance), level)
    return math.exp(low), math.exp(high)
