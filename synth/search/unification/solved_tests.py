"""Tests whose literals come from the rows: a marker that some have, a threshold between them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache, partial
from itertools import pairwise

from synth.language.grammar import Choice
from synth.language.program import Node, Program
from synth.language.types import Type, Value
from synth.operators.roles import Role
from synth.search.literals import constant
from synth.search.probes import spread
from synth.search.unification.forms import columns
from synth.search.unification.likeness import LONGEST_CELL, TOKEN
from synth.search.unification.pool import Pool

MOST_PARTS_MINED = 120
MOST_WHOLES = 12  # whole texts as markers
MOST_MARKERS = 40
MOST_THRESHOLDS = 40
MOST_COUNTED = 12  # markers whose occurrences are counted
MOST_PARTS = 4
RARE_READER_BITS = 8  # a dearer one, such as that of Roman numerals, would test only by chance
SMALL_SIZES = range(1, 11)
Subject = tuple[Program, Sequence[Value]]


class SolvedTests:
    """Every test of one or two operands, the first a column, its measure or a part of it."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.problem = pool, pool.problem
        self.semantics, self.grammar = pool.problem.semantics, pool.problem.grammar
        self._mined_markers: dict[tuple[str, ...], list[str]] = {}
        self._seen: set[tuple[Choice, Sequence[Value]]] = set()

    def of_columns(self, *, reads_numbers: bool) -> Iterator[None]:
        """Tests on the numbers written inside a text are many, so they can be left for later."""

        @cache
        def subjects(slot: str) -> list[Program]:
            if not reads_numbers and self.semantics.playing(slot, Role.NUMERAL):
                return []
            return [*columns(self.problem, slot), *self._measures(slot)]

        return self._find(subjects)

    def of_parts(self, terms: Sequence[Program]) -> Iterator[None]:
        """What a branch extracts often shows whether it is the right branch."""
        sort, grammar = self.pool.sort, self.grammar
        nodes = (n for term in terms for n in term.walk() if grammar.offers(sort, n.production))
        parts = dict.fromkeys(n for n in nodes if n.size > 1 and self.pool.reads_row(n))
        cheapest = sorted(parts, key=partial(grammar.bits, slot=sort))[:MOST_PARTS]
        return self._find(lambda slot: cheapest if slot == sort else [])

    def _find(self, subjects: Callable[[str], list[Program]]) -> Iterator[None]:
        sort = self.pool.form.test_sort
        for choice in self.grammar.sorts[sort]:
            if self._is_simple(choice) and sort not in choice.slots:
                for node in subjects(choice.slots[0]):
                    values = self.problem.values(node, self.pool.rows)
                    varies = len(set(values[: len(self.problem.rows)])) > 1
                    if varies and (choice, values) not in self._seen:
                        self._seen.add((choice, values))
                        for test in self._applied(choice, (node, values)):
                            self.pool.add_test(test)
                    yield None

    def _is_simple(self, choice: Choice) -> bool:
        has_lambdas = self.semantics.operators[choice.production].lambdas
        return len(choice.slots) in (1, 2) and not has_lambdas

    def _measures(self, slot: str) -> Iterator[Program]:
        """The numbers that one operator makes of a column."""
        if self.semantics.likely_type(slot) not in (Type.INT, Type.NUMBER):
            return
        length = partial(self.grammar.bits, slot=slot)
        for choice in self.grammar.sorts.get(slot, ()):
            is_reader = Role.READER in self.semantics.operators[choice.production].roles
            is_rare = is_reader and choice.bits > RARE_READER_BITS
            if self._is_simple(choice) and slot not in choice.slots and not is_rare:
                for column in columns(self.problem, choice.slots[0]):
                    subject = column, self.problem.values(column, self.pool.rows)
                    measures = sorted(self._applied(choice, subject), key=length)
                    yield from measures[:MOST_COUNTED]

    def _applied(self, choice: Choice, subject: Subject) -> Iterator[Program]:
        node, values = subject
        if len(choice.slots) == 1:
            yield choice(node)
            return
        slot = choice.slots[1]
        others = [column for column in columns(self.problem, slot) if column != node]
        if slot == choice.slots[0] and self._is_read_number(node):
            others += [n for n in self._measures(slot) if n != node and self._is_read_number(n)]
        for operand in (*self._literals(slot, values), *others):
            yield choice(node, operand)
            is_ordered = not self.semantics.operators[choice.production].commutative
            if is_ordered and slot == choice.slots[0] and isinstance(values[0], str):
                yield choice(operand, node)

    def _is_read_number(self, node: Program) -> bool:
        """Two numbers written in a row may well be compared with each other, as in a score."""
        is_read = Role.NUMERAL in self.semantics.operators[node.production].roles
        return is_read and None not in self.problem.values(node, self.pool.rows[:1])

    def _literals(self, slot: str, values: Sequence[Value]) -> Iterator[Node]:
        """What may fill a slot without reading the row, chosen to tell these values apart."""
        if terminal := self.grammar.terminals.get(slot):
            if not terminal.is_column:
                mined = self._mined(terminal.type, values)
                nodes = (constant(self.semantics, slot, value) for value in mined)
                yield from (node for node in nodes if node is not None)
            return
        for choice in self.grammar.sorts[slot]:
            if not choice.slots and self.semantics.operators[choice.production].variable is None:
                yield choice()
            elif len(choice.slots) == 1 and choice.slots[0] in self.grammar.terminals:
                yield from (choice(node) for node in self._literals(choice.slots[0], values))

    def _mined(self, kind: Type, values: Sequence[Value]) -> Sequence[Value]:
        labelled = values[: len(self.problem.rows)]
        if kind is Type.TEXT:
            return self._markers(tuple(value if isinstance(value, str) else "" for value in values))
        numbers = sorted({value for value in labelled if type(value) in (int, Decimal)})
        if not numbers:
            return SMALL_SIZES
        between = [_roundest(low, high) for low, high in pairwise(numbers)]
        return list(dict.fromkeys(spread(between + numbers, MOST_THRESHOLDS)))

    def _markers(self, texts: tuple[str, ...]) -> list[str]:
        if texts not in self._mined_markers:
            labelled = len(self.problem.rows)
            self._mined_markers[texts] = markers(texts, labelled)
            self.problem.budget.spend(len(texts) * min(sum(map(len, texts[:labelled])), 2000) / 6)
        return self._mined_markers[texts]


