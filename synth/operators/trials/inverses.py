"""Ways to undo an operator, guessed from a few families and kept if the trials bear them out."""

import operator as python
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial, reduce
from itertools import count, repeat
from math import gcd, inf
from numbers import Number

from synth.language.types import Value
from synth.operators.placeholders import filled, is_sequence, match, numbered, skeleton
from synth.operators.semantics import attempt
from synth.operators.trials.roughness import are_alike, is_inexact
from synth.operators.trials.samples import Trial

Undo = Callable[..., Value]
"""From the result and the other arguments to the missing one."""

Kind = type | str  # of an argument: its values' type, or the terminal of its literals
Peers = dict[tuple[Kind, ...], list[Undo]]  # the grammar's operators, by what they take

LONGEST_ORBIT = 64
FARTHEST = 16  # times the largest argument that was seen
HOPELESS = 5  # more failures than successes
PARTS = (
    (r"-?\d+", int),
    (r"\d+", int),
    (r"\d", int),
    (r"\w+", str),
    (r"[^\W_]", str),
    (".", str),
    (r"[\da-fA-F]{2}", partial(int, base=16)),
)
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
    meaning: Callable[..., Value],
    trials: Sequence[Trial],
    holes: Sequence[int],
    kinds: Sequence[Kind],
    peers: Peers,
) -> Inverse | None:
    """For the arguments at the `holes`. One of the peers may undo it."""
    ways, calls, is_exact = {}, [], True
    for position in range(len(trials[0].arguments)):
        forward = partial(_with_argument, meaning, position)
        cases = [(a[position], a[:position] + a[position + 1 :], r) for a, r in trials]
        most = LEAST_RECOVERED * len(cases) + _unchanged(cases) / 2
        is_idle = 2 * _unchanged(cases) >= len(cases) and not is_inexact(trials[0].result)
        is_open = not is_idle and position in holes
        given = kind_of(trials[0].result), *kinds[:position], *kinds[position + 1 :]
        for undo in _guesses(forward, cases, given, peers) if is_open else ():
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
    largest = FARTHEST * max([abs(case[0]) for case in cases if type(case[0]) is int], default=inf)
    for argument, others, result in cases:
        guess = attempt(undo, result, *others)
        if kind_of(guess) is not kind_of(argument) or (type(guess) is int and abs(guess) > largest):
            guess = None  # the function was not written for it, and may well hang
        failed += guess is None or not are_alike(attempt(forward, guess, *others), result)
        recovered += are_alike(guess, argument)
        if failed > (1 - LEAST_UNDONE) * len(cases) or failed - recovered >= HOPELESS:
            return 0
    return recovered


def _unchanged(cases: Sequence[Case]) -> int:
    return sum(argument == result for argument, _, result in cases)


def _guesses(
    forward: Undo, cases: Sequence[Case], given: tuple[Kind, ...], peers: Peers
) -> Iterator[Undo]:
    """`given` are the kinds of the result and of the other arguments."""
    numbers = [case for case in cases if all(map(_is_number, (case[0], *case[1], case[2])))]
    items = [
        (argument[0], tuple([o[0] if type(o) is tuple else o for o in others]), result[0])
        for argument, others, result in cases
        if type(argument) is type(result) is tuple and argument and result and () not in others
    ]
    arity, is_closed = len(given), given[0] is kind_of(cases[0][0])
    yield from peers.get(given, ()) if not is_closed else ()
    if arity == 1 and not is_closed:
        yield from _readers(max((case[0] for case in cases), key=lambda v: len(repr(v))))
    if arity == 1 and any(is_inexact(case[0]) for case in cases):  # it may round, and scale
        yield from (partial(_unscaled, 10**places) for places in range(7))
    if arity <= 2:
        family = _arithmetic if arity == 2 else _affine
        yield from family(numbers)
        yield from (partial(_itemwise, undo) for undo in family(items))
    if not is_closed:
        return
    yield from peers.get(given, ())
    if arity == 2:  # in a group, the other argument's opposite cancels it
        yield from (partial(_swapped, peer) for peer in peers.get(given[::-1], ()))
        yield from (partial(_cancelled, forward, peer) for peer in peers.get(given[1:], ()))
    if is_sequence(cases[0][2]) and not any(map(is_sequence, cases[0][1])):
        yield partial(_put_back, cache(partial(_moved_placeholders, forward)))
    yield partial(_around_the_orbit, forward)


