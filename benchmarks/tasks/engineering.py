"""Laws, tariffs and check digits: each task draws one row of a table, with its output last."""

from collections.abc import Callable
from decimal import Decimal as D
from math import acos, atan, ceil, cos, exp, hypot, log, log10, pi, radians, sin, sqrt, tan, tanh
from random import Random

from tasks.formulas import Row, code, fixed, number, weighted

TASKS: dict[str, Callable[[Random], Row]] = {}


def task(draw: Callable[[Random], dict[str, object]]) -> None:
    TASKS[draw.__name__] = lambda r: {name: str(value) for name, value in draw(r).items()}


def law(name: str, places: int, function: Callable[..., float], **ranges: tuple) -> None:
    """Each range is the least value, the greatest, and the decimal places."""

    def draw(r: Random) -> Row:
        inputs = {column: number(r, *limits) for column, limits in ranges.items()}
        output = fixed(D(repr(function(*map(float, inputs.values())))), places)
        return {column: str(value) for column, value in {**inputs, "out": output}.items()}

    TASKS[name] = draw


# fmt: off
law("cone_volume", 2, lambda r, h: pi * r * r * h / 3, r=(1, 30, 1), h=(1, 90, 1))
law("can_surface", 1, lambda r, h: 2 * pi * r * (r + h), r=(1, 30, 1), h=(1, 90, 1))
law("pendulum", 4, lambda m, g: 2 * pi * sqrt(m / g), m=(0.1, 9, 2), g=(1.5, 25, 2))
law("body_surface", 3, lambda kg, cm: 0.007184 * kg**0.425 * cm**0.725,
    kg=(30, 140, 1), cm=(120, 205, 0))
law("pipe_loss", 3, lambda m, q, c, d: 10.67 * m * (q / c) ** 1.852 / d**4.87,
    m=(10, 900, 0), q=(0.01, 0.2, 3), c=(90, 150, 0), d=(0.1, 0.5, 2))
law("half_life", 2, lambda bq, days: bq * 0.5 ** (days / 8.02), bq=(100, 900, 0), days=(0, 40, 1))
law("charging", 3, lambda v, t, r, c: v * (1 - exp(-t / (r * c))),
    v=(3, 24, 1), t=(0.1, 9, 2), r=(1, 10, 1), c=(0.2, 2, 2))
law("cooling", 2, lambda room, start, t: room + (start - room) * exp(-0.035 * t),
    room=(15, 28, 1), start=(60, 98, 1), t=(0, 90, 0))
law("logistic_growth", 1, lambda day: 5000 / (1 + 40 * exp(-0.12 * day)), day=(0, 70, 2))
law("enzyme_rate", 3, lambda s, e: 8.5 * e * s / (2.4 + s), s=(0.1, 30, 2), e=(0.5, 4, 2))
law("vapour_pressure", 3, lambda t: 6.112 * exp(17.62 * t / (243.12 + t)), t=(-30, 50, 2))
law("reaction_rate", 2, lambda k, c: 4e7 * c * exp(-4200 / k), k=(280, 400, 1), c=(0.1, 2, 2))
law("sound_speed", 2, lambda t: 331.3 * sqrt(1 + t / 273.15), t=(-40, 60, 2))
law("path_loss", 2, lambda km, mhz: 20 * log10(km) + 20 * log10(mhz) + 32.44,
    km=(0.1, 50, 2), mhz=(100, 6000, 0))
law("buffer_ph", 2, lambda base, acid: 4.76 + log10(base / acid),
    base=(0.01, 1, 3), acid=(0.01, 1, 3))
law("channel_capacity", 2, lambda b, s, n: b * log(1 + s / n, 2),
    b=(1, 40, 0), s=(1, 90, 1), n=(0.5, 9, 1))
law("wind_chill", 2, lambda t, v: 13.12 + 0.6215 * t + (0.3965 * t - 11.37) * v**0.16,
    t=(-40, 10, 1), v=(5, 90, 0))
law("thermistor", 2, lambda r: 1 / (1 / 298.15 + log(r / 10000) / 3950) - 273.15,
    r=(800, 90000, 0))
