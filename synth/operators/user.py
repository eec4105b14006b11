"""Users' own operators: plain Python functions."""

import inspect
import runpy
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, get_origin

from synth.errors import InputError
from synth.language.types import Type
from synth.operators.declaration import Meaning, Operator, annotated_type, is_lambda
from synth.operators.guard import Guard, Record
from synth.operators.roles import ARITIES, Role, Witness, roles_of

Functions = Mapping[str, Callable[..., Any]]
DECLARATIONS = "synth_declarations"  # the attribute in which a function carries them


def read_functions(path: Path) -> dict[str, Callable[..., Any]]:
    """Run a Python file and take its public functions. `and_` names the operator `and`."""
    if not path.is_file():
        raise InputError(f"cannot read the operators {path}: no such file")
    try:
        names = runpy.run_path(str(path), run_name="synth_operators")
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        place = f"{path}, line {frames[-1].lineno}" if frames else path
        raise InputError(f"{place}: {type(error).__name__}: {error}") from None
    return {name: item for name, item in names.items() if callable(item) and name[0] != "_"}


def operator(
    *,
    role: str | Sequence[str] = (),
    witnesses: Sequence[Witness | None] = (),
    inverse: Callable[..., Any] | None = None,
    commutative: bool = False,
    strict: bool = True,
) -> Callable[[Meaning], Meaning]:
    """Tell the search about an operator of yours. Whatever is left out, it tries to find by trial.

    `role` names a kind of behaviour, such as "concatenation", or several. `witnesses` has one for
    each argument, or None: `witness(result, *earlier_arguments)` lists the values that it may have.
    `inverse(position, result, *other_arguments)` is the one value that it must have. Unless
    `strict`, the function is called even where an argument has failed, with None for it.
    """
    try:
        roles = roles_of(role)
    except ValueError:
        raise InputError(f"unknown role {role!r}; use one of {', '.join(Role)}") from None
    if not all(map(callable, filter(None, [inverse, *witnesses]))):
        raise InputError("an inverse and each witness must be a function")

    def declare(function: Meaning) -> Meaning:
        function.__dict__[DECLARATIONS] = {
            "roles": roles,
            "witnesses": tuple(witnesses),
            "inverse": inverse,
            "commutative": commutative,
            "strict": strict,
        }
        return function

    return declare


def user_operator(name: str, function: Callable[..., Any], arity: int) -> Operator:
    """Raises TypeError, saying what is wrong, if the function does not suit that many arguments."""
    try:
        signature = inspect.signature(function)
        signature.bind(*range(arity))
    except ValueError:  # some built-in functions keep theirs to themselves
        signature = inspect.Signature()
    except TypeError:
        raise TypeError(f"your {name} must take {arity} argument(s)") from None
    named = (p for p in signature.parameters.values() if p.kind is not p.VAR_POSITIONAL)
    annotations = [*(_resolved(p.annotation, function) for p in named), *[Any] * arity][:arity]
    declared = dict(getattr(function, DECLARATIONS, {}))
    if len(declared.get("witnesses") or annotations) != arity:
        raise TypeError(f"your {name} needs {arity} witness(es): one, or None, for each argument")
    for role in declared.get("roles", ()):
        if arity not in ARITIES[role]:
            raise TypeError(f"your {name} cannot be a {role}, with {arity} argument(s)")
    lambdas = tuple(i for i, annotation in enumerate(annotations) if is_lambda(annotation))
    is_itemwise = {Role.ITEMWISE, Role.QUANTIFIER}.intersection(declared.get("roles", ()))
    if (is_itemwise and lambdas != (1,)) or (lambdas and declared.get("witnesses")):
        raise TypeError(f"the Callable parameters of your {name} do not suit its declaration")
    floats = [i for i, annotation in enumerate(annotations) if annotation is float]
    guard = Guard(function, floats, Record(name))
    return Operator(
        f"user:{name}",  # no built-in's, so that nothing known of one is taken to hold of it
        guard.call,
        tuple(map(_type, annotations)),
        _type(_resolved(signature.return_annotation, function)),
        lambdas,
        guard=guard,
        **declared,
    )


def _resolved(annotation: Any, function: Callable[..., Any]) -> Any:
    """Under `from __future__ import annotations` each is text."""
    if not isinstance(annotation, str):
        return annotation
    names = {"Callable": Callable, **getattr(inspect.unwrap(function), "__globals__", {})}
    try:
        return eval(annotation, names)
    except Exception:
        return Any


def _type(annotation: Any) -> Type:
    kind = {float: Type.NUMBER, list: Type.LIST}.get(get_origin(annotation) or annotation)
    return kind or annotated_type(annotation) or Type.ANY
