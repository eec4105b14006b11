"""Sums, xors and well-known CRCs of a frame, with a solved offset, negation or complement."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import eq

from synth.language.program import Program
from synth.operators.checksums import NAMED_CRCS
from synth.operators.declaration import DECLARED
from synth.search.portfolio import candidates
from synth.search.problem import Problem
from synth.search.strategies.checksums import OF_FRAMES
from synth.search.strategies.checksums.probes import Layout, Probes
from synth.search.strategies.formulas.formula import Formula, apply, literal

PROBES = 10
BYTES, WORDS = ("",), ("big_endian_words", "little_endian_words")

# Operator, its further operands, the ways to cut the frame for it, and its result's least size.
FOLDS: Sequence[tuple[str, tuple[int, ...], Sequence[str], int]] = (
    *((name, (), (*BYTES, "nibbles"), 1) for name in ("frame_sum", "frame_xor")),
    ("carry_sum", (8,), BYTES, 8),
    *((name, (), WORDS, 16) for name in ("frame_sum", "frame_xor")),
    ("carry_sum", (16,), WORDS, 16),
    *(("fletcher", (modulus,), BYTES, 16) for modulus in (255, 256)),
    *(("fletcher", (modulus,), BYTES + WORDS, 32) for modulus in (65535, 65536)),
    ("adler32", (), BYTES, 32),
)


def sums(problem: Problem) -> Iterator[Program | None]:
    probes = Probes(problem, PROBES)
    folds = [(choice, *fold) for fold in FOLDS for choice in problem.choices(fold[0])[:1]]
    layouts = probes.layouts()
    for frame in probes.frames(folds[0][0].slots[0]) if layouts else ():
        for choice, name, further, cutters, least_size in folds:
            suited = [layout for layout in layouts if layout.size >= least_size]
            fold = problem.semantics.meaning(choice.production)
            for cutter in cutters if suited else ():
                problem.budget.spend(sum(4 + len(data) // 8 for data in frame.data))
                cut = DECLARED[cutter].meaning if cutter else tuple
                values = [fold(cut(data), *further) for data in frame.data]
                total = apply(
                    name, apply(cutter, frame.sketch) if cutter else frame.sketch, *further
                )
                for layout in suited:
                    for word in _adjusted(total, values, layout, probes.spare):
                        yield from probes.fits(word, layout)
        yield None


def _adjusted(total: Formula, values: list[int], layout: Layout, spare: int) -> Iterator[Formula]:
    """The total with a constant that turns nearly all of its values into the goal."""
    mask, pairs = (1 << layout.size) - 1, list(zip(values, layout.goal, strict=True))

    def agreed(constants: list[int]) -> list[int]:
        return [Counter(constants).most_common(1)[0][0]] * (len(set(constants)) <= spare + 1)

    for n in agreed([wanted - value & mask for value, wanted in pairs]):
        step = ("bvsub", mask + 1 - n) if n > mask - mask // 4 else ("bvadd", n)
        yield apply(step[0], total, step[1]) if n else total
    for n in agreed([wanted + value & mask for value, wanted in pairs]):
        yield apply("bvsub", n, total) if 0 < n < mask else apply("bvnot" if n else "bvneg", total)
    for n in agreed([(wanted ^ value) & mask for value, wanted in pairs]):
        yield apply("bvxor", total, n) if n else total


def named_crcs(problem: Problem) -> Iterator[Program | None]:
    probes, choice = Probes(problem, 2 * PROBES), problem.choices("named_crc")[0]
    crc, layouts = problem.semantics.meaning(choice.production), probes.layouts()
    names = [name for name, (size, *_) in NAMED_CRCS.items() if size in (x.size for x in layouts)]
    for frame in probes.frames(choice.slots[0]) if names else ():
        screen = frame.data[: 3 if problem.noisy else 1]
        problem.budget.spend(len(names) * len(screen) * (4 + len(screen[0]) // 6))
        for name in names:
            values = [crc(data, name) for data in screen]
            for layout in layouts:
                if layout.size == NAMED_CRCS[name][0] and any(map(eq, values, layout.goal)):
                    yield from probes.fits(apply("named_crc", frame.sketch, literal(name)), layout)
        yield None


def in_decimal(problem: Problem) -> Iterator[Program | None]:
    choice = problem.choices("word_value")[0]
    for found in candidates([replace(problem, sort=choice.slots[0], strategies=OF_FRAMES)]):
        yield found and choice(found[1])
