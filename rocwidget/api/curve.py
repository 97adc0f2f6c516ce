"""The ROC curve."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from numbers import Real

import numpy as np
import pandas as pd

from .. import text
from ..display import Displayed, Summary
from ..keywords import checks_keywords
from . import auc
from .bootstrap import bootstrap
from .cutoffs import Rule, check_prevalence
from .intervals import Interval, percentile_interval, tail
from .partial import PartialAUC, check_range, height_at
from .point import Point, case_weight
from .printing import printed_cutoff
from .scores import Scores


class ROC(Displayed):
    """The ROC curve of a marker (from `roc`) or of a model (`Model.roc`)."""

    def __init__(self, scores: Scores, test: Callable[[], float] | None = None, selected: bool = False) -> None:
        self.scores = scores
        self.ranking = scores.ranking
        self.selected = selected
        self._test = test
        self._last_optima: tuple[Rule, list[int]] | None = None

    @property
    def name(self) -> str:
        return self.scores.name

    @property
    def is_apparent(self) -> bool:
        """Whether the scores come from a model that was fitted to these same subjects."""
        return self._test is not None

    @property
    def n(self) -> int:
        """The number of subjects used."""
        return self.scores.rows.n

    @property
    def positive(self) -> object:
        """The outcome's positive value."""
        return self.scores.classes.positive

    @property
    def auc(self) -> float:
        """The chance that a case scores beyond a control, ties counting half."""
        return self.ranking.auc

    @cached_property
    def auc_variance(self) -> float:
        """DeLong's estimate; NaN if a class has one subject."""
        return auc.delong_variance(self.ranking)

    @cached_property
    def p_value(self) -> float:
        """A marker's two-sided Mann-Whitney test, or a fitted model's likelihood-ratio test."""
        return self._test() if self._test else auc.mann_whitney_p(self.ranking)

    @checks_keywords
    def auc_ci(
        self, method: str = "delong", *, level: float = 0.95, resamples: int = 2000, seed: int | None = 0
    ) -> Interval:
        """The AUC's interval, by `"delong"` or the stratified percentile `"bootstrap"`.

        At an AUC of 0 or 1 both would collapse, so Newcombe's score interval is given.
        """
        text.require_choice("method", method, ("delong", "bootstrap"))
        if self.auc in (0, 1):
            return auc.newcombe_interval(self.ranking, level)
        if method == "delong" or min(self.ranking.n_cases, self.ranking.n_controls) < 2:
            return auc.delong_interval(self.auc, self.auc_variance, level)
        return percentile_interval(bootstrap(self.ranking, resamples, seed), level)

    @checks_keywords
    def partial_auc(self, fpr: Interval | None = None, *, sensitivity: Interval | None = None) -> PartialAUC:
        """The area over a range, either `fpr=(0, 0.2)` or `sensitivity=(0.9, 1)`."""
        if fpr is not None and sensitivity is None:
            return PartialAUC(self.ranking, "fpr", check_range("fpr", fpr))
        if sensitivity is not None and fpr is None:
            return PartialAUC(self.ranking, "sensitivity", check_range("sensitivity", sensitivity))
        raise ValueError("Give one range: fpr=(0, 0.2) or sensitivity=(0.9, 1), for example.")

    def band(self, *, level: float = 0.95, resamples: int = 2000, seed: int | None = 0) -> pd.DataFrame:
        """A pointwise bootstrap band: `sensitivity`, `ci_low` and `ci_high` at 101 values of `fpr`."""
        fpr, ranking = np.linspace(0, 1, 101), self.ranking
        heights = bootstrap(ranking, resamples, seed, partial(height_at, fpr))
        low, high = np.quantile(heights, [tail(level), 1 - tail(level)], axis=0)
        sensitivity = height_at(fpr, ranking.fp[::-1] / ranking.n_controls, ranking.tp[::-1] / ranking.n_cases)
        return pd.DataFrame({"fpr": fpr, "sensitivity": sensitivity, "ci_low": low, "ci_high": high})

    def table(self, *, prevalence: float | None = None) -> pd.DataFrame:
        """A row per distinct score, and a last one where nobody is positive.

        The last row's cutoff is infinite for a marker, and NaN for a model. PPV and NPV are at
        `prevalence`, by default the sample's.
        """
        check_prevalence(prevalence)
        scores, tp, fp = self.scores, self.ranking.tp, self.ranking.fp
        fn, tn = tp[0] - tp, fp[0] - fp
        cutoff = scores.sign * np.append(scores.ladder, math.nan if scores.is_probability else math.inf)
        sensitivity, fpr = tp / tp[0], fp / fp[0]
        with np.errstate(invalid="ignore"):
            weight = case_weight(prevalence, self.ranking.n_cases, self.ranking.n_controls)
            predictive = {"ppv": weight * tp / (weight * tp + fp), "npv": tn / (tn + weight * fn)}
        counts = {"cutoff": cutoff, "tp": tp, "fp": fp, "fn": fn, "tn": tn}
        rates = {"sensitivity": sensitivity, "specificity": tn / fp[0], "fpr": fpr}
        return pd.DataFrame(counts | rates | predictive | {"youden": sensitivity - fpr})

    @checks_keywords
    def best(self, rule: str = "youden", target: float | None = None, *, prevalence: float | None = None) -> Point:
        """The best point by a rule; of several, the most sensitive.

        Args:
            rule: `"youden"`; `"closest"` to the top-left corner; least expected `"cost"`; best
                specificity at a required `"sensitivity"`; best sensitivity at a required `"specificity"`.
            target: The required rate (default 0.9), or for `"cost"` how many false positives one
                false negative is worth (default 1).
            prevalence: For PPV, NPV, accuracy and the expected cost. The default is the sample's.
        """
        chosen = Rule(rule, target, prevalence)
        known = self._last_optima
        if known is None or known[0] != chosen:
            known = self._last_optima = chosen, chosen.optima(self.ranking).tolist()
        first, *others = known[1]
        tied = tuple(self.scores.sign * self._rung(position) for position in others)
        return self._point(first, self._rung(first), prevalence, chosen, tied)

    @checks_keywords
    def at(self, cutoff: float, *, prevalence: float | None = None) -> Point:
        """The point where subjects at or beyond `cutoff` are positive."""
        check_prevalence(prevalence)
        if not isinstance(cutoff, Real) or math.isnan(cutoff):
            raise ValueError(f"The cutoff must be a number, not {cutoff!r}.")
        if self.scores.is_probability and not 0 <= cutoff <= 1:
            raise ValueError(f"A model's cutoff is a probability between 0 and 1, not {cutoff:g}.")
        # A single-precision number stands for its decimal, as it does in a column.
        rung = self.scores.sign * float(str(cutoff) if isinstance(cutoff, np.float32) else cutoff)
        return self._point(int(self.scores.ladder.searchsorted(rung)), rung, prevalence)

    def like(self, point: Point) -> Point:
        """The point at another curve's cutoff as it is printed, which is the rule that readers will apply."""
        if point.log_odds is None:
            found = self.at(float(point.cutoff_text), prevalence=point.stated_prevalence)
        else:
            position = int(self.ranking.scores.searchsorted(point.log_odds))
            found = self._point(position, point.cutoff, point.stated_prevalence)
        return replace(found, cutoff_text=point.cutoff_text, condition=point.condition, log_odds=point.log_odds)

    def _rung(self, position: int) -> float:
        ladder = self.scores.ladder
        if position < len(ladder):
            return float(ladder[position])
        return math.nextafter(ladder[-1], 1 if self.scores.is_probability else math.inf)

    def _point(
        self,
        position: int,
        rung: float,
        prevalence: float | None,
        rule: Rule | None = None,
        tied: tuple[float, ...] = (),
    ) -> Point:
        scores, ranking = self.scores, self.ranking
        printed = printed_cutoff(scores, position, rung)
        tp, fp = int(ranking.tp[position]), int(ranking.fp[position])
        return Point(
            cutoff=scores.sign * rung,
            cutoff_text=printed.number,
            tp=tp,
            fp=fp,
            fn=ranking.n_cases - tp,
            tn=ranking.n_controls - fp,
            position=position,
            condition=printed.condition,
            classes=scores.classes,
            stated_prevalence=prevalence,
            rule=rule,
            tied_cutoffs=tied,
            log_odds=printed.log_odds,
        )

    def auc_text(self, digits: int = 3) -> str:
        spell = partial(text.fixed, digits=digits)
        return f"{spell(self.auc)} ({text.span(*self.auc_ci(), spell)})"

    def summary(self) -> Summary:
        best = self.best()
        rates = best.spelled()
        rows = [
            ("Apparent AUC" if self.is_apparent else "AUC", text.fixed(self.auc), text.span(*self.auc_ci())),
            ("Youden cutoff", best.condition, ""),
            ("Sensitivity", *rates["sensitivity"]),
            ("Specificity", *rates["specificity"]),
        ]
        test = "Likelihood-ratio" if self.is_apparent else "Mann-Whitney"
        caveat = ", not adjusted for selection" if self.selected else ""
        notes = [f"{self.scores.census}. {test} {text.p_phrase(self.p_value)}{caveat}. {best.tie_note}".strip()]
        return Summary(f"ROC curve of {self.name}", ("Measure", "Estimate", "95% CI"), rows, notes)
