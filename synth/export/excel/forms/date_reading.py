"""Reading dates and times, in the layouts that the table has. A date cell is taken as it is."""

import re
from collections.abc import Sequence
from datetime import datetime

from synth.export.excel.builder import FAILURE, Excel, is_reference
from synth.export.excel.forms.declaration import DAY_ZERO, FIRST_DAY, form
from synth.export.excel.forms.logic import first_holding
from synth.export.excel.forms.patterns import extracted, has_match, replaced, with_groups
from synth.export.excel.operands import SHIFT_DAYS, SHIFT_YEARS, Accepts, Text, When
from synth.export.layouts.clocks import clock_layouts
from synth.export.layouts.dates import FLAGS, DateLayout, Read, date_layouts
from synth.export.operands import Fixed, MismatchError
from synth.language.types import read_number
from synth.operators.dates.moment import WHOLE_DATE
from synth.operators.dates.reading import CENTURY_PIVOT, EPOCHS

USUAL_DATES = ("2020-01-02", "01/02/2020 10:30", "2 Jan 2020", "Jan 2, 2020")  # with no specimens
USUAL_TIMES = ("10:30", "3:15pm")
CLOCK = r"\d\d?:\d\d(?::\d\d)?(?: ?[AaPp]\.?[Mm])?"
PLAIN_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")  # that TIMEVALUE reads


def _date_cell(xl: Excel, text: Text, texts: Sequence[str]) -> str | None:
    """The reference, where a number in it can only be one of Excel's dates or times."""
    if any(read_number(own) is not None and xl.read(own) for own in texts):
        return None
    return text.cell or (text.code if is_reference(text.code) else None)


@form()
def parse_date(xl: Excel, text: Text, order: Fixed[str]) -> When:
    if order in EPOCHS:
        return _since_epoch(xl, text, *EPOCHS[order])
    read, texts = xl.read, xl.texts or USUAL_DATES
    moments = list(filter(None, map(read, texts)))
    is_early = any(moment.at < FIRST_DAY for moment in moments)
    if (layouts := date_layouts(texts, read, order)) is None:
        raise MismatchError("dates in such layouts")
    cell = _date_cell(xl, text, texts)
    source = cell or text.code

    def serial(accepts: Accepts, timed: bool) -> str:
        accepted = [own for own in layouts if accepts(own.known)]
        code = _day(xl, source, accepted, texts, is_early=is_early)
        if timed:
            code = xl.let(f"{code}+{_time(xl, source, texts, read, has_date=True)}", "moment")
        typed = f"{cell if timed else f'INT({cell})'}{f'+{SHIFT_DAYS}' * is_early}"
        return xl.let(f"IF(ISNUMBER({cell}),{typed},{code})" if cell else code, "date")

    knowns = frozenset(own.known for own in layouts)
    return When(serial, knowns, any("T" in moment.known for moment in moments), is_early)


def _day(
    xl: Excel, text: str, layouts: Sequence[DateLayout], texts: Sequence[str], *, is_early: bool
) -> str:
    if len(layouts) == 1 and layouts[0].roles == "YMD" and not is_early:
        dates = [own for own in texts if layouts[0].read(own)]
        if all(re.match(r"\d{4}-\d\d-\d\d", own) for own in dates):
            return xl.let(f'IF(MID({text},5,1)="-",DATEVALUE(LEFT({text},10)),{FAILURE})', "date")
    if len(layouts) == 1 and layouts[0].separators:
        return _split_date(xl, text, layouts[0], is_early=is_early)
    code = FAILURE
    for layout in reversed(layouts):
        regex = "(?i)" * layout.has_letters + layout.regex
        parts = _in_order(layout, (layout.year, layout.month, layout.day))
        plain = replaced(xl, text, f"{regex}|.+", with_groups("-".join(parts)))
        if is_early:
            year = f"{'RIGHT' if layout.is_named else 'LEFT'}({plain},4)"
            plain = f"SUBSTITUTE({plain},{year},{year}+{SHIFT_YEARS})"
        day = f"DATEVALUE({plain})"
        code = day if code == FAILURE else xl.or_else(day, code, "date")
    return xl.let(code, "date")


def _in_order(layout: DateLayout, parts: Sequence[str]) -> Sequence[str]:
    """DATEVALUE reads 2020-1-31 and 31-Jan-2020 whatever order the computer's dates have."""
    return parts[::-1] if layout.is_named else parts


def _split_date(xl: Excel, text: str, layout: DateLayout, *, is_early: bool) -> str:
    marks = layout.separators
    listed = xl.array(list(marks)) if marks[1:] else xl.literal(marks)
    split = xl.let(
        f"TEXTSPLIT({text},{listed}{',,TRUE' * bool(marks[1:] or ' ' in marks)})", "parts"
    )
    places = (layout.year, layout.month, layout.day)
    year, *others = (f"INDEX({split},{place[-1]})" for place in places)
    parts = [f"({year}+{SHIFT_YEARS})" if is_early else year, *others]
    day = "DATEVALUE({})".format('&"-"&'.join(_in_order(layout, parts)))
    return xl.let(f"IF(LEN({year})=4,{day},{FAILURE})", "date")


