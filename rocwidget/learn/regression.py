"""The learner of logistic models: terms, a method, and what to do about missing values."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..checks import require_choice, require_count
from ..data.problems import ColumnError, Problem
from ..data.sample import Sample
from ..data.table import Table
from ..data.terms import Term, columns_of, in_model_order
from ..stats.arrays import Floats
from ..stats.logistic import linear_predictor
from .base import Gaps, Learner, Predictor, Refit, Trainer
from .design import Design
from .encoding import Encoding, TooFewRows
from .filling import Imputations, Layout, with_stand_ins
from .inference import Inference, PooledInference
from .inputs import Input, read_values, sources_of
from .logistic import LogisticPredictor
from .methods import MaximumLikelihood, Method
from .scales import SinglePredictor
from .training import TrainingSet

# A resample needs only the mean of the coefficients, which settles with few imputations.
IMPUTATIONS_IN_A_RESAMPLE = 5
_PLAIN_FIT = MaximumLikelihood()


@dataclass(frozen=True)
class Regression(Learner):
    """With `impute`, missing predictors are imputed `n_imputations` times, or by default as often as they need."""

    terms: tuple[Term, ...]
    method: Method = _PLAIN_FIT
    impute: bool = False
    n_imputations: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "terms", in_model_order(self.terms))
        if self.n_imputations is not None:
            require_count("imputations", self.n_imputations, 2, 1000)

    @cached_property
    def imputes(self) -> bool:
        """A model's only predictor is never imputed: a mean in its place would blunt the curve."""
        return self.impute and len(columns_of(self.terms)) > 1

    @property
    def steps(self) -> tuple[str, ...]:
        imputation = ("the imputation",) if self.imputes else ()
        return *imputation, *self.method.steps, "the fit"

    @property
    def is_tuned(self) -> bool:
        return self.method.selects or self.method.shrinks

    def gaps(self, table: Table) -> Gaps:
        sources, gaps = sources_of(self.terms), {}
        table.read_together([source.column for source in sources])
        for name, as_category in sources:
            if self.imputes and table.column(name, categorical=as_category).n_missing == len(table):
                raise ColumnError(f"Column {name!r} is empty, so there is nothing to impute from.", Problem.EMPTY)
            gaps[name] = table.predictor(name, categorical=as_category).missing
        return dict.fromkeys(gaps) if self.imputes else gaps

    def fit(self, sample: Sample, like: Predictor | None = None) -> LogisticPredictor:
        return self._fit(self.training_set(sample), like)

    def fit_and_score(self, sample: Sample, like: Predictor | None = None) -> tuple[Predictor, Floats | None]:
        training = self.training_set(sample)
        predictor, design = self._fit(training, like), training.design
        if design.encoding.formula and predictor.encoding is design.encoding and not self.imputes:
            return predictor, linear_predictor(predictor.coefficients, design.matrix)
        return predictor, None

    def _fit(self, training: TrainingSet, like: Predictor | None) -> LogisticPredictor:
        if not self.method.selects:
            return self.method.fit(training)
        if isinstance(like, LogisticPredictor):
            chosen = training.with_terms(like.terms).fit()
        else:
            chosen = self.method.fit(training)
        return replace(chosen, n_offered=training.design.encoding.size - 1)

    def trainer(self, sample: Sample, near: Predictor) -> Trainer:
        if isinstance(near, LogisticPredictor) and near.estimator == "ml" and near.terms == self.terms:
            return _RegressionTrainer(self, sample, start=near.coefficients)
        return _RegressionTrainer(self, sample)

    def training_set(self, sample: Sample) -> TrainingSet:
        return _RegressionTrainer(self, sample).training_set(sample, self.n_imputations)

    def training_set_of(self, sample: Sample, predictor: LogisticPredictor) -> TrainingSet:
        """The predictor's own terms on the sample that it was fitted to."""
        start = predictor.coefficients if predictor.estimator == "ml" else None
        if self.imputes:
            return replace(self.training_set(sample).with_terms(predictor.terms), start=start)
        return TrainingSet(design_of(predictor, sample), sample, start=start)

    def inference(self, sample: Sample, predictor: LogisticPredictor) -> Inference | None:
        """None for shrunken coefficients, which have no valid intervals or tests."""
        if predictor.estimator not in ("ml", "firth"):
            return None
        if predictor.pooled is not None:
            return PooledInference(design_of(predictor, sample).matrix, predictor.kept, sample, predictor.pooled)
        return self.training_set_of(sample, predictor).inference(firth=predictor.estimator == "firth")


