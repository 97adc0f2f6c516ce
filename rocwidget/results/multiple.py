"""Compares the AUCs of three or more curves."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from .. import text
from ..display import Displayed, Summary
from ..learn.inference import Test
from ..stats.arrays import Floats
from ..stats.differences import equality_statistic, holm
from ..stats.groups import wald_p_value
from .comparison import PairComparison
from .paired import Aligned, Paired, Validator
from .validation import held_out


@dataclass(frozen=True, eq=False, repr=False)
class MultipleComparison(Displayed):
    """The result of `compare` for three or more curves, on the subjects that all have."""

    curves: Sequence[Aligned]
    validator: Validator = held_out

    @property
    def n(self) -> int:
        """The shared rows."""
        return self.curves[0].scores.sample.n

    @property
    def is_cross_validated(self) -> bool:
        return any(curve.scores.is_fitted for curve in self.curves)

    @cached_property
    def overall(self) -> Test:
        together, sample = Paired(self.curves, self.validator), self.curves[0].scores.sample
        estimates = together.cross_validated() if self.is_cross_validated else together.apparent()
        if estimates is None:
            return Test(math.nan, len(self.curves) - 1, math.nan)
        statistic, df = equality_statistic(*estimates)
        if not df:
            return Test(0.0, 0, 1.0)
        p_value = float(chdtrc(df, statistic)) if sample.is_simple else wald_p_value(statistic, df, sample.n_groups)
        return Test(statistic, df, p_value)

    @property
    def p_value(self) -> float:
        """DeLong's chi-square test that all the AUCs are equal. With a fitted model, it compares held-out scores."""
        return self.overall.p_value

    @cached_property
    def pairs(self) -> list[PairComparison]:
        identity, pairs = np.arange(self.n), []
        for first, second in itertools.combinations(self.curves, 2):
            is_in_order = first.order is None and second.order is None
            order = None if is_in_order else second.in_order(identity)[first.in_order(identity).argsort()]
            pairs.append(PairComparison(first.scores, second.scores, order=order, validator=self.validator))
        return pairs

    @property
    def holm_p_values(self) -> Floats:
        return holm(np.array([pair.p_value for pair in self.pairs]))

    def table(self) -> pd.DataFrame:
        """A row for each pair, as `Comparison.table` gives it, and its `holm_p_value` (Holm 1979)."""
        table = pd.concat([pair.table() for pair in self.pairs], ignore_index=True)
        return table.assign(holm_p_value=self.holm_p_values)

    @property
    def overall_text(self) -> str:
        aucs = "cross-validated AUCs" if self.is_cross_validated else "AUCs"
        test = f"χ² = {text.fixed(self.overall.statistic, 2)} on {self.overall.df} df, {text.p_phrase(self.p_value)}"
        return f"That all {len(self.curves)} {aucs} are equal: {test}."

    def summary(self) -> Summary:
        rows = [
            (
                f"{pair.first.name} against {pair.second.name}",
                pair.difference_text,
                pair.test,
                text.p_number(pair.p_value),
                text.p_number(adjusted),
            )
            for pair, adjusted in zip(self.pairs, self.holm_p_values, strict=True)
        ]
        sample = self.curves[0].scores.sample
        notes = [self.overall_text, f"Paired on {sample.counted(self.n)}. Positive class: {sample.event}."]
        return Summary("Comparison", ("Pair", "Difference in AUC (95% CI)", "Test", "p", "Holm's p"), rows, notes)
