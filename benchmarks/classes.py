"""synth beside FIGS and a random forest, on folders of tables whose last column is a class.

Each learns from a table's first rows, as many as index.tsv's `examples`, and is scored on the rest.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd
from catalogue import Protocol, TableTask, in_folders
from imodels import FIGSClassifier
from reporting import markdown_table
from sklearn.ensemble import RandomForestClassifier

import synth

FIGS_SPLITS, TREES = 12, 100
NUMERIC_SHARE = 0.75  # of a column's cells, for the others to count as missing numbers
Learner = Callable[[pd.DataFrame, int], tuple[list[str], dict[str, object]]]


def with_synth(
    timeout: float, table: pd.DataFrame, examples: int
) -> tuple[list[str], dict[str, object]]:
    try:
        model = synth.learn(table[:examples], sample="random", timeout=timeout, jobs=1)
    except synth.NoProgramError:
        return [""] * (len(table) - examples), {}
    figures = {"nodes": model.summary["size"], "bound": f"{model.certificate.error_bound:.1%}"}
    return list(model.predict(table[examples:])), figures


def with_peer(
    make: Callable[[], Any], table: pd.DataFrame, examples: int
) -> tuple[list[str], dict[str, object]]:
    """A missing number becomes the training rows' median, and a text is one-hot."""
    inputs = table.iloc[:, :-1].copy()
    for name in inputs:
        numbers = pd.to_numeric(inputs[name], errors="coerce")
        if numbers.notna().mean() > NUMERIC_SHARE:
            inputs[name] = numbers.fillna(numbers[:examples].median())
    features = pd.get_dummies(inputs).to_numpy(float)
    codes, classes = pd.factorize(table.iloc[:, -1], sort=True)
    model = make().fit(features[:examples], codes[:examples])
    return list(classes[model.predict(features[examples:]).astype(int)]), {}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--timeout", type=float, default=10, help="for synth; the peers need less")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    learners: dict[str, Learner] = {
        "synth": partial(with_synth, arguments.timeout),
        "FIGS": partial(with_peer, lambda: FIGSClassifier(max_rules=FIGS_SPLITS)),
        "forest": partial(with_peer, lambda: RandomForestClassifier(TREES, random_state=0)),
    }
    families = in_folders(arguments.folders, Protocol.LOGS).values()
    lines: list[dict[str, object]] = []
    accuracies: dict[str, list[float]] = {name: [] for name in learners}
    for task in (task for family in families for task in family if isinstance(task, TableTask)):
        table, examples = (
            pd.DataFrame(task.table.rows, columns=task.table.header),
            task.examples or 0,
        )
        line: dict[str, object] = {"table": task.name, "training rows": examples}
        for name, learn in learners.items():
            started = time.process_time()
            outputs, figures = learn(table, examples)
            accuracies[name].append(fmean(table.iloc[examples:, -1] == outputs))
            line |= {name: f"{accuracies[name][-1]:.1%}", **figures}
            line[f"{name} CPU s"] = f"{time.process_time() - started:.1f}"
        lines.append(line)
    means = {name: f"{fmean(each):.1%}" for name, each in accuracies.items()}
    print(markdown_table([*lines, {"table": "mean", **means}]))


if __name__ == "__main__":
    main()
