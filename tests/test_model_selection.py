import numpy as np
import pytest
from sklearn import config_context
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_validate
from sklearn.neighbors import KNeighborsClassifier

from liois import AutoLIoISClassifier, LIoISClassifier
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


def near_copies(n_groups):
    """Four nearly equal rows of noise for each group, and a label by the toss of a coin."""
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(n_groups), 4)
    X = rng.normal(size=(n_groups, 5))[groups] + rng.normal(0, 0.01, (len(groups), 5))
    return X, rng.integers(2, size=n_groups)[groups], groups


def within_chance(auc, n_groups):
    # Under no signal, an AUC on two classes of n / 2 has a variance of 1 / (3 n).
    return abs(auc - 0.5) < 4 / np.sqrt(3 * n_groups)


@pytest.mark.parametrize("routing", [False, True])
def test_near_copies_in_one_group_do_not_make_noise_look_like_signal(routing):
    X, y, groups = near_copies(400)
    model, options = KNeighborsClassifier(3), {"cv": LabeledKFold(), "scoring": "roc_auc"}
    given = {"params": {"groups": groups}} if routing else {"groups": groups}
    with config_context(enable_metadata_routing=routing):
        assert cross_validate(model, X, y, **options)["test_score"].mean() > 0.95
        by_group = cross_validate(model, X, y, **given, **options)["test_score"].mean()
        search = GridSearchCV(model, {"p": [2]}, **options).fit(X, y, groups=groups)
    assert within_chance(by_group, 400) and search.best_score_ == pytest.approx(by_group)


def test_out_of_fold_scores_keep_groups_together():
    X, y, groups = near_copies(120)
    labeled = groups < 100
    model = AutoLIoISClassifier(random_state=0)
    scores = out_of_fold_scores(model, X, np.where(labeled, y, np.nan), cv=2, groups=groups)
    assert within_chance(roc_auc_score(y[labeled], scores[labeled]), 100)


@pytest.mark.parametrize("seed", range(5))
def test_every_fold_has_both_classes_and_whole_groups(seed):
    rng = np.random.default_rng(seed)
    y = rng.choice([0, 1, np.nan], 60, p=[0.6, 0.15, 0.25])
    groups = rng.choice(np.array([*"abcdefghijkl", None]), 60)
    splits = list(LabeledKFold(10).split(y, y, groups))
    assert len(splits) == LabeledKFold(10).get_n_splits(y, y, groups)
    for train, test in splits:
        assert set(y[test]) == {0, 1}
        assert set(groups[test]) & set(groups[train][~np.isnan(y[train])]) <= {None}
    assert sorted(np.concatenate([t for _, t in splits])) == list(np.flatnonzero(~np.isnan(y)))


@pytest.mark.parametrize(("groups", "message"), [([1] * 4, "one group"), ([1, 2], "each row")])
def test_groups_that_cannot_be_split_are_refused(groups, message):
    with pytest.raises(ValueError, match=message):
        list(LabeledKFold().split([0, 1] * 2, [0, 1] * 2, groups))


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
