"""Rules for integers whose constants are solved, not enumerated."""

from math import gcd

from synth.operators.roles import Role
from synth.search.bank import Entry
from synth.search.deduction.components import Operation, Steps
from synth.search.deduction.deducer import Question
from synth.search.deduction.specification import Within

LARGEST_DIVISOR = 20
TELLING_ROWS = 6


def _integers(question: Question) -> dict[int, int]:
    return {row: value for row, value in question.wanted.items() if value is not None}


def affine(question: Question, product: Operation) -> Steps:
    """`term * a + b`, from two rows that differ."""
    wanted = _integers(question)
    distinct = list({value: row for row, value in wanted.items()}.values())
    one, two = distinct[0], distinct[-1]
    terms = question.operands(question.slot) if one != two else []
    question.spend(0.6 * len(terms))
    rise = wanted[one] - wanted[two]
    for term in terms:
        x, y = term.values[one], term.values[two]
        if type(x) is int and type(y) is int and x != y and not rise % (x - y):
            slope, values = rise // (x - y), term.values
            offset = wanted[one] - slope * x
            if all(
                type(values[r]) is int and values[r] * slope + offset == n
                for r, n in wanted.items()
            ):
                question.check(_line(question, term, slope, offset))
    yield from ()


def _line(question: Question, term: Entry, slope: int, offset: int) -> Entry | None:
    components, sort = question.components, question.slot

    def joined(role: Role, left: Entry | None, right: Entry | None) -> Entry | None:
        for operation in components.playing(sort, role):
            if left and right and operation.slots == (sort, sort):
                return components.build(operation, left, right)
        return None

    def constant(number: int) -> Entry | None:
        return next(question.known(sort, dict.fromkeys(question.rows, number)), None)

    can_subtract = bool(components.playing(sort, Role.DIFFERENCE))
    is_subtracted = can_subtract and slope < 0 and (offset > 0 or slope == -1)
    factor = -slope if is_subtracted else slope
    scaled = term if factor == 1 else joined(Role.PRODUCT, term, constant(factor))
    if is_subtracted:
        return joined(Role.DIFFERENCE, constant(offset), scaled)
    if offset < 0 and can_subtract:
        return joined(Role.DIFFERENCE, scaled, constant(-offset))
    return joined(Role.SUM, scaled, constant(offset)) if offset else scaled


def remainder(question: Question, operation: Operation) -> Steps:
    """The modulus divides every difference between the dividend and the goal."""
    wanted = _integers(question)
    largest = max(wanted.values())
    for term in question.operands(operation.slots[0]) if largest else ():
        modulus = 0
        for row, value in wanted.items():
            dividend = term.values[row]
            modulus = gcd(modulus, dividend - value) if type(dividend) is int else 1
            if 0 < modulus <= largest:
                break
        question.spend(1)
        if modulus > largest:
            yield from question.complete(operation, (term, None), dict.fromkeys(wanted, modulus), 0)


def quotient(question: Question, operation: Operation) -> Steps:
    """A small divisor leaves a few values for the dividend, on each row."""
    wanted = _integers(question)
    telling = sorted(wanted, key=lambda row: -abs(wanted[row]))[:TELLING_ROWS]
    for divisor in question.operands(operation.slots[1], 1 / 8):
        sizes = {row: divisor.values[row] for row in telling}
        question.spend(4)
        if all(type(size) is int and 0 < size <= LARGEST_DIVISOR for size in sizes.values()):
            spans = {
                r: Within(((wanted[r] * n, (wanted[r] + 1) * n - 1),)) for r, n in sizes.items()
            }
            question.spend(12)
            for _, dividend in zip(
                range(3), question.known(operation.slots[0], spans), strict=False
            ):
                question.offer(operation, dividend, divisor)
    yield from ()
