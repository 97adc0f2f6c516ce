"""Settings as JSON. The format has a version, and holds choices but no rows."""

import json
import math
import zlib
from dataclasses import asdict
from typing import Any

from ..data.terms import Term
from ..learn.methods import Best, Firth, Method, Penalised
from ..learn.stepwise import Stepwise
from .analysis import Analysis
from .cutoff import CutoffChoice
from .session import State, Trials
from .settings import Entry, Event, Settings

VERSION = 1
METHODS: dict[str, type[Method]] = {"firth": Firth, "penalised": Penalised, "best": Best, "stepwise": Stepwise}
Json = dict[str, Any]


def _plain(value: Any) -> Any:
    """A name or a cell as JSON holds it. Anything else is found again by its text."""
    is_plain = value is None or type(value) in (str, int, bool) or (type(value) is float and math.isfinite(value))
    return value if is_plain else str(value)


def _without_defaults(record: Json) -> Json:
    return {
        key: value
        for key, value in record.items()
        if value is not None and value is not False and value not in ([], {})
    }


def _term(term: Term) -> Any:
    return _plain(term.name) if term.is_column else {"formula": term.formula}


def _cutoff(choice: CutoffChoice) -> Json:
    values = [_without_defaults({key: _plain(item) for key, item in vars(value).items()}) for value in choice.values]
    return _without_defaults(
        {"rule": None if choice.rule == "youden" else choice.rule, "targets": list(choice.targets), "values": values}
    )


def _entry(entry: Entry, usual_color: int) -> Json:
    choice = entry.choice
    names = [name for name, kind in METHODS.items() if isinstance(choice.method, kind)]
    if choice.role == "model":
        curve: Json = {
            "predictors": [_term(term) for term in choice.terms],
            "as_categories": [_plain(name) for name in choice.categorical],
            "method": {"kind": names[0], **_without_defaults(asdict(choice.method))} if names else None,  # type: ignore[call-overload]
            "selected_with": [_plain(name) for name in choice.selected_with],
        }
    else:
        curve = {
            choice.role: _plain(choice.columns[0]),
            "direction": None if choice.direction == "higher" else choice.direction,
        }
    look = {"name": entry.name, "color": None if entry.color == usual_color else entry.color, "hidden": entry.is_hidden}
    record = _without_defaults(curve | look)
    return record if entry.own_cutoff is None else record | {"own_cutoff": _cutoff(entry.own_cutoff)}


def _event(event: Event) -> Json:
    record = {"outcome": _plain(event.column), "positive": _plain(event.positive), "censored": _plain(event.censored)}
    return {key: value for key, value in record.items() if value is not None}


def choices_as_json(settings: Settings) -> Json:
    """Only what differs from the defaults."""
    study, view, usual = settings.study, settings.view, Settings(settings.event)
    ticked = {term.name for entry in (*settings.pins, settings.current) for term in entry.choice.terms}
    rest = {
        "pins": [_entry(pin, place) for place, pin in enumerate(settings.pins)],
        "model_aside": _entry(settings.model_aside, settings.model_aside.color),
        "cutoff": _cutoff(settings.cutoff),
        "terms": [term.formula for term in settings.typed_terms if term.name not in ticked],
        "categorical": [_plain(name) for name in settings.categorical],
        "allowed": [_plain(name) for name in settings.allowed],
        "prepare": settings.preparation.options(),
        "hold_out": settings.held_out.options().get("rows"),
        "weights": _plain(study.weights),
        "groups": [_plain(name) for name in study.groups],
        "time": _plain(study.time),
        "horizon": study.horizon,
        "missing": "impute" if settings.impute else None,
        "imputations": settings.n_imputations,
        "labels": {str(column): label for column, label in settings.words.labels},
        "subjects": settings.words.subjects,
        "prevalence": settings.prevalence,
        "by": _plain(settings.by),
        "bands": list(settings.bands) if isinstance(settings.bands, tuple) else settings.bands,
        "leave_out": settings.leave_out,
        **{
            name: getattr(settings, name)
            for name in ("varoc_scale", "auc_interval")
            if getattr(settings, name) != getattr(usual, name)
        },
        "view": {key: _plain(value) for key, value in vars(view).items() if value != getattr(usual.view, key)},
    }
    return {
        "version": VERSION,
        **_event(settings.event),
        **_entry(settings.current, len(settings.pins)),
        **_without_defaults(rest),
    }


def trials_as_json(trials: Trials) -> Json:
    tried = {outcome: sorted(digests) for outcome, digests in trials.models.items() if digests}
    return _without_defaults({"tried": tried, "ran_selection": sorted(trials.selections)})


def as_json(state: State) -> Json:
    """The choices, with a count of the models tried and a way to tell whether a table has the same rows."""
    earlier = [_event(event) | {"cutoff": _cutoff(cutoff)} for event, cutoff in state.settings.earlier_events]
    history = _without_defaults({"earlier_outcomes": earlier}) | trials_as_json(state.trials)
    return choices_as_json(state.settings) | history | {"table": fingerprint(state.analysis)}


def settings_bytes(state: State) -> bytes:
    return json.dumps(as_json(state), indent=2, ensure_ascii=False).encode() + b"\n"


def fingerprint(analysis: Analysis) -> Json:
    """Figures that change with the rows in use, but not with their order."""
    aucs = " ".join(f"{curve.scores.auc:.8f}" for curve in analysis.curves)
    return {"rows": analysis.sample.n, "cases": analysis.sample.n_cases, "checksum": zlib.crc32(aucs.encode())}
