"""Selecting from the search's stream, and deciding when to stop listening."""

from bisect import insort
from collections.abc import Sequence
from contextlib import closing
from itertools import chain

from synth.language.codes import TEXTS
from synth.language.grammar import NEVER
from synth.language.program import Program
from synth.language.types import read_number
from synth.learning import labels as label_costs
from synth.learning.doubt.evidence import gather
from synth.learning.doubt.paths import Tracer
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.ranking.penalty import Ranking
from synth.learning.selectors.objectives import Candidate, Fit, objective
from synth.learning.selectors.selection import Selection
from synth.learning.settings import Selector
from synth.learning.task import Task
from synth.operators.roles import Role
from synth.search.budget import SECOND, Budget, OutOfTimeError, Stopped
from synth.search.deadline import enforced
from synth.search.lanes import candidates
from synth.search.portfolio import within_limits
from synth.search.problem import Problem, is_few_typed_texts

# How long to look on for a better program, after finding one that…
AFTER_A_FIT = 0.15 * SECOND  # fits every row
AFTER_A_PLAIN_TEXT = 0.07 * SECOND  # fits a few typed texts, and has no branch
ENOUGH_TYPED, ENOUGH_BLANK = 3, 8  # rows: half as long, if these say little against the program
AFTER_A_LISTING = 1.0 * SECOND  # fits, but is no shorter than the labels themselves
AFTER_A_COINCIDENCE = 3.0 * SECOND  # fits, by a test that ignores a visible marker
AFTER_A_NEAR_FIT = 0.4 * SECOND  # explains most of a noisy sample
AFTER_A_ROUGH_RULE = 0.8 * SECOND  # explains a part of some classes, as on real tables
NEAR_FIT_MISSES = 0.15
# In a user's language nothing says whether misses are noise, or how short a fit should be.
CUSTOM_SHARE = 0.3  # of the timeout, in work: after a near fit, when no stage's limit applies
NOVEL_SHARE = 0.9  # the same where only the general methods serve: two lanes spend it sooner
LONGEST_TIMEOUT = 60  # seconds; a longer one does not lengthen that look
PER_SQUARED_NODE = 0.002 * SECOND  # after a fit that rests on tests, of which rows say little

RIVAL_BITS = 12  # how much longer than the best a program may be and still cast doubt on it
KEPT = 200


