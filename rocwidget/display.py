"""Results show as a tidy table in a notebook and as text in a terminal."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Summary:
    """A titled table of formatted text, shared by displays, the widget's tabs and reports."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def as_text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        return "\n".join([self.title, *table, *self.notes])

    def as_html(self) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            first, *others = map(escape, cells)
            rest = "".join(f"<{tag}>{cell}</{tag}>" for cell in others)
            return f'<tr><{tag} style="text-align: left">{first}</{tag}>{rest}</tr>'

        body = "".join(row("td", cells) for cells in self.rows)
        notes = "".join(f"<div><small>{escape(note)}</small></div>" for note in self.notes)
        # The classes keep MathJax away from names that hold dollar signs.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><strong>{escape(self.title)}</strong>'
            f'<table style="margin: 0.5em 0"><thead>{row("th", self.header)}</thead>'
            f"<tbody>{body}</tbody></table>{notes}</div>"
        )


class Displayed(ABC):
    @abstractmethod
    def summary(self) -> Summary:
        """The result as formatted text."""

    def __repr__(self) -> str:
        return self.summary().as_text()

    def _repr_html_(self) -> str:
        return self.summary().as_html()
