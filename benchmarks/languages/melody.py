def raised(tune: tuple, step: int) -> list:
    return [pitch + step for pitch in tune]


def backwards(tune: tuple) -> tuple:
    return tune[::-1]


def mirrored(tune: tuple) -> list:
    return [2 * tune[0] - pitch for pitch in tune]


def opening(tune: tuple, notes: int) -> tuple:
    return tune[:notes]


def stuttered(tune: tuple) -> list:
    return [pitch for pitch in tune for _ in range(2)]


def followed(first: tuple, second: tuple) -> tuple:
    return first + second


def woven(first: tuple, second: tuple) -> list:
    paired = min(len(first), len(second))
    notes = [pitch for pair in zip(first, second, strict=False) for pitch in pair]
    return [*notes, *first[paired:], *second[paired:]]
