"""Runs blocks of packed candidates: on the compiled kernel where it can, otherwise with NumPy."""

import os
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial
from typing import Any, TypeAlias

from synth.language.types import Type
from synth.operators.declaration import Operator
from synth.search.bank import cells
from synth.search.bank.blocks import Block, Cells, Form
from synth.search.bank.cells import Packing
from synth.search.bank.expressions import Code, compiled
from synth.search.bank.plain_table import PlainTable
from synth.search.budget import SECOND, Budget

try:
    from synth.search.bank import _kernel
except ImportError:
    IS_COMPILED = False
else:
    IS_COMPILED = True

Table: TypeAlias = "_kernel.Table | PlainTable"

KERNEL_CELLS, NUMPY_CELLS = 1 << 20, 1 << 16  # in one run: a few milliseconds
CANDIDATES_BEFORE_NUMPY = 5_000  # fewer do not pay for importing it
LEAST_TO_SHARE = 1 << 17  # cells in a run
WORK_BEFORE_SHARING = SECOND // 2  # a shorter search does not pay for importing joblib
LONGEST_TEXT = 4096
CORES = os.cpu_count() or 1

# Work: to start a run, and then for each cell.
KERNEL_START, STORING, LOOKING_UP, STEP, TEXT_STEP = 12, 0.004, 0.002, 0.0004, 0.015
NEW_TEXT_BYTE = 0.003  # touching fresh memory is most of what a new text costs
NUMPY_START, NUMPY_CELL = 80, 0.06


class Backend(StrEnum):
    """What evaluates and stores the bank's words, integers and Booleans."""

    KERNEL = "kernel"
    NUMPY = "numpy"
    PYTHON = "python"


def fastest_backend() -> Backend:
    """The kernel, unless synth was installed without a C compiler."""
    return Backend.KERNEL if IS_COMPILED else Backend.NUMPY


Run = Callable[[range, Table, int | None], list[int]]
"""Some of a block's candidates: stored from this origin on or, without one, looked up. It gives
the positions of those that only their one-row meaning can compute, and of those found."""


class Engine:
    """What the stores of one bank share. It holds their part of the memory cap until closed."""

    def __init__(self, backend: Backend, rows: int, width: int, budget: Budget) -> None:
        self.backend, self.rows, self.width, self.budget = backend, rows, width, budget
        self.is_full = False
        self.packings: dict[Type, Packing] = {}
        self._reserved = self._text_bytes = self._offered_to_numpy = 0
        if rows and backend is not Backend.PYTHON:
            self.packings = {Type.INT: cells.INTEGERS, Type.BOOL: cells.BOOLEANS}
            if width <= cells.CELL_BITS:
                self.packings[Type.WORD] = cells.words(width)
        if rows and backend is Backend.KERNEL:
            self._texts = _kernel.Texts()
            encode = partial(_text_cell, self._texts)
            self.packings[Type.TEXT] = Packing(Type.TEXT, encode, self._texts.text)

    def reserve(self, size: int) -> bool:
        """Claim memory. After one refusal the bank grows no more."""
        self.is_full = self.is_full or not self.budget.reserve(size)
        self._reserved += 0 if self.is_full else size
        return not self.is_full

    def close(self) -> None:
        self.budget.release(self._reserved)
        self._reserved = 0

    def new_table(self) -> Table:
        return (_kernel.Table if self.backend is Backend.KERNEL else PlainTable)(self.rows)

    def fast_form(self, operator: Operator, slots: Sequence[Type], result: Type) -> Code | None:
        tree = operator.kernel
        return None if tree is None else compiled(tree, slots, result, self.packings)

    def runner(self, block: Block, result: Type) -> tuple[Run, int] | None:
        """How to run the block packed, and how many candidates at a time; None if it cannot be."""
        fast = block.form.fast
        on_kernel = self.backend is Backend.KERNEL
        if fast is None or not (on_kernel or self._suits_numpy(fast, block)):
            return None
        packed = (s.cells(p) for s, p in zip(block.segments, fast.operands, strict=True))
        operands = tuple(filter(None, packed))
        if len(operands) < len(block.segments):
            return None
        if on_kernel:
            has_texts = Type.TEXT in (result, *(packing.type for packing in fast.operands))
            run = partial(self._on_kernel, fast, block.form, has_texts, operands)
            return run, 1 + KERNEL_CELLS // (self.rows * (4 if has_texts else 1))
        return partial(self._with_numpy, fast, operands), 1 + NUMPY_CELLS // self.rows

    def _suits_numpy(self, fast: Code, block: Block) -> bool:
        self._offered_to_numpy += block.size
        if self._offered_to_numpy < CANDIDATES_BEFORE_NUMPY:
            return False
        from synth.search.bank import arrays

        return arrays.supports(fast)

    def _on_kernel(
        self,
        code: Code,
        form: Form,
        has_texts: bool,
        operands: tuple[Cells, ...],
        positions: range,
        table: Table,
        origin: int | None,
    ) -> list[int]:
        size = len(positions) * self.rows
        steps = len(code.steps) * (TEXT_STEP if has_texts else STEP)
        self.budget.spend(
            KERNEL_START + size * (steps + (LOOKING_UP if origin is None else STORING))
        )
        width = min(self.width, cells.CELL_BITS)
        strict = form.strict and not code.is_strict
        block = code.steps, code.result, strict, width, self._texts, operands
        job = _kernel.Job(*block, positions.start, len(positions), table, origin)
        jobs = min(self.budget.jobs, CORES) if size >= LEAST_TO_SHARE else 1
        if jobs > 1 and self.budget.work >= WORK_BEFORE_SHARING:
            from synth.search.bank.crew import crew_of

            crew_of(jobs).offer(job.help)
        left = job.run()
        if has_texts:
            grown, self._text_bytes = self._texts.bytes() - self._text_bytes, self._texts.bytes()
            self.reserve(grown)
            self.budget.spend(grown * NEW_TEXT_BYTE)
        return left

    def _with_numpy(
        self,
        code: Code,
        operands: tuple[Cells, ...],
        positions: range,
        table: Table,
        origin: int | None,
    ) -> list[int]:
        from synth.search.bank.arrays import Evaluation

        self.budget.spend(NUMPY_START + NUMPY_CELL * len(positions) * self.rows)
        evaluation = Evaluation(positions, self.rows, self.width)
        vectors, kept, escaped = evaluation.run(code, operands)
        if origin is None:
            return escaped + [int(kept[i]) for i, _ in table.find(vectors)]
        table.add(vectors, (kept - positions.start + origin).tobytes())
        return escaped


def _text_cell(texts: "_kernel.Texts", value: Any) -> int | None:
    return texts.cell(value) if isinstance(value, str) and len(value) <= LONGEST_TEXT else None
