"""The parts of a person's name."""

from synth.export.sql.dialects.base import Sql, when
from synth.export.sql.forms.declaration import form
from synth.export.sql.operands import Text
from synth.operators.text.people import WHOLE_NAME, name_regexes


def _halves(sql: Sql, text: str) -> tuple[str, str]:
    extra, ending = name_regexes()
    words = sql.matches(f"replace({text}, ',', ' , ')", r"\S+")
    kept = sql.present(
        sql.each(words, lambda word, _: when(f"NOT {sql.search(word, extra)}", word))
    )
    bare = sql.let(f"""trim({sql.join(kept, "' '")}, ' ,')""", "bare")
    comma = sql.let(f"nullif(strpos({bare}, ' , '), 0)", "comma")
    before = sql.let(f"left({bare}, {comma} - 1)", "before")
    name = sql.let(f"coalesce(substr({bare}, {comma} + 3) || ' ' || {before}, {bare})", "name")
    last = f"coalesce({before}, {sql.group(name, ending)}, '')"
    last = sql.let(when(sql.search(name, WHOLE_NAME), last), "surname")
    return sql.let(f"rtrim(left({name}, length({name}) - length({last})), ' ')", "given"), last


@form()
def plain_name(sql: Sql, text: Text) -> Text:
    given, last = _halves(sql, text)
    return f"rtrim({given} || ' ' || {last}, ' ')"


@form()
def given_name(sql: Sql, text: Text) -> Text:
    return f"split_part({_halves(sql, text)[0]}, ' ', 1)"


@form()
def middle_names(sql: Sql, text: Text) -> Text:
    return f"substr({_halves(sql, text)[0]}, length({given_name(sql, text)}) + 2)"


@form()
def surname(sql: Sql, text: Text) -> Text:
    return _halves(sql, text)[1]
