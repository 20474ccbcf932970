"""The report's other sentences: what calls for action, how the table was read, what is assumed."""

from collections import defaultdict

from liois.auto.inference import MAX_FALSE
from liois.review.inputs import leaks
from liois.review.inputs.columns import UNDECLARED_CHECKS
from liois.review.inputs.rows import LabeledRows
from liois.review.job import stamp
from liois.review.job.record import Record
from liois.review.queue.round import Round
from liois.review.report.figures import Figures
from liois.review.report.status import Status
from liois.review.report.wording import count, percent, percents, quoted
from liois.tables.spelling import list_names

#: From this share of blanks that are unlike any labeled row, the report says so.
MANY_UNFAMILIAR = 0.1
#: Once this part of the goal is proved, each unsure row delays the stop by many checks.
NEAR_GOAL = 0.8
MAX_NAMED = 10
_SELECTIONS = {"random": "at random", "features": "by their columns", "class": "as known examples"}
_IF_KNOWN = "If it was known beforehand, add --keep."
_LEFT_OUT = {
    leaks.LEAK: f"giving the label away: {{}}. {_IF_KNOWN}",
    leaks.SET_BY_REVIEW: f"being filled in by whoever labeled the rows: {{}}. {_IF_KNOWN}",
    UNDECLARED_CHECKS: "looking like the outcome of checks: {}. Is it? If so, name it with "
    "--verified; if not, with --keep or --drop.",
}


def assumption(this: Round) -> str:
    """Say what the model's ranges rest on, as a clause that begins with "if"."""
    model, yes = this.fit.model, quoted(this.rows.labels.words["yes"])
    labels, parts = this.record.labels[this.progress.open], []
    if (labels == 0).any():
        missed = "at most half"
        if model.missed is not None:
            missed = f"{model.missed:.0%}" if model.missed else "none"
        parts.append(f"the first labeling missed {missed} of the {yes} rows it saw")
    if (labels != 0).any() and model.prior is not None:
        parts.append(f"{100 * model.prior:.3g}% of the blank rows are {yes}")
    elif (labels != 0).any():
        ways = [how for kind, how in _SELECTIONS.items() if model.selection_weights_[kind]]
        parts.append(f"the labeled rows were chosen {' or '.join(ways)}")
    if not model.trust_yes:
        parts.append(f"at most {percent(MAX_FALSE)} of the {yes} labels are wrong")
    return "if " + " and ".join(parts) if parts else ""


def actions(status: Status) -> list[str]:
    """Return what the user should do something about, by the record alone."""
    said, yes, no = [], quoted(status["words"]["yes"]), quoted(status["words"]["no"])
    if status["no_guarantee"]:
        said.append(
            f"To go on with a guarantee, rank the last table that has all its rows and its "
            f"{stamp.COLUMN}, and give this one to --answers. No check is lost."
        )
    if disputed := status["disputed"]:
        said.append(
            f"Checkers disagree on {count(len(disputed))}: {_rows(disputed)}. "
            "They come first in the queue, and another answer settles them."
        )
    if status["next_step"]["list"] and (passed := status["passed_over"]):
        said.append(
            f"Passed over in the queue: {count(passed, 'random row')}. Each counts as a possible "
            f"{yes} until it is answered, so enter {no} too."
        )
    step, proved = status["next_step"], status["recall_at_least"] or 0
    is_near = step["list"] and step["target"] and proved >= NEAR_GOAL * step["target"]
    if is_near and (unsure := status["unsure"]):
        said.append(
            f"Deciding the {count(len(unsure), 'unsure row')} would bring the stop nearer: "
            f"{_rows(unsure)}."
        )
    return said


def table_actions(this: Round, figures: Figures) -> list[str]:
    """Return what the user should do something about in the table or the options."""
    said, yes = [], quoted(this.rows.labels.words["yes"])
    if typed := figures["typed_into_label"]:
        said.append(
            f"Answers were typed into the label column {this.record.options.label!r}, on "
            f"{count(typed)}. There they count as labels, which can be wrong, and not as checks. "
            f"If they are checks, move them to {figures['verified']!r} in {figures['table']} and "
            "rank it again."
        )
    if figures["checked"]["yes"]["negative"] and not this.record.options.doubt_yes:
        said.append(f"A check overturned a {yes}. --doubt-yes lists other doubtful ones.")
    return said + column_actions(this.rows)


