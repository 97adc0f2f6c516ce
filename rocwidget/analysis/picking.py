"""Picking the best-looking columns of a wide table is a search, and cross-validation must repeat it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import pandas as pd

from .. import text
from ..data.terms import Term
from ..learn.methods import Best
from ..learn.regression import Regression
from ..results.point import Point
from ..results.scores import Scores
from ..results.validation import Validation, cross_validation
from ..results.zones import Decision, points_of
from .cutoff import CutoffChoice

# A smaller difference in AUC is the noise of the folds.
_NOTICEABLE = 0.01


@dataclass(frozen=True, eq=False)
class Picking:
    """The `validation` of the best `count` of the columns on offer, chosen again in each fold."""

    FEWEST_ON_OFFER: ClassVar[int] = 30
    count: int
    n_on_offer: int
    validation: Validation

    def __str__(self) -> str:
        return (
            f"These columns stand at the top of {self.n_on_offer:,}. Picking the best {self.count} again in each fold "
            f"gives a cross-validated AUC of {text.fixed(self.validation.auc)}, which is the figure to trust."
        )

    def standing_in(self, decision: Decision) -> Validation | None:
        """The decision's validation, in which the pick is made again in each resample."""
        choice, found = CutoffChoice.like(decision), self.validation
        stand_in = choice.decide(found.scores, points_of(decision)[0].stated_prevalence)
        validation = found if choice == CutoffChoice() else cross_validation(stand_in)
        return validation and replace(validation, decision=decision, stand_in=stand_in)


def picked_from_the_top(scores: Scores, screened: pd.DataFrame, own_auc: Callable[[], float]) -> Picking | None:
    """None unless half of the curve's columns stand near the top of the list, and that flatters its `own_auc`."""
    sample, table = scores.sample, scores.sample.table
    columns = set(scores.learner.gaps(table))
    # A method that was offered nearly all of them repeats its own choice.
    if 4 * len(columns) > len(screened):
        return None
    near_the_top = max(2 * len(columns), min(len(screened) // 20, 50))
    top = (screened["auc"] - 0.5).abs().nlargest(near_the_top).index
    if 2 * len(columns.intersection(top)) < len(columns):
        return None
    complete = [
        name
        for name in screened.index
        if (gaps := table.predictor(name).missing) is None or not sample.rows.pick(gaps).any()
    ]
    if len(complete) > len(columns):
        learner = Regression(tuple(map(Term.of_column, complete)), Best(len(columns)))
    else:
        # Gaps everywhere leave no other way to try the columns on these rows.
        learner = Regression(tuple(map(Term.of_column, top)), Best(len(columns)), impute=True)
    validation = cross_validation(Point.best(Scores.learn(learner, sample)))
    if validation is None or validation.auc > own_auc() - _NOTICEABLE:
        return None
    return Picking(len(columns), len(screened), validation)
