"""What learning returns: a program with its figures, or an account of why there is none."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from synth.language.counting import ClassSize
from synth.learning.certification.certificate import Certificate
from synth.learning.diagnosis.causes.scan import Cause
from synth.learning.examples import Survey
from synth.learning.hypothesis import Hypothesis
from synth.learning.selectors.objectives import Candidate
from synth.learning.settings import Sample, Selector, Settings
from synth.learning.task import Task
from synth.search.budget import Stopped

MISSES_KEPT = 20


class Miss(NamedTuple):
    line: int
    recorded: str
    expected: str | None


@dataclass
class Result:
    task: Task
    target: str
    hypothesis: Hypothesis
    certificate: Certificate
    sample: Sample
    selector: Selector
    survey: Survey
    misses: int
    first_misses: list[Miss]
    class_size: ClassSize
    shortest: bool
    stopped: Stopped
    seconds: float
    ranked: list[Candidate]
    details: dict[str, Any] = field(default_factory=dict)
    cause: Cause | None = None  # of the misses, where they are not scattered at random
    other_rules: list[Hypothesis] | None = None  # of other sizes, once they have been asked for

    @property
    def settings(self) -> Settings:
        return self.task.settings
