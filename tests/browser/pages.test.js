// Drives the pages of `bestplay explain --html`. `.ci/pages` runs it.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { bestplay, IS_FIREFOX, isInView, overflow, PHONE, smallTargets, visit } from "./visit.js";

/** Each has several best plays, of `moves` moves in the one that is shown first. */
const CASES = [
  { game: "checker", input: "7  0 -3 2 6 0 -2 1", moves: 2, best: "6 steps" },
  { game: "hide-and-seek", input: "5 17", moves: 4, best: "4 seconds" },
  { game: "raiden", input: "3 2  010 222 212 222 111", moves: 4, best: "2 coins" },
  { game: "sokoban", input: "######\n#@   #\n#  $.#\n######\n", moves: 3, best: "cost 3" },
  { game: "rush-hour", input: "...... ...BC. AA.BC. ...... ...... ......", moves: 3, best: "3 moves" },
  { game: "flights", input: "4 4  1 2 7  1 3 6  2 4 8  3 4 9", moves: 2, best: "price 15" },
];

const FOUR_BOXES = { game: "sokoban", input: "#######\n#.   .#\n# $ $ #\n#  @  #\n# $ $ #\n#.   .#\n#######\n" };

/** What a reader sees of a play. */
function seen(page, stage = "#best") {
  return page.locator(stage).evaluate((figure) => ({
    step: document.querySelector("#scrub").valueAsNumber,
    status: figure.querySelector(".status").textContent,
    score: /\u00b7 (.*?) so far/.exec(figure.querySelector(".status").textContent)?.[1],
    picture: [...figure.querySelectorAll(".trail, .marker, .cells")]
      .filter((part) => getComputedStyle(part).display !== "none")
      .map((part) => part.innerHTML)
      .join(""),
    moves: [...document.querySelectorAll(`#${figure.id}-moves button`)].map((button) => button.textContent),
  }));
}

/** Scrolls the graph to a part, as a reader would, and clicks it. The driver's own click scrolls SVG out of view in Firefox. */
async function pick(part) {
  await part.evaluate((group) => {
    const graph = group.closest("#graph");
    graph.scrollIntoView({ block: "nearest" });
    const [inner, outer] = [group, graph].map((element) => element.getBoundingClientRect());
    graph.scrollBy(inner.left - outer.left - 20, inner.top - outer.top - 20);
  });
  const { x, y, width, height } = await part.locator(".reach").first().boundingBox();
  await part.page().mouse.click(x + width / 2, y + height / 2);
}

