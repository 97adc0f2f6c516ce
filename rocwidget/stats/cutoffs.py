"""The best points of a ranking, by each rule. Each function returns positions, the most sensitive first."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil
from typing import Any

import numpy as np

from .arrays import Ints
from .ranking import Ranking

# Sums of weights that agree to this share of their size are equal but for rounding.
_ROUNDING = 1e-12


def youden(ranking: Ranking) -> Ints:
    gain = ranking.tp[:-1] * ranking.control_total
    gain -= ranking.fp[:-1] * ranking.case_total
    slack = _ROUNDING * ranking.case_total * ranking.control_total if ranking.is_weighted else 0
    return np.flatnonzero(gain >= gain.max() - slack)


def closest(ranking: Ranking) -> Ints:
    cases, controls = ranking.case_total, ranking.control_total
    return _least(ranking, lambda fn, fp, _: (fn * controls) ** 2 + (fp * cases) ** 2)


def least_cost(ranking: Ranking, cost: float, prevalence: float | None) -> Ints:
    """A false negative costs `cost` false positives."""
    weight = _as_typed(cost)
    if prevalence is not None:
        odds = _as_typed(prevalence) / (1 - _as_typed(prevalence))
        weight *= odds * Fraction(ranking.control_total) / Fraction(ranking.case_total)
    return _least(ranking, lambda fn, fp, number: fn * number(weight) + fp)


def at_sensitivity(ranking: Ranking, required: float) -> Ints:
    enough = np.count_nonzero(ranking.tp >= _at_least(required, ranking.case_total))
    fewest_fp = ranking.fp[enough - 1]
    return np.array([np.count_nonzero(ranking.fp > fewest_fp)])


def at_specificity(ranking: Ranking, required: float) -> Ints:
    allowed = ranking.control_total - _at_least(required, ranking.control_total)
    most_tp = ranking.tp[np.count_nonzero(ranking.fp > allowed)]
    return np.array([np.count_nonzero(ranking.tp >= most_tp) - 1])


def _as_typed(number: float) -> Fraction:
    """0.9 as nine tenths, which its binary form is not."""
    return Fraction(str(number))


def _at_least(share: float, total: float) -> float:
    if isinstance(total, int):
        return ceil(_as_typed(share) * total)
    return share * total * (1 - _ROUNDING)


def _least(ranking: Ranking, loss: Callable[[Any, Any, type], Any]) -> Ints:
    """Shortlist in floating point, then decide in exact arithmetic where the counts are whole."""
    fn, fp = ranking.case_total - ranking.tp, ranking.fp
    rough = loss(fn.astype(float), fp.astype(float), float)
    near = np.flatnonzero(rough <= rough.min() * (1 + _ROUNDING))
    if ranking.is_weighted:
        return near
    exact = loss(fn[near].astype(object), fp[near].astype(object), Fraction)
    return near[exact == exact.min()]
