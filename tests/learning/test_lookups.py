"""Each kind of lookup is learned from a few examples, and holds on the other rows."""

import pickle
from random import Random

import pytest

import synth

RANDOM = Random(3)
NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Yew"]
IDS = RANDOM.sample(range(1000, 9999), len(NAMES))
STAFF = [
    {"id": f"E{n}", "name": name, "boss": f"E{IDS[(3 * k + 1) % 11]}", "rate": f"{11 + 3 * k}.5"}
    for k, (n, name) in enumerate(zip(IDS, NAMES, strict=True))
]
NAME_OF = {row["id"]: row["name"] for row in STAFF}
BANDS = [{"from": f"{n}0", "to": f"{n + 6}9", "size": NAMES[n // 7]} for n in range(1, 50, 7)]
ZONES = [
    {"zone": zone, "up to": kg, "price": f"{n}{kg}.90"}
    for n, zone in enumerate("ABC", start=1)
    for kg in ("2", "5", "20")
]
ROUTES = [{"a": a, "b": b, "km": str(RANDOM.randrange(900))} for a in NAMES[:4] for b in NAMES[4:8]]
SHOPS = [{"word": w, "kind": k} for w, k in [("cab", "Taxi"), ("cab eats", "Food"), ("inn", "Bed")]]
CODES = [{"code": c, "land": n} for c, n in zip(["1", "44", "441", "49", "7"], NAMES, strict=False)]

KINDS = {
    "exact key": (STAFF, [(r["id"], r["name"]) for r in STAFF]),
    "any case": (STAFF, [(f" {r['id'].lower()}", r["name"]) for r in STAFF]),
    "cut key": (STAFF, [(f"log/{r['id']}_{n}.txt", r["name"]) for n, r in enumerate(STAFF)]),
    "rebuilt key": (STAFF, [(f"#{r['id'][1:]}", r["name"]) for r in STAFF]),
    "chain": (STAFF, [(r["id"], NAME_OF[r["boss"]]) for r in STAFF]),
    "in text": (STAFF, [(r["id"], f"Dear {r['name'].upper()}!") for r in STAFF]),
    "in a sum": (STAFF, [(r["id"], n, n * float(r["rate"])) for n, r in enumerate(STAFF, start=3)]),
    "kept if absent": (STAFF, [("guest", "guest"), ("temp", "temp"), *NAME_OF.items(), ("x", "x")]),
    "two keys": (ROUTES, [(r["a"], r["b"], r["km"]) for r in RANDOM.sample(ROUTES, 16)]),
    "both ends": (
        BANDS,
        [(75, "Ash"), (160, "Cedar"), (300, "Fir"), (81, "Birch"), (499, "Larch"), (900, None)],
    ),
    "key and band": (
        ZONES,
        [
            ("A", 1, "12.90"),
            ("B", 4, "25.90"),
            ("C", 7, "320.90"),
            ("A", 3, "15.90"),
            ("B", 2, "22.90"),
        ],
    ),
    "keyword": (
        SHOPS,
        [
            ("CAB 24h", "Taxi"),
            ("The Old Inn", "Bed"),
            ("inn at sea", "Bed"),
            ("my cab x", "Taxi"),
            ("pay cab eats", "Food"),
        ],
    ),
    "prefix": (
        CODES,
        [("4420", "Birch"), ("4912", "Elm"), ("1744", "Ash"), ("7149", "Fir"), ("4417", "Cedar")],
    ),
}


def taught(table, rows, examples=4, **options):
    data = [(*row[:-1], row[-1] if n < examples else None) for n, row in enumerate(rows)]
    return synth.learn(data, lookup={"t": table}, timeout=30, **options)


@pytest.mark.parametrize("kind", KINDS)
def test_kinds_of_lookup(kind):
    table, rows = KINDS[kind]
    model = taught(table, rows)
    assert model.predict([row[:-1] for row in rows]) == [row[-1] for row in rows], model.program


def test_an_absent_key_is_never_sure_even_with_an_example_of_one():
    model = taught(STAFF, [("E1", "none"), ("E2", "none"), *NAME_OF.items()], 6, grammar="text")
    keys = ["E3", STAFF[-1]["id"]]
    assert (model.predict(keys), model.status(keys)) == (["none", "Yew"], ["unfamiliar", "sure"])
    assert model.why(keys)[0] == "its key is not in t"
    assert pickle.loads(pickle.dumps(model)).predict(keys) == ["none", "Yew"]


def test_a_limit_that_no_example_lies_on_is_in_doubt():
    table = [{"from": row["from"], "size": row["size"]} for row in BANDS]
    rows = [(15, "Ash"), (160, "Cedar"), (300, "Fir"), (450, "Larch"), (220, None), (230, None)]
    assert taught(table, rows, grammar="text").status([220, 230]) == ["ambiguous", "sure"]


def test_a_random_sample_is_certified_with_the_table_as_a_part_of_the_class():
    rows = Random(0).choices(list(NAME_OF.items()), k=200)
    model = synth.learn(rows, lookup=STAFF, grammar="text")
    plain = synth.Grammar.load("text").parse("x", columns=["x"])
    assert model.program == 'look_up("name" in "lookup" where "id" is x)'
    assert model.summary["bits"] > plain.bits + 8
    assert model.certificate.certified
    assert model.certificate.statement.endswith("with the same lookup tables")
