"""Compares curves, or tests at their cutoffs."""

from typing import Any

from ..checks import checks_keywords
from ..results.comparison import PairComparison
from ..results.multiple import MultipleComparison
from ..results.paired import on_shared_rows
from ..results.point import Point
from ..results.reclassification import PointComparison
from ..results.scores import Scores
from ..results.varoc import VAROC
from .curve import ROC, Curve
from .model import Model


def scores_of(item: Any) -> Scores:
    if isinstance(item, Curve | VAROC):
        return item.scores
    raise ValueError(f"Expected a model from rw.fit, or a curve from rw.roc or rw.risk, not {type(item).__name__}.")


def face_of(scores: Scores) -> Model | ROC:
    return Model(scores) if scores.is_fitted else ROC(scores)


class Comparison(PairComparison):
    """The result of `compare` for two curves. `p_value` is that of the test that suits them, which `test` names."""

    @property
    def a(self) -> Model | ROC:
        """The first model or curve as it was compared, on the shared rows."""
        return face_of(self.first)

    @property
    def b(self) -> Model | ROC:
        """The second."""
        return face_of(self.second)


@checks_keywords
def compare(a: Any, b: Any, *more: Any, paired: bool | None = None) -> Any:
    """Compare curves on the rows that all have. Models are refitted on those rows.

    Args:
        a: A model, a curve, or an evaluation; or a point, to compare two tests at their cutoffs.
        b: Another of the same kind.
        *more: Further curves.
        paired: Rows are matched by their index, and two samples that share none are unpaired.
            Pass False for different subjects whose labels coincide, and True to vouch that they are the same.

    Returns:
        A `Comparison` of two curves, a `MultipleComparison` of more, or a `PointComparison`.

    Examples:
        >>> small = rw.fit(penguins, "sex ~ body_mass_g", positive="male")
        >>> large = rw.fit(penguins, "sex ~ body_mass_g + bill_depth_mm", positive="male")
        >>> result = rw.compare(large, small)
        >>> result.test, round(result.difference, 2)
        ('likelihood ratio', 0.21)
    """
    if isinstance(a, Point) or isinstance(b, Point):
        if not (isinstance(a, Point) and isinstance(b, Point)) or more:
            raise ValueError("Tests at their cutoffs are compared two at a time: give two points, or only curves.")
        return PointComparison.of(a, b, paired)
    curves = [scores_of(item) for item in (a, b, *more)]
    aligned = on_shared_rows(curves, paired)
    if more:
        if aligned is None:
            raise ValueError("Three or more curves are compared only on the same subjects. For subgroups, use .by().")
        return MultipleComparison(aligned)
    if aligned is None:
        return Comparison(curves[0], curves[1], paired=False)
    first, second = aligned
    narrowed = first.scores.sample.n < max(curve.sample.n for curve in curves)
    return Comparison(first.scores, second.scores, True, narrowed, second.order)
