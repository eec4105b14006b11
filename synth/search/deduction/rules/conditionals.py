"""The rule for a conditional, wherever in a program it stands. Sets of rows are bitsets."""

from collections.abc import Generator, Iterable, Sequence
from itertools import chain, combinations, islice, zip_longest

from synth.search.bank import Entry
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question, share
from synth.search.deduction.index import Index
from synth.search.deduction.pruned import Pruned
from synth.search.deduction.rules.distances import difference
from synth.search.deduction.specification import Specification, allows

# Guesses at the nodes that a branch needs for each row, and more for one unlike most of its rows.
ROW_NODES, ODD_ROW_NODES = 1, 4
GUESS_PART = 0.18  # of the effort, for a term that fits a few rows


def conditional(question: Question, operation: Operation) -> Steps:
    """Split the rows by each cheap or deduced test, and go on with the easiest splits.

    Among lists and their items few tests and terms are at hand, and rows often suit both branches.
    So there the branches are also solved first, and the test afterwards.
    """
    is_sparse = isinstance(question.components, Pruned)
    if len(question.rows) < 2 + is_sparse or (
        question.is_operand and not question.components.is_typed
    ):
        return
    index = question.indexes(operation)[0]
    guesses = (yield from _guesses(question, operation)) if is_sparse else []
    kinds = _kinds(question, question.indexes(operation)[1], guesses)
    tests = list(
        islice(
            index.distinct(index.everything, question.rows), question.width(4 if is_sparse else 12)
        )
    )
    tests += [] if is_sparse else (yield from _tests_for(question, operation, kinds))
    splits = [
        (_holding(question, test), test) for test in _ranked(question, operation, tests, kinds)
    ]
    untested = [
        (kind, None) for kind in kinds if is_sparse and 1 < kind.bit_count() < len(question.rows)
    ]
    for rank, (rows, test) in enumerate(filter(None, chain(*zip_longest(untested, splits)))):
        effort = (0.7 if is_sparse else 1.4) * share(question.effort, rank)
        if effort < question.components.least_effort:
            break
        yield from _solve_branches(question, operation, rows, test, effort)


def _guesses(question: Question, operation: Operation) -> Generator[None, None, list[Entry]]:
    """Terms that fit a few rows. Of any three rows, two take the same branch."""
    size = 3 if question.components.outer else 2
    guesses: list[Entry] = []
    for rows in combinations(question.longest_first[: 2 * size - 1], size):
        if not any(all(guess.values[row] == value for row, value in rows) for guess in guesses):
            effort, room = GUESS_PART * question.effort, question.room(operation)
            guesses += filter(
                None,
                [
                    (
                        yield from question.ask(
                            operation.slots[1], dict(rows), effort, room, is_operand=True
                        )
                    )
                ],
            )
    return guesses


def _kinds(question: Question, index: Index, guesses: Sequence[Entry]) -> list[int]:
    """Groups of rows that seem to need the same branch, largest first.

    Such rows share a cheap term, or differ in the same way from the text that is right on most.
    """
    right = {row: index.meeting(row, want) for row, want in question.specification.items()}
    terms = sorted({found & -found for found in right.values() if found})
    question.spend((4 + 0.2 * len(terms)) * len(right) * index.step_work)
    covers = {sum(1 << row for row in right if right[row] & term): term for term in terms[::-1]}
    kinds = [cover for cover in covers if cover.bit_count() > 1]
    if kinds and question.kind is str:
        usual = index.cheapest(covers[max(kinds, key=int.bit_count)])
        alike: dict[tuple[str, str], int] = {}
        assert usual
        for row, text in question.wanted.items():
            edit = difference(usual.values[row], text)
            alike[edit] = alike.get(edit, 0) | 1 << row
        kinds += [rows for rows in alike.values() if rows.bit_count() > 1]
    kinds += [_right(question, guess) for guess in guesses]
    others = sum(1 << row for row in question.rows if not any(kind >> row & 1 for kind in kinds))
    return sorted(dict.fromkeys([*kinds, others]), key=int.bit_count, reverse=True)


def _right(question: Question, entry: Entry) -> int:
    return sum(
        1 << row for row, want in question.specification.items() if allows(want, entry.values[row])
    )


def _holding(question: Question, test: Entry) -> int:
    return sum(1 << row for row in question.rows if test.values[row])


def _tests_for(
    question: Question, operation: Operation, kinds: Sequence[int]
) -> Generator[None, None, list[Entry]]:
    """Tests that hold on just the rows of one kind, or on just the other rows."""
    partial = [kind for kind in kinds if 0 < kind.bit_count() < len(question.rows)]
    tests = []
    for rank, kind in enumerate(partial[: int(question.effort)]):
        effort = max(share(question.effort, rank) / 2, 1)
        for holds in (kind, ~kind):
            wants = {row: bool(holds >> row & 1) for row in question.rows}
            if test := (
                yield from question.ask(operation.slots[0], wants, effort, question.room(operation))
            ):
                tests.append(test)
    return tests


def _ranked(
    question: Question, operation: Operation, tests: Iterable[Entry], kinds: Sequence[int]
) -> list[Entry]:
    """The tests by the likely cost of the whole. One whose branches are at hand is offered."""
    branches = question.indexes(operation)[1:]
    right = [{r: i.meeting(r, w) for r, w in question.specification.items()} for i in branches]
    beyond = question.index.entries[-1].cost if question.index.entries else 0
    splits: dict[int, tuple[float, Entry]] = {}
    for test in (test for test in tests if question.room(operation, test) > 0):
        found, rows = [index.everything for index in branches], [0, 0]
        for row in question.rows:
            side = not test.values[row]
            found[side] &= right[side][row]
            rows[side] |= 1 << row
        question.spend((8 + 0.3 * len(question.rows)) * branches[0].step_work)
        then, otherwise = map(Index.cheapest, branches, found)
        if then and otherwise:
            question.offer(operation, test, then, otherwise)
        elif all(rows):
            guess = sum(
                term.cost if term else beyond + operation.bits * _nodes(r, kinds)
                for term, r in zip((then, otherwise), rows, strict=True)
            )
            splits.setdefault(rows[0], (test.cost + guess, test))
    return [test for _, test in sorted(splits.values(), key=lambda split: split[0])]


def _nodes(rows: int, kinds: Sequence[int]) -> int:
    odd = min((rows & ~kind).bit_count() for kind in kinds)
    return ROW_NODES * rows.bit_count() + ODD_ROW_NODES * odd


def _solve_branches(
    question: Question, operation: Operation, holds: int, test: Entry | None, effort: float
) -> Steps:
    def on(rows: int) -> Specification:
        return {row: want for row, want in question.specification.items() if rows >> row & 1}

    test_slot, then_slot, else_slot = operation.slots
    least = question.components.grammar.least_bits
    room = question.room(operation) - (test.cost if test else least(test_slot))
    then = yield from question.ask(then_slot, on(holds), effort, room - least(else_slot))
    otherwise = then and (yield from question.ask(else_slot, on(~holds), effort, room - then.cost))
    if then and otherwise and test:
        question.offer(operation, test, then, otherwise)
    elif then and otherwise:
        for first, second in [(then, otherwise), (otherwise, then)][: 1 + (then_slot == else_slot)]:
            right, also = _right(question, first), _right(question, second)
            wants = {
                row: bool(right >> row & 1) for row in question.rows if (right ^ also) >> row & 1
            }
            yield from question.complete(
                operation, (None, first, second), wants, question.effort / 2
            )
