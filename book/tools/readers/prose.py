"""Translate one page's MyST into the Markdown that JupyterLab, VS Code and GitHub all show."""

import ast
import re
from base64 import b64encode
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from sources import get_the_code

from readers.citations import Bibliography

PARSER = MarkdownIt().enable("table")
PARSER.use(colon_fence_plugin).use(dollarmath_plugin).use(myst_block_plugin).disable("inline")
INLINE = re.compile(
    r"\{(?P<role>[a-z][\w:]*)\}`(?P<content>[^`]+)`"
    r"|(?P<ticks>`+).+?(?P=ticks)"
    r"|(?<!\\)\$[^$\n]+\$(?!\d)"
    r"|(?<!!)\[(?P<text>[^\[\]]*)\]\(#?(?P<label>[\w-]+)\)"
)
PYTHON_ROLES = {"attr", "class", "data", "exc", "func", "meth", "mod", "obj"}
NOTES = {"admonition", "attention", "caution", "hint", "important", "note", "tip", "warning"}
# Marks in the translated text, at which the notebook is cut into cells.
NEW_CELL, SOLUTION = "\0", "\1"


class Target(NamedTuple):
    page: str
    text: str
    heading: str  # the one that it stands under, unless that is the page's title


@dataclass
class Book:
    """What the pages share."""

    folder: Path
    address: str | None  # where the other chapters' notebooks are, if that is known
    bibliography: Bibliography
    glued: dict[tuple[str, str], str | float] = field(default_factory=dict)
    targets: dict[str, Target] = field(default_factory=dict)


def anchor(label: str) -> str:
    return f'<a id="{label}"></a>'


def fragment(heading: str) -> str:
    """Return JupyterLab's name for a heading."""
    return re.sub(r"[`*]", "", heading).replace(" ", "-")


def folded(summary: str, body: str) -> str:
    return f"<details>\n<summary><b>{summary}</b></summary>\n\n{body.strip()}\n\n</details>"


def quote_source(file: Path, name: str | None) -> str:
    """Return a file, or its top-level definition ``name``; nothing if either is missing."""
    source = file.read_text("utf-8") if file.exists() else ""
    for node in ast.parse(source).body if name else []:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
            first = min(part.lineno for part in [node, *node.decorator_list])
            return "\n".join(source.splitlines()[first - 1 : node.end_lineno])
    return "" if name else source.rstrip()


