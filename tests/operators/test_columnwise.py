import random
from itertools import product

import pytest
from export_cases import AWKWARD_ROWS, hypotheses_using_each_operator

from synth.language.library import built_in_grammars
from synth.language.notation import write_number
from synth.language.types import read_number
from synth.operators.number_columns import EXACT_FORMS, read_numbers, write_numbers
from synth.operators.semantics import attempt
from synth.operators.text.column_forms import COLUMN_FORMS


@pytest.mark.parametrize("grammar", built_in_grammars())
def test_many_rows_at_once_give_what_each_gives_alone(grammar):
    for hypothesis in hypotheses_using_each_operator(grammar, random.Random(2), each=1):
        for rows in (AWKWARD_ROWS, AWKWARD_ROWS[:1], []):
            assert hypothesis.predict_all(rows) == list(map(hypothesis.predict, rows))


PATTERNS = [
    " ",
    r"\-",
    ",\\ ",
    r"\S+",
    r"[\p{Lu}\p{Ll}]+",
    r"[\p{Nd}]+",
    "[^a]+",
    "[?x]+",
    "(a)",
    "x*",
]


@pytest.mark.parametrize("meaning", COLUMN_FORMS, ids=lambda meaning: meaning.__name__)
def test_a_column_form_gives_what_its_meaning_does(meaning, either_columns):
    r = random.Random(5)
    options = {str: PATTERNS, int: range(-3, 3)}
    _, *kinds, _ = meaning.__annotations__.values()
    for fixed in product(*map(options.get, kinds)):
        for alphabet in ("aB1x -,?", "aB1 -,é٣\t\x1c\u00a0", "a -\n"):
            texts = ["".join(r.choices(alphabet, k=r.randint(0, 7))) for _ in range(12)]
            expected = [attempt(meaning, text, *fixed) for text in texts]
            found = COLUMN_FORMS[meaning](texts, *fixed)
            assert found is None or list(found) == expected


NUMBERS = ["7", "-012", "-0", "1.50", "-0.00", "0.0000001", "-3.25", "2.5", "1e3", "1\n2", "", "٣"]


def test_columns_of_numbers_are_read_computed_and_written_as_single_ones_are():
    shortcuts = 0
    for cells in product(NUMBERS, repeat=2):
        values = list(map(read_number, cells))
        assert repr(read_numbers(cells)) in (repr(values), "None")
        for places in range(3):
            found = write_numbers(values, places)
            assert found is None or found == [write_number(value, places) for value in values]
            shortcuts += bool(found and read_numbers(cells))
        if None not in values and not all(type(value) is int for value in values):
            assert all(repr(form(*values)) == repr(f(*values)) for f, form in EXACT_FORMS.items())
    assert shortcuts > 5
