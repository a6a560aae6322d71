// What the jobs have found, as elements. All of it goes in as text.

import type { Solved } from "./protocol.ts";

/** A longer text would hold the page up, so it is offered as a file. */
const SHOWN_LETTERS = 100_000;

export function element(tag: string, text: string, classes = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text, className: classes });
}

export function block(text: string, classes = ""): HTMLElement[] {
  const shown = Object.assign(element("pre", text.slice(0, SHOWN_LETTERS), classes), { tabIndex: 0 });
  if (text.length <= SHOWN_LETTERS) return [shown];
  const link = element("a", `Only ${SHOWN_LETTERS} of its ${text.length} characters are shown. Save all of it.`);
  return [shown, Object.assign(link, { href: URL.createObjectURL(new Blob([text])), download: "bestplay.txt" })];
}

/** The count of best plays goes into its last element later. */
export function answer({ answer, method }: Solved, time: string): HTMLElement[] {
  const positions = typeof method?.positions === "number" ? `, ${method.positions.toLocaleString("en")} positions` : "";
  const how = element("p", `Answered in ${time}${method ? ` by the method ${method.name}${positions}: ${method.reason}` : ""}.`);
  return [...block(answer ?? "No play ends the game.", "answer prose"), how, element("p", "", "count")];
}

/** The frame can run its script, but can reach neither this page nor its storage. */
export function framed(page: string, title: string): HTMLElement {
  const frame = Object.assign(document.createElement("iframe"), { title });
  frame.sandbox.add("allow-scripts");
  frame.srcdoc = page;
  return frame;
}

export interface StressReport {
  runs: number;
  counterexample: { input: string; expected: string; got: string; why: string } | null;
}

export function stressed({ runs, counterexample }: StressReport, use: (input: string) => void): HTMLElement[] {
  if (!counterexample) return [element("h3", `It has passed ${runs} different inputs.`)];
  const { input, expected, got, why } = counterexample;
  const button = element("button", "Take this input");
  button.addEventListener("click", () => use(input));
  const parts = Object.entries({ "On the input": input, Expected: expected, Got: got }).filter(([, text]) => text !== "");
  return [element("h3", `It fails: ${why}`, "error"), ...parts.flatMap(([name, text]) => [element("p", name), ...block(text)]), button];
}
