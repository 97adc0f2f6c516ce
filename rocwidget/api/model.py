"""A fitted logistic model: a thin face over its scores."""

import math
from collections.abc import Hashable
from functools import cached_property
from typing import Any

import pandas as pd

from ..data.table import Table
from ..display import Summary
from ..learn.regression import design_of
from ..results import description, equation, new_data
from ..results.coefficients import Coefficients, anova
from ..results.point import Point
from .curve import Curve


class Model(Curve):
    """A logistic regression with an intercept, from `fit`. It never changes."""

    @property
    def outcome(self) -> Hashable:
        """The outcome's column."""
        return self.scores.sample.classes.outcome

    @property
    def predictors(self) -> list[Hashable]:
        """The columns, or a formula's terms. After a selection or the lasso, those that were kept."""
        return [term.name for term in self.scores.model.active_terms]

    @property
    def method(self) -> str:
        """`"ml"`; `"firth"`, if asked for or where the classes are separated; `"lasso"` or `"ridge"`."""
        return self.scores.model.estimator

    @property
    def strength(self) -> float | None:
        """The penalty's λ, as glmnet defines it; None without the lasso or ridge."""
        return self.scores.model.strength

    @property
    def deviance(self) -> float:
        """-2 times the greatest log-likelihood; after separation, its limit.

        NaN with weights, groups, follow-up, imputation, the lasso or ridge, which leave no ordinary likelihood.
        """
        return self.scores.model.deviance

    @property
    def aic(self) -> float:
        """The deviance plus twice the number of coefficients."""
        return self.deviance + 2 * self.scores.model.rank

    @property
    def p_value(self) -> float:
        """The test against the intercept alone, as `ROC.p_value` describes it."""
        return self.roc.p_value

    @property
    def events_per_parameter(self) -> float:
        """The size of the smaller class, divided by the slopes that were fitted or offered to a selection."""
        return description.events_per_parameter(self.scores)

    @property
    def aliased(self) -> list[str]:
        """The coefficients left out because they are constant, or follow from earlier ones."""
        return description.aliased(self.scores)

    @property
    def separated_by(self) -> list[Hashable]:
        """The predictors that made Firth's fit necessary."""
        return [term.name for term in description.separation(self.scores)[0]]

    @property
    def probability(self) -> pd.Series:
        """Each used row's fitted probability of the positive class."""
        scores = self.scores
        return pd.Series(scores.scale.shown(scores.values), index=scores.sample.rows.labels, name="probability")

    @cached_property
    def _coefficients(self) -> Coefficients:
        return Coefficients.of(self.scores)

    @property
    def coefficients(self) -> pd.DataFrame:
        """`estimate`, `std_error`, `odds_ratio` with its 95% `ci_low` and `ci_high`, and `p_value`."""
        return self._coefficients.table.copy()

    def odds_ratios(self, per: str = "unit") -> pd.DataFrame:
        """Each `odds_ratio`, with its limits and p, for a `step` of one `"unit"`, `"sd"` or `"iqr"`.

        A category's level, and a column with two values, always have a step of 1.
        """
        return self._coefficients.odds_ratios(per)

    @property
    def anova(self) -> pd.DataFrame:
        """The `df`, `statistic` and `p_value` of dropping each whole term, together with its interactions."""
        return anova(self.scores)

    @cached_property
    def results(self) -> Any:
        """The same fit as a statsmodels result, for `summary()`, margins and diagnostics."""
        scores = self.scores
        if self.method != "ml" or math.isnan(self.deviance):
            reason = "It has a penalty, weights, groups, follow-up or imputation."
            if scores.model.separated:
                reason = self.notes[0]
            raise ValueError(f"statsmodels cannot represent this fit. {reason} Use .coefficients instead.")
        from statsmodels.discrete.discrete_model import Logit

        labels, estimates = scores.sample.rows.labels, self._coefficients.table["estimate"]
        design = design_of(scores.model, scores.sample).in_own_units()[scores.model.kept].T
        outcome = pd.Series(scores.sample.is_case.astype(float), index=labels, name=str(self.outcome))
        model = Logit(outcome, pd.DataFrame(design, index=labels, columns=estimates.index), check_rank=False)
        return model.fit(start_params=estimates.to_numpy(), disp=False)

    def rule(self, point: Point | None = None) -> str:
        """Who is called positive at `point` (by default Youden's), as text that reproduces its table.

        With one predictor the rule is in its own terms; with several it includes the equation.
        """
        return equation.rule(self.decision(point))

    def equation(self, point: Point | None = None) -> str:
        """The equation of the log-odds, with the digits needed to reproduce `point`."""
        return equation.equation(self.decision(point))

    def predict(self, new: Any) -> pd.Series:
        """The probability of the positive class for each row of a table; NaN where it cannot be scored."""
        table = Table.of(new)
        return pd.Series(new_data.predict(self.scores, table), index=table.index, name="probability")

    def summary(self) -> Summary:
        return description.model_summary(self.scores)
