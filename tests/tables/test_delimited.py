"""Encodings and quotation marks."""

import csv
import io
from unicodedata import normalize

import numpy as np
import pytest

from liois.tables.reading import read_table


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Müller", "Größe", "Köln"]),
        ("cp1252", ["São Paulo", "España", "Niño"]),
        ("cp1252", ["crème brûlée", "Noël", "œuvre"]),
        ("cp1252", ["é"]),
        ("cp1252", ["Besançon", "Zürich", "São Paulo"]),
        ("cp1250", ["Łódź", "Kraków", "Gdańsk"]),
        ("cp1254", ["değer", "İstanbul", "Şanlıurfa"]),
        ("mac_roman", ["Besançon", "Zürich", "São Paulo"]),
        ("cp1251", ["Москва", "Новосибирск", "проверка пройдена", "ошибка в модуле"]),
        ("cp932", ["東京", "おおさか", "モジュール", "バグがあります"]),
        ("gb18030", ["北京", "上海", "这个文件没有问题", "我们发现了一个错误"]),
        ("big5", ["臺北", "這個檔案沒有問題", "我們發現了一個錯誤"]),
        ("utf-8", ["東京", "±~^{}", "\N{BUG}"]),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 700])
def test_encodings_are_recognised(encoding, words, plain_rows, save):
    cells = ["a rather long cell of plain letters"] * plain_rows + words * 5
    text = "city,x,bug\n" + "".join(f"{word},{i},yes\n" for i, word in enumerate(cells))
    assert read_table(save(text.encode(encoding)), ["bug"]).text(0).tolist() == cells


def read_or_asked(path, encoding):
    """Return the first column as a user gets it, who names the encoding only when asked."""
    try:
        return read_table(path, ["bug"]).text(0).tolist()
    except ValueError as error:
        assert "--encoding" in str(error)
        return read_table(path, ["bug"], encoding=encoding).text(0).tolist()


@pytest.mark.parametrize(
    "words", [["£5", "€7", "it’s"], ["£5", "£12.50"], ["5 €", "1\u00a0200 €"], ["café", "thé"]]
)
def test_signs_with_few_letters_are_read_right_or_asked_about(words, save):
    text = "city,x,bug\n" + "".join(f"{word},{i},yes\n" for i, word in enumerate(words * 5))
    assert read_or_asked(save(text.encode("cp1252")), "cp1252") == words * 5


@pytest.mark.parametrize("word", ["Müller", "Москва", "東京"])
def test_utf8_with_a_cut_character_gives_its_line(word, save):
    rows = f"{word},yes\n".encode() * 2000
    with pytest.raises(ValueError, match="utf-8 text, from line 2002 on.* --encoding"):
        read_table(save(b"x,bug\n" + rows + b"\xc3,no\n" + rows), ["bug"])


@pytest.mark.parametrize("word", ["Müller", "Москва", "東京"])
@pytest.mark.parametrize("n_rows", [5, 100])
def test_utf8_with_an_early_cut_character_is_asked_about(word, n_rows, save):
    rows = f"{word},yes\n".encode() * n_rows
    with pytest.raises(ValueError, match="--encoding"):
        read_table(save(b"x,bug\n" + rows + b"\xc3,no\n" + rows), ["bug"])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("form", ["£{}.50", "{}°", "1\u00a0{}\u00a0€"])
