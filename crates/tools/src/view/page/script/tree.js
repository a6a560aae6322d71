import { all, element, reveal } from "./dom.js";

/** The parts that are shown, and how deep. */
const MOST_PARTS = 400;
const DEEPEST = 40;

/**
 * Shows the parts of a play as boxes, each over those that its move leaves.
 * @param {HTMLElement} section
 * @param {import("./atlas.js").Atlas} atlas
 * @param {import("./atlas.js").Hop[]} play
 * @param {number} step
 * @param {(step: number) => void} go
 */
export function showTree(section, atlas, play, step, go) {
  let parts = 0;
  /**
   * Adds some parts below one, and returns those that are still to be played.
   * @param {HTMLElement | null} below Null where the tree is cut.
   * @param {number[]} entries
   * @param {number} depth
   */
  const grow = (below, entries, depth) => {
    const limbs = entries.map((entry) => {
      parts += 1;
      const box = element("button", "part", element("span", "", atlas.text(entry)), element("b", "", atlas.value(entry)?.[1] ?? "?"));
      Object.assign(box, { disabled: true, tabIndex: -1 });
      const children = element("div", "limbs");
      const isShown = below !== null && parts <= MOST_PARTS && depth < DEEPEST;
      if (isShown) below.append(element("div", "limb", box, children));
      else below?.classList.add("cut");
      return { entry, box, depth, children: isShown ? children : null };
    });
    return limbs.filter(({ entry }) => atlas.isOpen(entry));
  };
  const root = element("div", "limbs");
  const open = grow(root, atlas.data.start, 0);
  for (const [index, { offer, outcome, label }] of play.entries()) {
    if (!offer) break;
    const { box, children, depth } = open[offer.part];
    box.lastElementChild?.append(` by ${label}`);
    box.classList.add(index < step ? "made" : index === step ? "present" : "ahead");
    box.disabled = false;
    box.addEventListener("click", () => go(index));
    open.splice(offer.part, 1, ...grow(children, offer.outcomes[outcome].parts, depth + 1));
  }
  for (const { children } of open) children?.classList.add("cut");
  const isCut = root.matches(".cut") || root.querySelector(".cut");
  all(".scroll", section)[0].replaceChildren(root);
  all(".note", section)[0].textContent = `Each part has its value, and the move that is made in it.${isCut ? " Dots stand for parts that the page leaves out." : ""}`;
  section.hidden = false;
  reveal(root.querySelector(".present"));
}
