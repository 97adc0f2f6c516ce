"""A curve and its model, in words and formatted numbers."""

import math
import re
from dataclasses import replace

import numpy as np

from .. import text
from ..data.formula import Pieces
from ..data.sample import FEW_GROUPS, TOO_FEW_GROUPS, Sample
from ..data.terms import Term
from ..display import Summary
from ..learn.regression import design_of
from ..learn.scales import Units
from ..learn.separation import separating_terms
from ..stats.logistic import Likelihood
from .area import auc_estimate
from .coefficients import Coefficients, inference_of, is_basis, overall_test
from .estimate import in_one
from .scores import Scores

FEW_EVENTS_PER_PARAMETER = 10
# Past this, Firth's profile intervals take over a second, too long for a model that is only being printed.
_QUICK_PROFILES = 3e8
_WITH_TESTS = ("Term", "Log-odds", "SE", "Odds ratio", "95% CI", "p")
_WITHOUT_TESTS = ("Term", "Log-odds", "Odds ratio")


def separation(scores: Scores) -> tuple[list[Term], bool]:
    """The terms that separate the classes, and whether they do so only together."""
    if not scores.model.separated:
        return [], False
    design, sample = design_of(scores.model, scores.sample), scores.sample
    return separating_terms(design, Likelihood(design.matrix, sample.is_case, sample.fitting_weights))


def aliased(scores: Scores) -> list[str]:
    model = scores.model
    constant = [str(term.name) for term, span in model.encoding.spans.items() if not span]
    return [model.encoding.names[position] for position in np.flatnonzero(~model.kept)] + constant


def events_per_parameter(scores: Scores) -> float:
    model, sample = scores.model, scores.sample
    slopes = model.n_offered or model.rank - 1
    return min(sample.n_cases, sample.n_controls) / slopes if slopes else math.nan


def events_phrase(scores: Scores) -> str:
    ratio = events_per_parameter(scores) if scores.is_fitted else math.nan
    if math.isnan(ratio):
        return ""
    unit = "controls" if scores.sample.n_controls < scores.sample.n_cases else "cases"
    return f"{ratio:,.{0 if ratio >= 20 else 1}f} {unit} per {'candidate' if scores.model.n_offered else 'coefficient'}"


def sample_notes(sample: Sample) -> list[str]:
    notes = []
    if sample.study.groups and sample.n_groups < TOO_FEW_GROUPS:
        notes.append(
            f"{text.count(sample.n_groups, 'group')} are too few for intervals and tests. "
            "If they are centres, leave one out at a time instead (leave_out=)."
        )
    elif sample.study.groups and sample.n_groups < FEW_GROUPS:
        notes.append(f"With only {sample.n_groups} groups, p-values run small.")
    return [*notes, *_uneven_losses(sample)]


def _uneven_losses(sample: Sample) -> list[str]:
    """A note if missing values cost clearly more of those with the event than of the others."""
    events, others = sample.enrolled.n_events, sample.enrolled.n - sample.enrolled.n_events
    lost_events = events - int(np.count_nonzero(sample.has_event))
    if lost_events < 5 or not others:
        return []
    of_events, of_others = lost_events / events, (sample.enrolled.n - sample.n - lost_events) / others
    if of_events <= 1.25 * of_others + 0.03:
        return []
    return [
        f"Missing values lose {text.percent(of_events)} of those with {sample.classes}, "
        f"but only {text.percent(of_others)} of the others."
    ]


def curve_notes(scores: Scores) -> list[str]:
    """What a reader must know about these scores."""
    if scores.is_model:
        return _model_notes(scores) if scores.is_fitted else []
    scale = scores.scale
    if isinstance(scale, Units) and not scale.has_risks and auc_estimate(scores).high < 0.5:
        opposite = "lower" if scale.sign > 0 else "higher"
        return [
            f"The AUC is well under 0.5: {opposite} values of {scale.name} point to a case (direction={opposite!r})."
        ]
    return []


def _model_notes(scores: Scores) -> list[str]:
    model, method, words, notes = scores.model, scores.regression.method, scores.sample.words, []
    if model.separated:
        terms, together = separation(scores)
        plural = "together separate" if together else "each separate"
        verb = "separates" if len(terms) == 1 else plural
        names = text.listing(term.label(words) for term in terms)
        notes.append(f"Firth's penalised fit: {names} {verb} the classes, so no maximum-likelihood estimate exists.")
    if left_out := aliased(scores):
        notes.append(f"Left out as constant or aliased: {text.listing(left_out)}.")
    for source, each in model.encoding.inputs.items():
        if each.levels and (variants := scores.sample.table.column(source.column, categorical=True).case_variants):
            notes.append(
                f"Levels of {source.column} that differ only in case are kept apart: {text.listing(variants)}."
            )
    if method.selects:
        notes.append(f"After the {method}, p-values and intervals are not adjusted for selection.")
    if model.strength is not None:
        notes.append(
            f"Shrunk by the {model.estimator} penalty, λ = {text.significant(model.strength)}: there are no p-values."
        )
    if model.n_imputations and any(is_basis(term) or len(term.factors) > 1 for term in model.terms):
        notes.append("Splines and interactions are built from the imputed columns, which flattens them.")
    if scores.regression.impute and not scores.regression.imputes and scores.sample.n < scores.sample.enrolled.n:
        notes.append("A model's only predictor is never imputed, so the rows without it are left out.")
    if model.rank > 2 and not method.shrinks and events_per_parameter(scores) < FEW_EVENTS_PER_PARAMETER:
        notes.append(
            f"With {events_phrase(scores)}, expect overfitting. The lasso, ridge or Firth's method shrinks it."
        )
    return notes


