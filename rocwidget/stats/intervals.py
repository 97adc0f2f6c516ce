"""Confidence intervals for counts and for normal estimates."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, expit, logit, ndtr, ndtri

from .arrays import Floats

Interval = tuple[float, float]
NOT_ESTIMABLE = (math.nan, math.nan)


class Share(NamedTuple):
    """A proportion, as so many `hits` in so many independent `trials`."""

    hits: float
    trials: float

    @property
    def rate(self) -> float:
        return self.hits / self.trials if self.trials else math.nan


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


def logit_interval(estimate: float, std_error: float, level: float = 0.95) -> Interval:
    """The normal interval of a value between 0 and 1, taken on the logit scale."""
    low, high = expit(normal_interval(logit(estimate), std_error / (estimate * (1 - estimate)), level))
    return float(low), float(high)


def percentile_interval(resampled: Floats, level: float = 0.95) -> Interval:
    low, high = np.quantile(resampled, [tail(level), 1 - tail(level)])
    return float(low), float(high)


def ratio(top: float, bottom: float) -> float:
    if bottom:
        return top / bottom
    return math.inf if top else math.nan


def clopper_pearson(share: Share, level: float = 0.95) -> Interval:
    hits, trials = share
    if not trials > 0:
        return NOT_ESTIMABLE
    low = betaincinv(hits, trials - hits + 1, tail(level)) if hits else 0.0
    high = betaincinv(hits + 1, trials - hits, 1 - tail(level)) if hits < trials else 1.0
    return float(low), float(high)


def ratio_interval(top: Share, bottom: Share, level: float = 0.95) -> Interval:
    """For the ratio of two independent proportions: the log method, or the score method where that fails."""
    if not (top.hits > 0 or bottom.hits > 0):
        return NOT_ESTIMABLE
    if needs_score_method(top, bottom):
        return _score_limit(top, bottom, level), ratio(1, _score_limit(bottom, top, level))
    variance = 1 / top.hits - 1 / top.trials + 1 / bottom.hits - 1 / bottom.trials
    low, high = normal_interval(math.log(top.rate / bottom.rate), math.sqrt(variance), level)
    return math.exp(low), math.exp(high)


def needs_score_method(top: Share, bottom: Share) -> bool:
    """The log method has no variance at a rate of 0, and too little at a rate of 1."""
    return top.rate in (0, 1) or bottom.rate in (0, 1)


def _score_limit(top: Share, bottom: Share, level: float) -> float:
    """The lower limit of Koopman's (1984) score interval."""
    from scipy.optimize import brentq

    def excess(log_ratio: float) -> float:
        # The likeliest pair of rates with this ratio solves a quadratic.
        factor, hits, trials = math.exp(log_ratio), top.hits + bottom.hits, top.trials + bottom.trials
        linear = factor * (top.trials + bottom.hits) + top.hits + bottom.trials
        lower = 2 * hits / (linear + math.sqrt(max(linear**2 - 4 * factor * trials * hits, 0)))
        upper = min(factor * lower, 1)
        variance = upper * (1 - upper) / top.trials + factor**2 * lower * max(1 - lower, 0) / bottom.trials
        return top.rate - factor * bottom.rate - critical_z(level) * math.sqrt(variance)

    if not top.hits:
        return 0.0
    highest = math.log(top.rate / bottom.rate) - 1e-12 if bottom.hits else 40.0
    return math.exp(brentq(excess, -40, highest))
