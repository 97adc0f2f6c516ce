"""Ridge and lasso fits, and the choice of their strength by cross-validation.

The objective is glmnet's (Friedman, Hastie and Tibshirani 2010): minus the mean log-likelihood, plus
the strength times Σβ²/2 or Σ|β|, for predictors scaled to unit variance and with a free intercept.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from .likelihood import Likelihood, blocks
from .penalties import Lasso, Ridge
from .training_sets import TrainingSets

Penalty = Literal["lasso", "ridge"]
_PENALTIES: dict[Penalty, type[Lasso | Ridge]] = {"lasso": Lasso, "ridge": Ridge}

# The share of the objective left to gain when we stop. The step that would gain it is still taken.
_EXACT = 1e-13
# With this many subjects per coefficient, the folds' curvatures are nearly the same.
_SHARE_CURVATURE = 200
# A path ends this many strengths past its best, once the total held-out deviance has risen this much.
_PATIENCE, _CLEAR_RISE = 4, 8.0
# As in cv.glmnet, held-out risks stay 1e-5 from 0 and 1, so that one outlier cannot choose the strength.
_SUREST_LOG_ODDS = math.log(1e5 - 1)


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """Descending strengths, each with its fit to all subjects and its mean held-out deviance.

    The deviance is least at `best`. That fit is exact; the others are well within their own noise.
    """

    strengths: Floats
    coefficients: Floats
    deviances: Floats
    best: int


def fit_penalised(likelihood: Likelihood, penalty: Penalty, strength: float) -> Floats:
    """The coefficients, on the scale of the matrix. A constant predictor's is zero."""
    if not 0 < strength < math.inf:
        raise ValueError(f"strength must be a positive number, not {strength!r}.")
    design = _Design(likelihood)
    solver = _Solver(design.everyone, penalty)
    if penalty == "lasso":
        # Coming down in stages keeps the active set small.
        stage = design.largest_gradient
        while (stage := stage / 2) > strength:
            solver.solve(stage, tolerance=1e-2)
    return design.in_original_units(solver.solve(strength, _EXACT))[0]


def tune_penalty(likelihood: Likelihood, penalty: Penalty, folds: Ints) -> PenaltyPath:
    """Cross-validate the strength, given each subject's fold. Each training set is scaled afresh.

    A fold that holds a whole class is not scored, since the rest would have no finite fit.
    """
    design = _Design(likelihood)
    validation = _CrossValidation(design, folds[design.counted])
    solver = _Solver(validation.sets, penalty)
    effective_n = 1 / (design.weights @ design.weights)
    strengths = _strengths(design, penalty)
    fits, deviances, best = [], [], 0
    for index, strength in enumerate(strengths):
        coefficients = solver.solve(strength, tolerance=0.03 / effective_n)
        fits.append(coefficients[0])
        deviances.append(validation.held_out_deviance(coefficients))
        if deviances[index] < deviances[best]:
            best = index
        if index >= best + _PATIENCE and effective_n * (deviances[index] - deviances[best]) > _CLEAR_RISE:
            break
    fits[best] = _Solver(design.everyone, penalty, fits[best][None]).solve(strengths[best], _EXACT)[0]
    return PenaltyPath(strengths[: len(fits)], design.in_original_units(np.array(fits)), np.array(deviances), best)


class _Design:
    """The subjects that have weight and the predictors that vary, standardised as `TrainingSets` needs."""

    def __init__(self, likelihood: Likelihood) -> None:
        if likelihood.offset is not None:
            raise ValueError("A penalised fit takes no offset.")
        weights = np.ones(len(likelihood.is_case)) if likelihood.weights is None else likelihood.weights
        self.counted = weights > 0
        self.is_case = likelihood.is_case[self.counted]
        if self.is_case.all() or not self.is_case.any():
            raise ValueError("A penalised fit needs both cases and controls.")
        self.weights = weights[self.counted] / weights.sum()

        matrix = likelihood.matrix.compress(self.counted, axis=1).astype(float, copy=False)
        ranges = np.ptp(matrix, axis=1)
        ranges[0] = 1
        self._kept = ranges > 0
        self.matrix = matrix if self._kept.all() else matrix[self._kept]
        predictors, ranges = self.matrix[1:], ranges[self._kept][1:]
        self._means = predictors @ self.weights
        predictors -= self._means[:, None]
        predictors /= ranges[:, None]  # So that no choice of units makes the squares overflow.
        spreads = np.sqrt(np.einsum("ij,ij,j->i", predictors, predictors, self.weights))
        predictors /= spreads[:, None]
        self._scales = ranges * spreads

        # At the fit with only an intercept. This is the least strength at which the lasso keeps nothing.
        gradients = predictors @ (self.weights * (self.is_case - self.weights @ self.is_case))
        self.largest_gradient = float(np.abs(gradients).max(initial=1e-6))
        self.matrix *= np.where(self.is_case, 1.0, -1.0)
        self.everyone = TrainingSets(self.matrix, self.weights[None])

    def in_original_units(self, fits: Floats) -> Floats:
        slopes = fits[:, 1:] / self._scales
        coefficients = np.zeros((len(fits), len(self._kept)))
        coefficients[:, self._kept] = np.column_stack([fits[:, 0] - slopes @ self._means, slopes])
        return coefficients


