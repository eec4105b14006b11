"""The verdicts on many rows. Most are sure, and for those an output is all that is kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count, repeat
from typing import Any

from synth.learning.doubt.verdicts import Status, Verdict


@dataclass(frozen=True)
class VerdictColumn:
    outputs: Sequence[str | None]
    others: dict[int, Verdict | None]  # by place: those in doubt, or None if not judged

    @classmethod
    def of(cls, verdicts: Sequence[Verdict | None]) -> "VerdictColumn":
        others = {n: v for n, v in enumerate(verdicts) if not v or v.status is not Status.SURE}
        return cls([verdict.output if verdict else None for verdict in verdicts], others)

    def __iter__(self) -> Iterator[Any]:
        """Each row's verdict, or None."""
        sure = zip(self.outputs, *map(repeat, Verdict(None, Status.SURE)[1:]), strict=False)
        return map(self.others.get, count(), map(tuple.__new__, repeat(Verdict), sure))

    def __getitem__(self, place: int) -> Any:
        is_sure = place not in self.others
        return Verdict(self.outputs[place], Status.SURE) if is_sure else self.others[place]

    def notes(self) -> tuple[list[str], list[str]]:
        """Each row's reason for doubt, and its status. Both are empty where it was not judged."""
        reasons, statuses = [""] * len(self.outputs), [str(Status.SURE)] * len(self.outputs)
        for n, verdict in self.others.items():
            statuses[n] = str(verdict.status) if verdict else ""
            reasons[n] = str(verdict.reason) if verdict else ""
        return reasons, statuses

    def spread_over(self, flags: Sequence[bool]) -> "VerdictColumn":
        """With these verdicts on the flagged rows of a longer column, and None on the rest."""
        places = list(compress(count(), flags))
        outputs: list[str | None] = [None] * len(flags)
        for place, output in zip(places, self.outputs, strict=True):
            outputs[place] = output
        others: dict[int, Verdict | None] = {n: None for n, flag in enumerate(flags) if not flag}
        others |= {places[n]: verdict for n, verdict in self.others.items()}
        return VerdictColumn(outputs, others)