def _arithmetic(cases: Sequence[Case]) -> Iterator[Undo]:
    """Sums, differences, products and exclusive or; then the same to the modulus that fits."""
    yield from (python.sub, python.add, partial(_swapped, python.sub), python.xor, _exact_quotient)
    yield from (python.mul, partial(_swapped, _exact_quotient))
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
    if cases and all(_is_number(case[0]) and _is_number(case[2]) for case in cases):
        (low, _, first), (high, _, last) = min(cases), max(cases)
        yield lambda result: low + _exact_quotient((result - first) * (high - low), last - first)


def _readers(example: Value) -> Iterator[Undo]:
    """Ways back from a written value: find its parts, and make a value like this one of them."""
    kind = type(example)
    makers: list[Undo] = [kind, lambda parts: kind(*parts), lambda parts: kind(parts[::-1])]
    if type(example) is tuple and example and isinstance(row := example[0], tuple):
        make_row = getattr(row, "_make", tuple)
        makers += [lambda parts: tuple(map(make_row, zip(*[iter(parts)] * len(row), strict=True)))]
    if kind is int:
        yield from (partial(int, base=base) for base in (2, 8, 16))
        makers += [partial(reduce, lambda larger, part: 60 * larger + part)]
    yield from makers
    for pattern, read in PARTS:
        yield from (partial(_read, re.compile(pattern).findall, read, make) for make in makers)
        if kind is tuple:
            yield partial(_read_lines, partial(_read, re.compile(pattern).findall, read, tuple))


def _read(find: Undo, read: Undo, make: Undo, text: str) -> Value:
    return make([*map(read, find(text))])


def _read_lines(read_line: Undo, text: str) -> Value:
    return tuple(map(read_line, re.split(r"[/;|\n]|[])], ?", text)))


def _unscaled(scale: int, value: Value) -> Value:
    if type(value) is str:
        numbers = tuple(map(Decimal, re.findall(r"-?\d+\.?\d*", value)))
        value = numbers if numbers[1:] else numbers[0]
    if type(value) is tuple:
        return tuple([_unscaled(scale, item) for item in value])
    return Decimal(value) / scale


def kind_of(value: Value) -> type:
    return Number if _is_number(value) else tuple if isinstance(value, tuple) else type(value)


def _is_number(value: Value) -> bool:
    return type(value) is not bool and isinstance(value, Number)


def _cancelled(forward: Undo, opposite: Undo, result: Value, other: Value) -> Value:
    return forward(result, opposite(other))


def modulus_of(done: Undo, cases: Sequence[Case]) -> int | None:
    modulus = attempt(lambda: gcd(*(done(a, *others) - result for a, others, result in cases)))
    return modulus if modulus and modulus > 1 else None


def _with_argument(meaning: Undo, position: int, argument: Value, *others: Value) -> Value:
    return meaning(*others[:position], argument, *others[position:])


def _swapped(function: Undo, one: Value, other: Value) -> Value:
    return function(other, one)


def _reduced(undo: Undo, modulus: int, result: int, other: int) -> Value:
    return undo(result, other) % modulus


def _exact_quotient(product: Value, factor: Value) -> Value:
    if type(product) is not int or type(factor) is not int:
        return product / factor
    return None if product % factor else product // factor


def _itemwise(undo: Undo, results: tuple[Value, ...], *others: Value) -> Value:
    items = tuple(map(undo, results, *[o if type(o) is tuple else repeat(o) for o in others]))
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
