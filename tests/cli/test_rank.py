"""The whole command. Spellings are tested where they are read, since a fit is slow."""

import inspect
import io
import json
import os
import subprocess
import sys
import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from liois import AutoLIoISClassifier, rank_table
from liois.cli.entry import build_parser
from liois.review.report import plot


@pytest.fixture(scope="module")
def frame():
    """Two Gaussians, with a stray "yes" and a planted "no" as the last two rows."""
    rng = np.random.default_rng(0)
    truth = np.repeat([1, 1, 0, 1, 0], [20, 4, 26, 60, 60])
    X = np.vstack([rng.normal(2 * truth[:, None] - 1, 1, (len(truth), 2)), [[-1, -1], [1.5, 1.5]]])
    return pd.DataFrame(X.round(3), columns=["a", "b"]).assign(
        name=[f"case {i}" for i in range(len(truth))] + ["stray é", "=planted"],
        bug=["yes"] * 20 + ["No "] * 30 + [""] * 120 + ["yes", "no"],
    )


@pytest.fixture(scope="module")
def full_run(frame, tmp_path_factory):
    """One run as a real process, in a terminal that knows only ASCII."""
    folder = tmp_path_factory.mktemp("rank")
    frame.to_csv(folder / "in.csv", index=False)
    arguments = [
        "rank",
        "in.csv",
        "--label",
        "bug",
        "--out",
        "out.csv",
        "--plot",
        "scores.png",
        "--report",
        "page.html",
        "--json",
    ]
    process = subprocess.run(
        [sys.executable, "-m", "liois", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    out = pd.read_csv(folder / "out.csv", dtype={"bug": str}).fillna({"bug": ""})
    return SimpleNamespace(folder=folder, summary=json.loads(process.stdout), out=out)


@pytest.fixture
def rank_frame(command, tmp_path, monkeypatch):
    """Rank a frame in this process, in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def run(frame, *options):
        frame.to_csv("in.csv", index=False)
        return command("rank", "in.csv", "--label", "bug", *options)

    return run


def test_the_summary_counts_rows_and_names_columns(full_run):
    summary = full_run.summary
    assert summary["counts"] == {"yes": 21, "no": 31, "blank": 120}
    assert summary["columns_used"] == {
        "numbers": ["a", "b"],
        "categories": [],
        "dates": [],
        "text": [],
    }
    assert summary["columns_left_out"] == {"name": "identifier"}
    assert summary["prior_interval"][0] <= 0.5 <= summary["prior_interval"][1]
    assert summary["notes"] == []


def test_only_no_rows_are_suspect_and_the_planted_one_is_near_the_top(full_run):
    out = full_run.out
    assert out.suspect_rank.notna().equals(out.bug.isin(["No ", "no"]))
    assert sorted(out.suspect_rank.dropna()) == list(range(1, 32))
    suspects = full_run.summary["suspects"]
    assert (173, "=planted") in [(entry["row"], entry["id"]) for entry in suspects[:5]]
    assert [out.suspect_rank[entry["row"] - 2] for entry in suspects] == list(range(1, 11))


def test_the_likeliest_blanks_are_the_top_blanks_of_the_file(full_run):
    listed = [entry["probability"] for entry in full_run.summary["likeliest_blanks"]]
    assert_allclose(listed, full_run.out.query("bug == ''").probability.nlargest(10), atol=1e-6)


def test_the_file_holds_the_input_and_the_estimators_own_probabilities(full_run, frame):
    expected = frame.replace("=planted", "'=planted")
    pd.testing.assert_frame_equal(full_run.out[frame.columns], expected, check_dtype=False)
    X, y = frame[["a", "b"]], frame.bug.map({"yes": 1, "no": 0, "No ": 0})
    model = AutoLIoISClassifier(random_state=0).fit(X, y)
    assert_allclose(full_run.out.probability, model.predict_proba(X)[:, 1], atol=1e-5)
    assert_allclose(full_run.out.probability_given_label, model.positive_proba_, atol=1e-5)


@pytest.fixture(scope="module")
def from_python(frame):
    """The same table as a DataFrame, on an index that runs backwards."""
    given = frame.set_axis(1000 - frame.index)
    return given, rank_table(given, "bug")


def test_the_command_and_the_function_give_the_same_numbers(full_run, from_python):
    ranking = from_python[1]
    for key in "left", "forecasts", "prior_interval", "quality", "importance":
        assert json.loads(json.dumps(ranking.summary[key])) == full_run.summary[key]
    rows = [1002 - entry["row"] for entry in full_run.summary["next"]]
    assert [entry["row"] for entry in ranking.summary["next"]] == rows
    for name in "probability", "suspect_rank":
        assert_allclose(ranking.table[name].astype(float), full_run.out[name], atol=1e-6)


def test_the_result_is_on_the_callers_index_and_leaves_their_frame_alone(from_python, frame):
    given, ranking = from_python
    assert list(given) == list(frame)
    pd.testing.assert_frame_equal(ranking.table[list(given)], given)
    assert ranking.table.suspect_rank[ranking.summary["suspects"][0]["row"]] == 1


def test_a_result_scores_other_rows_on_their_own_index(from_python):
    given, ranking = from_python
    scored = ranking.score(given[["b", "a"]].tail(3))
    pd.testing.assert_series_equal(scored.probability, ranking.table.probability.tail(3))
    with pytest.warns(UserWarning, match="Infinite values"):
        ranking.score(given.assign(a=np.inf))


def test_the_function_takes_every_option_of_the_command():
    parsed = build_parser("rank").parse_args(["rank", "in.csv", "--label", "bug"])
    options = set(vars(parsed)) - {"run", "json"}
    parameters = inspect.signature(rank_table).parameters
    assert options == set(parameters) - {"progress"}
    for name in options - {"table", "label"}:
        assert (getattr(parsed, name) or None) == (parameters[name].default or None)


def test_only_the_requested_files_appear(full_run):
    names = {path.name for path in full_run.folder.iterdir()}
    assert names == {"in.csv", "out.csv", "scores.png", "page.html"}
    assert "<article" in (full_run.folder / "page.html").read_text("utf-8")
    assert (full_run.folder / "scores.png").read_bytes().startswith(b"\x89PNG")


def test_the_report_shows_what_the_summary_holds(from_python):
    ranking = from_python[1]
    report, first = " ".join(str(ranking).split()), ranking.summary["next"][0]
    for phrase in [
        '21 "yes", 31 "No", 120 blank',
        "Columns left out: name (identifier)",
        "{row} {id} {reasons}".format(**first),
    ]:
        assert phrase in report


def test_the_plot_counts_each_kind_of_row(from_python):
    given, ranking = from_python
    labels = given.bug.map({"yes": 1, "no": 0, "No ": 0}).to_numpy()
    panels = plot.save_plot(io.BytesIO(), "svg", labels, ranking.model.held_out_proba_).axes
    assert [sum(bar.get_height() for bar in panel.patches) for panel in panels] == [21, 31, 120]


def test_a_second_table_is_scored_by_column_name(full_run, frame, rank_frame):
    other = frame[["name", "b", "a"]].tail(5).assign(name=[*"vwxyz"], extra="x")
    other = other.rename(columns=str.upper)
    other.to_excel("other.xlsx", index=False)
    result = rank_frame(frame, "--score", "other.xlsx", "--out", "scored.csv")
    assert result.status == 0, result.err
    scored = pd.read_csv("scored.csv")
    added = ["probability", "probability_given_label", "suspect_rank", "blank_rank", "reasons"]
    assert list(scored) == ["NAME", "B", "A", "EXTRA", *added]
    assert scored.suspect_rank.isna().all() and scored.reasons.notna().all()
    assert_allclose(scored.probability, full_run.out.probability.tail(5), atol=1e-5)
    assert "5 rows scored in other.xlsx" in result.out


def test_a_mistyped_label_stops_the_run_with_its_value_and_row(frame, rank_frame):
    result = rank_frame(frame.assign(bug=frame.bug.mask(frame.index == 77, "mabye")))
    assert result.status == 1
    assert "row 79: column 'bug' has 'mabye'" in result.err


def test_options_reach_the_model(frame, rank_frame):
    coded = frame.assign(
        bug=frame.bug.map({"yes": "bad", "no": "ok", "No ": "ok", "": -1}), c=frame.a, d=frame.b
    )
    options = "--positive bad --negative ok --unlabeled -1 --id a --drop c,d --prior 0.3 --top 2"
    options += " --selection class --no-quality --missed 0.1 --recall 0.9"
    summary = json.loads(rank_frame(coded, *options.split(), "--seed", 7, "--json").out)
    assert summary["counts"] == {"yes": 21, "no": 31, "blank": 120}
    assert summary["columns_used"]["numbers"] == ["b"]
    assert (summary["prior"], summary["prior_is_estimated"]) == (0.3, False)
    assert (summary["selection"]["kind"], summary["quality"]) == ("class", None)
    assert [point["rows"] for point in summary["forecasts"]["suspects"]][:2] == [2, 10]
    assert (summary["missed"], summary["next_step"]["target"]) == (0.1, 0.9)
    first, _ = summary["suspects"]
    assert float(first["id"]) == frame.a[first["row"] - 2]


@pytest.mark.parametrize(
    ("kept", "absent"), [(["yes", ""], "missed at most"), (["yes", "No "], "were chosen")]
)
def test_a_missing_kind_of_row_needs_no_assumption(kept, absent, frame, rank_frame):
    result = rank_frame(frame[frame.bug.isin(kept)][::2], "--verified", "checked")
    assert result.status == 0
    assert "Likeliest rows" in result.out and absent not in " ".join(result.out.split())


def test_no_warning_and_no_control_code_reaches_the_terminal(frame, command, save, monkeypatch):
    fit = AutoLIoISClassifier.fit

    def noisy_fit(*arguments, **options):
        warnings.warn("this parameter is deprecated", FutureWarning, stacklevel=1)
        return fit(*arguments, **options)

    monkeypatch.setattr(AutoLIoISClassifier, "fit", noisy_fit)
    table = frame[17:90].assign(name="\x1b[2J" + frame.name).rename(columns={"a": "a\x1b[2J"})
    file = save(table.to_csv(index=False), "\x1b[2J.csv")
    with warnings.catch_warnings(action="error"):
        result = command("rank", file, "--label", "bug", "--out", file.with_suffix(".tsv"))
    assert result.status == 0 and "deprecated" not in result.out and "\x1b" not in result.out
    assert "\x1b" not in command("rank", file.with_suffix(".txt"), "--label", "bug").err


@pytest.mark.parametrize(
    ("column", "sheets", "options"),
    [("checked", "a", ""), ("second", "a", ""), ("second", "ab", "--verified second")],
    ids=["checks on other rows", "--verified forgotten", "two sheets"],
)
def test_out_destroys_no_check(column, sheets, options, full_run, frame, rank_frame, tmp_path):
    typed = full_run.out.assign(**{column: np.where(frame.index == 60, "yes", "")})
    with pd.ExcelWriter(out := tmp_path / "out.xlsx") as book:
        for name in sheets:
            typed.to_excel(book, sheet_name=name, index=False)
    before = out.read_bytes()
    result = rank_frame(frame, "--out", out, *options.split())
    assert result.status == 1 and "would be lost" in result.err
    assert out.read_bytes() == before


def test_a_failed_plot_leaves_no_table(frame, rank_frame, monkeypatch):
    def fail(*arguments, **options):
        raise OSError("the disk is full")

    monkeypatch.setattr(plot, "save_plot", fail)
    result = rank_frame(frame[::3], "--out", "out.csv", "--plot", "scores.png")
    assert result.err.endswith("cannot write scores.png: the disk is full\n")
    assert os.listdir() == ["in.csv"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (slice(18, 100), "", "too few yes rows: 2; the method needs 3"),
        (slice(0, 20), "", "rows or 5 blank rows"),
        (slice(20, 100), "", "no row of column 'bug' says yes"),
        (slice(None), "--prior 1.2", "strictly between 0 and 1"),
        (slice(None), "--prior nan", "strictly between 0 and 1"),
        (slice(None), "--recall 95", "strictly between 0 and 1"),
        (slice(None), "--missed 1", "from 0 to below 1"),
        (slice(None), "--answers nowhere.csv", "nowhere.csv: No such file"),
        (slice(None), "--seed -1", "a whole number"),
        (slice(None), "--encoding klingon", "not a text encoding"),
        (slice(None), "--drop nam", "did you mean 'name'"),
        (slice(None), "--id bug", "is the label"),
        (slice(None), "--out in.csv", "is an input table"),
        (slice(None), "--out out.html", "cannot write .html files"),
        (slice(None), "--plot scores.doc", "must end in"),
        (slice(None), "--score nowhere.csv", "nowhere.csv: No such file"),
        (slice(None), "--colour", "unrecognized arguments"),
    ],
)
def test_bad_input_gets_one_line_and_no_files(rows, options, message, frame, rank_frame):
    result = rank_frame(frame[rows], *options.split())
    assert result.status in (1, 2)
    assert result.out == "" and result.err.count("\n") == 1
    assert message in result.err
    assert os.listdir() == ["in.csv"]
