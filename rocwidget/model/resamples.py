"""What happens inside one resample: the model is learned again, and judged on other rows."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from ..stats.arrays import Floats, Ints, Mask
from ..stats.calibration import resampled_slope, squared_errors
from ..stats.cutoffs import Rule
from ..stats.ranking import Ranking
from ..stats.scores import Scores
from .search import Recipe

# Log-odds closer than this differ only by the solver's rounding, which must not split a tie.
ROUNDING = 1e-12


class Measures(NamedTuple):
    auc: float
    brier: float
    calibration_slope: float
    sensitivity: float
    specificity: float


class _Learned(NamedTuple):
    log_odds: Floats
    ranking: Ranking | None
    cutoff: float
    separated: bool
    lost_level: bool


def refitted_scores(recipe: Recipe, scores: Scores, scale: str, is_case: Mask) -> Scores:
    """The model's scores on a VAROC scale, had the outcome been `is_case`."""
    coefficients, _ = recipe.learn(is_case)
    if scale == "predictor":
        if recipe.search:
            raise ValueError(
                "A shuffle may select other predictors, so test a selected model on the probability scale."
            )
        return replace(scores, is_case=is_case, values=np.sign(coefficients[1]) * scores.sign * scores.values)
    return replace(scores, is_case=is_case, values=coefficients @ recipe.design.matrix, tolerance=ROUNDING)


@dataclass(frozen=True, eq=False)
class Resampler:
    """Each method returns one resample: `Measures`, three counts of trouble, then its cutoffs."""

    recipe: Recipe
    is_case: Mask
    cutoff: Rule | float
    start: Floats | None
    groups: Ints | None

    def _learn(self, weights: Floats, rows: Ints) -> _Learned:
        coefficients, fit = self.recipe.learn(self.is_case, weights, self.start)
        log_odds = coefficients @ self.recipe.design.matrix
        lost_level = not fit.kept.all() and self._score_lost_levels(log_odds, coefficients, weights)
        if not isinstance(self.cutoff, Rule):
            return _Learned(log_odds, None, logit(self.cutoff), fit.separated, lost_level)
        ranking = Ranking.of(log_odds.take(rows), self.is_case.take(rows), ROUNDING)
        position = self.cutoff.optima(ranking)[0]
        cutoff = (
            ranking.scores[position] - ROUNDING if position < len(ranking.scores) else ranking.scores[-1] + ROUNDING
        )
        return _Learned(log_odds, ranking, cutoff, fit.separated, lost_level)

    def _score_lost_levels(self, log_odds: Floats, coefficients: Floats, weights: Floats) -> bool:
        """Give a level that the resample lacks its term's mean effect, whichever level is the reference."""
        design, any_lost = self.recipe.design, False
        for term, span in design.spans.items():
            block = design.matrix[span.start : span.stop]
            if design.levels(term) is None:
                drawn = block[:, weights > 0]
                any_lost |= bool(np.any((np.ptp(drawn, axis=1) == 0) & (np.ptp(block, axis=1) > 0)))
                continue
            codes = (np.arange(1, len(span) + 1) @ block).astype(int)
            lost = (np.bincount(codes, weights) == 0)[codes]
            if lost.any():
                effects = coefficients[span] @ block
                log_odds[lost] += np.average(effects, weights=weights) - effects[lost]
                any_lost = True
        return any_lost

    def bootstrap(self, generator: np.random.Generator) -> list[float]:
        """Its measures are the optimism: on the resample, less on the original rows."""
        n, redrawn = len(self.is_case), -1
        is_case = np.zeros(0, dtype=bool)
        while not is_case.any() or is_case.all():
            if self.groups is None:
                rows = generator.integers(n, size=n)
            else:
                count = int(self.groups.max()) + 1
                times = np.bincount(generator.integers(count, size=count), minlength=count)
                rows = np.repeat(np.arange(n), times[self.groups])
            is_case, redrawn = self.is_case.take(rows), redrawn + 1
        learned = self._learn(np.bincount(rows, minlength=n).astype(float), rows)
        log_odds, called = learned.log_odds, learned.log_odds >= learned.cutoff
        errors = squared_errors(log_odds, self.is_case)
        ranking = learned.ranking or Ranking.of(log_odds.take(rows), is_case, ROUNDING)
        trained = Measures(ranking.auc, errors.take(rows).mean(), 1.0, *_rates(called.take(rows), is_case))
        auc = Ranking.of(log_odds, self.is_case, ROUNDING).auc
        tested = Measures(auc, errors.mean(), resampled_slope(log_odds, self.is_case), *_rates(called, self.is_case))
        return [*np.subtract(trained, tested), learned.separated, learned.lost_level, redrawn, expit(learned.cutoff)]

    def cross_validation(self, strata: list[Ints], folds: int, generator: np.random.Generator) -> list[float]:
        """One repeat. Subjects are dealt to the folds in turn, a shuffled stratum at a time."""
        order = np.concatenate([generator.permutation(stratum) for stratum in strata])
        fold_of = np.empty(len(order), dtype=np.int8)
        fold_of[order] = np.arange(len(order)) % folds
        if self.groups is not None:
            fold_of = fold_of[self.groups]
        log_odds, called = np.empty(len(fold_of)), np.empty(len(fold_of), dtype=bool)
        aucs, cutoffs, separated, lost_level = [], [], 0, 0
        for fold in range(folds):
            training = fold_of != fold
            learned = self._learn(training.astype(float), np.flatnonzero(training))
            held_out = np.flatnonzero(~training)
            scores = log_odds[held_out] = learned.log_odds.take(held_out)
            called[held_out] = scores >= learned.cutoff
            aucs.append(Ranking.of(scores, self.is_case.take(held_out), ROUNDING).auc)
            cutoffs.append(expit(learned.cutoff))
            separated, lost_level = separated + learned.separated, lost_level + learned.lost_level
        brier, slope = squared_errors(log_odds, self.is_case).mean(), resampled_slope(log_odds, self.is_case)
        measures = Measures(sum(aucs) / folds, brier, slope, *_rates(called, self.is_case))
        return [*measures, separated, lost_level, 0, *cutoffs]


def _rates(called: Mask, is_case: Mask) -> tuple[float, float]:
    cases, tp = int(np.count_nonzero(is_case)), int(np.count_nonzero(called & is_case))
    return tp / cases, 1 - (int(np.count_nonzero(called)) - tp) / (len(is_case) - cases)
