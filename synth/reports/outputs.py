"""The report on a model's outputs, be they one or several."""

from collections.abc import Iterable, Sequence
from typing import Any

from synth.learning.learned import Learned
from synth.learning.outputs.sharing import whole_row_certificate
from synth.reports.report import Lines, aligned, report_lines, rule_heading
from synth.wording import name_text


def outputs_text(
    outputs: Sequence[Learned], rows: Lines | None = None, more: Lines | None = None
) -> str:
    """What is said of the `rows` comes before the bound, and any `more` after it."""
    lines = outputs_lines(outputs, rows or []) + (more or [])
    return f"{outputs_heading(outputs)}\n\n{aligned(lines)}"


def outputs_heading(outputs: Sequence[Learned]) -> str:
    return "\n".join(map(rule_heading, outputs))


def outputs_lines(outputs: Sequence[Learned], rows: Sequence[tuple[str, str]] = ()) -> Lines:
    if len(outputs) == 1:
        return report_lines(outputs[0], rows)
    each = {learned.target: dict(report_lines(learned)) for learned in outputs}
    longest = max(outputs, key=lambda learned: learned.hypothesis.charged_bits).target
    return [
        ("Fits", by_target((target, lines["Fits"]) for target, lines in each.items())),
        *rows,
        ("Bound", str(whole_row_certificate([learned.certificate for learned in outputs]))),
        ("To certify", by_target([(longest, each[longest]["To certify"])])),
    ]


def outputs_summary(outputs: Sequence[Learned], each: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The figures of whole rows, with those of `each` output beneath them."""
    if len(outputs) == 1:
        return each[0]
    certificate = whole_row_certificate([learned.certificate for learned in outputs])
    return {
        "program": outputs_program(outputs),
        "targets": [learned.target for learned in outputs],
        "rule_found": all(figures["rule_found"] for figures in each),
        "seconds": round(sum(figures["seconds"] for figures in each), 3),
        "warnings": list(dict.fromkeys(w for figures in each for w in figures.get("warnings", ()))),
        "epsilon": certificate.epsilon,
        "delta": certificate.delta,
        "error_bound": certificate.exact_bound or certificate.error_bound,
        "certificate": certificate.to_json(),
        "outputs": list(each),
    }


def outputs_program(outputs: Sequence[Learned]) -> str:
    if len(outputs) == 1:
        return outputs[0].hypothesis.text
    return "\n".join(f"{learned.target} = {learned.hypothesis.text}" for learned in outputs)


def by_target(texts: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"{name_text(t)}: " + text.replace("\n", "\n  ") for t, text in texts)
