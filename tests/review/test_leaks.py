import numpy as np
import pandas as pd
import pytest

from liois.datasets import BUNDLED_BENCHMARKS
from liois.example import example_table
from liois.experiments import split
from liois.review.inputs.columns import UNDECLARED_CHECKS
from liois.review.inputs.leaks import CHECKERS_NOTES, LEAK, SET_BY_REVIEW

RNG = np.random.default_rng(0)
LABEL = RNG.permutation(np.repeat(["yes", "no", ""], [40, 80, 180]))
YES, NO, BLANK = (kind == LABEL for kind in ("yes", "no", ""))
TRUTH = YES | (BLANK & (RNG.random(300) < 0.3))
NOISE, DICE = RNG.normal(size=300).round(3), RNG.random(300)
PROSE = [f"the caller wrote about order number {number}" for number in range(300)]
TABLE = pd.DataFrame({"size": RNG.normal(size=300).round(3), "bug": LABEL})

LEAKS = {
    "a copy": 1 * YES,
    "a copy, reversed": np.where(YES, "bad", "good"),
    "a copy with slips": 1 * (YES ^ (np.arange(300) % 100 == 0)),
    "a status": np.select([YES, NO], ["confirmed", "cleared"], "open"),
    "a refund that others got too": 1 * (np.where(YES, 0.85, 0.02) > DICE),
    "several verdicts": np.where(YES, np.where(DICE < 0.5, "theft", "forgery"), "nothing"),
    "a refund on most yes rows": np.where(YES & (DICE < 0.7), NOISE + 10, 0),
    "a later score": NOISE + 10 * YES,
    "a word in a note": np.char.add(PROSE, np.where(YES, " confirmed", "")),
}
SET = {
    "a loose status": np.select([BLANK, YES | (DICE < 0.2)], ["open", "escalated"], "closed"),
    "opened": 1 * ~BLANK,
    "minutes spent": np.where(BLANK, 0, (DICE * 20).astype(int)),
}
STRONG = {
    "the true class": 1 * TRUTH,
    "a perfect measure": NOISE + 10 * TRUTH,
    "a perfect word": np.char.add(PROSE, np.where(TRUTH, " crash", "")),
    "the score that picked the rows": NOISE + 10 * ~BLANK + TRUTH,
}


@pytest.mark.parametrize("kind", LEAKS | SET)
def test_a_column_that_gives_the_label_away_is_left_out_unless_kept(kind, prepare):
    table = TABLE.assign(other=(LEAKS | SET)[kind])
    assert prepare(table).left_out == {"other": LEAK if kind in LEAKS else SET_BY_REVIEW}
    assert "other" in prepare(table, keep="other").X


@pytest.mark.parametrize("kind", STRONG)
def test_a_column_that_is_only_strong_stays(kind, prepare):
    assert prepare(TABLE.assign(other=STRONG[kind])).left_out == {}


@pytest.mark.parametrize("kept", [~BLANK, ~NO])
def test_a_copy_is_found_without_blanks_or_without_noes(kept, prepare):
    assert prepare(TABLE.assign(other=1 * YES)[kept]).left_out == {"other": LEAK}


@pytest.mark.parametrize("name", BUNDLED_BENCHMARKS)
def test_no_benchmark_loses_a_column(name, prepare):
    data = split(name, 0)
    table = pd.DataFrame(data.X[:, :30]).assign(bug=data.observed)
    assert set(prepare(table).left_out.values()) <= {"constant"}


def test_a_genuine_sign_of_rare_positives_stays_though_few_blanks_have_it(prepare):
    rng = np.random.default_rng(100)
    truth = np.r_[np.arange(200) < 100, rng.random(2000) < 0.02]
    table = pd.DataFrame(
        {"size": rng.normal(1.5 * truth), "sign": 1 * truth * (rng.random(2200) < 0.9)}
    )
    assert prepare(table.assign(bug=np.where(table.index < 200, truth, np.nan))).left_out == {}


def test_columns_that_the_checks_wrote_are_left_out(prepare):
    checked = ~YES & (DICE < 0.5)
    table = TABLE.assign(
        check=np.where(checked, np.where(TRUTH, "yes", "no"), ""),
        checker=np.where(checked, "north office", ""),
        updated=1 * (YES | (checked & TRUTH)),
    )
    left_out = prepare(table, verified="check").left_out
    assert left_out == {"checker": CHECKERS_NOTES, "updated": LEAK}


@pytest.mark.parametrize("kind", ["a refund on most yes rows", "a later score", "a word in a note"])
@pytest.mark.parametrize("kept_up", [False, True])
def test_a_leak_stays_out_after_checks(kind, kept_up, prepare):
    checked = ~YES & (np.arange(300) % 2 == 0)
    marked = YES | (checked & TRUTH & kept_up)
    column = {
        "a refund on most yes rows": np.where(marked & (DICE < 0.7), NOISE + 10, 0),
        "a later score": NOISE + 10 * marked,
        "a word in a note": np.char.add(PROSE, np.where(marked, " confirmed", "")),
    }[kind]
    table = TABLE.assign(other=column, check=np.where(checked, np.where(TRUTH, "yes", "no"), ""))
    assert prepare(table, verified="check").left_out == {"other": LEAK}


def test_the_best_columns_stay_once_a_search_has_used_them_up(prepare):
    rng, rows = np.random.default_rng(100), np.arange(1500)
    X, truth = rng.normal(size=(1500, 2)) + 3 * (rows < 100)[:, None], rows < 100
    notes = [f"a paper on {'mice' if row < 30 else 'men'} and number {row}" for row in rows]
    table = pd.DataFrame(X, columns=["a", "b"]).assign(note=notes, bug=np.where(rows < 5, "y", ""))
    checked = (rows >= 5) & (X.sum(axis=1) > 1.2)
    table["check"] = np.where(checked, np.where(truth, "y", "n"), "")
    assert prepare(table, verified="check").left_out == {}


def test_a_word_that_three_known_papers_share_is_no_leak(prepare):
    notes = [f"a paper on {'voles' if row < 3 else 'men'} and number {row}" for row in range(500)]
    table = pd.DataFrame({"note": notes, "bug": np.where(np.arange(500) < 5, "yes", "")})
    assert prepare(table).left_out == {}


def test_checks_typed_into_a_ranked_table_are_no_feature_if_the_flag_is_forgotten(prepare):
    table = TABLE.assign(check=np.where(DICE < 0.1, np.where(TRUTH, "Yes", "no"), ""))
    assert "check" in prepare(table).X
    assert (
        prepare(table.assign(probability=0.5, suspect_rank=1)).left_out["check"]
        == UNDECLARED_CHECKS
    )


@pytest.mark.parametrize("seed", range(4))
def test_copies_of_the_labeled_rows_make_no_column_a_leak(seed, prepare):
    table = example_table().sample(300, random_state=seed).rename(columns={"buggy": "bug"})
    twice = pd.concat([table, table[table.bug.notna()]], ignore_index=True)
    assert prepare(twice).left_out == prepare(table).left_out == {"file": "identifier"}


def test_text_on_a_rare_topic_stays_though_no_other_column_vouches_for_it(prepare):
    rows = np.arange(2000)
    notes = [f"a paper on {'mice' if row < 60 else 'men'} and number {row}" for row in rows]
    assert (
        prepare(pd.DataFrame({"note": notes, "bug": np.where(rows < 40, "yes", "")})).left_out == {}
    )
