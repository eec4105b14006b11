"""Moving and rounding dates, as Excel's serial numbers: days, with the time as a fraction."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from fractions import Fraction

from synth.export.excel.builder import FAILURE, Excel
from synth.export.excel.cells import NUDGE
from synth.export.excel.conversions import cleaned, rounded
from synth.export.excel.forms.arithmetic import constant, multiply
from synth.export.excel.forms.declaration import DAY_ZERO, form
from synth.export.excel.operands import SHIFT_DAYS, Accepts, Interval, Number, When
from synth.export.operands import Fixed, MismatchError
from synth.operators.dates.business import fiscal_shift, rolls
from synth.operators.dates.calculating import UNIT_MONTHS, UNIT_SECONDS, read_step
from synth.operators.dates.moment import WHOLE_DATE

DAY = UNIT_SECONDS["day"]
DAYS_BEFORE_ZERO = (DAY_ZERO.date() - date.min).days  # steps are counted from the year 1


def _unit(unit: str) -> str:
    if (unit := unit.removesuffix("s")) not in UNIT_SECONDS | UNIT_MONTHS:
        raise MismatchError(f"the unit {unit!r}")
    return unit


def _days(seconds: int) -> str:
    return str(Fraction(seconds, DAY))


def _plus(code: str, term: str) -> str:
    return code if term == "0" else f"{code}+{term}".replace("+-", "-")


def _changed(xl: Excel, moment: When, change: Callable[[str], str], *, by_time: bool) -> When:
    """`by_time` says that the change may carry the time of day over into another date."""

    def serial(accepts: Accepts, timed: bool) -> str:
        at = xl.let(change(moment.serial(accepts, timed or by_time)), "date")
        return at if timed or not by_time else xl.let(f"INT({at}{NUDGE})", "date")

    return replace(moment, serial=serial, has_time=moment.has_time or by_time)


def _months_later(xl: Excel, moment: When, months: object) -> When:
    def serial(accepts: Accepts, timed: bool) -> str:
        at = moment.serial(accepts, timed)
        return xl.let(
            f"EDATE(INT({at}),{months})+MOD({at},1)" if timed else f"EDATE({at},{months})", "date"
        )

    return replace(moment, serial=serial)


@form()
def add_time(xl: Excel, moment: When, count: Fixed[int], unit: Fixed[str]) -> When:
    if (unit := _unit(unit)) in UNIT_MONTHS:
        return _months_later(xl, moment, count * UNIT_MONTHS[unit])
    seconds = count * UNIT_SECONDS[unit]
    if moment.knowns == {""}:  # a time alone must not become negative, which TEXT would refuse
        seconds %= DAY
    return _changed(xl, moment, lambda at: _plus(at, _days(seconds)), by_time=bool(seconds % DAY))


@form()
def add_amount(xl: Excel, moment: When, count: Number, unit: Fixed[str]) -> When:
    if (unit := _unit(unit)) in UNIT_MONTHS:
        size = UNIT_MONTHS[unit]
        months = count if size == 1 else multiply(xl, count, constant(xl, size))
        return _months_later(xl, moment, _whole(xl, months))
    seconds = rounded(xl, multiply(xl, count, constant(xl, UNIT_SECONDS[unit])), 0)
    if UNIT_SECONDS[unit] < DAY or moment.has_time:
        moved = f"MOD({seconds},{DAY})" if moment.knowns == {""} else seconds
        return _changed(xl, moment, lambda at: f"{at}+{moved}/{DAY}", by_time=True)
    days = count if unit == "day" else multiply(xl, count, constant(xl, 7))

    def serial(accepts: Accepts, timed: bool) -> str:
        at = f"{moment.serial(accepts, timed)}+{days}"
        return xl.let(at if timed else f"INT({at})", "date")

    return replace(moment, serial=serial)


def _whole(xl: Excel, number: Number) -> str:
    number = cleaned(xl, number)
    if number.places == 0:
        return number.code
    return xl.let(f"IF({number}=INT({number}),{number},{FAILURE})", "count")


@form()
def fiscal_date(xl: Excel, moment: When, first_month: Fixed[str], naming: Fixed[str]) -> When:
    return _months_later(xl, moment, fiscal_shift(first_month, naming))


# Periods


def _placed(known: str) -> str:
    """A month of a known year has a first day, even where the text named no day."""
    return known + "MDW" if known.startswith("YQ") and "D" not in known else known


def _bounded(
    xl: Excel, moment: When, step: str, pick: Callable[[str, str, str], str], *, by_time: bool
) -> When:
    """`pick` makes a serial of the moment and of the start and the end of its period."""
    count, unit = read_step(step)
    if count <= 0:
        raise MismatchError(f"the step {step!r}")
    seconds = count * UNIT_SECONDS.get(_unit(unit), 0)
    is_fine = bool(seconds % DAY)

    def serial(accepts: Accepts, timed: bool) -> str:
        with_time = is_fine or (by_time and moment.has_time)
        at = moment.serial(lambda known: accepts(_placed(known)), with_time)
        ends = (
            _by_seconds(xl, at, seconds, moment)
            if seconds
            else _by_months(xl, at, count * UNIT_MONTHS[unit])
        )
        found = xl.let(pick(at, *ends), "date")
        return xl.let(f"INT({found}{NUDGE})", "date") if is_fine and not timed else found

    return When(serial, frozenset(map(_placed, moment.knowns)), is_fine, moment.is_early)


def _by_seconds(xl: Excel, at: str, seconds: int, moment: When) -> tuple[str, str]:
    size, offset = _days(seconds), (DAYS_BEFORE_ZERO - SHIFT_DAYS * moment.is_early) * DAY % seconds
    moved = _plus(at, _days(offset)) + NUDGE * bool(seconds % DAY)
    start = f"INT({moved})" if seconds == DAY else f"FLOOR.MATH({moved},{size})"
    start = xl.let(_plus(start, _days(-offset)), "start")
    return start, xl.let(f"{start}+{size}", "end")


def _by_months(xl: Excel, at: str, months: int) -> tuple[str, str]:
    if months % 12:
        month = f"FLOOR.MATH(MONTH({at})-1,{months})+1" if months > 1 else f"MONTH({at})"
        if 12 % months:
            raise MismatchError(f"a step of {months} months")
        start = f"DATE(YEAR({at}),{month},1)"
    else:
        year = f"FLOOR.MATH(YEAR({at}),{months // 12})" if months > 12 else f"YEAR({at})"
        start = f"DATE({year},1,1)"
    start = xl.let(start, "start")
    return start, xl.let(f"EDATE({start},{months})", "end")


@form()
def round_date(xl: Excel, moment: When, step: Fixed[str], mode: Fixed[str]) -> When:
    def pick(at: str, start: str, end: str) -> str:
        stays = f"{at}{NUDGE}<({start}+{end})/2" if mode == "nearest" else f"{at}<{start}{NUDGE}"
        return start if mode == "down" else f"IF({stays},{start},{end})"

    return _bounded(xl, moment, step, pick, by_time=mode != "down")


@form()
def period(xl: Excel, moment: When, step: Fixed[str]) -> Interval:
    start = _bounded(xl, moment, step, lambda _at, start, _end: start, by_time=False)
    return Interval(start, _bounded(xl, moment, step, lambda _at, _start, end: end, by_time=False))


@form()
def offset_period(xl: Excel, moment: When, step: Fixed[str], offset: Fixed[str]) -> Interval:
    count, unit = read_step(offset)
    span = period(xl, add_time(xl, moment, -count, unit), step)
    return Interval(*(add_time(xl, end, count, unit) for end in (span.start, span.end)))


@form()
def inclusive_period(xl: Excel, span: Interval) -> Interval:
    return Interval(span.start, add_time(xl, span.end, -1, "second"))


@form()
def period_start(xl: Excel, span: Interval) -> When:
    return span.start


@form()
def period_end(xl: Excel, span: Interval) -> When:
    return span.end


# Differences


def _both(xl: Excel, start: When, end: When, accepts: Accepts, *, timed: bool) -> list[str]:
    """Their serials, shifted alike."""
    is_early = start.is_early or end.is_early
    shifts = ((m, f"+{SHIFT_DAYS}" * (is_early != m.is_early)) for m in (start, end))
    return [xl.let(moment.serial(accepts, timed) + shift, "date") for moment, shift in shifts]


@form()
def time_between(xl: Excel, start: When, end: When, unit: Fixed[str]) -> Number:
    unit, timed = _unit(unit), start.has_time or end.has_time
    has_year = any("Y" in known for known in start.knowns | end.knowns)
    first, last = _both(xl, start, end, lambda known: ("Y" in known) == has_year, timed=timed)
    if start.knowns | end.knowns == {""}:
        elapsed = f"MOD(ROUND(({last}-{first})*{DAY},0),{DAY})"
        code = f"INT({elapsed}/{UNIT_SECONDS[unit]})" if unit in UNIT_SECONDS else f"0*{elapsed}"
    elif unit in UNIT_MONTHS:
        code = _months_between(xl, first, last, UNIT_MONTHS[unit], timed=timed)
    elif timed or unit != "day":
        code = f"TRUNC(ROUND(({last}-{first})*{DAY},0)/{UNIT_SECONDS[unit]})"
    else:
        code = f"{last}-{first}"
    return xl.number(code, unit + "s", places=0, written="0")


def _months_between(xl: Excel, first: str, last: str, size: int, *, timed: bool) -> str:
    """DATEDIF would find no month from 31 January to the end of February."""
    early, late = xl.let(f"MIN({first},{last})", "early"), xl.let(f"MAX({first},{last})", "late")
    months = f"12*(YEAR({late})-YEAR({early}))+MONTH({late})-MONTH({early})"
    months = xl.let(months, "months")
    moved = f"EDATE(INT({early}),{months})" + f"+MOD({early},1)" * timed
    whole = xl.let(f"{months}-IF({moved}>{late}{NUDGE * timed},1,0)", "months")
    return f"SIGN({last}-{first})*{whole if size == 1 else f'INT({whole}/{size})'}"


@form()
def half_of_year(xl: Excel, moment: When) -> Number:
    day = moment.serial(lambda known: "Q" in known, False)
    return xl.number(f"IF(MONTH({day})<7,1,2)", "half", places=0, written="0")


# Working days


def _is_whole(known: str) -> bool:
    return known.startswith(WHOLE_DATE)


def _by_day(xl: Excel, moment: When, change: Callable[[str], str]) -> When:
    def serial(_accepts: Accepts, timed: bool) -> str:
        at = moment.serial(_is_whole, timed)
        day = xl.let(f"INT({at})", "date") if timed else at
        return xl.let(change(day) + f"+MOD({at},1)" * timed, "date")

    return replace(moment, serial=serial, knowns=frozenset([WHOLE_DATE]))


@form()
def add_workdays(xl: Excel, moment: When, count: Number) -> When:
    return _by_day(xl, moment, lambda day: f"WORKDAY({day},{_whole(xl, count)})")


@form()
def roll_date(xl: Excel, moment: When, day: Fixed[str], direction: Fixed[str]) -> When:
    moves = ",".join(map(str, rolls(day, direction)))
    return _by_day(xl, moment, lambda at: f"{at}+CHOOSE(WEEKDAY({at},2),{moves})")


@form()
def workdays_between(xl: Excel, start: When, end: When, counted: Fixed[str]) -> Number:
    first, last = _both(xl, start, end, _is_whole, timed=False)
    code = f"NETWORKDAYS({first},{last})"
    if counted in ("first", "last"):
        left_out = f"{'MAX' if counted == 'first' else 'MIN'}({first},{last})"
        code += f"-IF(WEEKDAY({left_out},2)>5,0,IF({last}<{first},-1,1))"
    return xl.number(code, "days", places=0, written="0")
