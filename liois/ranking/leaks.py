"""Find the columns that the review set.

A strong column marks the yes rows, and also the positives that nobody has found yet. A column that
the review wrote marks the yes rows alone. So the test is not how well a column predicts, but
whether it leaves anything to find.
"""

from collections.abc import Collection, Iterable, Iterator

import numpy as np
import pandas as pd
from scipy.stats import binom, mannwhitneyu

from liois.ranking.association import bins, is_text, levels, word_matrix
from liois.ranking.label_column import LabelColumn
from liois.tables.table import Table

LEAK = "gives the label away"
SET_BY_REVIEW = "set by the review"
CHECKERS_NOTES = "filled only on checked rows"
UNDECLARED_CHECKS = "looks like checks"
# "Nearly all" allows for a few slips of the pen. "Seldom" is a rate against that on the yes rows.
NEARLY_ALL, MOST, SELDOM = 0.97, 0.75, 0.05
# A sign on fewer rows may be luck.
MIN_ROWS = 5
MAX_VERDICTS = 5
SIGNIFICANCE = 0.001


def find_leaks(
    table: Table, used: list[int], labels: LabelColumn, keep: Collection[int], ranked_before: bool
) -> dict[int, str]:
    """Return those of the ``used`` columns that a review or a check wrote, with what shows it."""
    # Checks may have been entered in such a column as well, so the other rows decide.
    unchecked, leaks, signs = ~labels.checked, {}, {}
    y = labels.y[unchecked]
    columns = {column: pd.Series(table.typed[column].values[unchecked]) for column in used}
    for column in (column for column in used if column not in keep and len(y)):
        filled, codes = table.typed[column].filled, levels(columns[column])
        undeclared = ranked_before and unchecked.all() and filled.mean() < 0.5
        if not filled[unchecked].any():
            leaks[column] = CHECKERS_NOTES
        elif undeclared and (~np.isnan(labels.read(table, column, strict=False)) == filled).all():
            leaks[column] = UNDECLARED_CHECKS
        elif _is_copy(codes, y == 1):
            leaks[column] = LEAK
        elif _is_status(codes, np.isnan(y)):
            leaks[column] = SET_BY_REVIEW
        elif found := [s for s in _signs(columns[column], codes, y == 1) if _spares_blanks(s, y)]:
            signs[column] = found
    if signs:
        # A genuine sign of rare positives spares most blanks too, but those it marks look positive.
        others = (columns[column] for column in used if column not in leaks | signs)
        score, blank = _likeness(others, y == 1), np.isnan(y)
        for column, found in signs.items():
            if not all(_stand_out(score[blank], sign[blank]) for sign in found):
                leaks[column] = LEAK
    return leaks


def _is_copy(codes: np.ndarray, yes: np.ndarray) -> bool:
    """Tell whether the column sorts every row as the label does, which needs no blank rows."""
    if not yes.any() or (~yes).sum() < 2 * MIN_ROWS:
        return False
    signs = _verdicts(codes, yes), codes != np.bincount(codes[~yes]).argmax()
    return any((sign & yes).sum() >= NEARLY_ALL * (sign | yes).sum() for sign in signs)


def _is_status(codes: np.ndarray, blank: np.ndarray) -> bool:
    """Tell whether the blank rows keep one value, which most labeled rows have lost."""
    if min(blank.sum(), (~blank).sum()) < 2 * MIN_ROWS:
        return False
    untouched = codes == np.bincount(codes[blank]).argmax()
    return bool(untouched[blank].mean() >= NEARLY_ALL and untouched[~blank].mean() <= 1 - MOST)


def _verdicts(codes: np.ndarray, yes: np.ndarray) -> np.ndarray:
    """Mark the rows that have one of the commonest values among those that mostly mean yes."""
    n_yes = np.bincount(codes, yes)
    pure = np.flatnonzero((n_yes > np.bincount(codes) / 2) & (n_yes > 1))
    return np.isin(codes, pure[np.argsort(-n_yes[pure])[:MAX_VERDICTS]])


def _signs(column: pd.Series, codes: np.ndarray, yes: np.ndarray) -> Iterator[np.ndarray]:
    """Yield masks of rows by which the column might mark a yes."""
    if yes.sum() < MIN_ROWS:
        return
    yield from (_verdicts(codes, yes), codes != np.bincount(codes).argmax())
    if is_text(column):
        words = word_matrix(column)[0]
        # A rare topic has its own words too, so only one that hardly any other row has will do.
        pure = yes @ words >= np.maximum(NEARLY_ALL * words.sum(axis=0), yes.sum() / 2)
        for word in np.flatnonzero(pure)[:MAX_VERDICTS]:
            yield words[:, [word]].toarray()[:, 0] > 0
    elif column.dtype != "category":
        # Reviews often start from the top of a column, so a tail must hold nearly every yes.
        low, high = column[yes].quantile([1 - NEARLY_ALL, NEARLY_ALL], interpolation="nearest")
        yield from ((column >= low).to_numpy(), (column <= high).to_numpy())


def _spares_blanks(sign: np.ndarray, y: np.ndarray) -> bool:
    """Tell whether a sign marks most yes rows, few noes, and too few blanks for chance."""
    rate, blank = sign[y == 1].mean(), np.isnan(y)
    return bool(
        rate >= 0.5
        and sign[y == 0].sum() <= 2 * SELDOM * rate * np.sum(y == 0)
        and sign[blank].sum() <= SELDOM * rate * blank.sum()
        and binom.cdf(sign[blank].sum(), sign.sum(), blank.mean()) < SIGNIFICANCE
    )


def _likeness(columns: Iterable[pd.Series], yes: np.ndarray) -> np.ndarray:
    """Score each row by how many yes rows share its values, summed over the columns."""
    score = np.zeros(len(yes))
    for groups in map(bins, columns):
        lift = (np.bincount(groups, yes) + 1) / (np.bincount(groups) * yes.mean() + 1)
        score += np.log(lift)[groups]
    return score


def _stand_out(score: np.ndarray, marked: np.ndarray) -> bool:
    test = marked.any() and mannwhitneyu(score[marked], score[~marked], alternative="greater")
    return bool(test and test.pvalue < 10 * SIGNIFICANCE)
