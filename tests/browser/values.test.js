// The values on the page of `bestplay explain --html`, held to `bestplay strategy`. `.ci/pages` runs it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bestplay, IS_FIREFOX, overflow, PHONE, smallTexts, visit } from "./visit.js";

const KNAPSACK = { game: "poj-3624", input: "4 6  1 4  2 6  3 12  2 7" };
const TABLES = [
  KNAPSACK,
  { game: "lcs", input: "axyb abyxb" },
  { game: "slimes", input: "5  7 6 8 6 1" },
  { game: "flights", input: "4 5  1 2 7  1 3 6  2 4 8  3 4 9  4 1 1" },
  { game: "poj-1163", input: "3  7  3 8  8 1 0" },
  { game: "sushi", input: "3  1 2 3" },
  { game: "pig-alone", flags: ["--set", "target=12"] },
  { game: "pig", flags: ["--set", "target=5"] },
  { game: "stones", input: "2 9  2 3" },
  { game: "deque", input: "4  10 80 90 30" },
  { game: "heaps", input: "2 2 5  3 2 4 7" },
];

const texts = (page, selector) => page.locator(selector).allTextContents();
const marked = (page, mark) => page.locator(`.sheet .${mark}`).evaluateAll((cells) => cells.map((cell) => cell.title));

/** What pointing says of each cell of each slice, as `strategy` would put it. */
function pointedLines(page) {
  return page.locator("#values").evaluate((section) => {
    const lines = new Set();
    const read = ([picker, ...others]) => {
      for (const place of picker?.options ?? []) {
        picker.selectedIndex = place.index;
        picker.dispatchEvent(new Event("change"));
        read(others);
      }
      for (const cell of picker ? [] : section.querySelectorAll("[data-entry]")) {
        cell.click();
        const [position, value] = [...section.querySelector(".sums p").childNodes].map((part) => part.textContent);
        const best = [...section.querySelectorAll(".sums .good")].map((line) => line.textContent.split(": ")[0]);
        lines.add(`${position.replace(/ has $/, "")}: ${value}${best.length > 0 ? ` by ${best.join(" or ")}` : ""}`);
      }
    };
    read([...section.querySelectorAll("select")]);
    return [...lines].sort();
  });
}

for (const example of TABLES) {
  test(`the table of ${example.game} is its strategy`, () =>
    visit(example, {}, async (page) => {
      const strategy = bestplay(["strategy", example.game, "--all", ...(example.flags ?? [])], example.input).trimEnd().split("\n");
      // The page shows a blank label by the name of its move.
      const compared = (lines) => lines.map((line) => (example.game === "lcs" ? line.replace(/ by.*/, "") : line)).sort();
      assert.deepEqual(compared(await pointedLines(page)), compared(strategy));
    }));
}

test("any move can be taken, and the input shows what the play has read", () =>
  visit(KNAPSACK, {}, async (page) => {
    assert.deepEqual(await texts(page, ".choice .sum"), ["0 + 19 = 19", "4 + 19 = 23"]);
    assert.deepEqual(await texts(page, ".choice .merit"), ["loses 4", "best"]);
    assert.deepEqual(await marked(page, "next"), ["weight[1]", "worth[1]"]);
    await page.locator(".choice").first().click();
    await page.reload();
    assert.deepEqual(await texts(page, "#best-moves button"), ["skip !", "skip", "take", "take"]);
    await page.keyboard.press("End");
    assert.match(await page.locator(".status").textContent(), /total 19 so far.*finished/);
    assert.deepEqual(await marked(page, "used"), ["weight[3]", "weight[4]", "worth[3]", "worth[4]"]);
    assert.deepEqual(await marked(page, "now"), ["weight[4]", "worth[4]"]);
  }));

test("pointing at a cell marks those that it comes from", () =>
  visit(KNAPSACK, {}, async (page) => {
    await page.locator(".values td.played").first().hover();
    assert.deepEqual(await texts(page, ".source"), ["19", "12"]);
    assert.deepEqual(await texts(page, ".sums li"), ["skip: 0 + 19 = 19", "take: 6 + 12 = 18"]);
  }));

