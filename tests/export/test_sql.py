"""Learned models, exported through the API and run on both databases."""

import pytest
from export_cases import parsed
from sql_checks import check

import synth
from synth.language.types import Type


def run(database, model, columns, rows, **options):
    database.load(columns, rows)
    return sorted(database.run(model.export("sql", dialect=database.dialect, **options)))


def test_the_query_keeps_every_column_and_adds_the_output(database):
    model = synth.learn([("Ada Lovelace", "A. Lovelace"), ("Alan Turing", "A. Turing")])
    rows = [("Grace Hopper", "kept"), ("", "too")]
    assert run(database, model, ["x", "other"], rows) == [
        ("", "too", None),
        ("Grace Hopper", "kept", "G. Hopper"),
    ]


def test_quotes_in_literals_and_names_stay_text(database):
    name, suffix = "a\"; '--\n", "'); \"\\ /*"
    model = synth.learn([{name: w, 'out"\n': w + suffix} for w in ("pear", "fig", "quince")])
    assert run(database, model, [name], [("plum",)]) == [("plum", "plum" + suffix)]


def test_a_typed_column_is_read_as_its_text(database):
    model = synth.learn([(n, 3 * n + 1) for n in (2, 5, 11, 40)])
    database.run("CREATE OR REPLACE VIEW numbers AS SELECT 7 AS x")
    query = model.export("sql", dialect=database.dialect, table="numbers")
    assert database.run(query) == [(7, "22")]


def test_an_operator_that_sql_lacks_is_refused_by_name():
    model = synth.learn([(w, w.swapcase()) for w in ("aBc dE", "XyZ", "MiXed Up")])
    with pytest.raises(synth.InputError, match="swap_case to postgres"):
        model.export("sql", dialect="postgres")


@pytest.mark.parametrize(
    "columns",
    [
        ("address_1", "address_2"),
        ("address_2", "address_1"),
        ("step_1", "step_2"),
        ("concat_3", "item_4"),
        ("select", "END"),
        ("a'b", "c'd_1"),
        ("Größe (cm)", "名前"),
        ("a.b", "%s ?"),
    ],
)
def test_no_name_of_a_column_is_taken_for_a_step(database, columns):
    first, second = (name if name.isidentifier() else f"`{name}`" for name in columns)
    program = f'join(map(split({first}, " "), item & "item_3"), "") & {second}[:1] & {second}'
    hypothesis = parsed(program, columns=dict.fromkeys(columns, Type.TEXT))
    check(database, [hypothesis], dict(zip(columns, (["1 Elm", "2"], ["b", "cd"]), strict=True)))
