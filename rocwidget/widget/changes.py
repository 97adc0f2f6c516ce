"""Between the widget's traits and its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import traitlets

from ..model.terms import Term, column_names
from ..stats.cutoffs import RULES
from ..text import require_choice
from .catalog import Catalog
from .selection import Choice, Selection, Settings

TRAITS = (
    "outcome",
    "positive",
    "predictors",
    "categorical",
    "cutoff",
    "cutoff_rule",
    "cutoff_target",
    "prevalence",
    "varoc_scale",
)
_RATES = {"sensitivity", "specificity"}


class Setting(traitlets.TraitType[Any, Any]):
    """A trait of the widget."""

    default_value = None
    allow_none = True

    def get(self, obj: traitlets.HasTraits, cls: Any = None) -> Any:
        # With a copy, `w.predictors += [...]` is seen as the change that it is.
        value = super().get(obj, cls)
        return list(value) if isinstance(value, list) else value

    def set(self, obj: Any, value: Any) -> None:
        # A click is handled beside a running cell, and must not undo that cell's assignment halfway.
        with obj.lock:
            super().set(obj, value)


def trait_values(selection: Selection) -> dict[str, Any]:
    settings, point = selection.settings, selection.point
    return {
        "outcome": settings.outcome,
        "positive": settings.positive,
        "predictors": selection.analysis.model.predictors,
        "categorical": list(settings.categorical),
        "cutoff": point.cutoff,
        "cutoff_rule": settings.cutoff_rule,
        "cutoff_target": point.rule.target if point.rule else None,
        "prevalence": settings.prevalence,
        "varoc_scale": settings.varoc_scale,
    }


def changed_settings(
    settings: Settings, changes: Mapping[str, Any], catalog: Catalog, ticked: Sequence[Term]
) -> Settings:
    """`settings` after the traits in `changes` took new values."""
    for name in changes.keys() & {"cutoff_target", "prevalence"}:
        if not isinstance(changes[name], Real | None):
            raise ValueError(f"{name} must be a number or None, not {changes[name]!r}.")
    if "outcome" in changes and (outcome := catalog.table.resolve(changes["outcome"])) != settings.outcome:
        settings = settings.with_outcome(outcome)
        ticked = Choice.of(ticked).without(outcome).terms
    settings = replace(
        settings, **{name: changes[name] for name in changes.keys() & {"positive", "prevalence", "varoc_scale"}}
    )
    if changes.keys() & {"outcome", "positive"} and settings.cutoff_rule == "manual":
        # A probability chosen for one event says nothing about another.
        settings = replace(settings, cutoff_rule="youden")

    if changes.keys() & {"predictors", "categorical"}:
        categorical = tuple(column_names(catalog.table, changes.get("categorical", settings.categorical)))
        terms = catalog.terms(changes.get("predictors", [term.name for term in ticked]))
        choice = Choice.of(term.with_categories(categorical) for term in terms)
        if settings.selected and settings.selected[1] == set(choice.terms):
            search = settings.selected[0]
            # If the search dropped nothing, the same ticks are also the model that it started from.
            choice = search if settings.choice == search or len(choice.terms) < len(search.terms) else choice
        settings = replace(settings, categorical=categorical, choice=choice)

    if "cutoff" in changes:
        return replace(settings, cutoff=changes["cutoff"], cutoff_rule="manual", cutoff_target=None)
    rule = changes.get("cutoff_rule", settings.cutoff_rule)
    require_choice("cutoff_rule", rule, (*RULES, "manual"))
    keeps_target = rule == settings.cutoff_rule or {rule, settings.cutoff_rule} == _RATES
    target = changes.get("cutoff_target", settings.cutoff_target if keeps_target else None)
    if rule == "manual" and target is not None:
        raise ValueError("Set cutoff_rule to 'sensitivity', 'specificity' or 'cost' before its target.")
    return replace(settings, cutoff_rule=rule, cutoff_target=target)
