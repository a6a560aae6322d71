// Opens the program's pages in the browser that `BROWSER` names: `chromium`, or `firefox-esr`.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const BESTPLAY = process.env.BESTPLAY ?? fileURLToPath(new URL("../../target/debug/bestplay", import.meta.url));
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

/** Runs `check` on a case's page, which must ask for nothing but itself. */
export async function visit({ command = "explain", game, input, flags = [], mayHaveNoPlay = false }, options, check) {
  const file = join(folder, "page.html");
  const { status, stderr } = spawnSync(BESTPLAY, [command, game, "--html", file, ...flags], { input, encoding: "utf8" });
  assert.ok(status === 0 || (mayHaveNoPlay && status === 1), stderr);
  const url = pathToFileURL(file).href;
  await open(url, (asked) => [url, "data:,"].includes(asked.split("#")[0]), options, check);
}

/** Returns the path of a file with this text. */
export function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** Runs `check` on a page, which must log no error and make only the requests that are `isOwn`. */
export async function open(url, isOwn, options, check) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => !isOwn(request.url()) && faults.push(`request for ${request.url()}`));
  try {
    page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 30_000));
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

/** The texts that are drawn smaller than 11 px. */
export function smallTexts(page) {
  return page.locator("body *:not(script, title, option)").evaluateAll((parts) =>
    parts.filter((part) => {
      const hasText = [...part.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
      const picture = part.closest("svg");
      const scale = picture ? picture.getBoundingClientRect().width / picture.viewBox.baseVal.width : 1;
      return hasText && (picture ?? part).getBoundingClientRect().width > 0 && Number.parseFloat(getComputedStyle(part).fontSize) * scale < 10.99;
    }).map((part) => part.outerHTML),
  );
}
