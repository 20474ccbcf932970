import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.svm import SVC

import liois
from liois.baselines import PriorSVM
from liois.datasets import load
from liois.experiments import Comparison, grid, load_results, split

X, Y = load("wdbc", return_X_y=True)
FRAME = pd.DataFrame(X).add_prefix("x").assign(sick=np.where(Y > 0, "yes", "no"))


def compare(estimators, datasets="wdbc", **settings):
    settings = {"rivals": [], "seeds": 2, "progress": False} | settings
    return liois.compare(estimators, datasets, **settings)


class Spy(BaseEstimator):
    fits = []  # noqa: RUF012

    def __init__(self, prior=None, random_state=None):
        self.prior, self.random_state = prior, random_state

    def fit(self, X, y):
        Spy.fits.append((self.prior, self.random_state, y.copy()))
        X[:], y[:] = 0, 0
        return self

    def predict(self, X):
        return np.ones(len(X))


@pytest.fixture
def fits():
    Spy.fits.clear()
    return Spy.fits


@pytest.mark.parametrize(
    "data", ["wdbc", (X, Y), (X.tolist(), Y > 0), (FRAME, "sick"), (FRAME.iloc[:, :-1], FRAME.sick)]
)
def test_every_form_of_a_benchmark_gives_the_stored_table_2(data):
    rivals = ["Weighted SVM", "PU (negatives dropped)"]
    trials = compare({"Spy": Spy(), "Mine": PriorSVM()}, {"wdbc": data}, rivals=rivals).trials
    stored = load_results("table2").set_index(["dataset", "method", "seed"])
    trials = trials[2:].replace({"Mine": "SVM + prior"}).set_index(stored.index.names)
    trials = trials.drop(columns="auc")
    np.testing.assert_allclose(trials, stored.loc[trials.index, trials.columns], rtol=1e-8)


def test_an_estimator_gets_blanks_the_prior_and_the_seed(fits):
    result = compare(spy := Spy(), seeds=[3, 1], per_class=20, rate=0.25)
    prior, seed, y = fits[0]
    assert (prior, seed) == (pytest.approx((357 - 20) / (569 - 40)), 3)
    assert [np.sum(y == 1), np.sum(y == 0), np.isnan(y).sum()] == [15, 25, 529]
    assert result.trials["accuracy"].tolist() == pytest.approx([100 * prior] * 2)
    assert result.trials["accuracy_at_prior"].isna().all() and spy.prior is None
    assert "Told the true prior: Spy." in result.notes and "blanks" not in repr(result)


def test_a_prior_that_was_set_or_withheld_is_left_alone(fits):
    assert "Spy keeps its own prior=0.3." in compare(Spy(prior=0.3)).notes
    assert "Told the true prior: no method." in compare(Spy(), known_prior=False).notes
    assert [prior for prior, *_ in fits] == [0.3, 0.3, None, None]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(MinMaxScaler(), SVC()),
        GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1e-3]}),
        RandomForestClassifier(5, random_state=0),
        LGBMClassifier(n_estimators=5, n_jobs=1, verbose=-1),
        DummyClassifier(),
    ],
)
def test_a_plain_classifier_is_fitted_on_the_labeled_rows(model):
    result, data = compare({"Plain": model}), split("wdbc", 0)
    blank = data.unlabeled
    model.fit(data.X[~blank], data.observed[~blank].astype(int))
    assert result.trials["accuracy"][0] == 100 * model.score(data.X[blank], data.truth[blank])
    for text in (repr(result), result.to_markdown(), result.to_latex()):
        assert "Plain cannot take blanks, so it was fitted on the labeled rows alone." in text


def test_scikit_learns_semi_supervised_classifiers_see_every_row():
    model, data = SelfTrainingClassifier(GaussianNB()), split("wdbc", 0)
    accuracy = compare(model).trials["accuracy"][0]
    model.fit(data.X, np.where(data.unlabeled, -1, data.observed))
    assert accuracy == 100 * model.score(data.X[data.unlabeled], data.truth[data.unlabeled])


