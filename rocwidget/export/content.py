"""What a report says, in blocks that each writer knows how to set. It holds no patient's row."""

import re
from dataclasses import dataclass, replace

from ..display import Summary
from ..model.description import coefficient_summary, events_per_parameter
from ..plot.analysis import Analysis
from ..plot.figures import draw_analysis
from ..stats.point import Point
from . import summaries
from .history import History
from .images import figure_bytes
from .methods import methods

# Characters that XML forbids, and so no document can hold.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Prose:
    title: str
    paragraphs: list[str]


@dataclass(frozen=True)
class Picture:
    """`width` and `height` are in inches."""

    title: str
    png: bytes
    width: float
    height: float


Block = Prose | Picture | Summary


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    blocks: list[Block]


def build(analysis: Analysis, point: Point, history: History) -> Report:
    analysis.cross_validate(point)
    model = analysis.model

    def picture(title: str, *panels: str, width: float | None = None) -> Picture:
        figure = draw_analysis(analysis, point, panels, width=width)
        return Picture(title, figure_bytes(figure, "png", 300), *figure.get_size_inches())

    simple_rule = model.simple_rule(point)
    rule = f"A subject is called positive when {point.condition}" + (
        f", that is, when {simple_rule}." if simple_rule else "."
    )
    blocks: list[Block | None] = [
        _rows(analysis),
        picture("ROC and VAROC curves", "roc", "varoc"),
        summaries.performance(analysis),
        summaries.comparisons(analysis) if analysis.others else None,
        point.summary(),
        _internal_validation(analysis, point),
        replace(new.summary(), title="Validation on new data") if (new := analysis.evaluation_at(point)) else None,
        coefficient_summary(model),
        picture("Odds ratios", "coefficients", width=140) if 1 < model.fit.rank <= 31 else None,
        Prose("Equation", [model.equation(point), rule]),
        picture("Calibration and net benefit", "calibration", "decision"),
        Prose("Methods", methods(analysis, point, history)),
    ]
    title, subtitle = f"ROC analysis of {model.cohort.classes}", f"Model: {model.name}"
    return Report(_writable(title), _writable(subtitle), [_cleaned(block) for block in blocks if block])


def _rows(analysis: Analysis) -> Summary:
    cohort, ranking = analysis.model.cohort, analysis.model.roc.ranking
    counts = [
        ("In the table", cohort.attrition.total),
        ("Left out as incomplete", cohort.attrition.total - cohort.rows.n),
        *((f"Missing {name}", number) for name, number in cohort.attrition.missing.items()),
        ("Used", cohort.rows.n),
        (f"Cases ({cohort.classes})", ranking.n_cases),
        (f"Controls ({cohort.classes.outcome} = {cohort.classes.negative})", ranking.n_controls),
    ]
    notes = [f"{ratio}."] if (ratio := events_per_parameter(analysis.model)) else []
    return Summary("Rows", ("Rows", "Number"), [(label, f"{number:,}") for label, number in counts], notes)


def _internal_validation(analysis: Analysis, point: Point) -> Summary | None:
    validation = analysis.validation(point)
    return validation.summary() if validation else None


def _writable(words: str) -> str:
    return _UNWRITABLE.sub(" ", words)


def _cleaned(block: Block) -> Block:
    if isinstance(block, Prose):
        return Prose(block.title, list(map(_writable, block.paragraphs)))
    if isinstance(block, Summary):
        rows = [list(map(_writable, row)) for row in block.rows]
        return Summary(_writable(block.title), block.header, rows, list(map(_writable, block.notes)))
    return block
