"""What each selector minimises."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from synth import bounds
from synth.language.counting import QUICK, TooManyToCountError, count_by_size
from synth.language.grammar import Limits
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.labels import class_names, miss_bits
from synth.learning.planning.capacity import union_size
from synth.learning.planning.sample_sizes import union_dimensions_of
from synth.learning.settings import Selector, SrmWeights
from synth.learning.task import Task
from synth.search.corrections import correction_bits

SRM_COUNTING = 50 * QUICK


class Fit(NamedTuple):
    """All that a selector knows of a hypothesis."""

    misses: int
    bits: int
    format_bits: int
    size: int
    penalty: float = 0.0  # from the unlabelled rows
    naming_bits: int = 0  # see Hypothesis.naming_bits
    shapes: int = 1  # that `or` joins at the top

    @classmethod
    def of(cls, hypothesis: Hypothesis, misses: int, classes: frozenset[str]) -> "Fit":
        lengths = hypothesis.bits, hypothesis.format_bits, hypothesis.program.size
        shapes = union_size(hypothesis.semantics, hypothesis.program)
        return cls(misses, *lengths, naming_bits=hypothesis.naming_bits(classes), shapes=shapes)

    @property
    def charged_bits(self) -> int:
        return self.bits + self.format_bits

    @property
    def rule_bits(self) -> int:
        """What MDL compares."""
        return self.charged_bits - self.naming_bits


class Candidate(NamedTuple):
    score: tuple[float, float]
    fit: Fit
    hypothesis: Hypothesis


Objective = Callable[[Fit], tuple[float, float]]


def objective(selector: Selector, task: Task, labels: Sequence[str]) -> Objective:
    """The score of a fit on these labels, then what breaks ties. `auto` is for exact labels."""
    rows, delta = len(labels), task.settings.delta
    if selector is Selector.AUTO:
        return lambda fit: (fit.misses, fit.charged_bits + fit.penalty)
    if selector is Selector.MDL:
        price = miss_bits(labels)
        return lambda fit: (fit.rule_bits + correction_bits(rows, fit.misses, price), fit.penalty)
    if selector is Selector.OCCAM:
        return lambda fit: (
            bounds.occam_lecture(fit.bits, rows, fit.misses, delta, capped=False),
            fit.bits,
        )
    if selector is Selector.SRM:
        bound = srm_bound(task, rows)
        return lambda fit: (bound(fit._replace(format_bits=0)), fit.bits)
    return lambda fit: (fit.misses, fit.bits)


def srm_bound(task: Task, rows: int) -> Callable[[Fit], float]:
    """Uncapped. Class n holds the unions of n shapes, where their VC dimension is known, and
    otherwise the programs of n nodes. The outputs' format is charged for."""
    is_square = task.settings.srm_weights is SrmWeights.SQUARE
    delta = task.settings.delta
    if dimension := union_dimensions_of(task.dsl, task.grammar):
        share = cache(lambda n: math.log2(2 * n * n) if is_square else n)
        return lambda fit: bounds.vc_agnostic(
            dimension(fit.shapes), rows, fit.misses, delta,
            bits=share(fit.shapes) + fit.format_bits, capped=False,
        )  # fmt: skip
    bound = bounds.srm_square if is_square else bounds.srm_geometric
    programs = cache(lambda size: size_class(task, size))
    return lambda fit: bound(
        programs(fit.size) << fit.format_bits, fit.size, rows, fit.misses, delta, capped=False
    )


def srm_classes(task: Task, rows: int, ranked: Sequence[Candidate]) -> dict[str, Any]:
    """For each number of shapes, the fewest misses found and their bound."""
    if not (dimension := union_dimensions_of(task.dsl, task.grammar)):
        return {}
    bound, best = srm_bound(task, rows), {c.fit.shapes: c.fit for c in reversed(ranked)}
    classes = [
        {"shapes": n, "vc_dimension": dimension(n), "misses": fit.misses, "bound": bound(fit)}
        for n, fit in sorted(best.items())
    ]
    return {"srm": {"rows": rows, "classes": classes}}


def scored(
    hypothesis: Hypothesis, examples: Sequence[Example], score: Objective, task: Task
) -> Candidate:
    misses = len(hypothesis.missed(examples, task.settings.tolerance))
    fit = Fit.of(hypothesis, misses, class_names([example.label for example in examples]))
    return Candidate(score(fit), fit, hypothesis)


def size_class(task: Task, size: int) -> int:
    """How many programs have exactly this many nodes; Kraft's bound where counting is slow."""
    max_bits = task.settings.limits.max_bits
    try:
        return count_by_size(task.grammar, Limits(size, max_bits), SRM_COUNTING)[size]
    except TooManyToCountError:
        return 1 << max_bits
