"""Values by their keys, and the parts of a URL."""

from synth.export.sql.dialects.base import Sql, cases, when
from synth.export.sql.forms.case import lower
from synth.export.sql.forms.characters import character_of, from_hex
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.patterns import cut_at_regex
from synth.export.sql.forms.repetition import with_matches_changed
from synth.export.sql.operands import Fixed, Text
from synth.operators.text.keys import ESCAPE, QUOTED, json_pair, keyed_rest, url_pair, value_end
from synth.operators.text.urls import URL, WWW

CONTROLS = "\b\f\n\r\t"


def _found(sql: Sql, text: str, regex: str) -> str:
    """The regex's one group, which may be empty."""
    text = sql.let(text)
    return sql.let(when(sql.search(text, regex), f"coalesce({sql.group(text, regex)}, '')"))


def _unescaped(sql: Sql, quoted: str) -> str:
    def character(escape: str, _position: str) -> str:
        high, low = (from_hex(sql, f"nullif(substr({escape}, {at}, 4), '')") for at in (3, 9))
        return cases(
            [
                (f"{low} > 0", character_of(f"65536 + {high} % 1024 * 1024 + {low} % 1024")),
                (f"{high} > 0", character_of(high)),
                (f"{high} = 0", "''"),
            ],
            f"translate(substr({escape}, 2), 'bfnrt', {sql.literal(CONTROLS)})",
        )

    inside = sql.let(f"substr(left({quoted}, -1), 2)", "inside")
    return with_matches_changed(sql, cut_at_regex(sql, inside, ESCAPE), character)


@form()
def url_value(sql: Sql, text: Text, key: Fixed[str]) -> Text:
    return _found(sql, f"'&' || {text}", url_pair(key))


@form()
def json_value(sql: Sql, text: Text, key: Fixed[str]) -> Text:
    value = _found(sql, text, json_pair(key))
    is_quoted, is_there = sql.search(value, "^[\"']"), f"{value} NOT IN ('null', 'None')"
    return cases([(is_quoted, _unescaped(sql, value)), (is_there, value)])


@form()
def value_of(sql: Sql, text: Text, key: Fixed[str], separator: Fixed[str]) -> Text:
    rest = _found(sql, f"' ' || {text}", keyed_rest(key))
    quoted = sql.let(sql.group(sql.let(sql.strip(rest)), f"^({QUOTED})"), "quoted")
    fields = sql.let(sql.fields(rest, value_end(separator)), "fields")
    return f"coalesce({_unescaped(sql, quoted)}, {sql.strip(f'{fields}[1]')})"


@form()
def url_host(sql: Sql, text: Text) -> Text:
    return sql.groups(text, URL, 2)[0]


@form()
def url_site(sql: Sql, text: Text) -> Text:
    return sql.substitute(lower(sql, sql.let(url_host(sql, text))), f"{WWW}(.*)", r"\1")


@form()
def url_path(sql: Sql, text: Text) -> Text:
    host, path = sql.groups(text, URL, 2)
    return when(f"{host} IS NOT NULL", f"coalesce({path}, '')")
