"""A program as a Python module that needs only the standard library.

The operators in it are the very functions that synth runs, so the two cannot drift apart.
"""

import ast
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from synth.export import runtime
from synth.export.bundler import Bundle
from synth.export.comments import Output, outputs_comment
from synth.language.codes import SignsCode
from synth.language.program import Node, Production, Program
from synth.language.types import READERS, Type, read_bool
from synth.learning.lookups.grammar import table_columns
from synth.operators.registry import built_in_operators
from synth.operators.semantics import Semantics

LINE_WIDTH = 88
VARIABLES = ("item", "position")  # the arguments of a lambda

PREDICT = '''def {name}({parameters}) -> str:
    """The output for one row of cells, by column name; empty where the program fails."""
    value = {expression}
    return {written} or ""'''
PREDICT_ALL = '''def predict({parameters}) -> dict[str, str]:
    """Every output for one row of cells, each by its column's name."""
    return {{
{items}    }}'''
LOOKUP_TABLES = '''def lookup_tables(rows: dict) -> dict:
    """The `tables` to give to `predict`, from each table's rows, as csv.DictReader gives them."""
    return {indexed}(rows, {columns!r})'''


class Call(NamedTuple):
    function: "Callable[..., Any] | str"  # an operator's meaning, or plain code
    arguments: list["Call | str"]


def python_module(outputs: Sequence[Output]) -> str:
    names = [f"predict_{n}" for n in range(1, len(outputs) + 1)] if outputs[1:] else ["predict"]
    module, calls = _Module(names), []
    for hypothesis, _, _ in outputs:
        module.semantics, notation = hypothesis.semantics, hypothesis.notation
        expression = module.expression(hypothesis.program, in_lambda=False)
        settings = map(repr, notation.settings)
        calls.append((expression, module.call(notation.writer, ["value", *settings], strict=True)))
    functions, parameters, arguments = [], "row: dict[str, str]", "row"
    if columns := table_columns(output.hypothesis.program for output in outputs):
        indexed = module.bundle.add(runtime.indexed)
        functions.append(LOOKUP_TABLES.format(indexed=indexed, columns=columns))
        parameters, arguments = f"{parameters}, tables: dict", "row, tables"
    if len(outputs) > 1:
        named = zip(outputs, names, strict=True)
        items = "".join(f"        {o.target!r}: {name}({arguments}),\n" for o, name in named)
        functions.append(PREDICT_ALL.format(parameters=parameters, items=items))
    definitions = module.definitions()
    for name, (expression, written) in zip(names, calls, strict=True):
        codes = {"expression": module.code(expression, 4), "written": module.code(written, 4)}
        functions.append(PREDICT.format(name=name, parameters=parameters, **codes))
    parts = [
        '"""A program learned from examples by synth. It needs only the standard library."""\n\n'
        + outputs_comment("#", outputs),
        "\n".join(sorted(module.bundle.imports, key=lambda line: (line.startswith("from"), line))),
        *functions,
        *definitions,
    ]
    return "\n\n\n".join(filter(None, parts)) + "\n"


class _Module:
    semantics: Semantics  # of the output that is being written

    def __init__(self, functions: Sequence[str]) -> None:
        own = ("predict", "lookup_tables", "tables", "rows", "row", "value")
        self.bundle = Bundle({*own, *functions, *VARIABLES})
        self._guards = {
            True: self.bundle.add(runtime.strict),
            False: self.bundle.add(runtime.lenient),
        }
        self._is_strict: dict[Callable[..., Any], bool] = {}
        self._names: dict[Callable[..., Any], str] = {}

    def call(self, meaning: Callable[..., Any], arguments: list[Call | str], strict: bool) -> Call:
        self._is_strict[meaning] = strict
        self._names[meaning] = self.bundle.add(meaning)
        return Call(meaning, arguments)

    def expression(self, program: Program, in_lambda: bool) -> Call | str:
        production = program.production
        operator = self.semantics.operators[production]
        if operator.variable is not None:
            return VARIABLES[operator.variable] if in_lambda else "None"
        arguments = [
            self._argument(production, position, child, in_lambda)
            for position, child in enumerate(program.children)
        ]
        if operator.is_identity:
            return arguments[0]
        if not arguments:
            return self._literal(self.semantics.compile(program)(()))
        if operator.reads_tables:
            meaning = built_in_operators()[operator.name].meaning
            return self.call(meaning, [*arguments, "tables=tables"], operator.strict)
        width = [f"width={self.semantics.width}"] * operator.sized
        return self.call(operator.meaning, [*arguments, *width], operator.strict)

    def definitions(self) -> list[str]:
        """Guard each operator in place, unless other definitions need it to raise."""
        wrappers = []
        functions = {d.name: d for d in self.bundle.definitions if isinstance(d, ast.FunctionDef)}
        for meaning, name in self._names.items():
            guard = self._guards[self._is_strict[meaning]]
            if name in self.bundle.used_by_others:
                self._names[meaning] = self.bundle.fresh_name(f"try_{name}")
                wrappers.append(f"{self._names[meaning]} = {guard}({name})")
            else:
                functions[name].decorator_list.insert(0, ast.Name(guard))
        return [*map(ast.unparse, self.bundle.definitions), "\n".join(wrappers)]

    def code(self, call: Call | str, indent: int, width: float = LINE_WIDTH) -> str:
        """On one line if that fits, and otherwise with a line for each argument."""
        if isinstance(call, str):
            return call
        name = call.function if isinstance(call.function, str) else self._names[call.function]
        line = f"{name}({', '.join(self.code(a, 0, float('inf')) for a in call.arguments)})"
        if indent + len(line) <= width:
            return line
        margin = " " * indent
        lines = (f"{margin}    {self.code(a, indent + 4)},\n" for a in call.arguments)
        return f"{name}(\n{''.join(lines)}{margin})"

    def _argument(
        self, production: Production, position: int, node: Node, in_lambda: bool
    ) -> Call | str:
        terminal = self.semantics.grammar.terminals.get(production.slots[position])
        if terminal is None:
            if position not in self.semantics.operators[production].lambdas:
                return self.expression(node, in_lambda)
            head = (
                f"lambda {VARIABLES[0]}, {VARIABLES[1]}=None: {self.bundle.add(runtime.required)}"
            )
            return Call(head, [self.expression(node, in_lambda=True)])
        if isinstance(terminal.code, SignsCode):
            read = self.bundle.add(read_bool)
            return f"({''.join(f'{read}(row[{name!r}]) is {sign}, ' for name, sign in node)})"
        if not terminal.is_column:
            return self._literal(node)
        kind = self.semantics.column_type(production, position)
        cell = f"row[{node!r}]"
        return cell if kind is Type.TEXT else f"{self.bundle.add(READERS[kind])}({cell})"

    def _literal(self, value: Any) -> str:
        if isinstance(value, tuple):
            return f"({', '.join(map(self._literal, value))}{',' * (len(value) == 1)})"
        if isinstance(value, Decimal):
            return f"{self.bundle.add_import('decimal', 'Decimal')}({str(value)!r})"
        return repr(value)
