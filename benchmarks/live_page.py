"""Time the page in headless Chromium: from an example to the visible rows, and scrolling."""

import argparse
import csv
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from reporting import markdown_table

SYLLABLES = ("an", "bel", "cor", "da", "el", "fin", "gor", "ha", "is", "jo", "ka", "lu", "mi", "ra")
EXAMPLES = 5

# Milliseconds from the next key until a row near the foot of the screen shows the new rule's
# output, and until every row is judged.
WATCH = """() => void (window.times = new Promise((done) => {
  let start, visible, hasBegun;
  addEventListener("keydown", () => (start ??= performance.now()), true);
  const watcher = new MutationObserver(() => {
    const { phase } = document.body.dataset;
    const cell = document.querySelector('[data-row="18"][data-column="1"]');
    hasBegun ||= start && cell.matches(".stale, .blank") && phase === "learning";
    if (!hasBegun || cell.matches(".stale, .blank")) return;
    visible ??= performance.now() - start;
    if (phase === "done") watcher.disconnect(), done([visible, performance.now() - start]);
  });
  watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
}))"""
SCROLL = """async () => {
  const frames = [];
  for (let last = performance.now(), n = 0; n < 200; n++) {
    document.getElementById("grid").scrollTop += 120;
    await new Promise(requestAnimationFrame);
    frames.push(-last + (last = performance.now()));
  }
  return frames;
}"""


def names(count: int) -> list[tuple[str, str]]:
    draw = random.Random(0)
    words = ("".join(draw.choices(SYLLABLES, k=3)).title() for _ in range(2 * count))
    return [
        (f"{first} {last}", f"{first[0]}. {last}") for first, last in zip(words, words, strict=True)
    ]


def measured(page: Page, rows: int, folder: Path) -> dict[str, object]:
    table, path = names(rows), folder / f"names-{rows}.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("name", "short"), *((name, "") for name, _ in table)])
    command = [sys.executable, "-m", "synth", "open", str(path), "--no-browser"]
    environment = os.environ | {"XDG_STATE_HOME": str(folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            page.goto(server.stdout.readline())
            page.get_by_text("short, line 2").wait_for()
            times = []
            for _, output in table[:EXAMPLES]:
                page.keyboard.type(output)
                page.evaluate(WATCH)
                page.keyboard.press("Enter")
                times.append(page.evaluate("window.times"))
            frames = page.evaluate(SCROLL)
        finally:
            server.terminate()
    visible, judged = zip(*times, strict=True)
    return {
        "Rows": f"{rows:,}",
        "To the visible rows, median": f"{statistics.median(visible) / 1000:.2f} s",
        "Slowest": f"{max(visible) / 1000:.2f} s",
        "To every status": f"{statistics.median(judged) / 1000:.2f} s",
        "A frame of scrolling, 95th percentile": f"{statistics.quantiles(frames, n=20)[-1]:.0f} ms",
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 200_000])
    options = parser.parse_args(arguments)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        print(markdown_table([measured(page, rows, Path(folder)) for rows in options.rows]))


if __name__ == "__main__":
    main()
