import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        ("a,bug\n1.234,yes\n5,no", ".", 1.234),
        ("a,b,bug\n1.234,0.5,yes\n5,1,no", None, 1.234),
        ("a;bug\n1.234;yes\n0.5;no", None, 1.234),
        ("a;bug\n1.234;yes\n0,5;no", None, 1234),
        ("a;b;bug\n1.234;0,5;yes\n5;1;no", None, 1234),
        ("a;b;bug\n1.234;0,5;yes\n0.5;1;no", None, 1.234),
        ("a;bug\n1,234;yes\n5;no", ",", 1.234),
        ("a;bug\n1,234;yes\n5;no", ".", 1234),
    ],
)
def test_the_decimal_mark_comes_from_the_column_then_the_table(text, decimal, value, save, prepare):
    assert prepare(save(text), decimal).X.a[0] == value


@pytest.mark.parametrize(
    "text",
    [
        "a;bug\n1.234;yes\n5;no",
        "a,bug\n1.234,yes\n5,no",
        'a,bug\n"1,234",yes\n5,no',
        "a\tb\tc\tbug\n1.234\t0.5\t0,5\tyes\n5\t1\t1\tno",
    ],
)
def test_a_mark_that_nothing_settles_is_asked_for(text, save, prepare):
    with pytest.raises(ValueError, match="row 2: column 'a' has '1.234'.*--decimal"):
        prepare(save(text))


def test_infinite_values_become_empty_with_a_note(save, prepare):
    result = prepare(save("a,bug\n1,yes\n-inf,no\n2,\n1e999,\n"))
    assert_array_equal(result.X.a, [1, np.nan, 2, np.nan])
    assert "in 'a': 2, first in row 3" in result.notes


@pytest.fixture
def encode_other(save, prepare):
    rows = prepare(save("kind,n_lines,bug\np,1,yes\nq,2,no\np,3,\nq,4,\n")).rows
    return lambda text: rows.read_other(save(text, "other.csv"))


def test_a_second_table_is_matched_by_name(encode_other):
    other = encode_other("Title\nN Lines;extra;KIND\n7,5;x;Q\n;y;new\n")
    assert list(other.X) == ["kind", "n_lines"]
    assert other.X.kind.cat.codes.tolist() == [1, -1]
    assert_array_equal(other.X.n_lines, [7.5, np.nan])
    assert "in 'KIND': 1, first in row 4" in other.notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "lacks columns that the model uses: kind, n_lines"),
        ("kind,n_lines\np,1\nq,many\n", "row 3: column 'n_lines' has 'many'"),
        ("kind,n_lines\np,\nq,2k\n", "row 3: .* '2k', but the model learned .* as plain numbers"),
    ],
)
def test_a_second_table_that_does_not_fit_says_why(text, message, encode_other):
    with pytest.raises(ValueError, match=message):
        encode_other(text)


def test_a_second_table_must_be_in_the_same_unit(save, prepare):
    rows = prepare(save("mass,bug\n1 kg,yes\n2 kg,no\n")).rows

    def encode(cell):
        return rows.read_other(save(f"mass\n{cell}\n", "other.csv")).X.mass.item()

    assert encode("3 KG") == encode("3") == 3
    with pytest.raises(ValueError, match="'3 g', but the model learned that column in kg"):
        encode("3 g")


def test_a_dataframes_types_say_what_its_columns_mean(prepare):
    days = pd.to_datetime(["2024-01-31 01:00+01:00", "2024-02-01 01:00+01:00", None] * 2)
    frame = pd.DataFrame(
        {
            "code": pd.Categorical([7, 8, 7] * 2),
            "day": days,
            "flag": pd.array([True, None, False] * 2),
            "wait": pd.to_timedelta([12, 36, None] * 2, unit="h"),
            "bug": [True, False, None] * 2,
        }
    )
    X = prepare(frame).X[:3]
    assert X.code.cat.codes.tolist() == [0, 1, 0]
    assert X.day.tolist() == [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01"), pd.NaT]
    assert_array_equal(X[["flag", "wait"]], [[1, 0.5], [np.nan, 1.5], [0, np.nan]])


def test_spaces_around_free_text_do_not_reach_the_model(save, prepare):
    notes = [f"the parcel with the number {number} came a day late" for number in range(60)]
    table = pd.DataFrame({"note": notes, "bug": ["yes", "no"] * 30})
    padded = table.assign(note="  " + table.note + " ")
    assert prepare(save(padded.to_csv(index=False))).X.note.tolist() == notes
