"""Compares two models or curves."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from .. import text
from ..data.outcome import require_both_classes
from ..display import Displayed, Summary
from ..keywords import checks_keywords
from ..stats import auc
from ..stats.arrays import Floats, Ints
from ..stats.curve import ROC
from ..stats.logistic.newton import inverse
from ..stats.scores import Scores
from .evaluation import Evaluation
from .model import Model
from .pairing import shared_subjects


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Displayed):
    """The result of `compare`.

    Attributes:
        a: The first model or curve as it was compared, on the shared rows; `b` is the second.
        n: The shared rows, or both samples' rows if they are not `paired`.
        difference: The AUC of `a` less that of `b`, with its 95% interval `difference_ci`.
        z: DeLong's statistic, with its two-sided `delong_p_value`.
        likelihood_ratio: For nested models, the statistic, its degrees of freedom and its p.
    """

    a: Model | ROC
    b: Model | ROC
    n: int
    paired: bool
    narrowed: bool
    difference: float
    difference_ci: tuple[float, float]
    z: float
    delong_p_value: float
    likelihood_ratio: tuple[float, int, float] | None

    @property
    def p_value(self) -> float:
        """The test to lead with: the likelihood ratio for nested models, else DeLong's."""
        return self.likelihood_ratio[2] if self.likelihood_ratio else self.delong_p_value

    @property
    def test(self) -> str:
        """The name of the test behind `p_value`."""
        if self.likelihood_ratio:
            return "likelihood ratio"
        return "DeLong" if self.paired else "unpaired DeLong"

    @property
    def _models(self) -> list[Model]:
        return [item for item in (self.a, self.b) if isinstance(item, Model)]

    @property
    def selected(self) -> bool:
        return any(curve_of(item).selected for item in (self.a, self.b))

    @property
    def favours_larger(self) -> bool:
        """Whether the models are not nested and differ in size, which biases DeLong's test."""
        return not self.likelihood_ratio and len({model.fit.rank for model in self._models}) == 2

    @cached_property
    def cv_difference(self) -> float:
        """For paired models, the difference in cross-validated AUC on shared folds; else NaN."""
        if len(self._models) < 2 or not self.paired:
            return math.nan
        first, second = self._models
        if not first.cohort.rows.labels.equals(second.cohort.rows.labels):
            raise ValueError("Shared folds need both tables' rows in one order. Sort both with .sort_index().")
        return first.cv_auc - second.cv_auc

    def table(self) -> pd.DataFrame:
        """The comparison as one row."""
        statistic, df, p = self.likelihood_ratio or (math.nan,) * 3
        first, second = curve_of(self.a), curve_of(self.b)
        row = {"a": first.name, "b": second.name, "n": self.n, "auc_a": first.auc, "auc_b": second.auc}
        row |= {"difference": self.difference, "ci_low": self.difference_ci[0], "ci_high": self.difference_ci[1]}
        row |= {"z": self.z, "delong_p_value": self.delong_p_value}
        row |= {"lr_statistic": statistic, "lr_df": df, "lr_p_value": p, "test": self.test, "p_value": self.p_value}
        return pd.DataFrame([row])

    def difference_text(self) -> str:
        return f"{text.fixed(self.difference)} ({text.span(*self.difference_ci)})"

    @property
    def caveats(self) -> list[str]:
        caveats = []
        if self.likelihood_ratio:
            caveats.append("For nested models rely on the likelihood ratio: DeLong's test has little power there.")
        if self.favours_larger:
            caveats.append(
                "For models that are not nested and differ in size, DeLong's test favours the larger: "
                "rely on the cross-validated difference."
            )
        if self.selected:
            caveats.append("The tests are not adjusted for stepwise selection.")
        return caveats

    def summary(self) -> Summary:
        first, second = curve_of(self.a), curve_of(self.b)
        rows = [(f"AUC of {curve.name}", curve.auc_text(), "") for curve in (first, second)]
        if self.likelihood_ratio:
            statistic, df, p = self.likelihood_ratio
            rows.append(("Likelihood ratio", f"{text.fixed(statistic)} on {df} df", text.p_number(p)))
        rows.append(("Difference in AUC (DeLong)", self.difference_text(), text.p_number(self.delong_p_value)))
        basis = f"Paired on {self.n:,} shared rows" if self.paired else f"Unpaired: {first.n:,} and {second.n:,} rows"
        refitted = ", on which the models were refitted" if self.narrowed and self._models else ""
        notes = [f"{basis}{refitted}. Positive class: {first.scores.classes}.", *self.caveats]
        return Summary("Comparison", ("Measure", "Estimate (95% CI)", "p"), rows, notes)


