"""Learning one output of a user's table, which synth may have filled before."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from synth.errors import InputError, NoProgramError
from synth.learning.certification.certificate import Certificate
from synth.learning.diagnosis.cautions import cautions
from synth.learning.diagnosis.mix_ups import aside_warnings, likelier_target, unmeant_examples
from synth.learning.diagnosis.other_rows import other_rows
from synth.learning.doubt.support import Weakness
from synth.learning.examples import KEPT_LABELLED, Dataset, Example
from synth.learning.fills import Fills, Learn, rearranged, sort_fills
from synth.learning.learned import Learned
from synth.learning.result import Result
from synth.learning.settings import Sample, Settings
from synth.wording import counted, lines_text, name_text

_CORRECTED = "corrections are not a random sample. `synth audit` gives one"
_MAYBE_CORRECTED = (
    "a filled table's examples may be earlier corrections. If they are all a random sample, give "
    "--sample random"
)
_HOW_TO_SAY = (
    "Name the model that filled it with --filled-by; or clear the status of every cell that you "
    "corrected, and give --refill"
)


def runs_on(
    tables: Sequence[Dataset],
    learn: Learn,
    settings: Settings,
    warn: Callable[[str], None],
    filled_by: Sequence[Learned],
    *,
    refill: bool,
    has_target: bool,
) -> list["Run"]:
    """One for each output. A row with a corrected cell is an example of them all."""
    if filled_by and refill:
        raise InputError("give --filled-by or --refill, not both")
    if (filled_by or refill) and not any(table.marked for table in tables):
        option = "--refill" if refill else "--filled-by"
        raise InputError(f"{option} needs a column that --status wrote; {tables[0].name} has none")
    warnings = [] if has_target else list(likelier_target(tables[0]))
    for message in warnings:  # before the search, which may find nothing
        warn(message)
    by_target = {learned.target: learned for learned in filled_by}
    models = [by_target.get(table.target) for table in tables]
    if len(tables) == len(filled_by) == 1:  # the column may have been renamed
        models = list(filled_by)
    each = replace(settings, timeout=settings.timeout / len(tables))
    found = [
        sort_fills(table, learn, each, model, refill=refill)
        for table, model in zip(tables, models, strict=True)
    ]
    corrected = {line for fills in found for line in fills.corrections}
    return [
        Run(table, _confirming(corrected, table, fills), model, learn, warn, warnings)
        for table, fills, model in zip(tables, found, models, strict=True)
    ]


def _confirming(lines: set[int], table: Dataset, fills: Fills) -> Fills:
    if lines <= fills.corrections.keys():
        return fills
    beside = {cell.line: cell.label for cell in table.marked_cells() if cell.line in lines}
    untouched = max(fills.untouched - len(beside.keys() - fills.corrections.keys()), 0)
    return replace(fills, corrections=beside | fills.corrections, untouched=untouched)


class Run:
    """`dataset` is the table with its corrections as labels, and synth's own fills blank.

    Each warning goes to `warn` as it arises, and into the model's summary after those `given`.
    """

    def __init__(
        self,
        table: Dataset,
        fills: Fills,
        filled_by: Learned | None,
        learn: Learn,
        warn: Callable[[str], None],
        given: list[str],
    ) -> None:
        self.table, self.target, self.fills = table, table.target, fills
        self._filled_by, self._learn, self._warn, self._warnings = filled_by, learn, warn, given
        self.dataset = table.with_labels(self.fills.corrections)
        if filled_by:
            self.dataset = _with_examples_of(filled_by, self.dataset)
        if table.marked and all(label is None for _, _, label in self.dataset.records()):
            self.check_refillable()
            raise InputError(
                f"{table.name} has no examples: synth filled all of column {table.target!r}. "
                "Clear the status of the rows that you have checked"
            )

    def check_refillable(self) -> None:
        """Raises where filling could overwrite a correction."""
        if self.fills.undecided:
            raise InputError(f"{self._undecided()}. {_HOW_TO_SAY}")

    def search(self, examples: Dataset, settings: Settings) -> Result:
        """Learn from `dataset`, or from it with further answers."""
        try:
            return (self._search_filled if self.table.marked else self._learn)(examples, settings)
        except NoProgramError as error:
            if pattern := other_rows(examples):
                error.args = (f"{error}\nIt seems that {pattern}.",)
                error.details["other_rows"] = pattern.name
            raise

    def _search_filled(self, examples: Dataset, settings: Settings) -> Result:
        result = self._search_again(examples, settings)
        is_vouched_for = settings.sample is Sample.RANDOM and self.dataset is self.table
        if result.certificate.error_bound is None or is_vouched_for:
            return result
        reason = _MAYBE_CORRECTED if self.dataset is self.table else _CORRECTED
        return replace(
            result, certificate=Certificate(None, settings.epsilon, settings.delta, reason)
        )

    def _search_again(self, examples: Dataset, settings: Settings) -> Result:
        """Corrections are fitted exactly, unless the other examples are noisy."""
        replay = self.fills.replay
        if replay and examples is self.table and not self.fills.later_lines:
            return replay
        if settings.sample is None and replay:
            is_small = replay.survey.labelled + len(self.fills.corrections) <= KEPT_LABELLED
            exact = replace(settings, sample=Sample.TYPED)
            if is_small and replay.sample is Sample.TYPED:
                return self._learn(examples, exact)
            if is_small and not replay.misses:
                with suppress(NoProgramError):
                    return self._learn(examples, exact)
        return self._learn(examples, settings)

    def learned(self, result: Result, examples: Dataset, output_type: str) -> Learned:
        """The model, with the warnings and the account of a filled table among its figures."""
        learned = Learned.of(result, output_type)
        warnings = [
            *aside_warnings(self.table.asides()),
            *self._fill_warnings(result),
            *cautions(result),
            *unmeant_examples(result),
        ]
        if _is_far_fetched(learned) and (pattern := other_rows(examples, has_program=True)):
            learned = replace(learned, evidence=learned.evidence.discredited(Weakness.OTHER_ROWS))
            warnings.append(str(pattern))
        warnings = list(map(self._about_target, warnings))
        for message in warnings:
            self._warn(message)
        figures = learned.figures | {"warnings": self._warnings + warnings}
        if self.table.marked:
            figures["corrections"] = len(self.fills.corrections)
            figures["corrected_lines"] = sorted(self.fills.corrections)
            figures["earlier_fills"] = self.fills.untouched + self.fills.undecided
        return replace(learned, figures=figures)

    def account(self) -> str | None:
        """What was made of the cells that have a status, if the table was filled before."""
        if not self.table.marked:
            return None
        corrections = self.fills.corrections
        text = f"{counted(len(corrections), 'cell')} taken as corrected"
        text += f" ({lines_text(corrections)})" if corrections else ""
        others = self.fills.untouched + self.fills.undecided
        return self._about_target(f"{text}; {others:,} filled by synth, and not learned from")

    def _about_target(self, text: str) -> str:
        return f"{name_text(self.target)}: {text}" if self.table.is_one_of_several else text

    def _undecided(self) -> str:
        source = "the model given" if self._filled_by else "learning from its rows without a status"
        return (
            f"cannot tell corrections from synth's own fills in {self.table.name}: {source} does "
            f"not account for its {counted(self.fills.undecided, 'filled cell')}"
        )

    def _fill_warnings(self, result: Result) -> Iterator[str]:
        fills, model = self.fills, self._filled_by
        if fills.undecided:
            yield f"{self._undecided()}, so none is learned from. {_HOW_TO_SAY}"
        if fills.later_lines:
            yield (
                f"the table seems to have been filled before {lines_text(fills.later_lines)} had "
                "an example, so fills that go against it are not taken as corrections"
            )
        if model and not model.typed_examples:
            yield "the model keeps no examples, so only those in the table are learned from"
        if result.misses and fills.corrections:
            corrected = (Example(*c[:3]) for c in self.table.marked_cells())
            missed = result.hypothesis.missed(
                (e for e in corrected if e.line in fills.corrections), result.settings.tolerance
            )
            if missed:
                lines = lines_text([example.line for example in missed])
                yield f"the program does not give your correction on {lines}, which stays as typed"


def _is_far_fetched(learned: Learned) -> bool:
    """Whether the program may only be imitating something else: it misses or lists examples."""
    is_weak = any(branch.weakness for branch in learned.evidence.branches.values())
    has_branches = len(learned.evidence.branches) > 1 and bool(learned.typed_examples)
    return is_weak or has_branches or learned.figures["misses"] > 0


def _with_examples_of(model: Learned, dataset: Dataset) -> Dataset:
    """The model's typed examples come first, on line 0, unless the table has the same inputs."""
    examples = {
        rearranged(example.row, model.columns, dataset.columns): example.label
        for example in model.typed_examples
    }
    for _, row, label in dataset.records():
        if label is not None:
            examples.pop(row, None)
    records = [(0, row, label) for row, label in examples.items()]
    return replace(dataset, records=lambda: chain(records, dataset.records()))
