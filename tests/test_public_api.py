"""What holds for everything that the package exports."""

import inspect
import pkgutil
import re
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
import yaml
from numpydoc.docscrape import NumpyDocString

import liois

ROOT = Path(__file__).parents[1]
DOCUMENTED = re.findall(r"automodule:: (\S+)", (ROOT / "book" / "api.md").read_text("utf-8"))
EXPORTS = [
    f"{module}.{name}"
    for module in DOCUMENTED
    for name in getattr(import_module(module), "__all__", [])
]


def described(thing, section):
    entries = NumpyDocString(inspect.cleandoc(thing.__doc__ or ""))[section]
    # numpydoc files a name that has no type under "type".
    names = (name for entry in entries for name in (entry.name or entry.type).split(","))
    return {name.strip(" *\\") for name in names}


def test_the_api_page_has_every_module_but_the_command_line():
    modules = {f"liois.{module.name}" for module in pkgutil.iter_modules(liois.__path__)}
    # The estimators are listed under the package itself.
    inner = {"__main__", "auto", "base", "cli", "history", "paper", "ranking", "tables"}
    inner.add("notebook")  # serves the chapters alone
    assert modules - set(DOCUMENTED) <= {f"liois.{name}" for name in inner}


@pytest.mark.parametrize("module", DOCUMENTED)
def test_module_declares_its_exports(module):
    assert import_module(module).__all__


@pytest.mark.parametrize("name", EXPORTS)
def test_docstring_describes_exactly_the_parameters(name):
    thing = pkgutil.resolve_name(name)
    if not (inspect.isclass(thing) or inspect.isroutine(thing)):
        return  # a constant only has to exist
    # A dataclass without a docstring is given its own signature as one.
    assert thing.__doc__ and not thing.__doc__.startswith(f"{thing.__name__}(")
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return
    parameters = set(inspect.signature(thing).parameters)
    assert described(thing, "Parameters") <= parameters

    # A class may leave parameters to its base, and a record may list its fields as attributes.
    owners = getattr(thing, "__mro__", [thing])
    ours = [owner for owner in owners if owner.__module__.startswith("liois")]
    inherited = (described(owner, "Parameters") for owner in ours)
    assert parameters <= described(thing, "Attributes").union(*inherited)


def test_importing_the_package_loads_neither_cvxpy_nor_matplotlib():
    code = "import sys, liois; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "liois" in loaded
    assert not {"cvxpy", "matplotlib"} & set(loaded)


def test_the_version_is_the_same_everywhere():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    assert project["version"] == citation["version"] == liois.__version__
