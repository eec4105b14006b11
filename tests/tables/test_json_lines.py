import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import each

from synth.errors import InputError
from synth.tables import open_table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.jsonl"


@pytest.mark.parametrize("name", ["t.jsonl", "unnamed"])
def test_values_read_as_their_natural_text(tmp_path, name):
    (tmp_path / name).write_text('{"a": 4.50, "b": [1,2.5]}\n\n{"c": true, "a": null, "b": " x"}\n')
    table = open_table(tmp_path / name)
    assert table.columns == ("c", "a", "b")
    assert list(table.rows()) == [(1, ("", "4.50", "[1, 2.5]")), (3, ("true", "", " x"))]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"a":1.50}\r\n\n', '{"a":1.50,"out":"12"}\r\n\n'),
        ('{"out": 3}\n{"a": "\\u00e9" }', '{"out": 3}\n{"a": "\\u00e9" , "out": 12}'),
        (
            '{"a": {"out": null}, "out" : null, "z": 1}',
            '{"a": {"out": null}, "out" : "12", "z": 1}',
        ),
    ],
)
def test_fill_changes_nothing_else(path, before, after):
    path.write_bytes(before.encode())
    open_table(path).fill(path, ["out"], each(lambda _: ("12", "sure")))
    assert path.read_bytes() == after.encode()


def test_status(path):
    path.write_text('{"a": 1}\n')
    open_table(path).fill(path, ["out"], each(lambda _: (None, "failed")), status=True)
    assert path.read_text() == '{"a": 1, "status": "failed"}\n'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "is empty"),
        ('{"a": 1}\n{"a": \n', "line 2 is not a JSON object"),
        ('[{"a": 1}]', "no list around them"),
        pytest.param('{"a":' + "[" * 101 + "]" * 101 + "}", "100 levels", id="deep"),
        pytest.param('{"a":' + "[" * 100_000, "100 levels", id="deeper"),
        pytest.param('{"a":"' + "x" * 140_000 + '"}', "131,072", id="long"),
    ],
)
def test_bad_files(path, content, message):
    path.write_text(content)
    with pytest.raises(InputError, match=message):
        open_table(path)


def test_a_number_too_long_for_python_is_read_as_it_is_written(path):
    path.write_text('{"a": ' + "1" * 5000 + ', "b": []}\n')
    assert list(open_table(path).rows()) == [(1, ("1" * 5000, "[]"))]


VALUES = st.none() | st.booleans() | st.integers() | st.text('x{}[],:"\\é\n', max_size=4)
OBJECTS = st.dictionaries(st.sampled_from(["a", "out", '"out"']), VALUES, min_size=1)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(OBJECTS | st.fixed_dictionaries({"a": OBJECTS}), min_size=1, max_size=4))
def test_reading_and_filling_agree_with_the_json_module(tmp_path_factory, objects):
    def text(value):
        is_text = isinstance(value, str | None)
        return value or "" if is_text else json.dumps(value, ensure_ascii=False)

    path = tmp_path_factory.getbasetemp() / "random.jsonl"
    path.write_text("".join(f"{json.dumps(members)}\n" for members in objects))
    table = open_table(path)
    rows = [tuple(text(members.get(key)) for key in table.columns) for members in objects]
    assert list(table.rows()) == list(enumerate(rows, 1))
    table.fill(path, ["out"], each(lambda _: ("new", "")))
    expected = [o if text(o.get("out")) else o | {"out": "new"} for o in objects]
    assert list(map(json.loads, path.read_text().splitlines())) == expected


@pytest.mark.parametrize("content", ['{"a":1},{"a":2}\n', '{"a":1},{"a":[{}\n{}]}\n'])
def test_objects_must_keep_to_their_lines(path, content):
    path.write_text(content)
    with pytest.raises(InputError, match="line 1 is not a JSON object"):
        open_table(path)
