"""How often the real learner's certificates are false, and how tight they are.

Each seeded run builds a table of 1,500 rows. `learn` gets rows drawn from it with replacement, and
`audit` starts from two typed examples. A certificate is false if the program's error on the whole
table is above its bound. The tables are:

clean   from a generated task
noisy   the same, with wrong labels
rare    the same, with a rare region that follows another rule, so that the best is a near miss
heavy   the same, with so many wrong labels that the search runs until the clock ends it
bands   classes by uneven bands of a number, whose edges move with every row that is added
seeded  such bands in order, drawn from `random.seed(n)` and learned with that seed: mostly 0
"""

import argparse
import json
import os
import statistics
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from joblib import Parallel, delayed
from reporting import markdown_table
from tasks import FAMILIES, draw_rows

import synth
from synth.api.grammar import dsl_of
from synth.datasets.python_values import python_datasets
from synth.learning import learner
from synth.learning.certification import shares
from synth.learning.certification.audit import Audit
from synth.learning.certification.certificate import Claim
from synth.learning.learned import Learned
from synth.learning.settings import Sample, Settings

TABLE_ROWS = 1500
EPSILON, DELTA = 0.05, 0.02
SAMPLE_SIZES = (50, 100, 200, 400)
AUDITED = ("clean", "noisy", "rare")
SCENARIOS = (*AUDITED, "heavy", "bands", "seeded")
SPOILED = {"noisy": (0.005, 0.08), "rare": (0.005, 0.08), "heavy": (0.16, 0.3)}
BANDS = ("negligible", "low", "moderate", "high", "extreme")
AUDIT_EVERY = 4  # runs on such a table
MOST_LABELS = 600  # after this many, the person gives up on an audit
Table = list[dict[str, str]]


class Run(NamedTuple):
    command: str
    family: str
    scenario: str
    bound: float | None = None  # None where no certificate was given
    error: float = 0.0
    labels: int = 0
    claim: str = "audit"  # the kind that gave the bound
    timed_out: bool = False

    @property
    def is_false(self) -> bool:
        return self.bound is not None and self.error > self.bound


def spoiled(table: Table, scenario: str, random: Random) -> Table:
    """The labels that change are mostly around ε, where a certificate is most easily wrong."""
    *inputs, target = table[0]
    count = round(random.uniform(*SPOILED.get(scenario, (0, 0))) * len(table))
    column = random.choice(inputs)
    random.shuffle(table)
    if scenario == "rare":  # the longest or largest cells all get one label
        table.sort(key=lambda row: (len(row[column]), row[column]), reverse=True)
    labels = [random.choice(table)[target] for _ in range(count)]
    labels = labels[:1] * count if scenario == "rare" else labels
    table[:count] = [row | {target: label} for row, label in zip(table, labels, strict=False)]
    return table


