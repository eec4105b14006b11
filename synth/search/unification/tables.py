"""Lookup tables as terms, where a column's values really repeat."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from synth.language.grammar import Choice
from synth.language.program import Program
from synth.language.types import Value
from synth.operators.roles import Role
from synth.search.bitsets import members
from synth.search.literals import constant
from synth.search.unification.forms import columns
from synth.search.unification.pool import Pool

MOST_ENTRIES = 40
Entries = list[tuple[Value, Value]]


def add_tables(pool: Pool) -> Iterator[None]:
    """For each column, a table of all the rows, and one of the exceptions to the best formula."""
    for lookup in pool.problem.semantics.playing(pool.sort, Role.LOOKUP):
        formulas = (t for t in pool.terms.values() if pool.reads_row(t.source.program()))
        widest = max(formulas, key=lambda term: term.right.bit_count(), default=None)
        for column in columns(pool.problem, lookup.slots[0]):
            keys = pool.problem.values(column, pool.rows)
            for rows in (pool.labelled, pool.labelled & ~(widest.right if widest else 0)):
                if table := _table(pool, lookup, _entries(pool, keys, rows)):
                    pool.add_term(lookup(column, table))
            yield None


def _entries(pool: Pool, keys: Sequence[Value], rows: int) -> Entries:
    """Each key with its commonest output; nothing unless most keys recur."""
    outputs: dict[Value, Counter[Value]] = defaultdict(Counter)
    for row in members(rows):
        outputs[keys[row]][pool.problem.goal[row]] += 1
    votes = {key: counts.most_common(1)[0] for key, counts in outputs.items() if key is not None}
    entries = [(key, value) for key, (value, n) in votes.items() if n >= pool.prices.support]
    recurring = sum(keys.count(key) > 1 for key, _ in entries)
    return sorted(entries, key=str) if len(entries) <= min(2 * recurring, MOST_ENTRIES) else []


def _table(pool: Pool, lookup: Choice, entries: Entries) -> Program | None:
    semantics, table = pool.problem.semantics, None
    for entry in reversed(entries):
        entering = semantics.playing(lookup.slots[1], Role.TABLE)
        choices = [choice for choice in entering if len(choice.slots) == (3 if table else 2)]
        if not choices:
            return None
        slots = zip(choices[0].slots, entry, strict=False)
        literals = [constant(semantics, slot, value) for slot, value in slots]
        if None in literals:
            return None
        table = choices[0](*literals, table) if table else choices[0](*literals)
    return table
