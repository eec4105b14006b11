"""Ways to undo an operator, guessed from a few families and kept if the trials bear them out."""

import operator as python
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import count, repeat
from math import gcd

from synth.language.types import Value
from synth.operators.placeholders import filled, is_sequence, match, numbered, skeleton
from synth.operators.semantics import attempt
from synth.operators.trials.samples import Trial

Undo = Callable[..., Value]
"""From the result and the other arguments to the missing one."""

LONGEST_ORBIT = 64
HOPELESS = 5  # more failures than successes
LEAST_UNDONE, LEAST_RECOVERED = 0.6, 0.4  # shares of the trials


@dataclass(frozen=True, eq=False)
class Inverse:
    """An `Operator.inverse`, for the positions that have a way."""

    ways: dict[int, Undo]
    calls: tuple[float, ...]  # for each position, about how many calls it takes; 0 with no way
    is_exact: bool  # it always gave the very argument back

    def __call__(self, position: int, result: Value, *others: Value) -> Value:
        return self.ways[position](result, *others) if position in self.ways else None


def found_inverse(
    meaning: Callable[..., Value], trials: Sequence[Trial], peers: Sequence[Callable[..., Value]]
) -> Inverse | None:
    """`peers` are the grammar's operators of as many arguments: one may undo this one."""
    ways, calls, is_exact = {}, [], True
    for position in range(len(trials[0].arguments)):
        forward = partial(_with_argument, meaning, position)
        cases = [(a[position], a[:position] + a[position + 1 :], r) for a, r in trials]
        most = LEAST_RECOVERED * len(cases) + _unchanged(cases) / 2
        for undo in _guesses(forward, cases, peers) if 2 * _unchanged(cases) < len(cases) else ():
            if (recovered := _recovered(undo, forward, cases)) > most:
                ways[position], most = undo, recovered
            if most == len(cases):
                break
        is_orbit = getattr(ways.get(position), "func", None) is _around_the_orbit
        calls.append(LONGEST_ORBIT / 4 if is_orbit else float(position in ways))
        is_exact &= most == len(cases) or position not in ways
    return Inverse(ways, tuple(calls), is_exact) if ways else None


Case = tuple[Value, tuple[Value, ...], Value]  # the missing argument, the others, the result


def _recovered(undo: Undo, forward: Undo, cases: Sequence[Case]) -> int:
    """How often it gives the very argument back; 0 unless it mostly gives one that will do."""
    failed = recovered = 0
    for argument, others, result in cases:
        guess = attempt(undo, result, *others)
        failed += guess is None or attempt(forward, guess, *others) != result
        recovered += guess == argument
        if failed > (1 - LEAST_UNDONE) * len(cases) or failed - recovered >= HOPELESS:
            return 0
    return recovered


def _unchanged(cases: Sequence[Case]) -> int:
    return sum(argument == result for argument, _, result in cases)


def _guesses(forward: Undo, cases: Sequence[Case], peers: Sequence[Undo]) -> Iterator[Undo]:
    numbers = [case for case in cases if all(type(n) is int for n in (case[0], *case[1], case[2]))]
    items = [
        (argument[0], (other[0] if type(other) is tuple else other,), result[0])
        for argument, others, result in cases
        for other in others[:1]
        if type(argument) is type(result) is tuple and argument and result and other != ()
    ]
    if len(cases[0][1]) == 1:
        yield from _arithmetic(numbers)
        yield from (partial(_itemwise, undo) for undo in _arithmetic(items))
        yield from (partial(_swapped, peer) for peer in peers)
    elif not cases[0][1] and len(numbers) > 1:
        yield from _affine(numbers)
    elif not cases[0][1] and type(cases[0][0]) is not type(cases[0][2]):
        yield type(cases[0][0])  # as `frozenset` undoes `sorted`
    yield from peers
    if is_sequence(cases[0][2]) and not any(map(is_sequence, cases[0][1])):
        yield partial(_put_back, cache(partial(_moved_placeholders, forward)))
    yield partial(_around_the_orbit, forward)


def _arithmetic(cases: Sequence[Case]) -> Iterator[Undo]:
    """Sums, differences, products and exclusive or; then the same to the modulus that fits."""
    yield from (python.sub, python.add, partial(_swapped, python.sub), python.xor, _exact_quotient)
    pairs: list[tuple[Undo, Undo]] = [
        (python.add, python.sub),
        (python.sub, python.add),
        (partial(_swapped, python.sub), partial(_swapped, python.sub)),
    ]
    for done, undone in pairs:
        if modulus := modulus_of(done, cases):
            yield partial(_reduced, undone, modulus)
    if modulus := modulus_of(python.mul, cases):
        yield lambda product, factor: product * pow(factor, -1, modulus) % modulus


def _affine(cases: Sequence[Case]) -> Iterator[Undo]:
    (low, _, first), (high, _, last) = min(cases), max(cases)
    yield lambda result: low + _exact_quotient((result - first) * (high - low), last - first)


def modulus_of(done: Undo, cases: Sequence[Case]) -> int | None:
    modulus = attempt(lambda: gcd(*(done(a, *others) - result for a, others, result in cases)))
    return modulus if modulus and modulus > 1 else None


def _with_argument(meaning: Undo, position: int, argument: Value, *others: Value) -> Value:
    return meaning(*others[:position], argument, *others[position:])


def _swapped(function: Undo, one: Value, other: Value) -> Value:
    return function(other, one)


def _reduced(undo: Undo, modulus: int, result: int, other: int) -> Value:
    return undo(result, other) % modulus


def _exact_quotient(product: int, factor: int) -> Value:
    return None if product % factor else product // factor


def _itemwise(undo: Undo, results: tuple[Value, ...], other: Value) -> Value:
    items = tuple(map(undo, results, other if type(other) is tuple else repeat(other)))
    return None if None in items or len(items) < len(results) else items


def _moved_placeholders(forward: Undo, shape: Value, *others: Value) -> tuple[Value, Value]:
    pattern = numbered(shape, count(1))
    return pattern, forward(pattern, *others)


def _put_back(moved: Undo, result: Value, *others: Value) -> Value:
    """For an operator that permutes items within a shape."""
    (before, after), bindings = moved(skeleton(result), *others), dict[str, Value]()
    return filled(before, bindings) if match(after, result, bindings) else None


def _around_the_orbit(forward: Undo, result: Value, *others: Value) -> Value:
    """A permutation of finite order comes back to the result, from the value that is wanted."""
    value, longest = result, 2 * len(repr(result)) + 8
    for step in range(1, LONGEST_ORBIT + 1):
        before, value = value, forward(value, *others)
        if value == result:
            return before
        if value == before or (step.bit_count() == 1 and len(repr(value)) > longest):
            break
    return None
