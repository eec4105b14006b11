"""`synth bound`."""

import json
import re
from typing import Annotated, Any

from typer import Option

from synth import bounds
from synth.api.grammar import bound_grammar, dsl_of
from synth.cli import options as o
from synth.cli.screen import progress, warn
from synth.errors import InputError
from synth.language.counting import PATIENT, ClassSize, class_size
from synth.language.grammar import DEFAULT_MAX_BITS
from synth.learning.certification.certificate import confidence
from synth.learning.planning.sample_sizes import planning_figures, vc_dimension_of
from synth.learning.settings import MOST_BITS, check_probability, checked_limits
from synth.reports.report import Lines, aligned, class_size_text

MOST_DIGITS = 1000


def bound(
    size: Annotated[
        str | None, Option("--class-size", metavar="N", help="Such as 1000 or 2^256.")
    ] = None,
    grammar: Annotated[
        str | None, Option(metavar="NAME|FILE.lark", help="Count its programs.")
    ] = None,
    columns: o.Columns = None,
    max_size: o.MaxSize = None,
    max_bits: o.MaxBits = DEFAULT_MAX_BITS,
    epsilon: o.Epsilon = 0.05,
    delta: o.Delta = 0.05,
    as_json: o.Json = False,
    operators: o.Operators = None,
) -> None:
    """How many random examples a class of programs needs, without any data."""
    check_probability("epsilon", epsilon)
    check_probability("delta", delta)
    limits = checked_limits(max_size, max_bits)
    if grammar is not None and size is None:
        dsl = dsl_of(grammar, operators)
        language = bound_grammar(dsl, o.column_types(columns))
        if not columns and any(terminal.is_column for terminal in language.terminals.values()):
            warn("without --columns, only the programs that read no column are counted")
        with progress("Counting programs"):
            programs = class_size(language, limits, PATIENT)
        dimension = vc_dimension_of(dsl, language)
    elif size is not None and grammar is None:
        programs, dimension = ClassSize(_class_size(size), exact=True), None
    else:
        raise InputError("give either --class-size N or --grammar G")
    if not programs.programs:
        raise InputError(f"{grammar} has no program within these limits")
    figures = planning_figures(programs, dimension, epsilon, delta) | {
        "agnostic_sample_bound": bounds.agnostic_m(programs.programs, epsilon, delta),
        "mistake_bound": bounds.halving(programs.programs),
        "epsilon": epsilon,
        "delta": delta,
    }
    print(json.dumps(figures) if as_json else aligned(_lines(figures)))


def _class_size(text: str) -> int:
    """A whole number or a power: 1,000, 2^256, 2**256, 1e9."""
    plain = re.sub(r"[\s,_]", "", text)
    match = re.fullmatch(r"([0-9]+)(?:(\^|\*\*|[eE])([0-9]{1,7}))?", plain[: MOST_DIGITS + 1])
    if not match or len(plain) > MOST_DIGITS or not int(match[1]):
        raise InputError(f"--class-size must be a whole number from 1, such as 2^256, not {text!r}")
    is_scientific = match[2] in ("e", "E")
    factor, base = (int(match[1]), 10) if is_scientific else (1, int(match[1]))
    exponent = int(match[3] or 1)
    if (base.bit_length() - 1) * exponent > MOST_BITS:
        raise InputError(f"--class-size may be at most 2^{MOST_BITS}")
    return int(factor * base**exponent)


def _lines(figures: dict[str, Any]) -> Lines:
    error = f"{100 * figures['epsilon']:g}%"
    lines = [
        ("Class", class_size_text(figures["class_size_log2"], figures["class_size_exact"])),
        (
            "No misses",
            f"⌈ln(|H|/δ)/ε⌉ = {figures['sample_bound']:,} random examples guarantee {error} "
            f"error, with {confidence(figures['delta'])} confidence",
        ),
        (
            "Misses",
            f"⌈2·ln(2|H|/δ)/ε²⌉ = {figures['agnostic_sample_bound']:,} put ERM within {error} "
            "of the class's best",
        ),
        ("Online", f"halving makes at most ⌊lg|H|⌋ = {figures['mistake_bound']:,} mistakes"),
    ]
    if "vc_dimension" in figures:
        text = (
            f"dimension at most {figures['vc_dimension']}: {figures['vc_sample_bound']:,} examples"
        )
        lines.append(("VC", f"{text}, with no misses"))
    return lines