def _since_epoch(xl: Excel, text: Text, epoch: datetime, unit: int) -> When:
    number = xl.let(f"VALUE(TRIM({text}))", "number")
    seconds = {1000: number, 1: f"{number}/1000"}.get(unit, f"{number}*86400+0.0005")
    start = f"+{(epoch - DAY_ZERO).days}" * (epoch != DAY_ZERO)
    at = xl.let(f"IF({number}<10000,{FAILURE},INT({seconds})/86400{start})", "moment")
    return When(
        lambda _, timed: at if timed else xl.let(f"INT({at})", "date"),
        frozenset([WHOLE_DATE]),
        True,
    )


@form()
def parse_time(xl: Excel, text: Text) -> When:
    texts = xl.texts or USUAL_TIMES
    cell = _date_cell(xl, text, texts)
    code = _time(xl, cell or text.code, texts, xl.read, has_date=False)
    at = xl.let(f"IF(ISNUMBER({cell}),MOD({cell},1),{code})" if cell else code, "time")
    return When(lambda accepts, _: at if accepts("") else xl.let(FAILURE), frozenset([""]), True)


def _time(xl: Excel, text: str, texts: Sequence[str], read: Read, *, has_date: bool) -> str:
    """As a part of a day, in whole seconds."""
    moments = {own: read(own) for own in texts if read(own) or not has_date}
    times = {
        own: m.at.time().replace(microsecond=0) if m and "T" in m.known else None
        for own, m in moments.items()
    }
    if not has_date and all(_is_plain(own, at) for own, at in times.items()):
        return xl.let(f'TIMEVALUE({text}&"")', "time")
    clocks = ((re.search(CLOCK, own), at) for own, at in times.items())
    if all(_is_plain(clock[0] if clock else "", at) for clock, at in clocks):
        code = f"TIMEVALUE({extracted(xl, text, CLOCK)})"
        return xl.let(f'IF(ISNUMBER(FIND(":",{text})),{code},0)' if has_date else code, "time")
    if (layouts := clock_layouts(texts, read, has_date=has_date)) is None:
        raise MismatchError("times in such layouts")
    return _time_by_parts(xl, text, layouts, has_date=has_date)


def _is_plain(clock: str, at: object) -> bool:
    if at is None:
        return not re.search(r"\d", clock)
    return bool(re.fullmatch(CLOCK, clock, FLAGS)) and at in (
        _parsed(clock, f) for f in PLAIN_CLOCKS
    )


def _parsed(clock: str, layout: str) -> object:
    try:
        return datetime.strptime(clock, layout).time()
    except ValueError:
        return None


def _time_by_parts(xl: Excel, text: str, layouts: Sequence[str], *, has_date: bool) -> str:
    def normal(regex: str) -> str:
        whole = regex if regex.startswith("^") else f"^.*?{regex}.*".replace("$.*", "$")
        return replaced(xl, text, f"(?is){whole}|.+", "$1:0$2:0$3:$5")

    tested = layouts if has_date else layouts[:-1]
    branches = [(has_match(xl, text, f"(?i){regex}"), normal(regex)) for regex in tested]
    clock = first_holding(xl, branches, '"0:0:0:"' if has_date else normal(layouts[-1]))
    parts = xl.let(f'TEXTSPLIT({clock},":")', "clock")
    hour, minute, second = (
        xl.let(f"VALUE(INDEX({parts},{n}))", name)
        for n, name in enumerate(("hour", "minute", "second"), start=1)
    )
    half = xl.let(f"INDEX({parts},4)", "half")
    is_real = f'AND({hour}<IF({half}="a",13,24),{minute}<60,{second}<60)'
    hours = f'IF({half}="",{hour},MOD({hour},12)+12*({half}="p"))'
    return xl.let(f"IF({is_real},TIME({hours},{minute},{second}),{FAILURE})", "time")


@form()
def make_date(xl: Excel, year: Text, month: Text, day: Text) -> When:
    digits = xl.let(f"TRIM({year})", "year")
    full = f"IF(LEN({digits})=2,{digits}+IF({digits}+0<{CENTURY_PIVOT},2000,1900),{digits})"
    full = xl.let(f"IF(OR(LEN({digits})={{2,4}}),{full},{FAILURE})", "year")
    name, number = xl.let(f"TRIM({month})", "month"), xl.let(f"TRIM({day})", "day")
    if xl.may_hold("[A-Za-z]"):
        number = replaced(xl, number, "(?i)(?:st|nd|rd|th)$")
        named = f'{number}&"-"&SUBSTITUTE({name},".","")&"-"&{full}'
        written = f'IF(ISNUMBER(VALUE({name})),{full}&"-"&{name}&"-"&{number},{named})'
    else:
        written = f'{full}&"-"&{name}&"-"&{number}'
    at = xl.let(f"DATEVALUE({written})", "date")
    return When(lambda _accepts, _timed: at, frozenset([WHOLE_DATE]), False)
