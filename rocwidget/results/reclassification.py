"""Compares two tests at their cutoffs, on the same subjects."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from .. import text
from ..display import Displayed, Summary
from ..stats.arrays import Mask
from ..stats.differences import Difference, mcnemar, wald_difference
from ..stats.groups import variance_of_sum
from .paired import Aligned, on_shared_rows
from .point import Point


@dataclass(frozen=True, eq=False, repr=False)
class PointComparison(Displayed):
    """The result of `compare` for two points. Differences are the first less the second.

    The difference in sensitivity is the net reclassification improvement (NRI) among cases, and that
    in specificity is the NRI among controls.

    Attributes:
        a: The first point, on the shared subjects; `b` is the second.
    """

    a: Point
    b: Point
    second: Aligned
    is_optimistic: bool

    @classmethod
    def of(cls, a: Point, b: Point, paired: bool | None = None) -> "PointComparison":
        aligned = on_shared_rows([a.scores, b.scores], paired, refit=False)
        if aligned is None:
            raise ValueError("Two tests are compared at their cutoffs only on the same subjects, and these share none.")
        learned_here = any(point.rule or point.scores.is_fitted for point in (a, b))
        return cls(a.on(aligned[0].scores), b.on(aligned[1].scores), aligned[1], learned_here)

    @property
    def n(self) -> int:
        """The shared rows."""
        return self.a.n

    @cached_property
    def _called(self) -> tuple[Mask, Mask]:
        second = self.second.in_order(self.b.scores.values)
        return self.a.scores.values >= self.a.cut.threshold, second >= self.b.cut.threshold

    def _difference(self, members: Mask, first_right: Mask, second_right: Mask) -> Difference:
        sample = self.a.scores.sample
        change = (first_right.astype(int) - second_right) * members
        if sample.is_simple:
            return mcnemar(int(np.sum(change > 0)), int(np.sum(change < 0)), int(members.sum()))
        shares = members * (1.0 if sample.weights is None else sample.weights)
        shares /= shares.sum()
        value = float(shares @ change)
        variance = variance_of_sum(shares * (change - value), sample.groups) if sample.has_variances else math.nan
        return wald_difference(value, variance, sample.n_groups - 1)

    @cached_property
    def sensitivity(self) -> Difference:
        return self._difference(self.a.scores.sample.is_case, *self._called)

    @cached_property
    def specificity(self) -> Difference:
        first, second = self._called
        return self._difference(self.a.scores.sample.is_control, ~first, ~second)

    @property
    def sensitivity_difference(self) -> float:
        """The first's sensitivity less the second's."""
        return self.sensitivity.value

    @property
    def specificity_difference(self) -> float:
        """The first's specificity less the second's."""
        return self.specificity.value

    @property
    def sensitivity_p_value(self) -> float:
        """The exact McNemar test among the cases; with weights or groups, a Wald test."""
        return self.sensitivity.p_value

    @property
    def specificity_p_value(self) -> float:
        """The same among the controls."""
        return self.specificity.p_value

    @property
    def idi(self) -> float:
        """The integrated discrimination improvement (Pencina et al. 2008); NaN unless both give risks."""

        def mean_gap(point: Point) -> float:
            scores, ranking = point.scores, point.scores.ranking
            if not scores.scale.has_risks:
                return math.nan
            of_cases, of_controls = ranking.cases / ranking.case_total, ranking.controls / ranking.control_total
            return float(scores.cutoffs @ (of_cases - of_controls))

        return mean_gap(self.a) - mean_gap(self.b)

    def reclassification(self) -> pd.DataFrame:
        """The `cases` and `controls`, in rows, that both tests, only one, or neither calls positive."""
        (first, second), sample = self._called, self.a.scores.sample
        calls = {
            "both": first & second,
            "only a": first & ~second,
            "only b": ~first & second,
            "neither": ~first & ~second,
        }
        counts = {
            name: (int(np.sum(called & sample.is_case)), int(np.sum(called & sample.is_control)))
            for name, called in calls.items()
        }
        return pd.DataFrame.from_dict(counts, orient="index", columns=["cases", "controls"]).rename_axis("positive by")

    @property
    def _rates(self) -> list[tuple[str, float, float, Difference]]:
        return [
            ("sensitivity", self.a.sensitivity, self.b.sensitivity, self.sensitivity),
            ("specificity", self.a.specificity, self.b.specificity, self.specificity),
        ]

    def table(self) -> pd.DataFrame:
        """For sensitivity and specificity: `a`, `b`, their `difference` with its 95% limits, and `p_value`."""
        rows = {
            name: (first, second, difference.value, *difference.interval, difference.p_value)
            for name, first, second, difference in self._rates
        }
        columns = ["a", "b", "difference", "ci_low", "ci_high", "p_value"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("rate")

    @property
    def test(self) -> str:
        return "exact McNemar" if self.a.scores.sample.is_simple else "Wald"

    @property
    def caveat(self) -> str:
        if self.is_optimistic:
            return "A cutoff or a model was chosen on these same data, so its rates are optimistic."
        return ""

    def summary(self) -> Summary:
        rows = [
            (name.capitalize(), text.percent(first), text.percent(second), in_points(gap), text.p_number(gap.p_value))
            for name, first, second, gap in self._rates
        ]
        tests = [f"{letter}: {_named_condition(point)}." for letter, point in (("A", self.a), ("B", self.b))]
        basis = text.sentence(f"{self.test} tests on {self.a.scores.sample.counted(self.n)}")
        notes = [
            " ".join(tests),
            " ".join([basis, self._alone_positive("a"), self._alone_positive("b")]),
            "" if math.isnan(self.idi) else f"Integrated discrimination improvement: {text.fixed(self.idi)}.",
            self.caveat,
        ]
        header = ("Rate", "A", "B", "Difference, points (95% CI)", "p")
        return Summary("Two tests at their cutoffs", header, rows, list(filter(None, notes)))

    def _alone_positive(self, letter: str) -> str:
        cases, controls = self.reclassification().loc[f"only {letter}"]
        subjects = f"{text.count(cases, 'case')} and {text.count(controls, 'control')}"
        return f"Only {letter.upper()} is positive in {subjects}."


def in_points(difference: Difference) -> str:
    """A difference of rates, in percentage points."""

    def spell(share: float) -> str:
        return text.fixed(100 * share, 1)

    return f"{spell(difference.value)} ({text.span(*difference.interval, spell)})"


def _named_condition(point: Point) -> str:
    name, condition = point.scores.name, text.typeset(point.condition)
    return condition if condition.startswith(name) else f"{name}, {condition}"
