// Small plots, as SVG.

import { html, number, svg } from "./dom.js";

const SIZE = { width: 354, height: 200, left: 46, right: 14, top: 10, bottom: 34 };
const MOST_CLASSES = 6;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 }).format;

// Round ticks that cover the values, and a map from a value to a pixel.
function scale(values, from, to) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = (most - least || Math.abs(most) || 1) / 4;
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  const first = Math.floor(least / step);
  const count = Math.max(Math.ceil(most / step) - first, 1);
  const ticks = Array.from({ length: count + 1 }, (_, n) => (first + n) * step);
  return Object.assign((value) => from + ((value - ticks[0]) / (count * step)) * (to - from), { ticks });
}

function plot(xName, xs, yName, ys, marks) {
  const { width, height, left, right, top, bottom } = SIZE;
  const [x, y] = [scale(xs, left, width - right), scale(ys, height - bottom, top)];
  const label = (text, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, text);
  return svg("svg", { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${yName} against ${xName}` },
    y.ticks.map((tick) => [
      svg("line", { class: "rule-line", x1: left, x2: width - right, y1: y(tick), y2: y(tick) }),
      label(compact(tick), { x: left - 5, y: y(tick) + 3.5, "text-anchor": "end" }),
    ]),
    x.ticks.map((tick) => label(compact(tick), { x: x(tick), y: height - bottom + 14 })),
    label(xName, { x: (left + width - right) / 2, y: height - 4 }),
    label(yName, { transform: `translate(9 ${(height - bottom + top) / 2}) rotate(-90)` }),
    marks(x, y));
}

const toNumber = (text) => (/^[-+(]?\p{Sc}?-?[\d,]*\.?\d+(e[-+]?\d+)?%?$/iu.test(text ?? "") ? +text.replace(/[^\d.e+-]/gi, "") : NaN);

// A scatter for numbers, and a confusion matrix for a few classes.
export function predictedAgainstRecorded(points) {
  const classes = [...new Set(points.flatMap(([recorded, predicted]) => [recorded, predicted]))].sort();
  if (classes.length <= MOST_CLASSES) return confusion(points, classes);
  const pairs = points
    .map(([recorded, predicted, isMiss]) => [toNumber(recorded), toNumber(predicted), isMiss])
    .filter(([recorded, predicted]) => Number.isFinite(recorded + predicted));
  if (!pairs.length) return null;
  const values = pairs.flatMap(([recorded, predicted]) => [recorded, predicted]);
  return plot("recorded", values, "predicted", values, (x, y) => [
    svg("line", { class: "guide", x1: x(x.ticks[0]), y1: y(x.ticks[0]), x2: x(x.ticks.at(-1)), y2: y(x.ticks.at(-1)) }),
    pairs.map(([recorded, predicted, isMiss]) => isMiss
      ? svg("path", { class: "miss", d: `M${x(recorded) - 3} ${y(predicted) - 3}l6 6m0-6l-6 6` })
      : svg("circle", { class: "point", cx: x(recorded), cy: y(predicted), r: 2 })),
  ]);
}

function confusion(points, classes) {
  const cell = (recorded, predicted) => {
    const [, , isMiss, count] = points.find(([r, p]) => r === recorded && p === predicted) ?? [];
    return html("td", { class: isMiss ? "miss" : null }, count && number(count));
  };
  return html("table", { "aria-label": "predicted against recorded" },
    html("tr", {}, html("th", {}, "recorded ↓ predicted →"), classes.map((name) => html("th", {}, name ?? "fails"))),
    classes.filter((name) => name !== null).map((recorded) =>
      html("tr", {}, html("th", {}, recorded), classes.map((predicted) => cell(recorded, predicted)))));
}

export function lengthAgainstError(programs) {
  const percent = (program) => 100 * program.error;
  return plot("length in nodes", [0, ...programs.map((p) => p.size)], "% of rows missed", [0, ...programs.map(percent)], (x, y) => [
    svg("polyline", { class: "path", points: programs.map((p) => `${x(p.size)},${y(percent(p))}`).join(" ") }),
    programs.map((p) =>
      svg("circle", { class: p.is_chosen ? "chosen" : "point", cx: x(p.size), cy: y(percent(p)), r: p.is_chosen ? 6 : 4 },
        svg("title", {}, p.program))),
  ]);
}
