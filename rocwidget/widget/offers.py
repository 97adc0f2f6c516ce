"""What has a checkbox: the table's columns and then any typed terms. The browser knows each by its number."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from ..analysis.session import State
from ..data.table import Table
from ..data.terms import Term


@dataclass(frozen=True, eq=False)
class Offers:
    table: Table
    typed: tuple[Term, ...]

    @classmethod
    def of(cls, state: State) -> "Offers":
        return cls(state.analysis.everybody.table, state.settings.typed_terms)

    def term(self, number: int) -> Term:
        names = self.table.names
        if not 0 <= number < len(names) + len(self.typed):
            raise ValueError("That term is no longer on the list.")
        return Term.of_column(names[number]) if number < len(names) else self.typed[number - len(names)]

    def column(self, number: int) -> Hashable:
        return self.term(number).columns[0]

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        names = [*self.table.names, *(term.name for term in self.typed)]
        return {name: number for number, name in enumerate(names)}

    def number(self, name: Hashable) -> int:
        return self._numbers[name]

    def named(self, name: Hashable) -> Term:
        """A name is looked up, never evaluated: only a formula or a column's menu adds other terms."""
        typed = next((term for term in self.typed if isinstance(name, str) and term.name == name), None)
        return typed or Term.of_column(self.table.resolve(name))
