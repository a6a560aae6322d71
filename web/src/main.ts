import { type Draft, linkedDraft, linkTo, store, storedDraft } from "./draft.ts";
import { Editor } from "./editor.ts";
import type { Job, News } from "./protocol.ts";
import { answer, block, element, framed, stressed } from "./results.ts";
import { Runner } from "./runner.ts";

/** The build puts these in. An example with no input gets a generated one. */
declare const EXAMPLES: { group: string; name: string; rules: string; input: string | null }[];

const STRESS_SECONDS = 5;
const FIRST_SCRIPT = "function solve(input) {\n  const numbers = input.trim().split(/\\s+/).map(Number);\n  return String(numbers[0]);\n}\n";

const byId = <Kind extends HTMLElement>(id: string) => document.getElementById(id) as Kind;
const [input, output, script] = ["input", "output", "script"].map(byId<HTMLTextAreaElement>);
const [size, file, caseNumber] = ["size", "file", "case"].map(byId<HTMLInputElement>);
const examples = byId<HTMLSelectElement>("example");
const [status, result] = ["status", "result"].map(byId);
const stop = byId<HTMLButtonElement>("stop");
const runner = new Runner();
let isOpening = false;
let jobs = 0;
const editor = new Editor(byId("rules"), byId("lint"), keep);

const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];
const wholeNumber = (field: HTMLInputElement) => Math.min(Math.max(Math.floor(field.valueAsNumber) || 1, 1), 1e9);

function draft(): Draft {
  return { rules: editor.text, input: input.value, script: script.value === FIRST_SCRIPT ? "" : script.value };
}

/** A link leaves the stored draft alone until the reader changes something. */
function keep() {
  if (isOpening) return;
  if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
  const lost = store(draft());
  if (lost) status.textContent = lost;
}

function open(opened: Draft) {
  runner.stop();
  isOpening = true;
  editor.text = opened.rules;
  input.value = opened.input;
  script.value = opened.script || FIRST_SCRIPT;
  isOpening = false;
  result.replaceChildren();
}

function setInput(text: string) {
  input.value = text;
  keep();
}

/** Gives the job's text, or null once it has shown why there is none. */
async function run(job: Job): Promise<string | null> {
  jobs += 1;
  const [number, began] = [jobs, performance.now()];
  const seconds = () => `${((performance.now() - began) / 1000).toFixed(3)} s`;
  let soFar = "";
  const hear = (news: News) => {
    if ("solved" in news) result.append(...answer(news.solved, seconds()));
    soFar = "positions" in news ? `, ${news.positions.toLocaleString("en")} positions` : "runs" in news ? `, run ${news.runs}` : `, with an answer after ${seconds()}`;
  };
  const ticker = setInterval(() => Object.assign(status, { textContent: `Working: ${seconds()}${soFar}` }), 250);
  Object.assign(status, { textContent: "Working\u2026", ariaBusy: "true" });
  result.replaceChildren();
  stop.disabled = false;
  const outcome = await runner.run(job, hear);
  clearInterval(ticker);
  if (number !== jobs) return null;
  stop.disabled = true;
  Object.assign(status, { textContent: `${!outcome ? "Stopped" : "text" in outcome ? "Done" : "Failed"} after ${seconds()}.`, ariaBusy: "false" });
  if (!outcome || "text" in outcome) return outcome?.text ?? null;
  result.append(...block(outcome.problem.text, "error"));
  if (job.rules === editor.text) editor.mark(outcome.problem);
  return null;
}

async function generate(seed: number) {
  const text = await run({ kind: "generate", rules: editor.text, seed, size: wholeNumber(size) });
  if (text !== null) setInput(text);
}

async function solve() {
  const counts = await run({ kind: "solve", rules: editor.text, input: input.value });
  const lines = result.querySelectorAll(".count");
  for (const [place, count] of (JSON.parse(counts ?? "[]") as (string | null)[]).entries()) {
    if (count !== null) lines[place].textContent = /^(\d+|infinite)$/.test(count) ? `Best plays: ${count}` : `The best plays are not counted: ${count}`;
  }
}

async function showPage(job: Job, title: string) {
  const page = await run(job);
  if (page !== null) result.append(framed(page, title));
}

async function check() {
  const verdict = await run({ kind: "check", rules: editor.text, input: input.value, output: output.value });
  if (verdict !== null) result.append(...block(verdict, "prose"));
}

async function stress() {
  const report = await run({ kind: "stress", rules: editor.text, script: script.value, seed: randomSeed(), seconds: STRESS_SECONDS });
  if (report !== null) result.append(...stressed(JSON.parse(report), setInput));
}

function ask(field: HTMLElement) {
  runner.stop();
  result.replaceChildren();
  field.focus();
}

const actions: Record<string, () => void> = {
  solve,
  explain: () => showPage({ kind: "explain", rules: editor.text, input: input.value, place: wholeNumber(caseNumber) - 1 }, "Why the answer is best"),
  play: () => showPage({ kind: "play", rules: editor.text, input: input.value }, "The game"),
  check: () => ask(output),
  stress: () => ask(script),
};

function act(chosen: string) {
  for (const name of Object.keys(actions)) {
    byId(name).ariaCurrent = name === chosen ? "true" : null;
    document.getElementById(`for-${name}`)?.toggleAttribute("hidden", name !== chosen || (name === "explain" && !/^cases\b/m.test(editor.text)));
  }
  actions[chosen]();
}

async function share() {
  const link = linkTo(draft());
  if (link === null) {
    status.textContent = "The input is too large for a link.";
    return;
  }
  history.replaceState(null, "", link);
  const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
  status.textContent = isCopied ? "The link is copied." : "The link is in the address bar.";
}

/** A file of rules goes into the editor, and any other is the input. */
function load(dropped: File | undefined) {
  if (!dropped) return;
  const reader = new FileReader();
  reader.onload = () => (dropped.name.endsWith(".game") ? Object.assign(editor, { text: String(reader.result) }) : setInput(String(reader.result)));
  reader.onerror = () => Object.assign(status, { textContent: `${dropped.name} cannot be read.` });
  reader.readAsText(dropped);
}

function openExample() {
  const example = EXAMPLES[examples.selectedIndex - 1];
  if (!example) return;
  open({ rules: example.rules, input: example.input ?? "", script: "" });
  keep();
  if (example.input === null) generate(1);
}

for (const group of new Set(EXAMPLES.map((example) => example.group))) {
  const list = Object.assign(document.createElement("optgroup"), { label: group });
  examples.appendChild(list).append(...EXAMPLES.filter((example) => example.group === group).map(({ name }) => element("option", name)));
}
const clicks = { share, generate: () => generate(randomSeed()), open: () => file.click(), stop: () => runner.stop(), "run-check": check, "run-stress": stress };
for (const [id, click] of Object.entries(clicks)) byId(id).addEventListener("click", click);
for (const name of Object.keys(actions)) byId(name).addEventListener("click", () => act(name));
for (const field of [input, script]) field.addEventListener("input", keep);
examples.addEventListener("change", openExample);
caseNumber.addEventListener("change", () => act("explain"));
file.addEventListener("change", () => {
  load(file.files?.[0]);
  file.value = "";
});
document.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (event.dataTransfer?.files.length) event.preventDefault();
  load(event.dataTransfer?.files[0]);
});
document.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && act("solve"));
window.addEventListener("hashchange", () => open(linkedDraft() ?? draft()));
open(linkedDraft() ?? storedDraft() ?? { rules: EXAMPLES[0].rules, input: EXAMPLES[0].input ?? "", script: "" });
