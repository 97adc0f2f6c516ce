"""Tests that estimates differ."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, stdtr, stdtrit

from .arrays import Floats
from .intervals import NOT_ESTIMABLE, Interval, critical_z, two_sided_p

# A variance below this is only rounding.
_NO_VARIANCE = 1e-28


class Difference(NamedTuple):
    value: float
    interval: Interval
    statistic: float
    p_value: float


def wald_difference(value: float, variance: float, df: float = math.inf) -> Difference:
    """With its 95% interval and two-sided p, from the normal distribution or Student's."""
    if not variance >= _NO_VARIANCE:
        if value or math.isnan(variance):
            return Difference(value, NOT_ESTIMABLE, math.nan, math.nan)
        return Difference(0.0, (0.0, 0.0), 0.0, 1.0)
    statistic = value / math.sqrt(variance)
    if math.isinf(df):
        critical, p_value = critical_z(0.95), two_sided_p(statistic)
    else:
        critical, p_value = float(stdtrit(df, 0.975)), float(2 * stdtr(df, -abs(statistic)))
    margin = critical * math.sqrt(variance)
    return Difference(value, (value - margin, value + margin), statistic, p_value)


def welch_df(variances: tuple[float, float], sizes: tuple[int, int]) -> float:
    spread = sum(variance**2 / max(n - 1, 1) for variance, n in zip(variances, sizes, strict=True))
    return sum(variances) ** 2 / spread if spread else math.inf


def equality_statistic(estimates: Floats, covariance: Floats) -> tuple[float, int]:
    """The Wald chi-square that all the estimates are equal, and its degrees of freedom."""
    if np.isnan(covariance).any():
        return math.nan, len(estimates) - 1
    contrasts = np.diff(np.eye(len(estimates)), axis=0)
    variances, directions = np.linalg.eigh(contrasts @ covariance @ contrasts.T)
    # Two curves that order everybody alike give a direction with no variance.
    informative = variances > max(1e-10 * variances.max(), _NO_VARIANCE)
    gaps = (contrasts @ estimates @ directions)[informative]
    return float((gaps**2 / variances[informative]).sum()), int(informative.sum())


def mcnemar(gained: int, lost: int, n: int) -> Difference:
    """A difference of paired rates, with the exact McNemar test and Bonett and Price's (2012) interval."""
    p_value = min(2 * float(bdtr(min(gained, lost), gained + lost, 0.5)), 1.0) if gained + lost else 1.0
    up, down = (gained + 1) / (n + 2), (lost + 1) / (n + 2)
    margin = critical_z(0.95) * math.sqrt((up + down - (up - down) ** 2) / (n + 2))
    interval = max(up - down - margin, -1.0), min(up - down + margin, 1.0)
    return Difference((gained - lost) / n, interval, math.nan, p_value)


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) adjustment for testing several things."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(adjusted, 1)
