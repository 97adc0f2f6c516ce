"""A figure as the bytes of a file."""

import io
import math
from typing import Any

FIGURE_FORMATS = ("pdf", "svg", "png", "tiff", "tif")
JOURNAL_DPI = 600
# A journal's full page at 1200 dpi has 100 million. Making the largest image takes over a gigabyte.
MOST_PIXELS = 150_000_000


def figure_bytes(figure: Any, ending: str, dpi: float = JOURNAL_DPI) -> bytes:
    if not 30 <= dpi <= 2400:
        raise ValueError(f"dpi must lie between 30 and 2400, not {dpi!r}.")
    if ending not in ("pdf", "svg"):
        _require_size(figure, dpi)
    if ending in ("tiff", "tif"):
        return _tiff(figure, dpi)
    buffer = io.BytesIO()
    figure.savefig(buffer, format=ending, dpi=dpi)
    return buffer.getvalue()


def _require_size(figure: Any, dpi: float) -> None:
    width, height = figure.get_size_inches()
    if width * height * dpi**2 > MOST_PIXELS:
        highest_dpi = math.floor(math.sqrt(MOST_PIXELS / (width * height)))
        raise ValueError(
            f"The image would be {width * dpi:,.0f} × {height * dpi:,.0f} pixels, and the limit is "
            f"{MOST_PIXELS // 10**6} million pixels. Use a smaller width, a dpi of at most {highest_dpi}, "
            "or PDF or SVG."
        )


def _tiff(figure: Any, dpi: float) -> bytes:
    """Without the alpha channel that matplotlib writes, which journals refuse."""
    from PIL.PngImagePlugin import PngImageFile

    drawn, buffer = io.BytesIO(), io.BytesIO()
    figure.savefig(drawn, format="png", dpi=dpi, pil_kwargs={"compress_level": 1})
    drawn.seek(0)
    # Image.open has a lower limit on size, meant for files from strangers.
    with PngImageFile(drawn) as image:
        image.convert("RGB").save(buffer, "tiff", compression="tiff_lzw", dpi=(dpi, dpi))
    return buffer.getvalue()
