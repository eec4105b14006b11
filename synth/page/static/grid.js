// A virtual grid: only the rows in view exist, and they are fetched a block at a time.

import { $, html, number, replace } from "./dom.js";
import { cellsSince, get } from "./server.js";

const ROW_HEIGHT = 28;
const BLOCK_ROWS = 100;
const SPARE_ROWS = 10;
const KEPT_BLOCKS = 40;
const LONGEST_SHOWN = 200;
const WIDTH = { line: 64, least: 110, output: 170, most: 340, character: 7.8, padding: 34, add: 110 };

export class Grid {
  filter = "";
  total = 0;
  row = 0;
  column = 0;
  #blocks = new Map(); // by number: its rows, and the state that they are from
  #wanted = new Set();
  #widths = new Map();

  // `on` has what to do on `draw`, `pick`, `edit`, `toggleOutput`, `addOutput` and `failure`.
  constructor(on) {
    this.on = on;
    $("grid").style.setProperty("--row-height", `${ROW_HEIGHT}px`);
    $("grid").onscroll = () => this.draw();
    new ResizeObserver(() => this.draw()).observe($("grid"));
    $("body").onmousedown = (event) => {
      const { row, column } = event.target.dataset;
      event.preventDefault();
      if (row === undefined) return;
      on.pick(+row, +column);
      if (event.detail === 2) on.edit();
    };
  }

  get pageRows() {
    return Math.max(Math.floor($("grid").clientHeight / ROW_HEIGHT) - 2, 1);
  }

  get active() {
    const row = this.rowAt(this.row);
    const name = this.state?.columns[this.column];
    if (!row || this.row >= this.total) return null;
    const isOutput = this.state.targets.includes(name);
    const cell = this.#cell(row, this.column);
    return { line: row.line, name, isOutput, ...(typeof cell === "string" ? { text: cell } : cell) };
  }

  rowAt(position) {
    return this.#blocks.get(Math.floor(position / BLOCK_ROWS))?.rows[position % BLOCK_ROWS];
  }

  show(state) {
    const layout = (s) => JSON.stringify([s?.columns, s?.targets]);
    if (layout(state) !== layout(this.state)) this.#blocks.clear();
    this.state = state;
    if (!this.filter) this.total = state.rows;
    this.column = Math.min(this.column, state.columns.length - 1);
    this.#drawHead();
    this.draw();
  }

  setFilter(filter) {
    Object.assign(this, { filter, row: 0, total: filter ? 0 : this.state.rows });
    this.#blocks.clear();
    $("grid").scrollTop = 0;
    this.draw();
  }

  select(row, column = this.column) {
    this.row = Math.max(Math.min(row, this.total - 1), 0);
    this.column = Math.max(Math.min(column, this.state.columns.length - 1), 0);
    this.#placeEditor();
    $("editor").scrollIntoView({ block: "nearest", inline: "nearest" });
    this.draw();
  }

  centre() {
    $("grid").scrollTop = (this.row - this.pageRows / 2) * ROW_HEIGHT;
  }

