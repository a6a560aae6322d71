// Plays the pages of `bestplay play --html`. `.ci/pages` runs it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { overflow, PHONE, smallTargets, visit } from "./visit.js";

const PACK = { command: "play", game: "sokoban", input: "#######\n#@ $ .#\n#######\n\n; Trap\n######\n#.$@ #\n#  $.#\n#    #\n######\n" };
const JAM = { command: "play", game: "rush-hour", input: "...... ...B.. AA.B.. ...... ...... ......" };

const text = (page, id) => page.locator(`#${id}`).textContent();

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Drags between two cells of a board of 8 by 8, each a row and a column. */
async function drag(page, ...cells) {
  const { x, y, width, height } = await page.locator("#stage svg").boundingBox();
  const [from, to] = cells.map(([row, column]) => [x + ((column + 0.5) * width) / 8, y + ((row + 0.5) * height) / 8]);
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await page.mouse.up();
}

test("keys play a pack, with undo, restart and hints", () =>
  visit(PACK, {}, async (page) => {
    const start = await page.locator(".cells").innerHTML();
    await press(page, "ArrowUp", "ArrowRight", "ArrowLeft", "u");
    assert.equal(await text(page, "score"), "move 1 \u00b7 cost 1 (best 3)");
    assert.notEqual(await page.locator(".cells").innerHTML(), start);
    await press(page, "r", "h");
    assert.equal(await page.locator(".cells").innerHTML(), start);
    assert.equal(await text(page, "message"), "Hint: right");
    await press(page, "ArrowRight", "ArrowRight", "ArrowRight");
    assert.equal(await text(page, "message"), "Solved, and no play is better.");

    await page.locator("#next").click();
    await page.reload();
    assert.equal(await page.locator("#level").inputValue(), "Level 2: Trap");
    await press(page, "ArrowDown", "ArrowLeft", "w");
    assert.equal(await text(page, "message"), "The game can no longer be won. Undo 2 moves.");
  }));

test("a finger plays by swipes and buttons", () =>
  visit(PACK, PHONE, async (page) => {
    assert.equal(await overflow(page), 0);
    assert.deepEqual(await smallTargets(page), []);
    await drag(page, [4, 1], [4, 5]);
    for (const name of ["Left", "Right", "Right", "Right"]) await page.getByRole("button", { name }).click();
    assert.equal(await text(page, "message"), "Solved. A better play exists.");
  }));

test("other moves are typed, chosen or dragged", () =>
  visit(JAM, PHONE, async (page) => {
    assert.deepEqual(await smallTargets(page), []);
    await page.keyboard.type("b+");
    assert.deepEqual(await page.locator("#choices button").allTextContents(), ["B+1", "B+2", "B+3"]);
    await press(page, "2", "Enter");
    await drag(page, [3, 1], [3, 6]);
    assert.equal(await text(page, "message"), "Solved, and no play is better.");
    await page.locator("#restart").click();
    for (const _ of [1, 2]) {
      await page.locator("#hint").click();
      await page.locator(".hinted").click();
    }
    assert.equal(await text(page, "score"), "moves 2 (best 2)");
    assert.match(await text(page, "message"), /^Solved/);
  }));
