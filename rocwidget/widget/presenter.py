"""Turns the selection into the text that each part shows. The browser formats no number."""

from collections.abc import Hashable
from typing import Any

from .. import text
from ..export import summaries
from ..model.description import events_per_parameter
from ..model.model import Model
from ..model.terms import title
from ..plot.scales import ScoreScale
from ..stats.point import Point
from .canvas import look
from .catalog import Catalog, Offer
from .selection import Selection

State = dict[str, Any]


def toolbar(selection: Selection, catalog: Catalog, tab: str | None) -> State:
    settings, analysis = selection.settings, selection.analysis
    values = catalog.outcomes[settings.outcome]
    has_terms = bool(analysis.model.terms)
    return {
        "outcome": list(catalog.outcomes).index(settings.outcome),
        "values": list(map(str, values)),
        "positive": values.index(settings.positive),
        "canPin": analysis.model not in analysis.pins,
        "canSplit": len(analysis.model.terms) > 1,
        "canStep": has_terms and not settings.choice.stepwise,
        "hasTabFigure": tab not in (None, "compare"),
        "canCompare": bool(analysis.others),
    }


def status(selection: Selection) -> list[str]:
    model = selection.analysis.model
    attrition = model.cohort.attrition
    items = [str(attrition), text.count(model.roc.ranking.n_cases, "case"), events_per_parameter(model)]
    return list(filter(None, [*items, f"missing: {attrition.columns(most=4)}" if attrition.missing else ""]))


def notes(selection: Selection) -> list[str]:
    analysis, history = selection.analysis, selection.history
    model, new = analysis.model, analysis.evaluation
    found = [*model.notes, selection.point.tie_note if model.terms else ""]
    if not model.terms and not model.search:
        found.append("Tick a predictor to fit a model.")
    elif history.ran_stepwise and not model.search and model not in analysis.pins:
        found.append("If Stepwise guided these ticks, the cross-validated figures are too high: they do not repeat it.")
    if history.validation_problem:
        found.append(f"No curve for the validation table. {history.validation_problem}")
    elif new and new.caveats:
        found.append(f"New data: {new.attrition}. {new.caveats}")
    return list(filter(None, found))


def column(offer: Offer) -> State:
    """Only what differs from a plain numeric column, as there may be thousands."""
    facts = {"reason": offer.reason, "detail": offer.detail, "levels": offer.n_levels, "codes": offer.n_codes}
    facts["missing"] = f"{offer.n_missing:,} missing" if offer.n_missing else ""
    return {"name": str(offer.term.name)} | {key: value for key, value in facts.items() if value}


def predictors(selection: Selection, catalog: Catalog) -> State:
    settings = selection.settings
    return {
        "ticked": catalog.positions(term.name for term in selection.analysis.model.terms),
        "categorical": catalog.positions(settings.categorical),
        "outcome": catalog.positions_using(settings.outcome),
    }


def legend(selection: Selection) -> State:
    analysis = selection.analysis
    rows: list[State] = [
        {
            "name": title(model.terms),
            "tag": ", ".join(["stepwise"] * bool(model.search) + ["Firth"] * (model.method == "firth")),
            "auc": model.roc.auc_text(),
            "cv": summaries.cv_auc(model),
            "itmd": text.significant(analysis.varoc(model).itmd),
            "current": model is analysis.model,
            "pin": selection.settings.pins[position][1] if model in analysis.pins else None,
            **look(analysis.style(model)),
        }
        for position, model in enumerate(analysis.models)
    ]
    if new := analysis.evaluation:
        name = f"New data: {new.attrition}, {text.count(new.roc.ranking.n_cases, 'case')}"
        rows.append(
            {"name": name, "auc": new.roc.auc_text(), "pin": None, **look(analysis.style(analysis.model).on_new_data)}
        )
    return {"rows": rows}


def cutoff(selection: Selection) -> State:
    settings, point, model = selection.settings, selection.point, selection.analysis.model
    single = model.single_predictor if model.fit.coefficients[1:].any() else None
    target, scale = point.rule.target if point.rule else None, ScoreScale.of(model.scores)
    state = {
        "range": scale.place(model.scores.ladder[[0, -1]]).tolist(),
        "value": float(scale.place(point.cutoff)),
        "text": point.cutoff_text,
        "rule": settings.cutoff_rule,
        "target": None if target is None else f"{target * target_unit(settings.cutoff_rule):g}",
        "prevalence": [
            "" if settings.prevalence is None else f"{100 * settings.prevalence:g}",
            text.percent(point.prevalence, ""),
        ],
    }
    if single:
        state["units"] = [single.name, single.relation, single.threshold(point) or ""]
    else:
        state["condition"] = model.simple_rule(point) or point.condition
    return state | _readouts(selection)


def target_unit(rule: str) -> int:
    """Required rates are typed as percentages."""
    return 1 if rule == "cost" else 100


def _cross_validated_rate(model: Model, point: Point, name: str) -> str:
    if point.rule is None:
        return ""
    if not model.is_cross_validated(point):
        return summaries.PENDING
    validation = model.cross_validate(point)
    return text.percent(getattr(validation, name)) if validation else text.DASH


def _readouts(selection: Selection) -> State:
    analysis, point, model = selection.analysis, selection.point, selection.analysis.model
    spelled, new = point.spelled(), analysis.evaluation_at(point)
    rates: dict[Hashable, list[str]] = {}
    for name in ("sensitivity", "specificity", "ppv", "npv"):
        corrected = _cross_validated_rate(model, point, name) if name in ("sensitivity", "specificity") else ""
        rates[name] = [*spelled[name], corrected, text.percent(getattr(new.point, name)) if new else ""]
    varoc = analysis.varoc(model)
    return {
        "rates": rates,
        "tmd": [text.significant(varoc.tmd[point.position]) if point.tp + point.fp else text.DASH, varoc.scale],
        "counts": [f"{number:,}" for number in (point.tp, point.fp, point.fn, point.tn)],
    }
