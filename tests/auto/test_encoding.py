import datetime
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

from liois import AutoLIoISClassifier
from liois.auto.encoding import Encoder

ROWS = 600
FILLER = ["the", "a", "of", "we", "it", "was", "on", "at", "by", "then", "very", "quite"]


def encode(table, new=None):
    return Encoder(table, np.arange(len(table)), 0).transform(table if new is None else new)


def planted(kind, rng):
    """Return a column of this kind, and the classes that it decides."""
    truth = rng.random(ROWS) < 0.3
    columns = {
        "category": np.where(truth, "north", rng.choice(["south", "east", None], ROWS)),
        "many levels": [f"shop {n}" for n in rng.integers(0, 20, ROWS) + 20 * truth],
        "boolean": pd.array(np.where(rng.random(ROWS) < 0.05, None, truth), "boolean"),
        "weekend": pd.Timestamp("2024-01-01")
        + pd.to_timedelta(7 * rng.integers(0, 99, ROWS) + np.where(truth, 5, 1), "D"),
        "text": [" ".join([*rng.choice(FILLER, 6), "refund" if t else "thanks"]) for t in truth],
        "empty cell": np.where(truth, np.nan, rng.normal(size=ROWS)),
    }
    return columns[kind], truth


@pytest.mark.parametrize(
    "kind", ["category", "many levels", "boolean", "weekend", "text", "empty cell"]
)
def test_each_kind_of_column_is_learned(kind):
    rng = np.random.default_rng(100)
    column, truth = planted(kind, rng)
    table = pd.DataFrame({"noise": rng.normal(size=ROWS), "cause": column})
    y = np.where(np.arange(400) < 250, truth[:400], np.nan)
    model = pickle.loads(pickle.dumps(AutoLIoISClassifier(random_state=0).fit(table[:400], y)))
    assert roc_auc_score(truth[400:], model.decision_function(table[400:])) > 0.95


def test_a_wide_sparse_matrix_is_learned_without_being_filled_in():
    rng = np.random.default_rng(100)
    truth = rng.random(ROWS) < 0.3
    noise = sparse.random_array((ROWS, 100_000), density=1e-4, random_state=rng)
    X = sparse.hstack([noise, sparse.csr_array(1.0 * truth[:, None])], format="csr")
    assert Encoder(X, np.arange(ROWS), 0).transform(X).unit.shape[1] <= 40
    model = AutoLIoISClassifier(random_state=0).fit(X, np.where(np.arange(ROWS) < 200, truth, None))
    assert roc_auc_score(truth[200:], model.decision_function(X[200:])) > 0.95


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([1, None, 2.5], "numbers"),
        (["1", "2.5", None], "numbers"),
        ([True, None, False], "numbers"),
        ([None, None], "numbers"),
        (["2024-01-31", None, "2024-02-01 10:00"], "dates"),
        ([datetime.date(2024, 1, 31), None], "dates"),
        (pd.date_range("2024", periods=3, tz="Asia/Tokyo"), "dates"),
        (pd.period_range("2024", periods=3, freq="M"), "dates"),
        (pd.to_timedelta([1, None], "h"), "numbers"),
        (pd.Categorical([1, 2, 3]), "categories"),
        (["a", 1, None], "categories"),
        (["no internet service", "by fibre optic"] * 50, "categories"),
        ([f"this is review number {n}" for n in range(50)], "text"),
    ],
)
def test_a_column_is_recognised_and_encoded(cells, kind):
    table = pd.DataFrame({"column": cells})
    assert [each.kind for each in Encoder(table, np.arange(len(table)), 0).types] == [kind]
    assert np.isfinite(encode(table).standard).all()


def test_a_table_of_numbers_equals_its_array():
    X = np.random.default_rng(0).lognormal(size=(50, 3))
    assert encode(pd.DataFrame(X)).unit == pytest.approx(encode(X).unit)


def test_levels_do_not_depend_on_spelling_or_on_an_empty_cell_making_them_floats():
    levels = np.random.default_rng(0).integers(0, 3, 50)
    named = [pd.DataFrame({"c": np.array(list(names))[levels]}) for names in ("abc", "zéa")]
    assert (encode(named[0]).unit == encode(named[1]).unit).all()
    table = pd.DataFrame({"c": pd.Categorical(levels)})
    later = encode(table, pd.DataFrame({"c": [*levels, np.nan, 7]})).unit
    assert (later[:50] == encode(table).unit).all() and not later[50:].any()


