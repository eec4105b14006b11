"""Tasks in the users' languages of ../languages. A program makes each task's labels."""

import json
import string
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

from synth.language.grammar import Grammar
from synth.language.library import load_syntax
from synth.language.parser import Parser
from synth.language.terminals import Columns
from synth.operators.dsl import Dsl
from synth.operators.semantics import Semantics
from synth.operators.user import read_functions

FOLDER = Path(__file__).parent.parent / "languages"


class Language(NamedTuple):
    columns: str  # a letter for each
    draw: Callable[[Random], object]  # one cell
    programs: dict[str, str]


LANGUAGES = {
    "melody": Language(
        "ab",
        lambda random: [random.randint(55, 79) for _ in range(random.randint(4, 8))],
        {
            "canon": "weave(a, up(back(a), 7))",
            "sequence": "then(head(a, 4), then(up(head(a, 4), 2), up(head(a, 4), 4)))",
            "braid": "weave(up(mirror(b), 3), weave(back(a), stutter(head(b, 3))))",
            "chain": "stutter(up(back(mirror(then(head(b, 2), a))), 5))",
            "suite": "then(weave(up(head(back(a), 3), 4), mirror(back(up(b, 2)))), "
            "back(weave(stutter(head(mirror(a), 2)), up(head(b, 4), 7))))",
        },
    ),
    "residues": Language(
        "xyz",
        lambda random: random.randrange(251),
        {
            "affine": "plus(times(x, 7), 3)",
            "curve": "plus(pow(x, 3), plus(times(y, x), 7))",
            "ratio": "times(plus(x, times(y, 5)), inv(minus(z, pow(y, 2))))",
            "horner": "plus(times(plus(times(plus(times(x, 3), y), x), 5), x), z)",
            "mixed": "minus(pow(plus(times(x, y), 4), 3), times(z, plus(pow(x, 2), y)))",
        },
    ),
    "sets": Language(
        "abc",
        lambda random: sorted(random.sample(range(24), random.randint(4, 12))),
        {
            "free": "list(less(set(a), widen(set(b))))",
            "either": "list(or(and(set(a), set(b)), less(shift(set(c), 2), set(a))))",
            "gaps": "list(shift(less(widen(and(set(a), set(c))), or(set(b), set(a))), 3))",
            "rota": "list(or(and(set(a), shift(set(b), 1)), or(and(set(b), shift(set(c), 2)), "
            "less(set(c), widen(set(a))))))",
        },
    ),
    "robot": Language(
        "xyn",
        lambda random: random.randint(-20, 20),
        {
            "step": "where(left(go(at(x, y), n)))",
            "corner": "where(go(left(go(at(x, y), twice(n))), 3))",
            "bounce": "where(flip(go(left(go(at(y, x), sum(n, 2))), twice(x))))",
            "tour": "where(left(go(left(go(flip(go(at(x, y), sum(twice(n), 1))), y)), "
            "sum(n, twice(twice(x))))))",
        },
    ),
    "cipher": Language(
        "mk",
        lambda random: "".join(random.choices(string.ascii_lowercase, k=random.randint(6, 11))),
        {
            "shift": "caesar(fence(m), 3)",
            "layers": "roll(atbash(fence(caesar(dry(m), 4))), 2)",
            "keyed": "fence(key(atbash(roll(m, 3)), caesar(dry(k), 2)))",
            "parts": "dash(caesar(roll(fence(dry(m)), 1), 5), "
            "dash(atbash(fence(key(k, m))), roll(dry(atbash(k)), 4)))",
        },
    ),
    "tariff": Language(
        "wdn",
        lambda random: random.randint(1, 60),
        {
            "flat": "add(mul(w, 12), 250)",
            "capped": "cap(add(mul(d, 3), w), 120)",
            "excess": "add(mul(over(w, 20), 7), mul(n, d))",
            "bands": "pick(add(mul(w, 5), 40), add(mul(d, 9), n), below(w, 25))",
            "cases": "pick(mul(w, d), pick(add(n, 15), mul(n, 4), odd(d)), below(add(w, d), n))",
        },
    ),
}

TASKS = [f"{name}-{task}" for name, language in LANGUAGES.items() for task in language.programs]


def files(task: str) -> dict[str, Path]:
    """The task's `grammar` and `operators`."""
    stem = FOLDER / task.partition("-")[0]
    return {"grammar": stem.with_suffix(".lark"), "operators": stem.with_suffix(".py")}


def draw_rows(task: str, count: int) -> list[dict[str, str]]:
    name, _, program = task.partition("-")
    language, random, paths = LANGUAGES[name], Random(task), files(task)
    dsl = Dsl(load_syntax(paths["grammar"]), read_functions(paths["operators"]))
    grammar = Grammar(dsl.syntax, Columns(tuple(language.columns)))
    run = Semantics(grammar, dsl.operators).compile(
        Parser(grammar).parse(language.programs[program])
    )
    inputs = [tuple(_cell(language.draw(random)) for _ in language.columns) for _ in range(count)]
    return [
        {**dict(zip(language.columns, row, strict=True)), "out": _cell(run(row))} for row in inputs
    ]


def _cell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
