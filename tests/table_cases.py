"""Columns of dates, times and amounts, each in the few layouts that one table has."""

from sql_checks import SCALE

# Each reader, and the layouts of one table. A # is a number.
AMOUNT_TABLES = [
    ("parse_number(s)", ["#", "-#", "n/a", ""]),
    ("parse_number(s)", ["$#", "-$#", "($#)", "USD #", "#-"]),
    ("parse_number(s)", ["#%", "-#%"]),
    ("parse_number(s)", ["order # of #", "row: #, #", "none"]),
    ("parse_number(s, -1)", ["# to #", "# to -#", "#"]),
    ("parse_abbreviated(s)", ["#K", "$#M", "# bn", "#"]),
    ('parse_money(s, "CR")', ["£#", "# CR", "(#)", "USD -#", "#m", "-"]),
    ('parse_rate(s, "fraction")', ["#%", "# bps", "#"]),
    ('parse_measure(s, "kg")', ["#kg", "# g", "# lb # oz", "# Pounds", "soon"]),
    ('parse_measure(s, "C")', ["#°F", "-# C", "#K", "#°C", "#F"]),
    ('parse_duration(s, "minutes")', ["#h #m", "# min", "# days"]),
]
FULL = '"YYYY-MM-DD HH:mm:ss"'
DATE_TABLES = [
    ("M/D/Y", ["{m}/{d}/{Y}", "", "soon"]),
    ("D/M/Y", ["{Y}-{mm}-{dd}", "{Y}-{mm}-{dd}T{H}:{M}:{M}Z"]),
    ("D/M/Y", ["{d}.{m}.{y}", "{d} {b} {Y} {h}:{M} PM", "{B} {d}th, {Y}", "{Y}{mm}{dd}"]),
    ("M/D/Y or D/M/Y", ["{d}/{m}/{Y} {h}:{M}am", "{m}-{d}-{Y} {h}pm"]),
    ("D/M/Y or M.D.Y", ["{d}/{m}/{Y}", "{m}.{d}.{Y}"]),
    ("Y/M/D", ["paid on {y}/{m}/{d} by Al", "no. 7 on Tue {b} {d} {H}:{M}:{M} UTC {Y}"]),
    ("D/M/Y", ["{B} {Y}", "{m}/{Y}", "{d} {b}", "Q{q} {Y}", "{Y}"]),
    ("M/D/Y", ["{m}/{d}/{old} {H}:{M}", "{d}-{b}-{old}", "{Y}年{m}月{d}日"]),
]
TIME_TABLES = [
    ["{H}:{M}", "{h}:{M}:{M} AM", ""],
    ["at {H}:{M} sharp", "{h}:{M} pm UTC", "late"],
    ["{h}pm", "{h}.{M} a.m.", "{H}{M}", "{h}:{M}p", "{H}:75"],
]


def decimals(rng, count):
    """Many halves, on which roundings differ, and some cells that are no number."""
    usual = ["0", "1", "3", "-7", "1.5", "2.5", "-0.5", "0.125", "0.3", "0.1", "12", "999950", ""]
    drawn = (f"{rng.randint(-9999, 99999) / 1000:.{rng.randint(0, 3)}f}" for _ in range(count))
    return [rng.choice([number, rng.choice([*usual, "n/a"])]) for number in drawn]


def moments(rng, layouts, count):
    def drawn():
        month, day = rng.randint(1, 12), rng.choice([1, 9, 12, 13, 28, 30, 31])
        name = ["January", "february", "March", "APRIL", "May", "June"][month % 6]
        return rng.choice(layouts).format(
            **{"d": day, "dd": f"{day:02}", "m": month, "mm": f"{month:02}", "q": 1 + month % 4},
            **{"Y": rng.randint(1960, 2060), "y": rng.choice(["07", "31", "49", "50", "99"])},
            **{"b": name[:3], "B": name, "old": rng.randint(1700, 2100), "h": rng.randint(1, 12)},
            **{"H": f"{rng.randrange(24):02}", "M": rng.choice(["00", "05", "30", "45", "59"])},
        )

    return [drawn() for _ in range(count * SCALE)]


def amounts(rng, layouts):
    def drawn(layout):
        numbers = rng.choices(["7", "12", "0.5", "3.25", "48"], k=layout.count("#"))
        return layout.replace("#", "{}").format(*numbers)

    return list(map(drawn, layouts * 4 * SCALE))
