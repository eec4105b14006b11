"""Curves as pictures: error against the sample's size, and against the program's length."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from typing import Any

from synth.atomic import atomic_write
from synth.errors import InputError
from synth.learning.curves.curve import Point
from synth.learning.curves.trade_off import Trade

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
    _save(figure, path)


def plot_trade_off(trades: Mapping[str, Sequence[Trade]], path: str) -> None:
    """A panel for each target."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(1.5 * PANEL_INCHES, PANEL_INCHES * len(trades)), layout="constrained")
    for number, (target, series) in enumerate(trades.items(), start=1):
        axes = figure.add_subplot(len(trades), 1, number)
        sizes, errors = [t.size for t in series], [t.error for t in series]
        axes.step(sizes, list(accumulate(errors, min)), "k-", where="post", alpha=0.4)
        axes.plot(sizes, errors, "ko")
        for chosen in (trade for trade in series if trade.is_chosen):
            axes.plot(chosen.size, chosen.error, "r*", markersize=16, label="chosen")
        axes.set_title(target, parse_math=False)
        axes.set(xlabel="nodes", ylabel="rows missed", xlim=(0, None), ylim=(0, None))
        axes.locator_params("x", integer=True)
        axes.yaxis.set_major_formatter("{x:.1%}")
        axes.grid(alpha=0.25)
        axes.legend()
    _save(figure, path)


def _save(figure: Any, path: str) -> None:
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
