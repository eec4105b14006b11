"""Walks over the graph in which each rule points to those that it mentions."""

from collections.abc import Callable, Iterable, Mapping

from synth.errors import InputError

LONGEST_CHAIN = 200  # of rules that each mention the next: programs are walked by recursion


def reachable(start: str, successors: Callable[[str], Iterable[str]]) -> list[str]:
    """`start` and all that it leads to, once each, in breadth-first order."""
    reached, seen = [start], {start}
    for name in reached:
        for successor in successors(name):
            if successor not in seen:
                seen.add(successor)
                reached.append(successor)
    return reached


def check_chains(mentions: Mapping[str, Iterable[str]]) -> None:
    """Refuse a grammar in which a depth-first search finds a chain of over LONGEST_CHAIN rules."""
    lengths: dict[str, int] = {}

    def length(rule: str, above: int) -> int:
        if rule in mentions and rule not in lengths:
            lengths[rule] = 0  # what a rule that leads back to itself will find
            below = mentions[rule] if above <= LONGEST_CHAIN else ()
            lengths[rule] = 1 + max([length(other, above + 1) for other in below], default=0)
        return lengths.get(rule, 0)

    for rule in mentions:
        if length(rule, 0) > LONGEST_CHAIN:
            raise InputError(
                f"{rule} starts a chain of rules, each inside the last, that is over the limit of "
                f"{LONGEST_CHAIN}"
            )
