"""The instructions for contributors name things that exist."""

import pkgutil
import re
from pathlib import Path

import liois

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "book" / "contributing.md").read_text("utf-8")


def first_column(heading):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"`([\w./]+)`", " ".join(re.findall(r"^\|(.*?)\|", section, re.MULTILINE)))


def test_the_map_has_every_module():
    modules = pkgutil.iter_modules(liois.__path__)
    expected = {m.name + "/" * m.ispkg for m in modules if not m.name.startswith("__")}
    assert set(first_column("The map")) == expected | {"liois/"}


def test_every_file_named_exists():
    paths = re.findall(r"`((?:liois|tests|book)/[a-z_/]+(?:\.\w+)?)`", PAGE)
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []
