"""Saved models: versioned JSON holding the program and its grammar. Loading one runs no code."""

import base64
import hashlib
import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from synth.atomic import atomic_write
from synth.errors import InputError
from synth.language.grammar import Grammar, Limits
from synth.language.notation import notation_from_json
from synth.language.program import Node, Program
from synth.language.syntax import Syntax
from synth.language.terminals import Columns
from synth.language.tolerances import read_tolerance
from synth.learning.certification.certificate import Certificate
from synth.learning.certification.fingerprint import Fingerprint
from synth.learning.doubt.agreement import CloseRival
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.learned import Learned
from synth.learning.settings import Selector, Settings, SrmWeights
from synth.operators.dsl import Dsl
from synth.operators.lookups import Tables
from synth.operators.registry import MEANINGS_VERSION
from synth.operators.semantics import Semantics
from synth.operators.user import Functions
from synth.storage.evidence import evidence_from_json, evidence_of_version_1, evidence_to_json
from synth.storage.specimens import specimens_from_json, specimens_to_json

FORMAT = "synth-model"
VERSION = 2
SHARED = ("format", "version", "meanings_version", "columns", "user_operators", "grammar")
SEALED = ("program", "columns", "certificate", "hypothesis", "grammar")


def save_model(outputs: Sequence[Learned], path: str | Path) -> None:
    members = (f" {json.dumps(k)}: {json.dumps(v)}" for k, v in model_to_json(outputs).items())
    text = "{\n" + ",\n".join(members) + "\n}\n"  # a line each, so that the top is easy to read
    with atomic_write(path) as file:
        file.write(text.encode())


def load_model(path: str | Path, functions: Functions | None = None) -> list[Learned]:
    try:
        data = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not a synth model: it is not JSON ({error})") from None
    except (ValueError, RecursionError):  # not text, or with a number or nesting that no model has
        raise InputError(f"{path} is not a synth model") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f"{path} is not a synth model")
    try:
        if data["version"] > VERSION or data["meanings_version"] > MEANINGS_VERSION:
            raise InputError("it was saved by a newer synth; upgrade to open it")
        return model_from_json(data, functions or {})
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # whatever an edited or truncated file provokes
        cause = f"it lacks {error}" if isinstance(error, KeyError) else "a part is malformed"
        raise InputError(f"{path} is a damaged model: {cause}. Learn it again") from None


def model_to_json(outputs: Sequence[Learned]) -> dict[str, Any]:
    """Several outputs are listed under `outputs`, and what they have in common stands once."""
    first, *_ = each = list(map(_output_to_json, outputs))
    if len(each) == 1:
        return first
    own = [{key: value for key, value in data.items() if key not in SHARED} for data in each]
    programs = {learned.target: learned.hypothesis.text for learned in outputs}
    shared = {key: first[key] for key in SHARED}
    return {"format": FORMAT, "programs": programs, **shared, "outputs": own}


def model_from_json(
    data: dict[str, Any], functions: Functions, tables: Tables | None = None
) -> list[Learned]:
    each = data.get("outputs") or [{}]
    shared = {key: data[key] for key in SHARED}
    return [_output_from_json(data | own | shared, functions, tables) for own in each]


def _output_to_json(learned: Learned) -> dict[str, Any]:
    dsl, settings, evidence = learned.dsl, learned.settings, learned.evidence
    specimens = learned.specimens
    data = {
        "format": FORMAT,
        "version": VERSION,
        "meanings_version": MEANINGS_VERSION,
        "target": learned.target,
        "program": learned.hypothesis.text,
        "columns": learned.columns,
        "certificate": learned.certificate.to_json(),
        "figures": learned.figures,
        "hypothesis": _hypothesis_to_json(learned.hypothesis),
        "output_type": learned.output_type,
        "settings": {
            "max_size": settings.limits.max_size,
            "max_bits": settings.limits.max_bits,
            "selector": settings.selector,
            "srm_weights": settings.srm_weights,
            "tolerance": None if settings.tolerance is None else str(settings.tolerance),
            "timeout": settings.timeout,
            "seed": settings.seed,
        },
        "user_operators": sorted({p.operator for p in dsl.operators if dsl.is_users(p)}),
        "grammar": dsl.syntax.to_json(),
        "doubt": {
            "rivals": [[_hypothesis_to_json(r.hypothesis), r.bits_behind] for r in evidence.rivals],
            **evidence_to_json(evidence),
        },
        "typed_examples": learned.typed_examples,
        "gappy_columns": learned.gappy_columns,
        "audit": learned.audit,
        "places": learned.places,
        "specimens": specimens and specimens_to_json(specimens, learned.hypothesis.program),
        "fingerprint": {name: _packed(h) for name, h in learned.fingerprint._asdict().items()},
    }
    return data | {"seal": _seal(data)}


