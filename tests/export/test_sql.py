"""Learned models, exported through the API and run on both databases."""

import pytest

import synth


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