class Page:
    """Translates a page's cells in order, numbering as the site does.

    It records each label in ``book.targets``, so a second pass over the book resolves them all.
    Markup that it cannot translate is left as it is, for ``find_faults`` to report.
    """

    def __init__(self, book: Book, name: str, number: int) -> None:
        self.book, self.name, self.number = book, name, number
        self.counts: Counter[str] = Counter()
        self.cited: set[str] = set()
        self.labels: list[str] = []  # those waiting for the heading that they name
        self.depth, self.section = 1, ""
        self.solving = ""  # the title of the open solution
        self.pictures: dict[str, dict[str, str]] = {}

    def translate(self, text: str) -> str:
        lines, parts, done = text.split("\n"), [], 0
        for token in PARSER.parse(text):
            if token.map is None or token.type not in self.BLOCKS:
                continue
            first, last = token.map
            parts.append(self.inline("\n".join(lines[done:first])) if first > done else None)
            raw = "\n".join(lines[first:last])
            margin = raw[: len(raw) - len(raw.lstrip(" >"))]
            translated = self.BLOCKS[token.type](self, token, raw)
            parts.append(raw if translated is None else indent(translated, margin))
            done = last
        parts.append(self.inline("\n".join(lines[done:])))
        return "\n".join(part for part in parts if part is not None)

    def count(self, kind: str) -> str:
        self.counts[kind] += 1
        return f"{self.number}.{self.counts[kind]}" if self.number else str(self.counts[kind])

    def mark(self, label: str | None, text: str) -> str:
        if not label:
            return ""
        self.book.targets[label] = Target(self.name, text, self.section)
        return anchor(label)

    def target(self, token: Token, raw: str) -> str:
        self.labels.append(token.content)
        return f"{NEW_CELL}{self.mark(token.content, self.text_of(token.content))}\n"

    def text_of(self, label: str) -> str:
        return self.book.targets[label].text if label in self.book.targets else label

    def heading(self, token: Token, raw: str) -> str:
        self.depth, title = len(token.markup), self.inline(raw.lstrip("# "))
        self.section = title if self.depth > 1 else ""
        start = "" if self.labels else NEW_CELL
        while self.labels:
            self.mark(self.labels.pop(), title)
        if self.depth == 1:
            self.mark(f"/{self.name}", title)
            title = f"{self.number}. {title}" if self.number else title
        return f"{start}{token.markup} {title}"

    def equation(self, token: Token, raw: str) -> str:
        # On one line, since some viewers read a line that starts with + or - as a list.
        tex = " ".join(token.content.split())
        if not token.info:
            return f"$$ {tex} $$"
        number = self.count("equation")
        return f"{self.mark(token.info, f'({number})')}\n\n$$ {tex} \\tag{{{number}}} $$"

    def fence(self, token: Token, raw: str) -> str | None:
        directive = re.fullmatch(r"\{([\w:-]+)\}\s*(.*)", token.info.strip())
        if not directive:
            return None
        head, body = re.findall(r"(?s)\A((?::[\w-]+:[^\n]*\n)*)(.*)", token.content)[0]
        options = dict(re.findall(r"(?m)^:([\w-]+): *(.*)", head))
        return self.directive(directive[1], self.inline(directive[2]), options, body)

    BLOCKS = {
        "myst_target": target,
        "heading_open": heading,
        "math_block": equation,
        "math_block_label": equation,
        "fence": fence,
        "colon_fence": fence,
    }

    def directive(self, name: str, title: str, options: dict[str, str], body: str) -> str | None:
        if name == "prf:proof":
            proof = self.translate(body).strip()
            gap = "\n\n" if proof.endswith(("$$", "```", "|")) else " "
            return self.box("Proof", f"{proof}{gap}∎", below=2)
        if name.startswith("prf:") or name == "exercise":
            kind = name.removeprefix("prf:").capitalize()
            called = kind if "nonumber" in options else f"{kind} {self.count(kind)}"
            outer, self.section = self.section, f"{called} ({title})" if title else called
            place = self.mark(options.get("label"), called)
            box = self.box(self.section, self.translate(body), place)
            self.section = outer
            return box
        if name in ("solution", "solution-start"):
            summary = f"Solution to {self.text_of(title)}"
            if name == "solution":
                return folded(summary, self.translate(body))
            self.solving = summary
            return f"{NEW_CELL}{SOLUTION}{summary}\n"
        if name == "solution-end":
            self.solving = ""
            return NEW_CELL
        if name == "dropdown" or name in NOTES and "dropdown" in options.get("class", ""):
            return folded(title or name.capitalize(), self.translate(body))
        if name in NOTES:
            title, body = (title, body) if name == "admonition" else (name, f"{title}\n{body}")
            note = f"**{title[0].upper()}{title[1:]}**\n\n{self.translate(body).strip()}"
            return indent(note.replace(NEW_CELL, ""), "> ", lambda line: True)
        if name == "literalinclude" and set(options) <= {"pyobject", "language"}:
            source = quote_source(self.book.folder / title, options.get("pyobject"))
            return f"```{options.get('language', 'python')}\n{source}\n```" if source else None
        if name in ("image", "figure") and title.endswith(".png"):
            file = self.book.folder / title
            self.pictures[file.name] = {"image/png": b64encode(file.read_bytes()).decode()}
            return f"![{options.get('alt', '')}](attachment:{file.name})\n\n{self.translate(body)}"
        if name == "bibliography":
            return self.book.bibliography.listing(self.book.bibliography.entries)
        if name == "get-the-code":
            return get_the_code()
        if name == "eval-rst" and (found := re.findall(r"\.\. auto\w+:: (\S+)", body)):
            return "\n".join(
                f'`help("{name}")` prints the reference for `{name}`.' for name in found
            )
        return None

    def box(self, title: str, body: str, place: str = "", below: int = 1) -> str:
        """Give a statement or a proof a heading, and a cell of its own to show where it ends."""
        if self.solving:
            return f"{place}**{title}**\n\n{body}"
        level = "#" * min(max(self.depth, 2) + below, 6)
        return f"{NEW_CELL}{place}\n\n{level} {title}\n\n{body.strip()}{NEW_CELL}"

    def inline(self, text: str) -> str:
        def replace(match: re.Match[str]) -> str:
            try:
                if match["role"]:
                    return self.role(match["role"], " ".join(match["content"].split()))
                if match["label"]:
                    return self.link(match["label"], self.inline(match["text"]))
            except KeyError:
                pass
            return match[0]

        return INLINE.sub(replace, text)

    def role(self, name: str, content: str) -> str:
        explicit = re.fullmatch(r"(.+?) ?<(\S+)>", content)
        text, target = explicit.groups() if explicit else ("", content)
        if name == "glue:text":
            page, _, key = content.rpartition("::")
            key, _, form = key.partition(":")
            value = self.book.glued[Path(page).stem or self.name, key]
            kind = {"d": int, "s": str, "": str}.get(form[-1:], float)
            return re.sub(r"[*_$|<`\\]", r"\\\g<0>", format(kind(value), form))
        if name in ("ref", "eq", "prf:ref"):
            return self.link(target, text)
        if name == "doc":
            return self.link(f"/{Path(target).stem}", text)
        if name in ("cite:t", "cite:p"):
            keys = [key.strip() for key in content.split(",")]
            citation = self.book.bibliography.cite(keys, textual=name == "cite:t")
            self.cited.update(keys)
            return citation
        if name in PYTHON_ROLES:
            shown = target.rpartition(".")[2] if target.startswith("~") else target
            return f"`{text or shown + '()' * (name in ('func', 'meth'))}`"
        raise KeyError(name)

    def link(self, label: str, text: str) -> str:
        page, title, heading = self.book.targets[label]
        if page == self.name and not label.startswith("/"):
            return f"[{text or title}](#{label})"
        if self.book.address is None:
            return text or title
        # In a notebook that it has yet to open, JupyterLab finds headings but not anchors.
        place = f"#{fragment(heading)}" if re.fullmatch(r"[^$\[<]+", heading) else ""
        return f"[{text or title}]({self.book.address}{page}.ipynb{place})"
