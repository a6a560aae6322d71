// The editor of rules: colours, and the engine's messages at their places.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, linter, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Problem } from "./protocol.ts";
import { Runner } from "./runner.ts";

/** The first are words only at the start of a line, and may be names elsewhere. */
const DECLARATION = /^(game|cases|input|assume|option|state|start|fn|move|goal|minimize|maximize|estimate|answer|draw|tests|graph|count|hopeless|unordered|look|players|stuck|expected|probability)\b/;
const WORD = /^(let|if|else|for|each|while|in|break|return|require|finish|and|or|not|true|false|where|as|split|otherwise|joined|again|win|lose)\b/;
const LINT_DELAY_MS = 250;

const language = StreamLanguage.define({
  languageData: { commentTokens: { line: "#" } },
  token(stream) {
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^("([^"\\]|\\.)*"?|'([^'\\]|\\.)')/)) return "string";
    if (stream.match(/^\d[\d_]*/)) return "number";
    if ((stream.sol() && stream.match(DECLARATION)) || stream.match(WORD)) return "keyword";
    if (!stream.match(/^[\p{L}\p{N}_]+/u)) stream.next();
    return null;
  },
});

/** It covers the word that begins at its place. */
function diagnostics({ text, place }: Problem, rules: Text): Diagnostic[] {
  if (place?.file !== "<rules>") return [];
  const line = rules.line(Math.min(place.line, rules.lines));
  const before = [...line.text].slice(0, place.column - 1).join("").length;
  const length = /^([\p{L}\p{N}_]+|.)?/u.exec(line.text.slice(before))?.[0].length ?? 0;
  const advice = text.split("\n").filter((each) => /^\s*(error|= help|= note)/.test(each));
  return [{ from: line.from + before, to: line.from + before + length, severity: "error", message: advice.join("\n") }];
}

export class Editor {
  private readonly view: EditorView;

  /** `said` gets the whole message for a mistake. The tab key leaves the editor. */
  constructor(parent: HTMLElement, said: HTMLElement, changed: () => void) {
    const runner = new Runner();
    const lint = async ({ state: { doc } }: EditorView) => {
      const outcome = await runner.run({ kind: "parse", rules: doc.toString() });
      const problem = outcome && "problem" in outcome ? outcome.problem : null;
      said.textContent = problem?.text ?? "";
      return problem ? diagnostics(problem, doc) : [];
    };
    const extensions = [
      ...[lineNumbers(), history(), bracketMatching(), language, syntaxHighlighting(classHighlighter)],
      ...[linter(lint, { delay: LINT_DELAY_MS }), lintGutter()],
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-labelledby": "rules-name" }),
      EditorView.updateListener.of((update) => update.docChanged && changed()),
      // The page takes a file that is dropped.
      EditorView.domEventHandlers({ drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0 }),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  /** For a mistake that has shown only while the game was played. */
  mark(problem: Problem) {
    const found = diagnostics(problem, this.view.state.doc);
    if (found.length > 0) this.view.dispatch(setDiagnostics(this.view.state, found));
  }
}
