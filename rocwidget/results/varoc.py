"""The value-added ROC curve: how far apart cases and controls lie beyond each threshold."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from .. import text
from ..checks import require_choice, require_range, require_share
from ..display import Displayed, Summary
from ..learn.base import Trainer
from ..learn.cutoff import SCALE_NAMES
from ..learn.scales import Scale, SinglePredictor, Units
from ..stats import varoc
from ..stats.arrays import Floats
from ..stats.intervals import Interval
from .resampling import one_by_one, resample
from .scores import Scores


@dataclass(frozen=True, repr=False)
class PermutationTest(Displayed):
    """A one-sided test that the ITMD is larger than with the outcome shuffled."""

    itmd: float
    p_value: float
    resamples: int

    def summary(self) -> Summary:
        row = (text.significant(self.itmd), text.significant(self.p_value, 2), f"{self.resamples:,}")
        return Summary("Permutation test of the ITMD", ("ITMD", "One-sided p", "Permutations"), [row])


def why_no_varoc(scores: Scores, scale_name: str) -> str:
    """Empty if the scores have means on that scale."""
    scale = scores.scale
    if scale_name != "predictor":
        return "" if scale.has_risks else f"{scores.name} is a marker, so its VAROC is in its own units."
    if not isinstance(scale, Units):
        return f"Only a model with one numeric predictor has its units, and {scores.name} has not."
    return scale.no_means_reason


def _on_scale(scale: Scale, scale_name: str, distinct: Floats) -> Floats:
    """The scores as the means take them, still rising with the evidence for a case."""
    if scale_name == "predictor":
        return distinct
    return scale.shown(distinct) if scale_name == "probability" else scale.log_odds(distinct)


@dataclass(frozen=True, eq=False, repr=False)
class VAROC(Displayed):
    """The ROC curve with its tail mean difference (TMD) at each threshold (Brister and Chung 2026).

    The arrays run in step with the rows of the ROC curve's table.
    """

    scores: Scores
    scale_name: str

    def __post_init__(self) -> None:
        require_choice("The VAROC scale", self.scale_name, SCALE_NAMES)
        if reason := why_no_varoc(self.scores, self.scale_name):
            raise ValueError(reason)

    @property
    def name(self) -> str:
        return self.scores.name

    @property
    def scale(self) -> str:
        """The units of the means."""
        scale = self.scores.scale
        if isinstance(scale, Units) and self.scale_name == "predictor":
            return f"units of {scale.name}"
        return self.scale_name

    @property
    def _sign(self) -> int:
        scale = self.scores.scale
        return scale.sign if isinstance(scale, Units) and self.scale_name == "predictor" else 1

    @property
    def _values(self) -> Floats:
        if self.scale_name == "probability":
            return self.scores.cutoffs
        return _on_scale(self.scores.scale, self.scale_name, self.scores.ranking.scores)

    @property
    def auc(self) -> float:
        """The area under the curve."""
        return self.scores.auc

    @property
    def th(self) -> Floats:
        """The thresholds: one that everybody exceeds, then each distinct score."""
        return self._sign * np.r_[-math.inf, self._values]

    @property
    def tpf(self) -> Floats:
        """The share of cases beyond each threshold."""
        return self.scores.ranking.sensitivity()

    @property
    def fpf(self) -> Floats:
        """The share of controls beyond each threshold."""
        return self.scores.ranking.fpr()

    @property
    def tpm(self) -> Floats:
        """The mean of the cases beyond each threshold."""
        return self._sign * varoc.tail_means(self._values, self.scores.ranking.tp)

    @property
    def fpm(self) -> Floats:
        """The mean of the controls beyond each threshold."""
        return self._sign * varoc.tail_means(self._values, self.scores.ranking.fp)

    @cached_property
    def tmd(self) -> Floats:
        """The tail mean difference, signed so that a useful marker is positive."""
        differences = varoc.tail_mean_differences(self._values, self.scores.ranking)
        differences.flags.writeable = False
        return differences

    @cached_property
    def tmd_range(self) -> Interval:
        """The least and the greatest TMD."""
        return float(self.tmd.min()), float(self.tmd.max())

    @cached_property
    def itmd(self) -> float:
        """The TMD integrated over the false-positive fraction."""
        return varoc.integral(self.tmd, self._values, self.scores.ranking)

    def tmd_at(self, fpf: float) -> float:
        """The TMD at the lowest threshold whose false-positive fraction is at most `fpf`."""
        return float(self.tmd[np.count_nonzero(self.fpf > require_share("fpf", fpf, "0.1 for 10%"))])

    def partial_itmd(self, fpf: Interval) -> float:
        """The TMD integrated over a range of the false-positive fraction, such as `(0, 0.2)`."""
        return float(self.tmd[1:] @ -np.diff(np.clip(self.fpf, *require_range("fpf", fpf))))

    def table(self) -> pd.DataFrame:
        """`th`, `tpf`, `fpf`, `tpm`, `fpm` and `tmd`, a row per threshold."""
        return pd.DataFrame({name: getattr(self, name) for name in ("th", "tpf", "fpf", "tpm", "fpm", "tmd")})

    def test(self, *, resamples: int = 2000, seed: int | None = 0) -> PermutationTest:
        """Test the ITMD by shuffling the outcome. A model is refitted, and selected, each time."""
        scores, n = self.scores, self.scores.sample.n
        if not scores.sample.is_simple:
            raise ValueError("The ITMD's permutation test needs independent rows: no weights, groups or follow-up.")
        if scores.learner.is_tuned and scores.is_fitted and self.scale_name == "predictor":
            raise ValueError(
                "A shuffle may select other predictors, so test a selected model on the probability scale."
            )
        trainer = scores.learner.trainer(scores.sample, scores.predictor) if scores.is_fitted else None
        task = partial(one_by_one, partial(_shuffled_itmd, scores, self.scale_name, trainer))
        shuffled = np.array(resample(task, resamples, seed=seed, size=n, label="Permutations", threads=n > 20_000))
        as_large = int(np.count_nonzero(shuffled >= self.itmd - 1e-9 * np.ptp(self._values)))
        return PermutationTest(self.itmd, (1 + as_large) / (1 + resamples), resamples)

    def summary(self) -> Summary:
        rows = [
            ("AUC", text.fixed(self.auc)),
            ("ITMD", text.significant(self.itmd)),
            ("Range of TMD", text.span(*self.tmd_range, text.significant)),
        ]
        notes = [f"{self.scores.sample.class_counts}. Scale: {self.scale}."]
        return Summary(f"VAROC curve of {self.name}", ("Measure", "Estimate"), rows, notes)


def _shuffled_itmd(scores: Scores, scale_name: str, trainer: Trainer | None, generator: np.random.Generator) -> float:
    sample = replace(scores.sample, has_event=generator.permutation(scores.sample.has_event))
    scale, values = scores.scale, scores.values
    if trainer:
        refit = trainer.refit(sample)
        # A slope of exactly 0 leaves no direction, and then the fitted one stands.
        if scale_name != "predictor" or isinstance(refit.predictor.scale, SinglePredictor):
            scale, values = refit.predictor.scale, refit.scores
    ranking = sample.rank(values, scale.tolerance)
    on_scale = _on_scale(scale, scale_name, ranking.scores)
    return varoc.integral(varoc.tail_mean_differences(on_scale, ranking), on_scale, ranking)
