"""Lists of texts. Mapping and filtering wait until the list is joined, in one REDUCE."""

from collections.abc import Callable
from dataclasses import replace

from synth.export.excel.builder import FAILURE, LONGEST_TEXT, Excel
from synth.export.excel.conversions import passed_on, value_of
from synth.export.excel.forms.declaration import form, taken
from synth.export.excel.forms.patterns import (
    OPEN,
    all_extracted,
    has_match,
    nth_of,
    replaced,
    search,
    sought_text,
)
from synth.export.excel.forms.rewriting import trim
from synth.export.excel.operands import Lambda, Number, Operand, Parts, Text, Value
from synth.export.operands import Constant, Fixed, Kind, Listed, Pattern

PARTING = "\x04"  # between the items of a list that is held as one text


def _split_at(xl: Excel, text: object, separator: str) -> str:
    """TEXTSPLIT would fail on an empty text."""
    return xl.let(f"DROP(TEXTSPLIT({separator}&{text},{separator}),0,1)", "parts", sure=True)


@form()
def split(xl: Excel, text: Text, separator: Pattern) -> Parts:
    if sought := sought_text(xl, separator):
        return Parts(_split_at(xl, text, sought))
    found = search(xl, text, separator)
    return Parts(_split_at(xl, replaced(xl, found.text, found.regex, "\x01"), OPEN))


@form()
def matches(xl: Excel, text: Text, pattern: Pattern) -> Parts:
    found = search(xl, text, pattern)
    parts = Parts(all_extracted(xl, *found[:2]), has_match(xl, *found[:2]))
    if found.text == text.code:
        return parts
    return map_(xl, parts, lambda item, _: xl.text(found.restored(item.code)))


@form()
def chunks(xl: Excel, text: Text, size: Fixed[int]) -> Operand:
    if size <= 0:
        return Constant(None)
    array = all_extracted(xl, text, f"(?s).{{1,{min(size, LONGEST_TEXT)}}}")
    return Parts(array, f'{text}<>""')


@form()
def stride(xl: Excel, text: Text, step: Fixed[int]) -> Operand:
    if step < 0:
        text = join(xl, reverse_list(xl, chunks(xl, text, 1)), "")
    if abs(step) <= 1:
        return text if step else Constant(None)
    return xl.text(replaced(xl, text, f"(?s)(.).{{0,{min(abs(step), LONGEST_TEXT) - 1}}}", "$1"))


@form()
def map_(xl: Excel, parts: Parts, function: Lambda) -> Parts:
    return replace(parts, stages=(*parts.stages, (Kind.TEXT, function)))


@form()
def filter_(xl: Excel, parts: Parts, test: Lambda) -> Parts:
    return replace(parts, stages=(*parts.stages, (Kind.BOOL, test)))


@form()
def reverse_list(xl: Excel, parts: Parts) -> Parts:
    return replace(parts, is_reversed=not parts.is_reversed)


@form()
def unique(xl: Excel, parts: Parts) -> Parts:
    """UNIQUE would take capitals and small letters for the same."""
    parts = _computed(xl, parts) if parts.is_reversed else parts
    mark = xl.literal(PARTING)

    def add(kept: str, item: Value) -> str:
        is_kept = f"FIND({mark}&{item}&{mark},{kept}&{mark}&{item}&{mark})<=LEN({kept})"
        return f"IF({is_kept},{kept},{kept}&{mark}&{item})"

    return _unpacked(xl, reduced(xl, parts, '""', add))


def reduced(xl: Excel, parts: Parts, initial: str, add: Callable[[str, Value], str]) -> str:
    """The last `add(total, item)`, over the items that pass, in the array's order."""

    def body(total: str, source: str) -> str:
        item, tests = Value(Kind.TEXT, source), []
        for kind, function in parts.stages:
            value = value_of(xl, function(item, None), kind)
            if kind is Kind.TEXT:
                item = value
            else:
                tests.append(value)
        code = add(total, item)
        for test in reversed(tests):
            code = f"IF({test},{code},{total})"
        return code

    code = f"REDUCE({initial},{parts.array},{xl.function(('total', 'item'), body)})"
    return xl.let(f"IF({parts.is_filled},{code},{initial})" if parts.is_filled else code, "total")


def _packed(xl: Excel, parts: Parts, separator: str) -> str:
    """With the separator before each item."""

    def add(total: str, item: Value) -> str:
        piece = f"{xl.literal(separator)}&{item}" if separator else item
        return f"{piece}&{total}" if parts.is_reversed else f"{total}&{piece}"

    return reduced(xl, parts, '""', add)


def _unpacked(xl: Excel, packed: str) -> Parts:
    items = xl.let(f"MID({packed},2,{LONGEST_TEXT})", "items")
    return Parts(_split_at(xl, items, xl.literal(PARTING)), f'{packed}<>""')


def _computed(xl: Excel, parts: Parts) -> Parts:
    return _unpacked(xl, _packed(xl, parts, PARTING))


@form()
def join(xl: Excel, parts: Parts, separator: Fixed[str]) -> Text:
    packed = _packed(xl, parts, separator)
    code = f"MID({packed},LEN({xl.literal(separator)})+1,{LONGEST_TEXT})"
    if separator.isascii():
        code = f"MID({packed},{len(separator) + 1},{LONGEST_TEXT})" if separator else packed
    return xl.text(code, "joined")


@form()
def index(xl: Excel, parts: Parts, place: Fixed[int]) -> Text:
    parts = _computed(xl, parts) if parts.stages else parts
    item = nth_of(xl, parts.array, -1 - place if parts.is_reversed else place)
    return xl.text(f"IF({parts.is_filled},{item},{FAILURE})" if parts.is_filled else item, "item")


@form()
def length(xl: Excel, items: Operand) -> Number:
    if isinstance(items, Parts):
        count = reduced(xl, items, "0", lambda total, item: f"{total}+1+0*LEN({item})")
    else:
        count = f"LEN({value_of(xl, items, Kind.TEXT)})"
    return xl.number(count, "length", places=0, written="0")


@form()
def replace_each(xl: Excel, text: Text, pattern: Pattern, change: Lambda) -> Text:
    """The text is cut at each end of each match, and the matches are marked."""
    found = search(xl, text, pattern)
    marked = found.restored(replaced(xl, found.text, found.regex, "\x04\x03$0\x04"))

    def changed(part: Value, _place: None) -> Value:
        new = value_of(xl, change(xl.text(f"MID({part},2,{LONGEST_TEXT})", "match"), None))
        return xl.text(f"IF(EXACT(LEFT({part}),CHAR(3)),{passed_on(new)},{part})")

    return join(xl, map_(xl, Parts(_split_at(xl, marked, xl.literal(PARTING))), changed), "")


@form()
def join_filled(xl: Excel, parts: Operand, separator: Fixed[str]) -> Text:
    texts = [value_of(xl, item, Kind.TEXT) for item in taken(xl, parts, Listed).items]
    between = xl.literal(separator)
    trimmed = [xl.or_else(passed_on(trim(xl, text)), '""') for text in texts]
    packed = "&".join(f'IF({text}="","",{between}&{text})' for text in trimmed) or '""'
    return xl.text(f"MID({packed},LEN({between})+1,{LONGEST_TEXT})", "joined", sure=True)
