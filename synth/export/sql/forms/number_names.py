"""Numbers in words, in Roman numerals, in letters and in other bases."""

from synth.export.sql.conversions import MismatchError
from synth.export.sql.dialects.base import Sql, cases, integer, when
from synth.export.sql.forms.amounts import looked_up, settled
from synth.export.sql.forms.case import lower_but_for_sigma
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.numerals import natural, parse_abbreviated
from synth.export.sql.operands import Fixed, Kind, Number, Text, Value, Whole
from synth.operators.numerals import bases, names

LETTERS = bases.DIGITS[10:]
PART_END = 10**5  # a state of the fold holds the total above this, and the open part below it


def _natural_below(sql: Sql, number: str, end: int) -> str:
    """As a bigint; NULL for any other number."""
    whole = natural(sql, number)
    fitting = when(f"{whole} < {sql.decimals.literal(end)}", whole)
    return sql.let(sql.decimals.to_integer(fitting, end), "natural")


def _capitals(text: str) -> str:
    return f"translate({text}, '{LETTERS.lower()}', '{LETTERS}')"


def _digit(digits: str, index: str) -> str:
    return f"substr('{digits}', CAST({index} AS integer) + 1, 1)"


def _value(sql: Sql, text: str, digits: str, first: int = 0) -> str:
    """Horner's rule, on digits whose values start from `first`."""
    decimals = sql.decimals

    def digit(character: str, _position: str) -> str:
        return decimals.from_integer(f"strpos('{digits}', {character}) + {first} - 1")

    def step(total: str, value: str) -> str:
        return f"{' + '.join([total] * len(digits))} + {value}"

    values = sql.each(sql.characters(_capitals(text)), digit)
    return sql.fold(values, decimals.literal(0), step)


@form()
def parse_base(sql: Sql, text: Text, base: Fixed[int]) -> Whole:
    if not 2 <= base <= len(bases.DIGITS):
        raise MismatchError(f"the base {base}")
    digits = sql.group(sql.substitute(text, r"[\s_]", ""), bases.base_pattern(base))
    return _value(sql, digits, bases.DIGITS[:base])


@form()
def to_base36(sql: Sql, number: Number) -> Text:
    whole = _natural_below(sql, number, 1 << 63)
    digits = (_digit(bases.DIGITS, f"{sql.divided(whole, 36**n)} % 36") for n in range(12, 0, -1))
    return f"ltrim({' || '.join(digits)}, '0') || {_digit(bases.DIGITS, f'{whole} % 36')}"


@form()
def character_code(sql: Sql, text: Text) -> Whole:
    return sql.decimals.from_integer(when(f"length({text}) = 1", f"ascii({text})"))


@form()
def to_character(sql: Sql, number: Number) -> Text:
    point, gap = _natural_below(sql, number, 0x110000), bases.SURROGATES
    exists = f"{point} > 0 AND {point} NOT BETWEEN {gap[0]} AND {gap[-1]}"
    return f"chr(CAST({when(exists, point)} AS integer))"


@form()
def parse_letters(sql: Sql, text: Text) -> Whole:
    word = sql.let(sql.group(text, "([A-Za-z]+)"), "word")
    return _value(sql, when(f"length({word}) <= {names.MOST_LETTERS}", word), LETTERS, first=1)


@form()
def to_letters(sql: Sql, number: Number) -> Text:
    end = sum(26**n for n in range(names.MOST_LETTERS + 1))
    rest, letters = sql.let(f"nullif({_natural_below(sql, number, end)}, 0)", "rest"), []
    for _ in range(names.MOST_LETTERS):
        letters.append(when(f"{rest} = 0", "''", _digit(LETTERS, f"({rest} - 1) % 26")))
        rest = sql.let(sql.divided(f"{rest} - 1", 26), "rest")
    return " || ".join(reversed(letters))