def _strengths(design: _Design, penalty: Penalty) -> Floats:
    """From where glmnet starts to where its lasso ends, evenly spaced on a logarithmic scale."""
    size, n = design.matrix.shape
    lowest = -2 if size > n else -4
    if penalty == "ridge":
        highest, per_decade = 3, 6
    else:
        highest, per_decade = 0, 20 if size > n else 10
    return design.largest_gradient * np.logspace(highest, lowest, (highest - lowest) * per_decade + 1)


class _CrossValidation:
    """The training sets: first all subjects, then those outside each fold."""

    def __init__(self, design: _Design, folds: Ints) -> None:
        self._matrix = design.matrix
        names, folds = np.unique(folds, return_inverse=True)
        usable = np.ones(len(names), dtype=bool)
        for members in (design.is_case, ~design.is_case):
            usable &= np.bincount(folds[members], minlength=len(names)) < np.count_nonzero(members)
        if not usable.any():
            raise ValueError("No fold leaves both cases and controls to train on.")
        weights = design.weights * (folds != np.r_[-1, np.flatnonzero(usable)][:, None])
        weights /= weights.sum(axis=1, keepdims=True)
        self.sets = TrainingSets(design.matrix, weights, len(folds) >= _SHARE_CURVATURE * len(design.matrix))
        self._held_out_of = usable.cumsum()[folds]
        self._scoring_weights = design.weights * usable[folds]
        self._scoring_weights /= self._scoring_weights.sum()

    def held_out_deviance(self, coefficients: Floats) -> float:
        deviance = 0.0
        for block in blocks(self._matrix):
            by_set = coefficients @ self._matrix[:, block]
            log_odds = by_set[self._held_out_of[block], np.arange(by_set.shape[1])]
            odds_against = np.exp(-log_odds.clip(-_SUREST_LOG_ODDS, _SUREST_LOG_ODDS))
            deviance += 2 * float(np.log1p(odds_against) @ self._scoring_weights[block])
        return deviance


class _Solver:
    """Proximal Newton (Lee, Sun and Saunders 2014) for all sets at once, each solve starting from the last."""

    def __init__(self, sets: TrainingSets, penalty: Penalty, start: Floats | None = None) -> None:
        self._penalty = _PENALTIES[penalty](sets)
        if start is None:
            start = np.zeros((len(sets.weights), len(sets.matrix)))
            is_case = sets.matrix[0] > 0
            start[:, 0] = np.log((sets.weights @ is_case) / (sets.weights @ ~is_case))
        self._position = sets.evaluate(start)

    def solve(self, strength: float, tolerance: float) -> Floats:
        """Each set's coefficients, once none has more than `tolerance` times its objective to gain."""
        for steps in range(200):
            here = self._position
            if steps == 4 and here.sets.share_curvature:
                # Convergence this slow means that the sets differ, as rare categories make them.
                here = replace(here, sets=replace(here.sets, share_curvature=False))
            target = self._penalty.newton_target(here, strength)
            step = target - here.coefficients
            penalties = strength * self._penalty.size(here.coefficients)
            gains = np.vecdot(here.gradients, step) + penalties - strength * self._penalty.size(target)
            objectives = here.losses + penalties
            if (gains <= tolerance * objectives).all():
                break
            for _ in range(60):
                moved = here.sets.evaluate(here.coefficients + step)
                worse = moved.losses + strength * self._penalty.size(moved.coefficients) > objectives + 1e-14
                if not worse.any():
                    break
                step[worse] /= 2
            self._position = moved
        return target
