"""One point of an ROC curve: a cutoff, its 2×2 table and its rates."""

import math
from dataclasses import dataclass

import pandas as pd

from .. import text
from ..display import Displayed, Summary
from .cutoffs import Rule
from .intervals import Interval, clopper_pearson, rate_ratio_interval, ratio
from .scores import Classes

RATE_NAMES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "accuracy": "Accuracy",
    "lr_positive": "Positive likelihood ratio",
    "lr_negative": "Negative likelihood ratio",
}


def case_weight(prevalence: float | None, cases: int, controls: int) -> float:
    """What each case counts for, so that a sample has the stated prevalence."""
    return 1.0 if prevalence is None else prevalence / (1 - prevalence) * controls / cases


@dataclass(frozen=True, repr=False)
class Point(Displayed):
    """A cutoff and how it classifies the subjects. A rate with an empty denominator is NaN.

    Attributes:
        cutoff: Subjects at or beyond it are positive.
        cutoff_text: The cutoff, rounded so that it gives the same table.
        tp: True positives; `fp`, `fn` and `tn` complete the table.
        position: The point's row in the curve's table.
        rule: The rule that chose the cutoff, if one did.
        tied_cutoffs: Other cutoffs that the rule found equally good.
        log_odds: The cutoff, where a model's probabilities are too near 1 to be told apart.
    """

    cutoff: float
    cutoff_text: str
    tp: int
    fp: int
    fn: int
    tn: int
    position: int
    condition: str
    classes: Classes
    stated_prevalence: float | None = None
    rule: Rule | None = None
    tied_cutoffs: tuple[float, ...] = ()
    log_odds: float | None = None

    @property
    def n(self) -> int:
        return self.tp + self.fp + self.fn + self.tn

    @property
    def prevalence(self) -> float:
        """The prevalence behind PPV, NPV and accuracy: the stated one, else the sample's."""
        return self.stated_prevalence or (self.tp + self.fn) / self.n

    @property
    def sensitivity(self) -> float:
        """The share of cases called positive."""
        return self.tp / (self.tp + self.fn)

    @property
    def specificity(self) -> float:
        """The share of controls called negative."""
        return self.tn / (self.tn + self.fp)

    @property
    def fpr(self) -> float:
        """The share of controls called positive."""
        return self.fp / (self.tn + self.fp)

    @property
    def ppv(self) -> float:
        """The share of positives that are cases."""
        return ratio(self._case_weight * self.tp, self._case_weight * self.tp + self.fp)

    @property
    def npv(self) -> float:
        """The share of negatives that are controls."""
        return ratio(self.tn, self.tn + self._case_weight * self.fn)

    @property
    def accuracy(self) -> float:
        """The share classified correctly."""
        return self.prevalence * self.sensitivity + (1 - self.prevalence) * self.specificity

    @property
    def lr_positive(self) -> float:
        """Sensitivity / (1 - specificity)."""
        return self.sensitivity / self.fpr if self.fp else math.nan

    @property
    def lr_negative(self) -> float:
        """(1 - sensitivity) / specificity."""
        return (1 - self.sensitivity) / self.specificity if self.tn else math.nan

    @property
    def _case_weight(self) -> float:
        return case_weight(self.stated_prevalence, self.tp + self.fn, self.tn + self.fp)

    def intervals(self, level: float = 0.95) -> dict[str, Interval]:
        """Clopper-Pearson intervals for the rates, and log-method ones for the likelihood ratios."""
        cases, controls = self.tp + self.fn, self.tn + self.fp
        found = {
            "sensitivity": clopper_pearson(self.tp, cases, level),
            "specificity": clopper_pearson(self.tn, controls, level),
            "ppv": clopper_pearson(self.tp, self.tp + self.fp, level),
            "npv": clopper_pearson(self.tn, self.tn + self.fn, level),
            "accuracy": clopper_pearson(self.tp + self.tn, self.n, level),
            "lr_positive": rate_ratio_interval(self.tp, cases, self.fp, controls, level),
            "lr_negative": rate_ratio_interval(self.fn, cases, self.tn, controls, level),
        }
        if self.stated_prevalence is not None:
            # By Bayes' rule the predictive values are monotone in the likelihood ratios.
            odds = self.prevalence / (1 - self.prevalence)
            low, high = (odds * lr / (1 + odds * lr) for lr in found["lr_positive"])
            found["ppv"] = low, high
            high, low = (1 / (1 + odds * lr) for lr in found["lr_negative"])
            found["npv"] = low, high
            found["accuracy"] = math.nan, math.nan
        return found

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """Each rate's `estimate`, `ci_low` and `ci_high`."""
        rows = {name: (getattr(self, name), *interval) for name, interval in self.intervals(level).items()}
        table = pd.DataFrame.from_dict(rows, orient="index", columns=["estimate", "ci_low", "ci_high"])
        return table.rename_axis("rate")

    def spelled(self) -> dict[str, tuple[str, str]]:
        """Each rate and its 95% interval, as text."""
        spelled = {}
        for name, interval in self.intervals().items():
            value = getattr(self, name)
            if math.isnan(value):
                spelled[name] = text.DASH, ""
            elif name.startswith("lr_"):
                spelled[name] = text.significant(value), text.span(*interval, text.significant)
            else:
                spelled[name] = text.percent(value), text.percent_span(*interval)
        return spelled

    @property
    def tie_note(self) -> str:
        return f"{len(self.tied_cutoffs) + 1} cutoffs tie; this is the most sensitive." if self.tied_cutoffs else ""

    def summary(self) -> Summary:
        source = "the sample's" if self.stated_prevalence is None else "a stated"
        notes = [
            f"Positive class: {self.classes}. TP {self.tp:,}, FP {self.fp:,}, FN {self.fn:,}, TN {self.tn:,}.",
            f"PPV, NPV and accuracy are at {source} prevalence of {text.percent(self.prevalence)}.",
        ]
        if self.rule:
            notes.append(f"Chosen for {self.rule}. {self.tie_note}".strip())
        rows = [(RATE_NAMES[name], *cells) for name, cells in self.spelled().items()]
        return Summary(f"Positive when {self.condition}", ("Rate", "Estimate", "95% CI"), rows, notes)