def read_missing(missing: str, imputations: int | None) -> bool:
    """Whether a user's arguments ask for imputation."""
    require_choice("missing", missing, ("drop", "impute"))
    if imputations is not None and missing != "impute":
        raise ValueError("imputations= needs missing='impute'.")
    return missing == "impute"


def design_of(predictor: LogisticPredictor, sample: Sample) -> Design:
    """The predictor's design on a sample's rows, with any gaps filled."""
    filler, encoding = predictor.filler, predictor.encoding
    values = read_values((filler.inputs if filler else encoding.inputs).values(), sample.table, sample.rows)
    return Design.of(encoding, filler.fill(values) if filler else values, sample.n)


class _RegressionTrainer(Trainer):
    def __init__(self, learner: Regression, sample: Sample, start: Floats | None = None) -> None:
        self._learner, self._start = learner, start
        table, rows, terms = sample.table, sample.rows, learner.terms
        self._inputs = {source: Input.learn(table, source, rows) for source in sources_of(terms)}
        self._values = read_values(self._inputs.values(), table, rows)
        self._layout = Layout.of(terms, self._inputs, self._values) if learner.imputes else None
        complete = with_stand_ins(self._values) if learner.imputes else self._values
        try:
            encoding, matrix = Encoding.learn(terms, self._inputs, complete, sample.n, wide=learner.method.takes_wide)
        except TooFewRows as error:
            raise ValueError(f"{error} {sample.attrition.losses}".strip()) from None
        self._design = Design(encoding, complete, matrix)

    def training_set(self, sample: Sample, n_imputations: int | None) -> TrainingSet:
        if self._layout is None:
            return TrainingSet(self._design, sample, start=self._start)
        imputations = Imputations.draw(self._inputs, self._layout, self._values, sample, n_imputations)
        filled = Design.of(self._design.encoding, imputations.filler.fill(self._values), sample.n)
        return TrainingSet(filled, sample, imputations, self._start)

    def refit(self, resample: Sample) -> Refit:
        training = self.training_set(resample, IMPUTATIONS_IN_A_RESAMPLE)
        predictor = self._learner.method.fit(training)
        if isinstance(predictor.scale, SinglePredictor):
            return Refit(predictor, predictor.score_values(self._values, resample.n), predictor.separated)
        design = training.design.with_terms(predictor.terms)
        scores = predictor.coefficients @ design.matrix
        lost_level = not predictor.kept.all() and _score_lost_levels(design, predictor, resample.weights, scores)
        return Refit(predictor, scores, predictor.separated, lost_level)


def _score_lost_levels(design: Design, predictor: LogisticPredictor, weights: Floats | None, scores: Floats) -> bool:
    """Give a level that the resample lacks its term's mean effect, whichever level is the reference."""
    if weights is None:
        return False
    any_lost = False
    for term, span in design.encoding.spans.items():
        block = design.matrix[span.start : span.stop]
        if design.encoding.levels(term) is None:
            is_constant_in_resample = np.ptp(block[:, weights > 0], axis=1) == 0
            any_lost |= bool(np.any(is_constant_in_resample & (np.ptp(block, axis=1) > 0)))
            continue
        codes = np.vstack([1 - block.sum(axis=0), block]).argmax(axis=0)
        lost = (np.bincount(codes, weights) == 0)[codes]
        if lost.any():
            effects = predictor.coefficients[span] @ block
            scores[lost] += np.average(effects, weights=weights) - effects[lost]
            any_lost = True
    return any_lost
