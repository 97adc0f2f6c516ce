"""Python that rebuilds an analysis: with the library alone, or as a widget."""

from typing import Any

from ..analysis.analysis import Curve
from ..analysis.overlay import HELD_OUT, NEW_DATA
from ..analysis.saving import choices_as_json, trials_as_json
from ..analysis.session import State, Trials
from ..analysis.settings import Choice, Entry, Settings
from ..data.formula_text import is_harmless
from ..data.sample import Sample
from ..data.terms import quoted
from ..learn.methods import method_options
from ..learn.stepwise import Stepwise
from ..results.zones import Zones
from .python_text import Name, call, literal, wrapped


def _unless(value: Any, usual: Any) -> Any:
    return None if value == usual else value


def _preparing(state: State, new_names: list[str]) -> tuple[list[str], Name, dict[str, Name]]:
    """The lines that get the tables ready, the name of the table to fit, and those of the new ones."""
    settings, lines, data = state.settings, [], Name("data")
    given = [name for name in new_names if name != HELD_OUT or not settings.held_out.columns]
    new = {name: Name("validation" if given == [NEW_DATA] else f"validation[{literal(name)}]") for name in given}
    if options := settings.preparation.options():
        lines.append(call("prepared", "rw.prepare", data, **options))
        data = Name("prepared")
        for number, name in enumerate(given, start=1):
            lines.append(call(f"new_{number}", "rw.prepare", new[name], **options, skip_absent=True))
            new[name] = Name(f"new_{number}")
    if conditions := settings.held_out.options().get("rows"):
        lines.append(call("held_out", "rw.prepare", data, rows=conditions))
        lines.append(call("development", "rw.prepare", data, without=conditions))
        data, new[HELD_OUT] = Name("development"), Name("held_out")
    return lines, data, new


def _curve(target: str, state: State, entry: Entry, curve: Curve, data: Name) -> list[str]:
    """The lines that make one curve, on the rows that it shares with the others."""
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
        function = "rw.roc" if choice.role == "marker" else "rw.risk"
        options = {"data": data, "positive": positive, "direction": _unless(choice.direction, "higher")}
        return [call(target, function, outcome, choice.columns[0], **options, **shared)]

    terms, formula, named = choice.terms, [], {}
    if all(term.is_column for term in terms):
        named = {"outcome": outcome, "predictors": [term.name for term in terms]}
    else:
        formula = [f"{quoted(outcome)} ~ {' + '.join(term.formula for term in terms)}"]
    estimation = _estimation(settings, choice)
    lines = [call(target, "rw.fit", data, *formula, **named, positive=positive, **estimation, **shared)]
    if isinstance(method, Stepwise):
        search = {"direction": _unless(method.direction, "backward"), "criterion": _unless(method.criterion, "aic")}
        lines.append(call(target, "rw.step", Name(target), **search, name=entry.name) + ".final")
    if method.selects and set(costly) - set(complete):
        lines.append(call(target, f"{target}.refit", complete=costly))
    return lines


def _estimation(settings: Settings, choice: Choice) -> dict[str, Any]:
    return {
        "categorical": list(choice.categorical),
        "missing": "impute" if settings.impute else None,
        "imputations": settings.n_imputations if settings.impute else None,
        **method_options(choice.method),
    }


def _decision(target: str, source: str, curve: Curve) -> str:
    points, roc = curve.points, source if not curve.scores.scale.has_risks else f"{source}.roc"
    first, prevalence = points[0], points[0].stated_prevalence
    if first.rule is None:
        given = [point.cut.given for point in points]
        if isinstance(curve.decision, Zones) and not isinstance(given[0].value, str):
            given.sort(key=lambda cutoff: cutoff.value)
        scale = _unless(given[0].scale, curve.scores.scale.usual)
        function = "zones" if isinstance(curve.decision, Zones) else "at"
        return call(
            target, f"{roc}.{function}", *(cutoff.value for cutoff in given), scale=scale, prevalence=prevalence
        )
    if isinstance(curve.decision, Zones):
        targets = {point.rule.name: point.rule.target for point in points if point.rule}
        return call(target, f"{roc}.zones", **targets, prevalence=prevalence)
    rule = [] if first.rule.name == "youden" else [first.rule.name]
    return call(
        target, f"{roc}.best", *rule, *([] if first.rule.target is None else [first.rule.target]), prevalence=prevalence
    )


def _check(name: str, sample: Sample, table: str) -> str:
    """Run beside another table of the same name, the code must not quietly give other results."""
    complaint = f"`{table}` is another table"
    return f"assert ({name}.n, {name}.n_cases) == ({sample.n}, {sample.n_cases}), {literal(complaint)}"


