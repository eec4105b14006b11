"""Fit the weights of the ranking features, by conditional logistic regression with a ridge prior.

Each CSV in a folder is a task, solved as in analyst.py. Each try is a contest among the programs
that fit its examples. Every third task in name order is held aside: scored, but not fitted.
"""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from analyst import Predict, Table, examples_needed, read_tables, wrong_rows
from joblib import Parallel, delayed
from numpy.typing import NDArray
from reporting import markdown_table

from synth.api.grammar import dsl_of
from synth.errors import NoProgramError
from synth.learning import learner
from synth.learning.ranking.penalty import Ranking
from synth.learning.result import Result
from synth.learning.settings import Sample, Settings
from synth.search import ranking_features
from synth.search.ranking_features import RankingFeature

FEATURES = list(RankingFeature)
HELD_ASIDE = 3
TEMPERATURE = 4.0  # bits of score for a factor of e in a program's chance
SPREAD = 0.3  # of the prior on each weight, relative to its present value
# These give back a literal's bits. Any more, and a longer literal would be the cheaper one.
REFUNDS = (RankingFeature.RECURRING_MARKER, RankingFeature.LISTED_KEY)

Vector = NDArray[np.float64]


class Contest(NamedTuple):
    """The programs that fit one try's examples, a row each."""

    bits: Vector
    features: Vector
    is_right: NDArray[np.bool_]

    def scores(self, weights: Vector) -> Vector:
        return (self.bits + self.features @ weights) / TEMPERATURE


def contest_of(result: Result, table: Table) -> Contest:
    ranking = Ranking(sorted(result.survey.shuffled), result.task.unlabelled)
    fits = [candidate.hypothesis for candidate in result.ranked if not candidate.fit.misses]
    features = np.zeros((len(fits), len(FEATURES)))
    for row, hypothesis in zip(features, fits, strict=True):
        for feature, amount in ranking.charges(hypothesis):
            row[FEATURES.index(feature)] += amount
    is_right = [not wrong_rows(table, hypothesis.predict) for hypothesis in fits]
    return Contest(np.array([h.charged_bits for h in fits], float), features, np.array(is_right))


def contests_of(table: Table, timeout: float) -> list[Contest]:
    """Those with both a right program and a wrong one."""
    table, contests = table.distinct(), []
    settings = Settings(sample=Sample.TYPED, timeout=timeout, jobs=1)

    def learn(given: Sequence[int]) -> Predict | None:
        try:
            result = learner.learn(table.dataset(given), dsl_of("auto", None), settings)
        except NoProgramError:
            return None
        contests.append(contest_of(result, table))
        return result.hypothesis.predict

    examples_needed(table, learn)
    return [contest for contest in contests if len(set(contest.is_right)) == 2]


def log_loss(weights: Vector, contests: Sequence[Contest]) -> float:
    """Minus the log of the chance that a right program is drawn, summed over the contests."""
    scored = ((-contest.scores(weights), contest.is_right) for contest in contests)
    total = np.logaddexp.reduce
    return float(sum(total(scores) - total(scores[is_right]) for scores, is_right in scored))


def fitted(prior: Vector, contests: Sequence[Contest]) -> Vector:
    from scipy.optimize import minimize

    def weights(steps: Vector) -> Vector:
        return prior * np.exp(SPREAD * steps)  # so that none changes its sign

    def loss(steps: Vector) -> float:
        return log_loss(weights(steps), contests) + float(steps @ steps) / 2

    bounds = [(None, 0 if feature in REFUNDS else None) for feature in FEATURES]
    return weights(minimize(loss, np.zeros_like(prior), bounds=bounds).x).round(1)


def won(weights: Vector, contests: Sequence[Contest]) -> str:
    wins = sum(contest.is_right[contest.scores(weights).argmin()] for contest in contests)
    return f"{wins} of {len(contests)}, loss {log_loss(weights, contests):.1f}"


def write_weights(path: Path, weights: Vector) -> None:
    source = path.read_text(encoding="utf-8")
    for feature, bits in zip(FEATURES, weights, strict=True):
        source = re.sub(rf"(?<=    {feature.name} = )[-\d.]+", str(bits), source)
    path.write_text(source, encoding="utf-8")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--timeout", type=float, default=10, help="seconds for a try")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--write", action="store_true", help="store the fitted weights")
    options = parser.parse_args(arguments)
    if not (tables := [table for folder in options.folders for table in read_tables(folder)]):
        parser.error("no .csv task in these folders")

    found = Parallel(options.jobs)(delayed(contests_of)(t, options.timeout) for t in tables)
    tuning = [c for n, contests in enumerate(found, start=1) if n % HELD_ASIDE for c in contests]
    held = [c for contests in found[HELD_ASIDE - 1 :: HELD_ASIDE] for c in contests]
    present = np.array([feature.bits for feature in FEATURES])
    weights = fitted(present, tuning)
    parts = {"tuning": tuning, "held aside": held}.items()
    wins = [{"Part": p, "Present": won(present, c), "Fitted": won(weights, c)} for p, c in parts]
    least = log_loss(weights, tuning + held)
    table = [
        {
            "Feature": feature.name,
            "Present": feature.bits,
            "Fitted": bits,
            "Loss without": f"{log_loss(weights * (1 - alone), tuning + held) - least:+.1f}",
        }
        for feature, bits, alone in zip(FEATURES, weights, np.eye(len(FEATURES)), strict=True)
    ]
    print(markdown_table(wins), markdown_table(table), sep="\n\n")
    if options.write:
        write_weights(Path(ranking_features.__file__), weights)


if __name__ == "__main__":
    main()
