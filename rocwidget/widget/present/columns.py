"""The list of predictors."""

from collections.abc import Hashable

from ... import text
from ...analysis.edits import ticked_terms
from ...analysis.memo import Failed, NotReady
from ...analysis.run import Survey
from ...analysis.session import State
from ...data.problems import Problem
from ...data.survey import ColumnFacts
from ...data.terms import Term
from ...data.words import Words
from ..offers import Offers
from ..protocol import ColumnRow, Screening, Ticks

_FALSE_DISCOVERY_RATE = 0.05


def column_rows(
    survey: Survey, typed: tuple[Term, ...], words: Words, insisted: frozenset[Hashable]
) -> list[ColumnRow]:
    """A typed term follows its first column. A column that the user has `insisted` on is not disabled."""
    by_column: dict[Hashable, list[ColumnRow]] = {}
    for number, term in enumerate(typed, start=len(survey.columns)):
        by_column.setdefault(term.columns[0], []).append(ColumnRow(id=number, name=term.label(words), is_typed=True))
    rows = []
    for number, (name, known) in enumerate(survey.columns.items()):
        rows += [_row(number, words.label(name), known, name in insisted), *by_column.get(name, ())]
    return rows


def _row(number: int, name: str, known: ColumnFacts, is_insisted: bool) -> ColumnRow:
    row = ColumnRow(id=number, name=name)
    if known.problem and not (is_insisted and known.problem in (Problem.IDENTIFIER, Problem.MIXED)):
        row["reason"], row["hint"] = known.reason, known.hint
    elif known.has_placeholder:
        row["aside"], row["hint"] = (
            "odd values",
            "Many rows share a value far from the rest. If it means missing, say so in the column's menu.",
        )
    elif known.n_missing:
        row["aside"] = f"{known.n_missing:,} missing"
    if known.n_levels > 2:
        row["levels"] = known.n_levels
    return row


def screening(state: State, offers: Offers) -> Screening | None:
    """Each column on its own. The AUC is in the direction in which the column works."""
    analysis, by_itmd = state.analysis, state.settings.view.sort == "itmd"
    if not analysis.on_offer:
        return None

    def compute() -> Screening:
        table = analysis.waiting().screen("itmd" if by_itmd and analysis.everybody.is_simple else "auc")
        figures = table["itmd_per_sd"] if by_itmd else (table["auc"] - 0.5).abs() + 0.5
        return Screening(
            ids=[offers.number(name) for name in table.index],
            figures=[text.fixed(figure, 2) for figure in figures],
            ranks=figures.rank(method="first", ascending=False, na_option="bottom").astype(int).tolist(),
            weak=(~(table["q_value"] < _FALSE_DISCOVERY_RATE)).tolist(),
        )

    try:
        return analysis.findings.get((analysis.everybody, "list", by_itmd, len(analysis.on_offer)), compute)
    except (NotReady, Failed):
        return None


def ticks(state: State, offers: Offers, n_with_missing_codes: int) -> Ticks:
    settings, study, choice = state.settings, state.settings.study, state.settings.shown.choice
    roles = dict.fromkeys(study.groups, "groups") | {study.weights: "weights", study.time: "time"}
    roles[settings.event.column] = "outcome"
    barred = [term.name for term in offers.typed if not settings.outcome_columns.isdisjoint(term.columns)]
    barred += [name for name in roles if name is not None]
    if choice.role != "model":
        roles[choice.columns[0]] = choice.role
    return Ticks(
        ticked=[offers.number(term.name) for term in ticked_terms(settings, state.analysis)],
        roles={str(offers.number(name)): role for name, role in roles.items() if name is not None},
        barred=[offers.number(name) for name in barred],
        categorical=[offers.number(name) for name in settings.categorical],
        n_with_missing_codes=n_with_missing_codes,
        sort=settings.view.sort,
    )
