import csv
import errno
import tempfile
from datetime import date, datetime
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

from liois.review.job.columns import named_for
from liois.tables.destinations import check_destinations, whole_or_nothing
from liois.tables.formulas import keep_as_text
from liois.tables.reading import read_table
from liois.tables.writing import check_room, output_format, write_table

RESULTS = pd.DataFrame({"probability": [0.25, 1], "suspect_rank": pd.array([None, 1], "Int64")})


@pytest.mark.parametrize(
    "cell", ["=1+1", "=5", " =A1", "+A1", "-2+3", "@SUM(A1)", "\t=A1", "- see notes", "+44 20 7946"]
)
def test_formulas_stay_text(cell):
    assert keep_as_text(cell) == f"'{cell}"


@pytest.mark.parametrize(
    "cell", ["-3", "+1.5", "-1,5", "-1e-3", "-5%", "-$3", "-", "", "a@b", "007"]
)
def test_other_cells_are_untouched(cell):
    assert keep_as_text(cell) == cell


@pytest.fixture
def rewrite(save, tmp_path):
    def run(content):
        path = tmp_path / "out.csv"
        table = read_table(save(content), ["bug"])
        added = named_for(table, RESULTS)
        with whole_or_nothing(path) as file:
            write_table(file, "csv", table, added)
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file))

    return run


def test_rows_come_back_as_they_were_written(rewrite):
    assert rewrite('=id,x ,bug\n007,"-1,50",Yes \n"a ""b""\r\nc",=x, NO\n') == [
        ["'=id", "x ", "bug", "probability", "suspect_rank"],
        ["007", "-1,50", "Yes ", "0.250000", ""],
        ['a "b"\r\nc', "'=x", " NO", "1.000000", "1"],
    ]


@pytest.mark.parametrize(
    ("given", "name", "line"),
    [
        ("x;bug\n1,5;yes\n2;no\n", "out.csv", "1,5;yes;0,250000;"),
        ("x;bug\n1;yes\n2;no\n", "out.csv", "1;yes;0,250000;"),
        ("x;bug\n1.5;yes\n2;no\n", "out.csv", "1.5;yes;0.250000;"),
        ("x;bug\n1,5;yes\n2;no\n", "out.tsv", "1,5\tyes\t0,250000\t"),
        ("x|bug\n1.5|yes\n2|no\n", "out.csv", "1.5|yes|0.250000|"),
        ("x\tbug\n1.5\tyes\n2\tno\n", "out.csv", "1.5,yes,0.250000,"),
    ],
)
def test_a_text_file_keeps_its_separator_and_decimal_mark(given, name, line, save, write_as):
    assert write_as(name, save(given)).read_text().splitlines()[1] == line


def test_a_column_already_called_probability_is_kept(rewrite):
    header, first, _ = rewrite("probability,bug\n0.9,yes\n0.1,no\n")
    assert header == ["probability", "bug", "probability_2", "suspect_rank"]
    assert first[0] == "0.9"


@pytest.mark.parametrize(
    ("cell", "encoding", "mark"),
    [("é", "cp1252", "\ufeff"), ("é", "utf-8", ""), ("e", "utf-8-sig", "")],
)
def test_accents_from_excel_go_back_with_a_byte_order_mark(cell, encoding, mark, rewrite):
    header, first, _ = rewrite(f"x,bug\n{cell},yes\nb,no\n".encode(encoding))
    assert (header[0], first[0]) == (f"{mark}x", cell)


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), ValueError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(failure, raised, save, tmp_path):
    path = save("old")
    with pytest.raises(raised), whole_or_nothing(path) as scratch:
        scratch.write(b"half")
        raise failure
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_replacing_a_private_file_keeps_it_private(save):
    path = save("old")
    path.chmod(0o600)
    with whole_or_nothing(path) as scratch:
        scratch.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_the_input_is_recognised_under_any_name(save, tmp_path):
    source = save("x")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    for name in "soft.csv", "hard.csv", f"../{tmp_path.name}/{source.name}":
        with pytest.raises(ValueError, match="is an input table"):
            check_destinations([tmp_path / name], [source])


