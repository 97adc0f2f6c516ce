"""A methods paragraph that is true of one analysis."""

import platform
from importlib.metadata import version

from .. import text
from ..plot.analysis import Analysis
from ..stats.point import Point
from .history import History


def methods(analysis: Analysis, point: Point, history: History) -> list[str]:
    """Paragraphs on the model, its performance, its validation and the software."""
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas"))
    software = f"The analysis used rocwidget {version('rocwidget')} (Python {platform.python_version()}, {libraries})."
    return [_model(analysis), _performance(analysis, point), _validation(analysis, point, history), software]


def _model(analysis: Analysis) -> str:
    model, cohort = analysis.model, analysis.model.cohort
    predictors = text.listing(model.predictors, most=len(model.predictors)) or "the intercept alone"
    rows = f"all {model.n:,} rows"
    if model.n < cohort.attrition.total:
        whose = "every model shown" if analysis.others else "the analysis"
        rows = f"the {model.n:,} of {cohort.attrition.total:,} rows that were complete for {whose}; nothing was imputed"
    sentences = [
        f"The probability of {cohort.classes} was modelled by logistic regression on {predictors}, using {rows}."
    ]
    if model.search:
        candidates = [term.name for term in model.recipe.design.terms]
        sentences.append(
            f"The predictors were chosen from {text.listing(candidates, most=len(candidates))} by {model.search}; "
            "p-values and intervals are not adjusted for that selection."
        )
    if model.method == "firth":
        sentences.append(
            f"Because of separation by {text.listing(model.separated_by)}, the model was fitted by Firth's penalised "
            "likelihood, with profile intervals and penalised likelihood-ratio tests."
        )
    else:
        sentences.append("The model was fitted by maximum likelihood; odds ratios have Wald intervals and tests.")
    if model.aliased:
        sentences.append(f"Left out as constant or aliased: {text.listing(model.aliased, most=len(model.aliased))}.")
    return " ".join(sentences)


def _performance(analysis: Analysis, point: Point) -> str:
    perfect = any(model.roc.auc in (0, 1) for model in analysis.models)
    interval = "DeLong's 95% interval" + (", or Newcombe's score interval where it is 0 or 1" if perfect else "")
    choice = f"was chosen for {point.rule}" if point.rule else "was set by the analyst"
    predictive = "Predictive values are at the sample's prevalence"
    if point.stated_prevalence is not None:
        predictive = (
            "Predictive values, with intervals from the likelihood ratios, follow by Bayes' rule at a prevalence"
        )
    sentences = [
        f"Discrimination is given as the area under the ROC curve (AUC), with {interval}, and as the integrated "
        f"tail mean difference (ITMD) of the value-added ROC curve (scale: {analysis.varoc(analysis.model).scale}).",
        f"The cutoff, {point.condition}, {choice}.",
        point.tie_note,
        "Rates have Clopper-Pearson intervals, and likelihood ratios log-method intervals.",
        f"{predictive} of {text.percent(point.prevalence)}.",
    ]
    if analysis.comparisons:
        nested = any(result.likelihood_ratio for result in analysis.comparisons)
        sentences.append(
            "Models were compared on the same rows by their cross-validated AUC on shared folds and by DeLong's paired "
            f"test{', and nested models by the likelihood-ratio test' if nested else ''}."
        )
    return " ".join(filter(None, sentences))


def _validation(analysis: Analysis, point: Point, history: History) -> str:
    validation = analysis.validation(point)
    if validation is None:
        sentences = ["A class had too few rows for cross-validation, so all figures are apparent ones."]
    else:
        sentences = [f"Performance was corrected by {validation.description}."]
        if point.rule is None:
            sentences.append("The rates at the analyst's cutoff are not corrected.")
    if history.tried is None:
        sentences.append("The correction does not cover any other models that the analyst tried.")
    elif history.tried:
        models = f"{text.count(history.tried, 'model')} {'was' if history.tried == 1 else 'were'}"
        sentences.append(
            f"Counting each set of predictors viewed, {models} tried by hand; no correction covers that search."
        )
    if history.ran_stepwise and not analysis.model.search:
        sentences.append("A stepwise search was run before this model was chosen, and is not corrected for either.")
    if new := analysis.evaluation_at(point):
        sentences.append(
            f"The frozen model and cutoff were applied to {new.attrition} of new data, with predictive values "
            f"at a prevalence of {text.percent(new.point.prevalence)}. {new.caveats}".strip()
        )
    elif history.validation_problem:
        sentences.append(f"The model could not be applied to the validation table. {history.validation_problem}")
    intercept = ", and the intercept is fitted with that slope held at 1" if new else ""
    sentences += [
        "The Brier score is the mean squared error of the risks. The calibration slope is the outcome's logistic slope "
        f"on the predicted log-odds{intercept}.",
        "Calibration curves use a natural cubic spline of those log-odds, and decision curves give the net benefit "
        "against treating all or none.",
    ]
    return " ".join(sentences)
