// Joins the parts. The server holds all the state; this page only shows it and sends steps.

import { drawCellBar, drawFilters, drawProgress } from "./bars.js";
import { addLookup, addOutput, takeAway, wireDialogs } from "./dialogs.js";
import { $, counted, html, keepingFocus, quoted, replace } from "./dom.js";
import { Editor } from "./editor.js";
import { Grid } from "./grid.js";
import { drawPanel } from "./panel.js";
import { follow, get, post, send, Unreachable, unsentCells } from "./server.js";

const TICK_MS = 250;
let state; // the latest
let settled; // what the panel shows: the last rule stays there until the next is known
let chosenKind;
let startedAt;
let isCutOff = false;

function notify(error) {
  isCutOff = error instanceof Unreachable;
  const unsent = unsentCells().map(({ line, output }) => `${quoted(output)} on line ${line}`);
  const text = error && error.message + (isCutOff && unsent.length ? ` Not kept: ${unsent.join(", ")}.` : "");
  $("notice").hidden = !error;
  replace($("notice"), text, html("span", { class: "gap" }), !isCutOff && html("button", { onclick: () => notify(null) }, "Dismiss"));
}

function act(action, message) {
  notify(null);
  send(action, message).catch(notify);
  grid.draw();
}

const on = {
  failure: notify,
  refusal: (text) => notify(new Error(text)),
  draw: () => drawCellBar(grid.active, editor),
  pick(row, column) {
    editor.commit();
    editor.focus();
    grid.select(row, column);
  },
  edit: () => editor.edit(),
  cells: (cells) => act("cells", { cells }),
  answer: (cell) => act("answer", { cell }),
  audit: (epsilon) => act("audit", { epsilon }),
  undo: () => act("undo"),
  stop: () => post("do/stop").catch(notify),
  escape: () => (state.phase === "learning" ? on.stop() : grid.filter && on.filter("")),
  addOutput: () => addOutput(state),
  removeLookup: (position) => act("remove-lookup", { position }),
  toggleOutput(name) {
    const others = state.targets.filter((target) => target !== name);
    act("targets", { names: others.length < state.targets.length ? others : [...others, name] });
    editor.focus();
  },
  filter(filter) {
    editor.commit();
    chosenKind = settled.review?.kinds.find((kind) => kind.filter === filter);
    grid.setFilter(filter);
    drawBeside();
    editor.focus();
  },
  async jump(line, target) {
    const { position } = await get("position", { line });
    if (grid.filter) on.filter("");
    on.pick(position, state.columns.indexOf(target));
    grid.centre();
  },
  ask() {
    const question = state.review?.question;
    if (question) on.jump(question.line, question.target).catch(notify);
  },
};

const grid = new Grid(on);
const editor = new Editor(grid, on);

function drawBeside() {
  keepingFocus(() => {
    drawFilters(settled.review?.counts ?? {}, state.rows, grid.filter, on.filter);
    drawPanel(settled, grid.filter, on);
  });
}

// A kind is named by its first row, which the last answer may have settled.
function followKind(kinds) {
  const found = kinds.find(({ target, reason, shape }) =>
    target === chosenKind.target && reason === chosenKind.reason && (reason || shape === chosenKind.shape));
  if (found) grid.filter = found.filter;
  else on.filter("");
}

function show(next) {
  const last = state;
  state = next;
  startedAt = performance.now() - 1000 * state.seconds;
  if (state.phase !== "learning" || !settled) {
    settled = { ...state, review: state.phase === "judging" && state.audit ? settled?.review : state.review };
  }
  if (state.phase === "learning" && settled.model && !state.audit) {
    settled = { ...settled, audit: null, model: { ...settled.model, headline: null } };
  }
  if (isCutOff) notify(null);
  document.title = `${state.file} · synth`;
  $("file").textContent = state.file;
  $("size").textContent = [state.sheet, counted(state.rows, "row")].filter(Boolean).join(" · ");
  $("undo").disabled = !state.canUndo;
  $("take").disabled = !settled.model;
  document.body.dataset.phase = state.phase;
  if (chosenKind && state.phase === "done") followKind(state.review?.kinds ?? []);
  grid.show(state);
  drawBeside();
  tick();
  const added = state.targets.find((target) => !last?.targets.includes(target));
  if (added && !editor.isEditing) grid.select(grid.row, state.columns.indexOf(added));
  if (!last) begin();
}

async function begin() {
  const { unfinished } = editor;
  editor.focus();
  if (!state.targets.includes(unfinished?.name)) return;
  await on.jump(unfinished.line, unfinished.name);
  editor.resume(unfinished);
}

const tick = () => state && drawProgress(state, (performance.now() - startedAt) / 1000);

document.onkeydown = (event) => {
  if (!state || document.querySelector("dialog[open]")) return;
  const isInText = editor.isEditing || event.target instanceof HTMLInputElement;
  const withControl = { z: !isInText && on.undo, s: () => $("take").click() };
  const alone = { F8: on.ask, F6: () => (event.target === editor.area ? $("panel").querySelector("button, input, summary") : editor)?.focus() };
  const action = (event.ctrlKey || event.metaKey ? withControl : alone)[event.key];
  if (!action) return;
  event.preventDefault();
  action();
};

$("undo").onclick = () => (on.undo(), editor.focus());
$("stop").onclick = () => (on.stop(), editor.focus());
$("add-output").onclick = on.addOutput;
$("add-lookup").onclick = () => addLookup(state);
$("take").onclick = () => (editor.commit(), takeAway(state));
$("show-keys").onclick = () => $("keys-dialog").showModal();
wireDialogs(() => editor.focus());
setInterval(tick, TICK_MS);
follow(show, notify);
