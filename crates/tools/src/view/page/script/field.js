import { noteZoom, reveal, shape } from "./dom.js";
import { at, changedCells, Gestures, joinedWays, WAYS } from "./gestures.js";

/** @typedef {import("./gestures.js").Looks & { cell: number[], corner: number[], floor: string | null, legend: string }} FieldData */

/** A picture of more rows or columns is shown through a window, which follows the moves. */
const WHOLE = [50, 200];
const WINDOW = [21, 31];
const WINDOW_MARGIN = 3;
/** A pointer that moves less has tapped, and a swipe goes further. */
const TAP_PX = 8;
const SWIPE_PX = 24;

/** A drawn position, on which a pointer makes moves. */
export class Field {
  /**
   * @param {HTMLElement} frame
   * @param {FieldData} data
   * @param {Record<string, string>} tiles
   * @param {{ make(place: number): void, steered(direction: number[]): number }} moves `steered` gives the move that is labelled so, or -1.
   */
  constructor(frame, data, tiles, moves) {
    this.data = data;
    this.tiles = tiles;
    this.moves = moves;
    this.svg = /** @type {SVGSVGElement} */ (shape("svg", { class: `drawing board tiled ${data.cell[0] < data.cell[1] ? "slim" : ""}`, role: "img", "aria-label": "The position" }));
    frame.replaceChildren(this.svg);
    /** @type {import("./listed.js").Picture} */
    this.picture = [];
    this.origin = [0, 0];
    /** @type {() => (import("./listed.js").Picture | null)[]} */
    this.afters = () => [];
    /** @type {Gestures | null} */
    this.known = null;
    /** @type {ReturnType<Gestures["grab"]>} The piece that a tap has chosen. */
    this.chosen = null;
    /** @type {{ event: PointerEvent, held: ReturnType<Gestures["grab"]> } | null} */
    this.press = null;
    this.svg.addEventListener("pointerdown", (event) => this.down(event));
    this.svg.addEventListener("pointermove", (event) => this.drag(event));
    this.svg.addEventListener("pointerup", (event) => this.up(event));
    this.svg.addEventListener("pointercancel", () => this.release());
  }

  /**
   * @param {import("./listed.js").Picture} picture
   * @param {import("./listed.js").Picture | null} before
   * @param {Field["afters"]} afters Gives the picture after each move.
   */
  show(picture, before, afters) {
    Object.assign(this, { picture, afters, known: null, chosen: null, press: null });
    const { cell, corner, floor } = this.data;
    const whole = [picture.length, picture.reduce((most, row) => Math.max(most, row.length), 0)];
    const size = whole.map((length, side) => (length <= WHOLE[side] ? length : WINDOW[side]));
    const changes = before ? changedCells(before, picture) : [];
    const isCut = String(size) !== String(whole);
    const focus = changes.find((each) => this.isPiece(each)) ?? changes[0] ?? (isCut ? changedCells(picture, afters().find(Boolean) ?? picture)[0] : undefined);
    this.origin = this.origin.map((first, side) => {
      const isInside = !focus || (focus[side] >= first + WINDOW_MARGIN && focus[side] < first + size[side] - WINDOW_MARGIN);
      return Math.max(0, Math.min(isInside ? first : focus[side] - (size[side] >> 1), whole[side] - size[side]));
    });

    const [wide, tall] = [2 * corner[0] + size[1] * cell[0], 2 * corner[1] + size[0] * cell[1]];
    this.svg.setAttribute("viewBox", `0 0 ${wide} ${tall}`);
    this.svg.setAttribute("style", `--wide:${wide};--tall:${tall}`);
    // The program wrote the floor and the tiles, and escaped all text in them.
    this.svg.innerHTML = (!isCut && floor) || '<rect class="floor" width="100%" height="100%"/>';
    const changed = this.svg.appendChild(shape("path", { class: "changed", d: this.outline(changes) }));
    const cells = this.svg.appendChild(shape("g", { class: "cells" }));
    for (let row = this.origin[0]; row < this.origin[0] + size[0]; row += 1) {
      for (let column = this.origin[1]; column < this.origin[1] + size[1]; column += 1) {
        const code = at(picture, [row, column]);
        const character = String.fromCodePoint(code);
        const joins = joinedWays(this.data, character).reduce((bits, [down, right], way) => bits | (at(picture, [row + down, column + right]) === code ? 1 << way : 0), 0);
        const markup = this.tiles[`${cell[0]} ${joins} ${character}`];
        if (markup === undefined && character === " ") continue;
        const tile = cells.appendChild(shape("g", { "data-cell": String([row, column]), transform: `translate(${this.spot([row, column])})` }));
        if (markup === undefined) tile.appendChild(shape("text", { x: cell[0] / 2, y: cell[1] / 2, dy: ".35em" })).textContent = character;
        else tile.innerHTML = markup;
      }
    }
    this.svg.append(shape("path", { class: "aim" }));
    noteZoom(this.svg);
    if (!before && this.svg.getBoundingClientRect().height > (this.svg.parentElement?.clientHeight ?? 0)) {
      changed.setAttribute("d", this.outline(changedCells(picture, afters().find(Boolean) ?? picture).slice(0, 1)));
    }
    reveal(changed);
    changed.setAttribute("d", this.outline(changes));
  }

  /** @param {number[]} cell */
  isPiece(cell) {
    return !this.data.grounds.includes(String.fromCodePoint(at(this.picture, cell)));
  }

  /** @param {number[]} cell */
  spot([row, column]) {
    const { cell, corner } = this.data;
    return [corner[0] + cell[0] * (column - this.origin[1]), corner[1] + cell[1] * (row - this.origin[0])];
  }

