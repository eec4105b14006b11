"""What `check` found, as lines and as JSON."""

from collections.abc import Mapping
from dataclasses import asdict
from decimal import Decimal
from math import fsum
from typing import Any

from synth.learning.certification.certificate import confidence, percent, with_tolerance
from synth.learning.certification.checking import Check
from synth.reports.outputs import by_target
from synth.reports.report import Lines, miss_text
from synth.wording import counted

ASSUMPTION = "if these rows were drawn at random and synth did not fill them"


def check_report(
    checks: Mapping[str, Check], delta: float, tolerance: Decimal | None, max_error: float | None
) -> tuple[Lines, dict[str, Any]]:
    """With several outputs, the bound is on rows that have any wrong cell."""
    bounds = [check.error_bound for check in checks.values()]
    bound = None if None in bounds else min(fsum(filter(None, bounds)), 1.0)
    passed = max_error is None or (bound is not None and bound <= max_error)
    assumption = with_tolerance(ASSUMPTION, tolerance)
    assumption += "; a row is wrong if any of its cells is" * (len(checks) > 1)

    def each(texts: Mapping[str, str]) -> str:
        return by_target(texts.items()) if len(checks) > 1 else "".join(texts.values())

    error = "no bound: the program was learned from these rows"
    if bound is not None:
        error = f"at most {percent(bound)}, with {confidence(delta)} confidence, {assumption}"
        if seen := max(check.seen_before for check in checks.values()):
            error += f"\n{seen:,} that match training rows count only where wrong"
    lines = [("Fits", each({t: _fits(check) for t, check in checks.items()})), ("Bound", error)]
    if left_out := {t: _left_out(check) for t, check in checks.items() if check.earlier_fills}:
        lines.append(("Left out", each(left_out)))
    if max_error is not None:
        lines.append(("Verdict", f"{'within' if passed else 'not shown to be within'} {max_error}"))
    figures = _figures(next(iter(checks.values())))
    if len(checks) > 1:
        outputs = [{"target": target} | _figures(check) for target, check in checks.items()]
        figures = {"error_bound": bound, "delta": delta, "outputs": outputs}
    return lines, figures | {"passed": passed, "statement": None if bound is None else assumption}


def _figures(check: Check) -> dict[str, Any]:
    return asdict(check) | {"first_misses": [miss._asdict() for miss in check.first_misses]}


def _fits(check: Check) -> str:
    text = f"{check.rows - check.misses:,} of {counted(check.rows, 'row')}"
    if check.misses:
        text += f"; {check.misses:,} missed ({miss_text(**check.first_misses[0]._asdict())})"
    return text


def _left_out(check: Check) -> str:
    text = f"{counted(check.earlier_fills, 'cell')} with a status: fills are no labels"
    if check.differing_fills:
        text += f"; the program differs on {check.differing_fills:,}, which may be corrections"
    return text
