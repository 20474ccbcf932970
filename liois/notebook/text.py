"""Hand a chapter's computed numbers and sentences to its text."""

from collections.abc import Callable
from typing import SupportsFloat

from IPython.display import display

# MyST-NB reads an output of this type, and no notebook viewer shows it.
UNSEEN = "application/papermill.record/"
PROSE = "text/x-myst"
# Without a plain form, VS Code would say that it cannot show such an output.
BLANK = {"text/plain": ""}


def glue(key: str, value: str | int | float) -> None:
    """Store ``value``, unseen, for the prose to paste as ``{glue:text}`key```."""
    display(
        {f"{UNSEEN}text/plain": repr(value)} | BLANK,
        raw=True,
        metadata={"scrapbook": {"name": key, "mime_prefix": UNSEEN}},
    )


def prose(text: str) -> None:
    """Add computed text to the page. Unlike a ``Markdown`` output, it may hold references."""
    display({PROSE: text} | BLANK, raw=True)


def keeper(chapter: str, precision: str = ".4f") -> Callable[..., None]:
    """Return ``keep(name=value, ...)``, which glues each value as ``chapter-name``.

    Numbers are rounded to the format ``precision``, since machines differ in their last digits.
    """

    def keep(**values: str | SupportsFloat) -> None:
        for name, value in values.items():
            stored = str(value) if isinstance(value, str) else float(f"{float(value):{precision}}")
            glue(f"{chapter}-{name}", stored)

    return keep
