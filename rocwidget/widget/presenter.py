"""Turns the selection into the text that each part shows. The browser formats no number."""

from collections.abc import Hashable
from typing import Any

from .. import text
from ..export import summaries
from ..model.model import Model
from ..model.terms import title
from ..stats.cutoffs import DEFAULT_TARGETS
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
    cohort, ratio = model.cohort, model.events_per_parameter
    items = [cohort.row_count, text.count(model.roc.ranking.n_cases, "case")]
    if model.fit.rank > 1 or model.search:
        items.append(f"{ratio:,.{0 if ratio >= 20 else 1}f} events per parameter")
    if cohort.missing:
        items.append(f"missing: {text.listing((f'{name} ({n:,})' for name, n in cohort.missing.items()), most=4)}")
    return items


def notes(selection: Selection) -> list[str]:
    model, hint = selection.analysis.model, "Tick a predictor to fit a model."
    found = [*model.notes, selection.point.tie_note if model.terms else "", selection.validation_problem]
    return list(filter(None, found if model.terms or model.search else [hint, *found]))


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
        name = f"New data: {text.count(new.n, 'row')}, {text.count(new.roc.ranking.n_cases, 'case')}"
        rows.append(
            {"name": name, "auc": new.roc.auc_text(), "pin": None, **look(analysis.style(analysis.model).on_new_data)}
        )
    return {"rows": rows}


def cutoff(selection: Selection) -> State:
    settings, point, model = selection.settings, selection.point, selection.analysis.model
    single = model.single_predictor if model.fit.coefficients[1:].any() else None
    target = point.rule and point.rule.target
    state = {
        "range": model.scores.ladder[[0, -1]].tolist(),
        "value": point.cutoff,
        "text": point.cutoff_text,
        "rule": settings.cutoff_rule,
        "target": None
        if settings.cutoff_rule not in DEFAULT_TARGETS
        else f"{(target or 0) * target_unit(settings.cutoff_rule):g}",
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
