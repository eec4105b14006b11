"""What a selector returns."""

from dataclasses import dataclass, field
from typing import Any

from synth.learning.hypothesis import Hypothesis
from synth.learning.selectors.objectives import Candidate
from synth.search.budget import Stopped


@dataclass
class Selection:
    ranked: list[Candidate]  # the best first; ties in the order found
    stopped: Stopped
    ruled_out_below: int = 0  # no program of fewer bits fits every row
    details: dict[str, Any] = field(default_factory=dict)  # the selector's own figures
    second_opinion: Candidate | None = None  # see Progress.second_opinion
    approximation: Hypothesis | None = None  # fits, but for what looks like measurement noise

    @property
    def best(self) -> Candidate | None:
        return self.ranked[0] if self.ranked else None

    @property
    def was_cut_short(self) -> bool:
        return self.stopped in (Stopped.TIMEOUT, Stopped.INTERRUPTED)
