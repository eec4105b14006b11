"""The two lanes' loops, and the process and pipe between them."""

import os
import signal
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from math import inf
from multiprocessing.connection import Connection, Pipe
from typing import NoReturn

from synth.operators.guard import rearm_after_fork
from synth.search.budget import SECOND, Budget, OutOfTimeError
from synth.search.deadline import enforced
from synth.search.lanes.news import Correspondent, News
from synth.search.portfolio import Found, Portfolio, Shares

EPOCH_WORK = 0.02 * SECOND  # of both lanes together, between pieces of news
SLACK = 4  # epochs that the side lane may be ahead or behind, so that neither often waits
POLL_SECONDS = 0.02


def in_two_lanes(portfolio: Portfolio, main: Shares, side: Shares) -> Iterator[Found]:
    """The rest of the search. Nothing, where the system has no process to spare."""
    budget, total = portfolio.problems[0].budget, sum(portfolio.shares.values())
    start, epoch = portfolio.time, EPOCH_WORK / total
    side_memory = int(budget.free_memory * sum(side.values()) / total)
    jobs, (near, far) = budget.jobs, Pipe()
    try:
        with warnings.catch_warnings(action="ignore"):  # of threads, whose locks no search takes
            child = os.fork()
    except OSError:
        return
    if not child:
        near.close()
        budget.lane, budget.jobs, budget.free_memory = 1, 1, side_memory
        portfolio.keep(side)
        _side_lane(portfolio, far)
    try:
        far.close()
        budget.jobs, budget.free_memory = max(jobs - 1, 1), budget.free_memory - side_memory
        portfolio.keep(main)
        yield from _main_lane(portfolio, near, start, epoch, takes_turns=jobs == 1)
    finally:
        os.kill(child, signal.SIGKILL)
        with suppress(ChildProcessError):  # the caller's program may ignore SIGCHLD
            os.waitpid(child, 0)
        near.close()
        budget.jobs = jobs
        budget.release(side_memory)


def _main_lane(
    portfolio: Portfolio, pipe: Connection, start: float, epoch: float, *, takes_turns: bool
) -> Iterator[Found]:
    """Each epoch it sends its news, and reads the answer to that of `2 * SLACK` epochs before."""
    own, inbox = Correspondent(portfolio), deque[News]()
    told = {problem: problem.progress.best for problem in portfolio.problems}
    for number in count(1):
        bests = {problem: problem.progress.best for problem in told}
        better = [(p, best) for p, best in bests.items() if best and best is not told[p]]
        told = bests
        with suppress(OSError):  # a lane that has died is noticed on reading
            pipe.send(own.write(start + (number + SLACK) * epoch, better))
        if takes_turns:
            inbox.append(_answer(pipe, own.budget))
        yield from portfolio.until(start + number * epoch)
        if number > 2 * SLACK:
            news = inbox.popleft() if takes_turns else _answer(pipe, own.budget)
            yield from own.read(news)
            yield None
            if news.time == inf:
                break
    yield from portfolio.until(inf)


def _answer(pipe: Connection, budget: Budget) -> News:
    """The side lane's next news. What ended that lane is raised here."""
    while not pipe.poll(POLL_SECONDS):
        budget.check_clock()
    try:
        answer: News | BaseException = pipe.recv()
    except (EOFError, OSError):  # the system kills a process when it is short of memory
        raise MemoryError from None
    if isinstance(answer, BaseException):
        raise answer
    return answer


def _side_lane(portfolio: Portfolio, pipe: Connection) -> NoReturn:
    """Answers each piece of news with an epoch's. It never returns into the caller's code."""
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main lane's to handle
        rearm_after_fork()
        own = Correspondent(portfolio)
        with enforced(own.budget):
            while True:
                news: News = pipe.recv()
                deque(own.read(news), maxlen=0)
                found = list(filter(None, portfolio.until(news.time)))
                pipe.send(own.write(portfolio.time, found))
    except (Exception, OutOfTimeError) as error:
        pipe.send(error)
    finally:
        os._exit(0)
