"""The account given when no program explains the examples."""

from collections.abc import Sequence
from itertools import islice

from synth.errors import NoProgramError
from synth.language.grammar import NEVER
from synth.learning.examples import Example, contradictions
from synth.learning.hypothesis import Hypothesis
from synth.learning.selectors.selection import Selection
from synth.learning.task import Task
from synth.search.budget import Budget, Stopped
from synth.wording import cell_text, escaped

LISTED = 5
WHY_STOPPED = {
    Stopped.TIMEOUT: "the time ran out; a longer --timeout may help",
    Stopped.MEMORY: "it reached the memory cap; a larger --max-memory may help",
    Stopped.INTERRUPTED: "it was interrupted",
    Stopped.EXHAUSTED: "nothing was left to try",
}


def no_program(
    headline: str,
    task: Task,
    examples: Sequence[Example],
    search: Selection,
    nearest: Hypothesis | None,
    budget: Budget,
) -> NoProgramError:
    conflicts = contradictions(list(examples))
    lines = [headline]
    for group in conflicts[:LISTED]:
        outputs = " and ".join(f"line {e.line} has {cell_text(e.label)}" for e in group[:LISTED])
        lines.append(f"These contradict each other: for the same inputs, {outputs}.")
    lines += [*task.dsl.complaints(), _how_far(task, search, budget)]
    missed = sorted(nearest.missed(examples, task.settings.tolerance)) if nearest else []
    if nearest:
        lines.append(
            f"The nearest misses {len(missed):,} of {len(examples):,}: {escaped(nearest.text)}"
        )
        for example in islice(missed, LISTED):
            output = nearest.predict(example.row)
            gives = "fails" if output is None else f"gives {cell_text(output)}"
            lines.append(f"  line {example.line} has {cell_text(example.label)}, but it {gives}")
    details = {
        "stopped": search.stopped.value,
        "nearest": nearest and nearest.text,
        "missed_lines": [example.line for example in missed],
        "contradictions": [[example.line for example in group] for group in conflicts],
    }
    return NoProgramError("\n".join(lines), details)


def _how_far(task: Task, search: Selection, budget: Budget) -> str:
    if search.ruled_out_below > min(task.settings.limits.max_bits, NEVER - 1):
        return f"The search ruled out every program within the limits in {budget.elapsed:.1f} s."
    reach = f"ruled out every program under {search.ruled_out_below} bits"
    if not search.ruled_out_below:
        reach = "found no fit"
    why = WHY_STOPPED.get(search.stopped, "it stopped finding better ones")
    return f"The search {reach} in {budget.elapsed:.1f} s, and {why}."
