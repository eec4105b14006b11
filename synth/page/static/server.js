// Requests. Addresses are relative, so each carries the secret that the page's own address has.

const RETRY_MS = 1000;
const OUTBOX = "outbox";
const outbox = JSON.parse(sessionStorage.getItem(OUTBOX) ?? "[]");
const delivered = []; // steps that the server has, each with the version that first shows it
let sending = Promise.resolve();

export class Unreachable extends Error {
  constructor() {
    super("synth is not running. Run synth open again, and your examples will be there.");
  }
}

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => null);
  if (!response || response.status === 403) throw new Unreachable();
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

const withQuery = (path, query) => `${path}?${new URLSearchParams(query)}`;

export const get = async (path, query = {}) => (await ask(withQuery(path, query))).json();

export async function post(path, message = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await ask(path, { method: "POST", headers, body: JSON.stringify(message) })).json();
}

export const upload = (path, file) =>
  ask(withQuery(path, { name: file.name }), { method: "POST", body: file });

export async function download(path, query, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await ask(withQuery(path, query))).blob());
  link.download = name;
  link.click();
}

// What was typed waits in the outbox, which outlives a reload, until the server has it on disk.
export function send(action, message = {}) {
  outbox.push({ action, ...message, id: crypto.randomUUID() });
  sessionStorage.setItem(OUTBOX, JSON.stringify(outbox));
  return flush();
}

export function flush() {
  return (sending = sending.catch(() => {}).then(emptyOutbox));
}

async function emptyOutbox() {
  while (outbox.length) {
    const [step] = outbox;
    const { version, failure } = await post(`do/${step.action}`, step).catch((failure) => ({ failure }));
    if (!failure) delivered.push({ ...step, version });
    if (!(failure instanceof Unreachable)) outbox.shift();
    sessionStorage.setItem(OUTBOX, JSON.stringify(outbox));
    if (failure) throw failure;
  }
}

const cellsOf = (steps) => steps.flatMap((step) => step.cells ?? step.cell ?? []);

export const unsentCells = () => cellsOf(outbox);

// What was typed, and is missing from rows fetched at that version.
export const cellsSince = (version) => cellsOf([...delivered.filter((step) => step.version > version), ...outbox]);

// Long polling: each answer comes when there is more to show.
export async function follow(onState, onFailure) {
  for (let after = -1; ; ) {
    try {
      const state = await get("state", { after });
      if (state.version !== after) onState(state);
      after = state.version;
      await flush();
    } catch (error) {
      onFailure(error);
      after = -1;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}