def column_actions(rows: LabeledRows) -> list[str]:
    """Return what the user should decide or correct in the columns that were left out."""
    said = [
        "Left out for " + _LEFT_OUT[why].format(list_names(names))
        for why, names in _by_reason(rows).items()
        if why in _LEFT_OUT
    ]
    return said + rows.doubts


def taken_for_no(rows: LabeledRows) -> str:
    """Name a value that was taken for "no" without being declared."""
    labels = rows.labels
    if not labels.no_is_assumed:
        return ""
    return f"{quoted(labels.words['no'])} was taken to mean no, as the only other label."


def reading(this: Round, status: Status, figures: Figures) -> list[str]:
    """Say how the table was understood. None of this calls for action."""
    yes, no = quoted(status["words"]["yes"]), quoted(status["words"]["no"])
    first = {
        kind: unchecked + sum(figures["checked"][kind].values())
        for kind, unchecked in figures["counts"].items()
    }
    used = [*figures["importance"], *(n for ns in figures["columns_used"].values() for n in ns)]
    said = [
        f"Labels in {figures['file']}: {first['yes']:,} {yes}, {first['no']:,} {no}, "
        f"{first['blank']:,} blank.",
        f"Columns used, most telling first: {list_names(list(dict.fromkeys(used)), most=12)}.",
    ]
    if left_out := _by_reason(this.rows):
        groups = (f"{list_names(names)} ({why})" for why, names in left_out.items())
        said.append(f"Columns left out: {'; '.join(groups)}.")
    said += related_rows(this.record, this.rows)
    if this.record.options.missed == 0 and this.fit.model.missed is None:
        said.append(f"A check overturned a {no}, so --missed 0 was set aside.")
    # Once a search is under way, the rows that it has not reached are bound to be unlike the rest.
    if (unfamiliar := figures["unfamiliar_share"] or 0) >= MANY_UNFAMILIAR and not status["rounds"]:
        said.append(
            f"{percent(unfamiliar)} of the blank rows are unlike any labeled row, so their places "
            "on the list are guesses until the queue's random rows reach them."
        )
    return said + checking(status)


def related_rows(record: Record, rows: LabeledRows) -> list[str]:
    """Say how the rows of one case, and copies, are counted."""
    said = []
    if rows.group is not None:
        said.append(
            f"Rows with the same {rows.table.names[rows.group]!r} share a fold when the model is "
            "tested, but each is checked and counted by itself."
        )
    if copies := len(record) - int(record.counted.sum()):
        said.append(
            f"Copies of other rows: {copies:,}. Rows that agree in every cell are listed, "
            "answered and counted once."
        )
    return said


def checking(status: Status) -> list[str]:
    """Say how far checkers agree, and what became of the rows that they were unsure of."""
    said = []
    if agreement := status["agreement"]:
        said.append(
            f"Checkers agreed on {agreement['agreed']:,} of the {count(agreement['rows'])} that "
            "more than one of them answered."
        )
    if unsure := status["unsure"]:
        said.append(
            f"Unsure: {count(len(unsure))}. Each counts as a possible "
            f"{quoted(status['words']['yes'])}, and comes back at the end of the queue."
        )
    return said


def estimates(status: Status, figures: Figures) -> list[str]:
    """Return the ranges that the page sets under the assumption."""
    said, yes, no = [], quoted(status["words"]["yes"]), quoted(status["words"]["no"])
    if ends := figures["prior_interval"]:
        said.append(f"{percents(*ends)} of the unchecked blank rows are {yes}.")
    if (ends := figures["hidden_share_interval"]) and figures["missed"] != 0:
        said.append(f"{percents(*ends)} of the unchecked {no} rows are really {yes}.")
    if ends := figures["false_yes_share_interval"]:
        said.append(f"{percents(*ends)} of the unchecked {yes} rows are really {no}.")
    if quality := figures["quality"]:
        accuracy, recall = quality["model"]["accuracy"], quality["model"]["recall"]
        said.append(
            f"Without checks, calling a blank row {yes} when its probability is over a half would "
            f"be right for {percents(accuracy['low'], accuracy['high'])} of the blank rows, and "
            f"find {percents(recall['low'], recall['high'])} of the {yes} ones."
        )
    return [] if status["left"]["too_wide"] or status["no_guarantee"] else said


def _by_reason(rows: LabeledRows) -> dict[str, list[str]]:
    names = defaultdict(list)
    for column, why in rows.left_out.items():
        names[why].append(rows.table.names[column] or f"column {column + 1}")
    return dict(sorted(names.items()))


def _rows(names: list[int | str]) -> str:
    return list_names([str(name) for name in names], most=MAX_NAMED)
