"""What the journal's steps add up to, on the table as it is today."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from synth.page.journal import Step
from synth.page.sheet import Sheet

Labels = dict[tuple[int, str], str | None]
"""By line and target. None blanks a cell of the file."""


@dataclass
class Lesson:
    targets: tuple[str, ...]
    lookups: tuple[str, ...]
    examples: Labels = field(default_factory=dict)
    audit: Step | None = None  # the step that began it, until anything but an answer follows
    answers: Labels = field(default_factory=dict)  # of that audit
    strays: list[str] = field(default_factory=list)  # typed on rows that the file has lost

    def follow(self, steps: Iterable[Step], sheet: Sheet) -> "Lesson":
        for step in steps:
            kind = step["kind"]
            if kind == "saved":
                if step["original"] != sheet.digest:  # edited since: the file has the last word
                    self.examples, self.answers, self.audit, self.strays = {}, {}, None, []
                continue
            if kind != "answer":
                self.examples |= self.answers
                self.audit, self.answers = step if kind == "audit" else None, {}
            if kind == "targets":
                self.targets = tuple(step["names"])
            elif kind == "lookups":
                self.lookups = tuple(step["names"])
            labels = self.answers if self.audit else self.examples
            for cell in step.get("cells", ()):
                if (line := sheet.find(cell["line"], cell["inputs"])) is not None:
                    labels[line, cell["target"]] = cell["output"]
                elif cell["output"] is not None:
                    self.strays.append(cell["output"])
        return self

    def teaches_as(self, other: "Lesson") -> bool:
        """Whether the same program would be learned."""
        mine, theirs = ((x.targets, x.lookups, x.examples) for x in (self, other))
        return mine == theirs
