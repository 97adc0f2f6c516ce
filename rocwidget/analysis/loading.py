"""Reads saved settings. It evaluates nothing, and refuses whatever it does not know."""

import json
from collections.abc import Hashable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ..checks import require_choice, require_count, require_number
from ..data.formula import parse_terms
from ..data.formula_text import DOCUMENTED_TRANSFORMS, is_harmless
from ..data.preparation import Preparation
from ..data.study import Study
from ..data.table import Table
from ..data.terms import Term
from ..data.words import Words
from ..learn.cutoff import SCALE_NAMES, Cutoff
from ..learn.methods import MaximumLikelihood, Method
from ..text import listing, suggestion
from .analysis import Analysis
from .cutoff import CutoffChoice
from .saving import METHODS, VERSION, Json, fingerprint
from .session import Trials
from .settings import Choice, Entry, Event, Settings, ViewChoice


class Stored(NamedTuple):
    settings: Settings
    trials: Trials
    fingerprint: Json | None

    def difference(self, analysis: Analysis) -> str:
        """A sentence, if the analysis no longer has the rows that it was saved with."""
        saved, now = self.fingerprint, fingerprint(analysis)
        if saved is None or saved == now:
            return ""
        if (saved.get("rows"), saved.get("cases")) == (now["rows"], now["cases"]):
            return "These settings were saved with other values in the table, so the results differ."
        return (
            f"These settings were saved with other rows: {saved.get('rows')} with {saved.get('cases')} cases, "
            f"where this table has {now['rows']} with {now['cases']}."
        )


