"""A figure with a slider, which needs no kernel, no widget library and no network."""

import json
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from io import BytesIO

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from PIL import Image

COLOURS = 48
# A notebook that is not trusted strips the handler and `hidden`, and so shows the hint.
# With `autocomplete` on, Back would restore the handle but not the picture. The number has a
# fixed width, or the centred line would shift under a pointer that drags the handle.
PAGE = """<div class="slider-figure">
<img src="{still}" alt="{alt}" style="max-width: 100%">
<p><label>{label}
<input type="range" min="0" max="{last}" value="{start}" aria-valuetext="{value}"
 autocomplete="off" style="width: 45%; vertical-align: middle" data-frames="{frames}" oninput="
  const [text, picture] = JSON.parse(this.dataset.frames)[this.value];
  this.closest('div').querySelector('img').src = picture;
  this.ariaValueText = this.nextElementSibling.textContent = text">
<b style="display: inline-block; width: {digits}ch; text-align: left">{value}</b></label>
<em hidden>(Run the notebook, or trust it, to move the slider.)</em></p>
</div>"""


@dataclass(frozen=True)
class Slider:
    """What a notebook shows as a picture above a slider."""

    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "<Figure with a slider>"


def slider(
    draw: Callable[[float], Figure], values: Sequence[float], start: float, label: str, alt: str
) -> Slider:
    """Store the figure ``draw(value)`` for each value, to be chosen by a slider named ``label``.

    The frame of ``start`` shows first, and alone wherever scripts do not run. ``alt`` describes it.
    """
    frames = [(f"{value:g}", _picture(draw(value))) for value in values]
    first = list(values).index(start)
    fields = {"label": label, "alt": alt, "frames": json.dumps(frames)}
    fields |= {"value": frames[first][0], "still": frames[first][1]}
    escaped = {name: escape(text) for name, text in fields.items()}
    digits = max(len(text) for text, _ in frames)
    return Slider(PAGE.format(start=first, last=len(frames) - 1, digits=digits, **escaped))


def _picture(figure: Figure) -> str:
    """Close a figure and return it as a data address, with a short palette to keep it small."""
    full, small = BytesIO(), BytesIO()
    figure.savefig(full, format="png", dpi="figure")
    plt.close(figure)
    few_colours = Image.open(full).convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE)
    few_colours.save(small, "webp", lossless=True)
    return f"data:image/webp;base64,{b64encode(small.getvalue()).decode()}"
