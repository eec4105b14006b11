import pytest
from lookup_cases import HEADER, ROWS, TABLE, lookup_programs
from sql_checks import check

import synth
from synth.export.comments import Output
from synth.export.python import python_module

PRICES = [{"sku": f"A{n}", "price": f"{n}.25", "name": f"item {n * n}"} for n in range(3, 30)]


def module_of(code):
    exec(code, names := {})
    return names


def load(database, name, columns, rows):
    database.load(columns, rows)
    database.run(f"DROP TABLE IF EXISTS {name}")
    database.run(f"ALTER TABLE input RENAME TO {name}")


@pytest.fixture(scope="module")
def orders():
    rows = [
        {"sku": "A4", "count": "3", "total": "12.75", "item": "item 16"},
        {"sku": "A11", "count": "2", "total": "22.50", "item": "item 121"},
        {"sku": "A20", "count": "7", "total": "141.75", "item": "item 400"},
    ]
    return synth.learn(rows, target=["total", "item"], lookup={"prices": PRICES})


def test_every_relation_is_a_join_that_agrees(database):
    load(database, "rates", HEADER, TABLE)
    columns = dict(zip("ab", zip(*ROWS, strict=True), strict=True))
    check(database, list(lookup_programs().values()), columns)


def test_every_relation_agrees_in_python():
    programs = list(lookup_programs().values())
    module = module_of(python_module([Output(h, str(n), "") for n, h in enumerate(programs)]))
    tables = module["lookup_tables"]({"rates": (dict(zip(HEADER, r, strict=True)) for r in TABLE)})
    for row in ROWS:
        found = module["predict"](dict(zip("ab", row, strict=True)), tables)
        assert list(found.values()) == [h.predict(row) or "" for h in programs]


def test_several_outputs_are_one_query_that_needs_no_table_to_export(database, orders, tmp_path):
    orders.save(tmp_path / "m.json")
    query = synth.load(tmp_path / "m.json").export("sql", dialect=database.dialect)
    load(database, "prices", list(PRICES[0]), [tuple(row.values()) for row in PRICES])
    database.load(["sku", "count"], [("A5", "2"), ("B1", "1")])
    assert "LEFT JOIN" in query
    assert sorted(database.run(query)) == [("A5", "2", "10.50", "item 25"), ("B1", "1", None, None)]


def test_python_names_a_table_that_is_not_given(orders):
    module = module_of(orders.export())
    tables = module["lookup_tables"]({"prices": PRICES})
    assert module["predict"]({"sku": "A5", "count": "2"}, tables)["total"] == "10.50"
    with pytest.raises(KeyError, match="prices"):
        module["lookup_tables"]({})
