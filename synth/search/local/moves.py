"""Small random changes to a program, after STOKE: replace, wrap, hoist, copy, swap, relabel."""

from collections.abc import Callable, Sequence
from math import exp
from random import Random

from synth.language.grammar import Choice
from synth.language.program import Node, Program
from synth.search.bank import Entry
from synth.search.deduction.components import Components
from synth.search.local.evaluation import Site

NEAR, FAR = 2.5, 7.0  # logarithms of how far down the components a random one may lie
FIRST_FEW = 4
PROMOTED_SWEEPS = 0.15
SWEPT = 48  # components that are tried at once in one hole


class Moves:
    def __init__(self, components: Components, random: Random) -> None:
        self.components, self.grammar = components, components.grammar
        self.operators, self.random = components.semantics.operators, random.random
        self.choices = {
            sort: [o.choice for o in offered] for sort, offered in components.operations.items()
        }
        weights: dict[Callable[[Site, Sequence[Site]], Node], int] = {
            self._replaced: 6,
            self._wrapped: 7,
            self._relabelled: 3,
            self._hoisted: 2,
            self._copied: 1,
            self._reordered: 1,
        }
        self._kinds = [kind for kind, weight in weights.items() for _ in range(weight)]
        self._wrappers: dict[tuple[str, object], list[tuple[Choice, int]]] = {}

    def sweep(self, sites: Sequence[Site]) -> tuple[Site, Sequence[Entry]]:
        """A hole, and a run of components for it. It is a site, or beside one in a new node."""
        site = sites[int(self.random() * len(sites))]
        while site.parent and site.parent.is_inside:
            site = site.parent
        may_wrap = type(site.node) is Program and not site.is_inside and self.random() < 0.65
        if may_wrap and (wrapped := self._wrapped(site, sites)):
            holes = site._replace(node=wrapped).children(self.components.semantics)
            site = next((hole for hole in holes if hole.node is not site.node), site)
        entries = self._entries(site.slot, site.is_inside)
        if not site.is_inside and self.random() < PROMOTED_SWEEPS:
            entries = self.components.indexes[site.slot].promoted or entries
        runs = min(len(entries), FIRST_FEW * exp(FAR)) / SWEPT + 1
        start = SWEPT * (int(runs ** self.random() ** 1.5) - 1)
        return site, entries[start : start + SWEPT]

    def propose(self, sites: Sequence[Site]) -> tuple[Site, Node]:
        """A site, and what to put there; None for that, if the move does not apply."""
        site = sites[int(self.random() * len(sites))]
        if type(site.node) is not Program:
            return site, self._any(site.slot, site.is_inside, NEAR)
        node = self._kinds[int(self.random() * len(self._kinds))](site, sites)
        return site, node if self._fits(node, site.slot) else None

    def _fits(self, node: Node, slot: str) -> bool:
        return (
            type(node) is Program
            and slot in self.choices
            and self.grammar.offers(slot, node.production)
        )

    def _entries(self, slot: str, is_inside: bool) -> list[Entry]:
        return self.components.bodies(slot) if is_inside else self.components.indexes[slot].entries

    def _any(self, slot: str, is_inside: bool, reach: float) -> Node:
        """A random component. Its rank is log-uniform, so short ones are likelier."""
        entries, promoted = self._entries(slot, is_inside), self.components.indexes[slot].promoted
        if promoted and not is_inside and self.random() < 0.1:
            entries, reach = promoted, FAR
        if not entries:
            return self.grammar.shortest(slot)
        most = min(len(entries), FIRST_FEW * (1 + exp(self.random() * reach)))
        return entries[int(self.random() * most)].program

    def _filled(self, choice: Choice, site: Site, given: Sequence[Node], reach: float) -> Program:
        lambdas = self.operators[choice.production].lambdas
        slots = enumerate(zip(choice.slots, given, strict=True))
        children = [
            self._any(s, site.is_inside or p in lambdas, reach) if n is None else n
            for p, (s, n) in slots
        ]
        return choice(*children)

    def _replaced(self, site: Site, _: Sequence[Site]) -> Node:
        return self._any(site.slot, site.is_inside, NEAR if self.random() < 0.6 else FAR)

    def _wrapped(self, site: Site, sites: Sequence[Site]) -> Node:
        key = site.slot, site.node.production
        if key not in self._wrappers:
            self._wrappers[key] = [
                (choice, position)
                for choice in self.choices[site.slot]
                for position, slot in enumerate(choice.slots)
                if self._fits(site.node, slot)
                and position not in self.operators[choice.production].lambdas
            ]
        if not (wrappers := self._wrappers[key]):
            return None
        choice, position = wrappers[int(self.random() * len(wrappers))]
        twin = sites[int(self.random() * len(sites))].node if self.random() < 0.15 else None
        given = [twin if self._fits(twin, slot) else None for slot in choice.slots]
        given[position] = site.node
        return self._filled(choice, site, given, NEAR if self.random() < 0.7 else FAR - 1)

    def _relabelled(self, site: Site, _: Sequence[Site]) -> Node:
        """Another operator, on as many of the same children as it can take."""
        choices = self.choices[site.slot]
        choice, spare = choices[int(self.random() * len(choices))], list(site.node.children)
        given = []
        for slot in choice.slots:
            given.append(next((child for child in spare if self._fits(child, slot)), None))
            spare = [child for child in spare if child is not given[-1]]
        return self._filled(choice, site, given, NEAR)

    def _hoisted(self, site: Site, _: Sequence[Site]) -> Node:
        children = site.node.children
        return children[int(self.random() * len(children))] if children else None

    def _copied(self, _: Site, sites: Sequence[Site]) -> Node:
        return sites[int(self.random() * len(sites))].node

    def _reordered(self, site: Site, _: Sequence[Site]) -> Node:
        """Two children change places, or the node changes places with one."""
        node, count = site.node, len(site.node.children)
        if not count:
            return None
        one, other = int(self.random() * count), int(self.random() * count)
        slots, child = self.grammar.choice(site.slot, node.production).slots, node.children[one]
        if (
            one != other
            and self._fits(child, slots[other])
            and self._fits(node.children[other], slots[one])
        ):
            return node.with_child(one, node.children[other]).with_child(other, child)
        if type(child) is not Program or not child.children:
            return None
        inner = int(self.random() * len(child.children))
        below = self.grammar.sort_of(child.production.slots[inner])
        if self._fits(child.children[inner], slots[one]) and self._fits(node, below):
            return child.with_child(inner, node.with_child(one, child.children[inner]))
        return None
