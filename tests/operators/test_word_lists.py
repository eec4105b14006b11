"""What lists of words, tables of classes, keys, names and escapes mean."""

import json
import random
import unicodedata
from decimal import Decimal
from urllib.parse import parse_qs, quote_plus, urlencode

import pytest

from synth.operators.registry import built_in_operators

STREETS = (("street", "St"), ("n", "North"), ("post office box", "PO Box"), ("post", "P"))
KINDS = (("Meals", ("uber eats", "café")), ("Travel", ("uber",)), ("None", ("",)))
GRADES = ((60, "F"), (Decimal("72.5"), "D"))
FIRMS = ("inc", "pty", "ltd", "co", "&")

MEANINGS = [
    ("replace_words", "4  N. Main STREET, Streetly", STREETS, "4 North Main St, Streetly"),
    ("replace_words", "Post Office Box 1, Post Rd", STREETS, "PO Box 1, P Rd"),
    ("replace_words", "Ann'n 2n Éstreet", STREETS, "Ann'n 2n Éstreet"),
    ("replace_words", "a b", (("a", "b"), ("b", "a")), "b a"),
    ("remove_words", "The Oak Inc., the Theatre", ("the", "inc"), "Oak, Theatre"),
    ("respell", "Of Mice: Of Men Of Usa", ("of", "USA"), "Of Mice: Of Men of USA"),
    ("drop_leading", "Prof. Dr Drew Dr", ("dr", "prof"), "Drew Dr"),
    ("drop_trailing", "Inc Zinc & Co, Pty. LTD.", FIRMS, "Inc Zinc"),
    ("drop_trailing", "Tesco", FIRMS, "Tesco"),
    ("by_keyword", "POS UBER  EATS 12", KINDS, "Meals"),
    ("by_keyword", "Uber*trip", KINDS, "Travel"),
    ("by_keyword", "le CAFÉ", KINDS, "Meals"),
    ("by_keyword", "Huber cafés", KINDS, None),
    ("by_keyword", " ", KINDS, "None"),
    ("recode", " UBER ", KINDS, "Travel"),
    ("recode", "uber trip", KINDS, None),
    ("band_below", 60, GRADES, "A", "D"),
    ("band_up_to", 60, GRADES, "A", "F"),
    ("band_up_to", Decimal("72.51"), GRADES, "A", "A"),
    ("url_value", "/p?uid=1&ID=a%20b#top", "id", "a%20b"),
    ("url_value", "/p?uid=1", "id", None),
    ("json_value", '{"a": "\\"id\\": 1", "b": {"id": -2.5}}', "id", "-2.5"),
    ("json_value", '{"id": null}', "id", None),
    ("value_of", "co-owner=Al; Owner: Kim Roe ; bay=2", "owner", ";", "Kim Roe"),
    ("value_of", "user=Kim Roe op=x", "user", " ", "Kim Roe"),
    ("value_of", 'user="a=1 b=2" op=x', "user", " ", "a=1 b=2"),
    ("url_host", "https://kim@WWW.oak.org:80/a?b=c.de", "WWW.oak.org"),
    ("url_site", "WWW.Oak.org?x=1", "oak.org"),
    ("url_path", "//oak.org/a/b.html#c", "/a/b.html"),
    ("url_host", "not a url.org", None),
    ("fold", "Søren Łukasz Weiß Æsir Việt Ωμέγα", "Soren Lukasz Weiss Aesir Viet Ωμέγα"),
    ("fold_german", "Özil Müßig Zoë", "Oezil Muessig Zoe"),
    ("translate", "GATC", (("A", "T"), ("T", "A")), "GTAC"),
    ("name_case", " IVY  o'neil-MCKAY iii", "Ivy O'Neil-McKay III"),
    ("plain_name", "van Dam, Dr. Ada M., Jr.", "Ada M. van Dam"),
    ("given_name", "Mrs Mary-Jo de la Cruz", "Mary-Jo"),
    ("middle_names", "Mary Ann B. de la Cruz III", "Ann B."),
    ("surname", "Mary Ann de la Cruz, PhD", "de la Cruz"),
    ("surname", "Van Ng", "Ng"),
    ("surname", "4 Mill Lane", None),
    ("join_filled", (" a", "", " ", "b "), ", ", "a, b"),
    ("chunks", "abcde", 2, ("ab", "cd", "e")),
    ("replace_each", "a1-b22", r"\d+", lambda digits, _: digits.zfill(3), "a001-b022"),
]


def meaning(name):
    return built_in_operators()[name].meaning


@pytest.mark.parametrize("case", MEANINGS, ids=lambda case: f"{case[0]} {case[1]}")
def test_meanings(case):
    name, *arguments, expected = case
    assert meaning(name)(*arguments) == expected


@pytest.mark.parametrize(
    ("name", "text", "result", "needed"),
    [
        ("replace_words", "1 N. Oak Street", "1 North Oak St", (("n", "North"), ("street", "St"))),
        ("remove_words", "the old the oak", "old oak", ("the", "the")),
        ("respell", "Lord Of The Usa", "Lord of the USA", ("of", "the", "USA")),
        ("drop_leading", "Prof. Dr. Ng", "Ng", ("prof", "dr")),
        ("drop_trailing", "Oak, Pty Ltd.", "Oak", ("pty", "ltd")),
        ("translate", "Müßig", "Muessig", (("ü", "ue"), ("ß", "ss"))),
    ],
)
def test_a_witness_lists_what_one_row_needs(name, text, result, needed):
    operator = built_in_operators()[name]
    assert operator.witnesses[1](result, text) == [needed]
    assert operator.meaning(text, needed) == result


def test_keys_and_escapes_agree_with_the_standard_library():
    rng = random.Random(0)
    for _ in range(300):
        values = ["".join(rng.choices("ab \"\\/&=#+%:,{}'\né€😀", k=4)) for _ in range(3)]
        pairs = dict(zip(rng.sample(["id", "uid", "id2"], 3), values, strict=True))
        assert meaning("json_value")(json.dumps(pairs), "id") == pairs["id"]
        query = urlencode(pairs)
        written = meaning("url_value")(f"/p?{query}", "id")
        assert [meaning("url_decode")(written)] == parse_qs(query)["id"]
        assert meaning("url_encode")(values[0]) == quote_plus(values[0]).replace("+", "%20")


def test_folding_ignores_how_accents_are_composed():
    for text in ("Zoë Núñez", "Việt Ångström"):
        assert meaning("fold")(unicodedata.normalize("NFD", text)) == meaning("unaccent")(text)
