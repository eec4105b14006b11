"""`synth solve`."""

import json
import sys
from typing import Annotated

from typer import Argument, Option

from synth.api import solving
from synth.api.choices import Sample
from synth.cli import options as o
from synth.errors import NoProgramError


def solve(
    file: Annotated[str, Argument(metavar="FILE.sl", help="SyGuS, version 1 or 2; - is stdin.")],
    sample: Annotated[
        Sample | None, Option(help="How the examples were chosen, for the error bound.")
    ] = None,
    epsilon: o.Epsilon = 0.05,
    delta: o.Delta = 0.05,
    timeout: o.Timeout = 10.0,
    max_memory: o.MaxMemory = "4GB",
    jobs: o.Jobs = None,
    as_json: o.Json = False,
    standard: Annotated[
        bool, Option("--standard", help="Answer as SyGuS 2.1 says: in parentheses, or `fail`.")
    ] = False,
) -> None:
    """Print the define-fun for a SyGuS by-example problem."""
    memory = o.memory_bytes(max_memory)
    answer = solving.solve(
        file,
        sample=sample,
        epsilon=epsilon,
        delta=delta,
        timeout=timeout,
        max_memory=memory,
        jobs=jobs,
    )
    if as_json:
        print(json.dumps(answer.summary()))
    elif answer.definition:
        print(f"(\n{answer.definition}\n)" if standard else answer.definition)
    elif answer.is_infeasible or standard:
        print("infeasible" if answer.is_infeasible else "fail")
    if answer.definition is None:
        raise NoProgramError(answer.why_none)
    if answer.was_interrupted:
        print("Interrupted: this is the shortest fit so far.", file=sys.stderr)
