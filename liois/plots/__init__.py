"""The look of every figure: one Matplotlib style, one fixed colour per method, and sliders."""

from liois.plots.palette import colour
from liois.plots.style import use_style

__all__ = ["colour", "use_style"]
