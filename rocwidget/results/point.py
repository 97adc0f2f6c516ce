"""One point of an ROC curve: a cutoff, its 2×2 table and its rates."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from .. import text
from ..display import Displayed, Summary
from ..learn.cutoff import Cut, Cutoff
from ..stats.intervals import ratio
from .estimate import Estimate, estimates_table
from .rates import Rates
from .rules import YOUDEN, Rule
from .scores import Scores

RATE_NAMES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "accuracy": "Accuracy",
    "lr_positive": "Positive likelihood ratio",
    "lr_negative": "Negative likelihood ratio",
}


def case_weight(prevalence: float | None, cases: float, controls: float) -> float:
    """What each case counts for, so that a sample has the stated prevalence."""
    return 1.0 if prevalence is None else prevalence / (1 - prevalence) * controls / cases


@dataclass(frozen=True, repr=False)
class Point(Displayed):
    """A cutoff on one curve, and how it classifies the subjects. A rate with an empty denominator is NaN.

    Attributes:
        cutoff: Subjects at or beyond it are positive. A model's is a probability.
        cutoff_text: The cutoff, rounded so that it gives the same table.
        condition: The rule as it is printed, and as new data get it, such as `"s100b ≥ 0.2"`.
        tp: True positives; `fp`, `fn` and `tn` complete the table. With weights they are sums of weights.
        position: The point's row in the curve's table.
        rule: The rule that chose the cutoff, if one did.
        tied_cutoffs: Other cutoffs that the rule found equally good.
    """

    scores: Scores = field(compare=False)
    cut: Cut = field(compare=False)
    cutoff: float | str
    cutoff_text: str
    condition: str
    tp: float
    fp: float
    fn: float
    tn: float
    position: int
    stated_prevalence: float | None = None
    rule: Rule | None = None
    tied_cutoffs: tuple[float, ...] = ()

    @classmethod
    def of(cls, scores: Scores, cut: Cut, prevalence: float | None = None) -> "Point":
        """The scores' 2×2 table at a cut that is already on their scale."""
        ranking = scores.ranking
        position = int(ranking.scores.searchsorted(cut.threshold))
        tp, fp = ranking.tp[position].item(), ranking.fp[position].item()
        fn, tn = ranking.case_total - tp, ranking.control_total - fp
        return cls(scores, cut, cut.cutoff, cut.text, cut.condition, tp, fp, fn, tn, position, prevalence)

    @classmethod
    def at(cls, scores: Scores, cutoff: Cutoff, prevalence: float | None = None) -> "Point":
        """At a cutoff as a user gives it."""
        return cls.of(scores, scores.scale.cut_at(scores.ranking.scores, cutoff), prevalence)

    @classmethod
    def best(cls, scores: Scores, rule: Rule = YOUDEN, prevalence: float | None = None) -> "Point":
        """At the most sensitive of the cutoffs that are best by the rule."""
        distinct = scores.ranking.scores
        first, *others = rule.optima(scores.ranking).tolist()
        point = cls.of(scores, scores.scale.cut_before(distinct, first), prevalence)
        beyond = np.append(distinct, np.nextafter(distinct[-1], np.inf)) if others else distinct
        return replace(point, rule=rule, tied_cutoffs=tuple(scores.scale.shown(beyond[others]).tolist()))

    def on(self, scores: Scores) -> "Point":
        """This point, for a curve that is its own, an equal one, or its own on other subjects."""
        if scores is self.scores:
            return self
        if _are_equal(scores, self.scores):
            same = Point.of(scores, self.cut, self.stated_prevalence)
            return replace(same, rule=self.rule, tied_cutoffs=self.tied_cutoffs)
        if scores.predictor is not self.scores.predictor:
            raise ValueError(
                f"The point belongs to another curve ({self.scores.name}, on {self.scores.sample.size}). "
                f"Take one from this curve ({scores.name}, on {scores.sample.size}), with .best() or .at()."
            )
        return Point.of(scores, self.cut, self.stated_prevalence)

    @property
    def n(self) -> int:
        """The number of rows."""
        return self.scores.sample.n

    @property
    def prevalence(self) -> float:
        """The prevalence behind PPV, NPV and accuracy: the stated one, else the sample's."""
        return self.stated_prevalence or (self.tp + self.fn) / (self.tp + self.fp + self.fn + self.tn)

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
        """Sensitivity / (1 - specificity); infinite at a specificity of 100%."""
        return ratio(self.sensitivity, self.fpr)

    @property
    def lr_negative(self) -> float:
        """(1 - sensitivity) / specificity."""
        return ratio(1 - self.sensitivity, self.specificity)

    @property
    def _case_weight(self) -> float:
        return case_weight(self.stated_prevalence, self.tp + self.fn, self.tn + self.fp)

    def estimate(self, rate: str, level: float = 0.95) -> Estimate:
        """One of `RATE_NAMES`, with its interval."""
        rates = Rates(self.scores, level)
        (tp, fp), (fn, tn) = rates.cells(self.position), rates.cells(0, self.position)
        match rate:
            case "sensitivity":
                return rates.rate([tp], [tp, fn])
            case "specificity":
                return rates.rate([tn], [tn, fp])
            case "ppv":
                return rates.risk(tp, fp, self.stated_prevalence)
            case "npv":
                missed = rates.risk(fn, tn, self.stated_prevalence)
                return Estimate(self.npv, 1 - missed.high, 1 - missed.low, missed.method)
            case "accuracy":
                return Estimate(self.accuracy) if self.stated_prevalence else rates.rate([tp, tn], [tp, fp, fn, tn])
            case "lr_positive":
                return rates.likelihood_ratio(tp, fp)
        return rates.likelihood_ratio(fn, tn)

    def spelled(self, rate: str) -> tuple[str, str]:
        """A rate and its 95% interval, as text."""
        estimate = self.estimate(rate)
        return estimate.as_ratio() if rate.startswith("lr_") else estimate.as_percent()

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """Each rate's `estimate`, `ci_low` and `ci_high`."""
        return estimates_table({rate: self.estimate(rate, level) for rate in RATE_NAMES}, "rate")

    @property
    def row_counts(self) -> dict[str, int]:
        """The 2×2 table in rows, whatever they weigh."""
        rates = Rates(self.scores)
        cells = *rates.cells(self.position), *rates.cells(0, self.position)
        return dict(zip(("tp", "fp", "fn", "tn"), map(rates.rows, cells), strict=True))

    @property
    def tie_note(self) -> str:
        """A sentence if other cutoffs were equally good, else nothing."""
        return f"{len(self.tied_cutoffs) + 1} cutoffs tie; this is the most sensitive." if self.tied_cutoffs else ""

    @property
    def prevalence_note(self) -> str:
        source = "the sample's" if self.stated_prevalence is None else "a stated"
        return f"at {source} prevalence of {text.percent(self.prevalence)}"

    def summary(self) -> Summary:
        sample = self.scores.sample
        counts = ", ".join(f"{cell.upper()} {rows:,}" for cell, rows in self.row_counts.items())
        censored = f", censored {sample.n_censored:,}" if sample.n_censored else ""
        weighted = " Rates are weighted." if sample.is_weighted else ""
        notes = [
            f"Positive class: {sample.event}. {counts}{censored}.{weighted}",
            f"PPV, NPV and accuracy are {self.prevalence_note}.",
        ]
        if self.rule:
            notes.append(f"Chosen for {self.rule}. {self.tie_note}".strip())
        rows = [(label, *self.spelled(rate)) for rate, label in RATE_NAMES.items()]
        return Summary(f"Positive when {text.typeset(self.condition)}", ("Rate", "Estimate", "95% CI"), rows, notes)


