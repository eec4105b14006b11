// The bars above and below the grid: the active cell, the filters, and the work under way.

import { $, counted, html, number, quoted, replace } from "./dom.js";
import { canAccept, canRemove } from "./editor.js";

const FILTERS = { typed: "Typed", sure: "Sure", doubt: "In doubt", changed: "Changed", missed: "Missed" };
const STOP_AFTER_SECONDS = 1;
let drawnCell;

function verdict({ state, reason, instead }) {
  return {
    typed: "An example",
    missed: `The rule gives ${quoted(instead)} instead`,
    sure: "Sure",
    unjudged: "Not checked yet",
    stale: "From the last rule",
    blank: "Type what this cell should be",
  }[state] ?? `${state[0].toUpperCase()}${state.slice(1)}: ${reason}`;
}

export function drawCellBar(cell, editor) {
  if (drawnCell === (drawnCell = JSON.stringify(cell))) return;
  const button = (label, key, act) =>
    html("button", { onclick: () => (act(), editor.focus()) }, `${label} `, html("kbd", {}, key));
  replace($("cell-bar"), cell && [
    html("span", { class: "place" }, `${cell.name}, line ${number(cell.line)}`),
    cell.text && html("strong", { title: cell.text }, cell.text),
    cell.state && html("span", { class: `sign ${cell.state}`, title: verdict(cell) }, verdict(cell)),
    "was" in cell && html("span", { class: "quiet" }, `was ${quoted(cell.was)}`),
    canAccept(cell) && button("Accept", "Space", () => editor.accept()),
    canRemove(cell) && button("Remove", "Delete", () => editor.remove()),
  ]);
}

export function drawFilters(counts, rows, chosen, choose) {
  const button = (filter, label, count) =>
    html("button", {
      class: filter in FILTERS ? `sign ${filter}` : null,
      "aria-pressed": filter === chosen,
      "data-key": `filter ${filter}`,
      onclick: () => choose(filter),
    }, `${label} `, html("span", { class: "quiet" }, number(count)));
  const offered = Object.entries(FILTERS).filter(([filter]) => counts[filter] || filter === chosen);
  replace($("filters"), button("", "All", rows), offered.map(([f, label]) => button(f, label, counts[f] ?? 0)));
}

export function drawProgress({ phase, timeout, judged, rows }, seconds) {
  const bar = (value, max) => html("progress", { value, max });
  const shown = {
    learning: [bar(seconds, timeout), seconds < STOP_AFTER_SECONDS ? "Learning" : `Learning, ${Math.floor(seconds)} s`],
    judging: [bar(judged, rows), `Checking ${counted(rows, "row")}`],
  };
  replace($("progress"), shown[phase]);
  $("stop").hidden = phase !== "learning" || seconds < STOP_AFTER_SECONDS;
}
