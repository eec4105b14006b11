"""Lookups as joins. A lookup table is read by its name, and grouped by its keys, so that no join
adds a row."""

from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

from synth.export.sql.cells import read_number
from synth.export.sql.dialects.base import Sql, when
from synth.export.sql.forms.case import lower
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.text import squeeze
from synth.export.sql.operands import Fixed, InexactError, Text, Value
from synth.language.types import Type
from synth.operators import lookups
from synth.operators.lookups import AMOUNT, BANDS, EQUALITIES, ISO_DATE, KEYWORDS

EXACT = "decimal(38, 18)"
ENDLESS = 10**19  # beyond every amount
NOT_ALNUM = r"(?:[^\w]|_)+"
SIDES = ("first_key", "second_key")


class _Condition(NamedTuple):
    column: str
    relation: str
    key: str


@form()
def look_up(
    sql: Sql,
    field: Fixed[str],
    table: Fixed[str],
    column: Fixed[str],
    relation: Fixed[str],
    key: Text,
) -> Text:
    return _looked_up(sql, field, table, [_Condition(column, relation, key)])


@form()
def look_up_both(
    sql: Sql,
    field: Fixed[str],
    table: Fixed[str],
    column: Fixed[str],
    relation: Fixed[str],
    key: Text,
    second_column: Fixed[str],
    second_relation: Fixed[str],
    second_key: Text,
) -> Text:
    second = _Condition(second_column, second_relation, second_key)
    return _looked_up(sql, field, table, [_Condition(column, relation, key), second])


@form()
def cell_number(sql: Sql, cell: Text) -> Value:
    return read_number(sql, cell, Type.NUMBER)


@form()
def cell_integer(sql: Sql, cell: Text) -> Value:
    return read_number(sql, cell, Type.INT)


def _looked_up(sql: Sql, field: str, table: str, conditions: Sequence[_Condition]) -> str:
    """A first condition that is no equality takes a join of its own, to learn its key."""
    if any(sql.scope_of(condition.key) is not sql.row for condition in conditions):
        raise InexactError("a lookup for each item of a list")
    keys = [_typed(_normalised(sql, c.key, c.relation), c.relation) for c in conditions]
    if len(conditions) > 1 and conditions[0].relation not in EQUALITIES:
        keys[0] = _joined(sql, field, table, conditions[:1], keys[:1], SIDES[0])
    found = _joined(sql, field, table, conditions, keys, "found")
    return when(" AND ".join(f"{condition.key} IS NOT NULL" for condition in conditions), found)


def _joined(
    sql: Sql,
    field: str,
    table: str,
    conditions: Sequence[_Condition],
    keys: Sequence[str],
    wanted: str,
) -> str:
    """A column of the group that the last condition picks, among those with the earlier key."""
    groups = sql.source(_groups(type(sql)(), field, table, conditions), table)
    keys, alias = [sql.let(key, "key") for key in keys], sql.fresh_name("match")
    side, key, relation = f"{alias}.{SIDES[len(keys) - 1]}", keys[-1], conditions[-1].relation
    tests = [f"{alias}.{SIDES[0]} = {earlier}" for earlier in keys[:-1]]
    if relation in EQUALITIES:
        tests.append(f"{side} = {key}")
    elif relation in BANDS:
        direction, is_inclusive = BANDS[relation]
        sign = "<>"[direction > 0] + "=" * is_inclusive
        tests += [f"{side} {sign} {key}", f"NOT coalesce({alias}.next_key {sign} {key}, false)"]
    else:
        winner, start = KEYWORDS[relation][1], f"strpos({key}, {side})"
        tests.append(f"{start} = 1" if winner == "start" else f"{start} > 0")
        order = [start] * (winner == "earliest") + [f"length({side}) DESC"] * (winner != "first")
        best = (
            f"SELECT * FROM {groups} AS {alias} WHERE {' AND '.join(tests)}\n"
            f"    ORDER BY {', '.join([*order, 'place'])} LIMIT 1"
        )
        return sql.joined(
            f"LATERAL (\n    {best}\n  ) AS {alias} ON true", keys, f"{alias}.{wanted}"
        )
    return sql.joined(f"{groups} AS {alias} ON {' AND '.join(tests)}", keys, f"{alias}.{wanted}")


def _groups(sql: Sql, field: str, table: str, conditions: Sequence[_Condition]) -> str:
    """A row for each key, with the field where its rows agree, and the place of the first."""
    cells, keys = {"_field": sql.output(sql.cell(field))}, []
    for side, (column, relation, _) in zip(SIDES, conditions, strict=False):
        cell = sql.cell(column)
        endless = f"'{ENDLESS * BANDS[relation][0]}'" if relation in BANDS else None
        key = when(f"{sql.strip(cell)} <> ''", _normalised(sql, cell, relation), endless)
        cells[f"_{side}"] = sql.output(key)
        keys.append(f"{_typed(f'_{side}', relation)} AS {side}")
    *earlier, last = sides = SIDES[: len(conditions)]
    columns = [*sides, "CASE WHEN min(cell) = max(cell) THEN min(cell) END AS found"]
    if (relation := conditions[-1].relation) in BANDS:
        window = "".join(f"PARTITION BY {side} " for side in earlier) + f"ORDER BY {last}"
        columns.append(
            f"{'lead' if BANDS[relation][0] < 0 else 'lag'}({last}) OVER ({window}) AS next_key"
        )
    keys.append("coalesce(_field, '') AS cell")
    if relation in KEYWORDS:
        columns.append("min(place) AS place")
        keys.append("row_number() OVER () AS place")
    rows = indent(sql.select(cells, table), "    ")
    return (
        f"SELECT {', '.join(columns)}\nFROM (\n  SELECT {', '.join(keys)}\n"
        f"  FROM (\n{rows}\n  ) AS cells\n) AS keyed\n"
        f"WHERE {last} IS NOT NULL GROUP BY {', '.join(sides)}"
    )


def _normalised(sql: Sql, text: str, relation: str) -> str:
    """The text that a relation compares; NULL where it has nothing to compare."""
    normal = lookups.normal_form(relation)
    if normal is str:
        return text
    if normal is lookups.quantity:
        date, amount = sql.group(text, ISO_DATE), sql.group(text, AMOUNT)
        return f"coalesce(replace({date}, '-', ''), replace({amount}, ',', ''))"
    small = sql.let(lower(sql, text), "small")
    if normal is lookups.folded:
        return squeeze(sql, small)
    if normal is lookups.loosened:
        return f"ltrim({sql.substitute(small, NOT_ALNUM, '')}, '0')"
    return f"' ' || nullif(trim({sql.substitute(small, NOT_ALNUM, ' ')}), '') || ' '"


def _typed(key: str, relation: str) -> str:
    if lookups.normal_form(relation) is lookups.quantity:
        return f"CAST({key} AS {EXACT})"
    return f'({key}) COLLATE "C"'
