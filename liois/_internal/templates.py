"""Fill the package's templates. In an HTML one, every value stays text."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

_TEMPLATES = Environment(
    loader=PackageLoader("liois", "."),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["commas"] = "{:,}".format


def render(template: str, /, **values: Any) -> str:
    """Fill a template, named by its path in the package, such as ``"ranking/page.html"``."""
    return _TEMPLATES.get_template(template).render(values)


def passages(template: str, /, **values: Any) -> dict[str, list[str]]:
    """Return each text that a template sets, cut at its empty lines, as plain unbroken lines."""
    texts = vars(_TEMPLATES.get_template(template).make_module(values))
    return {
        name: [" ".join(part.split()) for part in text.split("\n\n") if part.strip()]
        for name, text in texts.items()
        if isinstance(text, str)
    }
