"""Python that rebuilds an analysis without the widget."""

import math
from collections.abc import Hashable, Sequence

from ..model.model import Model
from ..model.terms import columns_of, quoted
from ..plot.analysis import Analysis
from ..stats.point import Point

_LINE = 88


def _literal(value: object) -> str:
    """Names and levels reach the code only as quoted constants. Other objects are found by their text."""
    if type(value) in (int, bool) or (type(value) is float and math.isfinite(value)):
        return repr(value)
    spelled = repr(str(value))
    return spelled if '"' in spelled else f'"{spelled[1:-1]}"'


def _list_argument(key: str, values: Sequence[Hashable]) -> str:
    items = [_literal(value) for value in values]
    line = f"{key}=[{', '.join(items)}]"
    return line if len(line) + 5 <= _LINE else "\n".join([f"{key}=[", *(f"        {item}," for item in items), "    ]"])


def _call(target: str, function: str, arguments: Sequence[str]) -> str:
    line = f"{target} = {function}({', '.join(arguments)})"
    return (
        line if len(line) <= _LINE else "\n".join([f"{target} = {function}(", *(f"    {a}," for a in arguments), ")"])
    )


def _fit(target: str, model: Model) -> list[str]:
    terms, cohort = model.recipe.design.terms, model.cohort
    if all(term.is_column for term in terms):
        arguments = [f"outcome={_literal(model.outcome)}", _list_argument("predictors", [term.name for term in terms])]
    else:
        arguments = [_literal(f"{quoted(model.outcome)} ~ {' + '.join(term.formula for term in terms)}")]
    arguments.append(f"positive={_literal(model.positive)}")
    recoded = (term for term in terms if term.is_column or term.evaluated)
    categorical = list(dict.fromkeys(name for term in recoded for name in term.columns if name in term.categorical))
    complete: list[Hashable] = [
        name for name in cohort.attrition.missing if name not in (model.outcome, *columns_of(terms))
    ]
    arguments += [
        _list_argument(key, names) for key, names in (("categorical", categorical), ("complete", complete)) if names
    ]
    lines = [_call(target, "rw.fit", ["data", *arguments])]
    return [*lines, f"{target} = rw.step({target}).final"] if model.search else lines


def _point(point: Point) -> str:
    prevalence = [] if point.stated_prevalence is None else [f"prevalence={float(point.stated_prevalence)!r}"]
    if point.rule is None:
        return _call("point", "model.roc.at", [repr(point.cutoff), *prevalence])
    rule = [] if point.rule.name == "youden" else [_literal(point.rule.name)]
    target = [] if point.rule.target is None else [repr(float(point.rule.target))]
    return _call("point", "model.roc.best", [*rule, *target, *prevalence])


def analysis_code(analysis: Analysis, point: Point) -> str:
    lines = ["import rocwidget as rw", "", *_fit("model", analysis.model), _point(point)]
    drawing = ["model", "point=point"]
    if analysis.pins:
        names = ["model" if pin is analysis.model else f"pin_{number}" for number, pin in enumerate(analysis.pins, 1)]
        lines.append("")
        for name, pin in zip(names, analysis.pins, strict=True):
            lines += [] if pin is analysis.model else _fit(name, pin)
        lines.append(f"pins = [{', '.join(names)}]")
        drawing.append("pins=pins")
    if list(analysis.colors) != list(range(len(analysis.colors))):
        drawing.append(f"colors={list(analysis.colors)}")
    if analysis.varoc_scale != "probability":
        drawing.append(f"varoc_scale={_literal(analysis.varoc_scale)}")
    if analysis.evaluation:
        lines += ["", "# `validation` is the table of new data.", "evaluation = model.evaluate(validation, point)"]
        drawing.append("validation=validation")
    return "\n".join([*lines, "", _call("figure", "rw.plot_panels", drawing), ""])
