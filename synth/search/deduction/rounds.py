"""The strategy: deduce with more effort each round, on a few rows. A missed row joins them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log2

from synth.language.program import Program
from synth.language.types import Type
from synth.operators.roles import Role
from synth.search.deduction.components import BANK_WORK_PER_EFFORT, Components, Steps
from synth.search.deduction.deducer import Deducer, Question
from synth.search.deduction.pruned import Pruned, horizon
from synth.search.deduction.rules import RULES, undoing
from synth.search.probes import SAMPLED_LABELS, telling_count, with_misses
from synth.search.problem import UNWRITABLE, Problem

FIRST_EFFORT, MOST_EFFORT = 2.0, 1 << 16
GROWTH, PRUNED_GROWTH = 1.7, 2
FIRST_PROBES, LAMBDA_PROBES, MOST_PROBES = 6, 12, 64
PROBED_BITS = 40
RICH_PROBES, RICH_LABEL, MANY_LABELS = 4, 14, 90  # so few do, of labels so long or so many
ALL_ROWS = 20  # of a SyGuS file: so few are all probes from the start
LONGEST_PROBE = 400  # characters in a row; longer rows are probed only where there are few others
FEWEST_MISSED = 4  # probes on which the nearest program is wrong, so that it can be mended
REDRAWN_BELOW = 12  # effort: under noise each early round has new probes, as any may be mislabelled
PACE = 25_000  # of work: within a round, the rules get twice this far ahead at least
CHEAP_BANK = 60_000  # of work: a dearer one is kept

# On few rows a long fit found with little effort is often a coincidence, so each round has a limit.
FEW_ROWS, BITS_PER_DOUBLING, FIRST_LIMIT, LITERAL_BITS = 30, 10, 30, 16
# These can fit a few rows by chance, so a fit with them is searched past.
PATCHWORK = frozenset(
    (Role.CONDITIONAL, Role.CONCATENATION, Role.SINGLETON, Role.PREPEND, Role.CONNECTIVE)
)
DOUBTED_EFFORT, DOUBTED_SHARE = 16, 0.6


def deduce(problem: Problem) -> Iterator[Program | None]:
    usable = [row for row, want in enumerate(problem.goal) if want not in (None, UNWRITABLE)]
    usable.sort(key=lambda row: len(str(problem.rows[row])) > LONGEST_PROBE)
    prober, effort = Prober(problem), FIRST_EFFORT
    probes = _first_probes(problem, usable, prober.has_lambdas)
    leads = prober.has_lambdas and (problem.is_novel or problem.type is not Type.TEXT)
    try:
        while 0 < len(probes) <= MOST_PROBES and effort <= MOST_EFFORT and problem.progress.is_open:
            problem.progress.look_on = leads and _is_doubtful(problem, effort)
            fit = None
            for program in prober.fits(probes, effort):
                fit = program or fit
                yield program
            missed = (
                [r for r in problem.misses(fit) if r in usable and r not in probes] if fit else []
            )
            if missed:
                probes = [*probes, *dict.fromkeys((missed[0], missed[len(missed) // 2]))]
                effort = max(effort / GROWTH, FIRST_EFFORT)
                continue
            if prober.is_complete:
                return
            is_early = effort < REDRAWN_BELOW and prober.bank_work < CHEAP_BANK
            if problem.noisy and is_early and len(usable) >= 2 * len(probes):
                usable = usable[len(probes) :] + usable[: len(probes)]
                probes = usable[: len(probes)]
            elif problem.is_custom and problem.progress.best:
                probes = with_misses(problem, probes, problem.progress.best, FEWEST_MISSED)
            effort *= PRUNED_GROWTH if prober.has_lambdas else GROWTH
    finally:
        problem.progress.look_on = False
        prober.release()


class Prober:
    """Keeps one deducer for as long as the probe rows stay the same."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.is_complete = problem, False
        self.has_lambdas = has_lambdas(problem)
        self.bank_work = 0
        self._probes: Sequence[int] = ()
        self._deducer: Deducer | None = None

    def fits(self, probes: Sequence[int], effort: float) -> Iterator[Program | None]:
        """One round: ever shorter programs that fit the probes."""
        problem = self.problem
        if not self._deducer or probes != self._probes:
            self.release()
            self._probes, self._deducer = probes, Deducer(components_on(problem, probes), RULES)
        deducer, components = self._deducer, self._deducer.components
        bound = self._bound(effort)
        yield from components.grow(effort, bound)
        self._promote(components)
        spent, matched, started = 0, 0, problem.budget.work
        deducer.begin_round()
        wanted = dict(enumerate(components.problem.goal))
        question = Question(deducer, components, problem.sort, wanted, effort, bound)
        is_paced = problem.is_custom and not self.has_lambdas
        for _ in deducer.work_on(question):
            question.bound = min(question.bound, problem.progress.ceiling + 1)
            spent += problem.budget.work - started
            yield question.best.program if question.best else None
            if is_paced and not question.best and spent > 2 * max(matched, self.bank_work, PACE):
                yield from self._from_both_ends(question, spent - matched)
                matched = spent
            started = problem.budget.work
        self.is_complete = question.bound <= question.index.complete_below
        if is_paced and not question.best:
            yield from self._from_both_ends(question, spent - matched)
            self.bank_work = spent
        if question.best:
            yield question.best.program

    def release(self) -> None:
        if self._deducer:
            self._deducer.components.release()

    def _from_both_ends(self, question: Question, work: float) -> Steps:
        """Rules for a user's operators cost what they will. The bank and `Backward` keep pace."""
        yield from question.components.grow(work / BANK_WORK_PER_EFFORT, question.bound)
        self._promote(question.components)
        whole = replace(question, effort=work / undoing.WORK_PER_EFFORT)
        whole.take(next(whole.known(), None))
        largest = max((want for want in self.problem.goal if type(want) is int), default=None)
        for search in undoing.searches(whole, largest):
            yield from search.run()
        question.take(whole.best)

    def _promote(self, components: Components) -> None:
        progress = self.problem.progress
        if self.problem.is_novel and progress.best:
            components.promote(
                [*progress.near_misses[:1], progress.best, *progress.near_misses[1:]]
            )

    def _bound(self, effort: float) -> int:
        problem = self.problem
        bound = problem.progress.ceiling + 1
        if problem.progress.best and _has_fit(problem):
            bound = min(bound, problem.bits(problem.progress.best))
        if self.has_lambdas and len(problem.rows) < FEW_ROWS:
            bound = min(bound, _limit(effort) + _literal_bits(problem) + 1)
        return bound


