// Runs the engine. It is first sent the compiled module, and then one job after another.

import * as engine from "./engine/engine.js";
import type { Job, News, Outcome, Reply } from "./protocol.ts";

const KEPT_BYTES = 128 << 20;
const NEWS_MS = 100;

let memory: WebAssembly.Memory | undefined;
let defect: string | undefined;
let subject: (input: string) => unknown = () => "";
let runs = 0;
let lastNews = 0;

function send(reply: Reply) {
  postMessage(reply);
}

function sendNowAndThen(news: News) {
  if (performance.now() < lastNews + NEWS_MS) return;
  lastNews = performance.now();
  send({ news });
}

const host = {
  progress: (positions: number) => runs === 0 && sendNowAndThen({ positions }),
  defect(message: string) {
    defect = message;
  },
  solved: (solved: string) => send({ news: { solved: JSON.parse(solved) } }),
  subject(input: string) {
    runs += 1;
    sendNowAndThen({ runs });
    try {
      const output = subject(input);
      return ["string", "number", "bigint"].includes(typeof output) ? `o${output}` : `eit returned ${String(output)}, and no text`;
    } catch (error) {
      return `eit threw ${String(error)}`;
    }
  },
};
Object.assign(globalThis, { host });

function define(script: string) {
  try {
    subject = new Function(`${script}\nreturn solve;`)();
  } catch (error) {
    throw JSON.stringify({ text: `error: the JavaScript does not define \`solve\`: ${String(error)}` });
  }
}

function run(job: Job): string {
  runs = 0;
  switch (job.kind) {
    case "parse":
      return engine.parse(job.rules);
    case "generate":
      return engine.generate(job.rules, job.seed, job.size);
    case "solve":
      return engine.solve(job.rules, job.input);
    case "explain":
      return engine.explain(job.rules, job.input, job.place);
    case "play":
      return engine.play(job.rules, job.input);
    case "check":
      return engine.check(job.rules, job.input, job.output);
    case "stress":
      define(job.script);
      return engine.stress(job.rules, job.seed, job.seconds);
  }
}

/** The engine throws its messages as text. Anything else has ended it, and only a lack of memory does so without a word. */
function whyEnded(error: unknown): string {
  if (defect?.includes("capacity overflow") || (!defect && /unreachable|memory/i.test(String(error)))) {
    return "error: the browser has no more memory for this\nnote: the installed program can use all that your machine has";
  }
  if (defect?.includes("with overflow")) return "error: this is too large for a browser, whose addresses have 32 bits\nnote: the installed program has 64";
  if (/stack|recursion/i.test(String(error))) return "error: these rules are nested too deeply for the browser's stack";
  return `error: a defect in bestplay: ${defect ?? String(error)}`;
}

addEventListener("message", ({ data }: MessageEvent<Job | WebAssembly.Module>) => {
  let outcome: Outcome;
  let isSpent = false;
  try {
    if (data instanceof WebAssembly.Module) {
      memory = engine.initSync({ module: data }).memory;
      return;
    }
    // The reader's script may have changed anything.
    isSpent = data.kind === "stress";
    outcome = { text: run(data) };
  } catch (error) {
    isSpent ||= typeof error !== "string";
    outcome = { problem: typeof error === "string" ? JSON.parse(error) : { text: whyEnded(error) } };
  }
  send({ outcome, isSpent: isSpent || (memory?.buffer.byteLength ?? 0) > KEPT_BYTES });
});
