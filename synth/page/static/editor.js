// The keyboard, as in a spreadsheet. One text area lies over the active cell and keeps the focus,
// so dead keys and input methods begin an edit like any other key.

import { $, toOutput, toTyped } from "./dom.js";

const UNFINISHED = "unfinished";

export class Editor {
  #edited = null; // the cell's line and target, and whether arrows move within its text

  // `on` has what to do on `cells`, `escape` and `refusal`.
  constructor(grid, on) {
    Object.assign(this, { grid, on, area: $("editor") });
    this.area.onkeydown = (event) => {
      const action = !event.isComposing && (this.#edited ? this.#whileEditing(event) : this.#whileMoving(event));
      if (!action) return;
      event.preventDefault();
      action();
    };
    this.area.oninput = () => (this.#edited ? this.#remember() : this.#begin(this.area.value, false));
    this.area.onblur = () => document.hasFocus() && this.commit();
    this.area.oncopy = (event) => this.#edited || this.#copy(event);
    this.area.onpaste = (event) => this.#edited || this.#paste(event);
  }

  get isEditing() {
    return this.#edited !== null;
  }

  focus() {
    this.area.focus({ preventScroll: true });
  }

  edit() {
    const text = toTyped(this.grid.active?.text);
    this.#begin(text, true);
    if (this.#edited) this.#edited.before = text;
  }

  accept() {
    const cell = this.grid.active;
    if (canAccept(cell)) this.#set(cell, cell.text);
  }

  remove() {
    const cell = this.grid.active;
    if (canRemove(cell)) this.#set(cell, null);
  }

  // Looking into a guess and leaving it as it was does not vouch for it.
  commit() {
    if (!this.#edited) return;
    const { line, name, before } = this.#edited;
    if (this.area.value === before) return this.#end();
    const output = toOutput(this.area.value);
    this.#end();
    this.#set({ line, name }, output);
  }

  // What was being typed when the page was reloaded.
  get unfinished() {
    return JSON.parse(sessionStorage.getItem(UNFINISHED));
  }

  resume({ line, name, text }) {
    this.#open({ line, name, isInText: true }, text);
  }

  #begin(text, isInText) {
    const cell = this.grid.active;
    if (!cell) return; // its row is still on the way, and the text waits for the next key
    if (cell.isOutput) return this.#open({ line: cell.line, name: cell.name, isInText }, text);
    this.area.value = "";
    this.on.refusal(`${cell.name} is an input. Type in an output column, or add one.`);
  }

  #open(edited, text) {
    this.#edited = edited;
    if (this.area.value !== text) this.area.value = text;
    this.area.classList.add("editing");
    this.#remember();
  }

  #remember() {
    sessionStorage.setItem(UNFINISHED, JSON.stringify({ ...this.#edited, text: this.area.value }));
  }

  #end() {
    this.#edited = null;
    this.area.value = "";
    this.area.classList.remove("editing");
    sessionStorage.removeItem(UNFINISHED);
  }

  #set({ line, name }, output) {
    this.on.cells([{ line, target: name, output }]);
  }

  #whileEditing(event) {
    if (event.key === "Escape") return () => this.#end();
    if (event.key === "Enter" && event.altKey) return () => document.execCommand("insertText", false, "\n");
    const leaves = ["Enter", "Tab"].includes(event.key) || (!this.#edited.isInText && event.key.startsWith("Arrow"));
    return leaves && (() => (this.commit(), this.#move(event)?.()));
  }

  #whileMoving(event) {
    const actions = {
      F2: () => this.edit(),
      " ": () => this.accept(),
      Delete: () => this.remove(),
      Backspace: () => this.remove(),
      Escape: this.on.escape,
    };
    return actions[event.key] ?? this.#move(event);
  }

  // Tab at the edge of the table leaves it.
  #move({ key, shiftKey, ctrlKey, metaKey }) {
    const { row, column, pageRows, state } = this.grid;
    const [step, far] = ctrlKey || metaKey ? [Infinity, Infinity] : [1, 0];
    const onward = shiftKey ? -1 : 1;
    const offset = {
      ArrowDown: [step, 0],
      ArrowUp: [-step, 0],
      ArrowRight: [0, step],
      ArrowLeft: [0, -step],
      PageDown: [pageRows, 0],
      PageUp: [-pageRows, 0],
      Home: [-far, -Infinity],
      End: [far, Infinity],
      Enter: [onward, 0],
      Tab: column + onward in state.columns && [0, onward],
    }[key];
    return offset && (() => this.grid.select(row + offset[0], column + offset[1]));
  }

  #copy(event) {
    event.preventDefault();
    event.clipboardData.setData("text/plain", this.grid.active?.text ?? "");
  }

  // Lines go down the rows, and tabs across the outputs.
  #paste(event) {
    event.preventDefault();
    const { grid } = this;
    const lines = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "").split(/\r?\n/);
    const cells = lines.flatMap((text, down) =>
      text.split("\t").map((typed, across) => ({
        line: grid.rowAt(grid.row + down)?.line,
        target: grid.state.columns[grid.column + across],
        output: toOutput(typed),
      })));
    const fits = cells.every(({ line, target }) => line && grid.state.targets.includes(target));
    if (fits) this.on.cells(cells);
    else this.on.refusal("What was pasted reaches past the output cells in view.");
  }
}

export const canAccept = (cell) => cell?.text != null && ["sure", "ambiguous", "unfamiliar", "unjudged"].includes(cell.state);
export const canRemove = (cell) => ["typed", "missed"].includes(cell?.state);
