"""Variances over independent groups of weighted rows."""

import math

import numpy as np
from scipy.special import fdtrc, stdtrit

from .arrays import Floats, Ints, Mask
from .intervals import Share


def group_sums(values: Floats, groups: Ints | None) -> Floats:
    """Each row of `values`, summed within the groups. Without groups, each subject is its own."""
    if groups is None:
        return values
    steps = np.diff(groups, prepend=-1)
    if len(groups) and steps.min() >= 0 and steps.max() == 1:
        # Each group's rows stand together, as they usually do, and runs are several times quicker to sum.
        return np.add.reduceat(values, np.flatnonzero(steps), axis=1, dtype=float)
    return np.array([np.bincount(groups, row) for row in values])


def count_groups(members: Mask, groups: Ints | None) -> int:
    """How many groups hold any of the `members`."""
    return int(np.count_nonzero(members if groups is None else np.bincount(groups, members)))


def small_sample_factor(n_groups: int) -> float:
    return n_groups / (n_groups - 1) if n_groups > 1 else math.nan


def variance_of_sum(influence: Floats, groups: Ints | None) -> float:
    """The variance of an estimate, from each subject's centred contribution to it."""
    (sums,) = group_sums(influence[None], groups)
    return float(sums @ sums) * small_sample_factor(len(sums))


def effective_size(weights: Floats, groups: Ints | None) -> float:
    """Kish's effective number of independent subjects."""
    (sums,) = group_sums(weights[None], groups)
    return float(sums.sum() ** 2 / (sums @ sums)) if sums.any() else 0.0


def effective_share(hits: Mask, weights: Floats, groups: Ints | None) -> Share:
    """A weighted rate as the binomial count that would be as precise (Korn and Graubard 1998).

    Subjects outside the rate's denominator have a weight of 0.
    """
    total, counted = float(weights.sum()), weights > 0
    if not total:
        return Share(0, 0)
    rate = float(weights.compress(hits).sum()) / total if not hits[counted].all() else 1.0
    variance = variance_of_sum(weights * (hits - rate) / total, groups)
    n_groups = count_groups(counted, groups)
    if n_groups < 2 or not variance > 1e-20:
        size = effective_size(weights, groups)
    else:
        lost_freedom = stdtrit(np.count_nonzero(counted) - 1, 0.975) / stdtrit(n_groups - 1, 0.975)
        size = rate * (1 - rate) / variance * float(lost_freedom) ** 2
    return Share(rate * size, size)


def wald_p_value(statistic: float, df: int, n_groups: int) -> float:
    """A Wald chi-square from few groups, referred to the F distribution; NaN if they are too few."""
    if df >= n_groups:
        return math.nan
    return float(fdtrc(df, n_groups - df, statistic * (n_groups - df) / (df * (n_groups - 1))))
