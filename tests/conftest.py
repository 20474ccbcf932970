from types import SimpleNamespace

import numpy as np
import pytest

from liois.cli import main
from liois.review.inputs.intake import open_table
from liois.review.inputs.rows import read_rows
from liois.review.job.options import Options


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file, exactly as given."""

    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def prepare():
    """Take a file with the label column `bug` as far as the estimator's input."""

    def run(source, decimal=None, encoding=None, label="bug", **options):
        record, _ = open_table(source, Options(label, decimal=decimal, **options), None, encoding)
        rows = read_rows(record)
        return SimpleNamespace(
            record=record,
            rows=rows,
            table=rows.table,
            X=rows.X,
            y=rows.labels.y,
            left_out={rows.table.names[i]: why for i, why in rows.left_out.items()},
            notes=" ".join(rows.notes),
        )

    return run


@pytest.fixture
def command(capsys):
    """Run the command in this process, and return its status and what it printed."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return SimpleNamespace(status=status, **capsys.readouterr()._asdict())

    return run


@pytest.fixture(scope="session")
def base_case():
    """Two Gaussians: 40 yes, 60 no (``hidden`` of them positive) and ``blanks`` blank rows."""

    def build(seed=0, hidden=10, blanks=400, share=0.5):
        truth = np.r_[np.arange(100) < 40 + hidden, np.arange(blanks) < round(share * blanks)]
        y = np.r_[np.ones(40), np.zeros(60), np.full(blanks, np.nan)]
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(len(y), 2)) + np.where(truth, 1.0, -1.0)[:, None]
        order = rng.permutation(len(y))
        return X[order], y[order], truth[order]

    return build