def read_settings(
    source: Mapping[str, Any] | str | PathLike[str], table: Table, trusted: Sequence[Term] = ()
) -> Stored:
    """From a file or its dict. `trusted` are terms that the user has typed in code, which may use any function."""
    record: Any = source
    if isinstance(source, str | PathLike):
        try:
            record = json.loads(Path(source).expanduser().read_text(encoding="utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{str(source)!r} is not a settings file, or is damaged: {error}.") from None
    if not isinstance(record, Mapping) or type(record.get("version")) is not int or record["version"] < 1:
        raise ValueError(
            "These are not rocwidget's settings: they have no version. Use w.settings, or w.save('analysis.json')."
        )
    if record["version"] > VERSION:
        raise ValueError(
            f"These settings have version {record['version']}, and this rocwidget reads up to {VERSION}. Upgrade it."
        )
    try:
        return _Reader(table, {term.formula: term for term in trusted}).stored(_Fields(record, "the settings"))
    except ValueError as error:
        raise ValueError(f"Cannot use these settings. {error}") from None


class _Fields:
    """A JSON object whose fields are taken one by one, each of a known type. None may be left over."""

    def __init__(self, record: Any, where: str) -> None:
        if not isinstance(record, Mapping):
            raise ValueError(f"They are damaged: {where} must be an object, not {record!r}.")
        self._left, self._where, self._known = dict(record), where, list[str]()

    def take(self, key: str, kind: Any, default: Any = None) -> Any:
        self._known.append(key)
        value = self._left.pop(key, None)
        if value is not None and not isinstance(value, kind):
            raise ValueError(f"They are damaged: {key!r} in {self._where} cannot be {value!r}.")
        return default if value is None else value

    def finish(self) -> None:
        for key in self._left:
            raise ValueError(f"They are damaged: there is no {key!r} in {self._where}.{suggestion(key, self._known)}")


_CELL = str | int | float


class _Reader(NamedTuple):
    table: Table
    trusted: Mapping[str, Term]

    def column(self, name: Any) -> Any:
        return None if name is None else self.table.resolve(name)

    def columns(self, fields: _Fields, key: str) -> tuple[Hashable, ...]:
        return tuple(map(self.table.resolve, fields.take(key, list, ())))

    def term(self, record: Any) -> Term:
        if not isinstance(record, Mapping):
            return Term.of_column(self.table.resolve(record))
        formula = _Fields(record, "a term").take("formula", str, "")
        if formula in self.trusted:
            return self.trusted[formula]
        terms = parse_terms(self.table, formula)
        if len(terms) != 1 or not is_harmless(terms[0]):
            allowed = listing(DOCUMENTED_TRANSFORMS, most=20)
            raise ValueError(
                f"Settings run no code, so a term may use only arithmetic and {allowed}. "
                f"If you trust {formula!r}, give it in the widget's formula too."
            )
        return terms[0]

    def cutoff(self, record: Any) -> CutoffChoice:
        fields, values = _Fields(record, "a cutoff"), []
        for each in (_Fields(value, "a cutoff's value") for value in fields.take("values", list, ())):
            value, scale = each.take("value", _CELL), each.take("scale", str)
            require_choice("A cutoff's scale", scale, SCALE_NAMES)
            value = float(value) if value in ("inf", "-inf") else value
            values.append(
                Cutoff(value, scale, self.column(each.take("column", _CELL)), each.take("probability", int | float))
            )
            each.finish()
        choice = CutoffChoice(
            fields.take("rule", str, "youden"), tuple(fields.take("targets", list, ())), tuple(values)
        )
        fields.finish()
        return choice

    def method(self, record: Mapping[str, Any] | None) -> Method:
        if record is None:
            return MaximumLikelihood()
        options = dict(record)
        kind = options.pop("kind", None)
        require_choice("A method", kind, list(METHODS))
        try:
            return METHODS[kind](**options)
        except TypeError:
            raise ValueError(f"They are damaged: the method {kind!r} cannot have {options!r}.") from None

    def entry(self, fields: _Fields, usual_color: int) -> Entry:
        categories = self.columns(fields, "as_categories")
        terms = tuple(self.term(term).with_categories(categories) for term in fields.take("predictors", list, ()))
        choice = Choice(
            terms, self.method(fields.take("method", Mapping)), selected_with=self.columns(fields, "selected_with")
        )
        direction = fields.take("direction", str, "higher")
        for role in ("marker", "risk"):
            if (column := self.column(fields.take(role, _CELL))) is not None:
                choice = Choice((Term.of_column(column),), role=role, direction=direction)
        color = require_count("A colour", fields.take("color", int, usual_color), 0, 10_000)
        own = fields.take("own_cutoff", Mapping)
        return Entry(
            choice,
            color,
            fields.take("name", str),
            fields.take("hidden", bool, False),
            None if own is None else self.cutoff(own),
        )

    def pin(self, record: Any, place: int) -> Entry:
        fields = _Fields(record, "a pin")
        entry = self.entry(fields, place)
        fields.finish()
        return entry

    def event(self, fields: _Fields) -> Event:
        outcome, positive = fields.take("outcome", _CELL), fields.take("positive", _CELL)
        if outcome is None:
            raise ValueError("They are damaged: they name no outcome.")
        return Event(
            self.table.resolve(outcome), positive, fields.take("censored", _CELL), is_confirmed=positive is not None
        )

    def earlier(self, record: Any) -> tuple[Event, CutoffChoice]:
        fields = _Fields(record, "an earlier outcome")
        return self.event(fields), self.cutoff(fields.take("cutoff", Mapping, {}))

    def view(self, record: Any) -> ViewChoice:
        fields, usual = _Fields(record, "the view"), ViewChoice()
        view = ViewChoice(
            fields.take("tab", str),
            self.column(fields.take("variable", _CELL)),
            fields.take("kind", str, usual.kind),
            fields.take("model_plot", str, usual.model_plot),
            fields.take("new_table", str),
            fields.take("highest_threshold", float),
            fields.take("sort", str, usual.sort),
        )
        fields.finish()
        return view

    def stored(self, fields: _Fields) -> Stored:
        fields.take("version", int)
        pins = tuple(self.pin(record, place) for place, record in enumerate(fields.take("pins", list, ())))
        current = self.entry(fields, len(pins))
        if len({pin.color for pin in pins} | {current.color}) != len({pin.choice for pin in pins} | {current.choice}):
            raise ValueError("They are damaged: two curves have one colour, or one curve has two.")
        typed = [
            *self.trusted.values(),
            *(self.term({"formula": formula}) for formula in fields.take("terms", list, ())),
        ]
        typed += [
            self.term({"formula": term.formula})
            for entry in (*pins, current)
            for term in entry.choice.terms
            if not term.is_column
        ]
        missing, bands = fields.take("missing", str, "drop"), fields.take("bands", int | list)
        require_choice("missing", missing, ("drop", "impute"))
        weights, time = self.column(fields.take("weights", _CELL)), self.column(fields.take("time", _CELL))
        settings = Settings(
            self.event(fields),
            current,
            pins,
            self.cutoff(fields.take("cutoff", Mapping, {})),
            tuple(self.earlier(record) for record in fields.take("earlier_outcomes", list, ())),
            tuple(dict.fromkeys(term for term in typed if not term.is_column)),
            self.columns(fields, "categorical"),
            self.columns(fields, "allowed"),
            Preparation.from_options(**fields.take("prepare", Mapping, {})),
            Preparation.from_options(rows=fields.take("hold_out", Mapping)),
            Study(weights, self.columns(fields, "groups"), time, fields.take("horizon", int | float)),
            missing == "impute",
            fields.take("imputations", int),
            Words.read(self.table, fields.take("labels", Mapping), fields.take("subjects", str)),
            fields.take("prevalence", int | float),
            fields.take("varoc_scale", str, "probability"),
            fields.take("auc_interval", str, "logit"),
            self.column(fields.take("by", _CELL)),
            tuple(require_number("A band's limit", edge) for edge in bands) if isinstance(bands, list) else bands,
            fields.take("leave_out", bool, False),
            self.view(fields.take("view", Mapping, {})),
            self.pin(fields.take("model_aside", Mapping, {}), 0),
        )
        tried = fields.take("tried", Mapping, {})
        if not all(
            isinstance(digests, list) and all(type(each) is int for each in digests) for digests in tried.values()
        ):
            raise ValueError("They are damaged: 'tried' must hold lists of numbers.")
        trials = Trials(
            {outcome: frozenset(digests) for outcome, digests in tried.items()},
            frozenset(map(str, fields.take("ran_selection", list, ()))),
        )
        stored = Stored(settings, trials, fields.take("table", Mapping))
        fields.finish()
        return stored
