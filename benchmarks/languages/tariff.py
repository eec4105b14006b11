def total(a: int, b: int) -> int:
    return a + b


def scaled(a: int, b: int) -> int:
    return a * b


def capped(a: int, b: int) -> int:
    return min(a, b)


def excess(a: int, b: int) -> int:
    return max(a - b, 0)


def picked(then: int, otherwise: int, test: bool) -> int:
    return then if test else otherwise


def below(a: int, b: int) -> bool:
    return a < b


def uneven(a: int) -> bool:
    return a % 2 == 1
