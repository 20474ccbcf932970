import numpy as np
import pytest
from numpy.testing import assert_array_equal

from liois import rank_table
from liois.review.inputs.label_column import read_labels
from liois.review.job.options import Options
from liois.tables.reading import read_table


@pytest.fixture
def read(save):
    def run(cells, **declared):
        text = "x;bug\n" + "".join(f"{i};{cell}\n" for i, cell in enumerate(cells.split("|")))
        return read_labels(read_table(save(text), ["bug"]), Options("bug", **declared))

    return run


@pytest.mark.parametrize(
    ("cells", "declared"),
    [
        ("yes|No |no|", {}),
        ("Y|n|N| ", {}),
        ("TRUE|false|0|NA", {}),
        ("1.0|0,0|no.|nan", {}),
        ("+1|-1|-1|", {}),
        ("1|0|0|-1", {"unlabeled": ["-1"]}),
        ("1|-1|-1.0|0", {"unlabeled": ["0"]}),
        ("1|-1|-1|0", {"negative": ["-1"], "unlabeled": ["0"]}),
        ("0|1|1|", {"positive": ["0"]}),
        ("Buggy|clean|clean|", {"positive": ["buggy"]}),
        ("ja|nein|ok|?", {"positive": ["Ja"], "negative": ["nein", "OK"], "unlabeled": ["?"]}),
    ],
)
def test_codings_of_yes_no_no_blank(cells, declared, read):
    assert_array_equal(read(cells, **declared).y, [1, 0, 0, np.nan])


@pytest.mark.parametrize(
    ("cells", "declared", "message"),
    [
        ("yes|No ||mabye", {}, "row 5: column 'bug' has 'mabye', which is not yes, no or blank"),
        ("yes||mabye|mabye", {}, "row 4: .* 'mabye'.*in all: 2"),
        ("yes|no|-", {}, "row 4: .* '-'"),
        ("1|0|2", {}, "row 4: .* '2'"),
        ("1|0|-1", {}, "--unlabeled -1 if -1 means blank, or --unlabeled 0"),
        ("1|0|-1|", {}, "--unlabeled -1 if -1 means blank"),
        ("1|0|-1", {"negative": ["-1"]}, "--unlabeled 0"),
        ("1|-1|-1", {}, "--unlabeled -1 or --negative -1"),
        ("buggy|clean|", {}, "'buggy'.*--positive"),
        ("buggy||bugy|bugy", {"positive": ["buggy"]}, "'bugy'"),
        ("buggy||oops", {"positive": ["buggy"]}, "'oops'"),
        ("buggy|other|other", {"positive": ["buggy"]}, "'other'.*--negative"),
        ("spam||spam#urgent|spam#urgent", {"positive": ["spam"]}, "'spam#urgent'.*--negative"),
        ("fraud||Not fraud|not fraud", {"positive": ["fraud"]}, "'Not fraud'.*--negative"),
        ("1|0", {"positive": ["1"], "unlabeled": ["1.0"]}, "both yes and blank"),
    ],
)
def test_doubtful_labels_are_never_guessed(cells, declared, message, read):
    with pytest.raises(ValueError, match=message):
        read(cells, **declared)


def test_the_values_behind_each_kind_are_kept_for_the_report(read):
    assert read("Yes|TRUE|0||NA").spellings == {
        "yes": ["true", "yes"],
        "no": ["0"],
        "blank": ["na"],
    }


@pytest.mark.parametrize(
    ("cells", "declared", "words"),
    [
        ("Yes|TRUE|true|0|", {}, ["TRUE", "0"]),
        ("Fraud|Cleared |cleared|", {"positive": ["fraud"]}, ["Fraud", "Cleared"]),
        ("fraud||", {"positive": ["fraud"]}, ["fraud", "no"]),
        ("no||", {"positive": ["no"]}, ["no", "0"]),
    ],
)
def test_the_tables_own_words_for_yes_and_no_are_known(cells, declared, words, read):
    assert list(read(cells, **declared).words.values()) == words


def test_the_first_lines_say_what_was_taken_for_no(claims, quick):
    table = claims()[0].replace({"yes": "spam", "no": "ham"})
    assumed, declared = (
        rank_table(table, "fraud", positive="spam", negative=no) for no in ((), "ham")
    )
    assert '"ham" was taken to mean no' in assumed.summary["opening"]["found"]
    assert "taken to mean" not in str(declared)