def test_a_fault_in_an_estimator_is_raised_and_placed():
    class Faulty:
        def fit(self, X, y):
            SVC().fit(X * np.nan if np.isnan(y).any() else X, y == 1)

        predict = Spy.predict

    with pytest.raises(ValueError, match="(?s)X contains NaN.*'Faulty' on 'wdbc', seed 0"):
        compare(Faulty())
    with pytest.raises(ValueError, match="predict must return 1 or 0"):
        compare(LinearRegression())


def test_pos_label_picks_the_class_that_is_flipped():
    swapped = compare(GaussianNB(), (FRAME, "sick"), pos_label="no").trials
    assert swapped.equals(compare(GaussianNB(), (X, -Y)).trials)
    assert not swapped.equals(compare(GaussianNB(), (X, Y)).trials)


def test_each_data_set_may_have_its_own_pos_label():
    words = FRAME.assign(sick=np.where(Y > 0, "ill", "well"))
    sets = {"words": (words, "sick"), "swapped": (X, Y), "usual": (X, Y)}
    given = compare(GaussianNB(), sets, pos_label={"words": "ill", "swapped": -1})
    expected = compare(GaussianNB(), {"words": (X, Y), "swapped": (X, -Y), "usual": (X, Y)})
    pd.testing.assert_frame_equal(given.trials, expected.trials)


def test_a_noise_of_your_own_flips_each_positive_with_its_own_chance():
    seen = []

    class Recorder(Spy):
        def fit(self, X, y):
            seen.append(X.assign(label=y).dropna())

    # By position in the data as given, which the protocol shuffles.
    hardness = np.array([0, 0.3, 1])[np.arange(len(X)) % 3]
    result = compare(Recorder(), (FRAME, "sick"), noise=lambda X, positive: hardness, seeds=30)
    rows = pd.concat(seen)
    positives = rows[Y[rows.index] > 0]
    missed = 1 - positives["label"].groupby(hardness[positives.index]).mean()
    assert missed[0] == 0 and missed[1] == 1 and missed[0.3] == pytest.approx(0.3, abs=0.06)
    assert len(positives) == 30 * 50 and not rows[Y[rows.index] < 0]["label"].any()
    assert f"{(positives['label'] == 0).sum() / 30:.1f} positives flipped" in result.notes[0]


