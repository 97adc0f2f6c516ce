"""The legend, which also manages the curves."""

import math
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from ... import text
from ...analysis.analysis import Analysis, Curve
from ...analysis.session import State
from ...analysis.settings import Entry
from ...data.terms import title
from ...data.words import Words
from ...plot.look import new_table_name, style_of
from ...plot.palette import series_style
from ...results.estimate import in_one
from ...results.varoc import why_no_varoc
from ..protocol import Legend, LegendRow, NamePiece, Option
from .common import look, once_known
from .tab import look_of

_CONTEXT = 7


def legend(state: State) -> Legend:
    settings, analysis = state.settings, state.analysis
    curves = [curve for curve in analysis.curves if not curve.is_empty or curve.is_pin]
    new_table = new_table_name(analysis, look_of(state))
    names = {entry.color: entry.name for entry in settings.entries}
    rows = [_row(analysis, curve, names[curve.color], new_table) for curve in curves]
    itmds = [curve.varoc.itmd if curve.varoc else math.nan for curve in curves]
    is_one_scale = len({curve.varoc.scale for curve in curves if curve.varoc}) == 1
    for row, itmd in zip(rows, text.aligned(itmds) if is_one_scale else map(text.significant, itmds), strict=True):
        row["itmd"] = itmd
    rows += [_set_aside(pin, settings.words) for pin in settings.pins if pin not in settings.active_pins]
    titles = [row["pieces"][0]["text"] for row in rows]
    for row, own in zip(rows, titles, strict=True):
        row["pieces"] = name_pieces(own, [other for other in titles if other != own])

    # A marker in focus sets the colours, and has no scale but its own.
    with_risks = [
        curve.scores for curve in curves if curve.scores.scale.has_risks and analysis.current.scores.scale.has_risks
    ]
    scales = {"probability": "probability", "log-odds": "log-odds"} if with_risks else {}
    if not any(why_no_varoc(scores, "predictor") for scores in with_risks):
        scales["predictor"] = "own units"
    return Legend(
        rows=rows,
        is_empty=not curves,
        has_models=any(curve.scores.is_fitted for curve in curves),
        new_tables=[new.name for new in analysis.new_data],
        new_table=new_table,
        scales=[Option(value=name, label=label) for name, label in scales.items()],
        scale=analysis.varoc_scale if with_risks else "predictor",
    )


def _row(analysis: Analysis, curve: Curve, given_name: str | None, new_table: str | None) -> LegendRow:
    scores, new = curve.scores, curve.on_new_data.get(new_table or "")

    def cross_validated() -> str:
        validation = analysis.validation(curve) if scores.is_fitted else None
        return text.fixed(validation.auc) if validation else text.DASH if scores.is_fitted else ""

    def auc(of: Curve) -> str:
        return once_known(lambda: in_one(analysis.auc(of.scores).as_decimal()))

    role = [] if scores.is_model else ["risk" if scores.scale.has_risks else "marker"]
    return LegendRow(
        id=curve.color,
        name=curve.name,
        pieces=[NamePiece(text=scores.own_name or scores.title, is_shared=False)],
        own_name=given_name or "",
        tags=[*scores.tags, *role],
        look=look(style_of(curve)),
        auc=auc(curve),
        cross_validated=once_known(cross_validated),
        new_data=auc(new) if new else text.DASH if new_table else "",
        itmd="",
        is_current=curve is analysis.current,
        is_pin=curve.is_pin,
        is_hidden=curve.is_hidden,
        is_aside=False,
        has_own_cutoff=curve.has_own_cutoff,
    )


def _set_aside(pin: Entry, words: Words) -> LegendRow:
    name = pin.name or title(pin.choice.terms, words)
    return LegendRow(
        id=pin.color,
        name=name,
        pieces=[NamePiece(text=name, is_shared=False)],
        own_name=pin.name or "",
        tags=["set aside"],
        look=look(series_style(pin.color)),
        auc="",
        cross_validated="",
        new_data="",
        itmd="",
        is_current=False,
        is_pin=True,
        is_hidden=True,
        is_aside=True,
        has_own_cutoff=False,
    )


def name_pieces(name: str, others: Sequence[str]) -> list[NamePiece]:
    """A name in pieces, so that the page can cut it where it agrees with the nearest other."""
    stretches = max((_agreeing(name, other) for other in others), key=_length, default=())
    pieces, done = [], 0
    for start, stop in stretches:
        pieces += [NamePiece(text=name[done:start], is_shared=False), NamePiece(text=name[start:stop], is_shared=True)]
        done = stop
    return [piece for piece in [*pieces, NamePiece(text=name[done:], is_shared=False)] if piece["text"]]


def _length(stretches: Sequence[tuple[int, int]]) -> int:
    return sum(stop - start for start, stop in stretches)


@lru_cache(maxsize=512)
def _agreeing(name: str, other: str) -> tuple[tuple[int, int], ...]:
    """The long stretches of `name` that `other` has too. Each leaves its last word to what follows."""
    stretches = []
    for start, _, size in SequenceMatcher(None, name[:600], other[:600], autojunk=False).get_matching_blocks():
        last_word = re.search(r"[^\s_]*[\s_+]*$", name[start : start + size])
        stop = start + size - min(len(last_word[0]) if last_word else 0, _CONTEXT)
        if stop - start > _CONTEXT:
            stretches.append((start, stop))
    return tuple(stretches)
