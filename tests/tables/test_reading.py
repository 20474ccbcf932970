"""The ordinary ways to save one table must all give the same features and labels."""

import gzip

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from liois.tables.reading import read_table

CLEAN = """\
id,kind,size,ratio,bug
a,café,1200,0.5,yes
b,thé,30,-1.25,no
c,café,4,,
d,thé,56,2.125,yes
"""
# Ratio and size, then kind = café and kind = thé.
X = [[0.5, 1200, 1, 0], [-1.25, 30, 0, 1], [np.nan, 4, 1, 0], [2.125, 56, 0, 1]]
Y = [1, 0, np.nan, 1]

ROWS = [line.split(",") for line in CLEAN.splitlines()]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
# An é alone leaves the encoding open.
WINDOWS = (GERMAN + "\nSource: crème brûlée à São Paulo;;;;\n").encode("cp1252")
HEADER, BODY = CLEAN.split("\n", 1)


def joined(rows):
    return "\n".join(map(",".join, rows))


SPELLINGS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "space after separators": CLEAN.replace(",", ", ").replace("thé", '"thé"'),
    "separator line": "sep=;\n" + GERMAN,
    "decimal commas": GERMAN,
    "quoted decimal commas": joined([[f'"{c.replace(".", ",")}"' for c in row] for row in ROWS]),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1200", "1\u00a0200"),
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "windows encoding": WINDOWS,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": "Bugs, by file; March\n\n" + CLEAN,
    "padded title": "Report,,,,\n,,,,\n" + CLEAN,
    "title that names the label": "Target,bug\n" + CLEAN,
    "title with a quotation mark": '5" disks\n' + CLEAN,
    "units": f"{HEADER}\n,,lines,%,\n{BODY}",
    "heading over two columns": "id,kind,Measures,,bug\n,,size,ratio,\n" + BODY,
    "heading repeated over two columns": "id,kind,Measures,Measures,bug\n,,size,ratio,\n" + BODY,
    "heading over the label": "id,kind,size,Review,\n,,,ratio,bug\n" + BODY,
    "units with dashes": f"{HEADER}\n-,-,$,-,-\n{BODY}",
    "units over every column": f"{HEADER}\ncode,name,#,%,yes/no\n{BODY}",
    "a rule under the header": f"{HEADER}\n--,----,----,-----,---\n{BODY}",
    "header twice": f"{HEADER}\n{CLEAN}",
    "header on every page": joined([line for row in ROWS[1:] for line in (ROWS[0], row)]),
    "files joined with their marks": "\ufeff" + CLEAN.replace("\nc,", f"\n\ufeff{HEADER}\nc,"),
    "R's row names": joined([[f'"{c}"' for c in ROWS[0]], *([r[0], *r] for r in ROWS[1:])]),
    "R's row names and tabs": joined([ROWS[0], *([r[0], *r] for r in ROWS[1:])]).replace(",", "\t"),
    "one stray quotation mark": CLEAN.replace("\nb", '\n"b'),
    "gzip": gzip.compress(WINDOWS),
    "totals with dashes": CLEAN + "Total,-,1290,1.375,\u2013\n",
    "totals after a dash": CLEAN + "-,Total,1290,n/a,\n",
    "totals": CLEAN + "Total,,1290,1.375,2\n",
    "totals with a remark": CLEAN + "Total (all files):,,1290,1.375,\n",
    "units in the cells": joined([ROWS[0], *([*r[:2], f"{r[2]} kB", *r[3:]] for r in ROWS[1:])]),
    "footnote": CLEAN + "\nSource: the tracker,,,,\n",
    "empty rows": CLEAN.replace("\nb", "\n\n  \n,,,,\nb") + ",,,,\n\n",
    "empty columns around": joined([["", *row, ""] for row in ROWS]),
    "separators trail the data": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "empty last cells cut off": CLEAN.replace("4,,", "4"),
    "stray spaces": joined([[f"{cell} " for cell in row] for row in ROWS]),
    "capitals": CLEAN.upper(),
    "one category in another form": CLEAN.replace("c,café", "c, CAFE\u0301."),
    "columns reversed": joined([row[::-1] for row in ROWS]),
    "true and false": CLEAN.replace("yes", "TRUE").replace("no", "False"),
    "one and zero": CLEAN.replace("yes", "1.0").replace("no", "0"),
    "NA for empty": CLEAN.replace("4,,", "4,NA,NA"),
    "spreadsheet error": CLEAN.replace("4,,", "4,#DIV/0!,"),
    "line break in a cell": CLEAN.replace("\na,", '\n"a\nz",'),
    "very long cell": CLEAN.replace("\na,", f"\n{'a' * 140_000},"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_same_input_to_the_model(name, save, prepare):
    result = prepare(save(SPELLINGS[name]))
    assert_array_equal(pd.get_dummies(result.X, dtype=float), X)
    assert_array_equal(result.y, Y)


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("title", "row 3 as the header"),
        ("units", "row 2 ('lines')"),
        ("totals", "row 6 ('Total')"),
        ("totals with dashes", "row 6 ('Total')"),
        ("heading over two columns", "row 2 ('size'), which looks like the header's second row"),
        ("one stray quotation mark", "as text, first in line 3"),
        ("header on every page", "repeat the header: 3, first row 3"),
        ("footnote", "row 7 ('Source: the tracker')"),
        ("empty last cells cut off", "first row 4"),
        ("windows encoding", "as in 'café'"),
    ],
)
def test_whatever_is_skipped_or_assumed_is_said(name, note, save, prepare):
    assert note in prepare(save(SPELLINGS[name])).notes


