"""The same step for every part of a text."""

from synth.export.sql.conversions import MismatchError, converted
from synth.export.sql.dialects.base import Body, Sql
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.lists import map_
from synth.export.sql.forms.patterns import LONGEST_RUN, Cut, cut
from synth.export.sql.operands import Fixed, Kind, Lambda, Listed, Pattern, Text, Texts


def with_matches_changed(sql: Sql, found: Cut, change: Body) -> str:
    matches, fields = found
    changed = sql.each(matches, lambda match, i: f"{change(match, i)} || {fields}[{i} + 1]")
    return sql.let(f"{fields}[1] || {sql.join(changed)}")


@form()
def replace_each(sql: Sql, text: Text, pattern: Pattern, change: Lambda) -> Text:
    matches, fields = cut(sql, text, pattern)
    changed = sql.let(map_(sql, sql.let(matches), change), "changed")
    return with_matches_changed(sql, Cut(changed, sql.let(fields)), lambda new, _: new)


@form()
def chunks(sql: Sql, text: Text, size: Fixed[int]) -> Texts:
    if size > LONGEST_RUN:
        raise MismatchError(f"more than {LONGEST_RUN} characters")
    return sql.matches(text, f".{{1,{size}}}") if size > 0 else sql.cast("NULL", Kind.TEXTS)


@form()
def join_filled(sql: Sql, parts: Listed, separator: Fixed[str]) -> Text:
    filled = [f"nullif({sql.strip(converted(sql, part, Kind.TEXT))}, '')" for part in parts.items]
    return f"concat_ws({sql.literal(separator)}, {', '.join(filled)})"
