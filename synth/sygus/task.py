"""What a .sl file asks for: one function, its grammar and its examples. Versions 1 and 2."""

import sys
from dataclasses import dataclass, field
from itertools import filterfalse, product
from pathlib import Path
from typing import NamedTuple

from synth.errors import InputError
from synth.language.graphs import check_chains
from synth.language.types import Type, Value
from synth.sygus.defaults import default_rules
from synth.sygus.expressions import Expander, Expression, Hole
from synth.sygus.terms import Term, line_of_term, parse_terms, quote
from synth.sygus.theory import BOOL, SORT_NAMES, Literal

IGNORED = frozenset(
    {"check-synth", "declare-var", "set-feature", "set-info", "set-option", "set-options", "exit"}
)
MOST_PRODUCTIONS = 10_000
ANY_CONSTANT = "Constant"
ANY_VARIABLE = ("Variable", "InputVariable")


class Gap(NamedTuple):
    """What may fill a hole: a program of a rule, one of some variables, or else any constant."""

    type: Type
    rule: str | None = None
    variables: tuple[str, ...] | None = None


class Alternative(NamedTuple):
    """One production of the file's grammar."""

    pattern: Term  # as it is written, with a `Hole` for each gap
    gaps: tuple[Gap, ...]
    expression: Expression


@dataclass
class Task:
    name: str = ""
    logic: str = ""
    header: Term = ()  # the parameters and the sort, as they are written
    parameters: dict[str, Type] = field(default_factory=dict)
    returns: Type = Type.ANY
    rules: dict[str, list[Alternative]] = field(default_factory=dict)  # the start is first
    examples: dict[tuple[Value, ...], Value] = field(default_factory=dict)
    contradiction: str | None = None  # a call that is given two different results
    expander: Expander = field(default_factory=Expander)


