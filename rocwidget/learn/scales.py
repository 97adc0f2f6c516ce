"""What scores mean: a model's log-odds, a column's own units or levels, or a given risk.

Scores always rise with the evidence for a case. `ascending` are a curve's distinct scores.
"""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
from scipy.special import expit, logit

from .. import text
from ..checks import require_number, require_share
from ..data.levels import match_level
from ..stats.arrays import Floats
from .cutoff import Cut, Cutoff, ScaleName

# Log-odds closer than this differ only by the solver's rounding, which must not split a tie.
ROUNDING = 1e-12
# A fitted risk of 6 in 10 may fall this far short of 0.6, in log-odds, and still reaches it.
SOLVER_ERROR = 1e-9
_NOBODY = Cutoff(math.inf, "log-odds")


def neighbours(ascending: Floats, position: int) -> tuple[float, float]:
    """The highest score that is negative, and the lowest that is positive."""
    below = float(ascending[position - 1]) if position else -math.inf
    return below, float(ascending[position]) if position < len(ascending) else math.inf


def _beyond_the_scale(ascending: Floats) -> Cut:
    """Leaves everybody negative where no value can: past the last level, a risk of 1 or an infinite score."""
    # NaN sorts after everything, even infinity.
    return Cut(math.inf if ascending[-1] < math.inf else math.nan, math.nan, text.DASH, "nobody", _NOBODY)


def _reaching(probabilities: Any) -> Any:
    """The least log-odds that count as these probabilities, which near 1 have few digits to spare."""
    return logit(probabilities * (1 - 4e-16)) - SOLVER_ERROR


def _probabilities_between(below: float, up_to: float) -> tuple[float, float]:
    """The cutoffs that part two log-odds. They stay clear of both, whose last digits no equation can repeat."""
    return float(expit(below + 3 * SOLVER_ERROR)), float(expit(up_to - SOLVER_ERROR))


def _probability_text(probability: float, below: float, up_to: float) -> str:
    """A typed probability as it was typed, and a computed one rounded within (below, up_to]."""
    recorded = text.as_recorded(probability)
    if recorded is None:
        return text.cutoff_between(probability, below, min(up_to, 1))
    padded = text.computable(probability)
    return padded if float(padded) == probability else recorded


class Scale(ABC):
    tolerance: ClassVar[float] = 0.0

    @property
    @abstractmethod
    def has_risks(self) -> bool: ...

    @abstractmethod
    def log_odds(self, scores: Any) -> Any:
        """Only for a scale that `has_risks`, as is `reaching`."""

    @abstractmethod
    def reaching(self, probabilities: Any) -> Any:
        """The thresholds from which the risk is at least these probabilities."""

    def shown(self, scores: Any) -> Any:
        """The scores as users see them."""
        return expit(self.log_odds(scores))

    def _position_with_risk(self, ascending: Floats, probability: float) -> int | None:
        """Of the lowest score with exactly this risk, as one that was read from the curve's own table has."""
        position = bisect_left(ascending, probability, key=self.shown)
        return position if position < len(ascending) and self.shown(ascending[position]) == probability else None

    def cutoff_columns(self, ascending: Floats) -> dict[str, np.ndarray]:
        """For a table of thresholds, whose last row lies beyond every score."""
        return {"cutoff": np.append(self.shown(ascending), math.nan)}

    @abstractmethod
    def cut_before(self, ascending: Floats, position: int) -> Cut:
        """The cut that makes the scores from `position` up positive."""

    @abstractmethod
    def cut_at(self, ascending: Floats, cutoff: Cutoff) -> Cut: ...

    @abstractmethod
    def owns(self, cutoff: Cutoff) -> bool:
        """Whether the cutoff's value means something on this scale."""

    def adopt(self, cutoff: Cutoff) -> Cutoff | None:
        """Another curve's cutoff on this scale: the same value, else the same probability, else nothing."""
        if self.owns(cutoff):
            return cutoff
        if self.has_risks and cutoff.probability is not None:
            return Cutoff(cutoff.probability, "probability")
        return None

    @property
    def usual(self) -> ScaleName:
        """The scale of a cutoff that is given as a bare number."""
        return "probability" if self.has_risks else "predictor"


