"""An audit that is driven from outside, one answer at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from synth.api.model import Model
from synth.api.results import Report
from synth.api.table import File, opened
from synth.datasets.from_tables import model_dataset
from synth.errors import InputError
from synth.learning.certification import audit as sequential
from synth.learning.learned import Learned
from synth.learning.settings import check_probability
from synth.reports.outputs import outputs_text
from synth.wording import counted


class DrawnRow(NamedTuple):
    line: int
    inputs: dict[str, str]
    target: str
    output: str | None  # the program's


class Audit:
    """Answer `question` until it is None, and the model's error on this file is certified.

    `model` keeps the answers, so an audit of it on the same file goes on where this one stopped.
    ε and δ are the model's unless given. Several outputs share them, and are audited in turn.
    """

    def __init__(
        self,
        model: Model,
        file: File,
        *,
        epsilon: float | None = None,
        delta: float | None = None,
        seed: int = 0,
    ) -> None:
        table, outputs = opened(file, {}), model._runnable

        def share(learned: Learned, name: str, given: float | None) -> float:
            if given is None:
                return float((learned.audit or learned.certificate.to_json())[name])
            check_probability(name, given)
            return given / len(outputs)

        def begun(learned: Learned) -> sequential.Audit:
            shares = share(learned, "epsilon", epsilon), share(learned, "delta", delta)
            # Learning again may bring in any column that was on offer.
            needed = learned.columns if learned.typed_examples else learned.hypothesis.columns
            rows = model_dataset(table, learned, needed, None, None)
            return sequential.Audit(learned, rows, *shares, seed)

        self._audits = list(map(begun, outputs))
        self._reuse_labels()

    @property
    def question(self) -> DrawnRow | None:
        """It cannot be skipped, since the rows must stay a random sample."""
        for audit in self._audits:
            if drawn := audit.next_row():
                (line, row), learned = drawn, audit.learned
                inputs = dict(zip(learned.columns, row, strict=True))
                return DrawnRow(line, inputs, learned.target, learned.hypothesis.predict(row))
        return None

    def answer(self, output: str) -> bool:
        """Whether the program had it right. If not, it may be learned again, which takes time."""
        if not self._unfinished:
            raise InputError("the audit is over")
        is_right = self._unfinished[0].record(output)
        self._reuse_labels()
        return is_right

    @property
    def to_go(self) -> int:
        """How many more answers would do, if the program has them all right."""
        return sum(audit.needed for audit in self._unfinished)

    @property
    def model(self) -> Model:
        return Model(*(audit.informed() for audit in self._audits))

    @property
    def certified(self) -> bool:
        certificates = [audit.learned.certificate for audit in self._audits]
        return not self._unfinished and all(
            c.certified and any(claim.method == "audit" for claim in c.claims) for c in certificates
        )

    def report(self) -> Report:
        """As `synth audit` prints it."""
        model, to_go = self.model, self.to_go
        labels = sum(len(audit.progress.labels) for audit in self._audits)
        attempt = max(audit.progress.attempt for audit in self._audits)
        text = f"{counted(labels, 'row' if len(self._audits) == 1 else 'cell')} labelled"
        text += f"; at least {to_go:,} to go. Run the same command to resume" * bool(to_go)
        text += ".\nIf the program changed, fill the table again" * (attempt > 1)
        figures = {"audit": {"labels": labels, "attempt": attempt, "to_go": to_go}}
        return Report(outputs_text(model._outputs, more=[("Audit", text)]), model.summary | figures)

    @property
    def _unfinished(self) -> Sequence[sequential.Audit]:
        return [audit for audit in self._audits if audit.next_row()]

    def _reuse_labels(self) -> None:
        for audit in self._audits:
            while (drawn := audit.next_row()) and (y := audit.known_label(drawn[1])) is not None:
                audit.record(y)
