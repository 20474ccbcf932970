"""The from-scratch cell of the LIoIS chapter: an edit gives the right model or a refusal."""

import jupytext
import numpy as np
import pytest
from sources import BOOK

from liois import LIoISClassifier, risks
from liois.solvers import minimise

CELLS = [
    cell
    for cell in jupytext.read(BOOK / "text" / "liois_risk.md").cells
    if cell.cell_type == "code"
]
SCRATCH, AGAINST_LIBRARY = (cell.source for cell in CELLS[:2])
LOSS, PU_LOSS = (f"def {name}(z):\n    return cp.logistic(-z)" for name in ("loss", "pu_loss"))
RIDGE, PU_RIDGE = (f"{strength} / 2 * cp.sum_squares(beta)" for strength in (0.003, 0.009))
LIBRARY_SEED = np.random.RandomState(0).randint(2**31 - 1)


def losses(form, lines=(LOSS, PU_LOSS)):
    return {line: line.replace("cp.logistic(-z)", form) for line in lines}


def run(edits, names):
    source = SCRATCH.replace("gamma, seed=0)", f"gamma, seed={LIBRARY_SEED})")
    for old, new in edits.items():
        assert source.count(old) == 1
        source = source.replace(old, new)
    exec(source, names)
    return names


def library(names, **settings):
    settings = {"gamma": 0.3, "penalty": 0.003, "swap_halves": False, "solver": "fast"} | settings
    return LIoISClassifier(names["prior"], random_state=0, **settings).fit(names["X"], names["y"])


@pytest.mark.parametrize(
    ("edits", "settings"),
    [
        ({}, {}),
        (losses("cp.maximum(-z, 0, (1 - z) / 2)"), {"loss": "double_hinge"}),
        # Four times the library's squared loss, so its odd part has another slope.
        (losses("cp.square(1 - z)"), {"loss": "squared", "penalty": 0.003 / 4}),
        (
            {"0.003": "0.02", "0.009": "0.06", "gamma = 0.3": "gamma = 0.8"},
            {"penalty": 0.02, "gamma": 0.8},
        ),
    ],
)
def test_an_edit_gives_the_librarys_model(edits, settings):
    names = run(edits, {})
    expected = library(names, **settings).decision_function(names["X"])
    assert np.ptp(expected) > 1
    assert names["scores"] == pytest.approx(expected, abs=0.01)


def test_the_exercises_hinge_model_is_the_weighted_svm():
    names = run({"gamma = 0.3": "gamma = 0", **losses("cp.pos(1 - z)", [LOSS])}, {})
    model = library(names)
    phi = model.feature_map(names["X"])
    svm = minimise(model.ois_risk_, phi, "hinge", 0.003, solver="fast")
    assert names["scores"] == pytest.approx(svm.scores(phi), abs=0.01)


def test_the_exercises_change_of_weights_is_the_relabelling_risk():
    more = "ois_risk += (1 - seen) * cp.mean(cp.multiply(1 - sigma_minus[N], loss(g[N])))"
    last = "pu_term = "
    names = run({"sigma_plus[P1]": "1", last: f"{more}\n        {last}"}, {})
    model = library(names)
    samples = model.ois_risk_.positive > 0, names["y"] == 0
    relabelling = risks.relabelling(*samples, 0.4, model.row_sigma_minus_)
    phi, risk = model.feature_map(names["X"]), risks.liois(relabelling, model.pu_risk_, 0.3)
    expected = minimise(risk, phi, "logistic", 0.003, solver="fast").scores(phi)
    assert names["scores"] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        (losses("cp.pos(1 - z)", [LOSS]), "Step 6.*use the double hinge"),
        (losses("cp.exp(-z)", [PU_LOSS]), "Step 3.*straight line"),
        (losses("cp.logistic(z)", [PU_LOSS]), "Step 3.*a right answer"),
        (losses("cp.square(z)", [LOSS]) | {"gamma = 0.3": "gamma = 0"}, "Step 6.*a right answer"),
        ({PU_RIDGE: "0.009 * cp.norm1(beta)"}, "Step 3.*Raise the penalty"),
        ({RIDGE: f"-{RIDGE}"}, "Step 6: not convex"),
        ({"gamma = 0.3": "gamma = 1.5"}, "Step 6.*no negative weight"),
    ],
)
def test_a_program_with_no_right_answer_is_refused(edits, reason):
    with pytest.raises(ValueError, match=reason):
        run(edits, {})


@pytest.mark.parametrize(
    "edits", [{RIDGE: "0.003 * cp.norm1(beta)"}, {PU_RIDGE: "0.06 * cp.norm1(beta)"}]
)
def test_a_lasso_that_holds_the_scores_gives_a_good_model(edits):
    names = run(edits, {})
    assert np.mean((names["scores"] > 0) == names["truth"]) > 0.85


def test_the_comparison_runs_and_agrees_after_a_refusal(capsys):
    names = {}
    with pytest.raises(ValueError):
        run(losses("cp.pos(1 - z)"), names)
    exec(AGAINST_LIBRARY, names)
    assert capsys.readouterr().out.count("differ by at most 0.00") == 3
