import synth


@synth.operator(witnesses=[lambda code: [code // 1000], lambda code, high: [code % 1000]])
def pack(high: int, low: int) -> int | None:
    return 1000 * high + low if 0 <= low < 1000 else None


def plus(a: int, b: int) -> int:
    return a + b


def times(a: int, b: int) -> int:
    return a * b
