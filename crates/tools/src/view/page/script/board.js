import { noteZoom, reveal } from "./dom.js";

/**
 * A board that shows the positions of a film.
 *
 * A difference is the number of an earlier frame, and then pairs of a cell and its new tile.
 * @typedef {{ id: string, columns: number, corner: number[], cell: number[], symbols: (number | null)[],
 *   traveller: number | null, first: number[], differences: number[][], origins: number[][] | null,
 *   afterMoves: number[] }} Film
 */

export class Board {
  /**
   * @param {Element} picture
   * @param {Film} film
   */
  constructor(picture, film) {
    this.film = film;
    this.cells = [...picture.querySelectorAll(".cells use")];
    this.changed = picture.querySelector(".changed");
    this.route = picture.querySelector(".route");
    this.shown = film.first;
  }

  /**
   * The tile of each cell.
   * @param {number} frame
   */
  tiles(frame) {
    const differences = [];
    for (let at = frame; at > 0; at = this.film.differences[at][0]) differences.push(this.film.differences[at]);
    const tiles = [...this.film.first];
    for (const difference of differences.reverse()) {
      for (let at = 1; at < difference.length; at += 2) tiles[difference[at]] = difference[at + 1];
    }
    return tiles;
  }

  /** @param {number} frame */
  symbols(frame) {
    return this.tiles(frame).map((tile) => this.film.symbols[tile]);
  }

  /** @param {number} cell */
  corner(cell) {
    const { columns, corner, cell: size } = this.film;
    return [corner[0] + size[0] * (cell % columns), corner[1] + size[1] * Math.floor(cell / columns)];
  }

  /**
   * Shows the last of the frames that a play has passed, with what its last move changed.
   * @param {number[]} frames
   */
  show(frames) {
    const frame = frames[frames.length - 1];
    const tiles = this.tiles(frame);
    for (const [cell, tile] of tiles.entries()) {
      if (tile !== this.shown[cell]) this.cells[cell].setAttribute("href", `#${this.film.id}-${tile}`);
    }
    this.shown = tiles;
    noteZoom(this.changed?.closest("svg") ?? null);
    const [wide, tall] = this.film.cell;
    const changes = this.changes(frames.at(-2) ?? frame, frame);
    this.changed?.setAttribute("d", changes.map((cell) => `M${this.corner(cell)}h${wide}v${tall}h${-wide}z`).join(""));
    reveal(this.changed);
    if (this.film.traveller === null) return;
    const stops = frames.map((each) => this.corner(this.travellerAt(each)));
    this.route?.setAttribute("d", `M${stops.map(([x, y]) => [x + wide / 2, y + tall / 2]).join("L")}`);
  }

  /**
   * The cells of a frame that showed something else before, wherever the window was.
   * @param {number} before
   * @param {number} after
   */
  changes(before, after) {
    const { columns, origins } = this.film;
    const [down, right] = [0, 1].map((side) => (origins ? origins[after][side] - origins[before][side] : 0));
    const old = this.symbols(before);
    const changes = [];
    for (const [cell, symbol] of this.symbols(after).entries()) {
      const column = (cell % columns) + right;
      const was = column >= 0 && column < columns ? old[cell + down * columns + right] : undefined;
      if (was !== undefined && was !== symbol) changes.push(cell);
    }
    return changes;
  }

  /** @param {number} frame */
  travellerAt(frame) {
    const { differences, first, symbols, traveller } = this.film;
    for (let at = frame; at > 0; at = differences[at][0]) {
      const place = differences[at].findIndex((tile, place) => place > 0 && place % 2 === 0 && symbols[tile] === traveller);
      if (place > 0) return differences[at][place - 1];
    }
    return first.findIndex((tile) => symbols[tile] === traveller);
  }
}
