"""A model's outputs on batches of rows, as a function that can be sent to a worker."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import compress
from typing import Any

from synth.language.types import Row
from synth.learning.doubt.verdicts import Verdict
from synth.learning.learned import Learned
from synth.learning.memo import remembering
from synth.learning.outputs.reviewing import row_verdict

Predictions = tuple[list[list[str | None]], list[tuple[str, str]]]


class Applier:
    """Gives each output's cells; and if it `judges`, each row's reason for doubt and status."""

    def __init__(self, outputs: Sequence[Learned], *, judges: bool) -> None:
        self._outputs, self._judges = outputs, judges

    def __call__(
        self, _lines: Sequence[int], rows: Sequence[Row], wanted: Sequence[Sequence[bool]]
    ) -> Predictions:
        if not self._judges:
            return [answer(rows) for answer in self._answerers], []
        columns = list(map(partial(_where, rows), self._answerers, wanted))
        values = [[verdict and verdict.output for verdict in column] for column in columns]
        worst = columns[0]
        if len(columns) > 1:
            targets = [learned.target for learned in self._outputs]
            worst = [row_verdict(targets, cells) for cells in zip(*columns, strict=True)]
        return values, [(verdict.reason, verdict.status) for verdict in worst]

    @cached_property
    def _answerers(self) -> list[Callable[[Sequence[Row]], list[Any]]]:
        if self._judges:
            return [remembering(learned.judge().verdicts) for learned in self._outputs]
        return [remembering(learned.hypothesis.predict_all) for learned in self._outputs]

    def __reduce__(self) -> tuple[Any, ...]:
        """Without what it has compiled and remembered."""
        return partial(Applier, judges=self._judges), (self._outputs,)


def _where(
    rows: Sequence[Row], judge: Callable[[Sequence[Row]], list[Verdict]], flags: Sequence[bool]
) -> list[Any]:
    """The verdicts on the flagged rows, and None on the others."""
    if all(flags):
        return judge(rows)
    verdicts = iter(judge(list(compress(rows, flags))))
    return [next(verdicts) if flag else None for flag in flags]
