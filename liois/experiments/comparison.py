"""The result of a comparison, as the paper's Table 2 and as a figure."""

import re
from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING

import pandas as pd
from tabulate import LATEX_ESCAPE_RULES, tabulate

from liois._internal.arguments import check_choice
from liois.experiments import tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: The measured columns of a comparison's trials, and their names in a table.
MEASURES = {"accuracy": "Accuracy", "accuracy_at_prior": "Accuracy cut at the prior", "auc": "AUC"}
# A bracket at the start of a row would be read as an argument of the line break before it.
LATEX_ESCAPES = str.maketrans(LATEX_ESCAPE_RULES | {"[": "{[}", "|": r"\textbar{}"})


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What :func:`liois.compare` returns. In a notebook it shows as the paper's Table 2 does.

    The table is of accuracy, and ends with the means of the two other measures. For the whole table
    or figure of one of those, pass ``measure="accuracy_at_prior"`` or ``"auc"`` to a method.

    Parameters
    ----------
    trials : DataFrame
        One row per ``dataset``, ``method`` and ``seed``, with the ``accuracy`` on the unlabeled
        rows in per cent. ``accuracy_at_prior`` is the same when the method's scores are cut so that
        the share of positives is the true one, and ``auc`` is the area under their ROC curve, in
        per cent. Both are NaN for a method without scores.
    reference : str
        The method that the others are tested against.
    notes : tuple of str
        The protocol, and what each method was given.
    """

    trials: pd.DataFrame
    reference: str
    notes: tuple[str, ...] = ()

    def to_markdown(self, measure: str = "accuracy") -> str:
        """Return the table and its notes as Markdown."""
        table = self._table(tables.MARKDOWN, measure)
        table = table.rename(index=_for_markdown, columns=_for_markdown)
        return f"{tables.markdown(table)}\n\n{_for_markdown(' '.join(self._legend(measure)))}"

    def to_latex(self, measure: str = "accuracy") -> str:
        """Return a LaTeX ``table`` with the notes as its caption. It needs ``booktabs``."""
        table = self._table(tables.LATEX, measure).rename(index=_for_latex, columns=_for_latex)
        signs = {"±": r"$\pm$", "•": tables.LATEX.win, "∘": tables.LATEX.loss}
        caption = _for_latex(" ".join(self._legend(measure))).translate(str.maketrans(signs))
        table = table.rename_axis(index=None, columns=None)
        return table.to_latex(caption=caption, column_format="l" + "r" * table.shape[1])

    def plot(self, measure: str = "accuracy") -> "Figure":
        """Draw each method's mean and deviation, in one panel per data set; return the figure."""
        import matplotlib.pyplot as plt  # slow to import, and only needed here

        trials = self._by_trial(measure)
        sets, methods = trials.groupby(level="dataset", sort=False), trials.columns
        shape = ceil(len(sets) / 2), min(len(sets), 2)
        size = 7, shape[0] * (0.8 + 0.22 * len(methods)) + 0.2
        fig = plt.figure(figsize=size, layout="constrained")
        for place, (name, block) in enumerate(sets):
            ax = fig.add_subplot(*shape, place + 1)
            ax.axvline(block[self.reference].mean(), color="C0", linewidth=0.8)
            for row, (method, values) in enumerate(block.items()):
                tint = "C0" if method == self.reference else "0.35"
                ax.errorbar(values.mean(), row, xerr=values.std(), fmt="o", color=tint)
            ax.set_yticks(range(len(methods)), methods, parse_math=False)
            ax.tick_params(labelleft=place % 2 == 0)
            ax.set_title(name, parse_math=False)
            ax.set_ylim(len(methods) - 0.4, -0.6)
        fig.supxlabel(f"{MEASURES[measure]}, %: mean ± deviation over the seeds", size="medium")
        return fig

    def __repr__(self) -> str:
        table = tabulate(self._table(tables.PLAIN, "accuracy"), "keys", disable_numparse=True)
        return "\n".join([table, "", *self._legend("accuracy")])

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def _by_trial(self, measure: str) -> pd.DataFrame:
        """Lay one measure out for the methods that have it."""
        check_choice(measure, "measure", tuple(MEASURES))
        measured = self.trials.dropna(subset=measure)
        if self.reference not in set(measured["method"]):
            raise ValueError(
                f"{self.reference} has no {measure}, which needs decision_function or "
                "predict_proba. Put a method that has one first."
            )
        return tables.by_trial(measured, measure)

    def _table(self, style: tables.Style, measure: str) -> pd.DataFrame:
        table = tables.comparison_table(self._by_trial(measure), self.reference, style)
        others = [name for name in MEASURES if name != measure and name in self.trials]
        means = self.trials.groupby("method")[others].mean().T[table.columns]
        cells = means.map("{:.1f}".format).mask(means.isna(), "n/a")
        cells = cells.rename(lambda name: f"{MEASURES[name]}, mean")
        return pd.concat([table, cells]).rename_axis("dataset")

    def _legend(self, measure: str) -> list[str]:
        seeds = self.trials["seed"].nunique()
        return [
            f"{MEASURES[measure]} in %, mean ± deviation over {seeds} seeds.",
            f"{self.reference} is significantly better at • and worse at ∘ (paired t-test, 5%); "
            "W/T/L counts its wins, ties and losses.",
            *self.notes,
        ]


def _for_markdown(text: str) -> str:
    return re.sub(r"[\\`*_|<>\[\]$&~{]", r"\\\g<0>", text)


def _for_latex(text: str) -> str:
    return text.translate(LATEX_ESCAPES)
