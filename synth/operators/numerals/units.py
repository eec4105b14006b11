"""The units of measure: their sizes and spellings."""

from decimal import Decimal
from functools import cache
from typing import NamedTuple

# A unit is its name, its size, and its other spellings in lower case. A line that starts with `+`
# may follow the units above it, as inches follow feet. A spelling of two letters also takes an s.
DIMENSIONS = {
    "mass": """
        t | 1000000 | mt, ton, tonne, metric ton
        + kg | 1000 | kilo, kilogram, kilogramme, kgm
        + g | 1 | gm, gr, grm, gram, gramme
        mg | 0.001 | milligram
        mcg | 0.000001 | ug, microgram
        short tons | 907184.74 | short ton, us ton
        st | 6350.29318 | stone
        + lb | 453.59237 | pound, #
        + oz | 28.349523125 | ounce
        troy oz | 31.1034768 | ozt, troy ounce
        carats | 0.2 | ct, carat
    """,
    "length": """
        km | 1000 | kilometer, kilometre
        + m | 1 | meter, metre, mtr
        + cm | 0.01 | centimeter, centimetre
        + mm | 0.001 | millimeter, millimetre
        microns | 0.000001 | um, micron, micrometer, micrometre
        mi | 1609.344 | mile
        + yd | 0.9144 | yard
        + ft | 0.3048 | foot, feet, '
        + in | 0.0254 | inch, inches, "
        nmi | 1852 | nautical mile
    """,
    "area": """
        km2 | 1000000 | sq km, sqkm, sq kilometer, sq kilometre
        ha | 10000 | hectare
        m2 | 1 | sq m, sqm, sq meter, sq metre
        cm2 | 0.0001 | sq cm, sqcm, sq centimeter, sq centimetre
        sq mi | 2589988.110336 | mi2, sqmi, sq mile
        acres | 4046.8564224 | ac, acre
        sq yd | 0.83612736 | yd2, sqyd, sq yard
        sq ft | 0.09290304 | ft2, sqft, sf, sq foot, sq feet
        sq in | 0.00064516 | in2, sqin, sq inch, sq inches
    """,
    "volume": """
        m3 | 1000000 | cbm, cu m, cu meter, cu metre
        hl | 100000 | hectoliter, hectolitre
        l | 1000 | lt, ltr, liter, litre
        + ml | 1 | cc, cm3, milliliter, millilitre
        dl | 100 | deciliter, decilitre
        cl | 10 | centiliter, centilitre
        bbl | 158987.294928 | barrel
        cu ft | 28316.846592 | ft3, cuft, cu foot, cu feet
        cu in | 16.387064 | in3, cu inch, cu inches
        gal | 3785.411784 | gallon, us gal, us gallon
        + qt | 946.352946 | quart
        + pt | 473.176473 | pint
        + cups | 236.5882365 | c, cup
        + fl oz | 29.5735295625 | oz, floz, ounce, fluid oz, fluid ounce
        + tbsp | 14.78676478125 | tbs, tablespoon
        + tsp | 4.92892159375 | teaspoon
        UK gal | 4546.09 | uk gallon, imp gal, imperial gallon
        + UK pt | 568.26125 | uk pint, imp pt, imperial pint
    """,
    "time": """
        365 days | 31536000 | y, yr, year
        + 30 days | 2592000 | mo, mth, month
        + weeks | 604800 | w, wk, week
        + days | 86400 | d, day
        + hours | 3600 | h, hr, hour
        + minutes | 60 | m, min, minute, '
        + seconds | 1 | s, sec, second, "
        + ms | 0.001 | msec, millisecond
        microseconds | 0.000001 | us, usec, microsecond
        ns | 0.000000001 | nsec, nanosecond
    """,
    "calendar": """
        years | 12 | y, yr, year
        + months | 1 | m, mo, mth, month
        quarters | 3 | qtr, quarter
    """,
    "temperature": """
        C | 1.8 | celsius, centigrade
        F | 1 | fahrenheit
        K | 1.8 | kelvin
    """,
    "data": """
        B | 1 | byte
        bits | 0.125 | bit
        KB | 1000 | k, kbyte, kilobyte
        MB | 1000000 | m, mbyte, meg, megabyte
        GB | 1000000000 | g, gbyte, gig, gigabyte
        TB | 1000000000000 | t, terabyte
        PB | 1000000000000000 | petabyte
        1024 B | 1024 | kib
        1024^2 B | 1048576 | mib
        1024^3 B | 1073741824 | gib
        1024^4 B | 1099511627776 | tib
    """,
    "binary data": """
        binary B | 1 | b, byte
        binary bits | 0.125 | bit
        KiB | 1024 | k, kb, kbyte, kilobyte
        MiB | 1048576 | m, mb, mbyte, meg, megabyte
        GiB | 1073741824 | g, gb, gbyte, gig, gigabyte
        TiB | 1099511627776 | t, tb, terabyte
        PiB | 1125899906842624 | pb, petabyte
    """,
    "data rate": """
        bps | 1 | bit/s
        kbps | 1000 | kbit/s
        Mbps | 1000000 | mbit/s
        Gbps | 1000000000 | gbit/s
    """,
    "speed": """
        km/h | 1 | kmh, kph, kmph, km/hr, kilometers/hour, kilometres/hour
        mph | 1.609344 | mi/h, miles/hour
        m/s | 3.6 | mps, m/sec, meters/second, metres/second
        ft/s | 1.09728 | fps, ft/sec, feet/second
        knots | 1.852 | kn, kt, knot
    """,
    "pressure": """
        Pa | 1 | pascal
        hPa | 100 | mbar, mb, millibar
        kPa | 1000 | kilopascal
        MPa | 1000000 | megapascal
        bar | 100000 |
        atm | 101325 | atmosphere
        psi | 6894.757293168361 |
        mmHg | 133.322387415 | mm hg
        inHg | 3386.388640341 | in hg
    """,
    "energy": """
        J | 1 | joule
        kJ | 1000 | kilojoule
        MJ | 1000000 | megajoule
        kcal | 4184 | cal, calorie, kilocalorie
        Wh | 3600 |
        kWh | 3600000 |
        MWh | 3600000000 |
        GWh | 3600000000000 |
        BTU | 1055.05585262 |
    """,
    "power": """
        W | 1 | watt
        kW | 1000 | kilowatt
        MW | 1000000 | megawatt
        hp | 745.69987158227022 | bhp, horsepower
    """,
}
EVERYDAY_UNITS = (  # likely enough to be guessed where no cell names them
    "kg", "g", "lb", "oz", "st", "km", "m", "cm", "mm", "mi", "yd", "ft", "in", "m2", "ha", "acres",
    "sq ft", "l", "ml", "gal", "UK gal", "fl oz", "C", "F", "K", "binary B", "KiB", "MiB", "GiB",
    "km/h", "mph", "m/s", "knots", "bar", "psi", "kPa", "kJ", "kcal", "kW", "hp",
)  # fmt: skip
ZEROS = {"C": "32", "K": "-459.67"}  # in Fahrenheit
MINOR_UNITS = {  # of a bare number at the end, as in 5'11 or 1h30
    "ft": "in", "st": "lb", "lb": "oz", "m": "cm", "hours": "minutes", "minutes": "seconds",
}  # fmt: skip


class Unit(NamedTuple):
    name: str
    dimension: str
    size: Decimal
    zero: Decimal
    family: int  # units that may follow each other share it
    spellings: tuple[str, ...]


@cache
def units() -> dict[str, Unit]:
    """By name."""
    found: dict[str, Unit] = {}
    family = 0
    for dimension, table in DIMENSIONS.items():
        for line in table.strip().splitlines():
            name, size, others = map(str.strip, line.split("|"))
            family += not name.startswith("+")
            name = name.removeprefix("+ ")
            own = [name.lower()] * (not name[0].isdigit())
            spelled = (*own, *filter(None, others.split(", ")))
            zero = Decimal(ZEROS.get(name, 0))
            found[name] = Unit(name, dimension, Decimal(size), zero, family, spelled)
    return found


@cache
def spellings(dimension: str) -> dict[str, Unit]:
    """The longest first."""
    members = [unit for unit in units().values() if unit.dimension == dimension]
    found = {word + "s": unit for unit in members for word in unit.spellings if len(word) > 1}
    found |= {word: unit for unit in members for word in unit.spellings}
    return {word: found[word] for word in sorted(found, key=len, reverse=True)}
