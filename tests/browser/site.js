// Serves the built playground on loopback, and works it as a reader would.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";

export const DIST = new URL("../../web/dist/", import.meta.url);
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".xz": "application/x-xz" };

/** It lies in a folder, as it does on GitHub Pages. */
export async function serve() {
  const server = createServer(({ url }, response) => {
    const name = url.replace("/bestplay/", "") || "index.html";
    try {
      const body = readFileSync(new URL(name, DIST));
      response.writeHead(200, { "Content-Type": TYPES[extname(name)] }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return { address: `http://127.0.0.1:${server.address().port}/bestplay/`, close: () => server.close().closeAllConnections() };
}

export const rulesOf = (game) => readFileSync(new URL(`../../games/${game}.game`, import.meta.url), "utf8");

/** Gives the page these rules and this input, as a link does. */
export function give(page, draft) {
  return page.evaluate((fields) => new Promise((opened) => {
    addEventListener("hashchange", () => opened(), { once: true });
    location.hash = new URLSearchParams({ ...fields, fresh: Math.random() });
  }), draft);
}

/** Presses a button, and returns what the job comes to. */
export async function press(page, id) {
  await page.locator(`#${id}`).dispatchEvent("click");
  await page.locator('#status[aria-busy="false"]').waitFor();
  return page.locator("#result").innerText();
}
