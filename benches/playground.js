// Times the playground in Chromium against the program on one thread: `BESTPLAY=PATH node benches/playground.js`.

import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { give, press, rulesOf, serve } from "../tests/browser/site.js";

const { chromium } = createRequire(new URL("../tests/browser/", import.meta.url))("playwright-core");
const RUNS = 7;

const bestplay = (words, input) => execFileSync(process.env.BESTPLAY, words, { input, encoding: "utf8" });
const median = (times) => times.toSorted((one, other) => one - other)[times.length >> 1];

let seed = 1;
function drawn(most) {
  seed = (seed * 48271) % 2147483647;
  return 1 + (seed % most);
}
const word = () => Array.from({ length: 3000 }, () => String.fromCharCode(96 + drawn(26))).join("");
const CASES = [
  ["hanoi", "4 10"],
  ["poj-3624", `3402 12880\n${Array.from({ length: 3402 }, () => `${drawn(400)} ${drawn(100)}\n`).join("")}`],
  ["lcs", `${word()}\n${word()}\n`],
];

const site = await serve();
const browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });
console.log("| Game | Native | First press | Later presses | Ratio |\n|---|---|---|---|---|");
for (const [game, input] of CASES) {
  const page = await browser.newPage();
  await page.goto(site.address);
  await press(page, "solve");
  await give(page, { rules: rulesOf(game), input });
  const [native, played] = [[], []];
  for (let run = 0; run < RUNS; run += 1) {
    await press(page, "solve");
    played.push(1000 * Number(/answered in ([\d.]+) s/i.exec(await page.locator("#result").innerText())[1]));
    const began = performance.now();
    const answer = bestplay(["solve", game, "--threads", "1"], input);
    native.push(performance.now() - began);
    if (answer !== (await page.locator(".answer").textContent())) throw new Error(`the answers for ${game} differ`);
  }
  const cells = [median(native), played[0], median(played)].map((time) => `${time.toFixed(0)} ms`);
  console.log(`| ${game} | ${cells.join(" | ")} | ${(median(played) / median(native)).toFixed(1)}x |`);
  await page.close();
}
await browser.close();
site.close();
