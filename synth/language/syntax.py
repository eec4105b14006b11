"""A DSL as plain data: what a .lark file says once its imports are resolved."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from synth.language.program import Production

LONE_TERMINAL = "_terminal"  # the operator of an alternative that is one terminal, with no alias


@dataclass(frozen=True)
class Syntax:
    name: str
    productions: tuple[Production, ...]  # free alternatives included
    terminals: Mapping[str, str] = field(default_factory=dict)  # name: regex
    ignored: tuple[str, ...] = ()  # regexes that may stand between tokens
    start: str = "start"
    places: Mapping[Production, str] = field(default_factory=dict, compare=False)

    def place(self, production: Production) -> str:
        """Where a production is written, for messages."""
        return self.places.get(production, f"{self.name}, rule {short_name(production.rule)}")

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "start": self.start,
            "productions": [production._asdict() for production in self.productions],
            "terminals": dict(self.terminals),
            "ignored": list(self.ignored),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Syntax":
        productions = tuple(
            Production(p["operator"], p["rule"], tuple(p["layout"]), tuple(p["slots"]), p["weight"])
            for p in data["productions"]
        )
        terminals, ignored = dict(data["terminals"]), tuple(data["ignored"])
        return cls(data["name"], productions, terminals, ignored, data["start"])


def short_name(name: str) -> str:
    """A rule's name without the prefixes that imports add."""
    return name.rpartition("__")[2]
