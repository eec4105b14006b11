"""The little syntax that SQL and Excel share: quoted text, brackets and infix operators."""

import re
from collections.abc import Iterator, Mapping

QUOTED = r"""(?:'[^']*')+|(?:"[^"]*")+"""  # a user's text or name, in which nothing is looked for
STEP = r"\b[a-z_]+_[0-9]+\b"
_NAMES = re.compile(f"{QUOTED}|({STEP})")
_TOKENS = re.compile(rf"\s*(E?(?:{QUOTED})|[\w.$!]+|\|\||//|[<>]=|<>|\S)")

OPENING, CLOSING = frozenset(("(", "[", "{", "CASE")), frozenset((")", "]", "}", "END"))
SEPARATORS = OPENING | CLOSING | {"", ",", "WHEN", "THEN", "ELSE", "AS", "SELECT"}
TEST, JOIN, SUM, PRODUCT, WHOLE = range(1, 6)  # how tightly an operator binds
BINDINGS = {
    **dict.fromkeys(("=", "<>", "<", ">", "<=", ">=", "AND", "OR", "NOT", "IS", "IN"), TEST),
    **dict.fromkeys(("||", "&"), JOIN),
    **dict.fromkeys("+-", SUM),
    **dict.fromkeys(("*", "/", "//", "%"), PRODUCT),
}


def names_in(expression: str) -> list[str]:
    return [name for name in _NAMES.findall(expression) if name]


def renamed(expression: str, names: Mapping[str, str]) -> str:
    return _NAMES.sub(lambda found: names.get(found[1], found[0]), expression)


def substituted(expression: str, steps: Mapping[str, str]) -> str:
    """With these steps written in place of their names, in brackets where they need them."""
    if steps.keys().isdisjoint(names_in(expression)):
        return expression
    found = list(_TOKENS.finditer(expression))
    tokens = ["", *(token[1] for token in found), ""]
    parts = []
    for token, left, right in zip(found, tokens, tokens[2:], strict=False):
        text = steps.get(token[1], token[1])
        if token[1] in steps and not _stands_bare(text, left, right):
            text = f"({text})"
        parts.append(token[0].removesuffix(token[1]) + text)
    return "".join(parts)


def depth_of(expression: str) -> int:
    """How deeply its brackets nest."""
    return max((depth for _, depth in _depths(expression)), default=0)


def _depths(expression: str) -> Iterator[tuple[str, int]]:
    """Each token, and the number of brackets around it. A bracket is inside itself."""
    depth = 0
    for token in _TOKENS.findall(expression):
        depth += token in OPENING
        yield token, depth
        depth -= token in CLOSING


def _stands_bare(expression: str, left: str, right: str) -> bool:
    if right == "[":
        return False
    outermost = [token for token, depth in _depths(expression) if not depth]
    if left in SEPARATORS and right in SEPARATORS:
        return True
    if len(outermost) <= 1 and not BINDINGS.keys() & outermost:  # a call, a literal or a bracket
        return True
    operators, operands = outermost[1::2], outermost[::2]
    if len(operators) == len(operands) or BINDINGS.keys() & operands:
        return False  # not plainly operands with operators between them
    binding = min(BINDINGS.get(operator, TEST) for operator in operators)
    before, after = (0 if t in SEPARATORS else BINDINGS.get(t, WHOLE) for t in (left, right))
    if binding == JOIN:  # in SQL, & binds as || does but is another operator
        return max(before, after) <= JOIN and len({*operators, left, right} & {"||", "&"}) == 1
    return binding > max(before, TEST) and binding >= after