def curve_of(item: Model | ROC | Evaluation) -> ROC:
    if isinstance(item, Model | Evaluation):
        return item.roc
    if isinstance(item, ROC):
        return item
    raise ValueError(f"Expected a model from rw.fit or a curve from rw.roc, not {type(item).__name__}.")


@checks_keywords
def compare(a: Model | ROC | Evaluation, b: Model | ROC | Evaluation, *, paired: bool | None = None) -> Comparison:
    """Compare two models or curves, on the rows that both have. Models are refitted on those rows.

    Args:
        a: A model, a curve, or a model's evaluation on new data.
        b: Another.
        paired: Rows are matched by their index, and samples that share none are unpaired.
            Pass False for different subjects whose labels coincide.

    Examples:
        >>> small = rw.fit(penguins, "sex ~ body_mass_g", positive="male")
        >>> large = rw.fit(penguins, "sex ~ body_mass_g + bill_depth_mm", positive="male")
        >>> result = rw.compare(large, small)
        >>> result.test, round(result.difference, 2)
        ('likelihood ratio', 0.21)
    """
    first, second = (item if isinstance(item, Model) else curve_of(item) for item in (a, b))
    shared = shared_subjects(first.scores, second.scores, paired)
    narrowed, nested, df = False, None, math.inf
    if shared is None:
        n = first.n + second.n
        variance, df = auc.unpaired_variance(first.scores.ranking, second.scores.ranking)
    else:
        n = len(shared[0])
        narrowed = n < max(first.n, second.n)
        first, second = _on_subjects(first, shared[0]), _on_subjects(second, shared[1])
        order = _ranks(shared[1])
        variance = auc.paired_variance(first.scores, second.scores, order)
        if isinstance(first, Model) and isinstance(second, Model):
            nested = likelihood_ratio(first, second, order)
    difference = first.scores.ranking.auc - second.scores.ranking.auc
    z, p, interval = auc.difference_test(difference, variance, df)
    return Comparison(first, second, n, shared is not None, narrowed, difference, interval, z, p, nested)


def _ranks(places: Ints) -> Ints:
    ranks = np.empty_like(places)
    ranks[places.argsort(kind="stable")] = np.arange(len(places))
    return ranks


def _on_subjects(item: Model | ROC, places: Ints) -> Model | ROC:
    if len(places) == item.n:
        return item
    kept = np.zeros(item.n, dtype=bool)
    kept[places] = True
    if isinstance(item, Model):
        return item.narrowed(kept)
    scores: Scores = item.scores.narrowed(kept)
    require_both_classes(scores.classes, scores.is_case, "Those are the rows that the two curves share.")
    return ROC(scores, selected=item.selected)


def likelihood_ratio(first: Model, second: Model, order: Ints | None = None) -> tuple[float, int, float] | None:
    """The test, if one model's design spans the other's. `second`'s rows in `order` are `first`'s."""
    if first.fit.rank == second.fit.rank:
        return None
    matrices = [first.fit.likelihood.matrix, second.fit.likelihood.matrix]
    if order is not None and np.any(order[1:] < order[:-1]):
        matrices[1] = matrices[1][:, order]
    (small, inner), (large, outer) = sorted(zip((first, second), matrices, strict=True), key=lambda pair: len(pair[1]))
    span: Floats = inner @ outer.T @ inverse(outer @ outer.T)
    for weights, row in zip(span, inner, strict=True):
        residual = weights @ outer - row
        if residual @ residual > 1e-12 * (row @ row):
            return None
    return large.fit.test_against(span, small.deviance)
