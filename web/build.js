// Builds the playground into `dist/`.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, resolve } from "node:path";
import { build } from "esbuild";

const TARGET = "wasm32-unknown-unknown";

const read = (path) => readFileSync(path, "utf8");
const filesIn = (folder, extension) => readdirSync(folder).filter((name) => name.endsWith(extension)).map((name) => `${folder}/${name}`);

function buildEngine() {
  const folder = resolve(process.env.CARGO_TARGET_DIR ?? "../target", "web");
  const cargo = (command, ...words) => execFileSync("cargo", [command, "--locked", "--target-dir", folder, ...words], { stdio: "inherit" });
  cargo("build", "--release", "--package", "engine", "--target", TARGET);
  cargo("run", "--package", "bind", "--", `${folder}/${TARGET}/release/engine.wasm`, "src/engine", "dist/engine.wasm.xz");
}

/** The tutorial's rules and the catalogue's, each with the first input that the docs give it. */
function examples() {
  const docs = ["../docs/tutorial.md", ...filesIn("../docs", ".md")].map(read);
  const inputFor = (name) => new RegExp(`^\\$ echo ([-\\w .]+) (?:\\||> \\S+\\n\\$) bestplay \\w+ ${name}( \\S+\\.txt)?$`, "m").exec(docs.join("\n"))?.[1] ?? null;
  const taught = new Map([...docs[0].matchAll(/^```text file=(\S+\.game)\n(.*?)^```/gms)].map(([, name, rules]) => [name, rules]));
  const games = [...filesIn("../games/built-in", ".game"), ...filesIn("../games", ".game")].map((path) => [basename(path, ".game"), read(path)]);
  const listed = (group, entries) => entries.map(([name, rules]) => ({ group, name: basename(name, ".game"), rules, input: inputFor(name) }));
  return [...listed("Tutorial", [...taught]), ...listed("Catalogue", games)];
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
buildEngine();
copyFileSync("src/index.html", "dist/index.html");
await build({
  entryPoints: ["src/main.ts", "src/worker.ts", "src/style.css"],
  outdir: "dist",
  bundle: true,
  minify: true,
  target: "es2023",
  define: { EXAMPLES: JSON.stringify(examples()) },
});
