"""The text that goes under a figure: what each panel shows, and on whom."""

import math
from collections.abc import Callable, Sequence
from string import ascii_uppercase

from .. import text
from ..analysis.analysis import Analysis, Curve
from ..results.effects import predictors_of
from ..results.subgroups import Subgroups
from ..results.zones import Zones
from .curves import score_label, sharing_colours
from .effects import effect_variable, effects_of
from .legend import Facts, curve_sentence, if_known
from .look import Look, name_of, on_new_data
from .performance import is_held_out, with_risks


def _cutoff(analysis: Analysis) -> str:
    curve = analysis.current
    if isinstance(curve.decision, Zones):
        return f"The grey zone is shaded: {text.typeset(curve.decision.condition)}."
    return f"The vertical line is the cutoff, {text.typeset(curve.decision.condition)}."


def _roc(analysis: Analysis, look: Look) -> str:
    curves = "curves" if len(analysis.visible) > 1 or analysis.new_data else "curve"
    return f"Receiver operating characteristic (ROC) {curves}. AUC, area under the curve, with its 95% interval."


def _varoc(analysis: Analysis, look: Look) -> str:
    reasons = ["has ranks only, and so no means"] if not all(each.varoc for each in analysis.visible) else []
    if sum(bool(each.varoc) for each in analysis.visible) > len(sharing_colours(analysis)):
        reasons.append("is on another scale than the colour bar")
    grey = f" A grey curve {', or '.join(reasons)}." if reasons else ""
    return (
        "Value-added ROC (VAROC): the colour is the tail mean difference (TMD), the mean of the cases beyond a "
        f"threshold less that of the controls beyond it. ITMD is its integral.{grey}"
    )


def _distribution(analysis: Analysis, look: Look) -> str:
    if look.variable is not None:
        return f"{analysis.sample.words.label(look.variable)} in cases and controls."
    return f"{score_label(analysis.current)} in cases and controls. {_cutoff(analysis)}"


def _tradeoff(analysis: Analysis, look: Look) -> str:
    return f"Sensitivity and specificity at each cutoff. {_cutoff(analysis)}"


def _coefficients(analysis: Analysis, look: Look) -> str:
    scores = analysis.current.scores
    notes = if_known(lambda: " ".join(analysis.notes(scores)))
    return f"Odds ratios (OR) for {scores.sample.event}, per unit unless a step is named. {notes}".strip()


def held_at(analysis: Analysis, names: Sequence[object]) -> str:
    """The values at which these predictors are held."""
    variables = effects_of(analysis).variables
    settings = [variables[name].setting for name in predictors_of(analysis.current.scores) if name in names]
    return f"The other predictors are at their median or commonest level ({'; '.join(settings)})." if settings else ""


def effect_sentence(analysis: Analysis) -> str:
    scores = analysis.current.scores
    limits = "" if scores.regression.method.shrinks else ", with pointwise 95% intervals"
    return f"Predicted risk of {scores.sample.event}{limits}. A curve spans the middle 95% of the values."


def _effects(analysis: Analysis, look: Look) -> str:
    scores = analysis.current.scores
    others = [name for name in predictors_of(scores) if name != effect_variable(scores, look)]
    return f"{effect_sentence(analysis)} {held_at(analysis, others)}".strip()


def _nomogram(analysis: Analysis, look: Look) -> str:
    return "Read each predictor's points on the top scale, add them up, and read the risk under that total."


def _path(analysis: Analysis, look: Look) -> str:
    return "The coefficients at each strength of the penalty. The vertical line is at the least held-out deviance."


def _held_out(analysis: Analysis) -> str:
    if any(is_held_out(analysis, curve) for curve in with_risks(analysis.visible)):
        return " A fitted model's risks are from the cross-validation folds that held each subject out."
    return ""


def _calibration(analysis: Analysis, look: Look) -> str:
    slope = " Its slope is the bootstrap's." if _held_out(analysis) else ""
    return (
        "Observed against predicted risk, smoothed, with a 95% band. The bars show how the risks of cases (up) and "
        f"controls (down) are spread. A vertical line is a cutoff.{_held_out(analysis)}{slope}"
    )


