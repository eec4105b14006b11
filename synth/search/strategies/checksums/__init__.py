"""Checksums, CRCs, check digits and packed bit fields, with their parameters solved."""

import re
from collections import Counter
from collections.abc import Callable

from synth.language.types import Type
from synth.search.problem import Problem, Strategy

GLANCE = 40  # rows
MANY_ROWS = 20  # with fewer, a letter or a verdict says too little to solve for
CODE = re.compile(r"(?=(?:\D*\d){5})[A-Za-z0-9][- A-Za-z0-9]*|[\d.]{10,}[-/][\d-]+", re.ASCII)
FRAME = re.compile(r"((0[xX])?[0-9a-fA-F]{2}[ :,-]?){2,}")
ENDING = re.compile(r"([-/ .]?)[A-Z0-9]{1,2}")
SUMS = ("frame_sum", "frame_xor", "carry_sum", "fletcher", "adler32")
RARE_SHARE = 40  # makes up for the small share of the rare domains


def code_columns(problem: Problem) -> list[str]:
    """Those of five digits or more, perhaps with letters and separators, but no dates."""
    rows = problem.rows[:GLANCE]
    return [
        name
        for index, name in enumerate(problem.grammar.columns.names)
        if 10 * sum(bool(CODE.fullmatch(row[index])) for row in rows) >= 9 * len(rows)
        and not re.fullmatch(r"\d{4}-\d\d-\d\d", rows[0][index])
    ]


def appended_to(problem: Problem) -> tuple[str, str] | None:
    """The column that most labels repeat before a check, and the separator."""
    pairs = list(zip(problem.rows[:GLANCE], problem.goal, strict=False))
    for name in code_columns(problem):
        index = problem.grammar.columns.names.index(name)
        endings = (y[len(row[index]) :] for row, y in pairs if y.startswith(row[index]))
        separators = Counter(found[1] for found in map(ENDING.fullmatch, endings) if found)
        for separator, count in separators.most_common(1):
            if 4 * count >= 3 * len(pairs):
                return name, separator
    return None


def _may_be_a_check(problem: Problem) -> bool:
    labels = problem.goal[:GLANCE]
    if "symbol_at" not in problem.offered or len(set(labels)) < 3:
        return False
    if max(map(len, labels)) > 2:
        return bool(appended_to(problem))
    is_telling = len(labels) >= MANY_ROWS or any(map(str.isdigit, labels))
    return is_telling and bool(code_columns(problem))


def _may_be_a_verdict(problem: Problem) -> bool:
    sides = (choice.slots[1] for choice in problem.choices("equal"))
    has_checks = any("symbol_at" in problem.semantics.offered(side) for side in sides)
    return has_checks and len(problem.rows) >= MANY_ROWS and bool(code_columns(problem))


def _may_be_in_decimal(problem: Problem) -> bool:
    goal = problem.goal[:GLANCE]
    if "word_value" not in problem.offered or {type(n) is int and n >= 0 for n in goal} != {True}:
        return False
    has_text = len(problem.columns(Type.NUMBER)) < len(problem.grammar.columns.names)
    has_frames = any(map(FRAME.fullmatch, problem.rows[0]))
    return has_text and 2 * len(set(goal)) > len(goal) and (has_frames or problem.noisy)


def _offers(*operators: str) -> Callable[[Problem], bool]:
    return lambda problem: problem.type is Type.WORD and not problem.offered.isdisjoint(operators)


OF_FRAMES = (
    Strategy(f"{__name__}.sums:sums", _offers(*SUMS), share=2),
    Strategy(f"{__name__}.sums:named_crcs", _offers("named_crc"), share=2),
    Strategy(f"{__name__}.crcs:solved_crcs", _offers("crc", "reflected_crc")),
)
OF_RARE_DOMAINS = (
    Strategy(f"{__name__}.check_digits:written_checks", _may_be_a_check, RARE_SHARE),
    Strategy(f"{__name__}.check_digits:verdicts", _may_be_a_verdict, RARE_SHARE),
    Strategy(f"{__name__}.sums:in_decimal", _may_be_in_decimal, RARE_SHARE),
)
STRATEGIES: tuple[Strategy, ...] = (
    *OF_FRAMES,
    Strategy(f"{__name__}.fields:packed_fields", _offers("bvor"), share=2),
    *OF_RARE_DOMAINS,
)
