"""Goals that care about only some bits, kept in stores as the values and then the masks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from synth.language.types import Type
from synth.search.bank import Entry, Vector, _kernel, engine
from synth.search.bank.blocks import Block, Cells
from synth.search.bank.cells import CELL_BITS, CELL_BYTES

Pairs = tuple[str, int, int, Cells, Cells, int, int]
Outcome = tuple[list[tuple[int, int, int]], int, float]
PAIRS_STORED_IN_RUN = 1 << 14


@dataclass(frozen=True)
class Move:
    """A step as the kernel names it. It has no slower form: what cannot be packed is skipped."""

    name: str

    def __call__(self, _: Sequence[Sequence[Entry]]) -> list[Vector]:
        raise NotImplementedError


class GoalEngine(engine.Engine):
    def __init__(self, of_bank: engine.Engine) -> None:
        super().__init__(of_bank.backend, 2 * of_bank.rows, CELL_BITS, of_bank.budget)
        self._bank = of_bank
        self.words = of_bank.packings[Type.WORD]
        self._no_operand = Cells(bytes(CELL_BYTES * of_bank.rows), 0, 1)

    def __del__(self) -> None:
        self.close()

    def pairs(self, block: Block, positions: range) -> Pairs | None:
        """None if the operands are not all words."""
        move, (contexts, *others) = block.form.apply, block.segments
        goals = contexts.cells(self.packings[Type.WORD])
        operands = others[0].cells(self.words) if others else self._no_operand
        if not (isinstance(move, Move) and goals and operands):
            return None
        width, rows = self._bank.width, self._bank.rows
        return move.name, width, rows, goals, operands, positions.start, positions.stop

    def runner(self, block: Block, result: Type) -> tuple[engine.Run, int] | None:
        return (partial(self._store, block), PAIRS_STORED_IN_RUN) if block.segments else None

    def _store(
        self, block: Block, positions: range, table: "engine.Table", origin: int | None
    ) -> list[int]:
        if pairs := self.pairs(block, positions):
            self.budget.spend(
                engine.KERNEL_START + _kernel.store_goals(pairs, table, origin or 0)[2]
            )
        return []