test("a large table is a heat map, whose samples are the values", () => {
  const word = (step) => Array.from({ length: 400 }, (_, place) => "abc"[(place * place * step + (place >> 2)) % 3]).join("");
  const [s, t] = [word(1), word(2)];
  return visit({ game: "lcs", input: `${s} ${t}` }, {}, async (page) => {
    await page.locator(".map").click({ position: { x: 150, y: 150 } });
    const [, i, j, value] = /i = (\d+), j = (\d+) has (\d+)/.exec(await page.locator(".sums").textContent());
    assert.ok(i > 100 && j > 50);
    assert.equal(bestplay(["solve", "lcs"], `${s.slice(i)} ${t.slice(j)}`).trim().length, Number(value));
    await page.locator("#scrub").fill("480");
    assert.match(await page.locator("#outlook").textContent(), /carries no moves from here/);
  });
});

test("the samples of a large game with chance have the best moves of its strategy", () => {
  const flags = ["--set", "target=200"];
  const strategy = bestplay(["strategy", "pig-alone", "--all", ...flags]);
  return visit({ game: "pig-alone", flags }, {}, async (page) => {
    await page.locator(".map").click({ position: { x: 60, y: 100 } });
    const cells = await page.locator("#values").evaluate((section) =>
      [...section.querySelectorAll("[data-entry]")].map((cell) => {
        cell.click();
        return [section.querySelector(".sums p").firstChild.textContent.replace(/ has $/, ""), cell.querySelector("small").textContent];
      }),
    );
    const best = cells.map(([position]) => new RegExp(`^${position}: .* by (\\w+)`, "m").exec(strategy)?.[1]);
    const reached = cells.filter((_, place) => best[place]).map(([, label]) => label);
    assert.deepEqual(reached, best.filter(Boolean));
    assert.deepEqual([...new Set(reached)].sort(), ["hold", "roll"]);
  });
});

test("a roll lists its outcomes, and any can be taken", () =>
  visit(TABLES[5], {}, async (page) => {
    assert.deepEqual(await texts(page, ".outcome b"), ["1/3", "1/3", "1/3"]);
    await page.locator(".outcome").first().click();
    assert.match(await page.locator(".status").textContent(), /roll: 1 .* ones = 0, twos = 1, threes = 1/);
  }));

test("two players get the best reply, and a move in any part", () =>
  visit(TABLES[10], {}, async (page) => {
    assert.deepEqual(await texts(page, ".choice:has(.good) .label"), ["take 2@1", "take 2@2", "take 5@3"]);
    await page.keyboard.press("End");
    assert.match(await page.locator(".status").textContent(), /First wins$/);
  }));

test("the tree of parts follows the play", () =>
  visit(TABLES[2], {}, async (page) => {
    await page.locator(".choice").first().click();
    assert.deepEqual((await texts(page, ".part b")).slice(0, 2), ["63, but 1..1+2..5 loses 7", "0"]);
    assert.match(await page.locator(".part.present").textContent(), /^l = 2, r = 5/);
  }));

test("each value of `for each` has its own play", () =>
  visit({ game: "shortest-routes", input: "3 4  1 2 6  1 3 2  3 2 3  1 3 4" }, {}, async (page) => {
    for (const [index, distance] of [0, 5, 2].entries()) {
      await page.locator("#each").selectOption({ index });
      await page.locator("#each").blur();
      await page.keyboard.press("End");
      assert.match(await page.locator(".status").textContent(), new RegExp(`distance ${distance} so far`));
    }
  }));

// Yahtzee takes many seconds to solve.
for (const game of bestplay(["games"]).match(/^\S+/gm).filter((name) => name !== "yahtzee")) {
  test(`the page of ${game} fits a phone, in legible text`, { skip: IS_FIREFOX }, () =>
    visit({ game, input: game === "fifteen" ? "1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15" : bestplay(["gen", game, "--size", "5", "--seed", "1"]), mayHaveNoPlay: true }, PHONE, async (page) => {
      await page.keyboard.press("ArrowRight");
      assert.equal(await overflow(page), 0);
      assert.deepEqual(await smallTexts(page), []);
    }));
}