  draw() {
    if (!this.state) return;
    const top = Math.floor($("grid").scrollTop / ROW_HEIGHT);
    const first = Math.max(top - SPARE_ROWS, 0);
    const end = Math.min(top + this.pageRows + SPARE_ROWS, this.total);
    const rows = [];
    for (let position = first; position < end; position++) rows.push(this.#drawnRow(position));
    $("grid").setAttribute("aria-rowcount", this.total + 1);
    $("body").style.height = `${this.total * ROW_HEIGHT}px`;
    $("body").replaceChildren(...rows);
    this.#placeEditor();
    const shown = [first, top, Math.max(end - 1, 0), this.row];
    for (const position of shown) this.#load(Math.floor(position / BLOCK_ROWS));
    this.on.draw();
  }

  // Old rows stay in view until their successors are here, so nothing flickers.
  async #load(block) {
    const { state, filter } = this;
    const isAwaited = filter && state.phase !== "done";
    if (this.#blocks.get(block)?.state === state || this.#wanted.has(block) || isAwaited) return;
    if (this.#wanted.size > 2) return; // a fast scroll asks for blocks that it then passes
    this.#wanted.add(block);
    try {
      const { total, rows } = await get("rows", { start: block * BLOCK_ROWS, count: BLOCK_ROWS, filter });
      if (filter === this.filter && state.columns.length === this.state.columns.length) {
        if (this.#blocks.size > KEPT_BLOCKS) this.#blocks.delete(this.#blocks.keys().next().value);
        this.#blocks.set(block, { rows: rows.map((row) => ({ ...row, version: state.version })), state });
        this.total = total;
        this.row = Math.max(Math.min(this.row, total - 1), 0);
        if (this.#fitWidths(rows)) this.#drawHead();
      }
    } catch (error) {
      return this.on.failure(error);
    } finally {
      this.#wanted.delete(block);
    }
    this.draw();
  }

  #cell(row, column) {
    const name = this.state.columns[column];
    const newer = cellsSince(row.version).findLast((cell) => cell.line === row.line && cell.target === name);
    if (!newer) return row.cells[column];
    return newer.output === null ? { text: null, state: "blank" } : { text: newer.output, state: "typed" };
  }

  #drawnRow(position) {
    const row = this.rowAt(position);
    const isAsked = row && row.line === this.state.review?.question?.line;
    const cells = this.state.columns.map((_, column) => {
      const cell = row ? this.#cell(row, column) : "";
      const place = { role: "gridcell", "data-row": position, "data-column": column };
      if (typeof cell === "string") return html("div", place, oneLine(cell));
      const marks = [cell.state, "was" in cell ? "was" : "", cell.text === "" ? "empty" : ""];
      const text = cell.text === "" ? "(empty)" : oneLine(cell.text ?? "");
      return html("div", { ...place, class: `cell sign ${marks.join(" ")}`, title: cell.reason }, text);
    });
    const style = { top: `${position * ROW_HEIGHT}px` };
    return html("div", { class: isAsked ? "row asked" : "row", role: "row", "aria-rowindex": position + 2, style },
      html("div", { class: "line", role: "rowheader" }, row && number(row.line)), cells);
  }

  #drawHead() {
    const { columns, targets } = this.state;
    const widths = [WIDTH.line, ...columns.map((name) => this.#width(name)), WIDTH.add];
    $("grid").style.setProperty("--columns", widths.map((width) => `${width}px`).join(" "));
    const heads = columns.map((name) => {
      const isOutput = targets.includes(name);
      const label = isOutput ? `Stop learning ${name}` : `Learn ${name}`;
      const onclick = () => this.on.toggleOutput(name);
      return html("div", { role: "columnheader", class: isOutput ? "output" : null },
        html("span", { title: name }, name),
        html("button", { title: label, "aria-label": label, onclick }, isOutput ? "✕" : "Learn"));
    });
    const add = html("div", { class: "new" }, html("button", { onclick: this.on.addOutput }, "+ Add output"));
    replace($("head"), html("div", { class: "line" }), heads, add);
  }

  #width(name) {
    const least = this.state.targets.includes(name) ? WIDTH.output : WIDTH.least;
    const characters = Math.max(this.#widths.get(name) ?? 0, name.length + 2);
    return Math.round(Math.min(Math.max(characters * WIDTH.character + WIDTH.padding, least), WIDTH.most));
  }

  // Columns only widen, and say whether any did.
  #fitWidths(rows) {
    const widened = this.state.columns.filter((name, column) => {
      const before = this.#width(name);
      const lengths = rows.map(({ cells }) => (cells[column].text ?? cells[column]).length ?? 0);
      this.#widths.set(name, Math.max(this.#widths.get(name) ?? 0, ...lengths));
      return this.#width(name) !== before;
    });
    return widened.length > 0;
  }

  #placeEditor() {
    const widths = this.state.columns.map((name) => this.#width(name));
    const left = widths.slice(0, this.column).reduce((sum, width) => sum + width, WIDTH.line);
    const top = (this.row + 1) * ROW_HEIGHT;
    Object.assign($("editor").style, { left: `${left}px`, top: `${top}px`, width: `${widths[this.column] + 1}px` });
  }
}

const oneLine = (text) => text.slice(0, LONGEST_SHOWN).replaceAll(/\r?\n/g, " ↵ ");
