// The guarantee, and the audit that earns one.

import { counted, html, toOutput, toTyped } from "./dom.js";

const TARGETS = [0.1, 0.05, 0.02, 0.01];
const percent = (share) => `${+(100 * share).toPrecision(2)}%`;

// They outlive each drawing of the panel, so that nothing typed or chosen is lost.
const answer = html("input", { "aria-label": "The right output", "data-key": "answer", autocomplete: "off" });
const target = html("select", { "aria-label": "Error to certify", "data-key": "target" },
  TARGETS.map((share) => html("option", { value: share }, `to ${percent(share)} error`)));
target.value = 0.05;
answer.onkeydown = (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault(); // it would pass rows unseen
};
let asked = null;
let answered = null;

export function inputs(cells) {
  return html("dl", { class: "inputs" },
    Object.entries(cells).map(([name, cell]) => [html("dt", {}, name), html("dd", {}, cell)]));
}

export function guarantee({ model, audit }, on) {
  const { headline, certificate } = model;
  const question = audit?.question;
  if (!question) asked = answered = null;
  return [
    headline && html("div", { class: "figure", id: "bound" }, `Error at most ${headline}`),
    question && html("div", {}, html("progress", { value: audit.answered, max: audit.answered + audit.toGo }),
      `${counted(audit.toGo, "more right answer")} for ${percent(audit.epsilon)}`),
    question && ask(question, on),
    audit?.certified && html("p", { class: "sign sure" }, `Certified, from ${counted(audit.answered, "answer")}.`),
    headline ? html("p", { class: "quiet" }, `${certificate}.`.replace(/^./, (c) => c.toUpperCase()))
      : !question && html("p", { class: "quiet" }, "None yet. Check random rows, and each right one lowers a bound on the error."),
    !question && html("div", { class: "choices" },
      html("button", { "data-key": "answer", onclick: () => on.audit(+target.value) }, audit ? "Audit again" : "Start an audit"), target),
  ];
}

function ask({ line, inputs: cells, target: name, output }, on) {
  const key = `${line} ${name}`;
  if (asked !== key) {
    [asked, answered] = [key, null];
    answer.value = toTyped(output);
    queueMicrotask(() => document.activeElement === answer && answer.select());
  }
  const onsubmit = (event) => {
    event.preventDefault();
    if (answered === key || !answer.value) return;
    answered = key;
    on.answer({ line, target: name, output: toOutput(answer.value) });
  };
  return html("form", { class: "card plain", id: "audit-question", "data-line": line, onsubmit },
    html("strong", {}, `Line ${line}, drawn at random`),
    inputs(cells),
    html("div", { class: "choices" }, answer, html("button", { class: "primary" }, "Right ", html("kbd", {}, "Enter"))),
    html("p", { class: "quiet" }, `If that is not its ${name}, type the right one.`));
}
