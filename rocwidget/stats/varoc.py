"""The value-added ROC curve: how far apart cases and controls lie beyond each threshold."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from .. import text
from ..display import Displayed, Summary
from .arrays import Floats, Ints, Mask
from .intervals import Interval
from .partial import check_range
from .resampling import one_by_one, resample
from .scores import Scores


def _tail_means(values: Floats, counts: Ints, beyond: Ints) -> Floats:
    """One class's mean at or above each value; past its maximum, that maximum."""
    means = np.empty(len(beyond))
    filled = int(np.count_nonzero(beyond))
    sums = means[:filled]
    np.multiply(values[:filled], counts[:filled], out=sums)
    np.cumsum(sums[::-1], out=sums[::-1])
    sums /= beyond[:filled]
    means[filled:] = values[filled - 1]
    return means


@dataclass(frozen=True, repr=False)
class PermutationTest(Displayed):
    """A one-sided test that the ITMD is larger than with the outcome shuffled."""

    itmd: float
    p_value: float
    resamples: int

    def summary(self) -> Summary:
        row = (text.significant(self.itmd), text.significant(self.p_value, 2), f"{self.resamples:,}")
        return Summary("Permutation test of the ITMD", ("ITMD", "One-sided p", "Permutations"), [row])


class VAROC(Displayed):
    """The ROC curve with its tail mean difference (TMD) at each threshold.

    The arrays run in step with the rows of the ROC curve's table.

    Attributes:
        scale: The units of the means.
    """

    def __init__(self, scores: Scores, scale: str, refit: Callable[[Mask], Scores] | None = None) -> None:
        self.scores = scores
        self.ranking = scores.ranking
        self.scale = scale
        self._refit = refit

    @property
    def name(self) -> str:
        return self.scores.name

    @property
    def auc(self) -> float:
        """The area under the curve."""
        return self.ranking.auc

    @property
    def th(self) -> Floats:
        """The thresholds: one that everybody exceeds, then each distinct score."""
        return self.scores.sign * np.r_[-math.inf, self.scores.ladder]

    @property
    def tpf(self) -> Floats:
        """The share of cases beyond each threshold."""
        return self.ranking.tp / self.ranking.n_cases

    @property
    def fpf(self) -> Floats:
        """The share of controls beyond each threshold."""
        return self.ranking.fp / self.ranking.n_controls

    @property
    def tpm(self) -> Floats:
        """The mean of the cases beyond each threshold."""
        return self.scores.sign * self._case_means()

    @property
    def fpm(self) -> Floats:
        """The mean of the controls beyond each threshold."""
        return self.scores.sign * self._control_means()

    def _case_means(self) -> Floats:
        return _tail_means(self.scores.ladder, self.ranking.cases, self.ranking.tp)

    def _control_means(self) -> Floats:
        return _tail_means(self.scores.ladder, self.ranking.controls, self.ranking.fp)

    @cached_property
    def tmd(self) -> Floats:
        """The tail mean difference, signed so that a useful marker is positive."""
        difference = self._case_means()
        difference -= self._control_means()
        difference.flags.writeable = False
        return difference

    @cached_property
    def tmd_range(self) -> Interval:
        return float(self.tmd.min()), float(self.tmd.max())

    @cached_property
    def itmd(self) -> float:
        """The TMD integrated over the false-positive fraction."""
        return float(np.einsum("i,i", self.tmd[1:], self.ranking.controls)) / self.ranking.n_controls

    def tmd_at(self, fpf: float) -> float:
        """The TMD at the lowest threshold whose false-positive fraction is at most `fpf`."""
        if not 0 <= fpf <= 1:
            raise ValueError(f"fpf must lie between 0 and 1, not {fpf!r}.")
        return float(self.tmd[np.count_nonzero(self.fpf > fpf)])

    def partial_itmd(self, fpf: Interval) -> float:
        """The TMD integrated over a range of the false-positive fraction, such as `(0, 0.2)`."""
        return float(self.tmd[1:] @ -np.diff(np.clip(self.fpf, *check_range("fpf", fpf))))

    def table(self) -> pd.DataFrame:
        """`th`, `tpf`, `fpf`, `tpm`, `fpm` and `tmd`, a row per threshold."""
        return pd.DataFrame({name: getattr(self, name) for name in ("th", "tpf", "fpf", "tpm", "fpm", "tmd")})

    def test(self, *, resamples: int = 2000, seed: int | None = 0) -> PermutationTest:
        """Test the ITMD by shuffling the outcome. A model is refitted, and selected, each time."""
        # A marker's order is known, which makes the sort of each shuffle a cheap one.
        order = slice(None) if self._refit else self.scores.values.argsort()
        scores = replace(self.scores, values=self.scores.values[order], is_case=self.scores.is_case[order])
        n = len(scores.values)
        task = partial(one_by_one, partial(_shuffled_itmd, scores, self._refit))
        shuffled = resample(task, resamples, seed=seed, size=n, label="Permutations", threads=n > 20_000)
        rounding = 1e-9 * (self.scores.ladder[-1] - self.scores.ladder[0])
        as_large = int(np.count_nonzero(shuffled >= self.itmd - rounding))
        return PermutationTest(self.itmd, (1 + as_large) / (1 + resamples), resamples)

    def summary(self) -> Summary:
        rows = [
            ("AUC", text.fixed(self.auc)),
            ("ITMD", text.significant(self.itmd)),
            ("Range of TMD", text.span(*self.tmd_range, text.significant)),
        ]
        notes = [f"{self.scores.census}. Scale: {self.scale}."]
        return Summary(f"VAROC curve of {self.name}", ("Measure", "Estimate"), rows, notes)


def _shuffled_itmd(scores: Scores, refit: Callable[[Mask], Scores] | None, generator: np.random.Generator) -> float:
    is_case = generator.permutation(scores.is_case)
    return VAROC(refit(is_case) if refit else replace(scores, is_case=is_case), scale="").itmd
