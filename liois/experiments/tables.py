"""Summaries of per-trial rows: means, paired tests, and tables in the style of the paper's."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from tabulate import tabulate

from liois.experiments.protocol import SEEDS

LEVEL = 0.05
#: The standard errors in half of a 95% interval over the protocol's seeds.
T_95 = float(stats.t.ppf(1 - LEVEL / 2, len(SEEDS) - 1))


class Style(NamedTuple):
    """How a table's cells are spelled: two templates for a number, and two marks."""

    best: str = "**{}**"
    deviation: str = " ±{}"
    win: str = "•"
    loss: str = "∘"


MARKDOWN = Style()
PLAIN = Style(best="{}")
LATEX = Style(r"\textbf{{{}}}", r" $\pm$ {}", r"$\bullet$", r"$\circ$")


def by_trial(rows: pd.DataFrame, value: str = "accuracy", column: str = "method") -> pd.DataFrame:
    """Lay rows out with one line per data set and seed, and one column of `value` per `column`.

    A missing or repeated trial is an error, since it would spoil the pairing that every comparison
    here relies on.
    """
    wide = rows.pivot(index=["dataset", "seed"], columns=column, values=value)
    if incomplete := list(wide.columns[wide.isna().any()]):
        raise ValueError(f"Some splits have no {value} for {incomplete}.")
    splits = pd.MultiIndex.from_frame(rows[["dataset", "seed"]].drop_duplicates())
    return wide.loc[splits, rows[column].unique()]


def set_means(trials: pd.DataFrame) -> pd.DataFrame:
    """Average a `by_trial` table over the seeds of each data set."""
    return trials.groupby(level="dataset", sort=False).mean()


def overall(trials: pd.DataFrame) -> pd.DataFrame:
    """Average a `by_trial` table over its data sets, with the error due to the random splits.

    Returns the ``mean`` and its standard ``error`` for each column. The data sets are taken as
    fixed, so the error says nothing about other data sets.
    """
    # Sets that share a seed are not independent, so the seed is the unit of replication.
    per_seed = trials.groupby(level="seed").mean()
    return pd.DataFrame({"mean": per_seed.mean(), "error": per_seed.sem()})


def leads(trials: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Subtract each other column of a `by_trial` table from the column `reference`."""
    return trials.drop(columns=reference).rsub(trials[reference], axis=0)


def over_sets(trials: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Test the lead of `reference` over each other method with the data set as the unit.

    Returns the number of sets on which it is ``ahead``, and the ``p`` of Wilcoxon's two-sided
    signed-rank test. Unlike the error of `overall`, this speaks about other data sets.
    """
    by_set = set_means(leads(trials, reference)).round(6)
    p = {name: stats.wilcoxon(lead).pvalue if lead.any() else 1.0 for name, lead in by_set.items()}
    return pd.DataFrame({"ahead": (by_set > 0).sum(), "p": p})


def spell_overall(trials: pd.DataFrame, sign: str = "") -> pd.Series:
    """Spell each column's `overall` mean ± error; ``sign="+"`` shows a plus too."""
    spelt = overall(trials).apply(
        lambda column: f"{column['mean']:{sign}z.1f} ± {column['error']:.1f}", axis=1
    )
    return spelt.str.replace("-", "−")


def outcomes(trials: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Give `reference` a "win", "tie" or "loss" against each other method, on each data set.

    The test is a two-sided paired t-test over the seeds at the 5% level, with no correction for
    multiple tests.
    """
    groups = leads(trials, reference).groupby(level="dataset", sort=False)
    mean = groups.mean()
    # Comparing with the interval's half-width avoids dividing by a deviation of zero.
    margin = groups.sem() * stats.t.ppf(1 - LEVEL / 2, groups.count() - 1)
    verdicts = np.where(mean > margin, "win", np.where(mean < -margin, "loss", "tie"))
    return pd.DataFrame(verdicts, index=mean.index, columns=mean.columns)


def win_tie_loss(trials: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Count the `outcomes` of `reference` over the data sets, with one line per opponent."""
    verdicts = outcomes(trials, reference)
    return pd.DataFrame({kind: (verdicts == kind).sum() for kind in ("win", "tie", "loss")})


def comparison_table(trials: pd.DataFrame, reference: str, style: Style = MARKDOWN) -> pd.DataFrame:
    """Format a `by_trial` table like the paper's Table 2.

    A cell is a mean ± sample deviation, the best in bold, with • where `reference` is significantly
    better and ∘ where it is significantly worse. Two last lines give the mean over the sets and the
    reference's wins, ties and losses.
    """

    def spell(means: pd.DataFrame) -> pd.DataFrame:
        text, best = means.map("{:.1f}".format), means.max(axis=1).round(6)
        return text.mask(means.round(6).eq(best, axis=0), text.map(style.best.format))

    mean = set_means(trials)
    deviation = trials.groupby(level="dataset", sort=False).std().map("{:.1f}".format)
    marks = outcomes(trials, reference).map({"win": style.win, "tie": "", "loss": style.loss}.get)
    cells = spell(mean) + deviation.map(style.deviation.format)
    cells += marks.reindex(columns=mean.columns, fill_value="")
    counts = win_tie_loss(trials, reference).astype(str).T
    record = {name: "/".join(counts.get(name, [])) for name in mean}
    last = [spell(mean.mean().to_frame("mean").T), pd.DataFrame(record, index=["W/T/L"])]
    return pd.concat([cells, *last]).rename_axis("dataset")


def markdown(table: pd.DataFrame, digits: int = 1, align: str = "right") -> str:
    """Write a table as Markdown: its index, then its values to `digits` places or as dashes."""

    def spell(cell: object) -> str:
        if isinstance(cell, float):
            return "–" if np.isnan(cell) else f"{cell:z.{digits}f}"
        return str(cell)

    rows = [map(spell, row) for row in table.itertuples(name=None)]
    header = [table.index.name or "", *map(spell, table.columns)]
    sides = ["left"] + [align] * table.shape[1]
    return tabulate(rows, header, "pipe", colalign=sides, disable_numparse=True)
