"""The one way that curves come together: with names of their own, their cutoffs, and any new data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..data.sample import Sample
from ..data.table import Table
from ..results.new_data import apply, enrol_new, new_data_notes
from ..results.scores import Scores
from ..results.varoc import VAROC, why_no_varoc
from ..text import listing
from .analysis import Curve, NewData
from .cutoff import CutoffChoice
from .memo import Memo

NEW_DATA, HELD_OUT = "new data", "held out"


class Layer(NamedTuple):
    """A curve to overlay, and the choices about it."""

    scores: Scores
    cutoff: CutoffChoice
    color: int
    name: str | None = None
    is_pin: bool = False
    is_hidden: bool = False
    has_own_cutoff: bool = False


def overlay(
    layers: Sequence[Layer], new_tables: Mapping[str, Table], varoc_scale: str, prevalence: float | None, memo: Memo
) -> tuple[tuple[Curve, ...], tuple[NewData, ...]]:
    named = [_named(layer.scores, name, memo) for layer, name in zip(layers, _distinct_names(layers), strict=True)]
    if varoc_scale == "predictor" and any(scores.is_model and why_no_varoc(scores, varoc_scale) for scores in named):
        varoc_scale = "probability"
    new_data, applied = [], {}
    for name, table in new_tables.items():
        described, applied[name] = _on_new_table(name, table, named, memo)
        new_data.append(described)

    curves = []
    for layer, scores in zip(layers, named, strict=True):
        decision = memo.call(CutoffChoice.decide, layer.cutoff, scores, prevalence)
        on_new_data = {
            name: Curve(new[scores], decision.on(new[scores]), None, layer.color)
            for name, new in applied.items()
            if scores in new
        }
        flags = layer.is_pin, layer.is_hidden, layer.has_own_cutoff
        curves.append(Curve(scores, decision, _varoc(scores, varoc_scale, memo), layer.color, *flags, on_new_data))
    return tuple(curves), tuple(new_data)


def _distinct_names(layers: Sequence[Layer]) -> list[str | None]:
    """The users' names, and new ones for curves that would be called alike. None leaves a curve its own."""
    usual = [layer.name or layer.scores.name for layer in layers]
    shared, seen = {name for name, times in Counter(usual).items() if times > 1}, Counter[str]()
    names: list[str | None] = []
    for layer, name in zip(layers, usual, strict=True):
        if name not in shared:
            names.append(layer.name)
            continue
        name += " (model)" if layer.scores.is_model and not all(each.scores.is_model for each in layers) else ""
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _named(scores: Scores, name: str | None, memo: Memo) -> Scores:
    if name is None or name == scores.name:
        return scores
    return memo.call(_renamed, scores, name)


def _renamed(scores: Scores, name: str) -> Scores:
    return replace(scores, own_name=name, known_values=scores.values)


def _varoc(scores: Scores, scale: str, memo: Memo) -> VAROC | None:
    """On the scale asked for, or else on the scores' own."""
    scale = scores.scale.usual if why_no_varoc(scores, scale) else scale
    return None if why_no_varoc(scores, scale) else memo.call(VAROC, scores, scale)


def data_phrase(name: str) -> str:
    """A table of new data, as a sentence calls it."""
    usual = {NEW_DATA: NEW_DATA, HELD_OUT: "the held-out data"}
    return usual.get(name, f"the {name} data" if name.islower() and "data" not in name else name)


def _on_new_table(
    name: str, table: Table, curves: Sequence[Scores], memo: Memo
) -> tuple[NewData, dict[Scores, Scores]]:
    """Every curve that can be applied, on the new rows that all of those can score.

    One that cannot must not stop the user from fitting it, so its problem is only noted.
    """
    sample = curves[0].sample
    try:
        enrolled = memo.call(enrol_new, table, sample.classes, sample.study, sample.words)
    except ValueError as error:
        return NewData(name, None, problems=(f"Nothing could be applied to {data_phrase(name)}. {error}",)), {}
    attempts = {scores: memo.call(_attempt, scores, enrolled) for scores in curves}
    failed: dict[str, list[str]] = {}
    for scores, attempt in attempts.items():
        if isinstance(attempt, str):
            failed.setdefault(attempt, []).append(scores.name)
    problems = tuple(
        f"{listing(names)} could not be applied to {data_phrase(name)}. {reason}" for reason, names in failed.items()
    )
    alone = {scores: each for scores, each in attempts.items() if isinstance(each, Scores)}
    try:
        shared = memo.call(_complete_for, enrolled, *alone.values())
    except ValueError as error:
        return NewData(
            name, None, problems=problems or (f"Nothing could be applied to {data_phrase(name)}. {error}",)
        ), {}
    applied = {
        scores: each if each.sample.n == shared.n else memo.call(Scores.on, each, shared)
        for scores, each in alone.items()
    }
    notes = [note for scores, each in applied.items() for note in memo.call(new_data_notes, scores, each)]
    notes = [shared.attrition.losses, *notes] if shared.attrition.missing else notes
    return NewData(name, shared, tuple(dict.fromkeys(notes)), problems), applied


def _complete_for(enrolled: Sample, *curves: Scores) -> Sample:
    return enrolled.requiring(
        {name: gaps for scores in curves for name, gaps in scores.sample.gaps.items() if gaps is not None}
    )


def _attempt(scores: Scores, enrolled: Sample) -> Scores | str:
    try:
        applied = apply(scores, enrolled)
        _ = applied.values
    except ValueError as error:
        return str(error)
    return applied
