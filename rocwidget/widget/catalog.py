"""What the widget offers: a checkbox for each column or typed term, and the possible outcomes."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from ..data import Outcome, Table
from ..data.column import ColumnError
from ..data.outcome import two_values
from ..data.spelling import affirmative, folded
from ..model.terms import Term, as_list
from ..stats.cancellation import checkpoint
from ..stats.ranking import Ranking

_OUTCOME_NAMES = {"outcome", "target", "y", "label", "class", "diagnosis", "disease", "event", "status", "death"}
# A numeric column with this few values may hold the codes of a category.
_CODED_VALUES = 20


@dataclass(frozen=True)
class Offer:
    """A checkbox. It is disabled if there is a `reason`, which `detail` explains."""

    term: Term
    n_missing: int = 0
    n_levels: int = 0
    n_codes: int = 0
    reason: str = ""
    detail: str = ""


class Catalog:
    def __init__(self, table: Table, typed: Sequence[Term]) -> None:
        self.table = table
        self._typed = {term.name: term for term in typed if not term.is_column}
        self.outcomes: dict[Hashable, list[Hashable]] = {}
        self.offers = [self._offer_typed(term) for term in self._typed.values()]
        self.offers += [self._offer_column(name) for name in table.names]
        self._positions = {offer.term.name: position for position, offer in enumerate(self.offers)}

    def positions(self, names: Iterable[Hashable]) -> list[int]:
        return [self._positions[name] for name in names]

    def positions_using(self, column: Hashable) -> list[int]:
        return self.positions([column, *(name for name, term in self._typed.items() if column in term.columns)])

    def _offer_typed(self, term: Term) -> Offer:
        complete = self.table.complete(self.table.predictor(name).missing for name in term.columns)
        return Offer(term, len(self.table) - complete.n)

    def _offer_column(self, name: Hashable) -> Offer:
        term = Term.of_column(name)
        try:
            if self._could_be_outcome(name) and (rows := two_values(self.table.column(name, as_outcome=True))):
                self.outcomes[name] = list(rows)
            column = self.table.predictor(name)
        except ColumnError as error:
            return Offer(term, reason=error.reason, detail=str(error))
        values = column.few_values(_CODED_VALUES) or ()
        if len(values) == 1:
            return Offer(term, reason="constant", detail=f"Column {name!r} has only the value {values[0]!r}.")
        if column.levels is not None:
            return Offer(term, column.n_missing, n_levels=len(column.levels))
        return Offer(term, column.n_missing, n_codes=len(values))

    def _could_be_outcome(self, name: Hashable) -> bool:
        """Spares reading a column of text twice, once as a predictor and once as an outcome."""
        try:
            column = self.table.column(name)
        except ColumnError as error:
            return error.reason == "numbers mixed with text"
        return column.levels is None or len({folded(level) for level in column.levels}) == 2

    def likely_outcome(self, predictors: Iterable[Hashable]) -> Hashable:
        """A column that is named like an outcome; else the first with an obvious positive value."""
        taken = set(predictors)
        free = [name for name in self.outcomes if name not in taken]
        if not free:
            raise ValueError(
                "No column has exactly two values, so there is no outcome to model. "
                "Make one, for example data['high'] = data['crp'] > 5."
            )
        return min(
            free, key=lambda name: (folded(name) not in _OUTCOME_NAMES, affirmative(*self.outcomes[name]) is None)
        )

    def terms(self, names: Iterable[Hashable]) -> list[Term]:
        """A name is looked up, never evaluated: only the formula that the widget was given has other terms."""
        return [
            self._typed[name]
            if isinstance(name, str) and name in self._typed
            else Term.of_column(self.table.resolve(name))
            for name in as_list(names)
        ]

    def own_auc(self, offer: Offer, outcome: Outcome) -> float | None:
        """The AUC of the model with this one column, whose slope has the sign of the difference in means."""
        checkpoint()
        if offer.reason or offer.n_levels > 2 or not offer.term.is_column or offer.term.name == outcome.classes.outcome:
            return None
        column = self.table.column(offer.term.name)
        rows = self.table.complete([column.missing, outcome.missing])
        values, is_case = rows.pick(column.values).astype(float, copy=False), rows.pick(outcome.is_case)
        if is_case.all() or not is_case.any():
            return None
        auc = Ranking.of(values, is_case).auc
        return auc if values.compress(is_case).mean() >= values.mean() else 1 - auc
