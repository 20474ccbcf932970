"""A workbook is read as a spreadsheet shows it."""

import re
from datetime import datetime, timedelta
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from liois.tables import workbook
from liois.tables.reading import read_table, read_tables

ROWS = [["id", "x", "bug"], ["a", 1.5, "yes"], ["b", 2, "no"], ["c", 3, None]]
SHOWN = [["id", "x", "bug"], ["a", "1.5", "yes"], ["b", "2", "no"], ["c", "3", ""]]


def shown(path, **options):
    table = read_table(path, ["bug"], **options)
    return [table.names, *np.transpose([*map(table.text, range(len(table.names)))]).tolist()]


def rewritten(path, *changes):
    """Change the XML inside, for what openpyxl does not write."""
    with ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    before = dict(parts)
    for old, new in changes:
        parts = {name: re.sub(old, new, xml) for name, xml in parts.items()}
    assert parts != before
    with ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return path


def test_each_type_of_cell_is_written_plainly(save_workbook):
    cells = [datetime(2024, 1, 31), datetime(2024, 1, 31, 8, 5), True, 7, 0.1, "a_x000D_\nb"]
    assert shown(save_workbook(Data=[[*"uvwxy", "bug"], cells]))[1] == [
        *("2024-01-31", "2024-01-31 08:05:00", "True", "7", "0.1", "a\r\nb")
    ]


def test_numbers_keep_their_point_beside_text_with_decimal_commas(save_workbook, prepare):
    rows = [["x", "typed", "bug"], [1.234, "1,5", "yes"], [2, "2,5", "no"]]
    assert prepare(save_workbook(Data=rows)).X.to_dict("list") == {
        "typed": [1.5, 2.5],
        "x": [1.234, 2],
    }


def test_text_among_a_workbooks_numbers_follows_the_other_text(save_workbook, prepare):
    rows = [
        ["x", "typed", "bug"],
        ["1.175", "4.640,28", "yes"],
        [2, "2,50", "no"],
        [2.125, "1", ""],
    ]
    assert prepare(save_workbook(Data=rows)).X.x.tolist() == [1175, 2, 2.125]


def test_every_sheet_can_be_read_and_none_fails_in_silence(save_workbook):
    def hide(book):
        book["Old"].sheet_state = "hidden"

    tables = read_tables(save_workbook(hide, New=ROWS, Empty=[], Old=ROWS[:2]), ["bug"])
    assert list(map(len, tables)) == [3, 1]
    with pytest.raises(ValueError, match="without their values"):
        read_tables(save_workbook(New=ROWS, Sums=[["x", "bug"], ["=1+1", "yes"]]), ["bug"])


def test_a_duration_is_a_number_of_days_as_in_a_dataframe(save_workbook, prepare):
    rows = [[timedelta(hours=6), "yes"], [timedelta(hours=60), "no"]]
    frame = pd.DataFrame(rows, columns=["took", "bug"])
    for source in frame, save_workbook(Data=[list(frame), *rows]):
        assert prepare(source).X.took.tolist() == [0.25, 2.5]


def test_strict_ooxml_is_read(save_workbook):
    old, new = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
    path = rewritten(
        save_workbook(Data=ROWS),
        (f"{old}spreadsheetml/2006/", f"{new}spreadsheetml/"),
        (f"{old}officeDocument/2006/relationships", f"{new}officeDocument/relationships"),
    )
    assert shown(path) == SHOWN


def test_a_label_merged_over_rows_belongs_to_each(save_workbook):
    path = save_workbook(lambda book: book["Data"].merge_cells("C2:C3"), Data=ROWS)
    assert [row[2] for row in shown(path)] == ["bug", "yes", "yes", ""]


def test_a_record_two_rows_high_stays_one_row(save_workbook):
    def merge(book):
        for column in "ABC":
            book["Data"].merge_cells(f"{column}2:{column}3")

    assert shown(save_workbook(merge, Data=[*ROWS[:2], [], *ROWS[2:]])) == SHOWN


def test_merged_headings_give_the_lower_names(save_workbook):
    def merge(book):
        for cells in "B2:C2", "D2:D3":
            book["Data"].merge_cells(cells)

    rows = [[], ["Case", None, "bug"], ["id", "x"], *ROWS[1:]]
    assert shown(save_workbook(merge, Data=[[None, *row] for row in rows])) == SHOWN


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(state, save_workbook):
    path = save_workbook(
        lambda book: setattr(book["Old"], "sheet_state", state), New=ROWS, Old=ROWS[:2]
    )
    assert (shown(path), shown(path, sheet="old")) == (SHOWN, SHOWN[:2])


def test_two_likely_sheets_need_a_choice(save_workbook):
    path = save_workbook(Old=ROWS[:3], New=ROWS)
    with pytest.raises(ValueError, match=r"\(Old, New\); choose one with --sheet"):
        shown(path)
    with pytest.raises(ValueError, match="its sheets are Old, New"):
        shown(path, sheet="Newer")
    assert shown(path, sheet="new") == SHOWN


def test_formulas_without_values_are_refused_on_the_tables_sheet_only(save_workbook):
    formula = [*ROWS[:2], ["b", "=1+1", "no"], ROWS[3]]
    with pytest.raises(ValueError, match="in B3 were saved without their values; open"):
        shown(save_workbook(Data=formula))
    assert shown(rewritten(save_workbook(Data=formula), ("<v ?/>", "<v>2</v>"))) == SHOWN
    assert shown(save_workbook(Sums=[["=1+1"]], Data=ROWS)) == SHOWN


def test_a_formula_may_give_empty_text(save_workbook):
    path = save_workbook(Data=[*ROWS[:3], ["c", 3, '=""']])
    assert shown(rewritten(path, ('<c r="C4"', '<c r="C4" t="str"'))) == SHOWN


def test_formulas_that_all_hold_a_stand_in_zero_are_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([ROWS[0], ["a", "=1+1", "yes"]]):
            sheet.write_row(number, 0, row)
    with pytest.raises(ValueError, match="without their values"):
        shown(tmp_path / "book.xlsx")


def test_an_error_in_a_cell_is_not_a_blank_label(save_workbook, prepare, monkeypatch):
    monkeypatch.setattr(workbook, "CHUNK", 50)
    with pytest.raises(ValueError, match="row 4: column 'bug' has '#REF!'"):
        prepare(save_workbook(Data=[*ROWS[:3], ["c", 3, "#REF!"]]))


@pytest.mark.parametrize("cell", ["A2000000000", "A1048576", "XFD5000"])
def test_a_cell_far_from_the_table_is_refused_before_the_sheet_is_loaded(
    cell, save_workbook, monkeypatch
):
    monkeypatch.delattr(workbook, "load_workbook")
    far = f'<row><c r="{cell}"><v>1</v></c></row></sheetData>'
    with pytest.raises(ValueError, match="delete the stray cells"):
        shown(rewritten(save_workbook(Data=ROWS), ("</sheetData>", far)))


@pytest.mark.parametrize("end", ["/>", "></c>"])
def test_formats_on_far_empty_cells_do_not_count(end, save_workbook):
    far = f'<row r="1048576"><c r="XFD1048576" s="0"{end}</row></sheetData>'
    assert shown(rewritten(save_workbook(Data=ROWS), ("</sheetData>", far))) == SHOWN


def test_a_damaged_workbook_is_named(save, save_workbook):
    path = save_workbook(Data=ROWS)
    for broken in save(path.read_bytes()[:900]), rewritten(path, ("</sheets>", "")):
        with pytest.raises(ValueError, match="is damaged"):
            shown(broken)
