"""A long search goes on in two lanes, each a process with some of the portfolio's strategies.

The lanes are bulk-synchronous with a fixed staleness: they trade news after set amounts of work,
never by the clock. So the result is the same whether they run side by side or, with one job, in
turn. The side lane is forked, since no pool of workers could take over a strategy in mid-search.
"""

import sys
import threading
from collections.abc import Container, Generator, Sequence
from math import inf

from synth.search.budget import SECOND
from synth.search.portfolio import Found, Portfolio, Shares
from synth.search.problem import Problem

ALONE_WORK = 0.5 * SECOND  # a shorter search does not pay for a fork
NOVEL_SHARE = 0.1  # of that, in a user's language, whose calls may take far longer than they count
SLICE_WORK = 0.05 * SECOND  # between looks at whether to split
LEAST_SIDE = 0.2  # of the shares; a lighter lane is not worth a process
LEAST_COPY = 0.05  # of the shares, for a second copy of a randomised run


def candidates(problems: Sequence[Problem]) -> Generator[Found, None, None]:
    """As `portfolio.candidates`. Close the stream, to end the side lane's process."""
    portfolio = Portfolio(problems)
    alone_until = ALONE_WORK * (NOVEL_SHARE if any(p.is_novel for p in problems) else 1)
    alone_until += sum(problem.budget.work for problem in problems[:1])
    while portfolio.time < inf:
        yield from portfolio.until(portfolio.time + SLICE_WORK / _total(portfolio.shares))
        is_long = problems[0].budget.work >= alone_until
        if is_long and _can_fork() and (lanes := divided(portfolio.shares, portfolio.randomised)):
            from synth.search.lanes.running import in_two_lanes

            yield from in_two_lanes(portfolio, *lanes)


def divided(shares: Shares, randomised: Container[int]) -> tuple[Shares, Shares] | None:
    """The main lane's shares and the side lane's, by the longest-processing-time rule.

    A randomised run may go on in both, to even them out. None where one lane would be too light.
    """
    lanes: list[Shares] = [{}, {}]
    for number in sorted(shares, key=lambda number: (-shares[number], number)):
        lanes[0][number] = shares[number]
        lanes.sort(key=_total)
    side, main = lanes
    excess = (_total(main) - _total(side)) / 2
    both = next((n for n in main if n in randomised and 0 < excess < main[n]), None)
    if both is not None and excess > LEAST_COPY * _total(shares):
        main[both], side[both] = main[both] - excess, excess
    return (main, side) if side and _total(side) >= LEAST_SIDE * _total(shares) else None


def _total(shares: Shares) -> float:
    return sum(shares.values())


def _can_fork() -> bool:
    """A fork is unsafe on macOS, and from a thread, which may be one of a busy server's."""
    return sys.platform == "linux" and threading.current_thread() is threading.main_thread()
