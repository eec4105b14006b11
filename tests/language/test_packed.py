"""Packed columns must give what lists of strings do."""

import csv
import pickle
import random

import pytest

from synth.language import packed
from synth.operators.semantics import attempt

_packed = pytest.importorskip("synth.language._packed")

ALPHABETS = ["ab -", "ab -é\0", "ab -日", "a -😀\ud800"]  # Python holds each in another way


def texts(r, alphabet, count=40):
    return ["".join(r.choices(alphabet, k=r.randint(0, 11))) for _ in range(count)]


@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_it_is_a_sequence_of_its_cells(alphabet):
    cells = [*texts(random.Random(1), alphabet), None]
    column = packed.pack(cells)
    assert [column[n] for n in range(-41, 41)] == cells * 2
    assert list(column[30:2:-3]) == cells[30:2:-3]
    assert list(column.at([40, 3, 3])) == [None, cells[3], cells[3]]
    assert pickle.loads(pickle.dumps(column)) == list(column) == cells
    assert (column.shortest, column.longest) == (-1, 11)
    assert column.beyond_ascii() == [n for n, c in enumerate(cells) if c and not c.isascii()]
    assert packed.pack(["a", 1]) is None
    for place in (-1, 41):
        with pytest.raises(IndexError):
            column.at([place])


@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_cuts(alphabet):
    cells = [*texts(random.Random(2), alphabet), None]
    column = packed.pack(cells)

    def each(cut):
        return [attempt(cut, cell) for cell in cells]

    for nth in range(-4, 4):
        assert list(column.field("-", nth)) == each(lambda c, n=nth: c.split("-")[n])
        assert list(column.sliced(slice(nth, -2))) == each(lambda c, n=nth: c[n:-2])
        marks = each(lambda c, n=nth: [at for at in range(len(c)) if c[at] == "-"][n])
        pairs = list(zip(cells, marks, strict=True))
        assert list(column.beside("-", nth, False)) == [m if m is None else c[:m] for c, m in pairs]
        after = [m if m is None else c[m + 1 :] for c, m in pairs]
        assert list(column.beside("-", nth, True)) == after


def test_weaving_and_comparing(either_columns):
    r = random.Random(3)
    for left, right in ((texts(r, a), texts(r, b)) for a in ALPHABETS for b in ALPHABETS):
        joined = [f"{a}, {b}" for a, b in zip(left, right, strict=True)]
        assert list(packed.woven([left, ", ", right], 40)) == joined
        assert packed.woven_text([left, ", ", right], 40) == "".join(joined)
        assert packed.initials(left) == "".join(cell[:1] for cell in left)
        mixed = [r.choice([a, b, None]) for a, b in zip(left, right, strict=True)]
        assert packed.differing(left, mixed) == [n for n in range(40) if left[n] != mixed[n]]


def test_a_digest_depends_on_the_cells_alone():
    cells = texts(random.Random(4), "abé\0")
    whole = packed.pack(cells).digest(0)
    among_wide_ones = packed.pack(["😀", *cells[7:]])[1:]
    assert among_wide_ones.digest(packed.pack(cells[:7]).digest(0)) == whole
    changes = [["ab", "c"], ["a", "bc"], ["c", "ab"], ["ab", "c", ""], ["ab\0", "c"], ["aŢ", "c"]]
    assert len({packed.pack(some).digest(0) for some in changes}) == len(changes)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_grid_is_what_the_csv_module_reads(end):
    r, split = random.Random(5), 0
    cells = [
        "",
        "x",
        "é日",
        '"a,b"',
        '""',
        'x"y',
        " ",
        '"a""b"',
        '"a"b',
        '"',
        '"\n"',
        "\r",
        "long one",
    ]
    weights = [4] * 7 + [1] * 6
    for _ in range(3000):
        lines = [",".join(r.choices(cells, weights, k=r.choice([2] * 9 + [1, 3]))) for _ in "ab"]
        if grid := packed.split_grid(end.join(lines) + end, ",", 2, 5):
            rows = list(csv.reader(lines, strict=True))
            assert list(map(list, zip(*grid[:2], strict=True))) == rows
            assert list(grid[2]) == lines
            assert all(any(row) and "long one" not in row for row in rows)
            split += 1
    assert split > 500
