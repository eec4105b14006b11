"""Tasks that the benchmarks generate. Each function draws one row, with its output last."""

from random import Random

from tasks import bitvectors, engineering, formulas, lists, rules, text

FAMILIES = {
    "text": text.TASKS,
    "formulas": formulas.TASKS,
    "engineering": engineering.TASKS,
    "rules": rules.TASKS,
    "lists": lists.TASKS,
    "bitvectors": bitvectors.TASKS,
}


def draw_rows(family: str, name: str, count: int, seed: object = 0) -> list[dict[str, str]]:
    random = Random(f"{name} {seed}")
    return [FAMILIES[family][name](random) for _ in range(count)]
