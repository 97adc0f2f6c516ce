"""What a method fits to: a design and a sample, and any imputations of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..data.sample import Sample
from ..data.terms import Term
from ..stats.arrays import Floats
from ..stats.logistic import Fit, Likelihood, fit_logistic
from ..stats.pooling import pool
from .design import Design
from .filling import Imputations
from .inference import Inference, LikelihoodInference, PooledInference, SandwichInference, robust_covariance
from .logistic import LogisticPredictor


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """With `imputations`, the design's gaps hold their conditional means. Fits begin at `start`."""

    design: Design
    sample: Sample
    imputations: Imputations | None = None
    start: Floats | None = None

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.design.encoding.terms

    @property
    def n_copies(self) -> int:
        return len(self.imputations.copies) if self.imputations else 0

    @property
    def has_likelihood(self) -> bool:
        """Whether deviances can be compared, which weights, groups and imputation all prevent."""
        sample = self.sample
        return not (sample.is_weighted or sample.study.groups or self.n_copies)

    def with_terms(self, terms: Sequence[Term]) -> "TrainingSet":
        design = self.design.with_terms(terms)
        return self if design is self.design else replace(self, design=design, start=None)

    def likelihoods(self) -> Iterator[Likelihood]:
        """One for each imputation."""
        filled = Likelihood(self.design.matrix, self.sample.is_case, self.sample.fitting_weights)
        if self.imputations is None or not self.n_copies:
            yield filled
            return
        incomplete = self.imputations.incomplete
        for copy in self.imputations.copies:
            matrix = filled.matrix.copy()
            matrix[:, incomplete] = self.design.encoding.encode(copy, len(incomplete))
            yield replace(filled, matrix=matrix)

    def stacked(self) -> tuple[Likelihood, np.ndarray]:
        """The imputations as one sample, each weighing its share, with the subject that each column stands for."""
        sample, subjects = self.sample, np.arange(self.sample.n)
        if self.imputations is None or not self.n_copies:
            return next(self.likelihoods()), subjects
        incomplete = self.imputations.incomplete
        complete = np.delete(subjects, incomplete)
        blocks = [self.design.encoding.encode(copy, len(incomplete)) for copy in self.imputations.copies]
        subjects = np.concatenate([complete, np.tile(incomplete, self.n_copies)])
        weights = np.ones(len(subjects)) if sample.fitting_weights is None else sample.fitting_weights[subjects]
        weights[len(complete) :] /= self.n_copies
        matrix = np.hstack([self.design.matrix[:, complete], *blocks])
        return Likelihood(matrix, sample.is_case[subjects], weights), subjects

    def _fits(self, firth: bool) -> Iterator[Fit]:
        start, is_resample = self.start, self.sample.drawn is not None
        for likelihood in self.likelihoods():
            fit = fit_logistic(likelihood, start, resample=is_resample, always_firth=firth)
            start = None if fit.separated else fit.coefficients
            yield fit

    def fit(self, firth: bool = False, with_errors: bool = False) -> LogisticPredictor:
        """By maximum likelihood, or by Firth's method if asked or needed. Imputations are averaged.

        They are also pooled for their errors: in a resample, only `with_errors`.
        """
        sample, kept, separated = self.sample, np.ones(self.design.encoding.size, dtype=bool), False
        coefficients, covariances = [], []
        for fit in self._fits(firth):
            coefficients.append(fit.coefficients)
            kept, separated = kept & fit.kept, separated or fit.separated
            if self.n_copies and (sample.drawn is None or with_errors):
                covariances.append(fit.covariance if sample.is_simple else robust_covariance(fit, sample))
        return self.predictor(
            np.add.reduce(coefficients) / len(coefficients),
            kept=kept,
            estimator="firth" if firth or separated else "ml",
            separated=separated,
            deviance=fit.deviance if self.has_likelihood else math.nan,
            pooled=pool(np.array(coefficients), np.array(covariances)) if covariances else None,
        )

    def predictor(self, coefficients: Floats, **details: Any) -> LogisticPredictor:
        return LogisticPredictor(
            self.design.encoding,
            coefficients,
            details.pop("kept", np.ones(len(coefficients), dtype=bool)),
            self.sample.words,
            self.sample.prevalence,
            filler=self.imputations.filler if self.imputations else None,
            n_imputations=self.n_copies,
            **details,
        )

    def inference(self, firth: bool = False) -> Inference:
        sample, matrix = self.sample, self.design.matrix
        if not self.n_copies:
            (fit,) = self._fits(firth)
            return LikelihoodInference(fit) if sample.is_simple else SandwichInference(matrix, fit.kept, sample, fit)
        predictor = self.fit(firth, with_errors=True)
        assert predictor.pooled is not None
        return PooledInference(matrix, predictor.kept, sample, predictor.pooled)
