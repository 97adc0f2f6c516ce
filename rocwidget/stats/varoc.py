"""Tail means: how far apart cases and controls lie beyond each threshold."""

import numpy as np

from .arrays import Floats
from .ranking import Ranking


def tail_means(values: Floats, at_or_above: np.ndarray) -> Floats:
    """One class's mean at or above each of the ascending values; past its maximum, that maximum."""
    means = np.empty(len(at_or_above))
    filled = int(np.count_nonzero(at_or_above))
    sums = means[:filled]
    np.subtract(at_or_above[:filled], at_or_above[1 : filled + 1], out=sums)
    sums *= values[:filled]
    np.cumsum(sums[::-1], out=sums[::-1])
    sums /= at_or_above[:filled]
    means[filled:] = values[filled - 1]
    return means


def tail_mean_differences(values: Floats, ranking: Ranking) -> Floats:
    """`values` are the ranking's scores, on the scale of the means."""
    differences = tail_means(values, ranking.tp)
    differences -= tail_means(values, ranking.fp)
    differences[np.abs(differences) < rounding(values)] = 0
    return differences


def integral(differences: Floats, values: Floats, ranking: Ranking) -> float:
    """The tail mean difference, integrated over the false-positive fraction."""
    total = float(np.einsum("i,i", differences[1:], ranking.controls)) / ranking.control_total
    return total if abs(total) >= rounding(values) else 0.0


def rounding(values: Floats) -> float:
    """Means of the ascending `values` that differ by less than this are equal."""
    return 1e-14 * float(max(abs(values[0]), abs(values[-1])))
