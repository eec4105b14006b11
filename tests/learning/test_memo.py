from synth.learning import memo


def computed_rows(rows):
    computed = []
    answers = memo.remembering(lambda fresh: list(map(computed.append, fresh)))
    assert [answers([row]) for row in rows] == [[None]] * len(rows)
    return computed


def test_a_repeated_row_is_computed_once_even_if_it_fails():
    assert computed_rows([("a",), ("b",), ("a",)]) == [("a",), ("b",)]


def test_a_batch_keeps_its_order():
    answers = memo.remembering(lambda rows: [cell.upper() for (cell,) in rows])
    answers([("b",)])
    assert answers([("a",), ("b",), ("a",), ("c",)]) == ["A", "B", "A", "C"]


def test_only_the_first_rows_are_kept(monkeypatch):
    monkeypatch.setattr(memo, "MOST_ROWS", 1)
    assert computed_rows([("a",), ("b",), ("b",), ("a",)]) == [("a",), ("b",), ("b",)]


def test_a_long_row_is_not_kept():
    longest = ("x" * memo.LONGEST_ROW,)
    assert len(computed_rows([longest] * 2)) == 1
    assert len(computed_rows([(*longest, "x")] * 2)) == 2


def test_rows_that_seldom_repeat_are_not_looked_up(monkeypatch):
    monkeypatch.setattr(memo, "MOST_ROWS", 200)
    computed = []
    answers = memo.remembering(lambda fresh: list(map(computed.append, fresh)))
    for start in (0, 200, 0):
        answers([(str(n),) for n in range(start, start + 200)])
    assert len(computed) == 600
