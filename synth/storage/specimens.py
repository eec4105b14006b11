"""A model's specimens as JSON. A node is known by its place in the program, in preorder."""

from typing import Any

from synth.language.program import Program
from synth.learning.specimens import Specimens


def specimens_to_json(specimens: Specimens, program: Program) -> dict[str, Any]:
    nodes = list(program.walk())
    texts = [[nodes.index(node), found] for node, found in specimens.texts.items()]
    return specimens._asdict() | {"texts": texts}


def specimens_from_json(data: dict[str, Any], program: Program) -> Specimens:
    nodes = list(program.walk())
    return Specimens(
        {nodes[place]: tuple(map(str, found)) for place, found in data["texts"]},
        {name: tuple(map(str, shapes)) for name, shapes in data["shapes"].items()},
        str(data["characters"]),
        str(data["initials"]),
        tuple(map(str, data["untidy"])),
    )
