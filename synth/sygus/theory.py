"""SMT-LIB's sorts, literals and function symbols, as the engine's types, values and operators."""

import re
from enum import Enum
from typing import NamedTuple

from synth.errors import InputError
from synth.language.codes import WordCode
from synth.language.types import LONGEST_NUMBER, Type, Value
from synth.operators import arithmetic, comparisons, core, smt, words
from synth.operators.declaration import DECLARED, Operator
from synth.operators.text import rewriting
from synth.sygus.terms import Term, quote, read_string, write_string

DECLARING_MODULES = (arithmetic, comparisons, core, rewriting, smt, words)
"""Only these are imported, not the whole registry: start-up is most of a typical run."""

TEXT, INT, BOOL, WORD = Type.TEXT, Type.INT, Type.BOOL, Type.WORD
SORT_NAMES = {TEXT: "String", INT: "Int", BOOL: "Bool", WORD: "BitVec"}
_SORTS = {"String": TEXT, "Int": INT, "Bool": BOOL}
_NUMERAL = re.compile(r"-?[0-9]+")
_WORD = re.compile(r"#x[0-9a-fA-F]+|#b[01]+")
_INDEXED_WORD = re.compile(r"bv[0-9]{1,20}")


class Many(Enum):
    """What (f a b c) means for a function of two arguments, by its attribute in SMT-LIB."""

    LEFT = "(f (f a b) c)"
    RIGHT = "(f a (f b c))"
    CHAINABLE = "(and (f a b) (f b c))"
    PAIRWISE = "(and (f a b) (f a c) (f b c))"


class Symbol(NamedTuple):
    """A function symbol's signature, with None for any one sort, and the operator it means."""

    operator: str
    takes: tuple[Type | None, ...]
    returns: Type | None
    many: Many | None = None


def _symbols() -> dict[str, Symbol]:
    symbols = {
        "ite": Symbol("if_else", (BOOL, None, None), None),
        "=": Symbol("equal", (None, None), BOOL, Many.CHAINABLE),
        "distinct": Symbol("smt_distinct", (None, None), BOOL, Many.PAIRWISE),
        "not": Symbol("not", (BOOL,), BOOL),
        "and": Symbol("and", (BOOL, BOOL), BOOL, Many.LEFT),
        "or": Symbol("or", (BOOL, BOOL), BOOL, Many.LEFT),
        "xor": Symbol("smt_distinct", (BOOL, BOOL), BOOL, Many.LEFT),
        "=>": Symbol("smt_implies", (BOOL, BOOL), BOOL, Many.RIGHT),
        "+": Symbol("add", (INT, INT), INT, Many.LEFT),
        "-": Symbol("subtract", (INT, INT), INT, Many.LEFT),
        "*": Symbol("multiply", (INT, INT), INT, Many.LEFT),
        "div": Symbol("int_div", (INT, INT), INT, Many.LEFT),
        "mod": Symbol("int_mod", (INT, INT), INT),
        "abs": Symbol("int_abs", (INT,), INT),
        "<": Symbol("less", (INT, INT), BOOL, Many.CHAINABLE),
        "<=": Symbol("at_most", (INT, INT), BOOL, Many.CHAINABLE),
        ">": Symbol("greater", (INT, INT), BOOL, Many.CHAINABLE),
        ">=": Symbol("at_least", (INT, INT), BOOL, Many.CHAINABLE),
        "str.++": Symbol("concat", (TEXT, TEXT), TEXT, Many.LEFT),
        "str.<": Symbol("str_less", (TEXT, TEXT), BOOL, Many.CHAINABLE),
        "str.<=": Symbol("str_at_most", (TEXT, TEXT), BOOL, Many.CHAINABLE),
    }
    named_alike = {
        "str.": "len at substr indexof replace replace_all prefixof suffixof contains is_digit "
        "from_int to_int from_code to_code",
        "bv": "not neg and or xor nand nor xnor add sub mul udiv urem sdiv srem smod shl lshr ashr "
        "ult ule ugt uge slt sle sgt sge",
    }
    for name in (prefix + end for prefix, ends in named_alike.items() for end in ends.split()):
        if declared := DECLARED.get(name.replace(".", "_")):
            many = Many.LEFT if name in ("bvand", "bvor", "bvxor", "bvadd", "bvmul") else None
            symbols[name] = Symbol(declared.name, declared.takes, declared.returns, many)
    return symbols


SYMBOLS = _symbols()
NEGATION = Symbol("negate", (INT,), INT)
OLD_NAMES = {
    "int.to.str": "str.from_int",
    "str.from.int": "str.from_int",
    "str.from-int": "str.from_int",
    "str.to.int": "str.to_int",
    "str.to-int": "str.to_int",
    "str.replaceall": "str.replace_all",
    "str.code": "str.to_code",
    "implies": "=>",
    "iff": "=",
}


def find_symbol(name: Term, arity: int) -> Symbol:
    if name == "-" and arity == 1:
        return NEGATION
    if (symbol := SYMBOLS.get(OLD_NAMES.get(name) or name)) is None:
        raise InputError(f"the function {quote(name)} is not defined, or not supported")
    return symbol


def operator_of(symbol: Symbol) -> Operator:
    return DECLARED[symbol.operator]


class Literal(NamedTuple):
    value: Value
    type: Type


class Theory:
    """Reads and writes sorts and literals. All of a file's bit-vectors have one width."""

    def __init__(self) -> None:
        self.width: int | None = None

    def read_sort(self, term: Term) -> Type:
        match term:
            case ("_", "BitVec", str(width)) | ("BitVec", str(width)) if width.isdecimal():
                self._use_width(_integer(width))
                return WORD
        if term not in _SORTS:
            raise InputError(
                f"the sort {quote(term)} is not supported: only String, Int, Bool and BitVec are"
            )
        return _SORTS[term]

    def write_sort(self, kind: Type) -> str:
        return f"(_ BitVec {self.width})" if kind is WORD else SORT_NAMES[kind]

    def read_literal(self, term: Term) -> Literal | None:
        if isinstance(term, tuple):
            match term:
                case ("_", str(word), width) if _INDEXED_WORD.fullmatch(word):
                    self.read_sort(("BitVec", width))
                    return Literal(int(word[2:]) % (1 << int(width)), WORD)
        elif term[0] == '"':
            return Literal(read_string(term), TEXT)
        elif _WORD.fullmatch(term):
            digit_bits = 4 if term[1] == "x" else 1
            self._use_width(digit_bits * (len(term) - 2))
            return Literal(int(term[2:], 1 << digit_bits), WORD)
        elif _NUMERAL.fullmatch(term):
            return Literal(_integer(term), INT)
        elif term in ("true", "false"):
            return Literal(term == "true", BOOL)
        return None

    def write_literal(self, value: Value, kind: Type) -> str:
        if kind is TEXT:
            return write_string(value)
        if kind is WORD and self.width:
            return (
                f"#b{value:0{self.width}b}" if self.width % 4 else f"#x{value:0{self.width // 4}x}"
            )
        return f"(- {-value})" if value < 0 else str(value).lower()

    def _use_width(self, width: int) -> None:
        if width == self.width:
            return
        if self.width is not None:
            raise InputError(
                f"bit-vectors of two widths, {self.width} and {width}, are not supported"
            )
        if not 1 <= width <= WordCode.WIDEST:
            raise InputError(f"bit-vectors of {width} bits are not supported: only 1 to 64 are")
        self.width = width


def _integer(numeral: str) -> int:
    if len(numeral) > LONGEST_NUMBER:
        raise InputError(f"a numeral may have at most {LONGEST_NUMBER} digits")
    return int(numeral)
