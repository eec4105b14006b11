"""Values by their keys: in a URL, in JSON, or in `key=value` text."""

from synth.export.excel.builder import FAILURE, LONGEST_TEXT, Excel
from synth.export.excel.forms.cutting import beside
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.patterns import extracted, has_match, replaced
from synth.export.excel.forms.rewriting import substituted, trim
from synth.export.excel.operands import Text
from synth.export.layouts import escaped
from synth.export.operands import Fixed
from synth.operators.text.keys import KEY_CHARACTER, NEXT_PAIR, QUOTED

ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", '"': '"', "'": "'", "/": "/"}


def _after_key(xl: Excel, text: object, key: str, value: str) -> str:
    """The first match of two regexes in a row, without the first."""
    return replaced(xl, extracted(xl, text, f"(?is){key}(?:{value})"), f"(?i)^{key}")


@form()
def url_value(xl: Excel, text: Text, key: Fixed[str]) -> Text:
    pair = extracted(xl, text, f"(?i)(?:^|[?&;#]){escaped(key)}=[^&#]*")
    return xl.text(beside(xl, "AFTER", pair, '"="', key.count("=")), "value")


@form()
def json_value(xl: Excel, text: Text, key: Fixed[str]) -> Text:
    name = rf"""["']{escaped(key)}["']\s*:\s*"""
    found = _after_key(xl, text, name, rf"""{QUOTED}|[^"',\[\]{{}}\s]+""")
    bare = f'IF(OR(EXACT({found},{{"null","None"}})),{FAILURE},{found})'
    is_quoted = has_match(xl, found, "^[\"']")
    return xl.text(f"IF({is_quoted},{_unquoted(xl, found)},{bare})", "value")


@form()
def value_of(xl: Excel, text: Text, key: Fixed[str], separator: Fixed[str]) -> Text:
    rest = xl.text(_after_key(xl, text, f"(?:^|[^{KEY_CHARACTER}]){escaped(key)} *[=:]", ".*"))
    end = f"(?i:{escaped(separator)})" if separator.strip(" ") else NEXT_PAIR
    value = trim(xl, xl.text(replaced(xl, rest, f"(?s){end}.*")))
    quoted = _unquoted(xl, extracted(xl, rest, QUOTED))
    is_quoted = has_match(xl, rest, rf"^\s*(?:{QUOTED})")
    return xl.text(f"IF({is_quoted},{quoted},{value})", "value")


def _unquoted(xl: Excel, quoted: str) -> str:
    """Escapes are read only if the table has a backslash."""
    inner = xl.let(f"MID({quoted},2,LEN({quoted})-2)", "inner")
    if not xl.may_hold(r"\\"):
        return inner
    simple = (("\\" + letter, character) for letter, character in ESCAPES.items())
    read = substituted(xl, inner, [("\\\\", "\x01"), *simple])
    marked = replaced(xl, read, r"\\u([0-9a-fA-F]{4})", "\x02$1")

    def add(total: str, part: str) -> str:
        return f"{total}&UNICHAR(HEX2DEC(LEFT({part},4)))&MID({part},5,{LONGEST_TEXT})"

    parts = f'TEXTSPLIT("0020"&{marked},CHAR(2))'  # so that the first part has a code too
    joined = f'MID(REDUCE("",{parts},{xl.function(("total", "part"), add)}),2,{LONGEST_TEXT})'
    return substituted(xl, xl.let(joined, "text"), [("\x01", "\\")])