def _seal(data: dict[str, Any]) -> str:
    """A digest of the certificate and of all that it is about. It shows edits, not forgery."""
    sealed = [data[key] for key in SEALED] + [data["settings"]["tolerance"]]
    return hashlib.sha256(json.dumps(sealed, sort_keys=True).encode()).hexdigest()


def _output_from_json(data: dict[str, Any], functions: Functions, tables: Tables | None) -> Learned:
    wanted = {name.rstrip("_") for name in data["user_operators"]}
    own = {name: function for name, function in functions.items() if name.rstrip("_") in wanted}
    dsl = Dsl(Syntax.from_json(data["grammar"]), own, tables)
    if missing := sorted(wanted - set(dsl.functions)):
        raise InputError(
            f"a model stores no code, so give its operators again with --operators FILE.py: "
            f"{', '.join(missing)}"
        )
    grammar = Grammar(dsl.syntax, Columns(tuple(data["columns"])))
    hypothesis = _hypothesis_from_json(data["hypothesis"], grammar, dsl)
    if data["seal"] != _seal(data):
        raise InputError("it was edited, so its certificate would not hold; learn it again")
    certificate = Certificate.from_json(data["certificate"])
    settings = _settings(data["settings"], certificate)
    examples = tuple(Example(line, tuple(row), y) for line, row, y in data["typed_examples"])
    rivals = tuple(
        CloseRival(_hypothesis_from_json(rival, grammar, dsl), float(behind))
        for rival, behind in data["doubt"]["rivals"]
    )
    if data["version"] == 1:
        evidence = evidence_of_version_1(data, hypothesis, examples, rivals, settings.tolerance)
    else:
        evidence = evidence_from_json(data["doubt"], rivals)
    specimens: Any = data.get("specimens")
    return Learned(
        dsl=dsl,
        target=data["target"],
        hypothesis=hypothesis,
        certificate=certificate,
        settings=settings,
        figures=data["figures"],
        evidence=evidence,
        fingerprint=Fingerprint(**{n: _unpacked(text) for n, text in data["fingerprint"].items()}),
        typed_examples=examples,
        gappy_columns=tuple(data["gappy_columns"]),
        output_type=data["output_type"],
        audit=data["audit"],
        places=tuple(map(int, data.get("places", ()))),
        saved_specimens=specimens and specimens_from_json(specimens, hypothesis.program),
    )


def _settings(data: dict[str, Any], certificate: Certificate) -> Settings:
    return Settings(
        limits=Limits(data["max_size"], data["max_bits"]),
        selector=Selector(data["selector"]),
        srm_weights=SrmWeights(data["srm_weights"]),
        epsilon=certificate.epsilon,
        delta=certificate.delta,
        tolerance=None if data["tolerance"] is None else read_tolerance(data["tolerance"]),
        timeout=data["timeout"],
        seed=data["seed"],
    )


def _hypothesis_to_json(hypothesis: Hypothesis) -> dict[str, Any]:
    grammar = hypothesis.semantics.grammar
    numbers = {production: n for n, production in enumerate(grammar.syntax.productions)}

    def tree(node: Node, slot: str) -> Any:
        """A production's number and then its children; a literal as it is spelled."""
        if slot in grammar.terminals:
            return grammar.terminals[slot].spell(node)
        return [numbers[node.production], *map(tree, node.children, node.production.slots)]

    return {"tree": tree(hypothesis.program, grammar.start), **hypothesis.notation.to_json()}


def _hypothesis_from_json(data: dict[str, Any], grammar: Grammar, dsl: Dsl) -> Hypothesis:
    def node(tree: Any, slot: str) -> Node:
        if slot in grammar.terminals:
            return grammar.terminals[slot].read(tree)
        production = grammar.syntax.productions[tree[0]]
        children = zip(tree[1:], production.slots, strict=True)
        return Program(production, tuple(node(*child) for child in children))

    notation = notation_from_json({key: value for key, value in data.items() if key != "tree"})
    semantics = Semantics(grammar, dsl.operators, notation.word_width)
    return Hypothesis(node(data["tree"], grammar.start), notation, semantics)


def _packed(hashes: Sequence[int]) -> str:
    return base64.b64encode(struct.pack(f">{len(hashes)}I", *hashes)).decode()


def _unpacked(text: str) -> tuple[int, ...]:
    return tuple(number for (number,) in struct.iter_unpack(">I", base64.b64decode(text)))
