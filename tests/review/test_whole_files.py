"""What is read reaches the fit: the ranking of a file is that of its clean twin."""

import gzip
import io
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

from liois import rank_table

N = 160
RNG = np.random.default_rng(0)
TRUTH = RNG.random(N) < 0.4
LABELS = np.where(np.arange(N) < N / 2, np.where(TRUTH, "yes", "no"), "")


@pytest.fixture(scope="module")
def clean():
    frame = pd.DataFrame(
        {
            "miejscowość": np.where(TRUTH, RNG.choice(["Łódź", "Żory"], N), "Gdańsk"),
            "amount": (1500 + 200 * RNG.normal(TRUTH)).round(2),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(300, size=N), "D"),
            "bug": LABELS,
        }
    )
    frame.loc[::3, "miejscowość"] = "Łódź"
    return frame, rank_table(frame, "bug", quality=False).table.probability


def test_an_export_in_a_legacy_encoding_is_ranked_alike_from_pipe_to_workbook(
    clean, command, tmp_path, monkeypatch
):
    frame, expected = clean
    text = frame.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
    content = gzip.compress(f"Raport\n\n{text}Total;1,5;-;\n".encode("cp1250"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    options = "--label", "bug", "--no-quality", "--encoding", "cp1250"
    assert command("rank", "-", *options, "--out", tmp_path / "out.xlsx").status == 0
    written = pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl")
    assert written["miejscowość"].tolist() == frame["miejscowość"].tolist()
    assert expected.std() > 0.1
    assert_allclose(written.probability, expected, atol=1e-6)


def test_free_text_is_learned_from_and_an_identifier_is_not():
    filler = RNG.choice(["the", "order", "came", "today", "with", "a", "box"], (N, 6))
    verdicts = np.where(TRUTH, "pęknięty", "intact")
    notes = [" ".join([*words, verdict]) for words, verdict in zip(filler, verdicts, strict=True)]
    frame = pd.DataFrame({"case": [f"C{i}" for i in range(N)], "note": notes, "bug": LABELS})
    ranking = rank_table(frame, "bug", quality=False)
    assert ranking.summary["columns_used"]["text"] == ["note"]
    assert ranking.summary["columns_left_out"] == {"case": "identifier"}
    assert roc_auc_score(TRUTH[N // 2 :], ranking.table.probability[N // 2 :]) > 0.95
    assert 'note: "pęknięty"' in ranking.table.reasons[ranking.table.blank_rank == 1].item()
    new = pd.DataFrame({"note": ["a box came pęknięty", "a box came intact"]})
    assert ranking.score(new).probability.round().tolist() == [1, 0]
