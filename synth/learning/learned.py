"""What is kept of a run of the learner: everything that a saved model holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from synth import bounds
from synth.language.types import Row
from synth.learning.certification.certificate import Certificate
from synth.learning.certification.fingerprint import Fingerprint
from synth.learning.doubt.agreement import close_rivals
from synth.learning.doubt.evidence import Evidence, gather
from synth.learning.doubt.judge import Judge
from synth.learning.examples import KEPT_UNLABELLED, Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.planning.sample_sizes import planning_figures, vc_dimension_of
from synth.learning.result import Result
from synth.learning.selectors.readable import is_classification
from synth.learning.settings import Sample, Settings
from synth.learning.specimens import Specimens
from synth.operators.dsl import Dsl


@dataclass(frozen=True)
class Learned:
    dsl: Dsl
    target: str
    hypothesis: Hypothesis
    certificate: Certificate
    settings: Settings
    figures: dict[str, Any]  # of the run, as `learn --json` gives them
    evidence: Evidence
    fingerprint: Fingerprint
    typed_examples: tuple[Example, ...]  # kept so that an audit can learn again
    gappy_columns: tuple[str, ...]  # those that were empty in some example
    output_type: str = "str"  # the Python type of the labels
    audit: dict[str, Any] = field(default_factory=dict)  # the state of an audit, to resume it
    places: tuple[int, ...] = ()  # where the columns stood in the table, if that is known
    surveyed: Sequence[Row] = ()  # a sample of the table, until the model is saved
    saved_specimens: Specimens | None = None

    @property
    def specimens(self) -> Specimens | None:
        """Gathered only when they are asked for. A model of format 1 has none."""
        if self.surveyed:
            return Specimens.of(self.hypothesis, self.surveyed, self.dsl.tables)
        return self.saved_specimens

    @property
    def columns(self) -> tuple[str, ...]:
        """The input columns that were on offer."""
        return self.hypothesis.semantics.grammar.columns.names

    @property
    def summary(self) -> dict[str, Any]:
        hypothesis, certificate = self.hypothesis, self.certificate
        return {
            "program": hypothesis.text,
            "target": self.target,
            "grammar": self.dsl.syntax.name,
            "bits": hypothesis.bits,
            "format_bits": hypothesis.format_bits,
            "size": hypothesis.program.size,
            "rule_found": not self.evidence.shows_no_rule,
            **self.figures,
            "epsilon": certificate.epsilon,
            "delta": certificate.delta,
            **certificate.figures(self.settings.tolerance),
            "certificate": certificate.to_json(),
        }

    def judge(self, table: Iterable[Row] = ()) -> Judge:
        """For the rows of one table, which may itself show that a reading is in doubt."""
        rows = chain((example.row for example in self.typed_examples), table)
        if self.dsl.tables:
            from synth.learning.lookups.absence import LookupJudge

            return LookupJudge(self.hypothesis, self.evidence, rows, self.dsl.tables)
        return Judge(self.hypothesis, self.evidence, rows)

    @classmethod
    def of(cls, result: Result, output_type: str = "str") -> "Learned":
        seen = result.survey.shuffled
        return cls(
            dsl=result.task.dsl,
            target=result.target,
            hypothesis=result.hypothesis,
            certificate=with_tables(result.certificate, result.task.dsl),
            settings=result.settings,
            figures=_figures(result),
            evidence=evidence_of(result),
            fingerprint=Fingerprint.of(result.hypothesis, seen),
            typed_examples=tuple(sorted(seen)) if result.sample is Sample.TYPED else (),
            gappy_columns=tuple(result.task.columns[i] for i in sorted(result.survey.gappy)),
            output_type=output_type,
            places=result.survey.places,
            surveyed=[*(e.row for e in seen[:KEPT_UNLABELLED]), *result.survey.unlabelled],
        )


def with_tables(certificate: Certificate, dsl: Dsl) -> Certificate:
    """Lookup tables are a part of the program that a bound is about."""
    if not dsl.tables or certificate.error_bound is None:
        return certificate
    return replace(certificate, statement=f"{certificate.statement}; with the same lookup tables")


def evidence_of(result: Result) -> Evidence:
    examples, blank = result.survey.shuffled, result.survey.unlabelled
    tolerance = None if result.certificate.exact_bound else result.settings.tolerance
    evidence = gather(result.hypothesis, examples, blank, close_rivals(result), tolerance)
    is_held_out = any(claim.method == "hold-out" for claim in result.certificate.claims)
    if is_held_out and is_classification(result.settings, [e.label for e in examples]):
        return replace(evidence, shows_no_rule=False)  # a listing would not have beaten chance
    return evidence


def _figures(result: Result) -> dict[str, Any]:
    epsilon, delta = result.settings.epsilon, result.settings.delta
    dimension = vc_dimension_of(result.task.dsl, result.task.grammar)
    return {
        "selector": result.selector.value,
        "sample": result.sample.value,
        "seed": result.settings.seed,
        "examples": result.survey.labelled,
        "misses": result.misses,
        "first_misses": [miss._asdict() for miss in result.first_misses],
        "shared_cause": result.cause and result.cause._asdict(),
        **planning_figures(result.class_size, dimension, epsilon, delta),
        "occam_sample_bound": bounds.occam_m(result.hypothesis.charged_bits, epsilon, delta),
        "shortest": result.shortest,
        "stopped": result.stopped.value,
        "seconds": round(result.seconds, 3),
        **result.details,
    }
