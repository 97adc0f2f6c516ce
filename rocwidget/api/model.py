"""A fitted logistic model."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit

from .. import text
from ..data import Table
from ..display import Displayed, Summary
from ..keywords import checks_keywords
from ..stats.arrays import Mask
from ..stats.calibration import Calibration
from ..stats.curve import ROC
from ..stats.cutoffs import Rule
from ..stats.decision import net_benefit
from ..stats.logistic import Fit, Likelihood, fit_logistic, linear_predictor
from ..stats.point import Point
from ..stats.scores import Scores
from ..stats.varoc import VAROC
from . import description
from .cohort import Cohort
from .design import Design, TooFewRows
from .diagnosis import separating_terms
from .equation import SinglePredictor, equation, level_rule
from .evaluation import Evaluation, evaluate
from .resamples import ROUNDING, refitted_scores
from .search import Recipe, Search
from .terms import Term, in_model_order, title
from .validation import TooFewToValidate, Validation, read_groups, validate

VAROC_SCALES = ("probability", "log-odds", "predictor")


class Model(Displayed):
    """A logistic regression with an intercept, from `fit`."""

    def __init__(self, cohort: Cohort, terms: Sequence[Term], selection: Recipe | None = None) -> None:
        self.cohort = cohort
        self.terms = in_model_order(terms)
        try:
            self.design = Design(cohort.table, self.terms, cohort.rows)
        except TooFewRows as error:
            raise ValueError(f"{error} {cohort.attrition.losses}".strip()) from None
        self.is_case = cohort.is_case
        self.recipe = selection or Recipe(self.design)
        self.fit = self._solve()
        self._varocs: dict[str, VAROC] = {}
        self._cross_validations: dict[Rule, Validation | None] = {}

    def _solve(self) -> Fit:
        return fit_logistic(Likelihood(self.design.matrix, self.is_case))

    @cached_property
    def fit(self) -> Fit:
        """Set when the model is made, and solved again only after `release`."""
        return self._solve()

    def release(self) -> None:
        """Free the design matrix, most of a model's memory. It comes back if anything needs it."""
        vars(self).pop("fit", None)
        self.design.release()

    def with_terms(self, terms: Sequence[Term], selection: Recipe | None = None) -> "Model":
        return Model(self.cohort, terms, selection)

    def narrowed(self, kept: Mask) -> "Model":
        """The same terms, refitted on some of the rows."""
        cohort = self.cohort.narrowed(kept)
        if self.search is None:
            return Model(cohort, self.terms)
        return Model(
            cohort, self.terms, Recipe(Design(cohort.table, self.recipe.design.terms, cohort.rows), self.search)
        )

    @property
    def search(self) -> Search | None:
        return self.recipe.search

    @property
    def name(self) -> str:
        return title(self.terms) + (" (stepwise)" if self.search else "")

    @property
    def n(self) -> int:
        """The number of rows used."""
        return self.cohort.rows.n

    @property
    def outcome(self) -> Hashable:
        """The outcome's column."""
        return self.cohort.classes.outcome

    @property
    def positive(self) -> Hashable:
        """The outcome's value whose probability is modelled."""
        return self.cohort.classes.positive

    @property
    def predictors(self) -> list[Hashable]:
        """The columns, or a formula's terms."""
        return [term.name for term in self.terms]

    @property
    def method(self) -> str:
        """`"ml"`, or `"firth"` where the classes are separated."""
        return "firth" if self.fit.separated else "ml"

    @property
    def deviance(self) -> float:
        """-2 times the greatest log-likelihood; after separation, its limit."""
        return self.fit.deviance

    @property
    def aic(self) -> float:
        """The deviance plus twice the number of coefficients."""
        return self.deviance + 2 * self.fit.rank

    @property
    def p_value(self) -> float:
        """The likelihood-ratio test against the intercept alone."""
        return self.roc.p_value

    @property
    def events_per_parameter(self) -> float:
        """The size of the smaller class, per slope fitted or offered to a stepwise search."""
        slopes = len(self.recipe.design.names) - 1 if self.search else self.fit.rank - 1
        return min(self.fit.likelihood.class_sizes) / slopes if slopes else np.nan

    @property
    def aliased(self) -> list[str]:
        """The coefficients left out because they are constant, or follow from earlier ones."""
        constant = [str(term.name) for term, span in self.design.spans.items() if not span]
        return [name for name, kept in zip(self.design.names, self.fit.kept, strict=True) if not kept] + constant

    @cached_property
    def separation(self) -> tuple[list[Term], bool]:
        """The terms that separate the classes, and whether they do so only together."""
        likelihood = Likelihood(self.design.matrix, self.is_case)
        return separating_terms(self.design, likelihood) if self.fit.separated else ([], False)

    @property
    def separated_by(self) -> list[Hashable]:
        """The predictors that made Firth's fit necessary."""
        return [term.name for term in self.separation[0]]

    @cached_property
    def single_predictor(self) -> SinglePredictor | None:
        if len(self.terms) != 1 or self.terms[0].evaluated or self.design.levels(self.terms[0]) or self.fit.rank < 2:
            return None
        values = self.cohort.rows.pick(self.design.column(self.terms[0]).values)
        return SinglePredictor(self.design, self.fit.coefficients, values)

    @cached_property
    def scores(self) -> Scores:
        return Scores(
            self.name,
            self.cohort.classes,
            self.cohort.rows,
            self.is_case,
            linear_predictor(self.fit.coefficients, self.design.matrix),
            is_probability=True,
            tolerance=0.0 if self.single_predictor else ROUNDING,
        )

    @property
    def probability(self) -> pd.Series:
        """Each used row's fitted probability of the positive class."""
        return pd.Series(self.scores.shown, index=self.cohort.rows.labels, name="probability")

    @cached_property
    def roc(self) -> ROC:
        """The apparent ROC curve, with cutoffs on the probability scale."""
        # Firth's test costs a fit, so it waits until it is asked for; the plain one must not hold the matrix.
        test = self.fit.overall_p_value if self.fit.separated else partial(float, self.fit.overall_p_value())
        return ROC(self.scores, test, selected=self.search is not None)

    @property
    def varoc(self) -> VAROC:
        """The VAROC curve on the probability scale."""
        return self.varoc_on("probability")

    def varoc_on(self, scale: str) -> VAROC:
        """The VAROC curve on the `"probability"` or `"log-odds"` scale, or a single `"predictor"`'s."""
        text.require_choice("The VAROC scale", scale, VAROC_SCALES)
        if scale not in self._varocs:
            scores, label, single = self.scores, scale, self.single_predictor
            if scale == "log-odds":
                scores = replace(scores, is_probability=False)
            elif scale == "predictor":
                if single is None:
                    raise ValueError(f"Only a model with one numeric predictor has its units, and {self.name} has not.")
                scores = replace(scores, values=single.sign * single.values, sign=single.sign, is_probability=False)
                label = f"units of {single.name}"
            self._varocs[scale] = VAROC(scores, label, partial(refitted_scores, self.recipe, scores, scale))
        return self._varocs[scale]

    @cached_property
    def _coefficients(self) -> pd.DataFrame:
        contrasts = self.design.to_raw[self.fit.kept]
        estimate = contrasts @ self.fit.coefficients
        low, high, p_value = self.fit.inference(contrasts)
        with np.errstate(over="ignore"):
            odds = {"odds_ratio": np.exp(estimate), "ci_low": np.exp(low), "ci_high": np.exp(high)}
        names = pd.Index(self.design.names, name="term")[self.fit.kept]
        columns = {"estimate": estimate, "std_error": self.fit.std_errors(contrasts), **odds, "p_value": p_value}
        return pd.DataFrame(columns, index=names)

    @property
    def coefficients(self) -> pd.DataFrame:
        """`estimate`, `std_error`, `odds_ratio` with its 95% `ci_low` and `ci_high`, and `p_value`."""
        return self._coefficients.copy()

    @cached_property
    def results(self) -> Any:
        """The same fit as a statsmodels result, for `summary()`, margins and diagnostics."""
        if self.fit.separated:
            raise ValueError(f"statsmodels cannot represent this fit. {self.notes[0]} Use .coefficients instead.")
        from statsmodels.discrete.discrete_model import Logit

        labels, estimates = self.cohort.rows.labels, self._coefficients["estimate"]
        design = self.design.raw_rows(np.flatnonzero(self.fit.kept).tolist()).T
        outcome = pd.Series(self.is_case.astype(float), index=labels, name=str(self.outcome))
        model = Logit(outcome, pd.DataFrame(design, index=labels, columns=estimates.index), check_rank=False)
        return model.fit(start_params=estimates.to_numpy(), disp=False)

    def rule(self, point: Point | None = None) -> str:
        """Who is called positive at `point` (by default Youden's), as text that reproduces its table.

        With one predictor the rule is in its own terms; with several it includes the equation.
        """
        point = self.own_point(point)
        return self.simple_rule(point) or f"{point.condition}, where {self.equation(point)}"

    def simple_rule(self, point: Point) -> str | None:
        if self.single_predictor and self.fit.coefficients[1]:
            return self.single_predictor.rule(point)
        return level_rule(self.design, self.fit.coefficients, point)

    def equation(self, point: Point | None = None) -> str:
        """The equation of the log-odds, with the digits needed to reproduce `point`."""
        return equation(self.design, self.fit.coefficients, self.roc.ranking, self.own_point(point))

    def own_point(self, point: Point | None) -> Point:
        if point is None:
            return self.roc.best()
        again = self.roc.like(point) if isinstance(point, Point) and "probability" in point.condition else None
        if again is None or (again.tp, again.fp, again.n) != (point.tp, point.fp, point.n):
            raise ValueError("The point belongs to another curve. Take it from this model's .roc.best() or .roc.at().")
        return point

    def predict(self, new: Any) -> pd.Series:
        """The probability of the positive class for each row of a table; NaN where a predictor is missing."""
        table = Table(new)
        rows, matrix = self.design.apply(table, self.design.read(table))
        probability = np.full(len(table), np.nan)
        probability[rows.used] = expit(linear_predictor(self.fit.coefficients, matrix))
        return pd.Series(probability, index=table.index, name="probability")

    def evaluate(self, new: Any, point: Point | None = None) -> Evaluation:
        """The frozen model and the printed cutoff of `point` (by default Youden's) on another table."""
        point = self.own_point(point)
        return evaluate(Table.of(new), self.design, self.fit.coefficients, self.scores, point)

    @checks_keywords
    def validate(
        self,
        method: str = "cv",
        *,
        resamples: int | None = None,
        seed: int | None = 0,
        groups: Any = None,
        point: Point | None = None,
    ) -> Validation:
        """Correct the apparent performance, by repeating the fit, any selection and the choice of cutoff.

        Args:
            method: `"cv"` for repeated stratified five-fold cross-validation, or `"bootstrap"` for
                Harrell's optimism correction.
            resamples: Repeats of the cross-validation (by default 20, fewer above 1,000 rows), or
                bootstrap samples (by default 200).
            seed: The same seed gives the same numbers.
            groups: A column, by name or as values, whose equal rows stay together.
            point: Its rule chooses the cutoff in each resample (by default Youden's). The cutoff of a
                point from `at` stays fixed.
        """
        point = self.own_point(point)
        subjects = None if groups is None else read_groups(self.cohort, groups)
        return validate(self.recipe, self.scores, point, self.fit, method, resamples, seed, subjects)

    def is_cross_validated(self, point: Point | None = None) -> bool:
        """Whether `cross_validate` would answer at once."""
        return point.rule in self._cross_validations if point and point.rule else bool(self._cross_validations)

    def cross_validate(self, point: Point | None = None) -> Validation | None:
        """The default `validate()`, remembered; None if a class is too small for it.

        Only the rates depend on the cutoff, so any result will do unless `point` follows a rule.
        """
        known = self._cross_validations
        point = point if point and point.rule else None
        rule = (point and point.rule) or next(iter(known), Rule())
        if rule not in known:
            try:
                validation = self.validate(point=point)
            except TooFewToValidate:
                validation = None
            # A new dict, since another thread may be reading the old one.
            known = self._cross_validations = dict([*known.items(), (rule, validation)][-8:])
        return known[rule]

    @property
    def cv_auc(self) -> float:
        """The AUC of `validate()`; NaN if a class has only one row."""
        validation = self.cross_validate()
        return validation.auc if validation else np.nan

    @cached_property
    def calibration(self) -> Calibration:
        """The apparent calibration. A maximum-likelihood fit has a slope of 1 and an intercept of 0 there."""
        return Calibration(self.scores)

    def decision_curve(self, thresholds: ArrayLike | None = None, *, prevalence: float | None = None) -> pd.DataFrame:
        """The apparent `net_benefit`, beside `treat_all` and `treat_none`, at each `threshold`."""
        return net_benefit(self.scores, thresholds, prevalence)

    def report(self, path: str | PathLike[str], point: Point | None = None, *, validation: Any = None) -> None:
        """Write a report as .html, .docx or .pptx, at `point`, with any `validation` table."""
        from ..export.report import report_model

        report_model(self, path, self.own_point(point), validation)

    @property
    def notes(self) -> list[str]:
        """What a reader must know about this fit."""
        return description.caveats(self)

    def summary(self) -> Summary:
        return description.summary(self)
