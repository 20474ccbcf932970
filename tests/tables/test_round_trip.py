"""What goes in comes out, as other libraries than ours write the one and read the other."""

import csv
from ast import literal_eval
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from openpyxl.utils.escape import unescape
from pyarrow import parquet

from liois.tables.kinds import OPEN_MARK
from liois.tables.reading import read_table
from liois.tables.writing import write_table

N = 30
FORMATS = ["csv", "tsv", "xlsx", "parquet"]
PIECES = [*"ab 0,;\t|\"'\né東", "NA", "<r>x</r>", "&amp;", "1.10", "true", "http://example.org"]


def random_columns(rng):
    """Return columns of every type, each with some empty cells."""
    whole = rng.integers(1, 10**6, N).tolist()
    columns = {
        "version": [f"{1 + i // 20}.{1 + i % 20}" for i in range(N)],
        "power": [f"{i}e-1" for i in range(N)],
        "zip": [f"{n % 1000:05}" for n in whole],
        "text": ["x" + "".join(rng.choice(PIECES, 4)) for _ in whole],
        "markup": ["<r>a</r>"] * N,
        "small": [n % 9 - 4 for n in whole],
        "long": [9 * 10**18 + n for n in whole],
        "real": rng.lognormal(sigma=6, size=N).tolist(),
        "money": [Decimal(n).scaleb(-2) for n in whole],
        "flag": [n % 2 == 0 for n in whole],
        "day": [date(1900, 1, 1), *(date(1900, 3, 1) + timedelta(n % 60_000) for n in whole[1:])],
        "far": [date(1, 1, 1), date(9999, 12, 31)] * (N // 2),
        "moment": [datetime(1900, 1, 1, 8) + timedelta(seconds=4001 * n * (n % 3)) for n in whole],
        "clock": [time(n % 23 + 1, n % 60) for n in whole],
        "took": [timedelta(minutes=n % 5000 + 1) for n in whole],
    }
    return {name: [None if rng.random() < 0.1 else c for c in columns[name]] for name in columns}


def store(path, columns):
    if path.suffix == ".parquet":
        return parquet.write_table(pa.table(columns), path)
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        return book.save(path)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=",\t"[path.suffix == ".tsv"]).writerows(rows)


def load(path):
    if path.suffix == ".parquet":
        return parquet.read_table(path).to_pydict()
    if path.suffix == ".xlsx":
        rows = openpyxl.load_workbook(path).active.values
        rows = [[unescape(c) if isinstance(c, str) else c for c in row] for row in rows]
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            separator = max(",;\t", key=file.readline().count)
            file.seek(0)
            rows = list(csv.reader(file, delimiter=separator))
    return {name: cells for name, *cells in zip(*rows, strict=True)}


def spellings(cell):
    """Return the ways to write a value as text. Text has only the one."""
    if isinstance(cell, timedelta):
        minutes = int(cell.total_seconds()) // 60
        return {f"{minutes // 60}:{minutes % 60:02}:00"}
    if isinstance(cell, date):
        return {str(cell), str(cell).removesuffix(" 00:00:00")}
    if isinstance(cell, float | Decimal):
        return {str(cell), repr(float(cell)), repr(float(cell)).removesuffix(".0")}
    return {"" if cell is None else str(cell)}


def rewritten(source, path):
    with path.open("wb") as file:
        write_table(file, path.suffix[1:], source, pd.DataFrame(index=range(len(source))))
    return load(path)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("written", FORMATS)
@pytest.mark.parametrize("given", [*FORMATS, "frame"])
def test_no_cell_changes(given, written, seed, tmp_path):
    before = random_columns(np.random.default_rng(seed))
    if given == "frame":
        source = pd.DataFrame(before, dtype=object)
    else:
        # A workbook can hold neither as a number.
        before |= {n: [c and str(c) for c in before[n]] for n in ("long", "far") if given == "xlsx"}
        store(source := tmp_path / f"in.{given}", before)
        before = load(source)
    after = rewritten(read_table(source, ["text"]), tmp_path / f"out.{written}")
    assert list(after) == list(before)
    for name in before:
        for old, new in zip(before[name], after[name], strict=True):
            if name == "money" and old and isinstance(old, str) and not isinstance(new, str):
                new = f"{new:.2f}"
            assert spellings(old) & spellings(new), name
            if {given, written}.isdisjoint(["csv", "tsv"]) and name not in ("long", "far"):
                assert isinstance(old, str) == isinstance(new, str), name


