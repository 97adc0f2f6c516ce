"""The widget's traits, which are views of the one state: each is read from it, and set by an edit of it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..analysis import edits, study_edits
from ..analysis.analysis import Analysis
from ..analysis.cutoff import ZONES, CutoffChoice
from ..analysis.session import State
from ..analysis.settings import Event, Role, Settings
from ..checks import require_choice, require_number, require_prevalence, require_share
from ..data.table import Table
from ..data.terms import as_list, column_names, columns_of
from ..data.words import Words
from ..learn.cutoff import Cutoff
from ..learn.methods import method_options, read_method
from ..learn.regression import read_missing
from ..results.rules import RULES
from .messages.cutoff import MANUAL, with_rule
from .offers import Offers
from .present.readout import rule_name


class Assignment(NamedTuple):
    """A trait's new `value`. While the widget is being made there is no `analysis` yet."""

    settings: Settings
    value: Any
    table: Table
    analysis: Analysis | None

    @property
    def column(self) -> Hashable | None:
        return None if self.value is None else self.table.resolve(self.value)


class Accessor(NamedTuple):
    read: Callable[[State], Any]
    edit: Callable[[Assignment], Settings]


def _outcome(new: Assignment) -> Settings:
    column = new.table.resolve(new.value)
    return new.settings if column == new.settings.event.column else edits.with_event(new.settings, Event(column))


def _positive(new: Assignment) -> Settings:
    if new.value is not None and (not pd.api.types.is_scalar(new.value) or pd.isna(new.value)):
        raise ValueError(f"positive={new.value!r} is not a value of {new.settings.event.column!r}.")
    value = new.value.item() if isinstance(new.value, np.generic) else new.value
    event = replace(new.settings.event, positive=value, is_confirmed=value is not None)
    classes = new.analysis.sample.classes if new.analysis else None
    if value is None or (classes and (classes.outcome, classes.positive) == (event.column, value)):
        return replace(new.settings, event=event)
    return edits.with_event(new.settings, event)


def _censored(new: Assignment) -> Settings:
    settings, event = new.settings, new.settings.event
    if new.value is not None:
        # The outcome's own values are needed, to tell the event from those that compete with it.
        settings = study_edits.with_preparation(settings, "cases", event.column, None)
    positive = event.positive if settings.preparation == new.settings.preparation else None
    return replace(settings, event=replace(event, censored=new.value, positive=positive))


def _horizon(new: Assignment) -> Settings:
    horizon = None if new.value is None else require_number("horizon", new.value)
    return replace(new.settings, study=replace(new.settings.study, horizon=horizon))


def _predictors(new: Assignment) -> Settings:
    offers = Offers(new.table, new.settings.typed_terms)
    terms = [offers.named(name) for name in as_list(new.value)]
    _refuse_outcome(new.settings, columns_of(terms))
    return edits.with_terms(new.settings, terms)


def _refuse_outcome(settings: Settings, columns: tuple[Hashable, ...]) -> None:
    for name, role in ((settings.event.column, "outcome"), (settings.study.time, "follow-up time")):
        if name in columns:
            raise ValueError(f"The {role} {name!r} cannot also be a predictor.")


def _categorical(new: Assignment) -> Settings:
    ticked = edits.ticked_terms(new.settings, new.analysis)
    return edits.with_categorical(new.settings, ticked, column_names(new.table, new.value))


def _as_it_is(role: Role) -> Accessor:
    def read(state: State) -> Hashable | None:
        choice = state.settings.shown.choice
        return choice.columns[0] if choice.role == role else None

    def edit(new: Assignment) -> Settings:
        settings = new.settings
        if new.value is None:
            return edits.show(settings, settings.model.choice) if settings.current.choice.role == role else settings
        _refuse_outcome(settings, (new.column,))
        return edits.with_column_as(settings, new.column, role)

    return Accessor(read, edit)


def _direction(new: Assignment) -> Settings:
    choice = new.settings.current.choice
    require_choice("direction", new.value, ("higher", "lower"))
    if choice.role != "marker" and new.value != "higher":
        raise ValueError("Only a marker has a direction. Set marker first.")
    return edits.show(new.settings, replace(choice, direction=new.value))


