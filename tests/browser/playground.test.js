// Works the playground, once it is built. `.ci/web` runs it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { DIST, give, press, rulesOf, serve } from "./site.js";
import { BESTPLAY, bestplay, IS_FIREFOX, open, overflow, PHONE, saved, smallTargets } from "./visit.js";

const site = await serve();
after(site.close);

const isOwn = (url) => url.startsWith(site.address) || /^(blob|data|about):/.test(url);
const work = (options, check) => open(site.address, isOwn, options, check);
const KNAPSACK = { rules: rulesOf("poj-3624"), input: "4 6  1 4  2 6  3 12  2 7" };

test("it loads at most 2 MB, compressed", () => {
  const sizes = readdirSync(DIST).map((name) => gzipSync(readFileSync(new URL(name, DIST))).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) <= 2_000_000, String(sizes));
});

test("the tutorial is solved by keyboard, on a phone", () =>
  work(PHONE, async (page) => {
    await page.locator(".cm-content").focus();
    await page.keyboard.press("Tab");
    assert.ok(await page.locator(".cm-content:not(:focus)").count());
    await page.keyboard.press("Control+Enter");
    await page.locator(".count:not(:empty)").waitFor();
    assert.match(await page.locator("#result").innerText(), /^6\b.*by the method bfs.*Best plays: \d+/s);
    assert.equal(await overflow(page), 0);
    assert.deepEqual(await smallTargets(page), []);
  }));

test("a mistake is marked at its place as it is typed, and the draft survives a reload", () =>
  work({}, async (page) => {
    await give(page, { rules: "state x: 0..3\nmove on { x += 1 }\nminimize moves\ngoal x == " });
    await page.locator(".cm-content").focus();
    await page.keyboard.press("Control+End");
    await page.keyboard.type("why");
    await page.locator(".cm-lintRange-error", { hasText: /^why$/ }).waitFor();
    assert.equal(await page.locator(".tok-keyword").first().textContent(), "state");
    await page.reload();
    await page.locator("#lint", { hasText: /`why`.*4:11/s }).waitFor();
  }));

/** Small inputs stay in the interpreter, and the larger ones are compiled. */
test("every game of the catalogue gets the answers of the program", { skip: IS_FIREFOX }, () =>
  work({}, async (page) => {
    let compared = 0;
    for (const game of readdirSync(new URL("../../games/", import.meta.url)).flatMap((name) => /(.*)\.game$/.exec(name)?.[1] ?? [])) {
      for (const size of ["5", "300"]) {
        const limits = ["--timeout", "0.4", "--threads", "1"];
        const { stdout: input, status: drawn } = spawnSync(BESTPLAY, ["gen", game, "--size", size, "--seed", "1", ...limits], { encoding: "utf8" });
        const { stdout, status } = drawn === 0 ? spawnSync(BESTPLAY, ["solve", game, ...limits], { input, encoding: "utf8" }) : {};
        if (status !== 0) continue;
        await give(page, { rules: rulesOf(game), input });
        await page.locator("#solve").dispatchEvent("click");
        const answers = page.locator(".answer, #result .error");
        await answers.first().waitFor();
        if (/^cases/m.test(rulesOf(game))) await page.locator('#status[aria-busy="false"]').waitFor();
        assert.equal((await answers.allTextContents()).join(""), stdout, `${game} at size ${size}`);
        compared += 1;
      }
    }
    assert.ok(compared > 80, `only ${compared}`);
  }));

