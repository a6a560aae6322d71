// Opens the program's pages in the browser that `BROWSER` names: `chromium`, or `firefox-esr`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const BESTPLAY = process.env.BESTPLAY ?? fileURLToPath(new URL("../../target/debug/bestplay", import.meta.url));
const BROWSER = process.env.BROWSER ?? "chromium";
const FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

export const IS_FIREFOX = BROWSER.includes("firefox");
export const PHONE = { viewport: { width: 375, height: 700 }, colorScheme: "dark" };

const folder = mkdtempSync(join(tmpdir(), "bestplay-pages-"));
let browser;

before(async () => {
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', BROWSER], { encoding: "utf8" }).trim();
  browser = await (IS_FIREFOX ? firefox.launch({ executablePath, channel: "moz-firefox" }) : chromium.launch({ executablePath, args: FLAGS }));
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

export function bestplay(words, input) {
  return execFileSync(BESTPLAY, words, { input, encoding: "utf8" });
}

/** Runs `check` on a case's page, which must log no error and ask for nothing but itself. */
export async function visit({ command = "explain", game, input, flags = [] }, options, check) {
  const file = join(folder, "page.html");
  bestplay([command, game, "--html", file, ...flags], input);
  const url = pathToFileURL(file).href;
  const page = await browser.newPage(options);
  const faults = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => ![url, "data:,"].includes(request.url().split("#")[0]) && faults.push(`request for ${request.url()}`));
  try {
    await page.goto(url);
    await check(page);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

export const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

/** The visible targets that are too small for a finger. */
export function smallTargets(page) {
  return page.locator("button, select, input, [role=button]").evaluateAll((targets) =>
    targets.filter((target) => {
      const { width, height } = target.getBoundingClientRect();
      return width > 0 && Math.min(width, height) < 43.9;
    }).map((target) => target.outerHTML),
  );
}

/** Whether a part lies within what scrolls it, and within the window. */
export function isInView(part) {
  return part.evaluate((element) => {
    const inner = element.getBoundingClientRect();
    const frames = [element.closest(".scroll, .moves").getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight)];
    const holds = (outer) => inner.left >= outer.left - 1 && inner.right <= outer.right + 1 && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
    return inner.width > 0 && frames.every(holds);
  });
}
