import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict

from liois import LIoISClassifier
from liois.model_selection import LabeledKFold, out_of_fold_scores


def test_blanks_always_train_and_each_label_is_tested_once(base_case):
    X, y, _ = base_case()
    splits = list(LabeledKFold(5).split(X, y))
    for train, test in splits:
        assert np.isnan(y[train]).sum() == 400
        assert (np.sum(y[test] == 1), np.sum(y[test] == 0), len(test)) == (8, 12, 20)
        assert not set(train) & set(test)
    assert sorted(np.concatenate([t for _, t in splits])) == list(np.flatnonzero(~np.isnan(y)))


def test_folds_shrink_to_the_rarer_class():
    y = [1] * 3 + [0] * 20 + [-1] * 5
    splitter = LabeledKFold(10, unlabeled=-1)
    assert len(list(splitter.split(y, y))) == splitter.get_n_splits(y, y) == 3
    with pytest.raises(ValueError, match="unlabeled=-1"):
        list(LabeledKFold().split(y, y))


def test_out_of_fold_scores_point_the_right_way_under_a_declared_marker(base_case):
    X, y, truth = base_case()
    model = LIoISClassifier(0.5, gamma=0.2, solver="fast", unlabeled=2, random_state=0)
    scores = out_of_fold_scores(model, X, np.nan_to_num(y, nan=2), cv=3)
    assert (np.isnan(scores) == np.isnan(y)).all()
    assert roc_auc_score(truth[~np.isnan(y)], scores[~np.isnan(y)]) > 0.9


@pytest.mark.parametrize("codes", [(-1, 0, 1), (1, 0, 2)])
def test_cross_val_predict_is_refused_where_it_would_mix_up_the_classes(base_case, codes):
    X, y, _ = base_case(blanks=40)
    no, blank, yes = codes
    y = np.select([y == 0, y == 1], [no, yes], blank)
    model = LIoISClassifier(0.5, gamma=0.2, solver="fast", pos_label=yes, unlabeled=blank)
    with pytest.raises(ValueError, match="out_of_fold_scores"):
        cross_val_predict(model, X, y, method="decision_function")
    scores = out_of_fold_scores(model, X, y.astype(float))
    assert scores[y == yes].mean() > 0 > scores[y == no].mean()
