"""Makes the gallery's page and pictures. Run `python -m docs.gallery` from the top of the checkout."""

from pathlib import Path

SETUP = """\
import rocwidget as rw
from greenwood import load_dataset

data = load_dataset("pbc", backend="pandas").dropna(subset=["stage", "platelet"])
data["cirrhosis"] = data["stage"] == 4
data["status"] = data["status"].map({0: "censored", 1: "transplant", 2: "dead"})
data["years"] = data["time"] / 365.25
labels = {"albumin": "Albumin, g/dL", "bili": "Bilirubin, mg/dL", "age": "Age, years", "edema": "Oedema score"}

albumin = rw.roc("cirrhosis", "albumin", data=data, direction="lower", name="Albumin", labels=labels)
bilirubin = rw.roc("cirrhosis", "bili", data=data, name="Bilirubin", labels=labels)
platelets = rw.roc("cirrhosis", "platelet", data=data, direction="lower", name="Platelets")
study = dict(positive="dead", censored="censored", time="years", horizon=5, labels=labels)
model = rw.fit(data, "status ~ log(bili) + age + albumin + edema", name="Five-year model", **study)
"""

FIGURES = {
    "roc": ("Three markers", "rw.plot_roc([albumin, bilirubin, platelets])"),
    "varoc": ("ROC and VAROC", "rw.plot_panels(model)"),
    "zones": (
        "Ruling out and ruling in",
        'rw.plot_panels(bilirubin, ["distribution", "tradeoff"], point=bilirubin.zones(0.7, 6), kind="dots")',
    ),
    "subgroups": ("Subgroups", 'rw.plot_panels(albumin.by("age", albumin.at(3.5), bands=[45, 55]))'),
    "odds-ratios": ("Odds ratios", 'rw.plot_panels(model, "coefficients")'),
    "effects": ("Each predictor's effect", 'rw.plot_effects(model, ["bili", "age"])'),
    "nomogram": ("A nomogram", "rw.plot_nomogram(model)"),
    "calibration": ("Calibration and net benefit", 'rw.plot_panels(model, ["calibration", "decision"])'),
    "follow-up": ("Follow-up, in greyscale", 'rw.plot_panels(model, ["auc_over_time", "events"], greyscale=True)'),
}

page = [
    "<!-- Written by docs/gallery.py. Change that, and run it again. -->",
    "# Gallery",
    "Each figure is drawn by the line above it. [Figures, tables and reports](figures.md) describes the options.",
    f"```python\n{SETUP}```",
]
folder, names = Path(__file__).with_name("gallery"), {}
folder.mkdir(exist_ok=True)
exec(SETUP, names)
for name, (title, call) in FIGURES.items():
    eval(call, names).savefig(folder / f"{name}.png", dpi=110)
    page += [f"## {title}", f"```python\n{call}\n```", f"![{title}](gallery/{name}.png)"]
folder.with_suffix(".md").write_text("\n\n".join(page) + "\n", "utf-8")