def _are_equal(first: Scores, second: Scores) -> bool:
    """As the results of one call are, when it is made twice."""
    return (
        type(first.scale) is type(second.scale)
        and first.title == second.title
        and np.array_equal(first.sample.is_case, second.sample.is_case)
        and np.array_equal(first.values, second.values)
        and first.ranking.total == second.ranking.total
    )


def threshold_table(scores: Scores, prevalence: float | None = None) -> pd.DataFrame:
    """A row for each distinct score, and a last one where nobody is positive."""
    ranking = scores.ranking
    return pd.DataFrame(scores.scale.cutoff_columns(ranking.scores) | rates_at(scores, slice(None), prevalence))


def rates_at(scores: Scores, positions: np.ndarray | slice, prevalence: float | None) -> dict[str, np.ndarray]:
    ranking = scores.ranking
    tp, fp = ranking.tp[positions], ranking.fp[positions]
    fn, tn = ranking.case_total - tp, ranking.control_total - fp
    sensitivity, fpr = ranking.sensitivity(positions), ranking.fpr(positions)
    weight = case_weight(prevalence, ranking.case_total, ranking.control_total)
    with np.errstate(invalid="ignore"):
        ppv, npv = weight * tp / (weight * tp + fp), tn / (tn + weight * fn)
    rates = {"sensitivity": sensitivity, "specificity": tn / ranking.control_total, "fpr": fpr, "ppv": ppv, "npv": npv}
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn, **rates, "youden": sensitivity - fpr}