def _method_option(name: str) -> Accessor:
    def edit(new: Assignment) -> Settings:
        options = method_options(new.settings.model.choice.method)
        if name != "penalty" and new.value is None and options[name] is None:
            return new.settings
        penalty = new.value if name == "penalty" else options["penalty"]
        method = read_method(penalty, new.value if name == "strength" else None, new.value if name == "top" else None)
        return edits.with_method(new.settings, method, edits.incomplete_columns(new.analysis) if name == "top" else ())

    return Accessor(lambda state: method_options(state.settings.shown.choice.method)[name], edit)


def _rule(new: Assignment) -> Settings:
    require_choice("cutoff_rule", new.value, (*RULES, ZONES, MANUAL))
    return with_rule(new.settings, new.value, new.analysis.current if new.analysis else None)


def _target(new: Assignment) -> Settings:
    choice = edits.cutoff_in_force(new.settings)
    if choice.values and choice.rule != ZONES:
        if new.value is None:
            return new.settings
        raise ValueError("Set cutoff_rule to 'sensitivity', 'specificity', 'cost' or 'zones' before its target.")
    targets = [require_number("cutoff_target", each) for each in as_list(new.value)]
    if choice.rule == ZONES and len(targets) == 1:
        targets *= 2
    return edits.with_cutoff(new.settings, CutoffChoice(choice.rule, tuple(targets)))


def _cutoff(new: Assignment) -> Settings:
    choice = new.settings.shown.choice
    values: list[Any] = list(as_list(new.value))
    if len(values) not in (1, 2):
        raise ValueError(f"The cutoff must be a number, or two for zones, not {new.value!r}.")
    if choice.role == "marker":
        values = [value if isinstance(value, str) else require_number("The cutoff", value) for value in values]
        cutoffs = [Cutoff(value, "predictor", choice.columns[0]) for value in values]
    else:
        numbers = [require_share("A model's cutoff", value, "it is a probability") for value in values]
        cutoffs = [Cutoff(number, "probability", None, number) for number in numbers]
    first, last = cutoffs[0].value, cutoffs[-1].value
    if not isinstance(first, str) and not isinstance(last, str) and first > last:
        raise ValueError(f"The zones' limits are in the wrong order: {first:g} lies above {last:g}.")
    return edits.with_cutoff(new.settings, edits.cutoff_in_force(new.settings).by_hand(*cutoffs))


def _one_or_both(values: list[Any]) -> Any:
    return tuple(values) if len(values) == 2 else next(iter(values), None)


def _targets_in_force(state: State) -> Any:
    return _one_or_both([point.rule.target for point in state.analysis.current.points if point.rule])


def _cutoffs_in_force(state: State) -> Any:
    """Numbers rise. The levels of an ordinal marker stay in the order: rule out, rule in."""
    cutoffs: list[Any] = [point.cutoff for point in state.analysis.current.points]
    return _one_or_both(cutoffs if isinstance(cutoffs[0], str) else sorted(cutoffs))


def _scale_in_force(state: State) -> str:
    has_risks = state.analysis.current.scores.scale.has_risks
    return state.analysis.varoc_scale if has_risks else state.settings.varoc_scale


def _missing(new: Assignment) -> Settings:
    impute = read_missing(new.value, None)
    return replace(new.settings, impute=impute, n_imputations=new.settings.n_imputations if impute else None)


def _imputations(new: Assignment) -> Settings:
    read_missing("impute" if new.settings.impute else "drop", new.value)
    return replace(new.settings, n_imputations=new.value)


def _by(new: Assignment) -> Settings:
    return study_edits.with_subgroups(new.settings, new.table, new.column)


def _leave_out(new: Assignment) -> Settings:
    if new.value is None:
        return replace(new.settings, leave_out=False)
    return replace(_by(new), bands=None, leave_out=True)


def _bands(new: Assignment) -> Settings:
    if new.value is None or np.ndim(new.value) == 0:
        return replace(new.settings, bands=new.value)
    return replace(new.settings, bands=tuple(require_number("A band's limit", each) for each in new.value))