@dataclass(frozen=True)
class LogOdds(Scale):
    """A model's scores. With one categorical `predictor`, `levels` gives the log-odds at each level."""

    tolerance: ClassVar[float] = ROUNDING
    predictor: str = ""
    levels: Mapping[Hashable, float] = field(default_factory=dict)

    @property
    def has_risks(self) -> bool:
        return True

    def log_odds(self, scores: Any) -> Any:
        return scores

    def reaching(self, probabilities: Any) -> Any:
        return _reaching(probabilities)

    def owns(self, cutoff: Cutoff) -> bool:
        return cutoff.scale != "predictor"

    def cutoff_columns(self, ascending: Floats) -> dict[str, np.ndarray]:
        columns = super().cutoff_columns(ascending)
        if np.any(np.diff(columns["cutoff"]) == 0):
            # Risks that round to the same number cannot name their rows.
            columns["log_odds"] = np.append(ascending, math.nan)
        return columns

    def cut_before(self, ascending: Floats, position: int) -> Cut:
        below, up_to = neighbours(ascending, position)
        probability = float(expit(up_to if position < len(ascending) else below + 1e-6))
        least, most = _probabilities_between(below, up_to)
        printed = text.cutoff_between(min(probability, most), least, most)
        cut = self._at_probability(float(printed), printed)
        if least < most and below < cut.threshold <= up_to:
            return replace(cut, cutoff=probability)
        # No probability tells the two sides apart, as when both round to 1.
        middle = min(below + 1, (below + up_to) / 2) if position else up_to - 1
        return self._at_log_odds(text.cutoff_between(middle, below, up_to))

    def cut_at(self, ascending: Floats, cutoff: Cutoff) -> Cut:
        if cutoff.scale == "predictor":
            raise ValueError("Only a model with one numeric predictor has a cutoff in that predictor's units.")
        if cutoff.scale == "log-odds":
            return self._at_log_odds(repr(require_number("The cutoff", cutoff.value)))
        probability = require_share("A model's cutoff", cutoff.value, "it is a probability")
        if text.as_recorded(probability) is not None:
            return self._at_probability(probability, _probability_text(probability, 0, 1))
        if (position := self._position_with_risk(ascending, probability)) is not None:
            return self.cut_before(ascending, position)
        # A computed probability is printed shorter, as far as that keeps the same subjects positive.
        below, up_to = neighbours(ascending, int(ascending.searchsorted(_reaching(probability))))
        least, most = _probabilities_between(below, up_to)
        printed = text.cutoff_between(probability, least, most)
        cut = self._at_probability(float(printed), printed)
        if not below < cut.threshold <= up_to:
            cut = self._at_probability(probability, repr(probability))
        return replace(cut, cutoff=probability, given=Cutoff(probability, "probability", None, probability))

    def _at_probability(self, probability: float, printed: str) -> Cut:
        threshold = float(_reaching(probability))
        given = Cutoff(probability, "probability", None, probability)
        return Cut(threshold, probability, printed, self._in_levels(threshold) or f"probability ≥ {printed}", given)

    def _at_log_odds(self, printed: str) -> Cut:
        threshold, probability = float(printed), float(expit(float(printed)))
        condition = self._in_levels(threshold) or f"logit(probability) ≥ {printed}"
        given = Cutoff(threshold, "log-odds", None, probability)
        return Cut(threshold, probability, f"{probability:g}", condition, given)

    def _in_levels(self, threshold: float) -> str | None:
        positive = [level for level, log_odds in self.levels.items() if log_odds >= threshold]
        return f"{self.predictor} is {text.listing(positive, most=len(positive), last='or')}" if positive else None


