"""Changes of case, by Excel's own rules for single letters."""

from synth.export.excel.builder import Excel
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.lists import join, map_, matches
from synth.export.excel.forms.patterns import replaced
from synth.export.excel.forms.rewriting import squeeze, substituted
from synth.export.excel.operands import Text
from synth.export.operands import Pattern, Piece
from synth.operators.text.patterns import ALNUM, LETTER, hump_pattern


@form()
def upper(xl: Excel, text: Text) -> Text:
    """Excel has no capital for ß."""
    spelled = substituted(xl, text, [("ß", "ss")] * xl.may_hold("ß"))
    return xl.text(f"UPPER({spelled})")


@form()
def lower(xl: Excel, text: Text) -> Text:
    return xl.text(f"LOWER({text})")


@form()
def capitalize(xl: Excel, text: Text) -> Text:
    return xl.text(f"UPPER(LEFT({text}))&LOWER(MID({text},2,LEN({text})))", "text", sure=True)


@form()
def title(xl: Excel, text: Text) -> Text:
    """PROPER would write `It'S` and `3Rd`, so three passing letters take those capitals."""
    if not xl.may_hold("['’0-9]"):
        return xl.text(f"PROPER({text})")
    marked = replaced(xl, text, rf"([{ALNUM}]['’]|\d)([{LETTER}])", "${1}qzq$2")
    if xl.may_hold("['’]"):
        name = f"((?:^|[^{ALNUM}])[{LETTER}]['’])qzq([{LETTER}]{{3}})"
        marked = replaced(xl, marked, name, "$1$2")
    return xl.text(f'SUBSTITUTE(PROPER({marked}),"Qzq","")')


@form()
def name_case(xl: Excel, text: Text) -> Text:
    """A passing mark after `Mc` and inside `Iii` makes PROPER start a word there."""
    marked = replaced(xl, squeeze(xl, text), r"(?i)\b(mc)([a-ik-tvw])", "$1\x01$2")
    marked = replaced(xl, marked, r"(?i) i(?:(i)(i)?|(v))\b", " i\x01$1$3\x01$2")
    return xl.text(substituted(xl, title(xl, xl.text(marked)), [("\x01", "")]))


@form()
def pascal_case(xl: Excel, text: Text) -> Text:
    humps = matches(xl, text, Pattern((Piece("hump_pattern", hump_pattern(), ()),)))
    return join(xl, map_(xl, humps, lambda hump, _: xl.text(f"PROPER({hump})")), "")


@form()
def camel_case(xl: Excel, text: Text) -> Text:
    joined = pascal_case(xl, text)
    return xl.text(f"LOWER(LEFT({joined}))&MID({joined},2,LEN({joined}))", sure=True)
