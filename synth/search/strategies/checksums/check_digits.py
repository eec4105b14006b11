"""Check digits as text or as a verdict. The characters become numbers for `congruences`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, permutations, product
from string import ascii_uppercase, digits

from synth.language.program import Program
from synth.language.types import Row, Type
from synth.operators.check_digits import digits_value, letters_as_digits
from synth.operators.semantics import attempt
from synth.search.problem import Problem
from synth.search.strategies.checksums import appended_to, code_columns
from synth.search.strategies.formulas.congruences import ROWS, Codes, congruences
from synth.search.strategies.formulas.formula import Formula, apply, chained, column, literal
from synth.search.strategies.formulas.sample import Sample, nearly_all
from synth.search.strategies.formulas.writer import Writer

LEAST_VALID = 8  # rows
MOST_JOINED = 3  # columns in one code


def written_checks(problem: Problem) -> Iterator[Program | None]:
    """A check alone, or after its code and perhaps a separator."""
    rows, labels, writer = problem.rows[:ROWS], problem.goal[:ROWS], Writer(problem)
    before: list[Formula] = []
    if appended := appended_to(problem):
        name, separator = appended
        cells = _cells(problem, rows, name)
        labels = tuple(y[len(x + separator) :] for x, y in zip(cells, labels, strict=True))
        before = [column(name, Type.TEXT), *([literal(separator)] if separator else [])]
    for check in _checks(problem, problem.sort, rows, labels, _payloads(problem, rows)):
        yield writer.program(chained("concat", [*before, check])) if check else None


def verdicts(problem: Problem) -> Iterator[Program | None]:
    """Solved on the rows of either verdict, supposing that those are the valid ones."""
    writer, sort = Writer(problem), problem.choices("equal")[0].slots[1]
    for is_valid in (True, False):
        pairs = zip(problem.rows, problem.goal, strict=True)
        rows = [row for row, goal in pairs if goal is is_valid][:ROWS]
        for place, endings, codes in _places(problem, rows) if len(rows) >= LEAST_VALID else ():
            for check in _checks(problem, sort, rows, endings, codes):
                test = "equal" if is_valid else "unequal"
                yield writer.program((test, place, check)) if check else None


def _cells(problem: Problem, rows: Sequence[Row], name: str) -> list[str]:
    index = problem.grammar.columns.names.index(name)
    return [row[index] for row in rows]


def _payloads(problem: Problem, rows: Sequence[Row], but: str = "") -> Codes:
    """Each column of codes, and those that are joined into one: with a country's letters too."""
    names = [name for name in problem.grammar.columns.names if name != but]
    columns = {column(name, Type.TEXT): _cells(problem, rows, name) for name in names}
    long = [column(name, Type.TEXT) for name in code_columns(problem) if name != but]
    short = [c for c in columns if c not in long and len(set(map(len, columns[c]))) == 1]
    codes = {text: columns[text] for text in long}
    parts = [*long, *short][:MOST_JOINED]
    for group in (g for size in (2, 3) for g in permutations(parts, size) if set(g) & set(long)):
        cells = list(map("".join, zip(*map(columns.__getitem__, group), strict=True)))
        codes[chained("concat", group)] = cells
    return codes


def _places(problem: Problem, rows: Sequence[Row]) -> Iterator[tuple[Formula, list[str], Codes]]:
    """Where a check may stand, with what it then covers: apart, as in an IBAN, or at the end."""

    def cut(operator: str, whole: Formula, position: int) -> Formula:
        return apply(operator, whole, literal(position))

    for name in problem.grammar.columns.names:
        text, cells = column(name, Type.TEXT), _cells(problem, rows, name)
        if name not in code_columns(problem):
            if max(map(len, cells)) <= 2:
                yield text, cells, _payloads(problem, rows, but=name)
            continue
        if all(cell[:2].isalpha() for cell in cells):
            moved = apply("concat", cut("suffix", text, 4), cut("prefix", text, 2))
            place = cut("suffix", cut("prefix", text, 4), 2)
            yield place, [c[2:4] for c in cells], {moved: [c[4:] + c[:2] for c in cells]}
        for end in (-1, -2):
            covered = {cut("prefix", text, end): [cell[:end] for cell in cells]}
            yield cut("suffix", text, end), [cell[end:] for cell in cells], covered


def _checks(
    problem: Problem, sort: str, rows: Sequence[Row], endings: Sequence[str], codes: Codes
) -> Iterator[Formula | None]:
    for code, cells in list(codes.items()):
        if any(character.isalpha() for cell in cells for character in cell):
            codes[apply("letters_as_digits", code)] = list(map(letters_as_digits, cells))
    number_sort = problem.semantics.choices(sort, "symbol_at")[0].slots[0]
    length = Counter(map(len, endings)).most_common(1)[0][0]
    for alphabet in _alphabets(endings) if length == 1 else [""] * (length == 2):
        numbers = [_number(ending, alphabet) for ending in endings]
        sample = Sample(problem.posed(number_sort, numbers, rows))
        is_known = [number is not None for number in numbers]
        known = {code: list(compress(cells, is_known)) for code, cells in codes.items()}
        form = ("zero_padded", length) if alphabet in ("", digits) else ("symbol_at", alphabet)
        if nearly_all(sample.size, len(rows)):
            for check in sample.turns(congruences(sample, known)):
                yield check and apply(form[0], check, literal(form[1]))
    if length == 1 and sum(ending.isalpha() for ending in endings) > len(endings) / 2:
        problem.budget.spend(8 * len(codes) * len(rows))
        yield from _scrambled(endings, codes)


def _number(ending: str, alphabet: str) -> int | None:
    if alphabet:
        return alphabet.index(ending) if len(ending) == 1 and ending in alphabet else None
    return int(ending) if ending.isascii() and ending.isdigit() else None


def _alphabets(endings: Sequence[str]) -> list[str]:
    """The digits, with the commonest other character for ten; or the letters in order."""
    others = Counter(ending for ending in endings if len(ending) == 1 and ending not in digits)
    if 2 * others.total() > len(endings):
        return [ascii_uppercase, ascii_uppercase.lower()]
    return [digits + ten for ten, _ in others.most_common(1)] or [digits]


def _scrambled(endings: Sequence[str], codes: Codes) -> Iterator[Formula]:
    """Letters in any order, chosen by a code's remainder, as on Spanish identity cards."""
    least = len(set(endings))
    for (code, cells), modulus in product(codes.items(), range(max(least - 1, 2), least + 5)):
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for cell, ending in zip(cells, endings, strict=True):
            votes[(attempt(digits_value, cell) or 0) % modulus][ending] += 1
        chosen = [(votes[n].most_common(1) or [("?", 0)])[0] for n in range(modulus)]
        agreeing = sum(count for _, count in chosen)
        if nearly_all(agreeing, len(endings)) and len(endings) > 2 * modulus:
            alphabet = "".join(letter[:1] or "?" for letter, _ in chosen)
            yield apply("symbol_at", apply("digits_value", code) % modulus, literal(alphabet))