@pytest.mark.parametrize("name", [name for name in SPELLINGS if name.startswith(("head", "R's"))])
def test_columns_keep_their_names_under_any_header(name, save):
    assert read_table(save(SPELLINGS[name]), ["bug"]).names[-5:] == ROWS[0]


def test_equal_subheadings_take_their_groups_names(save):
    table = read_table(save("Q1,,Q2,,bug\nn,sum,n,sum,\n1,2,3,4,yes\n"), ["bug"])
    assert table.names == ["Q1 n", "Q1 sum", "Q2 n", "Q2 sum", "bug"]


def test_rows_keep_their_spreadsheet_numbers_and_their_spaces(save):
    table = read_table(save("Title\n\nx,bug\n 007 ,yes\n\n2,no\n"), ["bug"])
    assert table.rows.tolist() == [4, 6]
    assert table.cell(0, 0) == " 007 "


@pytest.mark.parametrize(
    "text",
    [
        "kind,x,bug\ntotal,1,yes\npartial,2,no\ntotal,3,\n",
        "kind,x,bug\na,1,yes\nb,2,no\ntotal,3,no\n",
        "kind,x,bug\n,NA,\na,2,no\nb,3,yes\n",
        "kind,x,bug\na,,\nb,2,no\nc,,\n",
        "0,1\n1,1\n0,1\n1,0\n",
    ],
)
def test_data_rows_are_not_mistaken_for_totals_units_or_footnotes(text, save):
    assert len(read_table(save(text), ["bug"])) == 3


TYPED = [
    ROWS[0],
    ["a", "café", 1200, 0.5, True],
    ["b", "thé", 30, -1.25, False],
    ["c", "café", 4, None, None],
    ["d", "thé", "56", 2.125, True],
]


@pytest.mark.parametrize(
    "sheets",
    [
        {"Data": TYPED},
        {"Data": ROWS},
        {"Data": [["Bugs"], [], *([None, *row] for row in TYPED)]},
        {"Data": [*TYPED[:4], [*TYPED[4], None, "a note in the margin"]]},
        {"Data": [*TYPED[:3], ROWS[0], *TYPED[3:]]},
        {"Notes": [list("abcdefgh")], "Empty": [], "Data": TYPED},
    ],
    ids=["typed", "text", "title and margin", "side note", "header again", "later sheet"],
)
def test_workbooks_give_the_same_input_to_the_model(sheets, save_workbook, prepare):
    result = prepare(save_workbook(**sheets))
    assert_array_equal(pd.get_dummies(result.X, dtype=float), X)
    assert_array_equal(result.y, Y)


BAD_FILES = {
    "is empty": "",
    "header but no data rows": HEADER,
    "row 3: 6 cells under a header of 5": CLEAN.replace("-1.25", "-1,25"),
    "row 4: 6 cells under a header of 5": CLEAN.replace("c,café,4", "c,café,4,000"),
    "line 3: a quotation mark is": CLEAN.replace("\nb", '\n"b').replace("\nd", '\n"d,e"'),
    "row 2: 4 cells under a header of 3": "id,x,bug\n1,0,5,yes\n2,1,5,no\n",
    "only one column": CLEAN.replace(",", " "),
    "no column 'bug'; did you mean 'bugs'": CLEAN.replace("bug", "bugs"),
    "its columns are id, kind, size, ratio, label": CLEAN.replace("bug", "label"),
    "2 columns named 'bug'": CLEAN.replace("id", "bug"),
    "damaged, cut short": gzip.compress(CLEAN.encode())[:-9],
    "an ARFF file": "% Bugs\n\n@RELATION bugs\n@attribute bug {yes,no}\n@data\nyes\n",
    "a RIS or MEDLINE export": "\ufeffTY  - JOUR\nAU  - Lee, A.\nER  - \n",
    "a BibTeX export": "% Exported, today\nScopus\n\n@ARTICLE{lee2020,\n title={A},\n}\n",
    "not a table, but a Web of Science": "\ufeffFN Clarivate Analytics\nVR 1.0\nPT J\nAU Lee, A\n",
    "not a table, but an EndNote": "%0 Journal Article\n%A Lee, A.\n",
    "not a table with a column 'bug'": "Lee, A\n" * 120 + "Lee, A., and Kim, B.\n",
    "is JSON": '[{"x": 1, "bug": "yes"}]',
    "HTML or XML": "<table><tr><td>x,bug</td></tr></table>",
    "old .xls": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "not a table": bytes(range(256)),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_bad_files_name_the_cause(message, save, prepare):
    with pytest.raises(ValueError, match=message):
        prepare(save(BAD_FILES[message]))


@pytest.mark.parametrize(
    ("name", "cells", "noted"),
    [
        ("opened", ["45123", "45300.5"], True),
        ("opened", ["20240131", "20240201"], True),
        ("date opened", ["45123", "45300"], False),
        ("salary", ["45123", "72000"], False),
    ],
)
def test_numbers_that_could_be_dates_are_noted(name, cells, noted, save):
    table = read_table(save(f"{name},bug\n{cells[0]},yes\n,\n{cells[1]},no\n"), ["bug"])
    assert [f"could be dates: {name}." in note for note in table.notes] == [True] * noted
    assert read_table(table, ["bug"]).notes == table.notes


def test_a_terminal_escape_in_a_files_name_is_shown_as_text(save):
    with pytest.raises(ValueError, match=r"a\\x1b\[31m.csv is empty"):
        read_table(save("", "a\x1b[31m.csv"), ["bug"])