@dataclass(frozen=True)
class Units(Scale):
    """A column's values, times `sign`. `labels` name its levels or limits, by value.

    If it `is_ordinal`, some values are only ranks, and `no_means_reason` says so.
    """

    column: Hashable
    name: str
    sign: int = 1
    labels: Mapping[float, str] = field(default_factory=dict)
    is_ordinal: bool = False
    no_means_reason: str = ""

    @property
    def has_risks(self) -> bool:
        return False

    @property
    def relation(self) -> str:
        return "≥" if self.sign > 0 else "≤"

    def log_odds(self, scores: Any) -> Any:
        raise ValueError(f"{self.name} is a marker, and gives no risks. Fit it with rw.fit to get them.")

    def reaching(self, probabilities: Any) -> Any:
        return self.log_odds(probabilities)

    def shown(self, scores: Any) -> Any:
        return self.sign * scores

    def cutoff_columns(self, ascending: Floats) -> dict[str, np.ndarray]:
        values = self.sign * np.append(ascending, math.nan if self.has_risks else math.inf)
        if not self.is_ordinal:
            return {"cutoff": values}
        named = [self.labels.get(value, value) for value in values[:-1].tolist()]
        return {"cutoff": np.array([*named, None], dtype=object)}

    def owns(self, cutoff: Cutoff) -> bool:
        return cutoff.column == self.column if cutoff.scale == "predictor" else self.has_risks

    def cut_before(self, ascending: Floats, position: int) -> Cut:
        if position < len(ascending):
            return self._at_score(ascending, float(ascending[position]))
        if math.isinf(ascending[-1]):
            return _beyond_the_scale(ascending)
        just_beyond = self._at_score(ascending, math.nextafter(ascending[-1], math.inf))
        return self._at_score(ascending, just_beyond.threshold)

    def cut_at(self, ascending: Floats, cutoff: Cutoff) -> Cut:
        if cutoff == _NOBODY:
            return _beyond_the_scale(ascending)
        if cutoff.scale != "predictor":
            raise ValueError(f"{self.name} is a marker, so its cutoff is in its own units, not a {cutoff.scale}.")
        return self._at_score(ascending, self.sign * self._value_of(cutoff.value))

    def _value_of(self, cutoff: object) -> float:
        if not (self.labels and isinstance(cutoff, str | bool)):
            return require_number("The cutoff", cutoff)
        names = list(self.labels.values())
        position = match_level(str(cutoff).strip(), names, fold_all=True)
        if position is None:
            raise ValueError(f"{self.name} has no level {cutoff!r}. It has {text.listing(map(repr, names), most=12)}.")
        return list(self.labels)[position]

    def _at_score(self, ascending: Floats, score: float, nearly: float = math.inf) -> Cut:
        """A computed score is printed shorter: within `nearly` of it, and keeping the same subjects positive."""
        if self.is_ordinal and any(map(math.isfinite, self.labels)):
            # The numbers behind levels mean nothing to a reader, so the next level stands for one between them.
            ranks = (self.sign * value for value in self.labels)
            score = min((rank for rank in ranks if rank >= score), default=math.inf)
        if (label := self.labels.get(self.sign * score)) is not None:
            return self._at_level(score, label)
        if score == math.inf and ascending[-1] < math.inf:
            return replace(_beyond_the_scale(ascending), cutoff=self.sign * math.inf)
        below, up_to = neighbours(ascending, int(ascending.searchsorted(score)))
        printed = text.as_recorded(score)
        if printed is None or math.isfinite(nearly):
            printed = text.cutoff_between(score, max(below, score - nearly), min(up_to, score + nearly), digits=4)
        in_units = printed if self.sign > 0 else text.negated(printed)
        condition = f"{self.name} {self.relation} {in_units}"
        given = Cutoff(float(in_units), "predictor", self.column)
        return Cut(float(printed), self.sign * score, in_units, condition, given, in_units)

    def _at_level(self, score: float, label: str) -> Cut:
        is_last = score == max(self.sign * value for value in self.labels)
        is_yes_or_no = list(self.labels) == [0, 1] and not self.is_ordinal
        if score == -math.inf:
            condition = f"{self.name} has any value"
        elif is_last and (math.isinf(score) or is_yes_or_no):
            condition = f"{self.name} is {label}"
        else:
            condition = f"{self.name} {self.relation} {label}"
        cutoff = label if self.is_ordinal else self.sign * score
        return Cut(score, cutoff, label, condition, Cutoff(label, "predictor", self.column), label)


