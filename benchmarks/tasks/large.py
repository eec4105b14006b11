"""Tasks for very long tables: nearly every row is distinct, so that no cache can help."""

from decimal import ROUND_HALF_UP, Decimal
from random import Random

from tasks.text import Row, initial_and_surname, moment

names = initial_and_surname


def wide(r: Random) -> Row:
    """The names, amid 1,000 columns of other names, codes and numbers."""
    (name, cell), output = names(r).items()
    kinds = (
        lambda: names(r)[name],
        lambda: f"{r.getrandbits(24):x}",
        lambda: str(r.randrange(999)),
    )
    others = [(f"c{n}", kinds[n % len(kinds)]()) for n in range(1000)]
    return dict([*others[:500], (name, cell), *others[500:], output])


def long_cells(r: Random) -> Row:
    text = ", ".join(names(r)["name"] for _ in range(1000))[:10_000].strip()
    return {"t": text, "loud": text.upper() + "!"}


def dates(r: Random) -> Row:
    time = moment(r)
    return {
        "logged": f"{time:%Y-%m-%d %H:%M}:{r.randrange(60):02}",
        "shown": f"{time:%d %b %Y, %H:%M}",
    }


def numbers(r: Random) -> Row:
    amount = Decimal(r.randrange(10**6, 10**10)).scaleb(-3)
    cents = amount.quantize(Decimal("0.01"), ROUND_HALF_UP)
    return {"amount": str(amount), "shown": f"${cents:,}"}


def order(r: Random) -> Row:
    """Ten columns, most of which do not matter."""
    return {
        "quantity": str(r.randint(1, 40)),
        "price": f"{r.uniform(1, 200):.2f}",
        "shipping": f"{r.uniform(0, 30):.2f}",
        "kilos": f"{r.uniform(0.1, 50):.1f}",
        "distance": str(r.randint(1, 900)),
        "age": str(r.randint(18, 90)),
        "visits": str(r.randint(0, 30)),
        "region": r.choice(("north", "south", "east", "west")),
        "channel": r.choice(("web", "shop", "phone")),
        "member": r.choice(("yes", "no")),
    }


def formula(r: Random) -> Row:
    row = order(r)
    total = int(row["quantity"]) * Decimal(row["price"]) + Decimal(row["shipping"])
    return row | {"total": str(total)}


def rule(r: Random) -> Row:
    row = order(r)
    is_offered = (int(row["age"]) >= 65 and row["member"] == "yes") or (
        int(row["visits"]) >= 20 and row["channel"] == "web"
    )
    return row | {"offer": "yes" if is_offered else "no"}
