import { element, shape } from "./dom.js";

/** The most cells that the map has along a side. */
const HEAT_CELLS = 400;

/**
 * How many of some rising places lie before this one.
 * @param {number[]} places
 * @param {number} place
 */
export function rank(places, place) {
  let [low, high] = [0, places.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (places[middle] < place) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** All of a large table as colours, with the play and the window of numbers drawn on it. A cell is its places on the two axes. */
export class Heat {
  /** @param {(cell: number[]) => void} pick */
  constructor(pick) {
    this.canvas = element("canvas");
    this.overlay = shape("svg", { preserveAspectRatio: "none", "aria-hidden": "true" });
    this.ends = ["", "right", "", "bottom"].map((classes) => element("span", classes));
    const map = element("div", "map", this.canvas, this.overlay);
    this.view = element("div", "heat", element("div", "across", ...this.ends.slice(0, 2)), element("div", "down", ...this.ends.slice(2)), map);
    /** @type {number[][]} */
    this.sides = [[], []];
    map.addEventListener("click", ({ clientX, clientY }) => {
      const { top, left, width, height } = map.getBoundingClientRect();
      const shares = [(clientY - top) / height, (clientX - left) / width];
      pick(this.sides.map((places, side) => places[Math.max(0, Math.min(Math.floor(shares[side] * places.length), places.length - 1))]));
    });
  }

  /**
   * @param {number[][]} sides The places that it has on each axis.
   * @param {(import("./atlas.js").Axis | undefined)[]} axes
   * @param {(cell: number[]) => string} colour
   */
  paint(sides, axes, colour) {
    this.sides = sides.map((places) => places.filter((_, place) => place % Math.ceil(places.length / HEAT_CELLS) === 0));
    const [rows, columns] = this.sides;
    Object.assign(this.canvas, { width: columns.length, height: rows.length });
    this.overlay.setAttribute("viewBox", `0 0 ${columns.length} ${rows.length}`);
    this.view.classList.toggle("thin", rows.length === 1);
    const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    for (const [y, row] of rows.entries()) {
      for (const [x, column] of columns.entries()) {
        context.fillStyle = colour([row, column]) || "transparent";
        context.fillRect(x, y, 1, 1);
      }
    }
    const texts = [1, 0].flatMap((side) => {
      const [axis, places] = [axes[side], sides[side]];
      return axis ? [`${axis.name} = ${axis.values[places[0]]}`, axis.values[places[places.length - 1]]] : ["", ""];
    });
    for (const [place, end] of this.ends.entries()) end.textContent = texts[place];
  }

  /**
   * @param {number[][]} line The cells of the play.
   * @param {number[][]} corners The first and the last cell of the window.
   */
  mark(line, corners) {
    const spot = (/** @type {number[]} */ cell) => [1, 0].map((side) => Math.max(rank(this.sides[side], cell[side] + 1), 1) - 0.5);
    const [[left, top], [right, bottom]] = corners.map(spot);
    const stops = line.map((cell) => spot(cell).join(" ")).filter((stop, place, stops) => stop !== stops[place - 1]);
    this.overlay.replaceChildren(
      shape("path", { class: "line", d: stops.length > 1 && this.sides[0].length > 1 ? `M${stops.join("L")}` : "" }),
      shape("rect", { class: "window", x: left - 0.5, y: top - 0.5, width: right - left + 1, height: bottom - top + 1 }),
    );
  }
}