def test_a_cell_that_cannot_be_a_number_is_named():
    table = pd.DataFrame({"amount": [1.0, 2.0, 3.0]})
    for cell, cause in [("lots", "must hold numbers"), (np.inf, "infinity")]:
        with pytest.raises(ValueError, match=f"'amount'.*{cause}"):
            encode(table, pd.DataFrame({"amount": [cell]}))


def test_a_column_of_lists_is_named_and_used():
    table = pd.DataFrame({"tags": [["a", "b"], ["c"], None, np.array([1, 2])] * 5})
    with pytest.warns(UserWarning, match="'tags' of X holds lists"):
        assert len(np.unique(encode(table).unit, axis=0)) == 4


@pytest.mark.parametrize(
    "words",
    [
        "返金 確認 お客様 から 電話 が あり 注文 を しました",
        "退款 感谢 客户 今天 打来 电话 询问 订单 的 情况",
        "คืนเงิน ขอบคุณ ลูกค้า โทร มา ถาม เรื่อง สินค้า วัน นี้",
        "वापसी_ धन्यवाद_ ग्राहक_ ने_ आज_ फ़ोन_ किया_ और_ पूछा_ था_",
    ],
    ids=["Japanese", "Chinese", "Thai", "Hindi"],
)
def test_text_in_any_script_is_text(words, prepare):
    rng = np.random.default_rng(100)
    yes, no, *filler = (word.replace("_", " ") for word in words.split())
    truth = rng.random(200) < 0.3
    notes = ["".join(rng.permutation([*rng.choice(filler, 7), yes if t else no])) for t in truth]
    X = prepare(
        pd.DataFrame({"note": notes, "bug": np.where(truth & (rng.random(200) < 0.5), "yes", "")})
    ).X
    terms = encode(X).terms.toarray() > 0
    assert (terms == truth[:, None]).all(axis=0).any()


def test_a_table_of_strings_is_encoded_as_the_command_would(save, prepare):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "amount": [f"{n:,.2f} €" for n in rng.lognormal(7, 1, 60)],
            "day": pd.date_range("2024", periods=60, freq="5D").strftime("%d/%b/%Y"),
            "note": [" ".join(rng.choice(FILLER, 6)) for _ in range(60)],
            "town": rng.choice(["Oslo", "oslo ", "Bern", "NA", ""], 60),
            "zip": rng.choice(["02139", "10001", "00501"], 60),
        }
    )
    X = prepare(save(table.assign(bug=["yes", "no", ""] * 20).to_csv(index=False))).X
    assert [dtype.kind for dtype in X.dtypes[:2]] == ["f", "M"]
    assert (encode(table).unit == encode(X).unit).all()


@pytest.mark.parametrize("form", [list, np.array])
def test_a_column_of_equally_long_lists_is_named(form, base_case):
    X, y, _ = base_case(blanks=40)
    table = pd.DataFrame({"x": X[:, 0], "vector": [form(row) for row in X]})
    with pytest.warns(UserWarning, match="Column 'vector' of X holds lists"):
        model = AutoLIoISClassifier(random_state=0).fit(table, y)
    assert len(set(model.cases_)) == len(table)


def test_a_renamed_category_is_named_and_ordinary_new_ones_are_not(base_case):
    X, y, truth = base_case(blanks=100)
    shops = [f"shop{n}" for n in np.random.default_rng(0).integers(500, size=400)]
    table = pd.DataFrame({"x": X[:, 0], "region": np.where(truth, "north", "south")})
    model = AutoLIoISClassifier(random_state=0).fit(table.assign(shop=shops[:200]), y)
    later = table.assign(shop=shops[200:])
    with warnings.catch_warnings(action="error"):
        model.predict_proba(later)
        model.predict_proba(later.replace({"north": " North", "south": None}))
    with pytest.warns(UserWarning, match=f"'region' .* such as 'n', on {truth.sum()} of 200 rows"):
        model.predict_proba(later.replace("north", "N"))
