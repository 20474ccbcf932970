import numpy as np
import pytest
from numpy.testing import assert_array_equal

from liois.tables.kinds import OPEN_MARK, type_columns
from liois.tables.spelling import TEXT


def read(*cells, mark=None):
    return type_columns(["x"], [np.array(cells, TEXT)], decimal=mark)[0]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (" 12 ", 12),
        ("+1.5", 1.5),
        (".5", 0.5),
        ("0,125", 0.125),
        ("1.5E-3", 0.0015),
        ("1,5e3", 1500),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1,234,567", 1234567),
        ("12,34,567", 1234567),
        ("1'234.5", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("\u22123", -3),
        ("3-", -3),
        ("(3.5)", -3.5),
        ("-$3.50", -3.5),
        ("3,50 €", 3.5),
        ("12.5 %", 0.125),
        ("１２", 12),
        ("TRUE", 1),
        ("36:00:00", 1.5),
        ("1 day, 6:00:00", 1.25),
        ("-1 days +18:00:00", -0.25),
        ("-06:00:00.000", -0.25),
    ],
)
@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("neighbour", ["7", "n/a"], ids=["plain column", "untidy column"])
def test_a_clear_number_reads_the_same_under_either_mark(cell, value, mark, neighbour):
    assert read(cell, neighbour, mark=mark).values[0] == value


@pytest.mark.parametrize(
    "cell", ["2024_01", "1.2.3", "1,23,4", "2024-01-31", "3 cats", "0x1f", "1:30"]
)
def test_codes_are_not_numbers(cell):
    assert read(cell, "1").kind == "categories"


@pytest.mark.parametrize("cell", ["", " ", "NA", "NaN", "null", "-", "?", "#N/A", "#VALUE!"])
def test_placeholders_are_empty(cell):
    assert read(cell, "1").filled.tolist() == [False, True]


@pytest.mark.parametrize(
    "form", ["{} kg", "{}ms", "{} °C", "{} m²", "{} km/h", "{} USD", "EUR {}", "R$ {}"]
)
def test_a_unit_shared_by_the_whole_column_is_set_aside(form):
    numbers = read(form.format("1.234,5"), "n/a", form.format("-3"))
    assert_array_equal(numbers.values, [1234.5, np.nan, -3])


@pytest.mark.parametrize("cells", [("1 kg", "900 g"), ("1.txt", "2.txt"), ("room 1", "room 2")])
def test_several_units_and_numbered_names_are_text(cells):
    assert read(*cells).kind == "categories"


@pytest.mark.parametrize("form", ["{} {}", "{}{}", "${} {}."])
def test_debits_and_credits_are_signed(form):
    cells = form.format("1,205.00", "DR"), form.format("7.50", "Cr"), "0.00", "n/a"
    assert_array_equal(read(*cells).values, [-1205, 7.5, 0, np.nan])


def test_a_debit_alone_is_read_as_its_column_was():
    learned = read("5.00 DR", "6.00 CR")
    (alone,) = type_columns(["x"], [np.array(["7.00 DR"], TEXT)], like=[learned])
    assert alone.values.tolist() == [-7]


def test_one_side_alone_gives_no_sign():
    assert read("2dr", "4dr").values.tolist() == [2, 4]
    assert read(*(f"{amount}.00" for amount in range(1, 20)), "5.00 CR").doubt


def test_an_exponent_is_not_a_unit():
    assert_array_equal(read("1E2", "5E2", "n/a").values, [100, 500, np.nan])


def test_three_digits_after_a_mark_have_two_readings():
    assert read("1,234", "5").doubt == OPEN_MARK
    assert_array_equal(read("1,234", "5", mark=".").values, [1234, 5])
    assert_array_equal(read("1,234", "5", mark=",").values, [1.234, 5])


def test_both_routes_keep_every_digit():
    values = np.random.default_rng(0).lognormal(sigma=20, size=200)
    cells = [repr(value) for value in values.tolist()]
    assert_array_equal(read(*cells).values, values)
    assert_array_equal(read(*cells, "n/a").values[:-1], values)
