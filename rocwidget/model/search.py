"""The stepwise search itself, on a design matrix, so that resamples can repeat it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..stats.arrays import Floats, Mask
from ..stats.logistic import Fit, Likelihood, fit_logistic, maximum_likelihood
from ..stats.logistic.newton import inverse
from .design import Design
from .terms import Term

# Criteria closer than this are equal but for rounding.
_TIE = 1e-7


@dataclass(frozen=True, eq=False)
class Stop:
    """A model on the search's path, reached by adding or dropping `changed`."""

    terms: tuple[Term, ...]
    changed: Term | None
    fit: Fit
    criterion: float


@dataclass(frozen=True)
class Search:
    direction: str
    criterion: str

    def __str__(self) -> str:
        way = "stepwise selection in both directions" if self.direction == "both" else f"{self.direction} selection"
        return f"{way} by {self.criterion.upper()}"

    def path(self, design: Design, likelihood: Likelihood, start: Floats | None = None) -> list[Stop]:
        penalty = 2 if self.criterion == "aic" else math.log(sum(likelihood.class_sizes))

        def visit(terms: tuple[Term, ...], changed: Term | None, guess: Floats | None) -> Stop:
            positions = design.positions(terms)
            whole = len(positions) == len(likelihood.matrix)
            part = likelihood if whole else replace(likelihood, matrix=likelihood.matrix[positions])
            fit = maximum_likelihood(part, None if guess is None else guess[positions])
            return Stop(terms, changed, fit, fit.deviance + penalty * fit.rank)

        path = [visit((), None, None) if self.direction == "forward" else visit(design.terms, None, start)]
        while True:
            here, best = path[-1], None
            for bound, term, guess in sorted(self._moves(design, here, penalty), key=lambda move: move[0]):
                if bound > (best or here).criterion + _TIE:
                    break
                terms = tuple(other for other in design.terms if (other in here.terms) != (other == term))
                there = visit(terms, term, guess)
                if term in here.terms and there.fit.rank == here.fit.rank:
                    best = there  # An aliased term goes first: dropping it changes nothing.
                    break
                if there.criterion < (best or here).criterion - _TIE:
                    best = there
            if best is None:
                return path
            # A stop's matrix is needed only while the search stands there.
            path[-1] = replace(here, fit=replace(here.fit, likelihood=likelihood))
            path.append(best)

    def _moves(self, design: Design, here: Stop, penalty: float) -> Iterator[tuple[float, Term, Floats | None]]:
        """Each term that may change, with a lower bound on the criterion after it, and a start."""
        fit, positions = here.fit, design.positions(here.terms)
        guess = np.zeros(len(design.names))
        guess[positions] = fit.coefficients
        regular = not fit.separated and np.array_equal(fit.basis, np.eye(len(positions)))
        if self.direction != "forward":
            covariance = inverse(fit.likelihood.evaluate(fit.coefficients).information) if regular else None
            for term in reversed(here.terms):
                if any(map(term.is_margin_of, here.terms)):
                    continue
                if covariance is None or not design.spans[term]:
                    yield -math.inf, term, None
                    continue
                first = positions.index(design.spans[term].start)
                rise, shift = _least_rise(fit, covariance, slice(first, first + len(design.spans[term])))
                moved = guess.copy()
                moved[positions] += shift
                yield here.criterion + rise - penalty * len(design.spans[term]), term, moved
        if self.direction != "backward":
            absent = [term for term in design.terms if term not in here.terms]
            for term in absent:
                if not any(other.is_margin_of(term) for other in absent):
                    yield -math.inf, term, guess if regular else None


def _least_rise(fit: Fit, covariance: Floats, dropped: slice) -> tuple[float, Floats]:
    """A proven lower bound on the rise in deviance without some coefficients, and the likely move.

    Moving the fitted risks a share t of the way along the quadratic approximation's move gives a
    feasible point of the smaller model's dual problem, as long as t moves no log-odds by more than 1.
    Its value exceeds the present deviance by at least 2 t (1 - t) times the Wald statistic.
    """
    pull = np.linalg.solve(covariance[dropped, dropped], fit.coefficients[dropped])
    shift = -covariance[:, dropped] @ pull
    share = 1 / max(np.abs(shift @ fit.likelihood.matrix).max(), 2)
    return 2 * share * (1 - share) * float(pull @ fit.coefficients[dropped]), shift


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that a model learned from the outcome, to be repeated in a resample: a fit, after any search."""

    design: Design
    search: Search | None = None

    def learn(self, is_case: Mask, weights: Floats | None = None, start: Floats | None = None) -> tuple[Floats, Fit]:
        """A coefficient for each row of the design, zero where its term was not selected, and the fit."""
        likelihood = Likelihood(self.design.matrix, is_case, weights)
        if self.search is None:
            fit = fit_logistic(likelihood, start, resample=True)
            return fit.coefficients, fit
        final = self.search.path(self.design, likelihood, start)[-1]
        positions = self.design.positions(final.terms)
        fit = final.fit
        if fit.separated:
            fit = fit_logistic(replace(likelihood, matrix=likelihood.matrix[positions]))
        coefficients = np.zeros(len(self.design.names))
        coefficients[positions] = fit.coefficients
        return coefficients, fit
