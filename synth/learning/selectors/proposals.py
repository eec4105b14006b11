"""Selecting among typed examples' programs when some are proposed from outside the search."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from synth.language.notation import infer_notations
from synth.language.types import Type
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.selectors.dispatch import select
from synth.learning.selectors.objectives import Candidate, objective, scored
from synth.learning.selectors.selection import Selection
from synth.learning.settings import Selector
from synth.learning.sketches import TextWriter
from synth.learning.task import Task
from synth.search.budget import SECOND, Budget

RIVALS_WORK = 0.08 * SECOND  # for the search, which is left to find rivals
FEW_OUTPUTS = 4  # more share the work of this many: a split that gives them all is hardly chance
LEAD_BITS = 3  # by which a proposal is ahead of the search's best, and of the next proposal


class Proposals(NamedTuple):
    sketches: Sequence[Any]  # the likeliest first
    outputs: int  # that they explain together with this one


def select_proposed(
    task: Task, examples: Sequence[Example], proposals: Proposals, budget: Budget
) -> Selection | None:
    """The first of the sketches that fits wins. None where none fits."""
    writer, labels = TextWriter(task.semantics), [example.label for example in examples]
    notation = next(iter(infer_notations(Type.TEXT, [e.row for e in examples], labels)))
    score = objective(Selector.AUTO, task, labels)
    programs = map(writer.whole, filter(None, map(writer.text, dict.fromkeys(proposals.sketches))))
    admitted = (p for p in programs if task.grammar.admits(p, task.settings.limits))
    found = (
        scored(Hypothesis(p, notation, task.semantics), examples, score, task) for p in admitted
    )
    proposed = {c.hypothesis: c.fit for c in found if not c.fit.misses}
    if not proposed:
        return None
    work = RIVALS_WORK * min(FEW_OUTPUTS / proposals.outputs, 1)
    selection = select(task, examples, Selector.AUTO, budget, work)
    others = [c for c in selection.ranked if c.hypothesis not in proposed and not c.fit.misses]
    lengths = (fit.charged_bits for fit in proposed.values())
    least = min([*lengths, *(candidate.score[1] - LEAD_BITS for candidate in others)])
    for place, (hypothesis, fit) in enumerate(proposed.items()):
        fit = fit._replace(penalty=least + place * LEAD_BITS - fit.charged_bits)
        others.append(Candidate(score(fit), fit, hypothesis))
    return replace(selection, ranked=sorted(others, key=lambda candidate: candidate.score))
