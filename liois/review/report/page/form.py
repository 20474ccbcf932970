"""The question that a page asks and, for a page in a file, all that it needs to save answers."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from liois.review.inputs.answer_files import AT, CHECKER, FINGERPRINT, ROW, fingerprints
from liois.review.inputs.rows import LabeledRows
from liois.review.job.answers import UNSURE, WITHDRAWN, YES
from liois.review.job.columns import CHECKS
from liois.review.job.digests import digest
from liois.review.job.record import Record
from liois.review.report.page.cards import Card, card_of
from liois.tables.formulas import keep_as_text
from liois.tables.spelling import fold, fold_name


@dataclass(frozen=True)
class Question:
    """What the checker is asked of each row."""

    label: str
    yes: str
    choices: dict[str, str]
    """What the button of each verdict says."""
    doubts_yes: bool


class Sheet(TypedDict):
    """The rows of a page in a file. A saved line is a row's ``cells``, the answer, who and when."""

    lists: dict[str, list[int]]
    batch: int
    cards: dict[int, Card]
    header: list[str]
    cells: dict[int, list[str]]
    words: dict[str, str]
    """How a saved file spells each verdict."""
    file: str
    """The name of a saved file, with a star for the part that is its own."""
    storage: str


def question_of(record: Record, rows: LabeledRows) -> Question:
    """Ask in the table's own words. A word such as 1 needs "Yes" before it."""
    words = rows.labels.words
    choices = {
        verdict: verdict.title() + ("" if fold(word) == verdict else f" ({word})")
        for verdict, word in words.items()
    }
    label = record.table.names[rows.labels.column]
    return Question(label, words[YES], choices | {UNSURE: "Unsure"}, record.options.doubt_yes)


def sheet_of(
    record: Record, rows: LabeledRows, lists: dict[str, np.ndarray], batch: int, file: str
) -> Sheet:
    """Describe these lists of rows, and ask for the queue's first ``batch``."""
    table, positions = record.table, np.unique(np.concatenate(list(lists.values())))
    key, names = ROW, [str(record.row_name(row)) for row in positions.tolist()]
    if rows.id_column is not None:
        id_name = table.names[rows.id_column]
        if fold_name(id_name) not in (CHECKS, CHECKER, AT, FINGERPRINT):
            key, names = id_name, table.text(rows.id_column, positions).tolist()
    marks = fingerprints(record, rows, positions)
    words = rows.labels.words | {UNSURE: UNSURE, WITHDRAWN: ""}
    return {
        "lists": {name: listed.tolist() for name, listed in lists.items()},
        "batch": batch,
        "cards": {row: card_of(record, rows, row) for row in positions.tolist()},
        "header": [keep_as_text(key), FINGERPRINT, CHECKS, CHECKER, AT],
        "cells": {
            row: [keep_as_text(name), mark]
            for row, name, mark in zip(positions.tolist(), names, marks, strict=True)
        },
        "words": {verdict: keep_as_text(word) for verdict, word in words.items()},
        "file": file,
        # Pages opened from disk share one store, so each keeps its answers under its own key.
        "storage": f"liois-{digest([file, marks])}",
    }
