"""Python that rebuilds an analysis: with the library alone, or as a widget."""

import math
from collections.abc import Mapping
from typing import Any

from ..analysis.analysis import Curve
from ..analysis.run import HELD_OUT, NEW_DATA
from ..analysis.saving import choices_as_json
from ..analysis.session import State
from ..analysis.settings import Entry
from ..data.formula_text import is_harmless
from ..data.sample import Sample
from ..data.terms import quoted
from ..learn.methods import Best, Firth, Penalised
from ..learn.stepwise import Stepwise
from ..results.new_data import apply, enrol_new
from ..results.zones import Zones

_LINE, _INDENT = 88, "    "


class Name(str):
    """A piece of code, where any other text is quoted."""


def _flat(value: Any) -> str:
    """Names and levels reach the code only as quoted constants. Other objects are found by their text."""
    if isinstance(value, Name):
        return value
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{_flat(key)}: {_flat(item)}' for key, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flat, value))}]"
    if value is None or type(value) in (int, bool):
        return repr(value)
    if type(value) is float:
        return repr(value) if math.isfinite(value) else f'float("{value}")'
    spelled = repr(str(value))
    return spelled if '"' in spelled else f'"{spelled[1:-1]}"'


def _lines(before: str, value: Any, after: str, depth: int) -> list[str]:
    """On one line if it fits, and else an item to a line."""
    indent = _INDENT * depth
    line = f"{indent}{before}{_flat(value)}{after}"
    if len(line) <= _LINE or not isinstance(value, Mapping | list):
        return [line]
    items = (
        [(f"{_flat(key)}: ", item) for key, item in value.items()]
        if isinstance(value, Mapping)
        else [("", item) for item in value]
    )
    opening, closing = "{}" if isinstance(value, Mapping) else "[]"
    inside = [line for key, item in items for line in _lines(key, item, ",", depth + 1)]
    return [f"{indent}{before}{opening}", *inside, f"{indent}{closing}{after}"]


def _call(target: str, function: str, /, *positional: Any, **named: Any) -> str:
    """An argument that is None or empty is left out."""
    arguments = [("", value) for value in positional]
    arguments += [(f"{key}=", value) for key, value in named.items() if value is not None and value not in ([], {})]
    line = f"{target} = {function}({', '.join(key + _flat(value) for key, value in arguments)})"
    if len(line) <= _LINE:
        return line
    return "\n".join(
        [f"{target} = {function}(", *(line for key, value in arguments for line in _lines(key, value, ",", 1)), ")"]
    )


def _unless(value: Any, usual: Any) -> Any:
    return None if value == usual else value


def _preparing(state: State, new_names: list[str]) -> tuple[list[str], Name, dict[str, Name]]:
    """The lines that get the tables ready, the name of the table to fit, and those of the new ones."""
    settings, lines, data = state.settings, [], Name("data")
    given = [name for name in new_names if name != HELD_OUT or not settings.held_out.columns]
    new = {name: Name("validation" if given == [NEW_DATA] else f"validation[{_flat(name)}]") for name in given}
    if options := settings.preparation.options():
        lines.append(_call("prepared", "rw.prepare", data, **options))
        data = Name("prepared")
        for number, name in enumerate(given, start=1):
            lines.append(_call(f"new_{number}", "rw.prepare", new[name], **options, skip_absent=True))
            new[name] = Name(f"new_{number}")
    if conditions := settings.held_out.options().get("rows"):
        lines.append(_call("held_out", "rw.prepare", data, rows=conditions))
        lines.append(_call("development", "rw.prepare", data, without=conditions))
        data, new[HELD_OUT] = Name("development"), Name("held_out")
    return lines, data, new


def _curve(target: str, state: State, entry: Entry, curve: Curve, data: Name) -> list[str]:
    settings, choice, sample = state.settings, entry.choice, curve.scores.sample
    study, method, own = settings.study, choice.method, {*state.analysis.everybody.gaps}
    if not (choice.role == "model" and curve.scores.regression.imputes):
        own.update(choice.columns)
    costly = [name for name in sample.attrition.missing if name not in own]
    complete = [name for name in choice.selected_with if name not in own] if method.selects else costly
    shared = {
        "weights": study.weights,
        "groups": list(study.groups),
        "time": study.time,
        "horizon": study.horizon,
        "censored": settings.event.censored,
        "complete": complete,
        "name": None if isinstance(method, Stepwise) else entry.name,
        "labels": dict(settings.words.labels),
        "subjects": settings.words.subjects,
    }
    outcome, positive = sample.classes.outcome, sample.classes.positive
    if choice.role != "model":
        function, direction = "rw.roc" if choice.role == "marker" else "rw.risk", _unless(choice.direction, "higher")
        return [
            _call(
                target,
                function,
                outcome,
                choice.columns[0],
                data=data,
                positive=positive,
                direction=direction,
                **shared,
            )
        ]

    terms, formula, named = choice.terms, [], {}
    if all(term.is_column for term in terms):
        named = {"outcome": outcome, "predictors": [term.name for term in terms]}
    else:
        formula = [f"{quoted(outcome)} ~ {' + '.join(term.formula for term in terms)}"]
    estimation = {
        "categorical": list(choice.categorical),
        "missing": "impute" if settings.impute else None,
        "imputations": settings.n_imputations if settings.impute else None,
        "penalty": method.penalty if isinstance(method, Penalised) else "firth" if isinstance(method, Firth) else None,
        "strength": method.strength if isinstance(method, Penalised) else None,
        "top": method.count if isinstance(method, Best) else None,
    }
    lines = [_call(target, "rw.fit", data, *formula, **named, positive=positive, **estimation, **shared)]
    if isinstance(method, Stepwise):
        options = {
            "direction": _unless(method.direction, "backward"),
            "criterion": _unless(method.criterion, "aic"),
            "name": entry.name,
        }
        lines.append(_call(target, "rw.step", Name(target), **options) + ".final")
    if method.selects and set(costly) - set(complete):
        lines.append(_call(target, f"{target}.refit", complete=costly))
    return lines


