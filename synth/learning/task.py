"""One learning task, and the search problems that it poses: one for each domain and notation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from synth.language.grammar import Choice, Grammar, Limits
from synth.language.notation import Notation, infer_notations
from synth.language.program import Program
from synth.language.terminals import Columns
from synth.language.types import READERS, Row, Type, column_types, type_of
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.labels import REPEATS_OF_A_CLASS, miss_bits
from synth.learning.settings import Settings
from synth.operators.dsl import Dsl
from synth.operators.semantics import Semantics
from synth.search.budget import Budget
from synth.search.enumerator import Enumerator
from synth.search.problem import TYPED_ROWS, UNWRITABLE, Problem, Strategy
from synth.search.strategies import STRATEGIES
from synth.search.strategies.checksums import OF_RARE_DOMAINS
from synth.search.strategies.general import IN_ORDER

TYPE_PROBES = 200  # programs run to find the types that untyped operators return
UNLIKELY_SHARE = 0.25
RARE_BITS, RARE_SHARE = 10, 0.05
TRIALS_SHARE = 0.1  # of the timeout, for the trials of a user's operators, should they be slow
HANG_SHARE = 0.1  # of the timeout, for one call of such an operator


class Domain(NamedTuple):
    """The programs under one `domain` alternative, or all of a grammar that has none."""

    wrapper: Choice | None
    sort: str
    notation: Notation
    semantics: Semantics

    @property
    def wrapper_bits(self) -> int:
        return self.wrapper.bits if self.wrapper else 0

    @property
    def is_rare(self) -> bool:
        """So seldom the answer that only the strategies made for it are worth any work."""
        return self.wrapper_bits >= RARE_BITS

    def mirrors(self, other: "Domain") -> bool:
        """Whether the two differ only in which label is true."""
        return self[:2] == other[:2] and self.notation.type is other.notation.type is Type.BOOL

    def hypothesis(self, body: Program) -> Hypothesis:
        return Hypothesis(
            self.wrapper(body) if self.wrapper else body, self.notation, self.semantics
        )

    def body(self, hypothesis: Hypothesis) -> Program | None:
        """The inverse of `hypothesis`; None for one of another domain."""
        program = hypothesis.program
        if hypothesis.notation != self.notation:
            return None
        if self.wrapper is None:
            return program
        return program.children[0] if program.production == self.wrapper.production else None


@dataclass(frozen=True)
class Task:
    dsl: Dsl
    columns: tuple[str, ...]
    settings: Settings
    unlabelled: Sequence[Row] = ()

    @cached_property
    def grammar(self) -> Grammar:
        """No column types are declared, so the code cannot depend on the data."""
        return Grammar(self.dsl.syntax, Columns(self.columns))

    @cached_property
    def semantics(self) -> Semantics:
        for guard in filter(None, (operator.guard for operator in self.dsl.operators.values())):
            guard.record.patience = min(guard.record.patience, HANG_SHARE * self.settings.timeout)
        return Semantics(self.grammar, self.dsl.operators)

    def domains(self, examples: Sequence[Example]) -> list[Domain]:
        """Those whose values could be written as these labels."""
        rows, labels = [e.row for e in examples], [e.label for e in examples]
        wrappers = self.semantics.choices(self.grammar.start, "domain")
        tops: list[tuple[Choice | None, str]] = [(w, w.slots[0]) for w in wrappers]
        if len(wrappers) < len(self.grammar.sorts[self.grammar.start]):
            tops.append((None, self.grammar.start))
        return [
            Domain(wrapper, sort, notation, self.semantics_at(notation.word_width))
            for wrapper, sort in tops
            for kind in self._output_types(sort, rows[0])
            for notation in infer_notations(kind, rows, labels)
        ]

    def problems(
        self, examples: Sequence[Example], budget: Budget, *, noisy: bool
    ) -> dict[Problem, Domain]:
        rows, labels = [e.row for e in examples], [e.label for e in examples]
        max_size, max_bits = self.settings.limits
        price = miss_bits(labels) if noisy else None
        columns = [*zip(*rows[:TYPED_ROWS], *self.unlabelled, strict=True), labels[:TYPED_ROWS]]
        kinds = list(map(column_types, columns))
        has_classes = noisy and len(set(labels)) <= len(labels) / REPEATS_OF_A_CLASS
        problems: dict[Problem, Domain] = {}
        known: dict[Semantics, Semantics] = {}
        for domain in self.domains(examples):
            room = max_size and max_size - (domain.wrapper is not None)
            if domain.semantics not in known:
                known[domain.semantics] = studied(domain.semantics, rows, labels, budget)
            problem = Problem(
                known[domain.semantics],
                domain.sort,
                rows,
                tuple(self._goal(domain.notation, labels)),
                budget,
                self._strategies(domain, kinds),
                Limits(room, max_bits - domain.wrapper_bits),
                self.unlabelled,
                price,
                self.settings.tolerance if domain.notation.type is Type.NUMBER else None,
                is_custom=self.dsl.is_custom,
                share=self._share(domain, kinds, noisy=noisy, has_classes=has_classes),
                mirror_of=next((p for p, d in problems.items() if domain.mirrors(d)), None),
            )
            if room != 0 and (noisy or UNWRITABLE not in problem.goal):
                problems[problem] = domain
        return problems

    def _strategies(self, domain: Domain, kinds: Sequence[frozenset[Type]]) -> Sequence[Strategy]:
        if domain.is_rare and not self.dsl.is_custom:
            return (IN_ORDER, *OF_RARE_DOMAINS)
        return STRATEGIES if self._is_plausible(domain, kinds) else (IN_ORDER,)

    def _is_plausible(self, domain: Domain, kinds: Sequence[frozenset[Type]]) -> bool:
        """A domain of lists or of words is worth real work only if some column holds them."""
        terminals = (self.grammar.terminals.get(slot) for slot in self.grammar.below(domain.sort))
        needed = {t.type for t in terminals if t and t.is_column} & {Type.LIST, Type.WORD}
        return domain.wrapper is None or not needed or any(needed & kind for kind in kinds)

    def _share(
        self, domain: Domain, kinds: Sequence[frozenset[Type]], *, noisy: bool, has_classes: bool
    ) -> float:
        """Building text seldom explains a table that holds none, or labels that are classes."""
        if domain.is_rare and not self.dsl.is_custom:
            return RARE_SHARE
        builds_text = domain.wrapper and "concat" in domain.semantics.offered(domain.sort)
        has_text = frozenset([Type.TEXT]) in kinds
        if builds_text and noisy and not has_text and kinds[-1] == {Type.TEXT, Type.WORD}:
            return UNLIKELY_SHARE**2  # a log of words, whose search needs all that it can get
        return UNLIKELY_SHARE if builds_text and (has_classes or not has_text) else 1.0

    def _goal(self, notation: Notation, labels: Sequence[str]) -> Iterator[Any]:
        is_measured = self.settings.tolerance is not None and notation.type is Type.NUMBER
        values = map(READERS[Type.NUMBER] if is_measured else notation.read, labels)
        return (UNWRITABLE if value is None else value for value in values)

    def semantics_at(self, width: int) -> Semantics:
        if width == self.semantics.width:
            return self.semantics
        return Semantics(self.grammar, self.dsl.operators, width)

    def _output_types(self, sort: str, row: Row) -> list[Type]:
        if (kind := self.semantics.written_type(sort)) is not Type.ANY:
            return [kind]
        enumerator = Enumerator(self.grammar, self.settings.limits)
        programs = (p for b in enumerator.lengths.of(sort) for p in enumerator.with_bits(sort, b))
        values = (self.semantics.compile(program)(row) for program in islice(programs, TYPE_PROBES))
        kinds = Counter(type_of(value) for value in values if value is not None)
        written_as = {Type.INT: Type.NUMBER, Type.ANY: Type.TEXT}
        return list(dict.fromkeys(written_as.get(k, k) for k, _ in kinds.most_common())) or [
            Type.TEXT
        ]


def studied(
    semantics: Semantics, rows: Sequence[Row], labels: Sequence[str], budget: Budget
) -> Semantics:
    """With what trials on these rows find out about the user's operators, if there are any."""
    if not any(operator.guard for operator in semantics.operators.values()):
        return semantics
    from synth.operators.trials import study

    end = min(budget.elapsed + TRIALS_SHARE * budget.seconds, budget.seconds)

    def spend(work: int) -> None:
        budget.work += work
        if budget.elapsed > end:
            raise study.OverdueError

    return study.studied(semantics, rows, labels, spend)
