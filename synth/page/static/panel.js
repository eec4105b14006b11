// Beside the grid: what the rule is, how far to trust it, and what to do next.

import { guarantee, inputs } from "./audit.js";
import { $, counted, html, number, quoted, replace } from "./dom.js";
import { lengthAgainstError, predictedAgainstRecorded } from "./plots.js";

const section = (title, ...content) => html("section", { "aria-label": title }, html("h2", {}, title), content);
const quiet = (text) => html("p", { class: "quiet" }, text);
const CUT_SHORT = { timeout: " The time ran out.", interrupted: " The search was stopped." };
const opened = new Set();

// `on` has what to do on `filter`, `ask`, `jump`, `audit`, `answer`, `addOutput` and `removeLookup`.
export function drawPanel(state, filter, on) {
  const { model, review, audit, error, warnings, lookups } = state;
  const bound = model && section("Guarantee", guarantee(state, on));
  const boundLeads = audit || review?.logs.length;
  replace($("panel"),
    error && section("No rule", html("p", { class: "problem", role: "alert" }, error),
      quiet("Correct or remove an example, or undo the last step.")),
    !model && !error && section("Begin", welcome(state, on)),
    model && section("Rule", model.rules.map((rule) => ruleView(rule, review?.rivals[rule.target]))),
    warnings.length && section("Warnings", warnings.map((text) => html("p", { class: "warning" }, text))),
    boundLeads && bound,
    review?.kinds.length && section("Trust", trust(review, on)),
    review?.kinds.length && section("Kinds of row", kinds(review, state.targets, filter, on)),
    review?.logs.map((log) => logView(log, on)),
    !boundLeads && bound,
    lookups.length && section("Lookups", lookups.map((name, position) =>
      html("div", { class: "choices" }, name, html("span", { class: "gap" }),
        html("button", { "aria-label": `Remove ${name}`, onclick: () => on.removeLookup(position) }, "Remove")))));
}

function welcome({ targets }, on) {
  if (targets.length) {
    return html("ol", {},
      html("li", {}, `Type what one cell of ${targets[0]} should be, and press Enter.`),
      html("li", {}, "The other rows fill. Those in doubt say why."),
      html("li", {}, "Answer the row that synth asks about, until none is left."));
  }
  return [
    html("p", {}, "Add a column, and show by example what belongs in it."),
    quiet("To find the formula behind a column that is already full, choose Learn in its heading."),
    html("div", { class: "choices" }, html("button", { class: "primary", onclick: on.addOutput }, "Add an output")),
  ];
}

function ruleView({ target, text, rule_found: isRule, bits, examples, isLog, stopped }, rivals = []) {
  const ontoggle = (event) => (event.target.open ? opened.add(target) : opened.delete(target));
  return [
    !isRule && html("p", { class: "warning" },
      "No rule found: this guess only lists the examples. More examples may help, or another column, or a lookup table."),
    html("pre", { class: "rule" }, text),
    quiet(`From ${counted(examples, isLog ? "row" : "example")}; ${counted(bits, "bit")} long.${CUT_SHORT[stopped] ?? ""}`),
    rivals.length && html("details", { open: opened.has(target) ? "" : null, ontoggle },
      html("summary", { "data-key": `rivals ${target}` }, counted(rivals.length, "rival")),
      rivals.map(({ program, inputs: row, output, instead_of: ours }) =>
        html("div", { class: "rival" }, html("code", {}, program),
          quiet(`On ${Object.values(row).map(quoted).join(", ")} it gives ${quoted(output)}, not ${quoted(ours)}.`)))),
  ];
}

function trust({ counts, statuses, question }, on) {
  const filled = Object.values(statuses).reduce((sum, count) => sum + count);
  const shares = { sure: statuses.sure, doubt: filled - statuses.sure };
  return [
    html("div", { id: "sure-rows" }, html("span", { class: "figure" }, number(statuses.sure)), ` of ${counted(filled, "row")} sure`),
    html("div", { class: "share" }, Object.entries(shares).map(([name, count]) =>
      count && html("span", { class: name, style: { flexGrow: count } }))),
    counts.changed && quiet(`The last step changed ${counted(counts.changed, "row")}.`),
    question ? html("div", { class: "card" },
      html("strong", {}, `Type line ${number(question.line)} next`), `: ${question.cell.reason}.`,
      inputs(question.inputs),
      html("button", { "data-key": "ask", onclick: on.ask }, "Go there ", html("kbd", {}, "F8")))
      : quiet("Nothing is left to ask."),
  ];
}

function kinds({ kinds: found, moreKinds }, targets, chosen, on) {
  return [
    found.map(({ filter, rows, target, shape, status, reason }) =>
      html("button", {
        class: `kind sign ${status}`,
        "aria-pressed": filter === chosen,
        "data-key": filter,
        onclick: () => on.filter(filter === chosen ? "" : filter),
      }, html("span", {}, targets.length > 1 && `${target}: `, reason || html("code", {}, shape)), html("span", {}, number(rows)))),
    moreKinds && quiet(`and ${number(moreKinds)} more`),
  ];
}

function logView({ target, rows, missed, misses, cause, points, trades }, on) {
  const miss = ([line, recorded, predicted]) => html("tr", {},
    html("td", {}, html("button", { onclick: () => on.jump(line, target) }, number(line))),
    html("td", {}, recorded), html("td", {}, predicted ?? "fails"));
  return [
    section("Predicted against recorded", predictedAgainstRecorded(points) ?? quiet("These outputs are not numbers or classes.")),
    section("Misses",
      html("div", {}, html("span", { class: "figure" }, number(missed)), ` of ${counted(rows, "row")} of ${target}`),
      missed && quiet(cause ? `They cluster where ${cause}: a rule seems to be missing.` : "They may be mislabelled."),
      missed && html("table", {}, html("tr", {}, ["line", "recorded", "predicted"].map((name) => html("th", {}, name))), misses.map(miss)),
      missed > misses.length && html("button", { onclick: () => on.filter("missed") }, "Show them all")),
    section("Length against error", lengthAgainstError(trades), quiet("The ring is the rule chosen.")),
  ];
}