def _decision(analysis: Analysis, look: Look) -> str:
    is_shifted = analysis.prevalence and any(curve.scores.is_model for curve in analysis.visible)
    shift = " A model's log-odds are shifted to the stated prevalence." if is_shifted else ""
    return f"Net benefit of acting at each threshold, against treating all or none.{_held_out(analysis)}{shift}"


def _subgroups(analysis: Analysis, look: Look) -> str:
    by = analysis.sample.words.label(analysis.by)
    if analysis.leave_out:
        return f"ROC curve in each level of {by}, left out in turn while the others are learned from."
    return f"ROC curve in each level of {by}, with the shared cutoff marked."


def heterogeneity(subgroups: Subgroups) -> str:
    if math.isnan(subgroups.p_value):
        return "Too few levels are large enough to test whether the AUC differs among them."
    return f"Test that the AUC is the same in every level (Cochran's Q): {text.p_phrase(subgroups.p_value)}."


def _subgroup_forest(analysis: Analysis, look: Look) -> str:
    test = analysis.centres().pooled_text if analysis.leave_out else heterogeneity(analysis.subgroups())
    return f"AUC, sensitivity and specificity in each level, with 95% intervals. {test}"


def _auc_over_time(analysis: Analysis, look: Look) -> str:
    return "AUC of the same scores at other horizons. The vertical line is the horizon of the analysis."


def _events(analysis: Analysis, look: Look) -> str:
    rule = text.typeset(analysis.current.decision.condition)
    return f"Cumulative incidence (Aalen-Johansen) by the result at the cutoff ({rule})."


_DESCRIPTIONS: dict[str, Callable[[Analysis, Look], str]] = {
    "roc": _roc,
    "varoc": _varoc,
    "distribution": _distribution,
    "tradeoff": _tradeoff,
    "coefficients": _coefficients,
    "effects": _effects,
    "nomogram": _nomogram,
    "path": _path,
    "calibration": _calibration,
    "decision": _decision,
    "subgroups": _subgroups,
    "subgroup_forest": _subgroup_forest,
    "auc_over_time": _auc_over_time,
    "events": _events,
}


def describe(analysis: Analysis, names: Sequence[str], look: Look, marks_cutoffs: bool = True) -> str:
    """What the panels show, by their letters. A sentence that two of them share is said once."""
    sentences: list[str] = []
    for letter, name in zip(ascii_uppercase, names, strict=False):
        description = _DESCRIPTIONS[name](analysis, look)
        for shared in (_cutoff(analysis), _held_out(analysis) if name == "decision" else ""):
            if shared and any(shared in earlier for earlier in sentences):
                description = description.replace(shared, "").strip()
        sentences.append(f"({letter}) {description}" if len(names) > 1 else description)
    if marks_cutoffs and {"roc", "varoc"} & set(names):
        sentences.append("The large marker on a curve is its cutoff.")
    return " ".join(sentences)


def subjects(analysis: Analysis, curves: Sequence[Curve]) -> str:
    """Whom the curves are about, said once for all that share their subjects."""
    by_subjects: dict[str, list[str]] = {}
    for curve in curves:
        sample = curve.scores.sample
        by_subjects.setdefault(f"{sample.size}, with {sample.class_counts}", []).append(name_of(analysis, curve))
    if len(by_subjects) == 1:
        return f"{next(iter(by_subjects))}."
    return " ".join(
        f"{'; '.join(names) if len(names) < 4 else text.listing(names, most=3)}: {words}."
        for words, names in by_subjects.items()
    )


def curves_drawn(analysis: Analysis, look: Look) -> list[Curve]:
    """In the legend's order: each curve, and then itself on the new data."""
    new = on_new_data(analysis, look)
    return [
        each
        for curve in analysis.visible
        for each in (curve, *curve.on_new_data.values())
        if each is curve or each in new
    ]


def caption(
    analysis: Analysis,
    names: Sequence[str],
    look: Look,
    curves: Sequence[Curve],
    facts: Facts,
    marks_cutoffs: bool = True,
) -> str:
    sentences = [curve_sentence(analysis, curve, facts) for curve in curves]
    return " ".join(
        filter(None, [describe(analysis, names, look, marks_cutoffs), *sentences, subjects(analysis, curves)])
    )
