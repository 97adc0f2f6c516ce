"""The toolbar, the status line and the notes."""

from collections.abc import Hashable, Sequence
from contextlib import suppress

from ... import text
from ...analysis.analysis import Analysis
from ...analysis.edits import incomplete_columns, ticked_terms
from ...analysis.memo import Failed, NotReady
from ...analysis.session import State
from ...data.spelling import sort_key
from ...export.report import REPORT_FORMATS, SECTIONS
from ...export.tables import available_tables
from ...learn.methods import Best, MaximumLikelihood
from ...results.description import events_phrase, sample_notes
from ...results.follow_up import horizon_range
from ...results.varoc import why_no_varoc
from ...results.zones import Zones
from ..offers import Offers
from ..protocol import Export, Header, Horizon, Option
from .tab import panels_of

_IMAGES = ["pdf", "svg", "png", "tiff"]
_METHOD_NAMES: dict[type, str] = {MaximumLikelihood: "plain", Best: "best"}


def header(state: State, offers: Offers, outcomes: Sequence[Hashable], is_guess: bool) -> Header:
    settings, analysis = state.settings, state.analysis
    classes, choice = analysis.sample.classes, settings.shown.choice
    values = [classes.positive, *classes.competing, *([classes.negative] if settings.event.censored is None else [])]
    values.sort(key=sort_key)
    names = sorted({*outcomes, classes.outcome}, key=offers.number)
    is_cut = settings.preparation.case_label(classes.outcome) is not None
    is_open = not settings.event.is_confirmed and (is_guess or is_cut or settings.event.censored is not None)
    question = "Are the right values counted as cases?" if is_cut else f"Is “{classes.positive}” a case?"
    loses_rows = not set(choice.columns).isdisjoint(incomplete_columns(analysis))
    return Header(
        outcomes=[Option(value=offers.number(name), label=settings.words.label(name)) for name in names],
        outcome=offers.number(classes.outcome),
        values=[str(value) for value in values],
        positive=values.index(classes.positive),
        is_cut=is_cut,
        horizon=_horizon(analysis),
        question=question if is_open else "",
        status=" · ".join(_status(analysis)),
        can_impute=choice.role == "model" and len(choice.columns) > 1 and loses_rows and not settings.impute,
        can_pin=not analysis.current.is_pin and not analysis.current.is_empty,
        n_ticked=len(ticked_terms(settings, analysis)),
        method=_METHOD_NAMES.get(type(choice.method), choice.method.tag.lower()),
        exports=_exports(state),
        sections=[Option(value=name, label=label) for name, label in SECTIONS.items()],
    )


def _horizon(analysis: Analysis) -> Horizon | None:
    sample, horizon = analysis.sample, analysis.sample.study.horizon
    if horizon is None:
        return None
    low, high = analysis.findings.waiting().get((analysis.current.scores, "horizons"), lambda: horizon_range(sample))
    return Horizon(value=horizon, text=f"{horizon:g}", low=low, high=high)


def _status(analysis: Analysis) -> list[str]:
    sample, scores = analysis.sample, analysis.current.scores
    items = [
        sample.size,
        text.count(sample.n_cases, "case"),
        f"{sample.n_censored:,} censored" if sample.n_censored else "",
        text.count(sample.n_groups, "group") if sample.study.groups else "",
        "weighted" if sample.study.weights is not None else "",
        "imputed" if scores.is_model and scores.model.n_imputations else "",
        *(f"{new.name}: {new.sample.n:,}" for new in analysis.new_data if new.sample),
        f"missing: {sample.attrition.columns(most=3)}" if sample.attrition.missing else "",
        events_phrase(scores),
    ]
    return list(filter(None, items))


def _exports(state: State) -> list[Export]:
    exports = [
        Export(what="figure", label="Figure", formats=_IMAGES),
        Export(what="roc", label="ROC alone", formats=_IMAGES),
    ]
    if panels_of(state):
        exports.append(Export(what="tab", label="Open tab", formats=_IMAGES))
    exports.append(Export(what="report", label="Report", formats=list(REPORT_FORMATS)))
    exports.append(Export(what="all", label="All tables", formats=["xlsx"]))
    tables = available_tables(state.analysis)
    return exports + [
        Export(what=name, label=name.replace("_", " ").capitalize(), formats=["csv", "xlsx"]) for name in tables
    ]


def notes(state: State) -> list[str]:
    analysis, current = state.analysis, state.analysis.current
    found = []
    with suppress(NotReady, Failed):
        found.append(str(analysis.picking(current) or ""))
    with suppress(NotReady, Failed):
        found += analysis.notes(current.scores)
    found += sample_notes(analysis.sample)
    if not current.is_empty:
        found.append(current.decision.note if isinstance(current.decision, Zones) else current.decision.tie_note)
    if current.varoc is None:
        found.append(why_no_varoc(current.scores, "predictor"))
    is_by_hand = (
        current.scores.is_fitted and not current.scores.learner.is_tuned and not current.is_pin and not current.is_empty
    )
    if analysis.history.ran_selection and is_by_hand:
        found.append(
            "If a selection guided these ticks, the cross-validated figures are too high: they do not repeat it."
        )
    for new in analysis.new_data:
        found += new.problems
        found += [f"{new.name[0].upper()}{new.name[1:]}: {' '.join(new.notes)}"] if new.notes else []
    return list(filter(None, found))
