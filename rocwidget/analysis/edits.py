"""Pure edits of the curves and the cutoff. Each takes settings, and returns new ones."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from ..data.terms import Term, in_model_order
from ..learn.methods import MaximumLikelihood, Method
from .analysis import Analysis
from .cutoff import CutoffChoice
from .settings import Choice, Entry, Event, Role, Settings, free_color


def show(settings: Settings, choice: Choice) -> Settings:
    """Make `choice` the current curve. It keeps the colour and the model's name, unless a pin has taken those."""
    pins, model = settings.pins, settings.model
    settings = replace(settings, model_aside=Entry() if choice.role == "model" else model)
    if pinned := next((pin for pin in pins if pin.choice == choice), None):
        return update_entry(replace(settings, current=pinned), pinned.color, is_hidden=False)
    is_taken = any(pin.color == settings.current.color for pin in pins)
    keeps_name = choice.role == "model" and all(pin.name != model.name for pin in pins)
    color = free_color(pins) if is_taken else settings.current.color
    return replace(settings, current=Entry(choice, color, model.name if keeps_name else None))


def ticked_terms(settings: Settings, analysis: Analysis | None) -> tuple[Term, ...]:
    """A selection shows the terms that it kept. Any other model shows those that it was given."""
    choice = settings.model.choice
    scores = analysis.current.scores if analysis else None
    if scores and scores.is_model and choice.method.selects and scores.regression.method == choice.method:
        return scores.model.terms
    return tuple(term for term in choice.terms if settings.outcome_columns.isdisjoint(term.columns))


def with_terms(settings: Settings, terms: Iterable[Term]) -> Settings:
    """Ticks mean the plain model of those terms. A penalty stays in force, but a selection ends."""
    terms = in_model_order(term.with_categories(settings.categorical) for term in terms)
    method = settings.model.choice.method
    return show(settings, Choice(terms, MaximumLikelihood() if method.selects else method))


def with_ticks(settings: Settings, ticked: Sequence[Term], changed: Sequence[Term], is_on: bool) -> Settings:
    """`ticked` are the terms now on show. Those that the outcome has set aside stay ticked too."""
    aside = [term for term in settings.model.choice.terms if not settings.outcome_columns.isdisjoint(term.columns)]
    names = {term.name for term in changed}
    others = [term for term in (*ticked, *aside) if term.name not in names]
    edited = with_terms(settings, [*others, *changed] if is_on else others)
    # The same ticks in another order are the same model.
    choice = edited.current.choice
    same = (pin.choice for pin in settings.pins if set(pin.choice.terms) == set(choice.terms))
    pinned = next((each for each in same if replace(each, terms=choice.terms) == choice), None)
    return show(settings, pinned) if pinned else edited


def with_categorical(settings: Settings, ticked: Sequence[Term], columns: Iterable[Hashable]) -> Settings:
    """Pins keep their own reading of a column."""
    edited = replace(settings, categorical=tuple(columns))
    plain = {term.name: term for term in settings.typed_terms}
    terms = [Term.of_column(term.name) if term.is_column else plain.get(term.name, term) for term in ticked]
    if [term.with_categories(edited.categorical) for term in terms] == list(ticked):
        return edited
    return with_terms(edited, terms)


def with_column_as(settings: Settings, column: Hashable, role: Role, direction: str = "higher") -> Settings:
    return show(
        settings, Choice((Term.of_column(column),), role=role, direction=direction if role == "marker" else "higher")
    )


def with_method(settings: Settings, method: Method, incomplete: Iterable[Hashable] = ()) -> Settings:
    """A selection pins the model that it starts from, and leaves out the rows that lack an `incomplete` column."""
    if settings.current.choice.role != "model":
        settings = show(settings, settings.model_aside.choice)
    choice = settings.shown.choice
    if method.selects and not choice.terms:
        raise ValueError("Tick the predictors to choose among first.")
    if choice.method == method:
        return settings
    if not method.selects:
        return show(settings, Choice(choice.terms, method))
    if not choice.method.selects and not method.takes_wide:
        settings = pin(settings)
    return show(settings, Choice(choice.terms, method, selected_with=tuple(incomplete)))


