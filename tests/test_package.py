"""What holds for the package as a whole."""

import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

import liois

ROOT = Path(__file__).parents[1]


def test_importing_the_package_loads_neither_cvxpy_nor_matplotlib():
    code = "import sys, liois; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "liois" in loaded
    assert not {"cvxpy", "matplotlib"} & set(loaded)


def test_the_version_is_the_same_everywhere():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    assert project["version"] == citation["version"] == liois.__version__
