"""Stepwise selection of whole terms."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..checks import require_choice
from ..data.sample import Sample
from ..data.terms import Term
from ..stats.arrays import Floats
from ..stats.logistic import Fit, maximum_likelihood
from .design import Design
from .logistic import LogisticPredictor
from .methods import Method
from .training import TrainingSet

# Criteria closer than this are equal but for rounding.
_TIE = 1e-7


class Stop(NamedTuple):
    """A model on the search's path, reached by adding or dropping `changed`.

    A search by Wald tests has no deviance or criterion, and gives the dropped term's `wald` statistic.
    """

    terms: tuple[Term, ...]
    changed: Term | None
    rank: int
    deviance: float = math.nan
    criterion: float = math.nan
    wald: float = math.nan


class _Visit(NamedTuple):
    stop: Stop
    fit: Fit


class _Move(NamedTuple):
    """A term that may change, a lower bound on the criterion after that, and coefficients to start from."""

    bound: float
    term: Term
    start: Floats | None = None


@dataclass(frozen=True)
class Stepwise(Method):
    selects = True
    tag = "stepwise"
    direction: str = "backward"
    criterion: str = "aic"

    def __post_init__(self) -> None:
        require_choice("direction", self.direction, ("backward", "forward", "both"))
        require_choice("criterion", self.criterion, ("aic", "bic"))

    def __str__(self) -> str:
        """Without the criterion, whose place Wald tests take where there is no likelihood."""
        return "stepwise selection in both directions" if self.direction == "both" else f"{self.direction} selection"

    @property
    def steps(self) -> tuple[str, ...]:
        return (f"the {self}",)

    def fit(self, training: TrainingSet) -> LogisticPredictor:
        return self.select(training)[1]

    def path(self, training: TrainingSet) -> list[Stop]:
        return self._search(training)[0]

    def select(self, training: TrainingSet) -> tuple[list[Stop], LogisticPredictor]:
        """The search's path, and the model at its end."""
        path, coefficients = self._search(training)
        return path, replace(training.with_terms(path[-1].terms), start=coefficients).fit()

    def _search(self, training: TrainingSet) -> tuple[list[Stop], Floats | None]:
        """The path, and where it is known the final model's coefficients."""
        penalty = 2 if self.criterion == "aic" else math.log(_independent_units(training.sample))
        if training.has_likelihood:
            return self._by_criterion(training, penalty)
        if self.direction != "backward":
            raise ValueError(
                f"With weights, groups, follow-up or imputation, a search goes backward only, not {self.direction!r}."
            )
        return _by_wald_tests(training, penalty), None

    def _by_criterion(self, training: TrainingSet, penalty: float) -> tuple[list[Stop], Floats | None]:
        design, likelihood = training.design, next(training.likelihoods())

        def visit(terms: tuple[Term, ...], changed: Term | None, start: Floats | None) -> _Visit:
            start = None if start is None else start[design.encoding.positions(terms)]
            fit = maximum_likelihood(replace(likelihood, matrix=design.matrix_of(terms)), start)
            return _Visit(Stop(terms, changed, fit.rank, fit.deviance, fit.deviance + penalty * fit.rank), fit)

        here = visit((), None, None) if self.direction == "forward" else visit(training.terms, None, training.start)
        path = [here.stop]
        while True:
            best = here
            for move in sorted(self._moves(design, here, penalty), key=lambda move: move.bound):
                if move.bound > best.stop.criterion + _TIE:
                    break
                included = set(here.stop.terms) ^ {move.term}
                there = visit(tuple(term for term in training.terms if term in included), move.term, move.start)
                if move.term in here.stop.terms and there.stop.rank == here.stop.rank:
                    best = there  # An aliased term goes first: dropping it changes nothing.
                    break
                if there.stop.criterion < best.stop.criterion - _TIE:
                    best = there
            if best is here:
                return path, None if here.fit.separated else here.fit.coefficients
            here = best
            path.append(here.stop)

    def _moves(self, design: Design, here: _Visit, penalty: float) -> Iterator[_Move]:
        encoding, fit, terms = design.encoding, here.fit, here.stop.terms
        droppable = _droppable(terms) if self.direction != "forward" else []
        absent = [term for term in encoding.terms if term not in terms] if self.direction != "backward" else []
        addable = [term for term in absent if not any(other.is_margin_of(term) for other in absent)]
        # Bounds and starts need a regular fit, and terms whose coding stays when another goes.
        has_interaction = any(len(term.factors) > 1 for term in encoding.terms)
        if has_interaction or fit.separated or not np.array_equal(fit.basis, np.eye(len(fit.kept))):
            yield from (_Move(-math.inf, term) for term in droppable + addable)
            return
        positions, current = encoding.positions(terms), np.zeros(encoding.size)
        current[positions] = fit.coefficients
        covariance = fit.covariance if droppable else np.eye(0)
        for term in droppable:
            span = encoding.spans[term]
            if not span:
                yield _Move(-math.inf, term)
                continue
            first, moved = positions.index(span.start), current.copy()
            rise, shift = _least_rise(fit, covariance, slice(first, first + len(span)))
            moved[positions] += shift
            yield _Move(here.stop.criterion + rise - penalty * len(span), term, moved)
        yield from (_Move(-math.inf, term, current) for term in addable)


def _independent_units(sample: Sample) -> int:
    """The sample size in BIC: the study's groups, or else the rows that are fitted."""
    if sample.study.groups:
        return sample.n_groups
    return sample.n if sample.drawn is None else len(sample.drawn)


def _droppable(terms: tuple[Term, ...]) -> list[Term]:
    """A main effect stays as long as one of its interactions does."""
    interactions = [term for term in terms if len(term.factors) > 1]
    return [term for term in reversed(terms) if not any(map(term.is_margin_of, interactions))]


def _by_wald_tests(training: TrainingSet, penalty: float) -> list[Stop]:
    """Drops the weakest term while its Wald statistic is under the penalty for its coefficients."""
    path = [Stop(training.terms, None, training.fit().rank)]
    while True:
        here = path[-1]
        inference, best, least = training.with_terms(here.terms).inference(), None, 0.0
        for term in _droppable(here.terms):
            others = tuple(other for other in here.terms if other != term)
            test = inference.test(training.design.matrix_of(others))
            if test is None:
                continue
            # An aliased term has no degrees of freedom, and goes first.
            worth = test.statistic - penalty * test.df if test.df else -math.inf
            if worth < least:
                best, least = Stop(others, term, here.rank - test.df, wald=test.statistic), worth
        if best is None:
            return path
        path.append(best)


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
