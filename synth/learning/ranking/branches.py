"""Whether a program's branches follow the markers that a person would see. No bound relies on it.

If the examples that take one branch are just those with a sign, a unit or a word, the blank rows
with it should take that branch too. A test that sends them elsewhere fits by coincidence.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property

from synth.language.types import Row
from synth.learning.doubt.coverage import Profile, facts, is_marker
from synth.learning.doubt.paths import Tracer
from synth.learning.hypothesis import Hypothesis

MOST_EXAMPLES = 100
IN_NUMBERS = (",", ".", " ")  # marks that go with a number's size

Marker = tuple[int, str]  # a column, and a mark or a word in it


class Markers:
    def __init__(self, examples: Sequence[Row], blank: Sequence[Row]) -> None:
        self.examples, self.blank = examples[:MOST_EXAMPLES], blank

    def coincidences(self, hypothesis: Hypothesis) -> int:
        """How many branches could have been chosen by markers, and are not."""
        tracer = Tracer(hypothesis)
        if not (self.blank and tracer.has_decisions) or any(p.has_classes for p in tracer.parts):
            return 0
        names = hypothesis.semantics.grammar.columns.names
        read = {names.index(name) for name in hypothesis.columns}
        shown: dict[Hashable, list[set[Marker]]] = defaultdict(list)
        of_examples: dict[Marker, set[Hashable]] = defaultdict(set)
        of_blank: dict[Marker, set[Hashable]] = defaultdict(set)
        common: dict[Hashable, set[Marker]] = {}  # to all the rows that take a branch
        for rows, branches in ((self.examples, of_examples), (self.blank, of_blank)):
            for row in rows:
                if (branch := _branch(tracer, row)) is not None:
                    markers = {marker for marker in self._markers[row] if marker[0] in read}
                    for marker in markers:
                        branches[marker].add(branch)
                    shown[branch] += [markers] * (branches is of_examples)
                    common[branch] = common.get(branch, markers) & markers
        if len(common) == 2 and any(
            of_examples[marker] == of_blank[marker] == {branch}
            for branch, markers in common.items()
            for marker in markers
        ):
            return 0  # one marker parts the whole table just as the program does
        count = 0
        for branch, marked in shown.items():
            own = [{m for m in markers if of_examples[m] == {branch}} for markers in marked]
            followed = (any(of_blank[m] <= {branch} for m in markers) for markers in own)
            count += len(shown) > 1 and all(own) and not all(followed)
        return count

    @cached_property
    def _markers(self) -> dict[Row, set[Marker]]:
        rows = [*self.examples, *self.blank]
        profile = Profile.of(rows, range(len(rows[0])))
        return {
            row: {
                (column, fact[1].value)
                for column, cell in enumerate(row)
                for fact in facts(cell, column, profile)
                if is_marker(fact) and fact[1].value not in IN_NUMBERS
            }
            for row in rows
        }


def _branch(tracer: Tracer, row: Row) -> Hashable:
    """What gives the row's output, whichever tests led there. None where it fails."""
    if (output := tracer.hypothesis.predict(row)) is None:
        return None
    path = tracer.path(row, output)
    if tracer.is_constant(path):
        return output
    parts = (part for part, is_test in tracer.visits(path) if not (is_test or part.decision))
    return tuple(part.node.production if part.children else part.node for part in parts)
