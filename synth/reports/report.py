"""A learned program's report, as labelled lines for a screen or a notebook.

It answers three questions in turn: what the rule is, how far to trust it, and what to do next.
"""

from collections.abc import Sequence
from typing import Any

from synth.language.grammar import DEFAULT_MAX_BITS, Limits
from synth.language.notation import BoolNotation
from synth.language.printer import Printer
from synth.learning.hypothesis import Hypothesis
from synth.learning.learned import Learned
from synth.reports.tables import table_texts
from synth.wording import cell_text, counted, escaped, lines_text, name_text, shortened

Lines = list[tuple[str, str]]
LABEL_WIDTH = 11
MISLABELLED_SHARE = 0.1  # more misses than this are not put down to the labels
EXACT_COUNT_BELOW = 40  # bits: larger classes are written as powers of two
LONGEST_GUESS = 200  # characters shown of a program that only lists its examples

_CUT_SHORT = {
    "timeout": "; the best found before the time ran out",
    "interrupted": "; the best found before the search was interrupted",
    "memory": "; the best found within the memory cap",
}
_NO_RULE = (
    "No rule found: the best program only lists the examples, so no row is sure.\n"
    "More examples may help. Or the output needs another column, a lookup table, or other rows."
)


def rule_heading(learned: Learned) -> str:
    rule = rule_text(learned.target, learned.hypothesis)
    if learned.evidence.shows_no_rule:
        return f"{_NO_RULE}\nA guess: {shortened(rule, LONGEST_GUESS)}"
    is_table = learned.hypothesis.bits > DEFAULT_MAX_BITS and any(table_texts(learned.hypothesis))
    return shortened(rule, LONGEST_GUESS) if is_table else rule


def rule_text(target: str, hypothesis: Hypothesis) -> str:
    """A yes-or-no rule is shown with the two outputs that it chooses between."""
    text, notation, program = hypothesis.text, hypothesis.notation, hypothesis.program
    if isinstance(notation, BoolNotation):
        if hypothesis.semantics.operators[program.production].name == "domain":
            printer = Printer(hypothesis.semantics.grammar)
            text = printer.text(program.children[0], program.production.slots[0])
        text = f"if {text} then {cell_text(notation.true)} else {cell_text(notation.false)}"
    return f"{name_text(target)} = {escaped(text)}"


def report_lines(learned: Learned, rows: Sequence[tuple[str, str]] = ()) -> Lines:
    summary = learned.summary
    tables = () if learned.evidence.shows_no_rule else table_texts(learned.hypothesis)
    return [
        *(("Table", table) for table in tables),
        ("Fits", _fits(summary)),
        *rows,
        ("Bound", str(learned.certificate)),
        ("To certify", _planning(summary, learned.settings.limits)),
    ]


def aligned(lines: Lines) -> str:
    indent = "\n" + " " * LABEL_WIDTH
    return "\n".join(label.ljust(LABEL_WIDTH) + text.replace("\n", indent) for label, text in lines)


def grid(rows: Sequence[Sequence[str]]) -> str:
    """Columns, aligned to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)).rstrip() for row in rows)


def class_size_text(log2: float, exact: bool) -> str:
    if log2 < EXACT_COUNT_BELOW:
        size = counted(round(2**log2), "program")
    else:
        size = f"2^{log2:.5g} programs" if log2 < 10_000 else f"2^{log2:,.0f} programs"
    return size if exact else f"at most {size}"


def miss_text(line: int, recorded: str, expected: str | None) -> str:
    computed = "where the program fails" if expected is None else f"expected {cell_text(expected)}"
    return f"line {line} has {cell_text(recorded)}, {computed}"


def _fits(summary: dict[str, Any]) -> str:
    rows, misses = summary["examples"], summary["misses"]
    noun = "example" if summary["sample"] == "typed" else "row"
    text = f"{rows - misses:,} of {counted(rows, noun)}, in {counted(summary['bits'], 'bit')}"
    if summary["shortest"]:
        text += "; no shorter program does"
    elif summary.get("whole_class"):
        text += f"; the best of the whole class, by {summary['selector']}"
    else:
        text += _CUT_SHORT.get(summary["stopped"], "")
    return f"{text}\n{_misses(summary)}" if misses else text


def _misses(summary: dict[str, Any]) -> str:
    misses, first = summary["misses"], summary["first_misses"]
    is_noise = summary["selector"] == "mdl" and "corrections" not in summary
    is_noise &= misses <= MISLABELLED_SHARE * summary["examples"]
    verdict = "may be mislabelled" if is_noise else "missed"
    if cause := summary.get("shared_cause"):
        extent = "all" if cause["misses"] == cause["misses_examined"] else "clustered"
        verdict = f"missed, {extent} where {escaped(cause['where'])}: a rule seems to be missing"
    elif summary["selector"] == "auto":
        verdict = "not explained"
        verdict += f", on {lines_text([miss['line'] for miss in first], misses)}" * (misses > 1)
    return f"{misses:,} {verdict} ({miss_text(**first[0])})"


def _planning(summary: dict[str, Any], limits: Limits) -> str:
    """The sample bound: for the class if the user chose one, and otherwise for this length."""
    log2, rows = summary["class_size_log2"], summary["sample_bound"]
    if limits != Limits() or log2 < DEFAULT_MAX_BITS / 2:
        scope = f"one of {class_size_text(log2, summary['class_size_exact'])}"
    else:
        scope, rows = "a program this short", summary["occam_sample_bound"]
    text = (
        f"{100 * summary['epsilon']:g}% error by size alone, {scope} would have to fit "
        f"⌈ln(|H|/δ)/ε⌉ = {rows:,} random examples"
    )
    if summary.get("vc_sample_bound", rows) < rows:
        text += f", or {summary['vc_sample_bound']:,} by VC dimension {summary['vc_dimension']}"
    return text
