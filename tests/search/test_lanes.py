"""A long search in two processes: it finds what one would, whatever the number of jobs."""

import os
import signal
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count, islice

import pytest
from support import pose
from tasks import languages

from synth.operators.guard import AbandonedError
from synth.operators.user import read_functions
from synth.search import lanes
from synth.search.budget import SECOND, Budget, OutOfTimeError
from synth.search.enumerator import Enumerator
from synth.search.problem import Strategy

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has two lanes")
MAIN = os.getpid()


@pytest.fixture(autouse=True)
def early_split(monkeypatch):
    monkeypatch.setattr(lanes, "ALONE_WORK", 0.02 * SECOND)


class Scripted(Strategy):
    """Its path is the generator function itself."""

    def start(self, problem):
        return self.path(problem)


def idling(problem, turns=None):
    for _ in islice(count(), turns):
        problem.budget.spend(1000)
        yield None


def beside(act, *, jobs=2, seconds=60, **options):
    """A problem with two idle strategies, of which the side lane's then does this."""

    def side(problem):
        yield from idling(problem, 200)
        assert os.getpid() != MAIN
        yield from act(problem)

    problem = pose(options.pop("grammar", "arithmetic"), ["x"], [("1", "2"), ("3", "4")], **options)
    main = Scripted(lambda problem: idling(problem, 2000), lambda _: 1, 1.5)
    strategies = [main, Scripted(side, lambda _: 1)]
    return replace(problem, strategies=strategies, budget=Budget(seconds, jobs=jobs))


def finds(problem):
    with closing(lanes.candidates([problem])) as stream:
        return [found[1] for found in stream if found]


@pytest.fixture
def forked(monkeypatch):
    children, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: children.append(fork()) or children[-1])
    return children


@pytest.mark.parametrize("task", ["robot-bounce", "tariff-bands"])
def test_one_job_and_two_give_the_same_programs_after_the_same_work(task, forked):
    files, rows = languages.files(task), languages.draw_rows(task, 60)
    cells, operators = [tuple(row.values()) for row in rows], read_functions(files["operators"])

    def course(jobs):
        problem = pose(files["grammar"], list(rows[0])[:-1], cells, operators=operators, noisy=True)
        problem.budget.jobs, steps = jobs, []
        with closing(lanes.candidates([problem])) as stream:
            for found in stream:
                steps += [(found[1], problem.budget.work)] if found else []
                if problem.budget.work > 0.3 * SECOND:
                    break
        return steps, problem.budget.work

    assert course(1) == course(2)
    assert len(forked) == 2


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_side_lanes_programs_arrive_before_what_it_has_ruled_out(jobs):
    def act(problem):
        problem.progress.approximation = problem.grammar.shortest(problem.sort)
        yield problem.progress.approximation
        problem.progress.rule_out_below(30)

    problem = beside(act, jobs=jobs)
    with closing(lanes.candidates([problem])) as stream:
        known = [(found[1], problem.progress.ruled_out_below) for found in stream if found]
    assert known == [(problem.grammar.shortest(problem.sort), 0)]
    assert problem.progress.best == problem.progress.approximation == known[0][0]
    assert problem.progress.ruled_out_below == 30
    assert problem.budget.work // 100_000 == 22  # that of both lanes


def test_the_side_lane_hears_of_a_lower_ceiling():
    def act(problem):
        enumerator = Enumerator(problem.grammar, problem.limits)
        yield next(enumerator.with_bits(problem.sort, problem.progress.ceiling))

    problem = beside(act)
    with closing(lanes.candidates([problem])) as stream:
        for found in stream:
            if problem.budget.work > 0.1 * SECOND:
                problem.progress.lower_ceiling(20)
            if found:
                break
    assert problem.bits(found[1]) == 20


def test_an_operator_that_hangs_in_the_side_lane_is_given_up_and_named(tmp_path):
    def stall(x):
        while x == 777:
            time.sleep(0.001)
        return x

    def act(problem):
        with suppress(AbandonedError, TimeoutError):
            guard.call(777)
        yield None

    grammar = tmp_path / "g.lark"
    grammar.write_text('start: "stall(" start ")" -> stall | COLUMN\nCOLUMN: /[a-z]/\n')
    problem = beside(act, grammar=grammar, operators={"stall": stall})
    (guard,) = (o.guard for o in problem.semantics.operators.values() if o.guard)
    guard.record.patience = 0.05
    finds(problem)
    assert guard.has_given_up
    assert "stall(777)" in guard.record.complaint


def fault(problem):
    raise RuntimeError("in the side lane")


@pytest.mark.parametrize(
    ("act", "error"),
    [
        (fault, RuntimeError),
        (lambda problem: os.kill(os.getpid(), signal.SIGKILL), MemoryError),
        (lambda problem: time.sleep(600), OutOfTimeError),
    ],
)
def test_what_ends_the_side_lane_ends_the_search_and_leaves_no_process(act, error, forked):
    with pytest.raises(error):
        finds(beside(act, seconds=1 if error is OutOfTimeError else 60))
    with pytest.raises(ProcessLookupError):
        os.kill(*forked, 0)


def test_lanes_are_even_where_they_can_be():
    assert lanes.divided({0: 4, 1: 3, 2: 1, 3: 0.5}, ()) == ({1: 3, 2: 1, 3: 0.5}, {0: 4})
    assert lanes.divided({0: 10, 1: 2}, {0}) == ({0: 6}, {0: 4, 1: 2})
    assert lanes.divided({0: 10, 1: 2}, ()) is None
    assert lanes.divided({}, ()) is None