def pin(settings: Settings, name: str | None = None) -> Settings:
    """A marker's cutoff, if set by hand, means nothing to other curves, so the marker keeps it as its own."""
    entry = settings.shown
    if entry not in settings.pins:
        keeps_cutoff = entry.choice.role == "marker" and any(
            each.column in entry.choice.columns for each in settings.cutoff.values
        )
        entry = replace(entry, own_cutoff=settings.cutoff if keeps_cutoff else None)
        settings = replace(settings, pins=(*settings.pins, entry), current=entry)
    return settings if name is None else rename(settings, entry.color, name)


def pin_all(settings: Settings, choices: Iterable[Choice]) -> Settings:
    for choice in choices:
        if choice == settings.shown.choice:
            settings = pin(settings)
        elif all(pinned.choice != choice for pinned in settings.pins):
            entry = Entry(choice, free_color([*settings.pins, settings.current, settings.shown]))
            settings = replace(settings, pins=(*settings.pins, entry))
    return settings


def unpin(settings: Settings, colors: Iterable[int]) -> Settings:
    gone = set(colors)
    current = settings.shown if settings.shown.choice == settings.current.choice else settings.current
    if current.color in gone and current.own_cutoff:
        settings = replace(settings, cutoff=current.own_cutoff)
        current = replace(current, own_cutoff=None)
    return replace(settings, pins=tuple(pin for pin in settings.pins if pin.color not in gone), current=current)


def update_entry(settings: Settings, color: int, **changes: object) -> Settings:
    """The entry is known by its colour. One that has gone is left be."""

    def updated(entry: Entry) -> Entry:
        return replace(entry, **changes) if entry.color == color else entry  # type: ignore[arg-type]

    stands_in = settings.shown.color == color and all(
        each.color != color for each in (*settings.pins, settings.current)
    )
    current = settings.shown if stands_in else settings.current
    return replace(settings, pins=tuple(map(updated, settings.pins)), current=updated(current))


def rename(settings: Settings, color: int, name: str | None) -> Settings:
    if not isinstance(name, str | None):
        raise ValueError(f"A name is text, not {name!r}.")
    name = (name or "").strip() or None
    if name and any(entry.name == name and entry.color != color for entry in (*settings.pins, settings.current)):
        raise ValueError(f"Another curve is already called {name!r}.")
    return update_entry(settings, color, name=name)


def cutoff_in_force(settings: Settings) -> CutoffChoice:
    return settings.shown.own_cutoff or settings.cutoff


def with_cutoff(settings: Settings, cutoff: CutoffChoice) -> Settings:
    """For the current curve alone if it has its own, and else for all that have none."""
    shown = settings.shown
    if shown.own_cutoff or (shown in settings.pins and shown.choice.role == "marker" and cutoff.values):
        return update_entry(settings, shown.color, own_cutoff=cutoff)
    return replace(settings, cutoff=cutoff)


def with_event(settings: Settings, event: Event) -> Settings:
    """A cutoff that was set by hand for one event says nothing of another, and waits for the user's return."""
    if event == settings.event:
        return settings
    earlier = [*settings.earlier_events, (settings.event, settings.cutoff)]
    cutoff = replace(settings.cutoff, values=())
    for known, its_cutoff in reversed(earlier):
        if known.column == event.column and event.positive in (None, known.positive):
            event = known if event.positive is None else event
            cutoff = its_cutoff if its_cutoff.values else cutoff
            break
    kept = {(known.column, known.positive): (known, its_cutoff) for known, its_cutoff in earlier}
    kept.pop((event.column, event.positive), None)
    return replace(settings, event=event, cutoff=cutoff, earlier_events=tuple(kept.values()))


def with_typed_term(
    settings: Settings, ticked: Sequence[Term], term: Term, replacing: Hashable | None = None
) -> Settings:
    """Gives the term a checkbox, and ticks it, in place of the plain column that it is `replacing`."""
    settings = replace(settings, typed_terms=tuple(dict.fromkeys([*settings.typed_terms, term])))
    return with_ticks(settings, [each for each in ticked if each.name != replacing], [term], True)


def incomplete_columns(analysis: Analysis | None) -> tuple[Hashable, ...]:
    """The predictors that cost the curves on show any rows."""
    if analysis is None:
        return ()
    return tuple(name for name in analysis.sample.attrition.missing if name not in analysis.everybody.gaps)
