"""A model's outputs or verdicts on batches of rows, as functions that can be sent to a worker."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from synth.language.columnar import Columnar
from synth.language.types import Row
from synth.learning.doubt.date_orders import telling_rows
from synth.learning.doubt.judge import Judge
from synth.learning.doubt.verdict_columns import VerdictColumn
from synth.learning.learned import Learned
from synth.learning.memo import remembering

Wanted = Sequence[Sequence[bool]]  # for each output, whether it is wanted on each row


class Applier:
    """Gives each output's cells, and no notes."""

    def __init__(self, outputs: Sequence[Learned]) -> None:
        self._outputs = outputs
        self._predictors = [remembering(learned.hypothesis.predict_column) for learned in outputs]

    def __call__(
        self, _lines: Sequence[int], rows: Sequence[Row], _wanted: Wanted
    ) -> tuple[list[Sequence[str | None]], tuple[()]]:
        return [predict(rows) for predict in self._predictors], ()

    def __reduce__(self) -> tuple[Any, ...]:
        """Without what it has compiled and remembered."""
        return Applier, (self._outputs,)


class Judges:
    """Gives each output's verdicts on the rows of one table that it is wanted on."""

    def __init__(self, outputs: Sequence[Learned], table: Callable[[], Iterable[Row]]) -> None:
        self._outputs = outputs
        self._telling = [telling_rows(learned.hypothesis, table()) for learned in outputs]

    def __call__(
        self, _lines: Sequence[int], rows: Sequence[Row], wanted: Wanted
    ) -> list[VerdictColumn]:
        columns = []
        for judge, flags in zip(self._remembering, wanted, strict=True):
            is_whole = all(flags)
            found = judge(rows if is_whole else Columnar.of(rows).where(flags))
            column = found if isinstance(found, VerdictColumn) else VerdictColumn.of(found)
            columns.append(column if is_whole else column.spread_over(flags))
        return columns

    @cached_property
    def each(self) -> list[Judge]:
        return list(map(Learned.judge, self._outputs, self._telling))

    @cached_property
    def _remembering(self) -> list[Callable[[Sequence[Row]], Any]]:
        return [remembering(judge.column) for judge in self.each]

    def __getstate__(self) -> dict[str, Any]:
        """Without what it has compiled and remembered."""
        return {"_outputs": self._outputs, "_telling": self._telling}