@form()
def parse_roman(sql: Sql, text: Text) -> Whole:
    def last_numeral(words: str) -> str:
        found = sql.each(words, lambda word, _: when(sql.search(word, names.ROMAN), word))
        found = sql.let(sql.present(found), "numerals")
        return f"{found}[{sql.size(found)}]"

    ways = (last_numeral(sql.matches(each, "[A-Za-z]+")) for each in (text, _capitals(text)))
    digits = f"coalesce({', '.join(ways)})"
    for pair, added in names.ROMAN_PAIRS.items():
        digits = f"replace({digits}, '{pair}', '{added}')"
    digits = sql.let(digits, "digits")
    return sql.decimals.from_integer(
        " + ".join(
            f"{size} * (length({digits}) - length(replace({digits}, '{digit}', '')))"
            for digit, size in names.ROMAN_DIGITS.items()
        )
    )


@form()
def to_roman(sql: Sql, number: Number) -> Text:
    rest, runs = f"CAST(nullif({_natural_below(sql, number, 4000)}, 0) AS integer)", []
    for digit, size in names.ROMAN_DIGITS.items():
        runs.append(f"repeat('{digit}', {sql.divided(rest, size)})")
        rest = sql.let(f"{rest} % {size}", "rest")
    digits = " || ".join(runs)
    for pair, added in names.ROMAN_PAIRS.items():
        digits = f"replace({digits}, '{added}', '{pair}')"
    return digits


@form()
def parse_words(sql: Sql, text: Text) -> Value:
    known = names.number_words()
    letters = {word: sql.literal(letter) for word, (letter, _) in known.items()}
    values = {word: integer(value) for word, (_, value) in known.items()}
    words = sql.let(sql.matches(lower_but_for_sigma(sql, text), "[a-z]+"), "words")
    shape = sql.join(sql.each(words, lambda word, _: looked_up(sql, word, letters, "'x'")))
    shape = sql.let(shape, "shape")
    is_number = f"{sql.search(shape, names.NUMBER_SHAPE)} AND {sql.search(shape, '[^-x]')}"

    def value(word: str, _position: str) -> str:
        return f"CAST({looked_up(sql, word, values, '0')} AS bigint)"

    def step(state: str, value: str) -> str:
        part = f"{state} % {PART_END}"
        times = f"{state} - {part} + greatest({part}, 1)"
        multiplied = (f"{value} >= 1000", f"{times} * {value} * {PART_END}")
        return cases([multiplied, (f"{value} < 0", f"{times} * -{value}")], f"{state} + {value}")

    state = sql.fold(sql.each(when(is_number, words), value), "CAST(0 AS bigint)", step)
    sign = when(f"strpos({shape}, '-') > 0", "-1", "1")
    spelled = f"{sign} * ({sql.divided(state, PART_END)} + {state} % {PART_END})"
    in_digits = parse_abbreviated(sql, text).sql
    return settled(
        sql, when(sql.search(text, "[0-9]"), in_digits, sql.decimals.from_integer(spelled))
    )


@form()
def to_words(sql: Sql, number: Number, style: Fixed[str]) -> Text:
    whole, words = _natural_below(sql, number, names.WORDS_END), []
    small = [sql.literal(names.below_hundred(n)) for n in range(100)]
    small_names = sql.let(sql.array(small, Kind.TEXTS), "names")
    for name, size in (*names.SCALE_NAMES.items(), ("", 1)):
        count = sql.let(f"CAST({sql.divided(whole, size)} % 1000 AS integer)", "count")
        hundreds, rest = sql.divided(count, 100), f"{count} % 100"
        has_and = f"{whole if size == 1 else count} > 100 AND {rest} > 0"
        parts = [
            (f"{hundreds} > 0", f"{small_names}[{hundreds} + 1] || ' hundred '"),
            *[(has_and, "'and '")] * (style == "UK"),
            (f"{rest} > 0", f"{small_names}[{rest} + 1] || ' '"),
            (f"{count} > 0", f"'{name} '"),
        ]
        words += [when(test, text, "''") for test, text in parts]
    text = cases([(f"{whole} = 0", "'zero'"), (f"{whole} > 0", f"rtrim({' || '.join(words)})")])
    if style != "ordinal":
        return text
    text = sql.let(text, "words")
    return cases(
        (f"{text} LIKE '%{old}'", f"left({text}, length({text}) - {len(old)}) || '{new}'")
        for old, new in names.ORDINAL_ENDINGS
    )
