"""A methods section that is true of one analysis, and covers only what the report shows."""

import platform
from collections.abc import Callable
from importlib.metadata import version

from ... import text
from ...plot.performance import is_held_out, with_risks
from ...results.point import Point
from ...results.zones import Zones
from . import study_methods, validation_methods
from .draft import Draft, listed

# By the name of an estimate's method: how to say it, and whom to cite.
_INTERVALS = {
    "Clopper-Pearson": ("Clopper-Pearson intervals", "clopper"),
    "Korn-Graubard": ("Korn-Graubard intervals", "korn"),
    "log": ("log-method intervals", "simel"),
    "score": ("score intervals where a rate is 0 or 1", "koopman"),
}


def _discrimination(draft: Draft) -> list[str]:
    analysis, intervals = draft.analysis, {}
    for curve in draft.data.curves:
        scores = curve.scores
        if method := analysis.auc(scores).method:
            variance = ["delong" if scores.sample.is_simple else "obuchowski"]
            works = ["newcombe"] if scores.auc in (0, 1) else [] if analysis.auc_interval == "bootstrap" else variance
            intervals[method] = method + (draft.cite(*works) if works else "")
    interval = f", with {text.listing(intervals.values(), last='or')}" if intervals else ""
    sentences = [f"Discrimination was measured by the area under the ROC curve (AUC){interval}."]
    scales = dict.fromkeys(curve.varoc.scale for curve in draft.data.curves if curve.varoc)
    if "varoc" in draft.sections and scales:
        sentences.append(
            f"The value-added ROC (VAROC) curve{draft.cite('brister')} gives the difference between the means of the "
            "cases and of the controls beyond each threshold; its integral over the false-positive rate is the "
            f"ITMD (scale: {next(iter(scales)) if len(scales) == 1 else 'the units of each curve'})."
        )
    return sentences


def _choice(draft: Draft, point: Point) -> str:
    if point.rule:
        return f"was chosen for {point.rule}{draft.cite('youden') if point.rule.name == 'youden' else ''}"
    return "was fixed before these data were scored" if point.scores.origin == "applied" else "was set by the analyst"


def _cutoffs(draft: Draft) -> list[str]:
    decision, point = draft.curve.decision, draft.curve.point
    if isinstance(decision, Zones):
        out, into = _choice(draft, decision.rule_out), _choice(draft, decision.rule_in)
        how = f"Each {out}" if out == into else f"The one for ruling out {out}, and the one for ruling in {into}"
        sentences = [f"Two cutoffs made three zones. {how}.", decision.note]
    else:
        sentences = [f"The cutoff {_choice(draft, point)}.", point.tie_note]
    # Those that follow the first curve are named first, next to the sentence that they lean on.
    alike = "was set in the same way"
    others: dict[str, list[str]] = {alike: []}
    for curve in draft.data.curves[1:]:
        is_alike = [each.rule for each in curve.points] == [each.rule for each in draft.curve.points]
        how = " and ".join(dict.fromkeys(_choice(draft, each) for each in curve.points))
        others.setdefault(alike if is_alike else how, []).append(curve.name)
    if len(others) == 1 and len(others[alike]) > 1:
        others[alike] = ["each other curve"]
    sentences += [f"For {listed(names)}, the cutoff {how}." for how, names in others.items() if names]
    return [*sentences, *_rate_intervals(draft)] if "accuracy" in draft.sections else sentences


def _rate_intervals(draft: Draft) -> list[str]:
    points = [point for curve in draft.data.curves for point in curve.points]

    def intervals(*rates: str) -> str:
        methods = dict.fromkeys(point.estimate(rate).method for point in points for rate in rates)
        known = [_INTERVALS[method] for method in methods if method]
        return text.listing(words + draft.cite(work) for words, work in known)

    rates, ratios = intervals("sensitivity"), intervals("lr_positive", "lr_negative")
    sentences = [f"Rates have {rates}, and likelihood ratios {ratios}."] if rates else []
    prevalence = points[0].prevalence_note
    if points[0].stated_prevalence is None:
        return [*sentences, f"Predictive values are {prevalence}."]
    return [*sentences, f"Predictive values follow from the likelihood ratios by Bayes' rule, {prevalence}."]


def _risks(draft: Draft) -> list[str]:
    sentences, curves = [], with_risks(draft.data.curves)
    if curves and "calibration" in draft.sections:
        sentences.append(
            f"Calibration{draft.cite('van calster')} was judged by the Brier score, by the outcome's logistic slope on "
            "the predicted log-odds, by the intercept with that slope held at 1, and by a natural cubic spline."
        )
    if curves and "decision" in draft.sections:
        sentences.append(f"Decision curves give the net benefit against treating all or none{draft.cite('vickers')}.")
        if draft.analysis.prevalence and any(curve.scores.is_model for curve in curves):
            sentences.append("A model's log-odds were first shifted to the stated prevalence.")
    if sentences and any(is_held_out(draft.analysis, curve) for curve in curves):
        sentences.append(
            "For these, a fitted model's risks are the held-out ones of one round of cross-validation; its "
            "calibration slope comes from the bootstrap."
        )
    return sentences


def _over_time(draft: Draft) -> list[str]:
    if "time" not in draft.sections or not draft.can_draw("events"):
        return []
    return [
        "The same scores were judged at other horizons.",
        f"Cumulative incidence was estimated by the Aalen-Johansen method{draft.cite('aalen')}.",
    ]


def _software(draft: Draft) -> list[str]:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas"))
    return [
        "Intervals are 95% confidence intervals (CI), and tests are two-sided.",
        f"The analysis used rocwidget {version('rocwidget')} (Python {platform.python_version()}, {libraries}).",
    ]


_PARAGRAPHS: dict[str, list[Callable[[Draft], list[str]]]] = {
    "Participants and outcome": [study_methods.subjects],
    "Tests and models": [study_methods.curves],
    "Measures of performance": [_discrimination, _cutoffs, _risks, _over_time],
    "Validation": [validation_methods.internal, validation_methods.new_data],
    "Comparisons and subgroups": [validation_methods.comparisons, validation_methods.subgroups],
    "Software": [_software],
}


def methods(draft: Draft) -> dict[str, str]:
    """Paragraphs by their headings."""
    paragraphs = {
        heading: " ".join(filter(None, (sentence for write in writers for sentence in write(draft))))
        for heading, writers in _PARAGRAPHS.items()
    }
    return {heading: paragraph for heading, paragraph in paragraphs.items() if paragraph}
