"""Tables of formatted text that the widget's tabs and the reports share."""

from .. import text
from ..display import Summary
from ..model.model import Model
from ..plot import legend
from ..plot.analysis import Analysis
from ..stats.decision import net_benefit
from ..stats.point import Point

PENDING = "…"


def cv_auc(model: Model) -> str:
    return text.fixed(model.cv_auc) if model.is_cross_validated() else PENDING


def performance(analysis: Analysis) -> Summary:
    rows = [
        (
            legend.model_name(model),
            model.roc.auc_text(),
            cv_auc(model),
            text.significant(analysis.varoc(model).itmd),
            text.fixed(model.aic, 1),
            text.DASH if model.search else text.p_number(model.p_value),
        )
        for model in analysis.models
    ]
    scales = text.listing(dict.fromkeys(analysis.varoc(model).scale for model in analysis.models))
    notes = [f"Scale of the ITMD: {scales}. p is the likelihood-ratio test against the intercept alone."]
    return Summary(
        "Discrimination", ("Model", "Apparent AUC (95% CI)", "Cross-validated AUC", "ITMD", "AIC", "p"), rows, notes
    )


def comparisons(analysis: Analysis) -> Summary:
    rows, notes = [], []
    for pin, result in zip(analysis.others, analysis.comparisons, strict=True):
        known = analysis.model.is_cross_validated() and pin.is_cross_validated()
        nested, same = result.likelihood_ratio, set(pin.terms) == set(analysis.model.terms)
        rows.append(
            (
                legend.model_name(pin),
                text.fixed(result.cv_difference) if known else PENDING,
                f"{text.p_number(nested[2])} ({nested[1]} df)" if nested else "same terms" if same else "not nested",
                result.difference_text(),
                text.p_number(result.delong_p_value),
            )
        )
        notes += result.caveats
    header = ("Against", "Cross-validated ΔAUC", "Likelihood-ratio p", "Apparent ΔAUC (95% CI)", "DeLong p")
    basis = (
        f"A positive difference favours {analysis.model.name}. All use the same {analysis.model.n:,} rows and folds."
    )
    return Summary("Comparisons", header, rows, [basis, *dict.fromkeys(notes)])


def calibration(analysis: Analysis) -> Summary:
    rows = []
    for model in analysis.models:
        validation = model.cross_validate() if model.is_cross_validated() else None
        unknown = text.DASH if model.is_cross_validated() else PENDING
        figures = (
            map(text.fixed, (validation.brier, validation.calibration_slope)) if validation else (unknown, unknown)
        )
        rows.append((f"{model.name}, cross-validated", *figures, text.DASH))
    if new := analysis.evaluation:
        rows.append((new.roc.name, *map(text.fixed, (new.brier, new.calibration_slope, new.calibration_intercept))))
    note = "Curves of the fitted rows flatter a model. A slope below 1 means that its risks are too extreme."
    return Summary("Calibration", ("Model", "Brier score", "Slope", "Intercept"), rows, [note])


def decision(analysis: Analysis, point: Point) -> Summary:
    curves = [model.scores for model in analysis.models] + (
        [analysis.evaluation.roc.scores] if analysis.evaluation else []
    )
    rows = []
    for scores in curves if point.cutoff < 1 else ():
        at = net_benefit(scores, point.cutoff, point.stated_prevalence)
        rows.append((scores.name, text.significant(at["net_benefit"][0]), text.significant(at["treat_all"][0])))
    note = "True positives per subject, less false positives weighted by the cutoff's odds; not cross-validated."
    return Summary(f"Net benefit at {point.cutoff_text}", ("Model", "Net benefit", "Treat all"), rows, [note])
