"""Find what would spoil a reader's notebook: raw markup and dead links."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat

from readers.prose import anchor, fragment

CODE_OR_MATHS = re.compile(r"(?ms)^[ >]*```\w*\n.*?^[ >]*```$|(?<!\\)\$\$.+?\$\$(?! *\()")
RAW = re.compile(
    r"(?m)\{[a-z][\w:-]*\}`[^`\n]+`"  # a role
    r"|^[ >]*(?:```+|:::+) *\{.*"  # a directive
    r"|^\([\w-]+\)=|\$\$ *\([\w-]+\)"  # a label
)
LINK = re.compile(
    r"\]\((?!https?:|attachment:)([\w./-]*)(?:#((?:[^\s()]|\((?:[^\s()]|\(\w*\))*\))+))?\)"
)


def prose(file: Path) -> str:
    """Return all the Markdown that a notebook shows, without code blocks and equations."""
    texts = []
    for cell in nbformat.read(file, 4).cells:
        texts += [cell.source] if cell.cell_type == "markdown" else []
        texts += [out.get("data", {}).get("text/markdown", "") for out in cell.get("outputs", [])]
    return CODE_OR_MATHS.sub("", "\n\n".join(texts))


def find_faults(folder: Path) -> Iterator[str]:
    """Describe each fault of the notebooks in ``folder``, after its file's name."""
    pages = {file.name: prose(file) for file in sorted(folder.glob("*.ipynb"))}
    for name, text in pages.items():
        for markup in RAW.findall(text):
            yield f"{name}: markup not translated, or its target is missing: {markup}"
        for file, label in LINK.findall(re.sub(r"`[^`\n]*`|\$[^$\n]*\$", "", text)):
            target = pages.get(file or name)
            headings = map(fragment, re.findall(r"(?m)^#+ (.*)", target or ""))
            if target is None or label and anchor(label) not in target and label not in headings:
                yield f"{name}: dead link: {file}#{label}"