  /** @param {number[][]} cells */
  outline(cells) {
    const [wide, tall] = this.data.cell;
    return cells.slice(0, WHOLE[0] * WHOLE[1]).map((cell) => `M${this.spot(cell)}h${wide}v${tall}h${-wide}z`).join("");
  }

  /**
   * The row and the column under a pointer, with their fractions.
   * @param {PointerEvent} event
   */
  under({ clientX, clientY }) {
    const { left, top, width } = this.svg.getBoundingClientRect();
    const zoom = this.svg.viewBox.baseVal.width / width;
    const { cell, corner } = this.data;
    return [this.origin[0] + ((clientY - top) * zoom - corner[1]) / cell[1], this.origin[1] + ((clientX - left) * zoom - corner[0]) / cell[0]];
  }

  gestures() {
    this.known ??= new Gestures(this.data, this.picture, this.afters());
    return this.known;
  }

  /** @param {PointerEvent} event */
  down(event) {
    // A second finger makes a pinch, and another button no move.
    if (!event.isPrimary || event.button !== 0) return this.release();
    this.press = { event, held: this.gestures().grab(this.under(event).map(Math.floor)) };
    this.svg.setPointerCapture(event.pointerId);
  }

  /**
   * How far the pointer has come, in rows and columns.
   * @param {PointerEvent} first
   * @param {PointerEvent} event
   */
  shift(first, event) {
    const [from, to] = [this.under(first), this.under(event)];
    return [to[0] - from[0], to[1] - from[1]];
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const held = this.press?.held;
    if (!this.press || !held || event.pointerId !== this.press.event.pointerId) return;
    // A piece keeps within what its moves allow, unless it is lifted.
    const [down, right] = this.shift(this.press.event, event).map((length, side) => {
      const allowed = [0, ...held.carries.map(({ shift }) => shift[side])];
      return this.gestures().isStacked ? length : Math.max(Math.min(length, Math.max(...allowed)), Math.min(...allowed));
    });
    for (const [row, column] of held.cells) {
      const tile = this.svg.querySelector(`[data-cell="${row},${column}"]`);
      tile?.setAttribute("transform", `translate(${this.spot([row + down, column + right])})`);
      tile?.parentElement?.append(tile);
    }
  }

  /** Puts a piece that is held back. */
  release() {
    for (const cell of this.press?.held?.cells ?? []) this.svg.querySelector(`[data-cell="${cell}"]`)?.setAttribute("transform", `translate(${this.spot(cell)})`);
    this.press = null;
  }

  /** @param {PointerEvent} event */
  up(event) {
    const { press } = this;
    if (!press || event.pointerId !== press.event.pointerId) return;
    this.release();
    const gestures = this.gestures();
    const [down, right] = [event.clientY - press.event.clientY, event.clientX - press.event.clientX];
    const direction = Math.abs(right) > Math.abs(down) ? [0, Math.sign(right)] : [Math.sign(down), 0];
    let place = -1;
    if (Math.hypot(down, right) < TAP_PX) {
      place = this.tapped(this.under(event), press.held);
    } else if (Math.hypot(down, right) >= SWIPE_PX && this.moves.steered(direction) >= 0 && !this.slides()) {
      place = this.moves.steered(direction);
    } else if (press.held) {
      place = gestures.nearest(press.held.carries, this.shift(press.event, event));
    }
    if (place >= 0) this.moves.make(place);
  }

  /** Whether the pieces go against the labels of the moves, as sliding tiles do. A swipe then steers nothing. */
  slides() {
    return WAYS.some((way) => this.moves.steered(way) >= 0 && !this.gestures().goes(this.moves.steered(way), way));
  }

  /**
   * The move that a tap makes, or -1. It may choose a piece for the next tap.
   * @param {number[]} spot
   * @param {ReturnType<Gestures["grab"]>} held
   */
  tapped(spot, held) {
    const { chosen } = this;
    const gestures = this.gestures();
    const cell = spot.map(Math.floor);
    this.aim(null);
    if (chosen) {
      const covers = (/** @type {import("./gestures.js").Carry} */ { shift }) => chosen.cells.some((own) => [0, 1].every((side) => Math.abs(own[side] + shift[side] - cell[side]) < 0.75));
      const middle = [0, 1].map((side) => chosen.cells.reduce((sum, own) => sum + own[side] + 0.5, 0) / chosen.cells.length);
      const carries = gestures.isStacked ? chosen.carries : chosen.carries.filter(covers);
      const place = carries.length > 0 ? gestures.nearest(carries, [spot[0] - middle[0], spot[1] - middle[1]]) : -1;
      if (place >= 0 || String(held?.cells[0]) === String(chosen.cells[0])) return place;
    }
    if (!held) return gestures.isToggled ? gestures.toggling(cell) : gestures.filling(cell);
    if (held.carries.length === 1 && !gestures.isStacked && Math.hypot(...held.carries[0].shift) <= 1) return held.carries[0].place;
    this.aim(held);
    return -1;
  }

  /**
   * Chooses a piece, and shows where it can go.
   * @param {ReturnType<Gestures["grab"]>} held
   */
  aim(held) {
    this.chosen = held;
    const shifts = held ? [[0, 0], ...held.carries.map(({ shift }) => shift)] : [];
    const cells = shifts.flatMap(([down, right]) => held?.cells.map(([row, column]) => [row + down, column + right]) ?? []);
    this.svg.querySelector(".aim")?.setAttribute("d", this.outline(cells));
  }
}
