"""The likelihoods of several training sets of the same subjects, evaluated in one pass."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from .likelihood import blocks

# Log-odds beyond this would overflow, or make subnormal numbers, which are slow.
_EXTREME = 300.0


@dataclass(frozen=True, eq=False)
class TrainingSets:
    """`matrix` is a standardised design with the controls' columns negated.

    `weights` has a row per training set, which sums to 1. With `share_curvature`, the first set's
    curvature stands in for the others', which slows Newton's method but does not move its answer.
    """

    matrix: Floats
    weights: Floats
    share_curvature: bool = False

    @cached_property
    def scales(self) -> Floats:
        """Each predictor's standard deviation in each set, and 0 for the intercept, which is free."""
        means, squares = np.zeros((2, len(self.weights), len(self.matrix)))
        for block in blocks(self.matrix):
            unsigned = self.matrix[:, block] * self.matrix[0, block]
            means += self.weights[:, block] @ unsigned.T
            squares += self.weights[:, block] @ (unsigned**2).T
        variances = squares - means**2
        # Any positive penalty holds a predictor at zero in a set where it is constant.
        scales = np.sqrt(np.where(variances > 1e-12 * squares, variances, 1.0))
        scales[:, 0] = 0
        return scales

    def evaluate(self, coefficients: Floats) -> "Position":
        """`coefficients` has a row per set."""
        losses, gradients = np.zeros(len(coefficients)), np.zeros(coefficients.shape)
        for block in blocks(self.matrix):
            matrix, weights = self.matrix[:, block], self.weights[:, block]
            log_odds = -coefficients @ matrix  # Against the observed class.
            odds = _odds(log_odds)
            total = odds + 1
            odds /= total
            odds *= weights
            gradients += odds @ matrix.T
            # The maximum restores the loss of a subject whose odds were capped.
            np.maximum(np.log(total, out=total), log_odds, out=total)
            losses += np.vecdot(total, weights)
        return Position(self, coefficients, losses, gradients)


@dataclass(frozen=True, eq=False)
class Position:
    """Each set's coefficients, minus its mean log-likelihood there, and that log-likelihood's gradient."""

    sets: TrainingSets
    coefficients: Floats
    losses: Floats
    gradients: Floats

    def variances(self, sets: slice = slice(None), subjects: slice = slice(None)) -> Floats:
        """Each subject's weight times its binomial variance."""
        odds = _odds(self.coefficients[sets] @ self.sets.matrix[:, subjects])
        return self.sets.weights[sets, subjects] * odds / (1 + odds) ** 2

    @cached_property
    def information(self) -> Floats:
        """Each set's curvature in all the coefficients."""
        if self.sets.share_curvature:
            return self.information_in(slice(None), sets=slice(1)).repeat(len(self.losses), axis=0)
        return self.information_in(slice(None))

    def information_in(self, chosen: Ints | slice, sets: slice = slice(None)) -> Floats:
        """Each set's curvature in its own row of `chosen` coefficients, or in a slice of them."""
        information = np.zeros(())
        for block in blocks(self.sets.matrix):
            matrix = self.sets.matrix[chosen, block]
            weighted = matrix * self.variances(sets, block)[:, None]
            information = information + weighted @ matrix.mT
        return information


def _odds(log_odds: Floats) -> Floats:
    capped = log_odds.clip(-_EXTREME, _EXTREME)
    return np.exp(capped, out=capped)
