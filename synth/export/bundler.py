"""Copying functions out of this package, with everything that they need, into one module."""

import ast
import builtins
import inspect
import pickle
import sys
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import Any, cast

Origin = tuple[str, str]  # a module, and a name defined at its top level


class Bundle:
    """Definitions in dependency order. Names that would clash get a number."""

    def __init__(self, reserved: set[str]) -> None:
        self.imports: set[str] = set()
        self.definitions: list[ast.stmt] = []
        self.used_by_others: set[str] = set()
        self._names: dict[Origin, str] = {}
        self._taken = reserved | set(dir(builtins))

    def add(self, function: Callable[..., Any]) -> str:
        """Copy a top-level function, and return its name in the bundle."""
        return self._resolve(function.__module__, function.__name__)

    def add_import(self, source: str, name: str) -> str:
        """`from source import name`, or with no source `import name`; returns the local name."""
        if (source or name).partition(".")[0] not in sys.stdlib_module_names:
            raise ValueError(
                f"an operator uses {source or name}, from outside the standard library"
            )
        if (source, name) not in self._names:
            local = self._names[source, name] = self.fresh_name(name)
            spelled = name if local == name else f"{name} as {local}"
            self.imports.add(f"from {source} import {spelled}" if source else f"import {spelled}")
        return self._names[source, name]

    def fresh_name(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        return name

    def _resolve(self, module: str, name: str) -> str:
        statement = _top_level(module)[name]
        if isinstance(statement, ast.Import | ast.ImportFrom):
            return self._imported(statement, name)
        if (module, name) not in self._names:
            for defined in _defined_by(statement):
                self._names[module, defined] = self.fresh_name(defined)
            self.definitions.append(self._copied(module, statement))
        return self._names[module, name]

    def _imported(self, statement: ast.Import | ast.ImportFrom, name: str) -> str:
        alias = next(a for a in statement.names if (a.asname or a.name) == name)
        source = statement.module or "" if isinstance(statement, ast.ImportFrom) else ""
        if source.partition(".")[0] == "synth":
            return self._resolve(source, alias.name)
        return self.add_import(source, alias.name)

    def _copied(self, module: str, statement: ast.stmt) -> ast.stmt:
        statement = cast(ast.stmt, pickle.loads(_plain(statement)))
        own = set(_defined_by(statement))
        for node in _global_names(statement, set(_top_level(module))):
            is_own, node.id = node.id in own, self._resolve(module, node.id)
            self.used_by_others.update(
                [] if is_own and isinstance(node.ctx, ast.Store) else [node.id]
            )
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            statement.name = self._names[module, statement.name]
        return statement


@cache
def _top_level(module: str) -> dict[str, ast.stmt]:
    tree = ast.parse(inspect.getsource(import_module(module)))
    return {name: statement for statement in tree.body for name in _defined_by(statement)}


@cache
def _plain(statement: ast.stmt) -> bytes:
    """Pickled, which is the quick way to copy a tree."""
    return pickle.dumps(_Plain().visit(pickle.loads(pickle.dumps(statement))))


def _defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name for alias in statement.names]
    targets = getattr(statement, "targets", None) or [getattr(statement, "target", ast.Pass())]
    return [node.id for t in targets for node in ast.walk(t) if isinstance(node, ast.Name)]


def _global_names(node: ast.AST, visible: set[str]) -> Iterator[ast.Name]:
    """The uses of module-level names that no parameter or local variable hides."""
    if isinstance(node, ast.Name) and node.id in visible:
        yield node
    inside = visible
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        inside = visible - {a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg)}
        inside -= set(_assigned(node))
    elif generators := getattr(node, "generators", None):
        inside = visible - {name for g in generators for name in _assigned(g.target)}
        yield from _global_names(generators[0].iter, visible - inside)
    for child in ast.iter_child_nodes(node):
        is_outside = isinstance(child, ast.arguments) or child in getattr(
            node, "decorator_list", ()
        )
        yield from _global_names(child, visible if is_outside else inside)


def _assigned(node: ast.AST) -> Iterator[str]:
    """The names bound in a scope itself, and not in the scopes within it."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef):
            yield child.name
        elif not isinstance(child, ast.Lambda | ast.comprehension):
            yield from _assigned(child)


class _Plain(ast.NodeTransformer):
    """Drops annotations and `@operator`, which refer to synth itself."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        node.decorator_list = [
            d for d in node.decorator_list if not ast.unparse(d).startswith("operator(")
        ]
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        for position, member in enumerate(node.body):
            if isinstance(member, ast.AnnAssign):  # a field, which needs some annotation
                member.annotation = ast.Name("object")
            else:
                node.body[position] = self.visit(member)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value is None:
            return ast.Pass()
        return ast.copy_location(ast.Assign([node.target], node.value), node)