class AnytimeSelector:
    def __init__(
        self, task: Task, examples: Sequence[Example], selector: Selector, budget: Budget
    ) -> None:
        self.task, self.selector, self.budget = task, selector, budget
        self.examples = examples
        self.labels = [example.label for example in examples]
        self.classes = label_costs.class_names(self.labels)
        self.score = objective(selector, task, self.labels)
        self.problems = task.problems(examples, budget, noisy=selector is not Selector.AUTO)
        operators = (o for problem in self.problems for o in problem.semantics.operators.values())
        self._guards = [operator.guard for operator in operators if operator.guard]
        self.ranking = Ranking(examples, task.unlabelled)
        self.ranked: list[Candidate] = []
        self._second_opinion: Candidate | None = None
        self._seen: set[Hypothesis] = set()
        self._shortest_fit = NEVER
        self._started = budget.work
        self._settled_at = float("inf")
        self._is_final = False

    def select(self, work: float = float("inf"), seeds: Sequence[Hypothesis] = ()) -> Selection:
        """Search for at most `work`. The `seeds` are considered first, so they win ties."""
        known = [
            (problem, body)
            for seed in seeds
            for problem, domain in self.problems.items()
            if (body := domain.body(seed)) is not None
        ]
        stopped, self._is_final = Stopped.EXHAUSTED, work == float("inf")
        try:
            with enforced(self.budget), closing(candidates(list(self.problems))) as stream:
                for found in chain(known, stream):
                    if found:
                        self._consider(*found)
                    if self._shortest_fit < NEVER and self._is_proved():
                        stopped = Stopped.SHORTEST
                        break
                    if self.budget.work >= self._started + work or self._is_settled():
                        stopped = Stopped.SETTLED
                        break
        except OutOfTimeError:
            stopped = Stopped.TIMEOUT
        except KeyboardInterrupt:
            stopped = Stopped.INTERRUPTED
        except MemoryError:
            stopped = Stopped.MEMORY
        if stopped is Stopped.EXHAUSTED and self.budget.ran_out_of_memory:
            stopped = Stopped.MEMORY
        ruled_out_below = self._ruled_out_below()
        near = [
            d.hypothesis(a) for p, d in self.problems.items() if (a := p.progress.approximation)
        ]
        self.problems.clear()
        return Selection(
            self.ranked,
            stopped,
            ruled_out_below,
            second_opinion=self._second_opinion,
            approximation=next(iter(near), None),
        )

    def _is_settled(self) -> bool:
        if self.selector is Selector.MDL and self._settled_at == float("inf"):
            return any(problem.progress.is_measured for problem in self.problems)
        return self.budget.work >= self._settled_at and not any(
            p.progress.look_on for p in self.problems
        )

    def _ruled_out_below(self) -> int:
        """Nothing, once a call has been given up: a program with it might have fitted."""
        if any(guard.has_given_up for guard in self._guards):
            return 0
        proved = (
            p.progress.ruled_out_below + domain.wrapper_bits for p, domain in self.problems.items()
        )
        return min([self._shortest_fit, *proved])

    def _is_proved(self) -> bool:
        """With blank rows to fill, rivals are worth finding even after the shortest is known."""
        best = self.ranked[0].fit
        is_final = self.selector in (Selector.AUTO, Selector.ERM, Selector.MDL) and not best.misses
        return is_final and not self.task.unlabelled and self._ruled_out_below() >= best.bits

    def _consider(self, problem: Problem, body: Program) -> None:
        hypothesis = self.problems[problem].hypothesis(body)
        if hypothesis in self._seen:
            return
        self._seen.add(hypothesis)
        misses = len(problem.misses(body))
        fit = Fit.of(hypothesis, misses, self.classes)
        if not misses:
            self._shortest_fit = min(self._shortest_fit, fit.bits)
            if self.task.unlabelled or self.selector is Selector.AUTO:
                fit = fit._replace(penalty=self._penalty(hypothesis))
        problem.consider(body)
        candidate = Candidate(self.score(fit), fit, hypothesis)
        if body is problem.progress.second_opinion:
            self._second_opinion = candidate
        insort(self.ranked, candidate, key=lambda ranked: ranked.score)
        del self.ranked[KEPT:]
        if self.ranked[0] is candidate:
            self._lower_ceilings(candidate)
            self._settled_at = self.budget.work + self._patience(candidate)
            if not misses and self.selector is Selector.AUTO:
                for variant in self.ranking.habits.variants(hypothesis, body, problem.sort):
                    if problem.grammar.admits(variant, problem.limits, problem.sort):
                        self._consider(problem, variant)
        if negation := problem.progress.negations.get(body):
            for mirror in (other for other in self.problems if other.mirror_of is problem):
                if within_limits(mirror, negation):
                    self._consider(mirror, negation)

    def _penalty(self, hypothesis: Hypothesis) -> float:
        rows = self.task.unlabelled
        self.budget.spend(len(rows) * (8 + 0.6 * hypothesis.program.size))
        return self.ranking.penalty(hypothesis)

    def _lower_ceilings(self, best: Candidate) -> None:
        """Tell the strategies how long a program may be and still win, or be a close rival."""
        if self.selector is Selector.MDL:
            longest = best.score[0] + sum(map(TEXTS.bits, self.classes))
        elif best.fit.misses or self.selector is Selector.SRM:
            return
        else:
            longest = best.fit.charged_bits + best.fit.penalty
        for problem, domain in self.problems.items():
            ceiling = int(longest) + RIVAL_BITS - domain.wrapper_bits
            problem.progress.lower_ceiling(ceiling)

    def _shows_no_rule(self, best: Candidate) -> bool:
        """Whether its branches only sort typed examples. Short labels hide such a listing."""
        blank, hypothesis = self.task.unlabelled, best.hypothesis
        if self.selector is not Selector.AUTO or not (blank and Tracer(hypothesis).has_decisions):
            return False
        return gather(hypothesis, self.examples, blank, (), None).shows_no_rule

    def _patience(self, best: Candidate) -> float:
        """At least half the work that the best took to find: hard tasks earn a longer look."""
        rows, fit = len(self.labels), best.fit
        if not fit.misses:
            bits = fit.bits - fit.naming_bits + min(int(fit.penalty), 0)
            is_listing = label_costs.is_listing(self.labels, bits)
            patience = AFTER_A_LISTING if is_listing or self._shows_no_rule(best) else AFTER_A_FIT
            if patience == AFTER_A_FIT and self._is_plain_text(best.hypothesis):
                is_tried = rows >= ENOUGH_TYPED and len(self.task.unlabelled) >= ENOUGH_BLANK
                is_borne_out = is_tried and fit.penalty < RIVAL_BITS
                patience = AFTER_A_PLAIN_TEXT / (2 if is_borne_out else 1)
            if self.ranking.coincidences(best.hypothesis):
                patience = AFTER_A_COINCIDENCE
        elif self.selector is Selector.AUTO:
            return float("inf")
        elif fit.misses > NEAR_FIT_MISSES * rows:
            if not self._is_rough_rule(fit):
                return float("inf")
            patience = AFTER_A_ROUGH_RULE
        elif label_costs.compresses(self.labels, fit.rule_bits, fit.misses):
            patience = AFTER_A_NEAR_FIT
        else:
            patience = 3 * AFTER_A_NEAR_FIT
        if self.task.dsl.is_custom:
            patience = max(patience, self._custom_patience(best))
        return max(patience, (self.budget.work - self._started) / 2)

    def _is_plain_text(self, hypothesis: Hypothesis) -> bool:
        is_short = hypothesis.bits <= label_costs.SHORT_ANYWAY
        is_text = is_few_typed_texts(next(iter(self.problems))) and not self.classes
        return is_short and is_text and not Tracer(hypothesis).has_decisions

    def _is_rough_rule(self, fit: Fit) -> bool:
        """Several numbers are no classes here: a formula may yet explain all of them."""
        are_names = len(self.classes) == 2 or None in map(read_number, self.classes)
        compresses = label_costs.compresses(self.labels, fit.rule_bits, fit.misses)
        return are_names and compresses and not self.task.dsl.is_custom

    def _custom_patience(self, best: Candidate) -> float:
        whole = SECOND * min(self.task.settings.timeout, LONGEST_TIMEOUT)
        problem = next(iter(self.problems))
        if best.fit.misses:
            return whole * (NOVEL_SHARE if problem.is_novel else CUSTOM_SHARE) * self._is_final
        operators = problem.semantics.operators
        roles = (operators[node.production].roles for node in best.hypothesis.program.walk())
        rests_on_tests = self.classes or any(Role.CONDITIONAL in role for role in roles)
        return min(PER_SQUARED_NODE * best.fit.size**2, CUSTOM_SHARE * whole) * bool(rests_on_tests)
