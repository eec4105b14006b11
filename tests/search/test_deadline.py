import sys

import pytest

from synth.search.budget import Budget, OutOfTimeError
from synth.search.deadline import enforced


def compute():
    for _ in range(10**9):
        pass


def drop_a_generator_that_ends_with(ending):
    def steps():
        try:
            yield
        finally:
            ending()

    next(steps())


def test_a_deadline_met_while_a_generator_closes_ends_the_search_quietly(monkeypatch):
    reported = []
    monkeypatch.setattr(sys, "unraisablehook", lambda event: reported.append(event.exc_type))
    hook = sys.unraisablehook

    def search():
        drop_a_generator_that_ends_with(lambda: 1 / 0)
        drop_a_generator_that_ends_with(compute)
        compute()

    with pytest.raises(OutOfTimeError), enforced(Budget(0.2)):
        search()
    assert reported == [ZeroDivisionError]
    assert sys.unraisablehook is hook
