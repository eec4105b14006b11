HOURS = 24


def listed(hours: frozenset) -> list:
    return sorted(hours)


def as_set(hours: tuple) -> frozenset:
    return frozenset(hours)


def either(a: frozenset, b: frozenset) -> frozenset:
    return a | b


def both(a: frozenset, b: frozenset) -> frozenset:
    return a & b


def without(a: frozenset, b: frozenset) -> frozenset:
    return a - b


def others(hours: frozenset) -> frozenset:
    return frozenset(range(HOURS)) - hours


def shifted(hours: frozenset, step: int) -> set:
    return {(hour + step) % HOURS for hour in hours}


def widened(hours: frozenset) -> set:
    return {(hour + step) % HOURS for hour in hours for step in (-1, 0, 1)}