def coefficient_label(scores: Scores, term: Term, pieces: Pieces) -> str:
    """Such as "Sex: male", or "Age × Sex: male"."""
    labels = []
    for piece in pieces:
        factor = max((factor for factor in term.factors if piece.startswith(factor)), key=len)
        level = piece.removeprefix(factor).removeprefix("[").removesuffix("]")
        bare = re.sub(r"^C\((\w+)(,.*)?\)$", r"\1", factor)
        name = replace(term, factors=(bare,)).label(scores.sample.words)
        labels.append(f"{name}: {level}" if level else name)
    return " × ".join(labels)


def coefficient_summary(coefficients: Coefficients) -> Summary:
    scores, rows, dropped = coefficients.scores, [], []
    model, has_tests = scores.model, bool(coefficients.method)
    for row, values in zip(coefficients.rows, coefficients.table.itertuples(), strict=True):
        label = coefficient_label(scores, row.term, row.pieces) if row.term else "(Intercept)"
        if row.term and model.estimator == "lasso" and not values.estimate:
            dropped.append(label)
            continue
        has_ratio = row.term is not None and not is_basis(row.term)
        ratio, interval = text.odds_ratio(values.odds_ratio, values.ci_low, values.ci_high) if has_ratio else ("", "")
        interval = text.DASH if has_ratio and math.isnan(values.ci_low) else interval
        p_value = "" if row.term and not has_ratio else text.p_number(values.p_value)
        estimate = text.significant(values.estimate)
        std_error = text.significant(values.std_error)
        rows.append((label, estimate, std_error, ratio, interval, p_value) if has_tests else (label, estimate, ratio))
    words, encoding = scores.sample.words, model.encoding
    references = [
        f"{words.label(term.columns[0])} = {levels[0]}" for term in model.terms if (levels := encoding.levels(term))
    ]
    notes = [f"Reference levels: {text.listing(references, most=30)}."] if references else []
    if dropped:
        notes.append(f"Set to zero by the lasso: {text.listing(dropped, most=30)}.")
    if any(map(is_basis, model.terms)):
        notes.append(
            "A spline's or a polynomial's coefficients have no odds ratios: see its effect plot and the equation."
        )
    header = _WITH_TESTS if has_tests else _WITHOUT_TESTS
    return Summary(f"Logistic model of {scores.sample.event}", header, rows, notes)


def _has_slow_profiles(scores: Scores) -> bool:
    model, sample = scores.model, scores.sample
    if model.estimator != "firth" or not sample.is_simple or model.n_imputations:
        return False
    # Each coefficient's limits take a few passes over the rows, whose cost rises with the coefficients.
    return sample.n * model.rank * (model.rank + 15) ** 2 > _QUICK_PROFILES


def model_summary(scores: Scores) -> Summary:
    model, sample = scores.model, scores.sample
    inference = inference_of(scores)
    is_quick = not (_has_slow_profiles(scores) or (inference and inference.has_slow_limits))
    table = coefficient_summary(Coefficients.of(scores, is_quick, inference))
    fit = [f"Apparent AUC {in_one(auc_estimate(scores).as_decimal())}; validate() corrects it."]
    if not math.isnan(model.deviance):
        fit.append(f"AIC {text.fixed(model.deviance + 2 * model.rank, 1)}.")
    if not is_quick:
        fit.append("The profile intervals of so large a Firth fit take a while: .coefficients computes them.")
    elif not scores.regression.method.shrinks:
        name, test = overall_test(scores, inference)
        if not math.isnan(test.p_value):
            fit.append(text.sentence(f"{name} {text.p_phrase(test.p_value)}"))
    notes = [f"{sample.size}: {sample.class_counts}. {sample.attrition.losses}".strip(), " ".join(fit), *table.notes]
    imputed = [f"Missing predictors were imputed {model.n_imputations} times."] if model.n_imputations else []
    return replace(table, notes=[*notes, *imputed, *curve_notes(scores), *sample_notes(sample)])