test("positions of more than 32 bits, compiled code and parts get the answers of the program", () =>
  work({}, async (page) => {
    const far = "state x: 0..1000000000000, n: 0..40\nmove a { require n < 40; n += 1; x = (x * 3 + 4294967296) % 1000000000000; gain += x % 7 }\n" +
      "move b { require n < 40 and n % 3 == 0; n += 1; x = (x + 8589934592) % 1000000000000 }\ngoal n == 40\nmaximize gain\nanswer \"{best} {count}\"";
    const slimes = `200\n${Array.from({ length: 200 }, (_, place) => 1e9 - place * place).join(" ")}`;
    for (const [rules, input] of [[far, ""], [rulesOf("hanoi"), "4 8"], [rulesOf("slimes"), slimes], [rulesOf("sushi"), `60 ${"1 2 3 ".repeat(20)}`]]) {
      await give(page, { rules, input });
      await press(page, "solve");
      assert.equal(await page.locator(".answer").textContent(), bestplay(["solve", saved("rules.game", rules)], input));
    }
  }));

test("the pages of explain and play work within it", () =>
  work({}, async (page) => {
    await give(page, KNAPSACK);
    await press(page, "explain");
    const frame = page.frameLocator("iframe");
    await frame.locator(".choice").first().click();
    await frame.locator(".status", { hasText: "skip (loses 4)" }).waitFor();
    await press(page, "play");
    await frame.getByRole("button", { name: "take" }).click();
    await frame.locator("#score", { hasText: "total 4 (best 23)" }).waitFor();
  }));

test("an output is checked, and an input generated or dropped", () =>
  work({}, async (page) => {
    await give(page, KNAPSACK);
    await page.locator("#check").click();
    for (const [output, verdict] of [["23", /^Accepted/], ["22", /^Wrong/]]) {
      await page.locator("#output").fill(output);
      assert.match(await press(page, "run-check"), verdict);
    }
    await press(page, "generate");
    bestplay(["solve", "poj-3624"], await page.locator("#input").inputValue());
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      // As PowerShell saves it.
      dataTransfer.items.add(new File([Uint16Array.from("\ufeff1 5\r\n2 9\r\n", (letter) => letter.charCodeAt(0))], "a.in"));
      document.body.dispatchEvent(Object.defineProperty(new Event("drop", { bubbles: true }), "dataTransfer", { value: dataTransfer }));
    });
    await page.waitForFunction(() => document.querySelector("#input").value === "1 5\n2 9\n");
    assert.match(await press(page, "solve"), /^9\b/);
  }));

test("a link's text stays text, and its script runs only when asked", () =>
  work({}, async (page) => {
    const script = "function solve(input) { return Math.max(...input.trim().split(/\\s+/).filter((_, at) => at > 2 && at % 2)); }";
    await give(page, { rules: KNAPSACK.rules.replace(/game ".*"/, 'game "<img src=x>"'), input: KNAPSACK.input, script });
    await page.locator("#share").click();
    await page.reload();
    await press(page, "explain");
    assert.equal(await page.frameLocator("iframe").locator("h1").textContent(), "<img src=x>");
    await page.locator("#stress").click();
    assert.equal(await page.locator("#script").inputValue(), script);
    assert.equal(await page.locator("#result").innerText(), "");
    assert.match(await press(page, "run-stress"), /^It fails.*On the input.*Expected.*Got/s);
  }));

test("a long search shows its progress and can be stopped, and a lack of memory is a message", () =>
  work({}, async (page) => {
    await give(page, { rules: "state x: 0..4000000000000000000\nmove a { x = (x * 6364136223 % 1000000007 + x / 3 + 1) % 1400000000 }\nmove b { x = (x + 77777) % 1400000000 }\ngoal x < 0\nminimize moves" });
    await page.locator("#solve").click();
    await page.locator("#status", { hasText: /[\d,]+ positions/ }).waitFor();
    await page.locator("#stop").click();
    await page.locator("#status", { hasText: "Stopped" }).waitFor();
    await give(page, { rules: "input n: 1..1000000000\nlet big[i in 1..n] = i * 10000000000\nlet more[i in 1..n] = big[i] + 1\nstate x: 0..1\nmove a { x = 1; cost += more[1] }\ngoal x == 1\nminimize cost", input: "200000000" });
    assert.match(await press(page, "solve"), /memory/);
    await give(page, KNAPSACK);
    assert.match(await press(page, "solve"), /^23\b/);
  }));
