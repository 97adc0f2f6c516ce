"""What every part of the screen needs."""

from collections.abc import Callable

from ...analysis.memo import Failed, NotReady
from ...plot.palette import Style
from ...text import DASH
from ..protocol import Look

PENDING = "…"


def once_known(spell: Callable[[], str]) -> str:
    """A slow figure, or a sign that it is on its way."""
    try:
        return spell()
    except NotReady:
        return PENDING
    except Failed:
        return DASH


def look(style: Style) -> Look:
    return Look(color=style.color, shape=style.shape, dash=style.dash, hollow=style.hollow)
