"""Firth's penalised likelihood, with its tests and profile intervals."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..intervals import Interval, critical_z
from .likelihood import Evaluation, Likelihood, blocks
from .newton import TOLERANCE, Optimum, independence, newton, unit_diagonal

# The penalty's exact curvature costs subjects × coefficients³; past this it is approximated.
_EXACT_CURVATURE_COST = 3e7
# Past this many subjects × coefficients², the likelihood outweighs the penalty and one start is enough.
_SEARCH_COST = 1e6
_SAME_OPTIMUM = 1e-6


def _penalised(likelihood: Likelihood, coefficients: Floats) -> Evaluation:
    if not _is_small(likelihood):
        # After complete separation most subjects are predicted beyond rounding, and add nothing.
        uncertain = likelihood.signs * (coefficients @ likelihood.matrix) < 60
        if 4 * np.count_nonzero(uncertain) < len(uncertain):
            likelihood = likelihood.subset(uncertain)
    plain = likelihood.evaluate(coefficients)
    if plain.information.diagonal().min() < 1e-100 or independence(plain.information) < 1e-14:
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
        odds = np.exp(-np.minimum(np.abs(log_odds), 300))
        variance, tilt = odds / (1 + odds) ** 2, -np.tanh(log_odds / 2)
        weight = variance if likelihood.weights is None else variance * likelihood.weights[block]
        white = whitening @ matrix
        leverage = weight * np.einsum("ij,ij->j", white, white)
        gradient = gradient + matrix @ (leverage * tilt) / 2
        scaled = matrix * np.sqrt(leverage * variance)
        approximate += scaled @ scaled.T
        if exact:
            correction += (matrix * (leverage * (2 * variance - 0.5))) @ matrix.T
            skews += (matrix * (weight * tilt)) @ (white[:, None] * white).reshape(size**2, -1).T
    if exact:
        curvature = approximate + correction + skews @ skews.T / 2
        if curvature.diagonal().min() > 0 and independence(curvature) > 1e-12:
            return Evaluation(deviance, gradient, curvature)
    return Evaluation(deviance, gradient, approximate)


class _Subspace:
    """The coefficients that can be reached from `origin` along the rows of `directions`."""

    def __init__(self, likelihood: Likelihood, origin: Floats, directions: Floats) -> None:
        self.likelihood, self.origin, self.directions = likelihood, origin, directions

    def _restricted(self, full: Evaluation) -> Evaluation:
        free = self.directions
        return Evaluation(full.deviance, free @ full.gradient, free @ full.information @ free.T)

    def plain(self, moves: Floats, _: Floats | None = None) -> Evaluation:
        return self._restricted(self.likelihood.evaluate(self.origin + moves @ self.directions))

    def penalised(self, moves: Floats, _: Floats | None = None) -> Evaluation:
        return self._restricted(_penalised(self.likelihood, self.origin + moves @ self.directions))

    def climb(self, moves: Floats) -> Optimum:
        """The local optimum above `moves`."""
        here = self.penalised(moves)
        best = Optimum(moves, here.deviance, moves, here.information)
        if len(moves) and math.isfinite(here.deviance):
            best = newton(self.penalised, moves, here, tolerance=1e-14 if _is_small(self.likelihood) else TOLERANCE)
        return replace(best, coefficients=self.origin + best.coefficients @ self.directions)

    def other_starts(self) -> Iterator[Floats]:
        """Places along the plain likelihood's way to infinity, from the flattest fit on."""
        matrix = self.likelihood.matrix
        moves: np.ndarray = -np.linalg.lstsq((self.directions @ matrix).T, self.origin @ matrix)[0]
        for steps in (2, 3, 5):
            moves = newton(self.plain, moves, self.plain(moves), most_steps=steps).coefficients
            yield moves
        if len(self.directions) < len(self.origin):
            # Holding a coefficient far out makes more optima. A fixed scatter of starts finds most.
            generator = np.random.default_rng(0)
            for factor in np.geomspace(0.15, 4, 8):
                target = factor * self.origin + generator.normal(size=len(self.origin))
                yield np.linalg.lstsq(self.directions.T, target - self.origin)[0]


def _is_small(likelihood: Likelihood) -> bool:
    return likelihood.matrix.size * len(likelihood.matrix) < _SEARCH_COST


def estimate(likelihood: Likelihood, plain: Optimum, separated: bool) -> Optimum:
    """Firth's estimate, given where the plain fit ended or was heading."""
    if not separated:
        return maximise(likelihood, plain.coefficients, search=False)
    if _is_small(likelihood):
        return maximise(likelihood, likelihood.null_coefficients)
    near = plain.coefficients if plain.approach is None else plain.approach
    # Far out, too few subjects may be left uncertain to determine the penalty.
    while math.isinf((best := maximise(likelihood, near)).deviance) and near.any():
        near = near / 4
    return best


def maximise(likelihood: Likelihood, start: Floats, directions: Floats | None = None, search: bool = True) -> Optimum:
    """The best penalised fit that can be reached from `start` along the rows of `directions`.

    The penalty rewards leaving an outlying subject uncertain, which in a small sample makes optima
    that are only local. A `search` therefore climbs from several starts.
    """
    space = _Subspace(likelihood, start, np.eye(len(start)) if directions is None else directions)
    best = space.climb(np.zeros(len(space.directions)))
    if search and len(space.directions) and _is_small(likelihood):
        for moves in space.other_starts():
            if (other := space.climb(moves)).deviance < best.deviance - _SAME_OPTIMUM:
                best = other
    return best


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
            self._solved[target] = maximise(self._likelihood, start, self._others, search=False)
        return math.sqrt(min(max(self._solved[distance].deviance - self._best.deviance, 0), 1e300))

    def _limit(self, side: int, z: float) -> float:
        from scipy.optimize import brentq

        inner, self._solved = 0.0, {0.0: self._best}
        if not _is_small(self._likelihood):
            # Most of a large sample's profiles are so nearly quadratic that one correction is enough.
            guess = side * z * z / max(self._root_rise(side * z), z / 2)
            if abs(self._root_rise(guess) - z) < 1e-4:
                return self._estimate + guess * z / self._root_rise(guess) * self._std_error
        while True:
            outer = inner + side * z
            while self._root_rise(outer) < z:
                inner, outer = outer, outer * min(1.1 * z / max(self._root_rise(outer), 0.1), 2)
            inner = brentq(lambda at: self._root_rise(at) - z, inner, outer, xtol=1e-7)
            # If the walk followed a local optimum, go on from the better one.
            better = maximise(self._likelihood, self._solved[inner].coefficients, self._others)
            if (
                better.deviance > self._best.deviance + z**2 - 1e-3
                or better.deviance > self._solved[inner].deviance - 1e-3
            ):
                return self._estimate + inner * self._std_error
            self._solved = {inner: better}

    def interval(self, level: float = 0.95) -> Interval:
        return self._limit(-1, critical_z(level)), self._limit(1, critical_z(level))

    def statistic_at_zero(self) -> float:
        start = self._likelihood.null_coefficients @ self._others.T @ self._others
        along_ridge = self._best.coefficients - self._estimate / self._std_error * self._ridge
        start = min(start, along_ridge, key=lambda at: _penalised(self._likelihood, at).deviance)
        return max(maximise(self._likelihood, start, self._others).deviance - self._best.deviance, 0)