NEXT_ROUND = {
    "thousands points": (["1.234", "5"], ["a", "b"], "comma", [1234, 5]),
    "thousands points and a unit": (["1.234 €", "5 €"], ["a", "b"], "comma", [1234, 5]),
    "a mark that another column shows": (["1.234", "5000"], ["0,5", "1"], None, [1234, 5000]),
    "a unit that could be a function": (["-2 kg", "+5 kg"], ["a", "b"], None, [-2, 5]),
    "stored numbers beside text": ([1.234, 5], ["0,5", "1"], None, [1.234, 5]),
    "stored numbers among text": ([2.125, "1.175"], ["0,5", "1"], None, [2.125, 1175]),
    "a stored fraction among text": ([2.5, "1.175"], ["0,5", "1"], None, [2.5, 1175]),
}


@pytest.mark.parametrize("written", FORMATS)
@pytest.mark.parametrize("case", NEXT_ROUND)
def test_what_is_written_is_not_misread_in_the_next_round(case, written, save, tmp_path):
    x, other, decimal, values = NEXT_ROUND[case]
    if isinstance(x[0], str):
        source = save(f"x;other;bug\n{x[0]};{other[0]};yes\n{x[1]};{other[1]};no\n")
    else:
        store(source := tmp_path / "in.xlsx", {"x": x, "other": other, "bug": ["yes", "no"]})
    first = read_table(source, ["bug"], decimal=decimal)
    assert first.typed[0].values.tolist() == values
    rewritten(first, out := tmp_path / f"out.{written}")
    for option in {decimal, None}:
        again = read_table(out, ["bug"], decimal=option).typed[0]
        # A file may lose what settled the mark. Then the user is asked.
        may_ask = option != decimal or written in ("xlsx", "parquet")
        assert list(again.values) == values or (may_ask and again.doubt == OPEN_MARK)


@pytest.mark.parametrize(
    ("written", "alone", "beside_empty"),
    [("xlsx", [1, "NA", 3], ["1", "NA", None]), ("parquet", [1, None, 3], ["1", "NA", None])],
)
def test_na_can_still_be_told_from_an_empty_cell(written, alone, beside_empty, save, tmp_path):
    table = read_table(save("a,b,bug\n1,1,yes\nNA,NA,no\n3,,\n"), ["bug"])
    after = rewritten(table, tmp_path / f"out.{written}")
    assert (list(after["a"]), list(after["b"])) == (alone, beside_empty)


def test_numbers_from_text_are_shown_as_they_were_written(save, tmp_path):
    table = read_table(save("a;b;c;bug\n1,50;2,0;1.234;yes\n3,25;0,125;5;no\n"), ["bug"])
    rewritten(table, tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2][:3]
    assert [cell.value for cell in cells] == [1.5, 2, 1234]
    assert [cell.number_format[:5] for cell in cells] == ["0.00", "0.0##", "#,##0"]


@pytest.mark.parametrize("written", ["xlsx", "parquet"])
def test_an_id_is_text_even_if_a_number_format_would_show_it(written, save, prepare, tmp_path):
    rows = prepare(save("id,x,bug\n1.10,1,yes\n1.11,2,no\n1.20,3,\n"))
    assert list(rewritten(rows.table, tmp_path / f"out.{written}")["id"]) == [
        "1.10",
        "1.11",
        "1.20",
    ]


@pytest.mark.parametrize("written", FORMATS)
def test_old_parquet_times_keep_their_centuries(written, tmp_path):
    times = [datetime(9999, 12, 31), datetime(1, 1, 1)]
    source = pa.table({"until": times, "bug": ["yes", "no"]})
    parquet.write_table(source, tmp_path / "in", use_deprecated_int96_timestamps=True)
    table = read_table(tmp_path / "in", ["bug"])
    after = rewritten(table, tmp_path / f"out.{written}")["until"]
    assert list(map(str, after)) == list(map(str, times))


