"""The lasso and ridge penalties, each with its Newton step for several training sets at once."""

from functools import cached_property

import numpy as np

from ..arrays import Floats, Mask
from ..cancellation import checkpoint
from .training_sets import Position, TrainingSets

# Duplicated predictors make the curvature singular. Damping shortens a step but leaves the optimum.
_DAMPING = 1e-10
# A gradient must pass the lasso's threshold by more than rounding for its coefficient to leave zero.
_MARGIN = 1 + 1e-9
# Up to this many coefficients, choosing those that may move costs more than it saves.
_FEW = 24


class Ridge:
    """Half the sum of the squared standardised coefficients."""

    def __init__(self, sets: TrainingSets) -> None:
        self._matrix = sets.matrix
        self._factors = sets.scales**2

    def size(self, coefficients: Floats) -> Floats:
        return np.vecdot(self._factors, coefficients**2) / 2

    def newton_target(self, position: Position, strength: float) -> Floats:
        """The coefficients that minimise the penalty plus the loss's quadratic approximation."""
        gradients = position.gradients - strength * self._factors * position.coefficients
        if len(self._matrix) > self._matrix.shape[1]:
            return position.coefficients + self._step_by_subjects(position.variances(), gradients, strength)
        curvature = _damped(position.information)
        _diagonals(curvature)[:] += strength * self._factors
        return position.coefficients + _solve(curvature, gradients)

    @cached_property
    def _kernels(self) -> Floats:
        """For each set, the inner products of the subjects' standardised predictors."""
        predictors = self._matrix[1:]
        standardised = (predictors / np.sqrt(factors[1:, None]) for factors in self._factors)
        return np.array([matrix.T @ matrix for matrix in standardised])

    def _step_by_subjects(self, variances: Floats, gradients: Floats, strength: float) -> Floats:
        """The same step from an equation per subject, for when they are fewer than the coefficients.

        The unknowns are the falls in the subjects' weighted residuals, then the intercept's step.
        """
        intercept, predictors = self._matrix[0], self._matrix[1:]
        count, n = variances.shape
        stiffness = strength * self._factors[:, 1:]
        system = np.zeros((count, n + 1, n + 1))
        np.multiply(self._kernels, variances[:, :, None] / strength, out=system[:, :n, :n])
        _diagonals(system)[:, :n] += 1
        system[:, :n, n] = -variances * intercept
        system[:, n, :n] = intercept
        unopposed = (gradients[:, 1:] / stiffness) @ predictors
        unknowns = _solve(system, np.column_stack([variances * unopposed, gradients[:, 0]]))
        slopes = (gradients[:, 1:] - unknowns[:, :n] @ predictors.T) / stiffness
        return np.column_stack([unknowns[:, n], slopes])


class Lasso:
    """The sum of the absolute standardised coefficients."""

    def __init__(self, sets: TrainingSets) -> None:
        self._factors = sets.scales

    def size(self, coefficients: Floats) -> Floats:
        return np.vecdot(self._factors, np.abs(coefficients))

    def newton_target(self, position: Position, strength: float) -> Floats:
        """The coefficients that minimise the penalty plus the loss's quadratic approximation."""
        start, gradients, thresholds = position.coefficients, position.gradients, strength * self._factors
        if start.shape[1] <= _FEW or position.sets.share_curvature:
            return _active_set_minimum(_damped(position.information), gradients, start, thresholds)

        # Only coefficients that are not zero, or are pulled hardest away from it, take part in this step.
        in_use = (start != 0) | (thresholds == 0)
        excess = np.where(in_use, np.inf, np.abs(gradients) - thresholds)
        size = min((excess > 0).sum(axis=1).max(), 2 * in_use.sum(axis=1).max() + _FEW)
        chosen = np.argpartition(-excess, size - 1, axis=1)[:, :size]
        entries = np.arange(len(start))[:, None], chosen
        curvature = _damped(position.information_in(chosen))
        target = np.zeros(start.shape)
        target[entries] = _active_set_minimum(curvature, gradients[entries], start[entries], thresholds[entries])
        return target


def _active_set_minimum(curvature: Floats, gradients: Floats, start: Floats, thresholds: Floats) -> Floats:
    """Minimise each set's quadratic plus Σ threshold × |coefficient| (Osborne, Presnell and Turlach 2000).

    While the signs are fixed, the minimum solves a linear system. A coefficient that reaches zero on
    the way there leaves the active set; on arrival, any whose gradient passes its threshold joins.
    """
    minimum, sets = start.copy(), np.arange(len(start))
    current, signs = start, np.sign(start)
    joining = _joining(gradients, signs, thresholds)
    # Every round lowers the objective, so the limit only guards against cycles of rounding.
    for _ in range(20 + 10 * start.shape[1]):
        checkpoint()
        signs = np.where(joining, np.sign(gradients), signs)
        active = (signs != 0) | (thresholds == 0)
        system = curvature * (active[:, :, None] & active[:, None, :])
        _diagonals(system)[:] += ~active
        step = _solve(system, (gradients - thresholds * signs) * active)

        leaving = thresholds * signs * (current + step) < 0
        blocked = leaving.any(axis=1, keepdims=True)
        if blocked.any():
            reach = np.divide(-current, step, out=np.ones(step.shape), where=leaving)
            shortest = reach.min(axis=1, keepdims=True)
            leaving &= reach == shortest
            step = np.where(leaving, -current, shortest * step)
            signs[leaving] = 0
        current = current + step
        gradients = gradients - np.vecdot(curvature, step[:, None])
        joining = _joining(gradients, signs, thresholds) & ~blocked

        minimum[sets] = current
        unfinished = (blocked | joining).any(axis=1)
        if not unfinished.any():
            break
        if not unfinished.all():
            sets, current = sets[unfinished], current[unfinished]
            signs, joining = signs[unfinished], joining[unfinished]
            curvature, gradients, thresholds = curvature[unfinished], gradients[unfinished], thresholds[unfinished]
    return minimum


def _joining(gradients: Floats, signs: Floats, thresholds: Floats) -> Mask:
    return (signs == 0) & (np.abs(gradients) > _MARGIN * thresholds)


def _diagonals(matrices: Floats) -> Floats:
    """A view that can be written to."""
    return np.einsum("sii->si", matrices)


def _damped(information: Floats) -> Floats:
    damped = information.copy()
    diagonals = _diagonals(damped)
    diagonals += _DAMPING * diagonals.max(axis=1, keepdims=True)
    return damped


def _solve(matrices: Floats, vectors: Floats) -> np.ndarray:
    return np.linalg.solve(matrices, vectors[:, :, None])[:, :, 0]
