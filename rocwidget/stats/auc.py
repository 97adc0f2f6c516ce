"""Inference for the area under the curve: DeLong, Newcombe and Mann-Whitney."""

import math

import numpy as np
from scipy.special import stdtr, stdtrit

from .arrays import Floats
from .intervals import NOT_ESTIMABLE, Interval, critical_z, normal_interval, tail, two_sided_p
from .ranking import Ranking
from .scores import Scores


def _deviations(others_above: np.ndarray, mean_share: float) -> Floats:
    """At each score: the share of the other class that lies above, ties half, less its mean."""
    shares = np.add(others_above[:-1], others_above[1:], dtype=np.float64)
    shares *= 0.5 / others_above[0]
    shares -= mean_share
    return shares


def _variance_of_mean(sum_of_squares: float, n: int) -> float:
    return float(sum_of_squares) / (n * (n - 1)) if n > 1 else math.nan


def delong_variance(ranking: Ranking) -> float:
    def part(others_above: np.ndarray, mean_share: float, counts: np.ndarray, n: int) -> float:
        squares = _deviations(others_above, mean_share)
        squares *= squares
        squares *= counts
        return _variance_of_mean(squares.sum(), n)

    of_controls = part(ranking.tp, ranking.auc, ranking.controls, ranking.n_controls)
    return of_controls + part(ranking.fp, 1 - ranking.auc, ranking.cases, ranking.n_cases)


def delong_interval(auc: float, variance: float, level: float) -> Interval:
    low, high = normal_interval(auc, math.sqrt(variance), level)
    return NOT_ESTIMABLE if math.isnan(variance) else (max(low, 0.0), min(high, 1.0))


def newcombe_interval(ranking: Ranking, level: float) -> Interval:
    """The score interval (Newcombe's method 5) for an AUC of exactly 0 or 1."""
    from scipy.optimize import brentq

    pairs = ranking.n_cases * ranking.n_controls
    mean_size = (ranking.n_cases + ranking.n_controls) / 2

    def excess(gap: float) -> float:
        # gap² = z² variance(gap), divided through by gap to remove the trivial root.
        dependence = 1 + (mean_size - 1) * (gap / (1 + gap) + (1 - gap) / (2 - gap))
        return gap - critical_z(level) ** 2 * (1 - gap) * dependence / pairs

    gap = float(brentq(excess, 0, 1))
    return (1 - gap, 1.0) if ranking.auc else (0.0, gap)


def mann_whitney_p(ranking: Ranking) -> float:
    """Two-sided, with tie and continuity corrections."""
    if len(ranking.scores) == 1:
        return 1.0
    pairs, n = ranking.n_cases * ranking.n_controls, ranking.n_cases + ranking.n_controls
    tied = (ranking.cases + ranking.controls).astype(float)
    variance = pairs / 12 * (n + 1 - (tied @ (tied * tied) - n) / (n * (n - 1)))
    return two_sided_p(max(abs(ranking.auc - 0.5) * pairs - 0.5, 0) / math.sqrt(variance))


def paired_variance(first: Scores, second: Scores, order: np.ndarray) -> float:
    """DeLong's variance of a difference, where `second`'s subjects in `order` are `first`'s."""

    def by_subject(scores: Scores) -> Floats:
        ranking = scores.ranking
        at = ranking.locate(scores.values)
        as_case, as_control = _deviations(ranking.fp, 1 - ranking.auc), _deviations(ranking.tp, ranking.auc)
        return np.where(scores.is_case, as_case[at], as_control[at])

    gaps = by_subject(first) - by_subject(second)[order]
    classes = gaps.compress(first.is_case), gaps.compress(~first.is_case)
    return sum(_variance_of_mean(part @ part, len(part)) for part in classes)


def unpaired_variance(first: Ranking, second: Ranking) -> tuple[float, float]:
    """The variance of a difference between two samples, and its Welch degrees of freedom."""
    parts = [(delong_variance(one), one.n_cases + one.n_controls) for one in (first, second)]
    variance = sum(part for part, _ in parts)
    return variance, variance**2 / sum(part**2 / (n - 1) for part, n in parts) if variance else math.inf


def difference_test(difference: float, variance: float, df: float) -> tuple[float, float, Interval]:
    """The statistic, its two-sided p, and the 95% interval of the difference."""
    if variance < 1e-28:
        return (math.nan, math.nan, NOT_ESTIMABLE) if difference else (0.0, 1.0, (0.0, 0.0))
    z = difference / math.sqrt(variance)
    margin = -float(stdtrit(min(df, 1e12), tail(0.95))) * math.sqrt(variance)
    p = two_sided_p(z) if math.isinf(df) else float(2 * stdtr(df, -abs(z)))
    return z, p, (difference - margin, difference + margin)