for (const example of CASES) {
  describe(example.game, () => {
    test("steps, scrubs and plays", () =>
      visit(example, {}, async (page) => {
        await page.clock.install();
        await page.keyboard.press("Home");
        const start = await seen(page);
        assert.match(start.status, /^Start \u00b7 (cost |price )?0 /);

        await page.getByRole("button", { name: "Next move" }).click();
        const first = await seen(page);
        assert.equal(first.step, 1);
        assert.notEqual(first.picture, start.picture);
        assert.notEqual(first.score, start.score);
        await page.getByRole("button", { name: "Previous move" }).click();
        assert.deepEqual(await seen(page), start);

        await page.keyboard.press("ArrowRight");
        assert.deepEqual(await seen(page), first);
        await page.keyboard.press("ArrowLeft");
        await page.keyboard.press("ArrowLeft");
        assert.deepEqual(await seen(page), start);
        await page.keyboard.press("End");
        const end = await seen(page);
        assert.equal(end.step, example.moves);
        assert.equal(end.score, example.best);

        await page.locator("#scrub").click({ position: { x: 2, y: 8 } });
        assert.deepEqual(await seen(page), start);
        await page.keyboard.press("ArrowRight");
        assert.deepEqual(await seen(page), first);
        await page.locator("#best-moves button").last().click();
        assert.deepEqual(await seen(page), end);

        await page.locator("#run").click();
        await page.clock.runFor(10_000);
        assert.deepEqual(await seen(page), end);
        assert.equal(await page.locator("#run").textContent(), "Play");
      }));

    test("a node shows its position, and a branch switches the play", () =>
      visit(example, {}, async (page) => {
        await page.keyboard.press("End");
        const end = await seen(page);
        await pick(page.locator('.node[data-node="1"]'));
        const atNode = await seen(page);
        assert.equal(atNode.step, 1);
        assert.notEqual(atNode.picture, end.picture);
        assert.equal(await page.locator(".node.current").getAttribute("data-node"), "1");

        const edge = await page.locator(".branch:not(.chosen)").first().getAttribute("data-edge");
        await pick(page.locator(`.branch[data-edge="${edge}"]`));
        assert.equal(await page.locator(`.branch.chosen[data-edge="${edge}"]`).count(), 1);
        await page.keyboard.press("End");
        const other = await seen(page);
        assert.notDeepEqual(other.moves, end.moves);
        assert.equal(other.score, end.score);

        await page.locator('.node[data-node="0"]').press("Enter");
        assert.equal((await seen(page)).step, 0);
      }));

    // Firefox's protocol cannot turn script off.
    test("shows its first picture with script off", { skip: IS_FIREFOX }, () =>
      visit(example, { javaScriptEnabled: false }, async (page) => {
        assert.ok(await page.locator("#best svg").isVisible());
        assert.notEqual(await page.locator("#best svg :is(text, use):visible").count(), 0);
        assert.ok(await page.locator("#controls").isHidden());
      }));

    test("fits a phone, where a picked position is in view", () =>
      visit(example, PHONE, async (page) => {
        assert.equal(await overflow(page), 0);
        assert.deepEqual(await smallTargets(page), []);
        await pick(page.locator(".node").last());
        assert.ok(await isInView(page.locator(".node.current .reach")));
        assert.ok(await isInView(page.locator("#best :is(.marker.shown, .changed)")));
      }));
  });
}

test("the space bar plays and pauses", () =>
  visit(CASES[1], {}, async (page) => {
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    await page.keyboard.press("Space");
    await page.clock.runFor(700);
    assert.equal(await page.locator("#run").textContent(), "Pause");
    await page.keyboard.press("Space");
    await page.clock.runFor(10_000);
    assert.equal((await seen(page)).step, 1);
  }));

test("an own play steps beside the best one, with its mistake marked", () =>
  visit({ ...CASES[0], flags: ["--moves", "1 2 1"] }, PHONE, async (page) => {
    assert.match((await seen(page, "#own")).status, /first mistake/);
    await page.keyboard.press("End");
    assert.equal((await seen(page, "#own")).score, "15 steps");
    await page.getByRole("button", { name: "Move 1: 1, the first mistake" }).click();
    assert.match((await seen(page, "#own")).status, /first mistake.*2 steps/);
    assert.equal((await seen(page)).score, "4 steps");
    assert.equal(await overflow(page), 0);
  }));

test("a hundred-digit target fits a phone and says what is left out", () =>
  visit({ game: "hide-and-seek", input: `1 ${10n ** 99n}` }, PHONE, async (page) => {
    assert.ok(await page.locator(".player").getByText(/Only moves 1 to \d+ of/).isVisible());
    await page.keyboard.press("End");
    const [ring, frame] = await Promise.all([".marker.shown", ".scroll"].map((part) => page.locator(`#best ${part}`).boundingBox()));
    assert.ok(ring.y >= frame.y && ring.y + ring.height <= frame.y + frame.height, "the last point is in view");
    assert.equal(await overflow(page), 0);
  }));

test("every node and every branch gives a whole best play", () =>
  visit(FOUR_BOXES, {}, async (page) => {
    const best = new Set(bestplay(["plays", "sokoban"], FOUR_BOXES.input).trim().split("\n"));
    const shown = await page.locator(".node, .branch").evaluateAll((parts) =>
      parts.map((part) => {
        part.dispatchEvent(new MouseEvent("click"));
        const isChosen = part.matches(".current, .chosen");
        return isChosen && [...document.querySelectorAll("#best-moves button")].map((button) => button.textContent).join(" ");
      }),
    );
    assert.ok(new Set(shown).size > 10);
    assert.deepEqual(shown.filter((play) => !best.has(play)), []);
    await page.keyboard.press("End");
    assert.match((await seen(page)).status, /solved$/);
  }));

