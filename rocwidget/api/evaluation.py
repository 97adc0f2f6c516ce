"""A frozen model on new data."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from numpy.typing import ArrayLike

from .. import text
from ..data import Table, recode
from ..data.outcome import require_both_classes
from ..display import Displayed, Summary
from ..stats.arrays import Floats
from ..stats.calibration import Calibration
from ..stats.curve import ROC
from ..stats.decision import net_benefit
from ..stats.logistic import linear_predictor
from ..stats.point import RATE_NAMES, Point
from ..stats.scores import Scores
from .cohort import Attrition
from .design import Design

# With fewer subjects than this in a class, even the AUC's interval is little to go by.
_FEW = 10


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Displayed):
    """The result of `Model.evaluate`.

    Attributes:
        roc: The curve on the new data.
        point: The model's own cutoff, applied to the new data.
    """

    roc: ROC
    point: Point
    attrition: Attrition

    @property
    def caveats(self) -> str:
        few = min(self.roc.ranking.n_cases, self.roc.ranking.n_controls) < _FEW
        warning = f"A class has fewer than {_FEW} subjects, too few to judge a model." if few else ""
        return f"{self.attrition.losses} {warning}".strip()

    @cached_property
    def calibration(self) -> Calibration:
        """Observed against predicted risk on the new data."""
        return Calibration(self.roc.scores)

    @property
    def n(self) -> int:
        """The number of complete rows."""
        return self.roc.n

    @property
    def auc(self) -> float:
        """The area under the curve."""
        return self.roc.auc

    @property
    def brier(self) -> float:
        """The mean squared error of the risks."""
        return self.calibration.brier

    @property
    def calibration_slope(self) -> float:
        """Below 1, the risks are too extreme."""
        return self.calibration.slope

    @property
    def calibration_intercept(self) -> float:
        """Below 0, the risks are too high."""
        return self.calibration.intercept

    def decision_curve(self, thresholds: ArrayLike | None = None, *, prevalence: float | None = None) -> pd.DataFrame:
        """As `Model.decision_curve`, on the new data."""
        return net_benefit(self.roc.scores, thresholds, prevalence)

    def table(self) -> pd.DataFrame:
        """Each measure's `estimate`, and its 95% `ci_low` and `ci_high`."""
        intervals = self.calibration.intervals()
        rows = {
            "auc": (self.auc, *self.roc.auc_ci()),
            "brier": (self.brier, *intervals["brier"]),
            "calibration_slope": (self.calibration_slope, *intervals["slope"]),
            "calibration_intercept": (self.calibration_intercept, *intervals["intercept"]),
        }
        rates = self.point.table()
        measures = pd.DataFrame.from_dict(rows, orient="index", columns=rates.columns)
        return pd.concat([measures, rates]).rename_axis("measure")

    def summary(self) -> Summary:
        rates = self.point.spelled()
        rows = [
            ("AUC", text.fixed(self.auc), text.span(*self.roc.auc_ci())),
            *self.calibration.summary().rows,
            *((RATE_NAMES[name], *rates[name]) for name in ("sensitivity", "specificity", "ppv", "npv")),
        ]
        scores = self.roc.scores
        notes = [
            f"{self.attrition}: {scores.census}. {self.caveats}".strip(),
            f"Positive when {self.point.condition}.",
            f"PPV and NPV are at a prevalence of {text.percent(self.point.prevalence)}.",
        ]
        return Summary(scores.name, ("Measure", "Estimate", "95% CI"), rows, notes)


def evaluate(table: Table, design: Design, coefficients: Floats, fitted: Scores, point: Point) -> Evaluation:
    classes, columns = fitted.classes, design.read(table)
    values = [classes.negative, classes.positive]
    outcome = recode(table.series(classes.outcome), classes.outcome, values, as_outcome=True)
    rows, matrix = design.apply(table, columns, outcome)
    attrition, is_case = Attrition.of(table, rows, outcome, columns.values()), rows.pick(outcome.values) == 1
    require_both_classes(classes, is_case, attrition.losses)
    log_odds = linear_predictor(coefficients, matrix)
    curve = ROC(replace(fitted, name=f"{fitted.name}, on new data", rows=rows, is_case=is_case, values=log_odds))
    return Evaluation(curve, curve.like(point), attrition)
