"""What the user has said about a table's cells and rows. It holds no data, and can be saved as JSON."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..checks import require_choice
from ..text import listing
from .options import READERS, Between, Cell, plain_value
from .pairs import ANY_OTHER
from .spelling import folded

_LONGEST_LABEL = 60


class Choice(NamedTuple):
    """One option's value for one column. The column's name is text, as JSON's keys are."""

    option: str
    column: str
    value: Any


@dataclass(frozen=True)
class Preparation:
    """Build it with `from_options`, and apply it with `Table.prepared`."""

    choices: tuple[Choice, ...] = ()

    @classmethod
    def from_options(cls, /, **options: Any) -> "Preparation":
        choices: dict[tuple[str, str], Choice] = {}
        for option, by_column in options.items():
            require_choice("An option of the preparation", option, list(READERS))
            if by_column is None:
                continue
            if not isinstance(by_column, Mapping):
                raise ValueError(f"{option}= needs a dict with an entry for each column, not {by_column!r}.")
            for column, value in by_column.items():
                frozen = None if value is None else READERS[option](value, f"{option}= for {column!r}")
                if frozen is not None and frozen != ():
                    choices[option, str(column)] = Choice(option, str(column), frozen)
        for option, column in choices:
            if option == "cases" and ("thresholds", column) in choices:
                raise ValueError(f"Column {column!r} has both cases= and thresholds=. Give one of them.")
        order = list(READERS)
        return cls(tuple(sorted(choices.values(), key=lambda choice: (order.index(choice.option), choice.column))))

    def options(self) -> dict[str, dict[str, Any]]:
        """The options that are in use, in the form that `from_options` takes and JSON can hold."""
        options: dict[str, dict[str, Any]] = {}
        for option, column, value in self.choices:
            options.setdefault(option, {})[column] = plain_value(option, value)
        return options

    def with_option(self, option: str, column: Hashable, value: Any) -> "Preparation":
        """A copy with one choice set, or removed if `value` is None. Cases and a threshold replace each other."""
        options = self.options()
        if option in ("cases", "thresholds") and (value is not None or self.get(option, column) is not None):
            # The column gets new levels, so its old reference goes too.
            for replaced in ("cases", "thresholds", "reference"):
                options.get(replaced, {}).pop(str(column), None)
        options.setdefault(option, {})[str(column)] = value
        return self.from_options(**options)

    def get(self, option: str, column: Hashable) -> Any:
        """The option's value for the column, in its plain form; None if it has none."""
        require_choice("An option of the preparation", option, list(READERS))
        return self.options().get(option, {}).get(str(column))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(choice.column for choice in self.choices))

    def case_label(self, name: Hashable) -> str | None:
        """The positive one of the two values that cases= or thresholds= gives the column."""
        for choice in self.choices:
            if choice.option in ("cases", "thresholds") and choice.column.strip() == str(name).strip():
                return two_labels(choice)[1]
        return None

    def describe(self) -> list[str]:
        """Sentences for a paper's methods."""
        alike: dict[tuple[str, Any], list[str]] = {}
        for option, column, value in self.choices:
            if option in ("missing", "numbers", "blanks"):
                alike.setdefault((option, value), []).append(column)
        sentences = [_sentence(Choice(option, listing(names), value)) for (option, value), names in alike.items()]
        sentences += [_sentence(each) for each in self.choices if each.option in ("cases", "thresholds", "reference")]
        if kept := self.conditions("rows"):
            sentences.append(f"Only rows where {kept} were used.")
        if dropped := self.conditions("without"):
            sentences.append(f"Rows where {dropped} were left out.")
        return sentences

    def conditions(self, option: str) -> str:
        """The conditions of rows= or without=, in words."""
        return " and ".join(_condition(choice) for choice in self.choices if choice.option == option)


def two_labels(choice: Choice) -> tuple[str, str]:
    """The negative and the positive value of a column that is cut in two."""
    if choice.option == "thresholds":
        return f"< {choice.value}", f"≥ {choice.value}"
    label = listing(choice.value, most=5, last="or")
    if len(label) > _LONGEST_LABEL and len(choice.value) > 2:
        label = listing(choice.value, most=2, last="or")
    return (f"not {label}" if folded(label) == ANY_OTHER else ANY_OTHER), label


def _quoted(cell: Cell) -> str:
    return f'"{cell}"' if isinstance(cell, str) else str(cell)


def _all_of(cells: tuple[Cell, ...], last: str) -> str:
    return listing(map(_quoted, cells), most=len(cells), last=last)


def _sentence(choice: Choice) -> str:
    option, column, value = choice
    if option == "missing":
        return f"In {column}, {_all_of(value, 'and')} {'was' if len(value) == 1 else 'were'} read as missing."
    if option == "numbers":
        readings = [f"{_quoted(cell)} was read as {number}" for cell, number in value]
        return f"In {column}, {listing(readings, most=len(readings))}."
    if option == "blanks":
        return f"In {column}, blanks were read as {value}."
    if option == "cases":
        return f"Values of {column} were put in two groups: {_all_of(value, 'or')}, and any other."
    if option == "thresholds":
        return f"Values of {column} were put in two groups: {value} or more, and less than {value}."
    return f"The reference level of {column} was {_quoted(value)}."


def _condition(choice: Choice) -> str:
    _, column, value = choice
    if not isinstance(value, Between):
        return f"{column} was {_all_of(value, 'or')}"
    if value.high is None:
        return f"{column} was at least {value.low}"
    if value.low is None:
        return f"{column} was at most {value.high}"
    return f"{column} was from {value.low} to {value.high}"