def banded(random: Random) -> Table:
    edges = random.sample(range(TABLE_ROWS // 20, TABLE_ROWS), random.randrange(2, len(BANDS)))
    return [{"x": str(x), "y": BANDS[sum(x >= edge for edge in edges)]} for x in range(TABLE_ROWS)]


def kind_of(claim: Claim, rows: int) -> str:
    if claim.method != "hold-out":
        return claim.method
    if claim.trained_on != rows // 2:
        return "early stage" if claim.trained_on < rows // 2 else "two thirds"
    return "second half" if claim.delta == DELTA * shares.SECOND_HALF else "first half"


def learn_run(
    table: Table, scenario: str, random: Random, timeout: float
) -> tuple[float, float, int, str, bool]:
    size, seed = random.choice(SAMPLE_SIZES), random.randrange(1000)
    options: dict[str, Any] = {"delta": DELTA, "timeout": timeout, "jobs": 1}
    if scenario in ("bands", "seeded"):  # ERM never gives way to a stage, so it needs the edits
        options |= {"grammar": "classes", "selector": random.choice(("mdl", "mdl", "erm"))}
    if scenario == "seeded":
        seed = random.choice((0, 0, 0, 1, 42))
        random = Random(seed)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        model = synth.learn(random.choices(table, k=size), seed=seed, **options)
    outputs = model.predict(table)
    wrong = [out != [*row.values()][-1] for out, row in zip(outputs, table, strict=True)]
    least = min(model.certificate.claims, key=lambda claim: claim.error_bound)
    bound, timed_out = model.certificate.error_bound or 0.0, model.summary["stopped"] == "timeout"
    return bound, statistics.fmean(wrong), size, kind_of(least, size), timed_out


def audit_run(table: Table, random: Random, timeout: float) -> tuple[float | None, float, int]:
    *_, target = table[0]
    typed = set(random.sample(range(len(table)), 2))
    shown = [row if n in typed else row | {target: ""} for n, row in enumerate(table)]
    (dataset,), _ = python_datasets(shown, (), (), None, add=False)
    settings = Settings(sample=Sample.TYPED, timeout=timeout, jobs=1)
    learned = Learned.of(learner.learn(dataset, dsl_of("auto", None), settings))
    audit = Audit(learned, dataset, EPSILON, DELTA, seed=random.randrange(1000))
    while (drawn := audit.next_row()) and len(audit.progress.labels) < MOST_LABELS:
        audit.record(table[drawn[0] - 1][target])
    predict, certificate = audit.learned.hypothesis.predict, audit.learned.certificate
    wrong = [predict(row) != table[line - 1][target] for line, row, _ in dataset.records()]
    bound = certificate.error_bound if certificate.certified else None
    return bound, statistics.fmean(wrong), len(audit.progress.labels)


def one_run(seed: int, timeout: float) -> Run:
    random = Random(seed)
    family, scenario = list(FAMILIES)[seed % len(FAMILIES)], SCENARIOS[seed % len(SCENARIOS)]
    if scenario in ("bands", "seeded"):
        family, table = "rules", banded(random)
    else:
        name = random.choice(list(FAMILIES[family]))
        table = spoiled(draw_rows(family, name, TABLE_ROWS, seed), scenario, random)
    is_audit = scenario in AUDITED and seed // len(SCENARIOS) % AUDIT_EVERY == 0
    try:
        if is_audit:
            return Run("audit", family, scenario, *audit_run(table, random, timeout))
        return Run("learn", family, scenario, *learn_run(table, scenario, random, timeout))
    except synth.NoProgramError:
        return Run("audit" if is_audit else "learn", family, scenario)


def figures(runs: Sequence[Run]) -> dict[str, object]:
    certified = [run for run in runs if run.bound is not None]
    slack = [(run.bound or 0) - run.error for run in certified] or [0]
    return {
        "certificates": len(certified),
        "false": sum(run.is_false for run in runs),
        "median bound − error": f"{statistics.median(slack):.1%}",
        "mean labels": f"{statistics.fmean([run.labels for run in certified] or [0]):.0f}",
    }


def by_table(runs: Sequence[Run]) -> list[dict[str, object]]:
    lines = []
    for command, scenarios in (("learn", SCENARIOS), ("audit", AUDITED)):
        for scenario in (*scenarios, "all"):
            own = [r for r in runs if r.command == command and scenario in (r.scenario, "all")]
            lines.append({"command": command, "tables": scenario, "runs": len(own)} | figures(own))
    return lines


def by_claim(runs: Sequence[Run]) -> list[dict[str, object]]:
    learned = [run for run in runs if run.command == "learn" and run.bound is not None]
    lines = []
    for claim in sorted({run.claim for run in learned}):
        own = [run for run in learned if run.claim == claim]
        lines.append({"claim": claim, **figures(own), "timed out": sum(r.timed_out for r in own)})
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--timeout", type=float, default=1.0, help="seconds for each search")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--out", type=Path, help="a file for every run, as JSON Lines")
    options = parser.parse_args()
    jobs = (delayed(one_run)(seed, options.timeout) for seed in range(options.runs))
    runs = []
    with (options.out or Path(os.devnull)).open("w") as out:
        for run in Parallel(options.jobs, return_as="generator")(jobs):
            runs.append(run)
            print(json.dumps(run._asdict()), file=out, flush=True)
    print(markdown_table(by_table(runs)), markdown_table(by_claim(runs)), sep="\n\n")
    return sum(run.is_false for run in runs) > DELTA * len(runs)


if __name__ == "__main__":
    sys.exit(main())
