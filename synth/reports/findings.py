"""What `learn` reports beyond the model itself, both as screen lines and as JSON."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from synth.learning.curves.trade_off import Trade, trade_off
from synth.learning.diagnosis.rivals import Rival, top_rivals
from synth.learning.doubt.review import Review
from synth.learning.learned import Learned
from synth.learning.outputs.reviewing import TableReview, in_doubt
from synth.learning.result import Result
from synth.reports.outputs import by_target, outputs_summary, outputs_text
from synth.reports.profile import profile_text, question_text, review_json, statuses_text
from synth.reports.report import Lines, grid
from synth.wording import cell_text, counted, escaped

SIZES_SHOWN = 12
COLUMNS_PROFILED = 2  # of several outputs: those with the most rows in doubt


def learning_report(
    outputs: Sequence[Learned],
    results: Sequence[Result],
    blanks: TableReview,
    corrections: Sequence[str],
    *,
    top: int,
    explain: bool,
    filled: bool,
) -> tuple[str, dict[str, Any]]:
    """The screen, and the JSON."""
    each = {
        learned.target: _findings(result, learned, review, top, explain, filled)
        for learned, result, review in zip(outputs, results, blanks.columns.values(), strict=True)
    }
    summary = outputs_summary(outputs, [o.summary | each[o.target].json for o in outputs])
    found = _of_whole_rows(each, blanks) if len(each) > 1 else each[outputs[0].target]
    rows = [("Corrected", "\n".join(corrections))] * bool(corrections) + found.rows
    return outputs_text(outputs, rows, found.lines), summary | found.json


def _findings(
    result: Result, learned: Learned, blanks: Review, top: int, explain: bool, filled: bool
) -> "Findings":
    findings = Findings()
    if "halving" in result.details:
        findings.add_halving(result.details["halving"])
    if "srm" in result.details:
        findings.add_srm(result.details["srm"])
    if result.survey.blank:
        findings.add_review(blanks, learned.columns, filled=filled)
    if top:
        findings.add_rivals(top_rivals(result, top))
        findings.add_trade_off(trade_off(result, top))
    if explain:
        from synth.reports.explanation import explanation

        findings.add_explanation(explanation(result, learned.figures.get("vc_dimension")))
    return findings


def _of_whole_rows(each: dict[str, "Findings"], blanks: TableReview) -> "Findings":
    found = Findings()
    for target, findings in each.items():
        found.lines += [(label, by_target([(target, text)])) for label, text in findings.lines]
    reviewed = [target for target in each if each[target].rows]
    if not reviewed:
        return found
    reviewed.sort(key=lambda target: -in_doubt(blanks.columns[target]))
    doubtful = [target for target in reviewed if in_doubt(blanks.columns[target])]
    profiles = [(t, each[t].rows[0][1]) for t in doubtful[:COLUMNS_PROFILED] or reviewed[:1]]
    profiles += [(t, statuses_text(blanks.columns[t].statuses)) for t in doubtful[len(profiles) :]]
    label = each[reviewed[0]].rows[0][0]
    found.rows.append((label, f"{statuses_text(blanks.statuses)}\n{by_target(profiles)}"))
    found.json = {"statuses": blanks.statuses, "label_next": None}
    if blanks.question:
        target, question = blanks.question
        found.rows.append(("Type next", by_target([(target, question_text(question))])))
        found.json["label_next"] = each[target].json["label_next"] | {"target": target}
    return found


@dataclass
class Findings:
    rows: Lines = field(default_factory=list)  # shown before the bound
    lines: Lines = field(default_factory=list)
    json: dict[str, Any] = field(default_factory=dict)

    def add_halving(self, figures: dict[str, Any]) -> None:
        sizes = figures["version_space_sizes"]
        if len(sizes) > SIZES_SHOWN:  # only where it shrank, with the examples seen by then
            steps = [next(run) for _, run in groupby(enumerate(sizes), key=lambda step: step[1])]
            shown = [f"{_many(size)} ({seen})" if seen else _many(size) for seen, size in steps]
        else:
            shown = list(map(_many, sizes))
        self.lines += [
            ("Versions", f"{' → '.join(shown)} left, as each example is seen"),
            (
                "Mistakes",
                f"{figures['mistakes']} by majority vote, against ⌊lg|H|⌋ = "
                f"{figures['mistake_bound']}; {figures['weighted_mistakes']} by Kraft-weighted "
                f"vote, against {counted(figures['weighted_mistake_bound'], 'bit')}",
            ),
        ]

    def add_srm(self, figures: dict[str, Any]) -> None:
        header = ["shapes", "VC dimension ≤", f"misses of {figures['rows']:,}", "bound"]
        body = (
            [str(c["shapes"]), str(c["vc_dimension"]), f"{c['misses']:,}", f"{c['bound']:.4f}"]
            for c in figures["classes"]
        )
        self.lines.append(("SRM", grid([header, *body])))

    def add_trade_off(self, trades: list[Trade]) -> None:
        self.json["trade_off"] = [trade._asdict() for trade in trades]
        if len(trades) < 2:
            return
        body = (["*" * t.is_chosen, str(t.size), str(t.bits), f"{t.error:.1%}"] for t in trades)
        header, *lines = grid([["", "nodes", "bits", "missed"], *body]).splitlines()
        lines = [f"{line}  {escaped(t.program)}" for line, t in zip(lines, trades, strict=True)]
        advice = "Only the chosen one (*) is certified; --max-size NODES learns a shorter one"
        self.lines.append(("Trade-off", "\n".join([header, *lines, advice])))

    def add_review(self, review: Review, columns: tuple[str, ...], *, filled: bool) -> None:
        self.rows.append(("Filled" if filled else "Blank", profile_text(review)))
        if review.question:
            self.rows.append(("Type next", question_text(review.question)))
        self.json |= review_json(review, columns)

    def add_rivals(self, rivals: list[Rival]) -> None:
        self.json["rivals"] = [rival._asdict() for rival in rivals]
        text = "\n".join(map(_rival_text, rivals)) or "none found that differ on any row tried"
        self.lines.append(("Rivals", text))

    def add_explanation(self, lines: Lines) -> None:
        self.lines += lines
        self.json["explanation"] = {label.lower(): text for label, text in lines}


def _many(count: int) -> str:
    return f"{count:,}" if count < 10**12 else f"2^{math.log2(count):.1f}"


def _rival_text(rival: Rival) -> str:
    theirs, ours = (
        "a failure" if o is None else cell_text(o) for o in (rival.output, rival.instead_of)
    )
    misses = f", {rival.misses:,} missed" * bool(rival.misses)
    row = ", ".join(map(cell_text, rival.inputs.values()))
    program = escaped(rival.program)
    return f"{program}\n  {rival.bits} bits{misses}; on {row} it gives {theirs}, not {ours}"