def test_a_narrow_table_full_of_signs_is_not_taken_for_another_language(form, encoding, save):
    cells = [form.format(number) for number in range(100, 400)]
    text = "x,bug\n" + "".join(f"{cell},\n" for cell in cells)
    assert read_or_asked(save(text.encode(encoding)), encoding) == cells


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_valid_unicode_is_always_read_right(encoding, save):
    rng = np.random.default_rng(0)
    pieces = [*"éàß€東д\N{BUG}", "\x1b[31m", "<meta charset=koi8-r>", "+ZeVnLIqe-", "~{ab~}", "a"]
    for _ in range(40):
        cells = rng.choice(rng.choice(pieces, 2), rng.integers(1, 9)).tolist()
        text = "x,bug\n" + "".join(f"{cell},yes\n" for cell in cells)
        table = read_table(save(text.encode(encoding)), ["bug"])
        assert (table.text(0).tolist(), table.notes) == (cells, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file_is_seen(encoding, save):
    text = "x,bug\n" + "a rather long cell of plain letters,no\n" * 6000 + "é,yes\n"
    assert read_table(save(text.encode(encoding)), ["bug"]).text(0)[-1] == "é"


def test_a_guess_is_named_and_can_be_overridden(save, prepare):
    path = save("x,bug\n1,São Paulo\n2,no\n".encode("cp1252"))
    assert "Read as cp1252 text, as in 'São'" in read_table(path, ["bug"]).notes[0]
    named = read_table(path, ["bug"], encoding="cp1250")
    assert (named.cell(0, 1), named.notes) == ("Săo Paulo", [])
    with pytest.raises(ValueError, match="--encoding names another"):
        prepare(path, positive="Săo Paulo", negative="no")
    with pytest.raises(ValueError, match="not a table in utf-8 text"):
        prepare(path, encoding="utf-8")


def test_accents_stored_apart_from_their_letters_make_the_same_words(save, prepare):
    notes = np.random.default_rng(0).choice(["été", "très", "café", "bien", "où"], (40, 5))
    text = "note,bug\n" + "".join(f"{' '.join(note)},yes\n" for note in notes)
    assert prepare(save(normalize("NFD", text))).X.equals(prepare(save(text)).X)


def test_a_database_dumps_null_is_a_blank_label(save, prepare):
    labels = prepare(save("x\tbug\n1\t1\n2\t0\n3\t\\N\n")).y
    np.testing.assert_array_equal(labels, [1, 0, np.nan])


def with_notes(separator, **notes):
    cells = [notes.get(f"row{row}", "fine") for row in range(80)]
    rows = [["note", "x", "bug"], *([cell, str(x), "no"] for x, cell in enumerate(cells))]
    return "\n".join(map(separator.join, rows)), cells


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("gap", [1, 60])
def test_bare_quotation_marks_lose_no_row(separator, gap, save):
    strays = {"row5": '"urgent', f"row{5 + gap}": 'pipe of 5"', "row70": '"Best" in class'}
    text, cells = with_notes(separator, **strays)
    assert read_table(save(text), ["bug"]).text(0).tolist() == cells


def test_stray_quotation_marks_among_real_ones_give_their_lines(save):
    text, _ = with_notes(",", row1='"a, b"', row5='"urgent', row65='pipe of 5"')
    with pytest.raises(ValueError, match="line 7: a quotation mark .* down to line 67"):
        read_table(save(text), ["bug"])


@pytest.mark.parametrize("cell", ["Dear Sir, hello\nthanks", "a,b\nc", "a,b\nplain\r\nc"])
@pytest.mark.parametrize("plain_rows", [0, 30])
def test_a_quoted_cell_stays_whole_though_its_lines_are_as_wide_as_rows(cell, plain_rows, save):
    table = read_table(save(f'note,bug\n"{cell}",yes\n' + "fine,no\n" * plain_rows), ["bug"])
    assert table.text(0).tolist() == [cell] + ["fine"] * plain_rows
    assert table.text(1).tolist() == ["yes"] + ["no"] * plain_rows


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", "|"])
def test_two_stray_quotation_marks_that_make_valid_csv_give_their_lines(separator, save):
    text, _ = with_notes(separator, row5='"urgent', row65='pipe of 5"')
    with pytest.raises(ValueError, match="line 7: a quotation mark .* down to line 67"):
        read_table(save(text), ["bug"])


@pytest.mark.parametrize("rows", [['"a,b,no', 'c,d",no'], ['"a,b",no', "c,d,no"]])
def test_stray_quotation_marks_in_different_columns_are_text(rows, save):
    table = read_table(save("\n".join(["x,y,bug", *rows])), ["bug"])
    assert np.transpose(table.columns).tolist() == [row.split(",") for row in rows]


def test_line_breaks_in_prose_need_no_note(save):
    text, _ = with_notes(",", row1='"First, second, third.\nFourth, fifth, sixth."')
    assert read_table(save(text), ["bug"]).notes == []


def test_other_readers_keep_their_limit_on_a_cell(save):
    before = csv.field_size_limit()
    assert len(read_table(save(f"x,bug\n{'a' * (before + 1)},no\n"), ["bug"]).cell(0, 0)) > before
    assert csv.field_size_limit() == before


def test_rows_that_may_have_merged_are_noted(save):
    text, _ = with_notes(",", row1='"a, b"', row5='"urgent', row6='pipe of 5"')
    assert "lines 7 to 8" in read_table(save(text), ["bug"]).notes[0]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("width", [1, 4])
def test_whatever_a_csv_writer_wrote_comes_back(separator, width, save):
    rng = np.random.default_rng(width)
    pieces = ["word", " ", ", ", ",", ";", "\t", '"', "\n", "\r\n", "é", "1"]
    rows = [["a" + "".join(rng.choice(pieces, 6)) for _ in range(width)] for _ in range(200)]
    text = io.StringIO()
    header = [f"x{column}" for column in range(width)]
    csv.writer(text, delimiter=separator).writerows([[*header, "bug"], *([*r, "no"] for r in rows)])
    table = read_table(save(text.getvalue()), ["bug"])
    assert np.transpose(table.columns[:-1]).tolist() == rows
