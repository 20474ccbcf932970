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


def render(template: str, /, **values: Any) -> str:
    """Fill a template, named by its path in the package, such as ``"ranking/page.html"``."""
    return _TEMPLATES.get_template(template).render(values)