law("altitude", 0, lambda p: 44330 * (1 - (p / 1013.25) ** 0.1903), p=(300, 1030, 2))
law("projectile", 2, lambda v, a: v * v * sin(radians(2 * a)) / 9.81, v=(5, 60, 1), a=(5, 85, 0))
law("tree_height", 2, lambda d, a, eye: d * tan(radians(a)) + eye,
    d=(5, 60, 1), a=(5, 70, 0), eye=(1.3, 1.9, 2))
law("slope_degrees", 2, lambda rise, run: atan(rise / run) * 180 / pi,
    rise=(0.1, 30, 1), run=(5, 60, 1))
law("phase_angle", 4, lambda w, va: acos(w / va), w=(10, 500, 0), va=(510, 900, 0))
law("three_phase", 1, lambda v, i, phi: sqrt(3) * v * i * cos(phi),
    v=(380, 420, 0), i=(1, 60, 1), phi=(0, 1.2, 2))
law("tide", 3, lambda h: 2.1 + 1.4 * sin(0.506 * h), h=(0, 72, 2))
law("impedance", 2, lambda r, f, h: hypot(r, 2 * pi * f * h),
    r=(5, 200, 0), f=(40, 400, 0), h=(0.01, 0.2, 3))
law("wave_speed", 3, lambda m, d: sqrt(9.81 * m / (2 * pi) * tanh(2 * pi * d / m)),
    m=(20, 200, 1), d=(1, 30, 1))
law("damped_swing", 3, lambda a, t: a * exp(-0.3 * t) * cos(2 * t), a=(1, 9, 1), t=(0, 8, 2))
law("savings_plan", 2, lambda pay, apr, n: pay * ((1 + apr / 1200) ** n - 1) / (apr / 1200),
    pay=(50, 900, 0), apr=(1, 9, 2), n=(6, 360, 0))
law("present_value", 2, lambda cash, rate, n: cash / (1 + rate) ** n,
    cash=(100, 90000, 0), rate=(0.01, 0.15, 3), n=(1, 30, 0))
law("mortgage_by_years", 2, lambda p, apr, y: p * apr / 1200 / (1 - (1 + apr / 1200) ** (-12 * y)),
    p=(20000, 600000, 0), apr=(1, 9, 2), y=(5, 35, 0))
law("nest_egg", 2, lambda p, d, r, n: p * (1 + r) ** n + d * ((1 + r) ** n - 1) / r,
    p=(0, 50000, 0), d=(500, 9000, 0), r=(0.01, 0.09, 3), n=(1, 35, 0))
law("write_down", 2, lambda cost, years: cost * 0.82**years, cost=(900, 60000, 0), years=(0, 12, 0))
law("one_rep_max", 1, lambda kg, reps: kg * 36 / (37 - reps), kg=(20, 200, 1), reps=(1, 12, 0))
# fmt: on


def marginal(amount: D, *rates: tuple[int, str]) -> D:
    ends = [start for start, _ in rates[1:]] + [amount]
    parts = (max(min(amount, end) - start, 0) for (start, _), end in zip(rates, ends, strict=True))
    return sum(part * D(rate) for part, (_, rate) in zip(parts, rates, strict=True))


@task
def electricity_blocks(r):
    kwh, plan = r.randint(0, 1500), r.choice(["home", "home", "shop", "farm"])
    standing = {"home": D("9.5"), "shop": D(24), "farm": D("17.25")}[plan]
    energy = marginal(D(kwh), (0, "0.112"), (300, "0.148"), (800, "0.21"))
    return {"plan": plan, "kwh": kwh, "bill": fixed(standing + energy)}


@task
def stamp_duty(r):
    price, second = D(r.randrange(60_000, 1_600_000, 500)), r.choice(["no", "no", "yes"])
    duty = marginal(price, (0, "0"), (250_000, "0.05"), (925_000, "0.1"))
    return {
        "price": price,
        "second": second,
        "duty": fixed(duty + price * 3 / 100 * (second > "o")),
    }


@task
def night_cab(r):
    km, wait, hour = number(r, 0.3, 25, 1), r.randint(0, 20), r.randint(0, 23)
    fare = (D("3.2") + km * D("1.85") + wait * D("0.4")) * (D("1.25") if hour >= 20 else 1)
    return {"km": km, "wait": wait, "hour": hour, "fare": fixed(max(fare, 9))}


