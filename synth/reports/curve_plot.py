"""Learning curves as a picture: a panel for each selector, and one for halving's mistakes."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from synth.atomic import atomic_write
from synth.errors import InputError
from synth.learning.curves.curve import Point

BOUNDS = {"finite": "finite class", "occam": "Occam", "srm": "SRM", "vc": "VC"}
STYLES = {"finite": "s-", "occam": "^--", "srm": "x-.", "vc": "+:"}  # bounds often coincide
FORMATS = (".png", ".svg", ".pdf")
LINEAR_BELOW = 0.001  # the error axis is logarithmic above this, so that zero can be drawn
ERROR_TICKS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)
PANEL_INCHES = 4.2


def check_plot(path: str) -> None:
    """Refuse before the trials run, not after."""
    if Path(path).suffix.lower() not in FORMATS:
        raise InputError(f"--plot {path} must end in {', '.join(FORMATS)}")
    if find_spec("matplotlib") is None:
        raise InputError('--plot needs matplotlib: pip install "synth-pbe[plot]"')


def plot_curve(points: Sequence[Point], title: str, path: str) -> None:
    from matplotlib.figure import Figure

    by_selector: dict[str, list[Point]] = {}
    for point in filter(lambda point: point["trials"], points):
        by_selector.setdefault(point["selector"], []).append(point)
    panels = [(_draw_errors, series) for series in by_selector.values()]
    panels += [(_draw_mistakes, by_selector[name]) for name in by_selector if name == "halving"]
    columns = min(max(len(panels), 1), 3)
    rows = max(-(-len(panels) // columns), 1)
    figure = Figure(
        figsize=(PANEL_INCHES * columns + 1, (PANEL_INCHES + 1.2) * rows), layout="constrained"
    )
    figure.suptitle(title, parse_math=False, wrap=True)
    for number, (draw, series) in enumerate(panels, start=1):
        axes = figure.add_subplot(rows, columns, number)
        draw(axes, series, [point["rows"] for point in series])
        axes.set(xscale="log", xlabel="examples")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.grid(alpha=0.25)
        axes.legend(fontsize="small", loc="upper center", bbox_to_anchor=(0.5, -0.17))
    with atomic_write(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower(), dpi=120)


def _draw_errors(axes: Any, series: Sequence[Point], sizes: Sequence[int]) -> None:
    trials = sum(point["trials"] for point in series)
    for name, title in BOUNDS.items():
        if f"{name}_bound" in series[0]:
            exceeded = sum(point[f"{name}_exceeded"] for point in series)
            label = f"{title}: exceeded {exceeded} of {trials}"
            heights = [point[f"{name}_bound"] for point in series]
            axes.plot(sizes, heights, STYLES[name], fillstyle="none", label=label)
    mean, worst = ([point[key] for point in series] for key in ("true_error", "worst_error"))
    axes.plot(sizes, mean, "ko-", label="true error: mean, up to worst")
    axes.fill_between(sizes, mean, worst, color="black", alpha=0.12)
    axes.set_yscale("symlog", linthresh=LINEAR_BELOW, linscale=0.4)
    floor = min(mean) / 2 if min(mean) > 2 * LINEAR_BELOW else -LINEAR_BELOW / 5
    axes.set(title=series[0]["selector"], ylabel="error", ylim=(floor, 1.3))
    axes.set_yticks([tick for tick in ERROR_TICKS if tick >= floor])
    axes.yaxis.set_major_formatter("{x:g}")


def _draw_mistakes(axes: Any, series: Sequence[Point], sizes: Sequence[int]) -> None:
    bound = series[0]["mistake_bound"]
    mean, most = ([point[key] for point in series] for key in ("mistakes", "most_mistakes"))
    axes.axhline(bound, linestyle="--", label=f"floor(lg |H|) = {bound}")
    axes.plot(sizes, mean, "ko-", label="mistakes: mean, up to most")
    axes.fill_between(sizes, mean, most, color="black", alpha=0.12)
    axes.set(title="halving's online mistakes", ylabel="mistakes", ylim=(0, 1.3 * bound + 1))
