// Plays the pages of `bestplay play --html`. `.ci/pages` runs it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bestplay, IS_FIREFOX, isInView, overflow, PHONE, saved, smallTargets, smallTexts, visit } from "./visit.js";

const level = (game, input, flags = []) => ({ command: "play", game, input, flags });
const PACK = level("sokoban", "#######\n#@ $ .#\n#######\n\n; Trap\n######\n#.$@ #\n#  $.#\n#    #\n######\n");
const JAM = level("rush-hour", "...... ...B.. AA.B.. ...... ...... ......");

const text = (page, id) => page.locator(`#${id}`).textContent();
const says = (page, words) => page.locator("#message", { hasText: words }).waitFor();

/** A level opens once its module is compiled. */
function play(example, options, check) {
  return visit(example, options, async (page) => {
    await page.locator("#score:not(:empty)").waitFor();
    await check(page);
  });
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The middle of a cell, which is a row and a column with any fractions. */
function spot(page, [row, column]) {
  return page.locator("#stage svg").evaluate((picture, [down, right]) => {
    const { x, y, width } = picture.getBoundingClientRect();
    const [zoom, wide] = [width / picture.viewBox.baseVal.width, picture.matches(".slim") ? 11.2 : 28];
    return [x + zoom * (2 + wide * (right + 0.5)), y + zoom * (2 + 28 * (down + 0.5))];
  }, [row, column]);
}

async function tap(page, ...cells) {
  for (const cell of cells) await page.mouse.click(...(await spot(page, cell)));
}

async function drag(page, from, to, button = "left") {
  await page.mouse.move(...(await spot(page, from)));
  await page.mouse.down({ button });
  await page.mouse.move(...(await spot(page, to)), { steps: 2 });
  await page.mouse.up({ button });
}

/** Makes the hinted move until the game is over, and returns their labels. */
async function followHints(page) {
  const labels = [];
  while (!/^(Solved|Over|Finished)/.test(await text(page, "message"))) {
    await page.locator("#hint").dispatchEvent("click");
    labels.push(await page.locator(".hinted").textContent());
    await page.locator(".hinted").dispatchEvent("click");
  }
  return labels;
}

test("keys play a pack, with undo, restart and hints, and progress is kept", () =>
  play(PACK, {}, async (page) => {
    const start = await page.locator(".cells").innerHTML();
    await press(page, "ArrowUp", "ArrowRight", "ArrowLeft", "u");
    assert.equal(await text(page, "score"), "move 1 \u00b7 cost 1 (best 3)");
    assert.notEqual(await page.locator(".cells").innerHTML(), start);
    await press(page, "r", "h");
    await says(page, "Hint: right");
    assert.equal(await page.locator(".cells").innerHTML(), start);
    const undo = await page.locator("#undo").boundingBox();
    await press(page, "ArrowRight", "ArrowRight", "ArrowRight");
    assert.equal(await text(page, "message"), "Solved, and no play is better.");
    assert.deepEqual(await page.locator("#undo").boundingBox(), undo);

    await page.locator("#next").click();
    await page.locator("#score", { hasText: "move 0" }).waitFor();
    await page.locator("#level").focus();
    await press(page, "ArrowDown", "ArrowLeft");
    await page.reload();
    await page.locator("#score", { hasText: "move 2" }).waitFor();
    assert.deepEqual(await page.locator("#level option").allTextContents(), ["Level 1 \u2605", "Level 2: Trap"]);
    await page.locator("#winnable").click();
    await says(page, "The game can no longer be won. Undo 2 moves.");
    await page.locator("#restart").click();
    await followHints(page);
    await says(page, "You have finished all 2 levels.");
  }));

test("a finger plays by swipes, taps and buttons", () =>
  play(PACK, PHONE, async (page) => {
    assert.equal(await overflow(page), 0);
    assert.deepEqual(await smallTargets(page), []);
    await drag(page, [0, 1], [0, 5]);
    await tap(page, [1, 1]);
    for (const name of ["Right", "Right", "Right"]) await page.getByRole("button", { name }).click();
    assert.equal(await text(page, "message"), "Solved, with cost 5; the best is 3.");
  }));

test("other moves are typed, chosen or dragged", () =>
  play(JAM, PHONE, async (page) => {
    await page.keyboard.type("zz");
    await press(page, "Enter");
    await says(page, "is no legal move");
    await page.locator("#filter").fill("b+");
    assert.deepEqual(await page.locator("#legal button").allTextContents(), ["B+1", "B+2", "B+3"]);
    await press(page, "2", "Enter");
    await drag(page, [3, 2.3], [3, 2.7]);
    await drag(page, [3, 1], [3, 6], "right");
    assert.equal(await text(page, "score"), "moves 1 (best 2)");
    await page.mouse.move(...(await spot(page, [3, 1])));
    await page.mouse.down();
    await page.mouse.move(...(await spot(page, [2, 4.8])));
    const [x, y] = (await page.locator('[data-cell="3,1"]').getAttribute("transform")).match(/[\d.]+/g).map(Number);
    assert.ok(Math.abs(x - (2 + 28 * 4.8)) < 2 && y === 2 + 28 * 3, "the car follows the pointer along its row");
    await page.mouse.up();
    assert.equal(await text(page, "message"), "Solved, and no play is better.");
  }));

/** Each gesture is some taps or a drag, and must lead to the picture that the typed move does. */
const GESTURES = [
  [level("hanoi", "3 3"), "1>3", { drag: [[1, 3], [0, 19]] }, { taps: [[3, 3], [1, 19]] }],
  [level("water-sort", "2  1 2 1 2  2 1 2 1"), "2>4", { drag: [[0, 2], [0, 6]] }, { taps: [[3, 2], [1, 6]] }],
  [level("peg-triangle", "1 1"), "31>11", { drag: [[2, 2], [0, 4]] }, { taps: [[2, 2], [0, 4]] }],
  [level("pancakes", "4  2 4 1 3"), "3", { drag: [[2, 3], [0, 3]] }],
  [level("eight-puzzle", "1 2 3  4 0 5  7 8 6"), "ArrowLeft", { drag: [[1, 0], [1, 1]] }, { taps: [[0, 0], [1, 0]] }],
];

for (const [example, label, ...gestures] of GESTURES) {
  test(`a piece of ${example.game} is moved by hand`, () =>
    play(example, PHONE, async (page) => {
      if (!label.startsWith("Arrow")) await page.locator("#filter").fill(label);
      await press(page, label.startsWith("Arrow") ? label : "Enter");
      const typed = await page.locator(".cells").innerHTML();
      for (const gesture of gestures) {
        await page.locator("#restart").dispatchEvent("click");
        await (gesture.drag ? drag(page, ...gesture.drag) : tap(page, ...gesture.taps));
        assert.match(await text(page, "score"), /^moves 1 /, JSON.stringify(gesture));
        assert.equal(await page.locator(".cells").innerHTML(), typed);
      }
      assert.deepEqual(await smallTexts(page), []);
    }));
}

/** After any first move the page must search by itself, and the engine says what it should find. */
const SEARCHED = ["flights", "gentle-trail", "poj-3624", "poj-1724", "lcs", "errands", "investigation", "airplane-crash", "labyrinth", "time-windows", "poj-3414", "checker"];

for (const game of SEARCHED) {
  test(`the hints for ${game} are as good as the engine's`, { skip: IS_FIREFOX && game !== "gentle-trail" }, async () => {
    const input = bestplay(["gen", game, "--size", "5", "--seed", "2"]);
    await play({ ...level(game, input, ["--case", "1"]) }, {}, async (page) => {
      const found = await page.evaluate(async () => {
        const [{ compiled, atlas, scoring }] = JSON.parse(document.querySelector("#data").textContent).levels;
        const { Compiled, Listed } = window.bestplay;
        const rules = compiled ? await Compiled.load({ ...compiled, play: null }, scoring) : new Listed(atlas);
        const turns = new Map([[rules.text(rules.first()), rules.first()]]);
        const lines = [];
        for (const [words, turn] of turns) {
          if (turn.isOver || lines.length === 150) continue;
          rules.known?.clear();
          const { verdict, isProved, totals } = await rules.advise(turn, true, () => true);
          const left = totals?.map((total, score) => String(score === 0 && scoring.hasBottleneck ? total : total - turn.totals[score]));
          lines.push({ words, level: scoring.hasBottleneck ? String(turn.totals[0]) : null, verdict, isProved, left });
          for (const { outcomes } of rules.picks(turn)) if (!turns.has(rules.text(outcomes[0].turn))) turns.set(rules.text(outcomes[0].turn), outcomes[0].turn);
        }
        return lines;
      });
      const strategy = bestplay(["strategy", game, "--all", "--case", "1"], input).split("\n");
      for (const { words, level, verdict, isProved, left } of found) {
        const line = strategy.find((each) => (level === null ? each.startsWith(`${words}: `) : each.startsWith(`${words}, `) && each.includes(` = ${level}: `)));
        const value = line.split(": ")[1].split(" by ")[0];
        assert.ok(isProved, line);
        assert.deepEqual(verdict === "lost" ? "no play" : left, value === "no play" ? value : value.match(/-?\d+/g), line);
      }
    });
  });
}

test("a large level says when it cannot tell, and has the hints of its best play", () =>
  play(level("fifteen", "5 1 7 3  9 2 11 4  13 6 15 8  0 10 14 12"), {}, async (page) => {
    const best = Number(/best (\d+)/.exec(await text(page, "score"))[1]);
    assert.equal((await followHints(page)).length, best);
    await page.locator("#restart").click();
    const rounds = ["Up", "Up", "Up", "Right", "Right", "Right", "Down", "Down", "Down", "Left", "Left", "Left"].map((way) => `Arrow${way}`);
    await press(page, ...rounds, ...rounds, ...rounds, "h");
    await says(page, "The page cannot tell");
  }));

test("the opponent plays perfectly, on either side", () =>
  play(level("tic-tac-toe", ""), PHONE, async (page) => {
    await tap(page, [0, 1]);
    await says(page, "O played");
    await page.locator("#undo").click();
    assert.equal(await text(page, "score"), "move 0");
    await page.locator("#side").selectOption({ index: 1 });
    while (!/wins|draw/.test(await text(page, "message"))) await page.locator("#legal button, #message:text-matches('wins|draw')").last().click();
    await says(page, "X wins.");
  }));

test("the die is rolled, and a hint is the best move", () =>
  play(level("pig-alone", "", ["--set", "target=30"]), {}, async (page) => {
    await page.evaluate(() => Object.assign(Math, { random: () => 0.99 }));
    await page.locator("#legal button").click();
    assert.equal(await text(page, "text"), "banked = 0, stake = 6");
    await page.locator("#hint").click();
    await says(page, "Hint: roll");
  }));

test("a tall sky scrolls, has its trail, and a crash is no success", () =>
  play(level("raiden", `3 0\n${"001\n".repeat(24)}201\n`), PHONE, async (page) => {
    for (let row = 0; row < 24; row += 1) await page.locator("#legal button").first().dispatchEvent("click");
    assert.equal(await page.locator(".trail.shown").count(), 24);
    assert.ok(await isInView(page.locator(".marker")));
    await page.locator("#winnable").click();
    await says(page, "You can still end with 0 coins at best; the best is 25.");
    await page.locator(".target").first().dispatchEvent("click");
    assert.equal(await page.locator("#message:not(.over)").textContent(), "Over, with 0 coins; the best is 25.");
  }));

test("a page states its goal, and says if no play wins", async () => {
  await play(level("hide-and-seek", "5 17"), {}, async (page) => {
    assert.match(await page.locator("main").innerText(), /k = 17.*ends when x == k/s);
  });
  await play(level("sokoban", "#####\n#$@.#\n#####\n"), {}, (page) => says(page, "No play wins this level."));
});

test("a tap switches the cells around it, whether or not a dark one is ground", async () => {
  const rules = `input given[1..3][1..3]: bool
    state lit[1..3][1..3]: bool = given
    move press(r: 1..3, c: 1..3) { for i in 1..3, j in 1..3 { if abs(i - r) + abs(j - c) <= 1 { lit[i][j] = not lit[i][j] } } }
    goal all(i in 1..3, j in 1..3: not lit[i][j])
    minimize moves
    look 'o' yellow disc
    look 'x' grey disc`;
  for (const dark of "x.") {
    const game = saved("lights.game", `${rules}\ndraw(i: 1..3, j: 1..3) = if lit[i][j] { 'o' } else { '${dark}' }\n`);
    await play(level(game, "1 1 0  1 1 0  1 1 1"), {}, async (page) => {
      await tap(page, [0, 0], [2, 1]);
      assert.equal(await text(page, "message"), "Solved, and no play is better.");
    });
  }
});

test("on a phone on its side, the vertex that one stands at stays in view", () => {
  const roads = [1, 2, 3, 4, 5, 6].flatMap((from) => [`${from} ${from + 1} 100`, `${from + 1} ${from} 200`]);
  return play(level("flights", `7 13 ${roads.join(" ")} 1 7 900`), { viewport: { width: 844, height: 340 } }, async (page) => {
    for (const city of ["2", "3", "4", "5", "6", "7"]) {
      await page.locator("#legal").getByRole("button", { name: city, exact: true }).click();
      assert.ok(await isInView(page.locator(`[data-vertex="${city}"].now`)), `${city} is out of view`);
    }
  });
});

test("the aim of a game with chance says what its value is", async () => {
  await play(level("sugoroku", "6 6 4"), {}, async (page) => assert.match(await text(page, "goal"), /the probability is 0\.517747\.$/));
  await play(level("pig", "", ["--set", "target=10"]), {}, async (page) => assert.match(await text(page, "goal"), /First wins with probability 0\.709424\.$/));
});