def markers(texts: Sequence[str], labelled: int) -> list[str]:
    """Parts of the labelled texts: the shortest for each way of occurring among all the texts.

    Parts are whole tokens, since one letter of a word would split the rows only by chance.
    """
    counts: Counter[str] = Counter()
    for text in texts[:labelled]:
        tokens = TOKEN.findall(text[:LONGEST_CELL])
        pairs = [a + b for a, b in pairwise(tokens) if not (a.isdigit() or b.isdigit())]
        first_digit = text[:1] * text[:1].isdigit()
        counts.update(list(dict.fromkeys([*tokens, *pairs, first_digit])))
    parts = [part for part, _ in counts.most_common(MOST_PARTS_MINED)]
    wholes = Counter(text[:LONGEST_CELL] for text in texts[:labelled]).most_common(MOST_WHOLES)
    parts += [text for text, _ in wholes]
    distinct: dict[tuple[tuple[int, bool, bool], ...], str] = {}
    for part in sorted(filter(None, parts), key=lambda part: sum(1 + c.isalnum() for c in part)):
        places = tuple([(t.count(part), t.startswith(part), t.endswith(part)) for t in texts])
        if len(set(places[:labelled])) > 1:
            distinct.setdefault(places, part)
    by_recurrence = sorted(distinct.values(), key=lambda part: -sum(part in t for t in texts))
    return list(dict.fromkeys(by_recurrence[:MOST_MARKERS] + by_recurrence[-MOST_WHOLES:]))


def _roundest(low: int | Decimal, high: int | Decimal) -> int | Decimal:
    """The number with the fewest digits that is above `low` and at most `high`."""
    if low < 0 <= high:
        return 0
    step: int = 10 ** len(str(int(max(-low, high))))
    while step >= 1:
        if (rounded := (int(low // step) + 1) * step) <= high and rounded > low:
            return rounded
        step //= 10
    return high
