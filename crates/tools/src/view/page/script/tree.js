import { all, element, reveal } from "./dom.js";

/** A tree of more parts is shown only around the present one, from so many levels above it and so many deep. */
const WHOLE_TREE = 40;
const LEVELS_ABOVE = 1;
const LEVELS = 4;
const MOST_CHILDREN = 24;

/**
 * A part, with the number of the move that is made in it.
 * @typedef {{ entry: number, parent: Limb | null, children: Limb[], move: number }} Limb
 */

/**
 * Shows the parts of a play as boxes, each over those that its move leaves.
 * @param {HTMLElement} section
 * @param {import("./atlas.js").Atlas} atlas
 * @param {import("./atlas.js").Hop[]} play
 * @param {number} step
 * @param {(step: number) => void} go
 */
export function showTree(section, atlas, play, step, go) {
  /** @type {(entries: number[], parent: Limb | null) => Limb[]} */
  const limbsOf = (entries, parent) => entries.map((entry) => ({ entry, parent, children: [], move: -1 }));
  const isKept = (/** @type {Limb} */ limb) => atlas.isKept(limb.entry);
  const roots = limbsOf(atlas.data.start, null);
  const open = roots.filter(isKept);
  let [size, present] = [roots.length, roots[0]];
  for (const [move, { offer, outcome }] of play.entries()) {
    if (!offer) break;
    const limb = open[offer.part];
    Object.assign(limb, { move, children: limbsOf(offer.outcomes[outcome].parts, limb) });
    open.splice(offer.part, 1, ...limb.children.filter(isKept));
    size += limb.children.length;
    if (move <= step) present = limb;
  }

  const isWhole = size <= WHOLE_TREE;
  let top = present;
  for (let level = 0; level < LEVELS_ABOVE; level += 1) top = top?.parent ?? top;
  /** @type {(limbs: Limb[], levels: number) => HTMLElement} */
  const row = (limbs, levels) => {
    const first = Math.max(0, limbs.indexOf(present) - MOST_CHILDREN / 2);
    const shown = levels === 0 ? [] : isWhole ? limbs : limbs.slice(first, first + MOST_CHILDREN);
    return element("div", shown.length < limbs.length ? "limbs cut" : "limbs", ...shown.map((limb) => box(limb, levels)));
  };
  /** @type {(limb: Limb, levels: number) => HTMLElement} */
  const box = (limb, levels) => {
    const { entry, move, children } = limb;
    const made = play[move]?.offer;
    const by = !made ? "" : atlas.scoring.players ? `; ${made.label} is played` : made.isBest ? ` by ${made.label}` : `, but ${made.label} ${made.loss ?? "is played"}`;
    const value = (atlas.value(entry)?.[1] ?? "?") + by;
    const state = move < 0 ? "" : move < step ? "made" : move === step ? "present" : "ahead";
    const button = element("button", `part ${state}`, element("span", "", atlas.text(entry)), element("b", "", value));
    Object.assign(button, { disabled: move < 0, tabIndex: -1 });
    button.addEventListener("click", () => go(move));
    return element("div", "limb", button, move < 0 && atlas.isOpen(entry) ? element("div", "limbs cut") : row(children, levels - 1));
  };
  const tree = row(isWhole || !top?.parent ? roots : [top], isWhole ? WHOLE_TREE : LEVELS);
  all(".scroll", section)[0].replaceChildren(tree);
  const cut = isWhole ? (tree.querySelector(".cut") ? " Dots stand for parts that the page leaves out." : "") : " Only those around the present one are shown.";
  all(".note", section)[0].textContent = `Each part has its value, and the move that is made in it.${cut}`;
  section.hidden = false;
  reveal(tree.querySelector(".present"));
}