def has_lambdas(problem: Problem) -> bool:
    sorts = (problem.grammar.sorts.get(slot, ()) for slot in problem.grammar.below(problem.sort))
    return any(problem.semantics.operators[c.production].lambdas for sort in sorts for c in sort)


def components_on(problem: Problem, probes: Sequence[int]) -> Components:
    probed = problem if list(probes) == list(range(len(problem.rows))) else problem.narrowed(probes)
    return (Pruned if has_lambdas(problem) else Components)(probed, probed.rows)


def _first_probes(problem: Problem, usable: list[int], has_lambdas: bool) -> list[int]:
    if has_lambdas:
        return usable[:LAMBDA_PROBES]
    if problem.is_custom:
        count = telling_count(problem, PROBED_BITS, FIRST_PROBES, ALL_ROWS)
        labels = [problem.goal[row] for row in usable[:SAMPLED_LABELS]]
        are_rich = len(repr(labels)) >= RICH_LABEL * len(labels) or len({*labels}) > MANY_LABELS
        return usable[: RICH_PROBES if are_rich and count <= 2 * RICH_PROBES else count]
    return (
        usable if len(usable) <= ALL_ROWS else usable[:: len(usable) // FIRST_PROBES][:FIRST_PROBES]
    )


def _has_fit(problem: Problem) -> bool:
    return problem.progress.best is not None and not problem.misses(problem.progress.best)


def _limit(effort: float) -> int:
    return FIRST_LIMIT + round(BITS_PER_DOUBLING * log2(effort))


def _literal_bits(problem: Problem) -> int:
    """For the items that most outputs hold: they are probably literals."""
    outputs = [output for output in problem.goal[:LAMBDA_PROBES] if type(output) is tuple]
    typical = sorted(outputs, key=len)[len(outputs) // 2] if outputs else ()
    held = (sum(item in output for output in outputs) for item in typical)
    return LITERAL_BITS * sum(4 * count > 3 * len(outputs) for count in held)


def _is_doubtful(problem: Problem, effort: float) -> bool:
    """Whether a round with this effort may well replace the best fit with a truer one."""
    best = problem.progress.best
    if problem.noisy or effort > DOUBTED_EFFORT:
        return False
    if best is None or problem.misses(best):
        return problem.progress.ceiling > 2 * horizon(2 * effort)  # another domain's fit is long
    operators = (problem.semantics.operators[node.production] for node in best.walk())
    is_weak = (
        any(PATCHWORK.intersection(o.roles) for o in operators)
        or type(problem.goal[0]) is not tuple
    )
    return is_weak and problem.bits(best) - _literal_bits(problem) > DOUBTED_SHARE * _limit(effort)
