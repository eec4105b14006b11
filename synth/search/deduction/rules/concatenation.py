"""The rule for concatenation, of texts or lists: a shortest path over the wanted values."""

import heapq
from collections.abc import Generator, Iterator, Sequence
from itertools import count, islice, takewhile
from os.path import commonprefix
from typing import NamedTuple

from synth.language.types import Value
from synth.operators.roles import Role
from synth.search.bank import Entry
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, fading, share
from synth.search.deduction.rules.distances import character_bits, difference
from synth.search.deduction.specification import one_of

LEFT, RIGHT = 0, 1
ITEM_BITS = 18  # the estimate for explaining one more item of a list on every row
LISTED_BITS, LISTING_GAIN = 2, 6  # for one more item in `[a, b]`; about what that saves
MOST_ITEMS = 8

Rest = tuple[Value, ...]  # what is left to explain, on each of the question's rows


class Piece(NamedTuple):
    entry: Entry
    item: Entry | None = None  # the one item of it, where it is a singleton


class Path(NamedTuple):
    cost: int
    pieces: tuple[Piece, ...]  # from the goal's end inwards


def concatenation(question: Question, operation: Operation) -> Steps:
    yield from _peel(question, operation, LEFT)
    yield from _peel(question, operation, RIGHT)


def _peel(question: Question, operation: Operation, side: int) -> Steps:
    """Take known pieces off one end of the goal, and deduce the most promising remainders."""
    paths = yield from _paths(question, operation, side)
    entries = question.indexes(operation)[1 - side].entries
    leaves = takewhile(lambda entry: entry.cost == entries[0].cost, entries)
    inputs = [entry for entry in leaves if entry.reads and question.kind is str]

    def promise(rest: Rest) -> float:
        """A text that is nearly one of the inputs is nearly free."""
        question.spend(3 * len(inputs) * len(rest))
        pairs = list(zip(question.rows, rest, strict=True))
        novel = [
            sum(len(difference(e.values[row], text)[1]) for row, text in pairs) for e in inputs
        ]
        length = min(novel, default=sum(map(len, rest))) / len(rest)
        return paths[rest].cost + _price(question, operation) * length

    if share(question.effort, 0) >= 1:
        for effort, rest in fading(question.effort, sorted(paths, key=promise)):
            yield from _finish(question, operation, side, paths[rest], rest, effort)


def _price(question: Question, operation: Operation) -> float:
    return character_bits(operation) if question.kind is str else ITEM_BITS


def _paths(
    question: Question, operation: Operation, side: int
) -> Generator[None, None, dict[Rest, Path]]:
    """A best-first search over offsets into the goal, with entries as its edges.

    A path whose remainder is known is offered. The others are returned by their remainders.
    """
    price, order = _price(question, operation), count(1)
    frontier = [(0.0, 0, tuple(question.wanted.values()), Path(0, ()))]
    reached: dict[Rest, Path] = {}
    done: set[Rest] = set()
    while frontier and len(reached) <= question.width(4):
        _, _, rest, path = heapq.heappop(frontier)
        if rest in reached or path.cost - LISTING_GAIN * (question.kind is tuple) >= question.bound:
            continue
        reached[rest] = path
        if path.pieces:
            if (yield from _finish(question, operation, side, path, rest, 0)):
                done.add(rest)
            if (
                (rest in done and question.kind is str)
                or operation.slots[1 - side] != question.slot
                or not any(rest)
            ):
                continue
        pieces = list(islice(_pieces(question, operation, side, rest), question.width(4)))
        effort = share(question.effort, len(reached) - 1) / 2
        pieces += yield from _items(question, operation.slots[side], side, rest, effort)
        for piece in pieces:
            question.spend(3 + 0.3 * len(rest))
            sizes = zip(rest, [len(piece.entry.values[row]) for row in question.rows], strict=True)
            after = tuple(
                [want[: len(want) - n] if side == RIGHT else want[n:] for want, n in sizes]
            )
            is_listed = piece.item and path.pieces and path.pieces[-1].item
            cost = (
                piece.item.cost + LISTED_BITS
                if is_listed and piece.item
                else operation.bits + piece.entry.cost
            )
            longer = Path(path.cost + cost, (*path.pieces, piece))
            promise = longer.cost + price * sum(map(len, after)) / len(after)
            if after != rest:
                heapq.heappush(frontier, (promise, next(order), after, longer))
    return {rest: path for rest, path in reached.items() if path.pieces and any(rest)}


