"""Draw the probabilities of the yes, no and blank rows."""

from typing import IO

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from liois.plots import colour, use_style
from liois.ranking.scores import Scores

ROLES = {"yes": "positive", "no": "negative", "blank": "unlabeled"}
BINS = np.linspace(0, 1, 26).tolist()


def draw(scores: dict[str, np.ndarray]) -> Figure:
    """Draw one histogram for each kind of row that occurs."""
    kinds = [kind for kind in ROLES if len(scores[kind])]
    figure = Figure(figsize=(7, 0.6 + 1.2 * len(kinds)))
    panels = figure.subplots(len(kinds), sharex=True, squeeze=False)[:, 0]
    for kind, panel in zip(kinds, panels, strict=True):
        panel.hist(scores[kind], BINS, color=colour(ROLES[kind]), rwidth=0.92)
        panel.set_title(f"{kind}: {len(scores[kind]):,} rows", loc="left")
        panel.set_ylabel("Rows")
        panel.yaxis.set_major_locator(MaxNLocator(3, integer=True))
    panels[-1].set(xlabel="Probability of being positive", xlim=(0, 1))
    figure.align_ylabels()
    return figure


def save_plot(file: IO[bytes], format: str, scores: Scores) -> None:
    """Save the unchecked rows' scores, made without their own labels, in the book's style."""
    chances, kinds = scores.model.held_out_proba_, scores.job.rows.labels.rows
    with mpl.rc_context():
        use_style()
        draw({kind: chances[mask] for kind, mask in kinds.items()}).savefig(file, format=format)
