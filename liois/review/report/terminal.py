"""The report as text for a terminal, which must never obey a cell."""

import textwrap

from liois.review.report.summary import Entry, Summary
from liois.review.report.wording import quoted
from liois.tables.spelling import printable, shorten

WIDTH, MARGIN = 80, 8


def as_text(summary: Summary) -> str:
    """Lay the summary out on about one screen."""
    opening, goes_on = summary["opening"], summary["next_step"]["list"]
    headlines = {
        "Found": opening["found"],
        "Left": opening["left"],
        "Latest": opening["latest"],
        "Proof": opening["proof"],
        "Next": opening["next"],
    }
    blocks = [
        [printable(summary["title"])],
        [_item(heading, text) for heading, text in headlines.items() if text],
        [f"  {printable(opening['command'])}"] if opening["command"] else [],
        [_item("Note", note) for note in summary["actions"]],
        _listing("Likeliest rows, and why", summary["next"] if goes_on else [], summary),
        [_item("Methods", summary["methods"])] if not goes_on else [],
    ]
    if "doubted" in summary:
        title = f"Most doubtful {quoted(summary['words']['yes'])} rows, and why"
        blocks.append(_listing(title, summary["doubted"], summary))
    if scored := summary.get("scored"):
        title = f"Likeliest of the {scored['rows']:,} rows scored in {scored['table']}"
        blocks.append(_listing(title, scored["likeliest"], summary))

    remarks = [note for note in summary["notes"] if note not in summary["actions"]]
    blocks.append([_item("Read", " ".join([*summary["reading"], *remarks]))])
    if summary["written"]:
        blocks[-1].append(_item("Wrote", ", ".join(summary["written"])))
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _item(heading: str, text: str) -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=heading.ljust(MARGIN),
        subsequent_indent=" " * MARGIN,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _listing(title: str, entries: list[Entry], summary: Summary) -> list[str]:
    if not entries:
        return []
    width, lines = max(len(str(entry["row"])) for entry in entries), [title]
    for entry in entries:
        line = f"  row {entry['row']:>{width}}  "
        if name := entry["id"]:
            # A bare number would read as a second row number.
            line += shorten(f"{summary['id']} {name}" if name.isdigit() else name) + "  "
        first, *others = entry["reasons"].split("; ")
        line += first
        while others and len(f"{line}; {others[0]}") <= WIDTH:
            line += f"; {others.pop(0)}"
        lines.append(line)
    return [printable(line) for line in lines]
