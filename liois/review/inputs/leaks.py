"""Find the columns that the review set.

A strong column marks the yes rows, and also the positives that nobody has found yet. A column that
the review wrote marks the yes rows alone. So the test is not how well a column predicts, but
whether it leaves anything to find.
"""

from collections.abc import Collection, Iterable, Iterator

import numpy as np
import pandas as pd
from scipy.stats import binom, mannwhitneyu

from liois.review.inputs.association import bins, is_text, levels, word_matrix
from liois.review.job.record import Record

LEAK = "gives the label away"
SET_BY_REVIEW = "set by the review"
CHECKERS_NOTES = "filled only on checked rows"
# "Nearly all" allows for a few slips of the pen. "Seldom" is a rate against that on the yes rows.
NEARLY_ALL, MOST, SELDOM = 0.97, 0.75, 0.05
# A sign on fewer rows may be luck.
MIN_ROWS = 5
MAX_VERDICTS = 5
SIGNIFICANCE = 0.001


def find_leaks(record: Record, used: list[int], keep: Collection[int]) -> dict[int, str]:
    """Return those of the ``used`` columns that a review or a check wrote, with what shows it."""
    # Copies would make a chance likeness look like a rule.
    rows, typed = record.counted, record.table.typed
    labels, checks = record.labels[rows], record.log.checks()[rows]
    # A column was written with the first labels, or is kept up with the checks. The unchecked rows
    # alone cannot tell, since a good search leaves none that a strong column marks.
    unchecked, leaks = np.isnan(checks), {}
    found = np.where(unchecked & (labels == 1), 1, checks)
    stages = [labels] if unchecked.all() else [labels, found]
    columns = {column: pd.Series(typed[column].values[rows]) for column in used}
    for column in (column for column in used if column not in keep and unchecked.any()):
        codes = levels(columns[column])
        if not typed[column].filled[rows][unchecked].any():
            leaks[column] = CHECKERS_NOTES
        elif any(_is_copy(codes, y == 1) for y in stages):
            leaks[column] = LEAK
        elif _is_status(codes[unchecked], np.isnan(labels[unchecked])):
            leaks[column] = SET_BY_REVIEW
    for y in stages:
        rest = {column: cells for column, cells in columns.items() if column not in leaks}
        leaks |= dict.fromkeys(_leaving_nothing(rest, y, keep), LEAK)
    return leaks


def _leaving_nothing(columns: dict[int, pd.Series], y: np.ndarray, keep: Collection[int]) -> list:
    """Return the columns that mark these yes rows, and no blank ones that look like them."""
    signs, yes, blank = {}, y == 1, np.isnan(y)
    for column in columns.keys() - set(keep):
        if found := [s[blank] for s in _signs(columns[column], yes) if _spares_blanks(s, y)]:
            signs[column] = found
    # A genuine sign of rare positives spares most blanks too, but those it marks look positive.
    score = _likeness((columns[c] for c in columns if signs and c not in signs), yes)[blank]
    return [c for c in signs if not all(_stand_out(score, sign) for sign in signs[c])]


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


def _signs(column: pd.Series, yes: np.ndarray) -> Iterator[np.ndarray]:
    """Yield masks of rows by which the column might mark a yes."""
    if yes.sum() < MIN_ROWS:
        return
    codes = levels(column)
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
        and sign[y == 1].sum() >= MIN_ROWS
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
