"""A fitted model in words and formatted numbers."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from .. import text
from ..display import Summary

if TYPE_CHECKING:
    from .model import Model


def caveats(model: "Model") -> list[str]:
    notes = []
    if model.fit.separated:
        names, together = text.listing(model.separated_by), model.separation[1]
        verb = "separates" if len(model.separated_by) == 1 else "together separate" if together else "each separate"
        notes.append(f"Firth's penalised fit: {names} {verb} the classes, so no maximum-likelihood estimate exists.")
    if model.aliased:
        notes.append(f"Left out as constant or aliased: {text.listing(model.aliased)}.")
    for column in model.design.columns.values():
        if variants := column.case_variants:
            notes.append(f"Levels of {column.name} that differ only in case are kept apart: {text.listing(variants)}.")
    if model.search:
        notes.append(f"Chosen by {model.search}: p-values and intervals are not adjusted for selection.")
    return notes


def events_per_parameter(model: "Model") -> str:
    ratio, ranking = model.events_per_parameter, model.roc.ranking
    if math.isnan(ratio):
        return ""
    counted = ["controls, the rarer class"] * (ranking.n_controls < ranking.n_cases) + ["all candidates"] * bool(
        model.search
    )
    return f"{ratio:,.{0 if ratio >= 20 else 1}f} events per parameter" + (
        f" ({'; '.join(counted)})" if counted else ""
    )


def coefficient_summary(model: "Model") -> Summary:
    rows = [
        (
            str(row.Index),
            text.significant(row.estimate),
            text.significant(row.std_error),
            *(text.odds_ratio(row.odds_ratio, row.ci_low, row.ci_high) if i else ("", "")),
            text.p_number(row.p_value),
        )
        for i, row in enumerate(model.coefficients.itertuples())
    ]
    references = [f"{term.name} = {levels[0]}" for term in model.terms if (levels := model.design.levels(term))]
    notes = [f"Reference levels: {text.listing(references, most=len(references))}."] if references else []
    header = ("Term", "Estimate", "SE", "Odds ratio", "95% CI", "p")
    return Summary(f"Logistic model of {model.cohort.classes}", header, rows, [*notes, *model.notes])


def summary(model: "Model") -> Summary:
    table = coefficient_summary(model)
    fit = (
        f"Apparent AUC {model.roc.auc_text()}; validate() corrects it. "
        f"AIC {text.fixed(model.aic, 1)}, likelihood-ratio {text.p_phrase(model.p_value)}."
    )
    return replace(table, notes=[f"{model.cohort.census}. {model.cohort.attrition.losses}".strip(), fit, *table.notes])
