"""The sections of a report, in an order that suits both STARD and TRIPOD+AI. A marker has no model to show."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from ... import text
from ...analysis.analysis import Analysis
from ...checks import require_choice
from ..document import Block, Heading, Picture, Prose, References, Report
from . import development, performance, transport
from .draft import Draft, Part
from .methods import methods
from .references import REFERENCES

INTERNAL_VALIDATIONS = ("cv", "bootstrap")


class _Section(NamedTuple):
    """`write` gives nothing where the section does not apply."""

    label: str
    write: Callable[[Draft], list[Part]]


_RESULTS = {
    "flow": _Section("Flow diagram", development.flow),
    "baseline": _Section("Table 1", development.baseline),
    "model": _Section("The model", development.model),
    "effects": _Section("Effect plots", development.effects),
    "nomogram": _Section("Nomogram", development.nomogram),
    "roc": _Section("ROC curves", performance.roc),
    "varoc": _Section("VAROC", performance.varoc),
    "accuracy": _Section("Accuracy at the cutoff", performance.accuracy),
    "distribution": _Section("Distribution", performance.distribution),
    "validation": _Section("Internal validation", performance.validation),
    "calibration": _Section("Calibration", performance.calibration),
    "decision": _Section("Decision curve", performance.decision),
    "compare": _Section("Comparisons", performance.compare),
    "subgroups": _Section("Subgroups", transport.subgroups),
    "time": _Section("Follow-up", transport.time),
    "new_data": _Section("New data", transport.new_data),
}
SECTIONS = {"methods": "Methods", **{name: each.label for name, each in _RESULTS.items()}, "references": "References"}


def build(
    analysis: Analysis, title: str | None = None, sections: Sequence[str] | None = None, internal: str = "cv"
) -> Report:
    require_choice("internal", internal, INTERNAL_VALIDATIONS)
    if not isinstance(title, str | None):
        raise ValueError(f"title is a text, not {title!r}.")
    draft = Draft(analysis.waiting(), _chosen(sections), internal)
    blocks: list[Block] = []
    if "methods" in draft.sections:
        blocks += [Heading("Methods"), *(Prose(heading, [words]) for heading, words in methods(draft).items())]
    parts = [part for name, section in _RESULTS.items() if name in draft.sections for part in section.write(draft)]
    if parts:
        blocks += [Heading("Results"), *_results(parts)]
    blocks.append(References([REFERENCES[work] for work in draft.cited]))
    scores = analysis.current.scores
    if scores.is_model:
        return Report(title or f"A prediction model for {scores.sample.event}", scores.name, blocks)
    return Report(title or f"Accuracy of {scores.name}", f"For {scores.sample.event}", blocks)


def _chosen(sections: Sequence[str] | None) -> list[str]:
    names = list(SECTIONS) if sections is None else [sections] if isinstance(sections, str) else list(sections)
    if not names:
        raise ValueError("Name at least one section.")
    for name in names:
        require_choice("A section", name, list(SECTIONS))
    return names


def _results(parts: Sequence[Part]) -> list[Block]:
    """Parts with one title make one paragraph, which their tables and figures follow."""
    blocks: list[Block] = []
    counts = Counter[str]()
    for title, group in groupby(parts, key=lambda part: part.title):
        sentences: list[str] = []
        exhibits: list[Block] = []
        for part in group:
            words, pointer = " ".join(filter(None, part.sentences)), _pointer(part, counts)
            sentences.append(f"{words.removesuffix('.')} ({pointer})." if pointer else words)
            exhibits += part.exhibits
        blocks += [Prose(title, [" ".join(sentences)]), *exhibits]
    return blocks


def _pointer(part: Part, counts: Counter[str]) -> str:
    """Such as "Tables 2–4; Figure 3". It adds these to the `counts` of numbers that are taken."""
    added = Counter("Figure" if isinstance(exhibit, Picture) else "Table" for exhibit in part.exhibits)
    phrases = []
    for kind, number in added.items():
        first, last = counts[kind] + 1, counts[kind] + number
        phrases.append(f"{kind} {first}" if number == 1 else f"{kind}s {first}{text.DASH}{last}")
    counts.update(added)
    return "; ".join(phrases)
