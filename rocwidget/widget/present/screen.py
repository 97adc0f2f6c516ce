"""The whole screen for one state."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ...analysis.memo import Key, Memo
from ...analysis.run import Survey
from ...analysis.session import State
from ...data.survey import outcome_candidates
from ...data.table import Table
from ...plot.curves import unit_square
from ...plot.panel import Label, Panel
from ...plot.panels import panel
from ..offers import Offers
from ..protocol import Sections, Steps
from . import columns, header
from .frame import cursors, frame
from .legend import legend
from .readout import readout
from .tab import look_of, tab

MAIN_PANELS, TAB_PANELS = ("roc", "varoc"), ("first", "second")


class Screen(NamedTuple):
    """`wanted` is the slow work whose results are still missing from it, the most urgent first."""

    sections: Sections
    panels: dict[str, Panel]
    wanted: Mapping[Key, Callable[[], object]]
    memo: Memo


def present(state: State, before: Screen | None) -> Screen:
    deferred = state.analysis.findings.deferred()
    state = state._replace(analysis=replace(state.analysis, findings=deferred))
    settings, analysis, memo = state.settings, state.analysis, Memo(before.memo if before else None)
    table = analysis.everybody.table
    offers = memo.call(Offers, table, settings.typed_terms)

    shown_tab, tab_panels = tab(state, offers)
    if before and shown_tab["is_pending"] and before.sections["tab"]["open"] == shown_tab["open"]:
        # What was there stays, faded, so that nothing jumps.
        shown_tab |= {"layout": before.sections["tab"]["layout"], "tables": before.sections["tab"]["tables"]}
        tab_panels = [before.panels[name] for name in TAB_PANELS if name in before.panels]
    is_empty = all(curve.is_empty for curve in analysis.visible)
    panels = {
        name: replace(unit_square(name.upper(), []), marks=[]) if is_empty else panel(analysis, name, look_of(state))
        for name in MAIN_PANELS
    }
    panels |= zip(TAB_PANELS, tab_panels, strict=False)

    event = settings.event
    is_guess = event.positive is None and event.censored is None and memo.call(_is_guess, table, event.column)
    sections = Sections(
        notes=header.notes(state),
        readout=readout(state),
        legend=legend(state),
        screening=columns.screening(state, offers),
        columns=memo.call(
            columns.column_rows,
            state.survey,
            settings.typed_terms,
            settings.words,
            frozenset(settings.allowed + settings.categorical),
        ),
        ticks=columns.ticks(state, offers, memo.call(_count_with_missing_codes, state.survey)),
        header=header.header(state, offers, memo.call(outcome_candidates, table), is_guess),
        frames={
            name: frame(each, name in MAIN_PANELS, _colors(each) if name in MAIN_PANELS else [])
            for name, each in panels.items()
        },
        cursors={name: cursors(each) for name, each in panels.items()},
        tab=shown_tab,
        steps=Steps(can_undo=state.can_undo, can_redo=state.can_redo),
        # Last, since the other sections say what is wanted.
        is_working=bool(deferred.wanted),
    )
    memo.finish()
    return Screen(sections, panels, deferred.wanted, memo)


def _colors(panel: Panel) -> list[str]:
    return [mark.style.color for mark in panel.marks if not isinstance(mark, Label)]


def _is_guess(table: Table, outcome: Hashable) -> bool:
    return table.outcome(outcome, else_rarer=True).guessed


def _count_with_missing_codes(survey: Survey) -> int:
    return sum(known.has_missing_codes for known in survey.columns.values())
