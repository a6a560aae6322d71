import { Board } from "./board.js";
import { reveal } from "./dom.js";

/**
 * The picture of a play: a film of whole positions, or a board on which each leg has a layer. That is the places among the marks of
 * a trail, which stays, and of a marker, which shows until the next move.
 * @typedef {{ film?: import("./board.js").Film, start?: string, layers?: number[][], marks?: string[] }} StageData
 */

export class Stage {
  /**
   * @param {Element} frame
   * @param {StageData} data
   */
  constructor(frame, data) {
    this.data = data;
    this.board = data.film ? new Board(frame, data.film) : null;
    this.layers = frame.querySelector(".layers");
  }

  /** @param {number | null} leg */
  marker(leg) {
    const { start = "", layers = [], marks = [] } = this.data;
    return leg === null ? "" : leg < 0 ? start : marks[layers[leg][1]];
  }

  /**
   * @param {(number | null)[]} made The leg of the start and of each move so far.
   * @param {(number | null)[]} ahead Those of the moves to come, which a board shows faintly.
   */
  show(made, ahead = []) {
    const { film, layers = [], marks = [] } = this.data;
    const legs = made.filter((leg) => leg !== null);
    if (film) this.board?.show(legs.map((leg) => film.afterMoves[leg] ?? 0));
    if (!this.layers) return;
    const group = (/** @type {string} */ classes, /** @type {string} */ mark) => (mark ? `<g class="${classes}">${mark}</g>` : "");
    const trails = (/** @type {(number | null)[]} */ some, /** @type {string} */ classes) =>
      [...new Set(some)].map((leg) => group(classes, marks[layers[leg ?? -1]?.[0]])).join("");
    const last = made.at(-1) ?? null;
    const marker = this.marker(last);
    // The program wrote this markup, and escaped all text in it.
    this.layers.innerHTML = trails(ahead, "trail ahead") + trails(legs, "trail shown") + group("marker shown", marker);
    // A move that leaves the window has no marker, and neither has the start of a flight.
    reveal(this.layers.querySelector(".marker") ?? [...this.layers.querySelectorAll(".shown")].at(-1) ?? this.layers.firstElementChild);
  }
}
