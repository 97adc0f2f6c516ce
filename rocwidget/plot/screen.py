"""A screen of many markers: how far apart the classes' tails lie, against how well the marker ranks them."""

import numpy as np
import pandas as pd

from .. import text
from .palette import NEUTRAL, Style, series_style
from .panel import Axis, Dots, Key, Label, Mark, Panel, guide

DISCOVERY_RATE = 0.05
_COLUMNS = ("auc", "direction", "itmd_per_sd", "q_value")


def screen_panel(table: pd.DataFrame, named: int) -> Panel:
    """The `named` most significant discoveries are labelled."""
    if not isinstance(table, pd.DataFrame) or not set(_COLUMNS) <= set(table.columns):
        raise ValueError(f"Expected the table from rw.screen, with the columns {text.listing(_COLUMNS)}.")
    table = table.dropna(subset=["auc", "itmd_per_sd"]).sort_values("q_value", kind="stable")
    if table.empty:
        raise ValueError("No marker of this screen has both an AUC and an ITMD.")
    auc = np.where(table["direction"] == "lower", 1 - table["auc"], table["auc"])
    itmd, found = table["itmd_per_sd"].to_numpy(), (table["q_value"] < DISCOVERY_RATE).to_numpy()
    x = Axis.around("AUC, in the marker's direction", min(auc.min(), 0.5) - 0.01, min(auc.max() + 0.05, 1))
    y = Axis.around("ITMD per SD", min(itmd.min(), 0), 1.1 * max(itmd.max(), 0.1))
    rest, discovered = Style(NEUTRAL.color), series_style(1)
    marks: list[Mark] = [
        guide([0.5, 0.5], y.limits),
        Dots(auc[~found], itmd[~found], rest, size=5, opacity=0.6),
        Dots(auc[found], itmd[found], discovered, size=7),
    ]
    width = x.limits[1] - x.limits[0]
    for place in np.flatnonzero(found)[:named]:
        if x.fraction(auc[place]) > 0.5:
            marks.append(Label(auc[place] - 0.02 * width, itmd[place], str(table.index[place]), "right"))
        else:
            marks.append(Label(auc[place] + 0.02 * width, itmd[place], str(table.index[place]), "left"))
    keys = [
        Key(f"q < {DISCOVERY_RATE} ({found.sum():,})", discovered, "marker"),
        Key(f"Others ({(~found).sum():,})", rest, "marker"),
    ]
    return Panel("", x, y, marks, keys)
