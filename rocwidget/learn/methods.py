"""Ways to estimate a logistic model's coefficients. Stepwise selection has a file of its own."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

import numpy as np

from ..checks import require_choice, require_count, require_number
from ..stats.calibration import fit_shift
from ..stats.folds import Strata
from ..stats.logistic import Likelihood, maximum_likelihood
from ..stats.logistic.penalised import fit_penalised, tune_penalty
from ..stats.ranking import Ranking
from ..stats.screening import Screen
from .encoding import MAX_COEFFICIENTS
from .logistic import LogisticPredictor
from .scales import ROUNDING
from .training import TrainingSet

TUNING_FOLDS = 10


class Method(ABC):
    """A frozen dataclass, whose fields are all that settings need to store."""

    # Whether it drops terms and then fits the rest plainly; whether it shrinks; whether it takes any number of terms.
    selects: ClassVar[bool] = False
    shrinks: ClassVar[bool] = False
    takes_wide: ClassVar[bool] = False

    @property
    @abstractmethod
    def tag(self) -> str:
        """A word or two to follow the model's name."""

    @property
    def steps(self) -> tuple[str, ...]:
        """What it learns from the outcome besides the coefficients."""
        return ()

    @abstractmethod
    def fit(self, training: TrainingSet) -> LogisticPredictor: ...


@dataclass(frozen=True)
class MaximumLikelihood(Method):
    tag = ""

    def fit(self, training: TrainingSet) -> LogisticPredictor:
        return training.fit()


@dataclass(frozen=True)
class Firth(Method):
    tag = "Firth"

    def fit(self, training: TrainingSet) -> LogisticPredictor:
        return training.fit(firth=True)


@dataclass(frozen=True)
class Penalised(Method):
    """The lasso or ridge. Without a `strength`, that with the least cross-validated deviance is taken."""

    shrinks = takes_wide = True
    penalty: Literal["lasso", "ridge"]
    strength: float | None = None

    def __post_init__(self) -> None:
        require_choice("penalty", self.penalty, ("lasso", "ridge"))
        if self.strength is not None and not 0 < require_number("strength", self.strength) < math.inf:
            raise ValueError(f"strength must be above 0, or None to tune it, not {self.strength!r}.")

    @property
    def tag(self) -> str:
        return self.penalty

    @property
    def steps(self) -> tuple[str, ...]:
        return ("the tuning of the penalty",) if self.strength is None else ()

    def fit(self, training: TrainingSet) -> LogisticPredictor:
        (likelihood, subjects), sample = training.stacked(), training.sample
        if len(likelihood.matrix) == 1:
            return training.fit()
        if self.strength is not None:
            coefficients = fit_penalised(likelihood, self.penalty, self.strength)
            return training.predictor(coefficients, estimator=self.penalty, strength=self.strength)
        folds = Strata.of(sample.is_case, sample.is_control, sample.groups).deal(TUNING_FOLDS, np.random.default_rng(0))
        path = tune_penalty(likelihood, self.penalty, folds[subjects].astype(np.int64))
        strength = float(path.strengths[path.best])
        return training.predictor(path.coefficients[path.best], estimator=self.penalty, strength=strength, path=path)


@dataclass(frozen=True)
class Best(Method):
    """The `count` terms whose own AUC is farthest from one half, fitted together."""

    selects = takes_wide = True
    count: int

    def __post_init__(self) -> None:
        require_count("top", self.count, 1, MAX_COEFFICIENTS)

    def __str__(self) -> str:
        return f"choice of the {self.count} with the best AUC"

    @property
    def tag(self) -> str:
        return f"best {self.count}"

    @property
    def steps(self) -> tuple[str, ...]:
        return (f"the {self}",)

    def fit(self, training: TrainingSet) -> LogisticPredictor:
        (likelihood, _), design = training.stacked(), training.design
        is_case = likelihood.is_case
        screen = Screen(likelihood.matrix, is_case) if training.n_copies else design.screen(is_case)
        terms, widths = training.terms, design.encoding.widths
        # The running total of the widths is the position of each term's last coefficient.
        merits = np.abs(screen.aucs(likelihood.weights)[widths.cumsum()] - 0.5)
        for place in np.flatnonzero(widths != 1):
            merits[place] = _fitted_auc(likelihood, design.encoding.spans[terms[place]]) - 0.5
        # Merits that differ only by rounding tie, and then the earlier term wins.
        best = np.argsort(-merits.round(12), kind="stable")[: self.count]
        return training.with_terms([terms[place] for place in np.sort(best)]).fit()


def _fitted_auc(likelihood: Likelihood, span: range) -> float:
    """Of a category or a spline on its own, which has no order until it is fitted."""
    alone = replace(likelihood, matrix=likelihood.matrix[[0, *span]])
    scores = maximum_likelihood(alone).coefficients @ alone.matrix
    return Ranking.of(scores, alone.is_case, ROUNDING, alone.weights).auc


@dataclass(frozen=True)
class InterceptOnly(Method):
    """Recalibration in the large: the one term, a risk's log-odds, keeps a slope of 1."""

    shrinks = True
    tag = "recalibrated"

    def fit(self, training: TrainingSet) -> LogisticPredictor:
        sample, encoding = training.sample, training.design.encoding
        slope = encoding.scales[1]
        shift = fit_shift(slope * training.design.matrix[1], sample.is_case, sample.fitting_weights)
        return training.predictor(np.array([shift.coefficients[0], slope]), estimator="recalibrated")


def read_method(penalty: Any, strength: float | None, top: int | None) -> Method:
    """From a user's arguments."""
    if penalty is not None:
        require_choice("penalty", penalty, ("lasso", "ridge", "firth"))
    if top is not None and penalty is not None:
        raise ValueError(f"top= and penalty={penalty!r} are two ways to simplify a model. Choose one.")
    if strength is not None and penalty not in ("lasso", "ridge"):
        raise ValueError("strength= needs penalty='lasso' or penalty='ridge'.")
    if penalty in ("lasso", "ridge"):
        return Penalised(penalty, None if strength is None else require_number("strength", strength))
    if penalty == "firth":
        return Firth()
    return MaximumLikelihood() if top is None else Best(require_count("top", top, 1, MAX_COEFFICIENTS))


def method_options(method: Method) -> dict[str, Any]:
    """The `penalty`, `strength` and `top` from which `read_method` makes this method."""
    return {
        "penalty": method.tag.lower() if isinstance(method, Penalised | Firth) else None,
        "strength": method.strength if isinstance(method, Penalised) else None,
        "top": method.count if isinstance(method, Best) else None,
    }
