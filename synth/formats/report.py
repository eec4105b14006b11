"""A learned program's report, as labelled lines for a screen or a notebook."""

from typing import Any

from synth.language.terminals import quoted
from synth.learning.learned import Learned

Lines = list[tuple[str, str]]
LABEL_WIDTH = 11
EXACT_COUNT_BELOW = 40  # bits: larger classes are written as powers of two

_CUT_SHORT = {
    "timeout": ", when the time ran out",
    "interrupted": ", when the search was interrupted",
    "memory": ", when the search reached its memory cap",
}


def report_lines(learned: Learned) -> Lines:
    summary = learned.summary
    return [
        ("Fits", _fits(summary)),
        ("Error", str(learned.certificate)),
        ("Length", _length(summary)),
        ("Class", _class(summary)),
    ]


def report_text(learned: Learned, more: Lines | None = None) -> str:
    lines = aligned([*report_lines(learned), *(more or [])])
    return f"{learned.target} = {learned.hypothesis.text}\n\n{lines}"


def aligned(lines: Lines) -> str:
    indent = "\n" + " " * LABEL_WIDTH
    return "\n".join(label.ljust(LABEL_WIDTH) + text.replace("\n", indent) for label, text in lines)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def class_size_text(log2: float, exact: bool) -> str:
    if log2 < EXACT_COUNT_BELOW:
        size = counted(round(2**log2), "program")
    else:
        size = f"2^{log2:.5g} programs"
    return size if exact else f"at most {size}"


def miss_text(line: int, recorded: str, expected: str | None) -> str:
    computed = "where the program fails" if expected is None else f"expected {quoted(expected)}"
    return f"line {line} has {quoted(recorded)}, {computed}"


def _fits(summary: dict[str, Any]) -> str:
    rows, misses = summary["examples"], summary["misses"]
    noun = "example" if summary["sample"] == "typed" else "row"
    text = f"{rows - misses:,} of {counted(rows, noun)}"
    if not misses:
        return text
    verdict = (
        "may be mislabelled"
        if summary["selector"] == "mdl" and "corrections" not in summary
        else "missed"
    )
    if cause := summary.get("shared_cause"):
        extent = "all" if cause["misses"] == cause["misses_examined"] else "clustered"
        verdict = f"missed, {extent} where {cause['where']}: a rule seems to be missing"
    return f"{text}; {misses:,} {verdict} ({miss_text(**summary['first_misses'][0])})"


def _length(summary: dict[str, Any]) -> str:
    text = counted(summary["bits"], "bit")
    if summary["format_bits"]:
        text += f", and {summary['format_bits']} for how outputs are written"
    if summary["shortest"]:
        return f"{text}; no shorter program fits"
    if summary.get("whole_class"):
        return f"{text}; the best of the whole class, by {summary['selector']}"
    cause = _CUT_SHORT.get(summary["stopped"], "")
    return f"{text}; the best found in {summary['seconds']:.1f} s{cause}"


def _class(summary: dict[str, Any]) -> str:
    size = class_size_text(summary["class_size_log2"], summary["class_size_exact"])
    text = (
        f"{size}: ln(|H|/δ)/ε = {summary['sample_bound']:,} random examples "
        f"({summary['examples']:,} held)\nguarantee {100 * summary['epsilon']:g}% error "
        "for any that fits them all"
    )
    if summary.get("vc_sample_bound", summary["sample_bound"]) < summary["sample_bound"]:
        text += f"; {summary['vc_sample_bound']:,} do, by VC dimension {summary['vc_dimension']}"
    if summary["occam_sample_bound"] < summary["sample_bound"]:
        text += f"; {summary['occam_sample_bound']:,} would do for one this short"
    return text
