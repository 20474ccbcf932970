import pandas as pd
import pytest
from liois.ranking import output

from liois.tables.table import Table

FORMAT_1 = ["probability", "suspect_rank"]
FORMAT_2 = [*FORMAT_1, "probability_given_label", "blank_rank", "reasons"]
TODAY = ["next_rank", "audit_rank", *FORMAT_2, "check_round", "audit_state"]


def table_of(names):
    return Table.from_frame(pd.DataFrame([range(len(names))], columns=names))


@pytest.mark.parametrize("added", [FORMAT_1, FORMAT_2, TODAY])
@pytest.mark.parametrize(
    "own",
    [["a"], ["reasons"], ["Probability", "reasons_2"], ["next_rank"], ["audit_date", "audit_rank"]],
)
def test_results_are_told_from_the_users_own_columns(own, added):
    names = own + [output.free_name(table_of(own), name) for name in added]
    assert len(set(names)) == len(names)
    assert output.split_results(table_of(own))[0].names == own
    kept, earlier = output.split_results(table_of(names))
    assert kept.names == own
    assert earlier.iloc[0].to_dict() == {name: str(len(own) + i) for i, name in enumerate(added)}


def test_a_users_column_renames_no_other():
    named = output.named_for(table_of(["probability"]), pd.DataFrame(columns=FORMAT_2))
    assert list(named) == ["probability_2", *FORMAT_2[1:]]


def test_the_results_of_several_old_runs_all_go():
    names = ["a", *FORMAT_2, *(f"{name}_2" for name in FORMAT_2)]
    assert output.split_results(table_of(names))[0].names == ["a"]
