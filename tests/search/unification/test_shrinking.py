import random

from support import pose

from synth.language.parser import Parser
from synth.search.unification.shrinking import Shrinker, shrink_best


def words(function, inputs, **options):
    rows = [(hex(x), hex(y), f"0x{function(x, y) & 0xFFFF:04x}") for x, y in inputs]
    return pose("bitvector", "xy", rows, **options)


def random_pairs(count):
    draw = random.Random(0)
    return [(draw.getrandbits(16), draw.getrandbits(16)) for _ in range(count)]


def test_needless_parts_go():
    problem = words(lambda x, y: (x & y) + x, random_pairs(20))
    problem.progress.best = Parser(problem.grammar).parse("(~(~x | ~y) + x) ^ (y ^ y)")
    shrunk = next(filter(None, shrink_best(problem)))
    assert not problem.misses(shrunk)
    assert shrunk.size <= 6


def test_a_part_that_only_one_row_needs_stays():
    inputs = [(x, 0) for x, _ in random_pairs(19)] + [(0x1234, 0x0F0F)]
    problem = words(lambda x, y: x * x + y, inputs)
    program = Parser(problem.grammar).parse("(x * x) + y")
    assert Shrinker(problem).shrink(program) == program


def test_a_part_that_only_a_blank_row_needs_stays():
    inputs = [(x, 0) for x, _ in random_pairs(3)]
    for blank, size in [((), 3), ([("0x1234", "0x0f0f")], 5)]:
        problem = words(lambda x, y: x * x, inputs, unlabelled=blank)
        assert Shrinker(problem).shrink(Parser(problem.grammar).parse("(x * x) + y")).size == size
