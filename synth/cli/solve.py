"""`synth solve`."""

import json
import sys
from typing import Annotated

from typer import Argument, Option

from synth.cli import options as o
from synth.errors import NoProgramError
from synth.learning.settings import Sample, check_probability
from synth.search.budget import Stopped
from synth.sygus import solve_sygus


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
    check_probability("epsilon", epsilon)
    check_probability("delta", delta)
    answer = solve_sygus(file, timeout, jobs, o.memory_bytes(max_memory))
    if as_json:
        print(json.dumps(answer.to_json(epsilon, delta, sample)))
    elif answer.definition:
        print(f"(\n{answer.definition}\n)" if standard else answer.definition)
    elif answer.is_infeasible or standard:
        print("infeasible" if answer.is_infeasible else "fail")
    if answer.definition is None:
        raise NoProgramError(answer.why_none())
    if answer.stopped is Stopped.INTERRUPTED:
        print("Interrupted: this is the shortest fit so far.", file=sys.stderr)
