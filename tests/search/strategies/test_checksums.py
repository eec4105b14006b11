from dataclasses import replace
from functools import reduce
from operator import xor
from random import Random

import pytest
from support import pose

from synth.language.printer import Printer
from synth.search import portfolio
from synth.search.budget import SECOND
from synth.search.strategies import checksums
from synth.search.strategies.checksums import polynomials


def bit_by_bit(data, size, polynomial, register, reflected):
    for byte in data:
        for bit in range(8) if reflected else range(7, -1, -1):
            feedback = (register >> size - 1 ^ byte >> bit) & 1
            register = (register << 1) % (1 << size) ^ polynomial * feedback
    return int(f"{register:0{size}b}"[::-1], 2) if reflected else register


def framed(function, size, count, seed=0):
    random = Random(seed)
    frames = [random.randbytes(random.randint(5, 20)) for _ in range(count)]
    return [(f.hex(" "), f"{function(f) % (1 << size):0{size // 4}x}") for f in frames]


def solved(columns, rows, *, noisy=False):
    problem = replace(
        pose("bitvector", columns, rows, noisy=noisy), strategies=checksums.STRATEGIES
    )
    portfolio.solve(problem, SECOND, polish=SECOND)
    return problem, problem.progress.best and Printer(problem.grammar).text(problem.progress.best)


@pytest.mark.parametrize(
    ("function", "size", "expected"),
    [
        (lambda f: -sum(f), 8, "-sum(bytes(f))"),
        (lambda f: sum(f[2:-1]) + 0x3B, 8, "sum(drop_last(drop(bytes(f), 2), 1)) + 0x3b"),
        (lambda f: reduce(xor, f, 0xA5), 8, "xor(bytes(f)) ^ 0xa5"),
        (lambda f: sum(f) % 128, 8, "low_bits(sum(bytes(f)), 7)"),
        (lambda f: bit_by_bit(f[1:], 8, 0x31, 0, True), 8, 'crc(drop(bytes(f), 1), "CRC-8/MAXIM")'),
    ],
)
def test_a_checksum_of_frames(function, size, expected):
    assert solved(["f"], framed(function, size, 6))[1] == expected


@pytest.mark.parametrize("reflected", [False, True])
@pytest.mark.parametrize("size", [8, 16, 32])
def test_any_crc_is_solved_and_holds_on_fresh_frames(size, reflected):
    random = Random(size)
    polynomial, initial, final = (random.getrandbits(size) for _ in range(3))

    def crc(frame):
        return bit_by_bit(frame, size, polynomial | 1, initial, reflected) ^ final

    problem, _ = solved(["f"], framed(crc, size, 6))
    fresh = framed(crc, size, 30, seed=1)
    values = problem.values(problem.progress.best, [row[:1] for row in fresh])
    assert list(values) == [int(label, 16) for _, label in fresh]


@pytest.mark.parametrize("function", [sum, lambda f: bit_by_bit(f, 16, 0x5935, 0x1234, False)])
def test_wrong_rows_are_survived(function):
    rows = framed(function, 16, 40)
    for wrong in (1, 8):
        rows[wrong] = (rows[wrong][0], "0abc")
    problem, _ = solved(["f"], rows, noisy=True)
    assert problem.misses(problem.progress.best) == [1, 8]


def test_random_labels_get_no_checksum():
    random = Random(7)
    assert solved(["f"], framed(lambda _: random.getrandbits(8), 8, 12))[1] is None


def test_byte_columns_with_one_left_out():
    random = Random(2)
    data = [random.randbytes(4) for _ in range(6)]
    rows = [[f"0x{b:02x}" for b in (*row, ~(sum(row) - row[1]) % 256)] for row in data]
    assert solved(list("abcd"), rows)[1] == "~sum(bytes(a) ++ bytes(c) ++ bytes(d))"


def test_packed_fields():
    random = Random(3)
    data = [random.randbytes(3) for _ in range(8)]
    rows = [[*map(str, row), f"#{row.hex()}"] for row in data]
    assert solved(list("rgb"), rows)[1] == "(word(r) << 16) | (word(g) << 8) | word(b)"
    rows = [[f"0x{x:08x}", f"0x{x >> 13 & 0x7F:02x}"] for x in map(random.getrandbits, [32] * 12)]
    assert solved(["x"], rows)[1] == "low_bits(x >> 13, 7)"


def test_divisors_agree_with_brute_force():
    for multiple in range(1, 1 << 10):
        expected = {d for d in range(17, 32, 2) if not polynomials.divide(multiple, d)[1]}
        assert set(polynomials.divisors(multiple, 4)) == expected
