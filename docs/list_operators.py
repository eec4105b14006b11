"""Print the manual's list of operators: python docs/list_operators.py > docs/operators.md"""

import inspect
import sys
from itertools import groupby

from synth.export.excel.compiler import has_excel
from synth.export.sql import DIALECTS
from synth.export.sql.compiler import has_sql
from synth.operators.declaration import Operator
from synth.operators.registry import built_in_operators

INTRODUCTION = """\
# Operators

Any of these may be an alias in [a grammar of your own](grammars.md). `synth grammars NAME` shows
how a built-in grammar spells and weighs them. Unless it says otherwise, an operator fails on a
row where an argument fails. `same` is whatever type the arguments marked `same` have, and a
`lambda` is a rule in which `item` and `position` stand for each item in turn. The SQL and
Excel columns say which operators a [query](export.md) and a [formula](excel.md) can have.

This page is written by `python docs/list_operators.py > docs/operators.md`."""


def first_paragraph(item: object) -> str:
    return " ".join((inspect.getdoc(item) or "").partition("\n\n")[0].split())


def table_row(operator: Operator) -> str:
    names = list(inspect.signature(operator.meaning).parameters)
    types = [
        "lambda" if i in operator.lambdas else t or "same" for i, t in enumerate(operator.takes)
    ]
    arguments = ", ".join(f"{name}: {kind}" for name, kind in zip(names, types, strict=False))
    meaning = first_paragraph(operator.meaning).replace("|", "\\|")
    dialects = [dialect for dialect in DIALECTS if has_sql(operator, dialect)]
    sql = "yes" if len(dialects) == len(DIALECTS) else " ".join(dialects) or "no"
    excel = "yes" if has_excel(operator) else "no"
    call = f"`{operator.name}({arguments})`"
    return f"| {call} | {operator.returns or 'same'} | {sql} | {excel} | {meaning} |"


def main() -> None:
    lines = [INTRODUCTION]
    by_module = sorted(built_in_operators().values(), key=lambda o: o.meaning.__module__)
    for module, operators in groupby(by_module, key=lambda o: o.meaning.__module__):
        title = module.removeprefix("synth.operators.").replace(".", ": ").capitalize()
        title = title.replace("Smt", "SMT-LIB")
        lines += [f"\n## {title}\n\n{first_paragraph(sys.modules[module])}\n"]
        lines += ["| Operator | Gives | SQL | Excel | Meaning |\n|---|---|---|---|---|"]
        lines += map(table_row, operators)
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main()