def _decision(target: str, source: str, curve: Curve) -> str:
    points, roc = curve.points, source if not curve.scores.scale.has_risks else f"{source}.roc"
    first, prevalence = points[0], points[0].stated_prevalence
    if first.rule is None:
        given = [point.cut.given for point in points]
        if isinstance(curve.decision, Zones) and not isinstance(given[0].value, str):
            given.sort(key=lambda cutoff: cutoff.value)
        scale = _unless(given[0].scale, curve.scores.scale.usual)
        function = "zones" if isinstance(curve.decision, Zones) else "at"
        return _call(
            target, f"{roc}.{function}", *(cutoff.value for cutoff in given), scale=scale, prevalence=prevalence
        )
    if isinstance(curve.decision, Zones):
        targets = {point.rule.name: point.rule.target for point in points if point.rule}
        return _call(target, f"{roc}.zones", **targets, prevalence=prevalence)
    rule = [] if first.rule.name == "youden" else [first.rule.name]
    return _call(
        target, f"{roc}.best", *rule, *([] if first.rule.target is None else [first.rule.target]), prevalence=prevalence
    )


def _check(name: str, sample: Sample, table: str) -> str:
    """Run beside another table of the same name, the code must not quietly give other results."""
    complaint = f"`{table}` is another table"
    return f"assert ({name}.n, {name}.n_cases) == ({sample.n}, {sample.n_cases}), {_flat(complaint)}"


def _alone(curve: Curve, new_table: str) -> Sample:
    """The new data's rows for this curve, whatever the other curves cost there."""
    shared = curve.on_new_data[new_table].scores.sample
    return apply(curve.scores, enrol_new(shared.table, shared.classes, shared.study, shared.words)).sample


def analysis_code(state: State) -> str:
    settings, analysis = state.settings, state.analysis
    current, entries = analysis.current, {entry.color: entry for entry in settings.entries}
    name = "model" if current.scores.is_model else entries[current.color].choice.role
    preparing, data, new = _preparing(state, [each.name for each in analysis.new_data])
    fitting = [
        *_curve(name, state, entries[current.color], current, data),
        _check(name, analysis.sample, "data"),
        _decision("point", name, current),
    ]

    pinning, pins = [], []
    shown = [curve for curve in analysis.curves if not curve.is_hidden]
    for number, curve in enumerate((curve for curve in shown if curve.is_pin), start=1):
        pins.append(Name(name if curve is current else f"pin_{number}"))
        if curve is not current:
            pinning += _curve(pins[-1], state, entries[curve.color], curve, data)
            if curve.has_own_cutoff or current.has_own_cutoff or (settings.cutoff.values and curve.point.rule):
                pinning.append(_decision(f"point_{number}", pins[-1], curve))
                pins[-1] = Name(f"point_{number}")
    pinning += _lines("pins = ", pins, "", 0) if pins else []

    applied, evaluating = {key: table for key, table in new.items() if key in current.on_new_data}, []
    for number, (key, table) in enumerate(applied.items(), start=1):
        target = "evaluation" if len(applied) == 1 else f"evaluation_{number}"
        evaluating.append(f"{target} = {name}.evaluate({table}, point)")
        if table != "held_out":
            evaluating.append(_check(target, _alone(current, key), "validation"))
    colors = [curve.color for curve in shown]
    drawing = _call(
        "figure",
        "rw.plot_panels",
        Name(name),
        point=Name("point"),
        pins=Name("pins") if pins else None,
        colors=_unless(colors, list(range(len(colors)))),
        validation=applied.get(NEW_DATA) if list(applied) == [NEW_DATA] else applied,
        varoc_scale=_unless(analysis.varoc_scale, "probability"),
        auc_interval=_unless(settings.auc_interval, "logit"),
    )
    blocks = [
        ["import rocwidget as rw"],
        preparing,
        fitting,
        pinning,
        evaluating,
        _subgroups(state, name),
        [drawing, "figure"],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _subgroups(state: State, name: str) -> list[str]:
    settings = state.settings
    if settings.by is None:
        return []
    bands = list(settings.bands) if isinstance(settings.bands, tuple) else settings.bands
    if settings.leave_out:
        return [_call("centres", f"{name}.validate", leave_out=settings.by, point=Name("point"))]
    return [_call("subgroups", f"{name}.by", settings.by, Name("point"), bands=bands)]


def widget_code(state: State, data: str = "data", validation: str | None = None) -> str:
    """`data` and `validation` are the names of the tables."""
    settings, choices = state.settings, choices_as_json(state.settings)
    simple = {key: choices.get(key) for key in ("outcome", "positive", "predictors")}
    is_simple = choices.keys() <= {"version", *simple} and not settings.typed_terms
    # Settings run no code, so a term that uses other functions is given where code is allowed.
    risky = [term.formula for term in settings.typed_terms if not is_harmless(term)]
    formula = [f"{quoted(settings.event.column)} ~ {' + '.join(risky)}"] if risky else []
    options = simple if is_simple else {"settings": choices}
    call = _call("w", "rw.ROCWidget", Name(data), *formula, validation=validation and Name(validation), **options)
    return f"import rocwidget as rw\n\n{call}\nw\n"
