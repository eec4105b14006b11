"""A hypothesis: a program and the notation that writes its values as cells."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from types import NoneType

from synth.language import packed
from synth.language.codes import index_bits
from synth.language.columnar import Columnar
from synth.language.notation import USUAL_LABELS, BoolNotation, Notation, write_number, write_text
from synth.language.printer import Printer
from synth.language.program import Program
from synth.language.tolerances import allowance
from synth.language.types import Row, Type, read_number
from synth.learning.examples import Example
from synth.operators.columnwise import columnwise, over_columns
from synth.operators.number_columns import write_numbers
from synth.operators.semantics import Semantics

FEWEST_IN_FIXED_POINT = 512  # rows

Predictor = Callable[[Sequence[Row]], Sequence[str | None]]


@dataclass(frozen=True)
class Hypothesis:
    program: Program
    notation: Notation
    semantics: Semantics = field(compare=False)

    def __reduce__(self) -> tuple[type["Hypothesis"], tuple[Program, Notation, Semantics]]:
        """Without what it has compiled, which cannot be sent to a worker."""
        return Hypothesis, (self.program, self.notation, self.semantics)

    @cached_property
    def text(self) -> str:
        return Printer(self.semantics.grammar).text(self.program)

    @cached_property
    def bits(self) -> int:
        """|G(h)| of the program alone."""
        return self.semantics.grammar.bits(self.program)

    @cached_property
    def format_bits(self) -> int:
        """The notation's charge, with that of its type where the grammar does not settle it."""
        semantics, start = self.semantics, self.semantics.grammar.start
        is_settled = semantics.output_type(self.program) is not Type.ANY
        if is_settled and semantics.written_type(start) is Type.ANY:
            # Beside other alternatives, a domain's programs are also tried with their formats.
            is_settled = semantics.offered(start) == {"domain"}
        return self.notation.bits + (0 if is_settled else index_bits(len(Type)))

    @property
    def charged_bits(self) -> int:
        """The length of the whole hypothesis in one prefix-free code: what Occam's bound needs."""
        return self.bits + self.format_bits

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that the program reads, in the table's order."""
        read = set(self.semantics.grammar.columns_read(self.program))
        return tuple(name for name in self.semantics.grammar.columns.names if name in read)

    @cached_property
    def predict(self) -> Callable[[Row], str | None]:
        """From a row to its output cell, or to None where the program fails."""
        evaluate, write = self.semantics.compile(self.program), self.notation.writer
        settings = self.notation.settings

        def predict(row: Row) -> str | None:
            value = evaluate(row)
            try:
                return None if value is None else write(value, *settings)
            except (ArithmeticError, TypeError, ValueError):  # a value of another type
                return None

        return predict

    def predict_all(self, rows: Sequence[Row]) -> list[str | None]:
        """The same as `predict` on each row, and quicker for hundreds of them."""
        return list(self.predict_column(rows))

    def predict_column(self, rows: Sequence[Row]) -> Sequence[str | None]:
        """The same again, packed where that spares making a string for each row."""
        if len(rows) < FEWEST_IN_FIXED_POINT or not self._in_fixed_point:
            return self._by_column(rows)
        found = self._in_fixed_point(rows)
        if not packed.has_none(found):
            return found
        cells = list(found)
        unknown = [n for n, cell in enumerate(cells) if cell is None]
        for n, cell in zip(unknown, self._by_column(Columnar.of(rows).at(unknown)), strict=True):
            cells[n] = cell
        return cells

    @cached_property
    def _in_fixed_point(self) -> Predictor | None:
        if not packed.IS_COMPILED or self.notation.type is Type.TEXT:
            return None
        from synth.operators.fixed_point import fixed_point_cells

        return fixed_point_cells(self.semantics, self.program, self.notation)

    @cached_property
    def _by_column(self) -> Predictor:
        values, write = columnwise(self.semantics, self.program), self.notation.writer
        settings = self.notation.settings
        written = over_columns(lambda value: write(value, *settings), strict=True)

        def by_column(rows: Sequence[Row]) -> Sequence[str | None]:
            found = values(rows)
            is_packed = isinstance(found, packed.Packed)
            if write is write_text and (is_packed or set(map(type, found)) <= {str, NoneType}):
                return found
            if write is write_number and (texts := write_numbers(found, *settings)):
                return texts
            return written([found])

        return by_column

    def naming_bits(self, classes: frozenset[str]) -> int:
        """The bits that it spends on spelling out each of these classes once.

        Any description of the labels names every class, in the program or in the corrections,
        so MDL leaves these bits out of the comparison. Bounds charge for them in full.
        """
        notation, terminals = self.notation, self.semantics.grammar.terminals
        if isinstance(notation, BoolNotation):
            is_usual = (notation.true, notation.false) in USUAL_LABELS
            return 0 if is_usual or not classes else notation.bits - 1
        if notation.type is not Type.TEXT or len(classes) <= 2:  # two are for a yes-or-no rule
            return 0
        named = {
            child: terminals[slot].code.bits(child)
            for node in self.program.walk()
            for slot, child in zip(node.production.slots, node.children, strict=True)
            if slot in terminals and not terminals[slot].is_column and child in classes
        }
        return sum(named.values())

    def missed(self, examples: Iterable[Example], tolerance: Decimal | None) -> list[Example]:
        return [e for e in examples if not agrees(self.predict(e.row), e.label, tolerance)]


def agrees(output: str | None, label: str, tolerance: Decimal | None) -> bool:
    """The loss that every bound is about: the same text, or numbers within the tolerance."""
    if output == label:
        return True
    if output is None or tolerance is None:
        return False
    computed, recorded = read_number(output), read_number(label)
    if computed is None or recorded is None:
        return False
    return abs(Decimal(computed - recorded)) <= allowance(tolerance, recorded)