test("no label covers another", () =>
  visit({ game: "hanoi", input: "4 5" }, {}, async (page) => {
    const covered = await page.locator(".branch text").evaluateAll((labels) =>
      labels.filter((label) => {
        label.scrollIntoView({ block: "center", inline: "center" });
        const { x, y, width, height } = label.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2).closest(".branch") !== label.closest(".branch");
      }).length,
    );
    assert.equal(covered, 0);
  }));

test("the keyboard has few stops, arrows move within the graph, and the address holds the step", () =>
  visit(FOUR_BOXES, {}, async (page) => {
    assert.ok((await page.locator('[tabindex="0"], button:not([tabindex]), input').count()) < 16);
    await page.locator(".node.current").focus();
    for (const key of ["ArrowDown", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    const first = await seen(page);
    assert.equal(first.step, 3);
    await page.keyboard.press("ArrowRight");
    const other = await seen(page);
    assert.equal(other.step, 3);
    assert.notEqual(other.picture, first.picture);
    assert.equal(await page.locator(".node.current:focus").count(), 1);
    await page.reload();
    assert.deepEqual(await seen(page), other);
    await page.evaluate(() => new Promise((done) => {
      addEventListener("hashchange", done);
      history.back();
    }));
    assert.deepEqual(await seen(page), first);
  }));

test("a thousand moves reach the last peg, which is in view", () =>
  visit({ game: "hanoi", input: "3 10" }, PHONE, async (page) => {
    await page.keyboard.press("End");
    assert.match((await seen(page)).status, /^Move 1023: .*solved$/);
    assert.ok(await isInView(page.locator("#best svg")));
  }));

test("each of Raiden's best flights is in view", () =>
  visit({ game: "raiden", input: `61 0\n${`${"0".repeat(61)}\n`.repeat(20)}1${"0".repeat(59)}1\n`, flags: ["--set", "start=0"] }, PHONE, async (page) => {
    for (const edge of await page.locator(".branch").evaluateAll((all) => all.filter((_, at) => at % 16 === 0).map((it) => it.dataset.edge))) {
      await page.locator(`.branch[data-edge="${edge}"]`).dispatchEvent("click");
      assert.ok(await isInView(page.locator("#best .marker.shown")), edge);
    }
  }));

test("a late first mistake is shown at once", () =>
  visit({ game: "labyrinth", input: `1 400 A${".".repeat(398)}B`, flags: ["--moves", `${"R".repeat(300)}LR`] }, {}, async (page) => {
    assert.match((await seen(page, "#own")).status, /^Move 301: L \(the first mistake\)/);
    assert.ok(await isInView(page.locator("#own .changed")));
  }));

test("the slider pauses, and past the graph's end its last node is marked", () =>
  visit({ game: "hanoi", input: "3 9" }, {}, async (page) => {
    await page.locator("#run").click();
    await page.locator("#scrub").fill("400");
    assert.equal(await page.locator("#run").textContent(), "Play");
    assert.equal(await page.locator(".node.current.passed").getAttribute("data-node"), "300");
  }));

test("a walk is one branch, and keeps in step with an own play", () =>
  visit({ game: "hide-and-seek", input: "200 3", flags: ["--moves", "-1 -1 +1"] }, {}, async (page) => {
    assert.equal(await page.locator(".branch:not(.chosen)").count(), 0);
    assert.match((await seen(page)).status, /^Move 3: -1 \u00b7 3 seconds/);
  }));

test("a phone on its side has the board, the verdict and the buttons in view", () =>
  visit({ ...CASES[2], flags: ["--moves", "1"] }, { viewport: { width: 844, height: 340 } }, async (page) => {
    for (const part of ["#best .scroll", ".remarks", "#controls"]) {
      const { y, height } = await page.locator(part).boundingBox();
      assert.ok(y >= 0 && y + height <= 340, part);
    }
  }));
