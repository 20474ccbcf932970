"""Draw the probabilities of the yes, no and blank rows."""

from typing import IO

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from liois.plots import colour, use_style

ROLES = {"yes": "positive", "no": "negative", "blank": "unlabeled"}


def save_plot(file: IO[bytes], format: str, labels: np.ndarray, held_out: np.ndarray) -> Figure:
    """Draw a histogram for each label, from scores that were made without it."""
    kinds = {"yes": labels == 1, "no": labels == 0, "blank": np.isnan(labels)}
    kinds = {kind: rows for kind, rows in kinds.items() if rows.any()}
    with mpl.rc_context():
        use_style()
        figure = Figure(figsize=(7, 0.6 + 1.2 * len(kinds)))
        panels = figure.subplots(len(kinds), sharex=True, squeeze=False)[:, 0]
        for (kind, rows), panel in zip(kinds.items(), panels, strict=True):
            chances = held_out[rows]
            panel.hist(chances, 25, range=(0, 1), color=colour(ROLES[kind]), rwidth=0.92)
            panel.set_title(f"{kind}: {len(chances):,} rows", loc="left")
            panel.set_ylabel("Rows")
            panel.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        panels[-1].set(xlabel="Probability of being positive", xlim=(0, 1))
        figure.align_ylabels()
        figure.savefig(file, format=format)
    return figure
