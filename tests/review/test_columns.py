import numpy as np
import pandas as pd
import pytest

from liois import rank_table
from liois.tables.kinds import OPEN_ORDER

N = 120
RNG = np.random.default_rng(0)
MEASURED = RNG.normal(size=N).round(2).tolist()
SCATTERED = RNG.choice(10**6, N, replace=False)
DAYS = pd.date_range("2024-01-01", periods=4).repeat(N // 4)


@pytest.fixture
def with_columns(save, prepare):
    def run(columns, **options):
        frame = pd.DataFrame({**columns, "x": MEASURED, "bug": ["yes", "no", ""] * (N // 3)})
        return prepare(save(frame.to_csv(index=False)), **options)

    return run


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("path", [f"src/{i}.c" for i in range(N)], "identifier"),
        ("customerId", SCATTERED % 7, "identifier"),
        ("ID_client", SCATTERED, "identifier"),
        ("Account No.", SCATTERED, "identifier"),
        ("Permit #", [*SCATTERED[:-6], *SCATTERED[:6]], "identifier"),
        ("n", RNG.permutation(N) + 1000, "identifier"),
        ("", range(N), "no name"),
        ("day", DAYS.strftime("%d/%m/%Y"), OPEN_ORDER),
        ("z", 5, "constant"),
        ("z", ["A", "a "] * (N // 2), "constant"),
        ("z", "", "empty"),
        ("reviewer", ["p", "q", ""] * (N // 3), "empty on every blank row"),
        ("queue", ["", "", "late"] * (N // 3), "empty on every labeled row"),
        ("dose", MEASURED[:90] + ["<1"] * 30, "mixes numbers and text"),
        ("mass", [f"{i} {'k' * (i % 2)}g" for i in range(N)], "mixes units"),
        ("seat", [f"{i}{'abcdef'[i % 6]}" for i in range(N)], "identifier"),
    ],
)
def test_columns_left_out_are_named_with_the_reason(name, values, reason, with_columns):
    result = with_columns({name: values})
    assert result.left_out == {name: reason}
    assert result.X.shape == (N, 1)


@pytest.mark.parametrize(
    ("name", "values", "categories"),
    [
        ("paid", SCATTERED, None),
        ("salary", np.sort(SCATTERED), None),
        ("wage", 40_000 + SCATTERED % 9_000, None),
        ("files created", SCATTERED % 50, None),
        ("body mass index", MEASURED, None),
        ("probability", MEASURED, None),
        ("week no", SCATTERED % 52, None),
        ("core", ["TRUE", "false"] * (N // 2), None),
        ("children", ["0", "1"] * (N // 2 - 1) + ["2+"] * 2, ("0", "1", "2+")),
        ("tick", ["1", ""] * (N // 2), None),
        ("plan", ["None", "basic", "NA", ""] * (N // 4), ("none", "basic", "")),
    ],
)
def test_columns_that_describe_a_row_are_used(name, values, categories, with_columns):
    column = with_columns({name: values}).X[name]
    assert tuple(column.cat.categories) == categories if categories else column.dtype == float


def test_keep_overrules_the_look_of_an_identifier(with_columns):
    assert with_columns({"id": range(N)}, keep="id").X.id.tolist() == list(range(N))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("day", DAYS),
        ("day", DAYS.strftime("%d.%m.%Y %H:%M")),
        ("day", DAYS.strftime("%b %d, %Y")),
        ("day", DAYS.strftime("%Y/%m/%d")),
        ("day", DAYS.strftime("%Y-%m-%dT01:00:00+01:00")),
        ("Start date", (DAYS - pd.Timestamp("1899-12-30")).days),
        ("createdAt", DAYS.strftime("%Y%m%d")),
    ],
)
def test_dates_in_any_certain_form_are_dates(name, values, with_columns):
    assert with_columns({name: values}).X[name].tolist() == DAYS.tolist()


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%y"])
def test_one_day_after_the_twelfth_settles_the_order(form, with_columns):
    days = DAYS[1:].insert(0, pd.Timestamp("2024-01-13"))
    assert with_columns({"day": days.strftime(form)}).X.day.tolist() == days.tolist()


def test_free_text_reaches_the_model_and_names_do_not(with_columns):
    notes = [f"The Customer rang about order {i}" for i in range(N)]
    result = with_columns({"note": notes, "who": [f"Ann B. Lee{i}" for i in range(N)]})
    assert result.X.note.tolist() == notes
    assert result.left_out == {"who": "identifier"}


def test_keep_makes_short_phrases_text(with_columns):
    titles = [f"broken part x{i}" for i in range(N)]
    assert with_columns({"title": titles}, keep="title").X.title.tolist() == titles


def test_a_word_among_numbers_is_shown_to_its_owner(with_columns):
    with pytest.raises(ValueError, match="row 7: column 'z' has 'about 3' .* --drop"):
        with_columns({"z": [*MEASURED[:5], "about 3", *MEASURED[6:]]})


def test_a_table_with_nothing_to_learn_from_says_why(save, prepare):
    with pytest.raises(ValueError, match=r"no column to learn from \('id': identifier\)"):
        prepare(save("id,bug\n1,yes\n2,no\n"))


def test_row_numbers_with_gaps_in_a_file_sorted_by_label_are_left_out(save, prepare):
    frame = pd.DataFrame({"X": np.sort(SCATTERED), "x2": MEASURED, "bug": ["yes", "no", ""] * 40})
    frame["bug"] = np.sort(frame.bug)
    assert prepare(save(frame.to_csv(index=False))).left_out == {"X": "identifier"}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("risk_rank", np.arange(N) * 37),
        ("earlier tool", np.arange(N) + 1),
        ("earlier tool", np.arange(N) // 2 * 2 + 1),
        ("earlier tool", (np.arange(N) // 2 * 2 + 1.5)[::-1]),
    ],
)
def test_a_rank_that_the_rows_are_sorted_by_is_left_out(name, values, with_columns):
    assert list(with_columns({name: values}).left_out) == [name]
    assert name in with_columns({name: values}, keep=name).X


def test_two_currencies_are_not_one_number(with_columns):
    prices = [f"{'$¥'[i % 2]}{i + 10}" for i in range(N)]
    assert with_columns({"price": prices}).left_out == {"price": "mixes units"}


def test_a_dash_in_the_accounting_format_is_zero(with_columns):
    cells = [" $-   ", " $(2.50)", *(f" ${i:,}.00 " for i in range(990, 988 + N))]
    assert with_columns({"sum": cells}).X["sum"].tolist() == [0, -2.5, *range(990, 988 + N)]


def test_codes_with_leading_zeros_are_categories(with_columns):
    column = with_columns({"zip": ["02139", "00501", "10001", "10001"] * (N // 4)}).X.zip
    assert column.cat.categories.tolist() == ["02139", "00501", "10001"]


def test_a_yes_or_no_about_an_id_is_used(with_columns):
    assert with_columns({"has_id": ["yes", "no"] * (N // 2)}).left_out == {}


@pytest.mark.parametrize("id", [None, "name"])
def test_a_constant_never_names_rows(id, save, prepare):
    rows = "".join(f"Acme,{i % 3},case {i},{i % 7},yes\n" for i in range(N))
    assert prepare(save("name,shop_id,name,x,bug\n" + rows), id=id).rows.id_column == 2
    assert prepare(save("name,shop_id,who,x,bug\n" + rows), id="name").rows.id_column is None


def test_a_column_left_out_as_unclear_names_its_cell_and_the_way_out(with_columns):
    notes = with_columns({"day": DAYS.strftime("%d/%m/%Y")}).notes
    assert "row 2: column 'day' has '01/01/2024'" in notes and "as 2024-01-31" in notes


def test_the_id_that_repeats_says_which_rows_are_one_case(with_columns):
    ids = {"row_id": range(N), "customer_id": np.arange(N) // 6, "shop_id": np.arange(N) % 4}
    rows = with_columns(ids).rows
    assert (rows.id_column, rows.group, list(rows.X)) == (0, 1, ["x"])
    assert rows.groups.tolist() == ids["customer_id"].tolist()
    assert with_columns(ids, keep="customer_id").rows.groups is None


def test_a_named_group_is_no_feature_and_a_row_without_one_is_its_own_case(with_columns):
    rows = with_columns({"family": ["a", "", "b", "", "a "] * (N // 5)}, group="family").rows
    assert rows.groups[:6].tolist() == [0, 1, 2, 3, 0, 0] and list(rows.X) == ["x"]


def test_of_two_columns_with_one_name_each_is_listed_once(claims, quick):
    table = claims()[0]
    for place, used in {0: "amount (2)", 6: "amount"}.items():
        both = table.copy()
        both.insert(place, "amount", np.nan, allow_duplicates=True)
        summary = rank_table(both, "fraud").summary
        (empty,) = (name for name, why in summary["columns_left_out"].items() if why == "empty")
        named = {*summary["importance"], *summary["columns_used"]["numbers"]}
        assert used in named and empty not in named
