PRIME = 251


def plus(a: int, b: int) -> int:
    return (a + b) % PRIME


def minus(a: int, b: int) -> int:
    return (a - b) % PRIME


def times(a: int, b: int) -> int:
    return a * b % PRIME


def to_the(a: int, exponent: int) -> int:
    return pow(a, exponent, PRIME)


def reciprocal(a: int) -> int:
    return pow(a, PRIME - 2, PRIME)