def test_the_table_ends_with_the_other_measures_and_can_show_each():
    result, data = compare({"Bayes": GaussianNB(), "Spy": Spy()}), split("wdbc", 0)
    blank, trials = data.unlabeled, result.trials.query("method == 'Bayes'")
    scores = GaussianNB().fit(data.X[~blank], data.observed[~blank]).predict_proba(data.X[blank])
    assert trials["auc"][0] == pytest.approx(100 * roc_auc_score(data.truth[blank], scores[:, 1]))
    auc, cut = (f"{trials[measure].mean():.1f}" for measure in ("auc", "accuracy_at_prior"))
    shown = result.to_markdown().replace(" ", "")
    assert f"|Accuracycutattheprior,mean|{cut}|n/a|\n|AUC,mean|{auc}|n/a|" in shown
    assert f"|wdbc|**{auc}**" in result.to_markdown("auc").replace(" ", "")
    assert result.plot("auc").axes[0].containers[0][0].get_xdata()[0] == trials["auc"].mean()
    with pytest.raises(ValueError, match="Spy has no auc"):
        Comparison(result.trials, "Spy").to_latex("auc")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"estimators": {"A": Spy(), "B": SVC}}, "an instance"),
        ({"estimators": {"A": Spy(), "B": "LIoIS"}}, "by name in rivals"),
        ({"estimators": {"LIoIS": Spy()}, "rivals": ["LIoIS"]}, "same name"),
        ({"estimators": {}}, "nothing to compare"),
        ({"rivals": ["svm"]}, "Choose from: LIoIS"),
        ({"seeds": 1}, "seeds"),
        ({"seeds": 2.5}, "seeds"),
        ({"seeds": [1, 1, 2]}, "seeds"),
        ({"rate": 20}, "rate"),
        ({"rate": np.nan}, "rate"),
        ({"rate": [0.1, 0.3]}, "rate must be one number"),
        ({"noise": "random"}, "noise"),
        ({"noise": np.zeros(569)}, "noise must be a function"),
        ({"noise": lambda X, positive: 0.3 * positive, "rate": 0.2}, "leave rate out"),
        ({"noise": lambda X, positive: 2 * positive}, "probability from 0 to 1"),
        ({"noise": lambda X, positive: X[positive, 0] * 0}, "each of the 569 rows of 'mine'"),
        ({"noise": lambda X, positive: np.full(len(X), np.nan)}, "probability"),
        ({"noise": lambda X, positive: None}, "probability"),
        ({"noise": lambda X, positive: positive}, "'mine' with seed 0, noise leaves 0"),
        ({"data": (X, Y), "pos_label": {"mien": 1}}, r"pos_label names \['mien'\]"),
        ({"per_class": 212}, "smaller class has 212 rows"),
        ({"datasets": []}, "no data set"),
        ({"data": "iris"}, "Unknown data set"),
        ({"data": FRAME}, "label column"),
        ({"data": (FRAME, "ill")}, "no column 'ill'"),
        ({"data": (FRAME.assign(town="Bonn"), "sick")}, r"\['town'\] are not numbers"),
        ({"data": (FRAME.assign(age=np.nan), "sick")}, r"\['age'\] have missing"),
        ({"data": (leaky := FRAME.assign(sick=Y), leaky.sick)}, "among the features"),
        ({"data": (X, Y[1:])}, "inconsistent"),
        ({"data": (X + np.inf, Y)}, "infinity"),
        ({"data": (X, np.r_[np.nan, Y[1:]])}, "1 rows have no label"),
        ({"data": (X, np.arange(569) % 3)}, "'mine'.*3 classes"),
    ],
)
def test_bad_input_is_refused_before_the_first_fit(settings, message, fits):
    datasets = {"house": "house"} if "data" in settings else {}
    arguments = {"estimators": Spy(), "datasets": datasets | {"mine": settings.pop("data", "wdbc")}}
    with pytest.raises((ValueError, TypeError), match=message):
        compare(**arguments | settings)
    assert not fits


@pytest.fixture
def result():
    rows = pd.DataFrame(grid(dataset=["mean", "[a|b]"], method=["my_$", "R&D"], seed=range(3)))
    accuracy = [90.0, 92, 94, 80, 81, 85] + [70, 70, 70, 71, 71, 71]
    return Comparison(rows.assign(accuracy=accuracy), "my_$")


def test_names_stay_text_in_latex(result):
    lines = result.to_latex().splitlines()
    assert r"my\_\$ is significantly better at $\bullet$" in lines[1] and r"in \%" in lines[1]
    assert [line for line in lines if "&" in line] == [
        r" & my\_\$ & R\&D \\",
        r"mean & \textbf{92.0} $\pm$ 2.0 & 82.0 $\pm$ 2.6$\bullet$ \\",
        r"{[}a\textbar{}b] & 70.0 $\pm$ 0.0 & \textbf{71.0} $\pm$ 0.0$\circ$ \\",
        r"mean & \textbf{81.0} & 76.5 \\",
        r"W/T/L &  & 1/0/1 \\",
    ]


def test_names_stay_text_in_markdown(result):
    lines = result._repr_markdown_().replace(" ", "").splitlines()
    assert lines[0] == r"|dataset|my\_\$|R\&D|"
    assert lines[3] == r"|\[a\|b\]|70.0±0.0|**71.0**±0.0∘|"


def test_the_plot_shows_each_sets_means(result):
    figure = result.plot()
    figure.canvas.draw()
    means = {ax.get_title(): [c[0].get_xdata()[0] for c in ax.containers] for ax in figure.axes}
    assert means == {"mean": [92, 82], "[a|b]": [70, 71]}
    names = [[label.get_text() for label in ax.get_yticklabels()] for ax in figure.axes]
    assert names == [["my_$", "R&D"], []]
