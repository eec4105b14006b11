"""What `bound` and `curve` print."""

from collections.abc import Sequence
from typing import Any

from synth.language.grammar import Grammar
from synth.language.printer import Printer
from synth.language.types import Row
from synth.learning.certification.certificate import confidence
from synth.learning.curves.curve import Point
from synth.learning.planning.growth import Shattering
from synth.reports.curve_plot import BOUNDS
from synth.reports.report import Lines, aligned, class_size_text, grid
from synth.wording import counted, escaped

WITNESSES_SHOWN = 32
_ERROR_BOUNDS = {
    "finite_error_bound": "ln(|H|/δ)/m",
    "agnostic_error_bound": "k/m + √(ln(2|H|/δ)/2m)",
    "vc_error_bound": "(2/m)·lg(2·S(2m)/δ)",
    "vc_agnostic_error_bound": "k/m + √(8·ln(4·S(2m)/δ)/m)",
}


def bound_text(figures: dict[str, Any]) -> str:
    error, sure = f"{100 * figures['epsilon']:g}%", confidence(figures["delta"])
    lines: Lines = []
    if "sample_bound" in figures:
        lines += [
            ("Class", class_size_text(figures["class_size_log2"], figures["class_size_exact"])),
            (
                "No misses",
                f"⌈ln(|H|/δ)/ε⌉ = {figures['sample_bound']:,} random examples guarantee {error} "
                f"error, with {sure} confidence",
            ),
            (
                "Misses",
                f"⌈2·ln(2|H|/δ)/ε²⌉ = {figures['agnostic_sample_bound']:,} put ERM within {error} "
                "of the class's best",
            ),
            ("Online", f"halving makes at most ⌊lg|H|⌋ = {figures['mistake_bound']:,} mistakes"),
        ]
    if "vc_dimension" in figures:
        text = (
            f"dimension at most {figures['vc_dimension']}: {figures['vc_sample_bound']:,} examples "
            f"with no misses guarantee {error} error, with {sure} confidence;\n"
            f"{figures['vc_agnostic_sample_bound']:,} put ERM within {error} of the class's best"
        )
        lines.append(("VC", text))
    if "srm_classes" in figures:
        header = ["shapes", "dimension ≤", f"examples for SRM to come within {error}"]
        body = ([f"{n:,}" for n in each.values()] for each in figures["srm_classes"])
        lines.append(("SRM", grid([header, *body])))
    if "rows" in figures:
        lines.append(("Error", _error_text(figures)))
    return aligned(lines + (_growth_lines(figures) if "growth" in figures else []))


def _error_text(figures: dict[str, Any]) -> str:
    lines = [f"with k = {figures['misses']:,} of m = {figures['rows']:,} examples missed, at most"]
    for key, formula in _ERROR_BOUNDS.items():
        if key in figures:
            lines.append(
                f"{formula} = {figures[key]:.6f}" + " (no guarantee)" * (figures[key] >= 1)
            )
    return "\n".join(lines)


def growth_figures(found: Shattering, grammar: Grammar, points: Sequence[Row]) -> dict[str, Any]:
    text, names = Printer(grammar).text, grammar.columns.names
    return {
        "labellings": len(found.labellings),
        "labellings_exact": found.is_complete,
        "growth": [
            step._replace(exact=step.exact and found.is_complete)._asdict() for step in found.growth
        ],
        "shattered": [dict(zip(names, points[n], strict=True)) for n in found.shattered],
        "shattered_is_largest": found.is_largest,
        "witnesses": {labels: text(program) for labels, program in found.witnesses().items()},
    }


def _growth_lines(figures: dict[str, Any]) -> Lines:
    dimension, witnesses = len(figures["shattered"]), list(figures["witnesses"].items())
    body = [
        [
            str(step["points"]),
            "≥ " * (not step["exact"]) + f"{step['labellings']:,}",
            f"{step['sauer']:,}",
            f"{2 ** step['points']:,}",
        ]
        for step in figures["growth"]
    ]
    growth = grid([["m", "labellings", f"Sauer, d = {dimension}", "2^m"], *body])
    points = " ".join(f"({', '.join(point.values())})" for point in figures["shattered"])
    extent = "no more of these" if figures["shattered_is_largest"] else "more of these may be"
    shattered = [
        f"{counted(dimension, 'point')}, so the VC dimension is at least {dimension}; {extent}",
        *(escaped(line) for line in [points] if dimension),
        *(
            escaped(f"{labels}  {program}")
            for labels, program in witnesses[:WITNESSES_SHOWN]
            if labels
        ),
    ]
    if len(witnesses) > WITNESSES_SHOWN:
        shattered.append(f"… and {len(witnesses) - WITNESSES_SHOWN:,} more, which --json lists")
    return [
        ("Growth", f"the most ways to label m of the points\n{growth}"),
        ("Shattered", "\n".join(shattered)),
    ]


def curve_cells(points: Sequence[Point]) -> tuple[list[str], list[list[str]]]:
    keys = list(dict.fromkeys(key for point in points for key in point))
    return keys, [[_cell(point.get(key)) for key in keys] for point in points]


def curve_text(points: Sequence[Point]) -> str:
    lines = [_screen_cells(point) for point in points]
    header = list(dict.fromkeys(name for line in lines for name in line))
    table = grid([header, *([line.get(name, "") for name in header] for line in lines)])
    return f"{table}\n\nMeans over the trials. In brackets: how many of them exceeded that bound."


def _cell(value: Any) -> str:
    return "" if value is None else f"{value:.4f}" if isinstance(value, float) else str(value)


def _screen_cells(point: Point) -> dict[str, str]:
    shown = ("selector", "rows", "trials", "training_error", "true_error")
    cells = {key.replace("_", " "): _cell(point.get(key)) for key in shown}
    for name, title in BOUNDS.items():
        if f"{name}_bound" in point:
            cells[title] = f"{point[f'{name}_bound']:.4f} ({point[f'{name}_exceeded']})"
    if "mistakes" in point:
        cells["mistakes"] = f"{point['mistakes']:.2f}"
        cells["most/lg|H|"] = f"{point['most_mistakes']}/{point['mistake_bound']}"
    return cells
