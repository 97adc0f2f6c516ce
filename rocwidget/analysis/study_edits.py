"""Pure edits of the outcome, the study's design and the table's preparation."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from ..data import spelling
from ..data.outcome import two_values
from ..data.study import read_amounts
from ..data.survey import facts, peculiar_cells
from ..data.table import Table
from .edits import with_event
from .settings import Event, Settings

MOST_OUTCOME_LEVELS = 12
_MOST_VALUES_AS_LEVELS = 12
_CENSORED_WORDS = ("censored", "cens", "alive", "0", "no", "none", "lost")


def with_preparation(settings: Settings, option: str, column: Hashable, value: Any) -> Settings:
    return replace(settings, preparation=settings.preparation.with_option(option, column, value))


def cleaned(settings: Settings, table: Table, column: Hashable) -> Table:
    """The table as it is prepared, but with the column not yet cut in two, and with every row."""
    options = settings.preparation.options()
    kept = {
        option: {str(column): options[option][str(column)]}
        for option in ("missing", "numbers", "blanks")
        if str(column) in options.get(option, {})
    }
    return table.prepared(type(settings.preparation).from_options(**kept))


def with_cases(settings: Settings, column: Hashable, option: str, value: Any, is_confirmed: bool = True) -> Settings:
    """Makes the column the outcome, cut in two by the option "cases" or "thresholds"."""
    settings = with_preparation(settings, option, column, value)
    return with_event(settings, Event(column, settings.preparation.case_label(column), is_confirmed=is_confirmed))


def with_outcome(settings: Settings, table: Table, column: Hashable) -> Settings:
    """A column with more than two values is cut by a guess, which the user is then asked about."""
    read = cleaned(settings, table, column).column(column, as_outcome=True)
    known = any(event.column == column for event, _ in settings.earlier_events)
    if known or two_values(read) or settings.preparation.case_label(column):
        return with_event(settings, Event(column))
    values = read.few_values(MOST_OUTCOME_LEVELS)
    if values is None or len(values) < 2:
        if read.levels is not None or values is not None:
            return with_event(settings, Event(column))
        return with_cases(settings, column, "thresholds", float(f"{np.median(read.present):.3g}"), is_confirmed=False)
    if settings.study.time is not None:
        return with_event(settings, _event_with_follow_up(column, values, None))
    # The commonest value is most likely the healthy one.
    commonest = values[int(np.bincount(read.as_category().present).argmax())]
    cases = [value for value in values if value != commonest]
    if read.levels is None:
        # Of grades, the cases are all on one side.
        cases = values[values.index(commonest) + 1 :] or [commonest]
    return with_cases(settings, column, "cases", cases, is_confirmed=False)


def _event_with_follow_up(column: Hashable, values: list[Hashable], positive: Hashable | None) -> Event:
    """A guess at which of several values is the censored one, and which is the event."""
    by_word = {spelling.folded(value): value for value in values if value != positive}
    censored = next((by_word[word] for word in _CENSORED_WORDS if word in by_word), next(iter(by_word.values())))
    events = [value for value in values if value != censored]
    dead = [value for value in events if spelling.affirmative(value, "alive") == value]
    return Event(column, positive if positive in events else (dead or events)[0], censored)


def with_time(settings: Settings, table: Table, time: Hashable | None, horizon: float | None = None) -> Settings:
    """Without a horizon, the median follow-up is taken. An outcome's further values become competing events."""
    event = settings.event
    if time is None:
        ended = replace(
            settings, study=replace(settings.study, time=None, horizon=None), event=replace(event, censored=None)
        )
        is_cut = event.censored is None or two_values(
            cleaned(settings, table, event.column).column(event.column, as_outcome=True)
        )
        return ended if is_cut else with_cases(ended, event.column, "cases", [event.positive], event.is_confirmed)
    time = table.resolve(time)
    if horizon is None:
        times = read_amounts(cleaned(settings, table, time), time, "times")
        horizon = settings.study.horizon if time == settings.study.time else _rounded_down(float(np.nanmedian(times)))
    settings = replace(settings, study=replace(settings.study, time=time, horizon=horizon))
    values = (
        cleaned(settings, table, event.column).column(event.column, as_outcome=True).few_values(MOST_OUTCOME_LEVELS)
    )
    cases = settings.preparation.get("cases", event.column)
    if (
        event.censored is not None
        or not values
        or len(values) == 2
        or (cases and event.is_confirmed and len(cases) > 1)
    ):
        return settings
    positive = (cases[0] if len(cases) == 1 else None) if cases else event.positive
    settings = with_preparation(settings, "cases", event.column, None)
    return replace(settings, event=_event_with_follow_up(event.column, values, positive))


def with_subgroups(settings: Settings, table: Table, column: Hashable | None) -> Settings:
    """A number with many values is cut into thirds, unless bands were set for it."""
    if column is None:
        return replace(settings, by=None, bands=None, leave_out=False)
    if column == settings.event.column:
        raise ValueError(f"The outcome {column!r} cannot make subgroups, since each would hold one class.")
    if column == settings.by or (settings.by is None and settings.bands is not None):
        return replace(settings, by=column)
    known = facts(cleaned(settings, table, column), column)
    has_levels = known.problem or known.n_levels or 0 < known.n_codes <= _MOST_VALUES_AS_LEVELS
    return replace(
        settings, by=column, bands=None if has_levels else 3, leave_out=settings.leave_out and bool(has_levels)
    )


def _rounded_down(number: float) -> float:
    """To two digits."""
    step = 10.0 ** (np.floor(np.log10(number)) - 1) if number > 0 else 1.0
    return float(f"{max(number // step, 1) * step:.6g}")


def with_cell(settings: Settings, column: Hashable, cell: Hashable | None, reading: float | str | None) -> Settings:
    """Reads a cell as "missing", as a number, or with None as it stands. The cell None stands for the blanks."""
    if cell is None:
        return with_preparation(settings, "blanks", column, None if reading == "missing" else reading)
    preparation = settings.preparation
    missing = [each for each in preparation.get("missing", column) or [] if str(each) != str(cell)]
    numbers = {key: value for key, value in (preparation.get("numbers", column) or {}).items() if key != str(cell)}
    if reading == "missing":
        missing.append(cell)
    elif reading is not None:
        numbers[str(cell)] = reading
    return with_preparation(with_preparation(settings, "missing", column, missing), "numbers", column, numbers)


def with_codes_as_missing(settings: Settings, table: Table, columns: list[Hashable]) -> Settings:
    for column in columns:
        for peculiar in peculiar_cells(table, column):
            if peculiar.kind == "missing code":
                settings = with_cell(settings, column, peculiar.cell, "missing")
    return settings
