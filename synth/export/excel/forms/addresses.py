"""The parts of people's names and of URLs."""

from synth.export.excel.builder import FAILURE, Excel
from synth.export.excel.forms.cutting import field_between
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.lists import replace_each
from synth.export.excel.forms.patterns import extracted, has_match, replaced
from synth.export.excel.forms.rewriting import squeeze, substituted
from synth.export.excel.operands import Text, Value
from synth.export.layouts import escaped
from synth.export.operands import Pattern, Piece
from synth.operators.text.people import PARTICLES, SUFFIXES, TITLES, WHOLE_NAME
from synth.operators.text.urls import URL, WWW

ENCODED = "(?i:%[0-7][0-9a-f]|%[c-f][0-9a-f](?:%[89ab][0-9a-f])+)"  # one character in UTF-8


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(map(escaped, words.split()))})"


def _halves(xl: Excel, text: Text) -> tuple[str, str]:
    """The given names and the surname. Each word first gets a space of its own on either side."""
    spaced = substituted(xl, squeeze(xl, text), [(",", " , "), (" ", "  ")])
    kept = replaced(xl, f'" "&{spaced}&" "', rf"(?i) {_any_of(f'{TITLES} {SUFFIXES}')}\.? ")
    words = xl.let(f"TRIM({replaced(xl, kept, '^[ ,]+|[ ,]+$')})", "words")
    name = xl.or_else(f'TEXTAFTER({words}," , ")&" "&TEXTBEFORE({words}," , ")', words, "name")
    name = xl.let(f"IF({has_match(xl, name, WHOLE_NAME)},{name},{FAILURE})", "name")
    ending = extracted(xl, name, f"(?i) (?:{_any_of(PARTICLES)} )*[^ ]+$")
    unparted = xl.or_else(f"TRIM({ending})", '""')
    last = xl.or_else(f'TEXTBEFORE({words}," , ")', unparted, "last")
    given = xl.let(f"TRIM(LEFT({name},LEN({name})-LEN({last})))", "given")
    return given, xl.let(f"RIGHT({name},LEN({last}))", "surname")


@form()
def plain_name(xl: Excel, text: Text) -> Text:
    return xl.text('TRIM({}&" "&{})'.format(*_halves(xl, text)))


@form()
def given_name(xl: Excel, text: Text) -> Text:
    return field_between(xl, _halves(xl, text)[0], '" "', 0)


@form()
def middle_names(xl: Excel, text: Text) -> Text:
    return xl.text(f'TRIM(TEXTAFTER({_halves(xl, text)[0]}&" "," "))')


@form()
def surname(xl: Excel, text: Text) -> Text:
    return xl.text(_halves(xl, text)[1])


def _url_part(xl: Excel, text: Text, group: str) -> Text:
    """Where it is a URL, its first character shows that the regex matched."""
    marked = replaced(xl, text, f"(?s){URL}|.+", "$1 " + group)
    return xl.text(f'IF(LEFT({marked})=" ",{FAILURE},TEXTAFTER({marked}," "))', "part")


@form()
def url_host(xl: Excel, text: Text) -> Text:
    return _url_part(xl, text, "$1")


@form()
def url_site(xl: Excel, text: Text) -> Text:
    return xl.text(replaced(xl, f"LOWER({url_host(xl, text)})", WWW))


@form()
def url_path(xl: Excel, text: Text) -> Text:
    return _url_part(xl, text, "$2")


@form()
def url_decode(xl: Excel, text: Text) -> Text:
    def character(encoded: Value, _place: None) -> Text:
        n = xl.let(f'HEX2DEC(SUBSTITUTE({encoded},"%",""))', "bytes")
        third = f"MOD(INT({n}/65536),IF({n}<16777216,16,64))"
        point = f"MOD({n},64)+64*MOD(INT({n}/256),64)+4096*{third}+262144*MOD(INT({n}/16777216),8)"
        return xl.text(f"UNICHAR(IF({n}<128,{n},{point}))")

    spaced = xl.text(substituted(xl, text, [("+", " ")]))
    return replace_each(xl, spaced, Pattern((Piece("encoded", ENCODED, ()),)), character)
