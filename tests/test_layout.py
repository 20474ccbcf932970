"""Imports run one way, and reach no private name of another package."""

import ast
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A module may import from its own package and from those before it.
ORDER = [
    *("losses", "risks", "labels", "base", "solvers", "features", "density_ratio"),
    *("priors", "paper", "auto", "model_selection", "metrics"),
    *("plots", "example", "tables", "ranking", "history"),
    *("datasets", "baselines", "experiments", "cli", "notebook", "__main__", "__init__"),
]
MODULES = sorted(path.relative_to(ROOT) for path in (ROOT / "liois").rglob("*.py"))


def faults(package, source):
    """List what the source imports from a later package, or privately from another."""
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "a relative import"
            start = node.module.split(".") if isinstance(node, ast.ImportFrom) else []
            for alias in node.names:
                path = start + alias.name.split(".")
                if path[0] != "liois" or path[1:] in ([], ["__version__"]) or path[1] == package:
                    continue
                # The names that the top level exports come from the estimators and the ranking.
                home = path[1] if path[1] in ORDER else "ranking"
                private = package != "__init__" and any(part.startswith("_") for part in path)
                if private or ORDER.index(home) > ORDER.index(package):
                    found.append(".".join(path))
    return found


@pytest.mark.parametrize("path", MODULES, ids=Path.as_posix)
def test_imports_run_one_way_and_use_public_names(path):
    assert faults(Path(path.parts[1]).stem, (ROOT / path).read_text("utf-8")) == []


@pytest.mark.parametrize(
    "source",
    [
        "import liois.auto.views",
        "from liois import auto",
        "from liois import rank_table",
        "def late():\n    from liois.cli import main",
        "from liois.risks import _masses",
    ],
)
def test_each_kind_of_fault_is_seen(source):
    assert faults("paper", source)


def test_the_wheel_has_every_package_and_the_books_results():
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    assert setuptools["package-dir"] == {"liois.experiments.stored": "book/results"}
    packages = {".".join(path.parent.parts) for path in MODULES}
    assert packages | set(setuptools["package-dir"]) <= set(setuptools["packages"])
