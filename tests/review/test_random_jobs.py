"""Random jobs, with random edits between rounds, against a ledger that the test keeps itself."""

from itertools import count

import numpy as np
import pandas as pd
import pytest

from liois import Job, rank_table

pytestmark = pytest.mark.usefixtures("quick")
ROUNDS = 4
OURS = [
    "queue_rank",
    "next_rank",
    "audit_rank",
    "probability",
    "suspect_rank",
    "reasons",
    "check_round",
    "checked",
]


def reread(table, rng, name):
    """Save the table as a spreadsheet would, in any format, or keep it in memory."""
    match rng.integers(5):
        case 0:
            table.to_csv(name := f"{name}.csv", index=False)
        case 1:
            table.to_csv(name := f"{name}.csv", index=False, sep=";", decimal=",")
        case 2:
            table.to_excel(name := f"{name}.xlsx", index=False)
        case 3:
            table.to_parquet(name := f"{name}.parquet", index=False)
        case 4:
            return table
    return name


def values(table):
    """Return the cells, whichever types their format gave them."""
    if "opened" in table:
        table = table.assign(opened=pd.to_datetime(table.opened.astype(str)))
    return table.astype(object).where(table.notna(), None).to_dict("list")


def edited(table, rng, may_filter):
    if rng.random() < 0.6:
        table = table.sort_values(rng.choice(["amount", "town", "queue_rank"]))
    if rng.random() < 0.3:
        table = table.assign(**{rng.choice(["note", "Checked 2", "probability_3"]): "mine"})
    if rng.random() < 0.3:
        table = table.drop(columns=rng.choice(["opened", *OURS[1:-1]]), errors="ignore")
    if rng.random() < 0.3:
        table = table[rng.permutation(table.columns)]
    if may_filter and rng.random() < 0.3:
        table = table[rng.random(len(table)) < rng.choice([0.7, 0.98])]
    return table.reset_index(drop=True)


@pytest.mark.parametrize("seed", range(10))
def test_no_answer_moves_no_cell_changes_and_no_guarantee_is_unearned(seed, claims, saved_page):
    rng, names = np.random.default_rng(seed), (f"file{number}" for number in count())
    table, truth = claims(160, seed)
    ranking = rank_table(table, "fraud", recall=0.8, seed=seed)
    # The same answers go to a job file that nobody edits. It says what the record supports.
    untouched = Job.create("twin.liois", ranking.table)
    said, files = {}, []

    for _ in range(ROUNDS):
        sheet = ranking.table.assign(checked=ranking.table.checked.astype(object))
        batch = sheet[sheet.checked.isna()].queue_rank.dropna().nsmallest(20).index
        batch = [row for row in batch if rng.random() < 0.9 and sheet.claim_id[row] not in said]
        pages = {"Ann": {}, "Bob": {}}
        for row in batch:
            claim, way = sheet.claim_id[row], rng.choice(["typed", "Ann", "both"])
            said[claim] = word = truth[claim]
            if way == "typed":
                sheet.loc[row, "checked"] = word
            else:
                pages["Ann"][row] = word
            if way == "both":
                pages["Bob"][row] = other = rng.choice(["yes", "no"], p=[0.1, 0.9])
                said[claim] = word if other == word else None
        new = [saved_page(ranking, page, by) for by, page in pages.items() if page]
        untouched.take_answers([sheet, *new] if sheet.checked.count() else new)

        files += new
        sheet = edited(sheet, rng, may_filter=seed % 2)
        is_whole = len(sheet) == len(table)
        given = [files[i] for i in rng.integers(len(files), size=2)] + new if files else []
        if not is_whole:  # answers to rows that are gone would be refused
            keys = sheet.audit_state.str.extract(r'"key":"([^"]+)"')[0]
            given = [f[f.fingerprint.str.split(":").str[1].isin(keys)] for f in given]
        given = [reread(file, rng, next(names)) for file in given if len(file)]
        ranking = rank_table(reread(sheet, rng, next(names)), answers=given)

        result, summary = ranking.table, ranking.summary
        own = [name for name in sheet if name in [*table, "note", "Checked 2", "probability_3"]]
        assert values(result[own]) == values(sheet[own])
        expected = sheet.claim_id.map(said)
        assert result.checked.fillna("").tolist() == expected.fillna("").tolist()
        assert len(summary["disputed"]) == (sheet.claim_id.isin(said) & expected.isna()).sum()

        if not is_whole:
            assert summary["recall_at_least"] is None and not summary["left"]["measured"]
            assert not summary["next_step"]["may_stop"]
            continue
        # The twin cannot know the table's next random order, so it follows by being made anew.
        supported = untouched.rank().summary
        for key in "draws", "recall_at_least", "agreement":
            assert summary[key] == supported[key]
        untouched = Job.create(f"{next(names)}.liois", result)
