"""Firth's penalised likelihood, with its tests and profile intervals."""

import math

import numpy as np
from scipy.special import expit

from ..arrays import Floats
from ..intervals import Interval, critical_z
from .likelihood import Evaluation, Likelihood, blocks
from .newton import Optimum, independence, newton, unit_diagonal

# The penalty's exact curvature costs subjects × coefficients³; past this it is approximated.
_EXACT_CURVATURE_COST = 3e7


def _penalised(likelihood: Likelihood, coefficients: Floats) -> Evaluation:
    plain = likelihood.evaluate(coefficients)
    if independence(plain.information) < 1e-14:
        return Evaluation(math.inf, plain.gradient, plain.information)
    scaled, scale = unit_diagonal(plain.information)
    root = np.linalg.cholesky(scaled)
    whitening = np.linalg.inv(root) * scale
    deviance = plain.deviance - 2 * float(np.log(root.diagonal() / scale).sum())

    size, n = likelihood.matrix.shape
    exact = n * size**3 < _EXACT_CURVATURE_COST
    gradient, approximate = plain.gradient, plain.information.copy()
    correction, skews = np.zeros((size, size)), np.zeros((size, size * size if exact else 0))
    for block in blocks(likelihood.matrix):
        matrix = likelihood.matrix[:, block]
        log_odds = coefficients @ matrix
        probability = expit(log_odds)
        variance = probability * expit(-log_odds)
        weight = variance if likelihood.weights is None else variance * likelihood.weights[block]
        white = whitening @ matrix
        leverage = weight * np.einsum("ij,ij->j", white, white)
        gradient = gradient + matrix @ (leverage * (0.5 - probability))
        approximate += (matrix * (leverage * variance)) @ matrix.T
        if exact:
            correction += (matrix * (leverage * (2 * variance - 0.5))) @ matrix.T
            skews += (matrix * (weight * (1 - 2 * probability))) @ (white[:, None] * white).reshape(size**2, -1).T
    if exact:
        curvature = approximate + correction + skews @ skews.T / 2
        if curvature.diagonal().min() > 0 and independence(curvature) > 1e-12:
            return Evaluation(deviance, gradient, curvature)
    return Evaluation(deviance, gradient, approximate)


def maximise(likelihood: Likelihood, start: Floats, directions: Floats | None = None) -> Optimum:
    """The best penalised fit that can be reached from `start` along the rows of `directions`."""
    free = np.eye(len(start)) if directions is None else directions

    def objective(moves: Floats, _: Floats | None = None) -> Evaluation:
        full = _penalised(likelihood, start + moves @ free)
        return Evaluation(full.deviance, free @ full.gradient, free @ full.information @ free.T)

    origin = np.zeros(len(free))
    at_start = objective(origin)
    if not len(free) or math.isinf(at_start.deviance):
        return Optimum(start, at_start.deviance, origin, at_start.information)
    best = newton(objective, origin, at_start, tolerance=1e-14)
    return Optimum(start + best.coefficients @ free, best.deviance, best.last_step, best.information)


class Profile:
    """The penalised deviance as a function of one linear combination of the coefficients."""

    def __init__(self, likelihood: Likelihood, best: Optimum, covariance: Floats, contrast: Floats) -> None:
        self._likelihood, self._best = likelihood, best
        self._estimate = float(contrast @ best.coefficients)
        self._std_error = math.sqrt(contrast @ covariance @ contrast)
        # One standard error along the ridge of the quadratic approximation.
        self._ridge = covariance @ contrast / self._std_error
        self._others = np.linalg.svd(contrast[None])[2][1:]
        self._solved = {0.0: best}

    def _root_rise(self, distance: float) -> float:
        """The root of the rise in deviance, `distance` standard errors from the estimate."""
        while distance not in self._solved:
            # Walk out from the nearest solution, in strides short enough not to saturate the fit.
            nearest = min(self._solved, key=lambda solved: abs(solved - distance))
            stride = max(2.5, abs(nearest))
            target = (
                distance if abs(distance - nearest) <= stride else nearest + math.copysign(stride, distance - nearest)
            )
            start = self._solved[nearest].coefficients + (target - nearest) * self._ridge
            self._solved[target] = maximise(self._likelihood, start, self._others)
        return math.sqrt(min(max(self._solved[distance].deviance - self._best.deviance, 0), 1e300))

    def interval(self, level: float = 0.95) -> Interval:
        from scipy.optimize import brentq

        z = critical_z(level)

        def limit(side: int) -> float:
            inner, outer = 0.0, side * z
            while self._root_rise(outer) < z:
                inner, outer = outer, outer * min(1.1 * z / max(self._root_rise(outer), 0.1), 2)
            distance = brentq(lambda at: self._root_rise(at) - z, inner, outer, xtol=1e-7)
            return self._estimate + distance * self._std_error

        return limit(-1), limit(1)

    def statistic_at_zero(self) -> float:
        start = self._likelihood.null_coefficients @ self._others.T @ self._others
        return max(maximise(self._likelihood, start, self._others).deviance - self._best.deviance, 0)
