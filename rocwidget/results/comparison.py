"""Compares the AUCs of two curves."""

import math
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from .. import text
from ..display import Displayed, Summary
from ..learn.inference import Test
from ..stats.arrays import Ints
from ..stats.differences import Difference, wald_difference, welch_df
from .area import auc_estimate
from .coefficients import nested_test
from .estimate import in_one
from .paired import NO_DIFFERENCE, Aligned, Paired, Validator
from .scores import Scores
from .validation import VARIANCE_INFLATION, held_out


@dataclass(frozen=True, eq=False, repr=False)
class PairComparison(Displayed):
    """Two curves. `order` is None where the second's rows are in the first's order, or not `paired`."""

    first: Scores
    second: Scores
    paired: bool = True
    narrowed: bool = False
    order: Ints | None = None
    validator: Validator = held_out

    @property
    def _pair(self) -> Paired:
        return Paired([Aligned(self.first), Aligned(self.second, self.order)], self.validator)

    @property
    def n(self) -> int:
        """The shared rows, or both samples' rows if they are not paired."""
        return self.first.sample.n + (0 if self.paired else self.second.sample.n)

    @cached_property
    def apparent(self) -> Difference:
        if self.paired:
            return self._pair.difference(self._pair.apparent())
        return self._unpaired([(curve.auc, curve.auc_variance) for curve in (self.first, self.second)])

    @cached_property
    def cross_validated(self) -> Difference:
        if not (self.first.is_fitted or self.second.is_fitted):
            return NO_DIFFERENCE
        if self.paired:
            return self._pair.difference(self._pair.cross_validated())
        estimates = []
        for curve in (self.first, self.second):
            source = self.validator(curve, None) if curve.is_fitted else curve
            if source is None:
                return NO_DIFFERENCE
            estimates.append((source.auc, source.auc_variance * (VARIANCE_INFLATION if curve.is_fitted else 1)))
        return self._unpaired(estimates)

    def _unpaired(self, estimates: list[tuple[float, float]]) -> Difference:
        (first, first_variance), (second, second_variance) = estimates
        df = welch_df((first_variance, second_variance), (self.first.sample.n_groups, self.second.sample.n_groups))
        return wald_difference(first - second, first_variance + second_variance, df)

    @cached_property
    def nested(self) -> tuple[str, Test] | None:
        """The name and the result of the test of the added terms, if one plainly fitted model holds the other."""
        curves = self.first, self.second
        if not self.paired or not all(curve.is_fitted and not curve.learner.is_tuned for curve in curves):
            return None
        return nested_test(self.first, self.second, self.order)

    @property
    def favours_larger(self) -> bool:
        """Whether one curve had more freedom to fit these subjects, which biases DeLong's test. Nested models aside."""
        fitted = [curve for curve in (self.first, self.second) if curve.is_fitted]
        if not fitted or self.nested:
            return False
        if len(fitted) == 1 or not self.paired or any(curve.learner.is_tuned for curve in fitted):
            return True
        return self.first.model.rank != self.second.model.rank

    @property
    def _leading(self) -> Difference:
        return self.cross_validated if self.favours_larger else self.apparent

    @property
    def difference(self) -> float:
        """The first AUC less the second: cross-validated where the apparent one `favours_larger`."""
        return self._leading.value

    @property
    def difference_ci(self) -> tuple[float, float]:
        """The 95% interval of `difference`."""
        return self._leading.interval

    @property
    def apparent_difference(self) -> float:
        """The difference between the AUCs as they are drawn."""
        return self.apparent.value

    @property
    def cv_difference(self) -> float:
        """The difference in cross-validated AUC, on shared folds; NaN if neither was fitted."""
        return self.cross_validated.value

    @property
    def z(self) -> float:
        """DeLong's statistic for the apparent difference (DeLong et al. 1988)."""
        return self.apparent.statistic

    @property
    def delong_p_value(self) -> float:
        """The two-sided p of `z`."""
        return self.apparent.p_value

    @property
    def likelihood_ratio(self) -> Test | None:
        """For nested models, the added terms' statistic, df and p. It is Wald's where `test` says so."""
        return self.nested[1] if self.nested else None

    @property
    def p_value(self) -> float:
        """The p of the test to rely on, which `test` names."""
        return self.nested[1].p_value if self.nested else self._leading.p_value

    @property
    def test(self) -> str:
        """The name of the test behind `p_value`."""
        if self.nested:
            return self.nested[0]
        return ("" if self.paired else "unpaired ") + ("cross-validated" if self.favours_larger else "DeLong")

    def table(self) -> pd.DataFrame:
        """The comparison as one row."""
        statistic, df, p_value = self.likelihood_ratio or (math.nan, math.nan, math.nan)
        row = {
            "a": self.first.name,
            "b": self.second.name,
            "n": self.n,
            "auc_a": self.first.auc,
            "auc_b": self.second.auc,
            "difference": self.difference,
            "ci_low": self.difference_ci[0],
            "ci_high": self.difference_ci[1],
            "apparent_difference": self.apparent_difference,
            "z": self.z,
            "delong_p_value": self.delong_p_value,
            "lr_statistic": statistic,
            "lr_df": df,
            "lr_p_value": p_value,
            "test": self.test,
            "p_value": self.p_value,
        }
        return pd.DataFrame([row])

    @property
    def difference_text(self) -> str:
        return spelled_difference(self._leading)

    @property
    def caveat(self) -> str:
        if self.nested:
            return "Nested models are compared by a test of the added terms, since DeLong's has little power there."
        if self.favours_larger:
            return "The cross-validated AUCs are compared, since DeLong's test favours the larger fitted model."
        return ""

    @property
    def _basis(self) -> str:
        first, second = self.first.sample, self.second.sample
        if not self.paired:
            return f"Unpaired: {first.n:,} and {second.counted(second.n)}"
        was_refitted = self.narrowed and (self.first.is_fitted or self.second.is_fitted)
        return f"Paired on {first.counted(self.n)}" + (", on which the models were refitted" if was_refitted else "")

    def summary(self) -> Summary:
        first, second = self.first, self.second
        rows = [(f"AUC of {curve.name}", in_one(auc_estimate(curve).as_decimal()), "") for curve in (first, second)]
        if self.nested:
            name, test = self.nested
            statistic = f"{text.fixed(test.statistic)} on {test.df} df"
            rows.append((f"Added terms ({name})", statistic, text.p_number(test.p_value)))
        if self.favours_larger:
            rows.append(("Cross-validated difference in AUC", self.difference_text, text.p_number(self.p_value)))
            rows.append(("Apparent difference in AUC", text.fixed(self.apparent_difference), ""))
        else:
            rows.append(("Difference in AUC (DeLong)", self.difference_text, text.p_number(self.delong_p_value)))
        notes = [f"{self._basis}. Positive class: {first.sample.event}.", self.caveat]
        return Summary("Comparison", ("Measure", "Estimate (95% CI)", "p"), rows, list(filter(None, notes)))


def spelled_difference(difference: Difference) -> str:
    return f"{text.fixed(difference.value)} ({text.span(*difference.interval)})"