@task
def parcel_by_zone(r):
    kg, zone, fragile = number(r, 0.1, 20), r.choice("ABCD"), r.choice(["no", "no", "yes"])
    base, rate = {"A": (4, "0.8"), "B": (6, "1.15"), "C": (9, "1.9"), "D": (15, "3.4")}[zone]
    fee = base + D(rate) * ceil(kg) + D("3.5") * (fragile == "yes") + 12 * (kg > 15)
    return {"kg": kg, "zone": zone, "fragile": fragile, "fee": fixed(fee)}


@task
def basket_with_coupon(r):
    goods, club, coupon = number(r, 5, 160), r.choice(["no", "yes"]), r.choice(["", "", "FIVE"])
    due = goods * (D("0.92") if club == "yes" else 1) - 5 * (bool(coupon) and goods >= 30)
    total = due + D("4.95") * (due < 60)
    return {"goods": goods, "club": club, "coupon": coupon, "total": fixed(total)}


@task
def car_hire(r):
    days, km, size = r.randint(1, 21), r.randint(20, 3000), r.choice(["small", "mid", "van"])
    daily = {"small": 29, "mid": 41, "van": 68}[size] * (D("0.85") if days >= 7 else 1)
    cost = days * daily + max(km - 1500, 0) * D("0.19")
    return {"days": days, "km": km, "size": size, "cost": fixed(cost)}


@task
def roaming(r):
    gb, minutes = number(r, 0, 30, 1), r.randint(0, 900)
    bill = 15 + 4 * ceil(max(gb - 10, 0)) + max(minutes - 500, 0) * D("0.06")
    return {"gb": gb, "minutes": minutes, "bill": fixed(min(bill, 90))}


@task
def usual_vat(r):
    net, vat = number(r, 1, 900), r.choice(["", "", "5", "0", "12.5"])
    return {"net": net, "vat": vat, "gross": fixed(net * (1 + D(vat or 20) / 100))}


@task
def optional_charges(r):
    charges = {n: r.choice(["", number(r, 1, 80)]) for n in ("bar", "spa", "parking", "phone")}
    room = number(r, 60, 300)
    return {"room": room, **charges, "bill": room + sum(filter(None, charges.values()))}


@task
def price_override(r):
    units, listed, agreed = r.randint(1, 40), number(r, 2, 90), r.choice(["", number(r, 2, 90)])
    return {"units": units, "list": listed, "agreed": agreed, "total": units * (agreed or listed)}


def iban_check(country: str, account: str) -> str:
    digits = "".join(str(int(character, 36)) for character in account + country)
    return f"{98 - int(digits) * 100 % 97:02d}"


@task
def iban_digits(r):
    country, account = r.choice(["GB", "IE", "NL"]), r.choice(["ABNA", "WEST"]) + code(r, 10)
    return {"country": country, "account": account, "check": iban_check(country, account)}


@task
def iban_is_valid(r):
    country, account = r.choice(["DE", "AT"]), code(r, 16)
    check = r.choice([iban_check(country, account), code(r, 2)])
    verdict = "valid" if check == iban_check(country, account) else "invalid"
    return {"iban": country + check + account, "verdict": verdict}


@task
def tax_number_with_k(r):
    stem = code(r, 8)
    check = "0123456789K"[-weighted(stem[::-1], [2, 3, 4, 5, 6, 7]) % 11]
    return {"stem": stem, "full": f"{stem}-{check}"}


@task
def passport_digit(r):
    serial = "".join(r.choices("CFGHJKLM", k=2)) + code(r, 7)
    total = sum(int(c, 36) * weight for c, weight in zip(serial, [7, 3, 1] * 3, strict=True))
    return {"serial": serial, "check": total % 10}


@task
def scrambled_letter(r):
    serial = code(r, 7)
    return {"serial": serial, "letter": "JABCZDEFKMX"[int(serial) % 11]}


@task
def byte_sum_in_decimal(r):
    frame = r.randbytes(r.randint(3, 9))
    return {"frame": frame.hex(" "), "check": -sum(frame) % 256}
