"""One trial: draw a sample, select a program, and hold its true error against each bound."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from synth import bounds
from synth.learning.examples import Example, salted_random
from synth.learning.selectors.dispatch import select
from synth.learning.selectors.objectives import Fit, srm_bound
from synth.learning.settings import Selector
from synth.learning.task import Task
from synth.search.budget import Budget, Stopped


class Outcome(NamedTuple):
    true_error: float
    training_error: float
    bounds: dict[str, float]
    mistakes: int | None  # of halving's majority vote


@dataclass(frozen=True)
class Experiment:
    task: Task
    population: Sequence[Example]
    class_size: int
    vc_dimension: int | None
    realizable: bool  # settled before sampling, as choosing a bound afterwards would spend δ twice

    def trial(self, selector: Selector, rows: int, number: int) -> Outcome | None:
        """None where the selector finds nothing. Every selector gets the same samples."""
        settings = self.task.settings
        rng = salted_random(settings.seed, f"trial {rows} {number}")
        drawn = rng.choices(self.population, k=rows)
        sample = [example._replace(line=line) for line, example in enumerate(drawn)]
        budget = Budget(settings.timeout, memory=settings.max_memory, jobs=1)
        selection = select(self.task, sample, selector, budget)
        if selection.stopped is Stopped.INTERRUPTED:
            raise KeyboardInterrupt
        if (best := selection.best) is None:
            return None
        fit = best.fit._replace(misses=len(best.hypothesis.missed(sample, None)))
        return Outcome(
            true_error=len(best.hypothesis.missed(self.population, None)) / len(self.population),
            training_error=fit.misses / rows,
            bounds=self._bounds(fit, rows),
            mistakes=selection.details.get("halving", {}).get("mistakes"),
        )

    def _bounds(self, fit: Fit, rows: int) -> dict[str, float]:
        """Each class is multiplied by the formats that its outputs might have been given."""
        delta, misses, formats = self.task.settings.delta, fit.misses, fit.format_bits
        programs = self.class_size << formats
        if not self.realizable:
            finite = bounds.agnostic_eps(programs, rows, misses, delta)
        else:
            finite = 1.0 if misses else bounds.finite_eps(programs, rows, delta)
        found = {
            "finite": finite,
            "occam": bounds.occam_exact(fit.charged_bits, rows, misses, delta),
            "srm": min(srm_bound(self.task, rows)(fit), 1.0),
        }
        if (dimension := self.vc_dimension) is None:
            return found
        if not self.realizable:
            return found | {"vc": bounds.vc_agnostic(dimension, rows, misses, delta, bits=formats)}
        share = delta / 2**formats
        return found | {"vc": 1.0 if misses else bounds.vc_realizable(dimension, rows, share)}
