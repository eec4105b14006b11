"""Any CRC, by algebra over GF(2).

For a message M of n bits, a CRC of w bits satisfies M·x^w + crc ≡ init·x^n + final (mod P).
Combining rows to cancel the right side gives multiples of P, so P divides their gcd. Once P is
known, init and final are linear in the outputs.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import product

from synth.language.program import Program
from synth.operators.checksums import mirrored
from synth.operators.declaration import Items
from synth.search.problem import Problem
from synth.search.strategies.checksums.polynomials import combination, divide, divisors, gcd, times
from synth.search.strategies.checksums.probes import Probes
from synth.search.strategies.formulas.formula import apply

PROBES = 18
GROUP = 6  # rows solved together; under noise, some group should be free of wrong ones
SIZES = (8, 16, 32, 64)
LONGEST_FRAME = 2048  # bytes: the algebra is quadratic


def solved_crcs(problem: Problem) -> Iterator[Program | None]:
    probes = Probes(problem, PROBES)
    kinds = {n: choice for n in ("crc", "reflected_crc") for choice in problem.choices(n)[:1]}
    layouts = [layout for layout in probes.layouts() if layout.size in SIZES]
    for frame in probes.frames(next(iter(kinds.values())).slots[0]) if probes.goal[1:] else ():
        rows = [i for i, data in enumerate(frame.data) if len(data) <= LONGEST_FRAME]
        groups = [rows[i : i + GROUP] for i in range(0, len(rows) - 1, GROUP)]
        for layout, name in product(layouts, kinds):
            size, meaning = layout.size, problem.semantics.meaning(kinds[name].production)
            for group in groups if problem.noisy else [rows]:
                examples = [(frame.data[i], layout.goal[i]) for i in group]
                problem.budget.spend(sum(10 + 5 * len(data) for data, _ in examples[:GROUP]))
                for polynomial in _polynomials(examples, size, is_reflected=name != "crc"):
                    problem.budget.spend(60 + size * sum(2 + len(d) // 6 for d, _ in examples))
                    for initial, final in _registers(meaning, examples, size, polynomial):
                        crc = apply(name, frame.sketch, size, polynomial, initial)
                        yield from probes.fits(apply("bvxor", crc, final) if final else crc, layout)
            yield None


def _polynomials(
    examples: Sequence[tuple[Items, int]], size: int, *, is_reflected: bool
) -> list[int]:
    """The polynomials that the examples allow, without their leading term."""
    totals = []
    for data, value in examples:
        message = int.from_bytes(bytes(data), "little" if is_reflected else "big")
        if is_reflected:
            message, value = mirrored(message, 8 * len(data)), mirrored(value, size)
        totals.append((message << size ^ value, 1 << 8 * len(data)))
    ones = (1 << size) - 1
    systems = [_cancelled(totals)]
    if len(totals) < GROUP:  # too few to be sure to cancel both unknowns: suppose the usual ones
        for initial, final in product((0, ones), repeat=2):
            systems.append([total ^ initial * shift ^ final for total, shift in totals])
    found = (p for multiples in systems for p in divisors(_common(multiples, size), size))
    return [polynomial & ones for polynomial in dict.fromkeys(found)]


def _cancelled(totals: Sequence[tuple[int, int]]) -> list[int]:
    """Multiples of P, from each row's left side and x^n."""
    first_of_length: dict[int, int] = {}
    multiples = [total ^ first_of_length.setdefault(shift, total) for total, shift in totals]
    lengths = sorted(first_of_length.items())
    for (s1, t1), (s2, t2), (s3, t3) in zip(lengths, lengths[1:], lengths[2:], strict=False):
        common = gcd(s1 ^ s2, s1 ^ s3)
        one, other = divide(s1 ^ s3, common)[0], divide(s1 ^ s2, common)[0]
        multiples.append(times(t1 ^ t2, one) ^ times(t1 ^ t3, other))
    return multiples


def _common(multiples: Sequence[int], size: int) -> int:
    """The gcd, or something too small as soon as it is."""
    return reduce(lambda a, b: a if 0 < a < 1 << size else gcd(a, b), multiples, 0)


def _registers(
    meaning: Callable[..., int], examples: Sequence[tuple[Items, int]], size: int, polynomial: int
) -> Iterator[tuple[int, int]]:
    """Each (init, final) that fits: with one of them all zeros or all ones, then with neither."""

    def crc(data: Items, initial: int) -> int:
        return meaning(data, size, polynomial, initial)

    def stacked(values: Iterator[int]) -> int:
        return sum(value << size * row for row, value in enumerate(values))

    target = stacked(value ^ crc(data, 0) for data, value in examples)
    blanks = [(0,) * len(data) for data, _ in examples]
    initials = [stacked(crc(blank, 1 << bit) for blank in blanks) for bit in range(size)]
    finals = [stacked(1 << bit for _ in blanks) for bit in range(size)]
    ones = (1 << size) - 1
    for usual in (0, ones):
        rest = target ^ stacked(crc(blank, usual) for blank in blanks)
        if (final := combination(finals, rest)) is not None:
            yield usual, final
            if final in (0, ones):
                return
        if (initial := combination(initials, target ^ stacked(usual for _ in blanks))) is not None:
            yield initial, usual
    if (both := combination([*initials, *finals], target)) is not None:
        yield both & ones, both >> size
