"""The arithmetic behind each bound, written out so that a student can redo it."""

import math

from synth import bounds
from synth.learning.certification.certificate import Claim
from synth.learning.labels import baseline_bits, miss_bits
from synth.learning.planning.sample_sizes import union_dimensions_of
from synth.learning.result import Result
from synth.learning.selectors.objectives import Fit, size_class, srm_bound
from synth.learning.settings import Sample
from synth.reports.report import Lines, class_size_text
from synth.search.problem import TYPED_ROWS
from synth.wording import counted

CODE_SHOWN = 120


def explanation(result: Result, vc_dimension: int | None) -> Lines:
    lines = [
        ("Search", _search(result)),
        ("Code", _code(result)),
        ("Planning", _planning(result, vc_dimension)),
    ]
    lines += _operators(result)
    if result.sample is Sample.TYPED:
        return [*lines, ("Headline", "none: every error bound needs rows drawn at random")]
    return [
        *lines,
        ("Headline", _headline(result)),
        ("Textbook", _textbook(result, vc_dimension)),
        ("MDL", _description_length(result)),
    ]


def _search(result: Result) -> str:
    programs, is_exact = result.class_size
    size = class_size_text(math.log2(max(programs, 1)), is_exact)
    return f"H holds {size}; the search stopped ({result.stopped}) after {result.seconds:.1f} s"


def _code(result: Result) -> str:
    hypothesis = result.hypothesis
    code = result.task.grammar.encode(hypothesis.program)
    shown = code if len(code) <= CODE_SHOWN else code[:CODE_SHOWN] + "…"
    return (
        f"G(h) = {shown}\n|G(h)| = {hypothesis.bits} bits, so its Kraft weight is "
        f"2^-{hypothesis.bits}; with the outputs' format, b = {hypothesis.charged_bits} bits"
    )


def _operators(result: Result) -> Lines:
    """What is known of each of the user's operators, by declaration or by trial."""
    if not result.task.dsl.functions:
        return []
    from synth.operators.trials.study import findings, studied

    rows = [example.row for example in result.survey.shuffled[:TYPED_ROWS]]
    found = findings(studied(result.task.semantics, rows))
    return [("Operators", "\n".join(f"{name}{facts}" for name, facts in found))]


def _planning(result: Result, dimension: int | None) -> str:
    epsilon, delta = result.settings.epsilon, result.settings.delta
    programs, bits = result.class_size.programs, result.hypothesis.charged_bits
    log_size, log_delta = math.log(programs), -math.log(delta)
    lines = [
        f"ε = {epsilon:g}, δ = {delta:g}, ln|H| = {log_size:.4f}, ln(1/δ) = {log_delta:.4f}",
        f"no misses:   ⌈ln(|H|/δ)/ε⌉ = ⌈({log_size:.4f} + {log_delta:.4f})/{epsilon:g}⌉ = "
        f"{bounds.finite_m(programs, epsilon, delta):,} rows",
        f"with misses: ⌈2·ln(2|H|/δ)/ε²⌉ = {bounds.agnostic_m(programs, epsilon, delta):,} rows "
        "put ERM within ε of the best in H",
        f"this length: ⌈(b·ln2 + ln(1/δ))/ε⌉ = {bounds.occam_m(bits, epsilon, delta):,} rows",
    ]
    if dimension is not None:
        rows = bounds.vc_realizable_m(dimension, epsilon, delta)
        verdict = "better" if rows < bounds.finite_m(programs, epsilon, delta) else "no better"
        lines.append(
            f"VC, d ≤ {dimension}:  (2/m)·lg(2·S(2m)/δ) ≤ ε from m = {rows:,} rows, where "
            f"S(n) = C(n,0)+…+C(n,d): {verdict} than counting H"
        )
    return "\n".join(lines)


def _headline(result: Result) -> str:
    claims = [_claim(claim) for claim in result.certificate.claims]
    return "\n".join(
        [
            "U(k, m, a) is the p at which P[Binomial(m, p) ≤ k] = a. Each claim has a share of δ,",
            "settled without the rows that test it. The least about this program is reported:",
            *claims,
        ]
    )


def _claim(claim: Claim) -> str:
    learned = f"learned from {counted(claim.trained_on, 'row')}"
    source = {
        "hold-out": f"{learned}, tested on the rest",
        "edit": f"{claim.bits} bits of edits from a program {learned}, tested on the rest",
        "occam": "Occam, on all rows",
    }[claim.method]
    chance = f"{claim.delta:g}" + (f"·2^-{claim.bits}" if claim.bits else "")
    return f"{source}: U({claim.misses}, {claim.rows}, {chance}) = {claim.error_bound:.6f}"


def _textbook(result: Result, dimension: int | None) -> str:
    m, k, delta = result.survey.labelled, result.misses, result.settings.delta
    hypothesis = result.hypothesis
    bits, size, formats = hypothesis.charged_bits, hypothesis.program.size, hypothesis.format_bits
    programs = result.class_size.programs << formats
    same_size = size_class(result.task, size) << formats
    values = {
        "finite class: ln(|H|/δ)/m": None if k else bounds.finite_eps(programs, m, delta),
        "finite class: k/m + √(ln(2|H|/δ)/2m)": bounds.agnostic_eps(programs, m, k, delta),
        "Occam: (b·ln2 + ln(1/δ))/m": None if k else bounds.occam_realizable(bits, m, delta),
        "Occam: k/m + √((b + ln(1/δ))/2m)": bounds.occam_lecture(bits, m, k, delta),
        "Occam: k/m + √((b·ln2 + ln(1/δ))/2m)": bounds.occam_hoeffding(bits, m, k, delta),
        "Occam: U(k, m, δ·2^-b)": bounds.occam_exact(bits, m, k, delta),
        "SRM: k/m + √(ln(2|Hₙ|·2n²/δ)/2m)": bounds.srm_square(same_size, size, m, k, delta),
        "SRM: k/m + √(ln(2|Hₙ|·2^n/δ)/2m)": bounds.srm_geometric(same_size, size, m, k, delta),
    }
    if dimension is not None:
        values["VC: k/m + √(8·ln(4·S(2m)/δ)/m)"] = bounds.vc_agnostic(
            dimension, m, k, delta, bits=formats
        )
    if unions := union_dimensions_of(result.task.dsl, result.task.grammar):
        fit = Fit.of(hypothesis, k, frozenset())
        formula = f"SRM, {counted(fit.shapes, 'shape')}, d ≤ {unions(fit.shapes)}: VC at its δ"
        values[formula] = min(srm_bound(result.task, m)(fit), 1.0)
    heading = (
        "For comparison only: each spends all of δ, and is capped at 1. With the format's bits,\n"
        f"ln|H| = {math.log(programs):.4f} and ln|Hₙ| = {math.log(same_size):.4f}; "
        f"m = {m}, k = {k}, n = {size}"
    )
    return "\n".join([heading, *(f"{f} = {v:.6f}" for f, v in values.items() if v is not None)])


def _description_length(result: Result) -> str:
    labels = [example.label for example in result.survey.shuffled]
    m, k, bits = len(labels), result.ranked[0].fit.misses, result.ranked[0].fit.rule_bits
    total = bounds.mdl(bits, m, k, k * miss_bits(labels))
    return (
        f"{bits} + γ({k}+1) + lg C({m},{k}) + {k}·{miss_bits(labels):.2f} = {total:.1f} bits, "
        f"against {baseline_bits(labels):.1f} with no program"
    )
