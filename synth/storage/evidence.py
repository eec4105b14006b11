"""A saved model's evidence, as JSON; and what can be made of the little that version 1 kept."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from synth.learning.doubt.agreement import CloseRival
from synth.learning.doubt.coverage import ALWAYS_SEEN, OUTPUT, Coverage, Fact, families_that_matter
from synth.learning.doubt.evidence import (
    TOLERATED_MISS_RATE,
    Branch,
    Evidence,
    gather,
    read_columns,
)
from synth.learning.doubt.features import Aspect, Feature, layout
from synth.learning.doubt.paths import Path
from synth.learning.doubt.support import Weakness
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis


def evidence_to_json(evidence: Evidence) -> dict[str, Any]:
    """All but the rivals, which are programs."""
    branches = [
        {
            "path": path,
            "weakness": weakness and weakness.name,
            "examples": examples,
            "seen": sorted([*family, sorted(values)] for family, values in coverage.seen.items()),
            "shared": sorted(coverage.shared),
            "ranges": [[list(map(str, span)) for span in spans] for spans in coverage.ranges],
        }
        for path, (coverage, weakness, examples) in evidence.branches.items()
    ]
    odd_fates = sorted(evidence.odd_fates)
    return {"no_rule": evidence.shows_no_rule, "odd_fates": odd_fates, "branches": branches}


def evidence_from_json(data: dict[str, Any], rivals: Sequence[CloseRival]) -> Evidence:
    branches: dict[Path | None, Branch] = {
        None if branch["path"] is None else tuple(map(tuple, branch["path"])): _branch(branch)
        for branch in data["branches"]
    }
    return Evidence(branches, tuple(rivals), _facts(data["odd_fates"]), data["no_rule"])


def _facts(data: list[Any]) -> frozenset[Fact]:
    return frozenset((column, Feature(Aspect(aspect), *rest)) for column, (aspect, *rest) in data)


def _branch(data: dict[str, Any]) -> Branch:
    coverage = Coverage(
        {(column, Aspect(a), slot): frozenset(seen) for column, a, slot, seen in data["seen"]},
        _facts(data["shared"]),
        tuple(tuple((Decimal(a), Decimal(b)) for a, b in spans) for spans in data["ranges"]),
    )
    weakness = Weakness[data["weakness"]] if data["weakness"] else None
    return Branch(coverage, weakness, data.get("examples", 0))


def evidence_of_version_1(
    data: dict[str, Any],
    hypothesis: Hypothesis,
    examples: Sequence[Example],
    rivals: Sequence[CloseRival],
    tolerance: Decimal | None,
) -> Evidence:
    """Typed examples were kept whole. Of a random sample there are only the cells' shapes."""
    if examples:
        return gather(hypothesis, examples, (), rivals, tolerance)
    doubt, figures, read = data["doubt"], data["figures"], read_columns(hypothesis)
    cells = [(OUTPUT, form) for form in doubt["outputs"]["shapes"]]
    for form in doubt["inputs"]["shapes"]:
        cells += zip(read, form.split("\0"), strict=False)
    shown = {(c, f) for c, form in cells for f in layout(form).features if f.aspect in ALWAYS_SEEN}
    shown |= {(column, Feature(Aspect.ACCENT, "", "é")) for column, _ in cells}  # shapes hide it
    seen = families_that_matter(shown, has_constant=False, is_default=False)
    evidence = Evidence({None: Branch(Coverage(seen, frozenset()))}, tuple(rivals))
    is_noisy = figures["misses"] > TOLERATED_MISS_RATE * figures["examples"]
    return evidence.discredited() if is_noisy else evidence
