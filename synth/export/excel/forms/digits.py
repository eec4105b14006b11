"""Numbers read out of a cell's digits."""

from synth.export.excel.builder import FAILURE, Excel
from synth.export.excel.cells import NUDGE
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.patterns import all_extracted, has_match, nth_of, replaced
from synth.export.excel.operands import Number, Text
from synth.export.operands import Fixed, MismatchError
from synth.operators.check_digits import SCHEMES
from synth.operators.digits import CLOCK, DOUBLED, HOUR, ISO_DATE


def _whole(xl: Excel, code: str) -> Number:
    return xl.number(code, places=0, written="0")


@form()
def digit_at(xl: Excel, text: Text, index: Fixed[int]) -> Number:
    return _whole(xl, f"VALUE({nth_of(xl, all_extracted(xl, text, '[0-9]'), index)})")


@form()
def digit_run(xl: Excel, text: Text, index: Fixed[int]) -> Number:
    return _whole(xl, f"VALUE({nth_of(xl, all_extracted(xl, text, '[0-9]+'), index)})")


def _summed(xl: Excel, text: Text, term: str, *, from_right: bool = False) -> Number:
    """`term` has a place for a digit, and one for how many come before it."""
    digits = xl.let(replaced(xl, text, "[^0-9]"), "digits")

    def value(place: str) -> str:
        before = f"LEN({digits})-{place}" if from_right else f"{place}-1"
        return term.format(f"VALUE(MID({digits},{place},1))", before)

    return _whole(xl, f"SUM(MAP(SEQUENCE(LEN({digits})),{xl.function(['place'], value)}))")


@form()
def digit_sum(xl: Excel, text: Text) -> Number:
    return _summed(xl, text, "{}")


def _weighted(weights: tuple[int, ...]) -> str:
    if not 0 < len(weights) < 250:
        raise MismatchError(f"{len(weights)} weights")
    return f"{{}}*CHOOSE(MOD({{}},{len(weights)})+1,{','.join(map(str, weights))})"


@form()
def weighted_digits(xl: Excel, text: Text, weights: Fixed[tuple[int, ...]]) -> Number:
    return _summed(xl, text, _weighted(weights))


@form()
def weighted_digits_from_right(xl: Excel, text: Text, weights: Fixed[tuple[int, ...]]) -> Number:
    return _summed(xl, text, _weighted(weights), from_right=True)


@form()
def luhn_sum(xl: Excel, text: Text) -> Number:
    doubled = f"CHOOSE({{0}}+1,{','.join(map(str, DOUBLED))})"
    return _summed(xl, text, f"IF(MOD({{1}},2)=0,{doubled},{{0}})", from_right=True)


@form()
def check_digit(xl: Excel, text: Text, scheme: Fixed[str]) -> Text:
    weights, marks = SCHEMES[scheme]
    total = weighted_digits_from_right(xl, text, weights) if weights else luhn_sum(xl, text)
    mark = xl.let(f"MID({xl.literal(marks)},MOD({total},{len(marks)})+1,1)", "mark")
    return xl.text(f'IF({mark}=" ",{FAILURE},{mark})' if " " in marks else mark)


def _groups(xl: Excel, text: Text, regex: str, template: str) -> str:
    """Of a regex for the whole text."""
    whole = f"^{regex}$"
    return xl.let(
        f"IF({has_match(xl, text, whole)},{replaced(xl, text, whole, template)},{FAILURE})"
    )


def _or_typed(xl: Excel, text: Text, typed: str, code: str) -> Number:
    """`typed` reads a cell that Excel keeps as a date or a time."""
    cell = text.cell or text.code
    return _whole(xl, f"IF(ISNUMBER({cell}),{typed.format(cell)},{code})")


@form()
def clock_minutes(xl: Excel, text: Text) -> Number:
    hours, minutes = (_groups(xl, text, CLOCK.pattern, group) for group in ("$1", "$2"))
    return _or_typed(xl, text, "ROUND({}*1440,0)", f"{hours}*60+{minutes}")


@form()
def hour_of(xl: Excel, text: Text) -> Number:
    return _or_typed(
        xl, text, f"HOUR({{}}{NUDGE})", f"VALUE({_groups(xl, text, HOUR.pattern, '$1')})"
    )


def _iso_day(xl: Excel, text: Text) -> Number:
    source = xl.text(text.cell or text.code)
    plain = replaced(xl, source, f"^{ISO_DATE.pattern}$|.+", "$1-$2-$3")
    xl.topic = "date"
    return _or_typed(xl, source, "INT({})", f"DATEVALUE({plain})")


@form()
def day_number(xl: Excel, text: Text) -> Number:
    return _whole(xl, f"{_iso_day(xl, text)}-DATE(1970,1,1)")


@form()
def weekday_of(xl: Excel, text: Text) -> Number:
    return _whole(xl, f"WEEKDAY({_iso_day(xl, text)},2)")


@form()
def month_of(xl: Excel, text: Text) -> Number:
    return _whole(xl, f"MONTH({_iso_day(xl, text)})")


@form()
def date_digits(xl: Excel, text: Text) -> Number:
    return _whole(xl, f'VALUE(TEXT({_iso_day(xl, text)},"yyyymmdd"))')