@dataclass(frozen=True)
class SinglePredictor(Units):
    """The one numeric predictor of a model, whose log-odds are `at_centre` + `slope` × (score - `centre`)."""

    centre: float = 0.0
    at_centre: float = 0.0
    slope: float = 1.0

    @property
    def has_risks(self) -> bool:
        return True

    def log_odds(self, scores: Any) -> Any:
        return self.at_centre + self.slope * (scores - self.centre)

    def reaching(self, probabilities: Any) -> Any:
        return self._score_at(_reaching(probabilities))

    def shown(self, scores: Any) -> Any:
        return expit(self.log_odds(scores))

    def cutoff_columns(self, ascending: Floats) -> dict[str, np.ndarray]:
        beyond = np.append(ascending, math.nan)
        return {"cutoff": self.shown(beyond), "predictor_value": self.sign * beyond}

    def _score_at(self, log_odds: Any) -> Any:
        return self.centre + (log_odds - self.at_centre) / self.slope

    def cut_before(self, ascending: Floats, position: int) -> Cut:
        return self._with_probability(ascending, super().cut_before(ascending, position))

    def cut_at(self, ascending: Floats, cutoff: Cutoff) -> Cut:
        if cutoff.scale == "predictor" or cutoff == _NOBODY:
            return self._with_probability(ascending, super().cut_at(ascending, cutoff))
        if cutoff.scale == "log-odds":
            probability = float(expit(require_number("The cutoff", cutoff.value)))
            score = float(self._score_at(cutoff.value))
        else:
            probability = require_share("A model's cutoff", cutoff.value, "it is a probability")
            position = self._position_with_risk(ascending, probability)
            if position is not None and text.as_recorded(probability) is None:
                return self.cut_before(ascending, position)
            score = float(self.reaching(probability))
        # A probability of 0 is reached at no finite value, and the lowest one does as well.
        cut = self._at_score(ascending, score if score > -math.inf else float(ascending[0]), nearly=1e-3 / self.slope)
        printed = self._printed_probability(ascending, cut.threshold, probability)
        return replace(cut, cutoff=probability, text=printed, given=replace(cutoff, probability=probability))

    def _with_probability(self, ascending: Floats, cut: Cut) -> Cut:
        probability = float(self.shown(self.sign * float(cut.cutoff)))
        printed = self._printed_probability(ascending, cut.threshold, probability)
        return replace(cut, cutoff=probability, text=printed, given=replace(cut.given, probability=probability))

    def _printed_probability(self, ascending: Floats, threshold: float, probability: float) -> str:
        below, up_to = self.log_odds(np.array(neighbours(ascending, int(ascending.searchsorted(threshold)))))
        least, most = _probabilities_between(below, up_to)
        return _probability_text(probability, least, most) if least < most else f"{probability:.6g}"


@dataclass(frozen=True)
class Risk(Units):
    """Probabilities as they were given."""

    @property
    def has_risks(self) -> bool:
        return True

    def log_odds(self, scores: Any) -> Any:
        # A risk of 0 or 1 is a rounded one. It is taken as half as far from the end as the nearest other.
        inside = scores[(scores > 0) & (scores < 1)]
        return logit(np.clip(scores, inside.min(initial=0.01) / 2, (1 + inside.max(initial=0.99)) / 2))

    def reaching(self, probabilities: Any) -> Any:
        return probabilities

    def cut_before(self, ascending: Floats, position: int) -> Cut:
        cut = super().cut_before(ascending, position)
        if cut.threshold > 1:
            return _beyond_the_scale(ascending)
        return self._as_probability(cut)

    def cut_at(self, ascending: Floats, cutoff: Cutoff) -> Cut:
        if cutoff == _NOBODY:
            return _beyond_the_scale(ascending)
        value = expit(require_number("The cutoff", cutoff.value)) if cutoff.scale == "log-odds" else cutoff.value
        return self._as_probability(self._at_score(ascending, require_share("A risk's cutoff", value, "0.2 for 20%")))

    def _as_probability(self, cut: Cut) -> Cut:
        return replace(cut, given=Cutoff(cut.threshold, "probability", None, cut.threshold))
