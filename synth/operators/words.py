"""Bit-vectors, with the names and meanings of SMT-LIB."""

from synth.operators.declaration import Word, operator


def _signed(word: int, width: int) -> int:
    return word - (word >> width - 1 << width)


def _undo_not(_: int, result: int, *, width: int) -> int:
    return ~result & (1 << width) - 1


def _undo_neg(_: int, result: int, *, width: int) -> int:
    return -result & (1 << width) - 1


def _undo_xnor(_: int, result: int, other: int, *, width: int) -> int:
    return ~(result ^ other) & (1 << width) - 1


def _undo_add(_: int, result: int, other: int, *, width: int) -> int:
    return result - other & (1 << width) - 1


def _undo_sub(position: int, result: int, other: int, *, width: int) -> int:
    return (other - result if position else result + other) & (1 << width) - 1


@operator(kernel="bvnot", inverse=_undo_not)
def bvnot(word: Word, *, width: int) -> Word:
    """Every bit flipped."""
    return ~word & (1 << width) - 1


@operator(kernel="bvneg", inverse=_undo_neg)
def bvneg(word: Word, *, width: int) -> Word:
    """The two's complement."""
    return -word & (1 << width) - 1


@operator(commutative=True, kernel="bvand")
def bvand(left: Word, right: Word) -> Word:
    """The bits set in both."""
    return left & right


@operator(commutative=True, kernel="bvor")
def bvor(left: Word, right: Word) -> Word:
    """The bits set in either."""
    return left | right


@operator(commutative=True, kernel="bvxor", inverse=lambda _, result, other: result ^ other)
def bvxor(left: Word, right: Word) -> Word:
    """The bits that differ."""
    return left ^ right


@operator(commutative=True, kernel=("bvnot", ("bvand", 0, 1)))
def bvnand(left: Word, right: Word, *, width: int) -> Word:
    """The bits not set in both."""
    return ~(left & right) & (1 << width) - 1


@operator(commutative=True, kernel=("bvnot", ("bvor", 0, 1)))
def bvnor(left: Word, right: Word, *, width: int) -> Word:
    """The bits set in neither."""
    return ~(left | right) & (1 << width) - 1


_XNOR = ("bvnot", ("bvxor", 0, 1))


@operator(commutative=True, kernel=_XNOR, inverse=_undo_xnor)
def bvxnor(left: Word, right: Word, *, width: int) -> Word:
    """The bits that agree."""
    return ~(left ^ right) & (1 << width) - 1


@operator(commutative=True, kernel="bvadd", inverse=_undo_add)
def bvadd(left: Word, right: Word, *, width: int) -> Word:
    """The sum, wrapping around."""
    return left + right & (1 << width) - 1


@operator(kernel="bvsub", inverse=_undo_sub)
def bvsub(left: Word, right: Word, *, width: int) -> Word:
    """The difference, wrapping around."""
    return left - right & (1 << width) - 1


@operator(commutative=True, kernel="bvmul")
def bvmul(left: Word, right: Word, *, width: int) -> Word:
    """The product, wrapping around."""
    return left * right & (1 << width) - 1


@operator(kernel="bvudiv")
def bvudiv(left: Word, right: Word, *, width: int) -> Word:
    """The unsigned quotient; all ones where the divisor is 0."""
    return left // right if right else (1 << width) - 1


@operator(kernel="bvurem")
def bvurem(left: Word, right: Word) -> Word:
    """The unsigned remainder; the dividend where the divisor is 0."""
    return left % right if right else left


@operator(kernel="bvsdiv")
def bvsdiv(left: Word, right: Word, *, width: int) -> Word:
    """The signed quotient, rounded toward 0."""
    a, b = _signed(left, width), _signed(right, width)
    quotient = abs(a) // abs(b) if b else -1
    return (quotient if (a < 0) == (b < 0) else -quotient) & (1 << width) - 1


@operator(kernel="bvsrem")
def bvsrem(left: Word, right: Word, *, width: int) -> Word:
    """The signed remainder, with the sign of the dividend."""
    a, b = _signed(left, width), _signed(right, width)
    remainder = abs(a) % abs(b) if b else abs(a)
    return (-remainder if a < 0 else remainder) & (1 << width) - 1


@operator(kernel="bvsmod")
def bvsmod(left: Word, right: Word, *, width: int) -> Word:
    """The signed remainder, with the sign of the divisor."""
    a, b = _signed(left, width), _signed(right, width)
    return (a % b if b else a) & (1 << width) - 1


@operator(kernel="bvshl")
def bvshl(word: Word, distance: Word, *, width: int) -> Word:
    """Shifted left, with zeros coming in."""
    return word << distance & (1 << width) - 1 if distance < width else 0


@operator(kernel="bvlshr")
def bvlshr(word: Word, distance: Word, *, width: int) -> Word:
    """Shifted right, with zeros coming in."""
    return word >> distance if distance < width else 0


@operator(kernel="bvashr")
def bvashr(word: Word, distance: Word, *, width: int) -> Word:
    """Shifted right, with copies of the top bit coming in."""
    return _signed(word, width) >> min(distance, width) & (1 << width) - 1


@operator(kernel="rotate_left")
def rotate_left(word: Word, distance: Word, *, width: int) -> Word:
    """Shifted left, with the top bits coming in at the bottom."""
    distance %= width
    return (word << distance | word >> width - distance) & (1 << width) - 1


@operator(kernel="rotate_right")
def rotate_right(word: Word, distance: Word, *, width: int) -> Word:
    """Shifted right, with the bottom bits coming in at the top."""
    distance %= width
    return (word >> distance | word << width - distance) & (1 << width) - 1


@operator(kernel="bvult")
def bvult(left: Word, right: Word) -> bool:
    """Less, as unsigned numbers."""
    return left < right


@operator(kernel=("not", ("bvult", 1, 0)))
def bvule(left: Word, right: Word) -> bool:
    """At most, as unsigned numbers."""
    return left <= right


@operator(kernel=("bvult", 1, 0))
def bvugt(left: Word, right: Word) -> bool:
    """Greater, as unsigned numbers."""
    return left > right


@operator(kernel=("not", ("bvult", 0, 1)))
def bvuge(left: Word, right: Word) -> bool:
    """At least, as unsigned numbers."""
    return left >= right


@operator(kernel="bvslt")
def bvslt(left: Word, right: Word, *, width: int) -> bool:
    """Less, as signed numbers."""
    return _signed(left, width) < _signed(right, width)


@operator(kernel=("not", ("bvslt", 1, 0)))
def bvsle(left: Word, right: Word, *, width: int) -> bool:
    """At most, as signed numbers."""
    return _signed(left, width) <= _signed(right, width)


@operator(kernel=("bvslt", 1, 0))
def bvsgt(left: Word, right: Word, *, width: int) -> bool:
    """Greater, as signed numbers."""
    return _signed(left, width) > _signed(right, width)


@operator(kernel=("not", ("bvslt", 0, 1)))
def bvsge(left: Word, right: Word, *, width: int) -> bool:
    """At least, as signed numbers."""
    return _signed(left, width) >= _signed(right, width)