def _in_study(new: Assignment, **changes: Any) -> Settings:
    return replace(new.settings, study=replace(new.settings.study, **changes))


def _in_words(new: Assignment, labels: Mapping[Hashable, str] | None, subjects: str | None) -> Settings:
    return replace(new.settings, words=Words.read(new.table, labels, subjects))


# Traits that are set together take effect in this order.
TRAITS = {
    "outcome": Accessor(lambda state: state.settings.event.column, _outcome),
    "censored": Accessor(lambda state: state.settings.event.censored, _censored),
    "positive": Accessor(lambda state: state.analysis.sample.classes.positive, _positive),
    "time": Accessor(
        lambda state: state.settings.study.time, lambda new: study_edits.with_time(new.settings, new.table, new.value)
    ),
    "horizon": Accessor(lambda state: state.settings.study.horizon, _horizon),
    "weights": Accessor(lambda state: state.settings.study.weights, lambda new: _in_study(new, weights=new.column)),
    "groups": Accessor(
        lambda state: list(state.settings.study.groups),
        lambda new: _in_study(new, groups=tuple(column_names(new.table, new.value))),
    ),
    "missing": Accessor(lambda state: "impute" if state.settings.impute else "drop", _missing),
    "imputations": Accessor(lambda state: state.settings.n_imputations, _imputations),
    "labels": Accessor(
        lambda state: dict(state.settings.words.labels),
        lambda new: _in_words(new, new.value, new.settings.words.subjects),
    ),
    "subjects": Accessor(
        lambda state: state.settings.words.subjects,
        lambda new: _in_words(new, dict(new.settings.words.labels), new.value),
    ),
    "predictors": Accessor(
        lambda state: [term.name for term in edits.ticked_terms(state.settings, state.analysis)], _predictors
    ),
    "categorical": Accessor(lambda state: list(state.settings.categorical), _categorical),
    "penalty": _method_option("penalty"),
    "strength": _method_option("strength"),
    "top": _method_option("top"),
    "marker": _as_it_is("marker"),
    "risk": _as_it_is("risk"),
    "direction": Accessor(lambda state: state.settings.shown.choice.direction, _direction),
    "name": Accessor(
        lambda state: state.settings.shown.name,
        lambda new: edits.rename(new.settings, new.settings.shown.color, new.value),
    ),
    "cutoff_rule": Accessor(lambda state: rule_name(state.analysis.current), _rule),
    "cutoff_target": Accessor(_targets_in_force, _target),
    "cutoff": Accessor(_cutoffs_in_force, _cutoff),
    "prevalence": Accessor(
        lambda state: state.settings.prevalence,
        lambda new: replace(new.settings, prevalence=require_prevalence(new.value)),
    ),
    "varoc_scale": Accessor(_scale_in_force, lambda new: replace(new.settings, varoc_scale=new.value)),
    "auc_interval": Accessor(
        lambda state: state.settings.auc_interval, lambda new: replace(new.settings, auc_interval=new.value)
    ),
    "by": Accessor(lambda state: state.settings.by, _by),
    "bands": Accessor(lambda state: list(bands) if isinstance(bands := state.settings.bands, tuple) else bands, _bands),
    "leave_out": Accessor(lambda state: state.settings.by if state.settings.leave_out else None, _leave_out),
    "tab": Accessor(
        lambda state: state.settings.view.tab,
        lambda new: replace(new.settings, view=replace(new.settings.view, tab=new.value)),
    ),
}


def assigned(settings: Settings, values: Mapping[str, Any], table: Table, analysis: Analysis | None) -> Settings:
    for name, accessor in TRAITS.items():
        if name in values:
            settings = accessor.edit(Assignment(settings, values[name], table, analysis))
    return settings


def check_assigned(values: Mapping[str, Any], state: State) -> None:
    """Refuses what the analysis would quietly do otherwise."""
    if "varoc_scale" in values and values["varoc_scale"] != TRAITS["varoc_scale"].read(state):
        raise ValueError("The predictor's own scale needs one numeric predictor in every model shown.")
