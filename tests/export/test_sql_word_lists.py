"""The SQL of word lists, classes, keys and escapes, against their meanings."""

import random

from export_cases import TEXT_FRAGMENTS, cells_of, parsed
from sql_checks import SCALE, SEED, check

from synth.language.types import Type

WORDS = [
    *"    .,-:&'\x02",
    "St",
    "st.",
    "of",
    "OF",
    "Pty Ltd",
    "ltd",
    "Éa",
    "éA",
    "mcka",
    "iii",
    "7",
]
WORD_PROGRAMS = [
    'replace_words(s, {"st": "Street", "pty ltd": "P", "pty": "", "&": "and", "éa": "\\\\1"})',
    'remove_words(s, ["of", "st", " "])',
    'respell(title(s), ["of", "LTD", "éa"])',
    'drop_leading(s, ["st", "of", "&"]) & "|" & drop_trailing(s, ["pty", "ltd", "pty ltd", "st"])',
    'by_keyword(s, {"a": ["pty ltd", "éa"], "b": ["St", ""], "c": ["&"]})',
    'recode(s, {"a": ["OF", "st."], "b": ["", "pty ltd"]})',
    'band_below(parse_number(s), {7.5: "a", 77: "b"}, "c")',
    'band_up_to(parse_number(s), {-7: "a", 7: "b"}, "c")',
    "name_case(s)",
]
PAIRS = [
    *"  ;&?#,\"'{}\\x+%",
    *("id=", "ID: ", "uid=", '"id": ', "'id':", '"a b"', "null", "12", " b=", '\\"', "\\n"),
    *("\\u00e9", "\\ud83d\\ude00", "\\ud83d", "\\u0000", "%20", "%c3%A9", "%E2%82%AC", "%00"),
    *("%F0%9F%98%80", "%ED%A0%80", "%C3"),
]
PAIR_PROGRAMS = [
    *(f'"<" & {call}' for call in ('url_value(s, "id")', 'json_value(s, "id")')),
    *(f'"<" & value_of(s, "id", "{separator}")' for separator in "; "),
    'json_value("\'id\': \'" & s & "\'", "id")',
    "url_decode(s)",
]
TEXT_PROGRAMS = [
    *("fold(s)", "fold_german(s)", "url_encode(s)", 'join(chunks(s, 3), "|")', "keep(s, Compound)"),
    'translate(s, {"a": "b", "b": "a", " ": "", "é": "]"})',
    'translate(s, {"a": "bb", "b": "a", "xy": "z"})',
    'replace_each(s, Alnum, "<" & match(item, Letter, 0) & ">")',
    'join_filled([s[:1], match(s, Digit, 0), s[-2:]], ", ")',
]


def check_on(database, programs, fragments, extra=()):
    cells = cells_of(fragments, random.Random(SEED), 250 * SCALE, longest=7)
    hypotheses = [parsed(text, columns={"s": Type.TEXT}) for text in programs]
    check(database, hypotheses, {"s": [*cells, *extra]})


def test_word_lists_and_classes(database):
    check_on(database, WORD_PROGRAMS, WORDS, ["-7", "7", "7.5", "77", "of", " Pty  LTD "])


def test_names(database):
    parts = ("plain_name", "given_name", "middle_names", "surname")
    words = [*" ,,.-7", "Ada ", "Éa ", "M. ", "van ", "De ", "dr. ", "Jr", " III", "O'Neil "]
    check_on(database, [f'"<" & {part}(s)' for part in parts], words)


def test_urls(database):
    pieces = [*" ./?#@", "https://", "www.", "WWW2.", "é.Org", "a.io", "oak.uk", ":80", "/b"]
    check_on(database, [f'"<" & url_{part}(s)' for part in ("host", "site", "path")], pieces)


def test_keys(database):
    check_on(database, PAIR_PROGRAMS, PAIRS, ['{"id": "a\\tb"}', "x?id=3&y", "id= b=1"])


def test_characters_and_repetition(database):
    check_on(database, TEXT_PROGRAMS, [*TEXT_FRAGMENTS, *"øŁßǣüÖ—ệ"])