@pytest.mark.parametrize(
    ("names", "message"),
    [(["."], "a folder"), (["none/out.csv"], "does not exist"), (["a", "a"], "two outputs")],
)
def test_impossible_destinations_are_refused(names, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        check_destinations([tmp_path / name for name in names], [])


AWKWARD = (
    "zip,=name,x,day,long,bug\n"
    "02139,=1+1,-1.5,2024-01-31,12345678901234567,yes\n"
    "10001,http://example.org,,2024-02-01,2,\n"
)


@pytest.fixture
def write_as(save, tmp_path):
    def run(name, source=None):
        table = read_table(save(AWKWARD) if source is None else source, ["bug"])
        check_room(path := tmp_path / name, table)
        added = named_for(table, RESULTS)
        with whole_or_nothing(path) as file:
            write_table(file, output_format(path), table, added)
        return path

    return run


def test_a_workbook_has_typed_cells_no_formula_a_frozen_header_and_filters(write_as):
    sheet = load_workbook(write_as("out.XLSX")).active
    assert list(sheet.values) == [
        ("zip", "=name", "x", "day", "long", "bug", "probability", "suspect_rank"),
        ("02139", "=1+1", -1.5, datetime(2024, 1, 31), "12345678901234567", "yes", 0.25, None),
        ("10001", "http://example.org", None, datetime(2024, 2, 1), "2", None, 1, 1),
    ]
    assert not any(cell.data_type == "f" or cell.hyperlink for row in sheet for cell in row)
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:H3")


def test_parquet_has_typed_columns_and_text_as_it_was(write_as):
    first = pd.read_parquet(write_as("out.parquet")).iloc[0].tolist()
    assert first[:-1] == [
        *("02139", "=1+1", -1.5, datetime(2024, 1, 31), "12345678901234567", "yes", 0.25)
    ]


@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.txt", ","), ("a", ",")])
def test_text_files_have_the_separator_that_their_name_says(name, separator, write_as):
    assert write_as(name).read_text().split(separator)[:3] == ["zip", "'=name", "x"]


@pytest.mark.parametrize("name", ["a.html", "a.xls", "a.json", "a.csv.gz", "a.ODS"])
def test_other_formats_are_refused_by_name(name):
    with pytest.raises(ValueError, match=f"cannot write {Path(name).suffix.lower()} files"):
        output_format(Path(name))


def test_a_cell_too_long_for_a_worksheet_is_refused_and_not_cut(write_as):
    with pytest.raises(ValueError, match="row 1: column 'note' .* longer than a worksheet's cell"):
        write_as("out.xlsx", pd.DataFrame({"note": ["a", "b" * 40_000], "bug": ["yes", "no"]}))


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_dataframes_index_and_odd_columns_are_written(name, write_as):
    day = pd.to_datetime(["2024-01-31 08:00", None], utc=True)
    frame = pd.DataFrame({"mixed": [1, "a"], "day": day, "bug": [True, None]})
    table = read_table(write_as(name, frame.set_axis(pd.Index(["p", "q"], name="case"))), ["bug"])
    assert table.names == ["case", "mixed", "day", "bug", "probability", "suspect_rank"]
    assert [table.text(column).tolist() for column in (0, 1)] == [["p", "q"], ["1", "a"]]
    assert table.cell(0, 2).startswith("2024-01-31 08:00:00")


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_column_that_the_format_has_no_type_for_keeps_its_values(name, write_as):
    columns = {
        "sparse": (pd.arrays.SparseArray([0, 3]), ["0", "3"]),
        "bins": (pd.cut([1, 7], [0, 5, 9]), ["(0, 5]", "(5, 9]"]),
        "huge": ([2**70, 1], [str(2**70), "1"]),
        "complex": ([1j, 2j], ["1j", "2j"]),
        "ragged": ([[1, "a"], None], ["[1, 'a']", ""]),
        "loose": ([date(2024, 1, 31), 5], ["2024-01-31", "5"]),
        "bug": (["yes", "no"], ["yes", "no"]),
    }
    frame = pd.DataFrame({name: values for name, (values, _) in columns.items()})
    table = read_table(write_as(name, frame), ["bug"])
    assert [table.text(i).tolist() for i in range(7)] == [text for _, text in columns.values()]


@pytest.mark.parametrize("room", [1_000, 30_000])
def test_a_full_disk_under_a_workbook_gives_one_message_and_leaves_nothing(
    room, tmp_path, monkeypatch
):
    resource = pytest.importorskip("resource")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    frame = pd.DataFrame({"bug": ["yes", "no"] * (room // 100)})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with (
            pytest.raises(ValueError, match="cannot write .*out.xlsx: File too large"),
            whole_or_nothing(tmp_path / "out.xlsx") as file,
        ):
            write_table(file, "xlsx", read_table(frame, ["bug"]), frame[[]])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())
