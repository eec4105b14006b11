// Adding an output or a lookup, and taking the result away.

import { $, counted, html, replace } from "./dom.js";
import { download, flush, get, post, upload } from "./server.js";

export function wireDialogs(onClose) {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.onclose = onClose;
    dialog.querySelector("[data-close]").onclick = () => dialog.close();
  }
}

// Shows a dialog. What it returns runs a task, and shows any failure in the dialog.
function open(id) {
  const problem = $(id).querySelector(".problem");
  problem.textContent = "";
  $(id).showModal();
  return async (task, { closes = false } = {}) => {
    problem.textContent = "";
    try {
      await task();
      if (closes) $(id).close();
    } catch (error) {
      problem.textContent = error.message;
    }
  };
}

export function addOutput({ columns, targets }) {
  const attempt = open("output-dialog");
  $("output-name").value = "";
  replace($("column-names"), columns.filter((name) => !targets.includes(name)).map((value) => html("option", { value })));
  $("output-name").form.onsubmit = (event) => {
    event.preventDefault();
    attempt(() => post("do/targets", { names: [...targets, $("output-name").value] }), { closes: true });
  };
}

export function addLookup({ sheets }) {
  const attempt = open("lookup-dialog");
  const choose = (name) => attempt(() => post("do/lookup-sheet", { name }), { closes: true });
  replace($("sheets"), sheets.map((name) => html("button", { onclick: () => choose(name) }, `Sheet ${name}`)));
  $("lookup-file").value = "";
  $("lookup-file").onchange = ({ target }) => attempt(() => upload("lookup-file", target.files[0]), { closes: true });
}

export function takeAway({ file, filledFile, review }) {
  const attempt = open("take-dialog");
  const stem = file.replace(/\.[^.]*$/, "");
  const doing = (working, task) => () => attempt(async () => {
    $("take-done").textContent = working;
    await flush();
    $("take-done").textContent = await task().catch((error) => {
      $("take-done").textContent = "";
      throw error;
    });
  });
  const fetched = (path, query, name) => download(path, query, name).then(() => `Downloaded ${name}.`);

  const doubtful = review?.counts.doubt;
  $("take-doubt").textContent = doubtful ? `Still in doubt: ${counted(doubtful, "row")}. The status column says which.` : "";
  $("take-done").textContent = "";
  $("save-confirm").hidden = true;
  $("download-filled").onclick = doing("Filling…", () =>
    fetched("filled", $("with-status").checked ? { status: 1 } : {}, filledFile));
  $("download-model").onclick = doing("", () => fetched("model", {}, `${stem}-model.json`));
  $("save-over").onclick = () => ($("save-confirm").hidden = !$("save-confirm").hidden);
  $("save-confirmed").onclick = doing("Saving…", async () => {
    const { warnings } = await post("save");
    $("save-confirm").hidden = true;
    return [`Saved ${file}`, ...warnings].join("; ") + ".";
  });
  $("copy").onclick = doing("", () => navigator.clipboard.writeText($("code").textContent).then(() => "Copied."));

  const tabs = [...$("languages").children];
  for (const tab of tabs) {
    tab.onclick = () => attempt(async () => {
      for (const other of tabs) other.ariaPressed = other === tab;
      $("code").textContent = "";
      $("copy").disabled = true;
      await flush();
      const { code } = await get("code", { language: tab.dataset.language });
      if (tab.ariaPressed !== "true") return;
      $("code").textContent = code;
      $("copy").disabled = false;
    });
  }
  tabs[0].click();
}