def read_task(path: str | Path) -> Task:
    """`-` is standard input."""
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
        return parse_task(data.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text (byte {error.start})") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_task(text: str) -> Task:
    reader = _Reader()
    for position, command in enumerate(parse_terms(text)):
        try:
            reader.run(command)
        except InputError as error:
            raise InputError(f"line {line_of_term(text, position)}: {error}") from None
        except RecursionError:
            line = line_of_term(text, position)
            raise InputError(f"line {line}: terms or helpers are nested too deeply") from None
    if not reader.task.name:
        raise InputError("there is no synth-fun")
    return reader.task


class _Reader:
    def __init__(self) -> None:
        self.task = Task()
        self.expander = self.task.expander
        self.aliases: dict[str, Term] = {}

    def run(self, command: Term) -> None:
        match command:
            case ("constraint", claim):
                self._constrain(claim, claim)
            case ("set-logic", str(logic)):
                self.task.logic = logic
            case ("define-sort", str(name), sort) | ("define-sort", str(name), (), sort):
                self.aliases[name] = self.aliases.get(sort, sort)
            case ("define-fun", str(name), tuple(parameters), sort, body):
                self.expander.define(name, self._parameters(parameters), self._sort(sort), body)
            case ("synth-fun", str(name), tuple(parameters), sort, *grammar) if len(grammar) <= 2:
                self._declare(name, parameters, sort, grammar)
            case (name, *_) if name in IGNORED:
                pass
            case _:
                raise InputError(f"this command is malformed or not supported: {quote(command)}")

    def _sort(self, term: Term) -> Type:
        return self.expander.theory.read_sort(self.aliases.get(term, term))

    def _parameters(self, terms: Term) -> dict[str, Type]:
        if not all(isinstance(t, tuple) and len(t) == 2 and isinstance(t[0], str) for t in terms):
            raise InputError(f"parameters are written ((name Sort) ...), not {quote(terms)}")
        parameters = {name: self._sort(sort) for name, sort in terms}
        if len(parameters) < len(terms):
            raise InputError(f"two parameters have the same name in {quote(terms)}")
        return parameters

    def _declare(self, name: str, parameters: Term, sort: Term, grammar: list[Term]) -> None:
        task = self.task
        if task.name:
            raise InputError(f"only one synth-fun is supported, and {name} is a second")
        task.name, task.header = name, (parameters, sort)
        task.parameters, task.returns = self._parameters(parameters), self._sort(sort)
        if grammar:
            rules = grammar[-1]
        else:
            takes = task.parameters.values()
            rules = default_rules(task.logic, task.returns, takes, self.expander.theory)
        sorts = self._nonterminals(rules)
        is_version_1 = len(grammar) == 1
        start = "Start" if is_version_1 and "Start" in sorts else rules[0][0]
        if sorts[start] is not task.returns:
            raise InputError(f"{name} returns {quote(sort)}, but its first rule, {start}, does not")
        if sum(len(productions) for _, _, productions in rules) > MOST_PRODUCTIONS:
            raise InputError(f"the grammar is over the limit of {MOST_PRODUCTIONS:,} productions")
        task.rules[start] = []
        for rule, _, productions in rules:
            task.rules[rule] = [self._alternative(p, sorts, rule) for p in productions]
        check_chains(
            {
                rule: [gap.rule for alternative in own for gap in alternative.gaps if gap.rule]
                for rule, own in task.rules.items()
            }
        )

    def _nonterminals(self, rules: Term) -> dict[str, Type]:
        sorts = {}
        for rule in rules if isinstance(rules, tuple) and rules else [rules]:
            match rule:
                case (str(name), sort, tuple()) if name not in sorts:
                    sorts[name] = self._sort(sort)
                case _:
                    raise InputError(
                        f"each rule is written once, as (Name Sort (term ...)), not {quote(rule)}"
                    )
        return sorts

    def _alternative(self, production: Term, sorts: dict[str, Type], rule: str) -> Alternative:
        gaps: list[Gap] = []

        def with_holes(term: Term) -> Term:
            if gap := self._gap(term, sorts):
                gaps.append(gap)
                return Hole(len(gaps) - 1, gap.type)
            if term[:1] == ("let",):
                raise InputError("let is not supported in a grammar")
            if isinstance(term, str) or term[:1] in ((), ("_",)):
                return term
            return (term[0], *map(with_holes, term[1:]))

        try:
            pattern = with_holes(production)
            expression = self.expander.expand(pattern, {}, sorts[rule])
        except InputError as error:
            raise InputError(f"in {quote(production)} of rule {rule}: {error}") from None
        return Alternative(pattern, tuple(gaps), expression)

    def _gap(self, term: Term, sorts: dict[str, Type]) -> Gap | None:
        parameters = self.task.parameters
        match term:
            case str() if term in sorts:
                return Gap(sorts[term], rule=term)
            case str() if term in parameters:
                return Gap(parameters[term], variables=(term,))
            case (word, sort) if word == ANY_CONSTANT:
                return Gap(self._sort(sort))
            case (word, sort) if word in ANY_VARIABLE:
                kind = self._sort(sort)
                return Gap(kind, variables=tuple(p for p in parameters if parameters[p] is kind))
        return None

    def _constrain(self, claim: Term, whole: Term) -> None:
        if not self.task.name:
            raise InputError("a constraint comes before the synth-fun")
        match claim:
            case ("=", *sides) if 0 < sum(map(self._is_call, sides)) < len(sides):
                for call, result in product(
                    filter(self._is_call, sides), filterfalse(self._is_call, sides)
                ):
                    self._add_example(call, result, whole)
            case ("and", *claims):
                for part in claims:
                    self._constrain(part, whole)
            case ("not", call) if self._is_call(call) and self.task.returns is BOOL:
                self._add_example(call, "false", whole)
            case _ if self._is_call(claim) and self.task.returns is BOOL:
                self._add_example(claim, "true", whole)
            case _:
                raise self._not_an_example(whole, "")

    def _is_call(self, term: Term) -> bool:
        return bool(self.task.name == (term[0] if isinstance(term, tuple) and term else term))

    def _add_example(self, call: Term, result: Term, whole: Term) -> None:
        task = self.task
        arguments = call[1:] if isinstance(call, tuple) else ()
        if len(arguments) != len(task.parameters):
            takes = " ".join(SORT_NAMES[kind] for kind in task.parameters.values())
            raise InputError(f"{task.name} takes ({takes}), which {quote(call)} does not give it")
        try:
            inputs = tuple(map(self._value, arguments, task.parameters.values()))
            output = self._value(result, task.returns)
        except InputError as error:
            raise self._not_an_example(whole, f" ({error})") from None
        if task.examples.setdefault(inputs, output) != output:
            task.contradiction = quote(call)

    def _value(self, term: Term, kind: Type) -> Value:
        expression = self.expander.expand(term, {}, kind)
        if not isinstance(expression, Literal):
            raise InputError(f"{quote(term)} has no fixed value")
        return expression.value

    def _not_an_example(self, claim: Term, reason: str) -> InputError:
        return InputError(
            f"the constraint {quote(claim)} is not an example{reason}; "
            f"only (= ({self.task.name} constant ...) constant) is supported"
        )