def analysis_code(state: State) -> str:
    """A script that reads `data`, and makes the curves, the cutoff and the figure."""
    analysis, current = state.analysis, state.analysis.current
    name = "model" if current.scores.is_model else state.settings.shown.choice.role
    preparing, data, new = _preparing(state, [each.name for each in analysis.new_data])
    fitting = [
        *_curve(name, state, state.settings.shown, current, data),
        _check(name, analysis.sample, "data"),
        _decision("point", name, current),
    ]
    if picking := analysis.waiting().picking(current):
        fitting.append("# These columns were picked from the top of a long list, which the library cannot know.")
        fitting.append(f"# For an honest cross-validated AUC, offer them all to rw.fit(..., top={picking.count}).")
    pinning = _pinning(state, name, data)
    applied = {key: table for key, table in new.items() if key in current.on_new_data}
    colors = [curve.color for curve in analysis.curves if not curve.is_hidden]
    drawing = call(
        "figure",
        "rw.plot_panels",
        Name(name),
        point=Name("point"),
        pins=Name("pins") if pinning else None,
        colors=_unless(colors, list(range(len(colors)))),
        validation=applied.get(NEW_DATA) if list(applied) == [NEW_DATA] else applied,
        varoc_scale=_unless(analysis.varoc_scale, "probability"),
        auc_interval=_unless(analysis.auc_interval, "logit"),
    )
    evaluating, splitting = _evaluating(current, name, applied), _subgroups(state, name)
    blocks = [["import rocwidget as rw"], preparing, fitting, pinning, evaluating, splitting, [drawing, "figure"]]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _pinning(state: State, current_name: str, data: Name) -> list[str]:
    current, entries = state.analysis.current, {entry.color: entry for entry in state.settings.entries}
    lines: list[str] = []
    pins = []
    shown = [curve for curve in state.analysis.curves if curve.is_pin and not curve.is_hidden]
    for number, curve in enumerate(shown, start=1):
        name = current_name if curve is current else f"pin_{number}"
        if curve is not current:
            lines += _curve(name, state, entries[curve.color], curve, data)
            # A cutoff that was set by hand does not reach a curve on another scale, which then follows the rule.
            is_apart = curve.point.rule != current.point.rule
            if curve.has_own_cutoff or current.has_own_cutoff or is_apart:
                lines.append(_decision(f"point_{number}", name, curve))
                name = f"point_{number}"
        pins.append(Name(name))
    return [*lines, *wrapped("pins = ", pins, "", 0)] if pins else []


def _evaluating(current: Curve, name: str, tables: dict[str, Name]) -> list[str]:
    lines = []
    for number, (key, table) in enumerate(tables.items(), start=1):
        target = "evaluation" if len(tables) == 1 else f"evaluation_{number}"
        lines.append(f"{target} = {name}.evaluate({table}, point)")
        applied = current.on_new_data[key].scores
        own = {column for column, gaps in applied.predictor.gaps(applied.sample.table).items() if gaps is not None}
        enrolled = {applied.sample.classes.outcome, *applied.sample.study.columns}
        if costly := [column for column in applied.sample.attrition.missing if column not in {*own, *enrolled}]:
            lines.append(call(target, f"{target}.refit", complete=costly))
        if table != "held_out":
            lines.append(_check(target, applied.sample, "validation"))
    return lines


def _subgroups(state: State, name: str) -> list[str]:
    settings = state.settings
    if state.analysis.by is None:
        return []
    bands = list(settings.bands) if isinstance(settings.bands, tuple) else settings.bands
    if settings.leave_out:
        return [call("centres", f"{name}.validate", leave_out=settings.by, point=Name("point"))]
    return [call("subgroups", f"{name}.by", settings.by, Name("point"), bands=bands)]


def widget_code(state: State, data: str = "data", validation: str | None = None) -> str:
    """`data` and `validation` are the code that gives each table."""
    settings, choices = state.settings, choices_as_json(state.settings)
    if state.trials != Trials.of(settings):
        # The report says how many models were tried, and the rebuilt widget must not forget them.
        choices |= trials_as_json(state.trials)
    simple = {key: choices.get(key) for key in ("outcome", "positive", "predictors")}
    is_simple = choices.keys() <= {"version", *simple} and not settings.typed_terms
    # Settings run no code, so a term that uses other functions is given where code is allowed.
    risky = [term.formula for term in settings.typed_terms if not is_harmless(term)]
    formula = [f"{quoted(settings.event.column)} ~ {' + '.join(risky)}"] if risky else []
    options = simple if is_simple else {"settings": choices}
    making = call("w", "rw.ROCWidget", Name(data), *formula, validation=validation and Name(validation), **options)
    return f"import rocwidget as rw\n\n{making}\nw\n"
