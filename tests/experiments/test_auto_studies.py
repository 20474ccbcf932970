import numpy as np
import pytest

from liois.experiments import load_results, split
from liois.experiments.studies import auto


def test_the_main_condition_is_table2s():
    key = ["dataset", "method", "seed"]
    main = load_results("auto_conditions").query("condition == 'main'").set_index(key)["accuracy"]
    table2 = load_results("table2").set_index(key)["accuracy"]
    np.testing.assert_allclose(main, table2.loc[main.index])


def test_the_truth_puts_every_hidden_positive_in_the_top():
    data = split("house", seed=0)
    assert auto.hidden_in_top(data, data.truth.astype(float)) == 10
    assert auto.hidden_in_top(data, -data.truth.astype(float)) == 0


@pytest.mark.parametrize("variant", auto.VARIANTS)
def test_each_ablation_takes_its_part_away(variant):
    data = split("house", seed=0)
    model = auto.build_variant(variant, data.prior, seed=0).fit(data.X, data.observed)
    parts = " ".join([*model.member_weights_, *model.kernel_weights_])
    gone = "forest" if variant == "committee alone" else variant.split()[1]
    assert gone not in parts and "linear" in parts


def test_the_reliability_bins_hold_each_row_once():
    data = split("house", seed=0)
    totals = auto.reliability_trial("house", "given", seed=0).groupby("kind").sum()
    assert totals.loc["labeled negative", ["rows", "positives"]].tolist() == [60, 10]
    assert totals.loc["unlabeled", "rows"] == data.unlabeled.sum()
    assert totals.loc["unlabeled", "expected"] == pytest.approx(
        data.truth[data.unlabeled].sum(), abs=0.1
    )
