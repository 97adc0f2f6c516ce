"""A figure as the bytes of a file."""

import io
from typing import Any

FIGURE_FORMATS = ("pdf", "svg", "png", "tiff", "tif")
JOURNAL_DPI = 600


def figure_bytes(figure: Any, ending: str, dpi: float = JOURNAL_DPI) -> bytes:
    if not 30 <= dpi <= 2400:
        raise ValueError(f"dpi must lie between 30 and 2400, not {dpi!r}.")
    buffer = io.BytesIO()
    if ending in ("tiff", "tif"):
        from PIL import Image

        # Journals refuse the alpha channel that matplotlib writes.
        drawn = io.BytesIO()
        figure.savefig(drawn, format="tiff", dpi=dpi)
        Image.open(drawn).convert("RGB").save(buffer, "tiff", compression="tiff_lzw", dpi=(dpi, dpi))
    else:
        figure.savefig(buffer, format=ending, dpi=dpi)
    return buffer.getvalue()