def _pieces(question: Question, operation: Operation, side: int, rest: Rest) -> Iterator[Piece]:
    """What stands at one end on every row: a literal, promoted entries, then others by cost."""
    index, pairs = question.indexes(operation)[side], list(zip(question.rows, rest, strict=True))
    if question.kind is str and question.components.problem.is_custom and len(rest) > 1:
        shared = commonprefix([text[:: 1 - 2 * side] for text in rest])[:: 1 - 2 * side]  # noqa: RUF071
        if literal := shared and question.components.constant(operation.slots[side], shared):
            yield Piece(literal)
    for entry in index.promoted:
        question.spend(2)
        if all(_ends(want, entry.values[row], side) for row, want in pairs):
            yield Piece(entry)
    found = empty = index.everything
    for row, want in pairs:
        found &= index.at_an_end(row, want, start=side == LEFT)
        empty &= index.meeting(row, want[:0])
    yield from map(Piece, index.distinct(found & ~empty, question.rows))


def _ends(whole: Value, part: Value, side: int) -> bool:
    if type(part) is not type(whole):
        return False
    return bool(part == (whole[: len(part)] if side == LEFT else whole[len(whole) - len(part) :]))


def _items(
    question: Question, sort: str, side: int, rest: Rest, effort: float
) -> Generator[None, None, list[Piece]]:
    """Singletons: of a value that is at this end on every row, or else missing."""
    pieces = []
    for singleton in question.components.playing(sort, Role.SINGLETON)[:1]:
        ends = {
            row: items[-side] if items else None
            for row, items in zip(question.rows, rest, strict=True)
        }
        wants = {row: one_of({end: 0, None: 0}) for row, end in ends.items()}
        question.spend(20 + 2 * len(wants))
        items = list(islice(question.known(singleton.slots[0], wants), MOST_ITEMS))
        if effort >= 1 and not any(all(i.values[r] == ends[r] for r in ends) for i in items):
            room = question.room(singleton)
            items += filter(
                None, [(yield from question.ask(singleton.slots[0], ends, effort, room))]
            )
        pieces += [Piece(question.components.build(singleton, item), item) for item in items]
    return [piece for piece in pieces if None not in [piece.entry.values[r] for r in question.rows]]


def _finish(
    question: Question, operation: Operation, side: int, path: Path, rest: Rest, effort: float
) -> Generator[None, None, bool]:
    """Solve what the path leaves, and offer the whole. Tells whether that could be done."""
    pieces = _listed(question, operation.slots[side], path.pieces[:: 1 - 2 * side])[:: 1 - 2 * side]
    whole: Entry | None
    if not any(rest) and operation.slots[side] == operation.slots[1 - side]:
        whole = pieces.pop()
    else:
        wants, room = dict(zip(question.rows, rest, strict=True)), question.bound - path.cost
        whole = yield from question.ask(operation.slots[1 - side], wants, effort, room)
    if whole is None:
        return False
    if side == RIGHT and operation.slots[LEFT] == operation.slots[RIGHT]:
        whole, *pieces = *pieces, whole  # nest to the right all the same
        pieces, side = pieces[::-1], LEFT
    for piece in reversed(pieces):
        whole = question.components.build(
            operation, *((piece, whole) if side == LEFT else (whole, piece))
        )
    question.check(whole)
    return True


def _listed(question: Question, sort: str, pieces: Sequence[Piece]) -> list[Entry]:
    """From left to right, with `[a]` and `[b, c]` written as `[a, b, c]`."""
    components, entries = question.components, list[Entry]()
    prepend = next(iter(components.playing(sort, Role.PREPEND)), None)
    for entry, item in reversed(pieces):
        if (
            prepend
            and item
            and entries
            and (tail := components.moved(entries[-1], sort, prepend.slots[1]))
        ):
            entries[-1] = components.build(prepend, item, tail)
        else:
            entries.append(entry)
    return entries[::-1]
