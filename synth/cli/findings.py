"""What `learn` reports beyond the model itself, both as screen lines and as JSON."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from synth.learning.diagnosis.rivals import Rival
from synth.learning.doubt.review import Review
from synth.reports.profile import profile_text, question_text, review_json
from synth.reports.report import Lines
from synth.wording import cell_text, counted, escaped

SIZES_SHOWN = 12


@dataclass
class Findings:
    rows: Lines = field(default_factory=list)  # shown before the bound
    lines: Lines = field(default_factory=list)
    json: dict[str, Any] = field(default_factory=dict)

    def add_halving(self, figures: dict[str, Any]) -> None:
        sizes = figures["version_space_sizes"]
        if len(sizes) > SIZES_SHOWN:  # only where it shrank, with the examples seen by then
            steps = [next(run) for _, run in groupby(enumerate(sizes), key=lambda step: step[1])]
            shown = [f"{size:,} ({seen})" if seen else f"{size:,}" for seen, size in steps]
        else:
            shown = [f"{size:,}" for size in sizes]
        self.lines += [
            ("Versions", f"{' → '.join(shown)} left, as each example is seen"),
            (
                "Mistakes",
                f"{figures['mistakes']} by majority vote, against ⌊lg|H|⌋ = "
                f"{figures['mistake_bound']}; {figures['weighted_mistakes']} by Kraft-weighted "
                f"vote, against {counted(figures['weighted_mistake_bound'], 'bit')}",
            ),
        ]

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


def _rival_text(rival: Rival) -> str:
    theirs, ours = (
        "a failure" if o is None else cell_text(o) for o in (rival.output, rival.instead_of)
    )
    misses = f", {rival.misses:,} missed" * bool(rival.misses)
    row = ", ".join(map(cell_text, rival.inputs.values()))
    program = escaped(rival.program)
    return f"{program}\n  {rival.bits} bits{misses}; on {row} it gives {theirs}, not {ours}"