def test_parquet_lists_and_short_floats_reach_a_workbook_and_the_model(prepare, tmp_path):
    columns = {"tags": [["a"], ["b"]] * 2, "x": np.float32([0.13, 2] * 2), "bug": ["yes", "no"] * 2}
    parquet.write_table(pa.table(columns), tmp_path / "in")
    rows = prepare(tmp_path / "in", keep="tags").rows
    assert rows.read_other(tmp_path / "in").X.equals(rows.X)
    after = rewritten(rows.table, tmp_path / "out.xlsx")
    assert (after["tags"][0], after["x"][0]) == ("['a']", 0.13)


@pytest.mark.parametrize("written", ["csv", "xlsx"])
@pytest.mark.parametrize("given", ["parquet", "frame"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_long_lists_keep_every_number(dtype, given, written, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(2, 1536)).astype(dtype)
    columns = {"vector": list(vectors), "inside": [{"v": row} for row in vectors], "bug": [1, 0]}
    source = pd.DataFrame(columns)
    if given == "parquet":
        store(source := tmp_path / "in.parquet", columns)
    after = rewritten(read_table(source, ["bug"]), tmp_path / f"out.{written}")
    flat = [literal_eval(cell) for cell in after["vector"]]
    nested = [literal_eval(cell)["v"] for cell in after["inside"]]
    assert (np.array([flat, nested], dtype) == vectors).all()


def test_parquet_views_are_read_as_text(tmp_path):
    views = {
        "kind": pa.array(["a", None], "string_view"),
        "raw": pa.array([b"a", b"b"], "binary_view"),
    }
    store(tmp_path / "in.parquet", views | {"bug": pa.array(["yes", "no"], "string_view")})
    table = read_table(tmp_path / "in.parquet", ["bug"])
    assert [each.kind for each in table.typed] == ["categories"] * 3
    after = rewritten(table, tmp_path / "out.parquet")
    assert after == {"kind": ["a", None], "raw": [b"a", b"b"], "bug": ["yes", "no"]}


@pytest.mark.parametrize(
    "far",
    [
        pa.array([0, 2**31 - 1], pa.date32()),
        pa.array([0, -(2**31) + 1], pa.date32()),
        pa.array([0, 2**63 - 1], pa.timestamp("us", "UTC")),
        pa.array([[0], [2**31 - 1]], pa.list_(pa.date32())),
    ],
    ids=["infinity", "minus infinity", "timestamp", "in a list"],
)
def test_a_time_beyond_the_calendar_names_its_column(far, tmp_path):
    store(tmp_path / "in.parquet", {"until": far, "bug": ["yes", "no"]})
    with pytest.raises(ValueError, match="column 'until' has a time outside the years"):
        read_table(tmp_path / "in.parquet", ["bug"])


@pytest.mark.parametrize("seed", range(3))
def test_guarded_cells_and_headers_read_back_however_often_they_are_written(seed, tmp_path):
    rng = np.random.default_rng(seed)
    pieces = ["'", "'", "=", "+", "-", "@", " ", "\t", "ve", "5", "\n"]
    cells = ["+ve", "-ve", "'+ve", "'tis", *("".join(rng.choice(pieces, 4)) for _ in range(200))]
    header = ["=status", "'=status", "two\nlines", "bug"]
    table = read_table(
        pd.DataFrame(dict(zip(header, [cells, "a", "b", "no"], strict=True))), ["bug"]
    )
    for step, ending in enumerate(["csv", "csv", "tsv", "xlsx", "csv", "parquet", "csv"]):
        shown = rewritten(table, path := tmp_path / f"{step}.{ending}")
        table = read_table(path, ["bug"])
        assert (table.header, table.text(0).tolist(), table.notes) == (header, cells, [])
        if ending == "csv":
            assert shown["'=status"][:4] == ["'+ve", "'-ve", "''+ve", "'tis"]


def test_apostrophes_in_a_users_text_file_come_back_in_ours(save, tmp_path):
    cells = ["'=x", "''=x", "'007", "'-3", "'"]
    table = read_table(save("x,bug\n" + "".join(f"{cell},no\n" for cell in cells)), ["bug"])
    assert rewritten(table, tmp_path / "out.csv")["x"] == cells


def test_a_guard_that_another_program_left_in_place_hides_no_name_or_number():
    table = read_table(pd.DataFrame({"'=status": ["'+ve"], "x": ["'-2 kg"]}), ["=status"])
    assert (table.find("=status"), table.cell(0, 0)) == (0, "'+ve")
    assert (table.typed[0].values[0], table.typed[1].values[0]) == ("+ve", -2)
