import { all, element, reveal, shape } from "./dom.js";
import { Heat, rank } from "./heat.js";

/** A table of more rows or columns shows a window of numbers, and a single row does so past many more values. */
const WHOLE_SIDE = 40;
const WHOLE_ROW = 300;
const WINDOW_ROWS = 11;
const WINDOW_LINES = 3;
/** Red, green and blue of each best move of a strategy, and of a win, a loss and a great value. */
const HUES = ["56 132 240", "245 150 40", "50 175 90", "150 105 230", "235 95 165", "30 175 180"];
const [GREAT, , WIN] = HUES;
const LOSS = "235 85 75";
/** For values, where the hues stand for moves. */
const GREY = "120 128 142";

/** The table of values: one slice of it, with the play drawn through. A cell is its places on the two axes. */
export class ValueTable {
  /**
   * @param {HTMLElement} section
   * @param {import("./atlas.js").Atlas} atlas
   * @param {import("./atlas.js").TableData} data
   */
  constructor(section, atlas, data) {
    this.atlas = atlas;
    this.data = data;
    this.axes = [data.axes[data.down ?? -1], data.axes[data.across]];
    this.others = [...data.axes.keys()].filter((axis) => axis !== data.down && axis !== data.across);
    /** @type {Map<string, number>} By slice and cell. */
    this.entries = new Map(data.places.map((_, entry) => [`${this.sliceOf(entry)};${this.cellOf(entry)}`, entry]));
    const numbers = atlas.data.values.map(([, brief]) => Number.parseFloat(brief)).filter(Number.isFinite);
    this.range = [Math.min, Math.max].map((pick) => numbers.reduce((one, other) => pick(one, other), numbers[0]));
    this.bestUnlisted = new Map(data.bestUnlisted);
    const labels = new Set(atlas.data.kind === "chance" ? data.places.map((_, entry) => this.bestLabel(entry)).filter(Boolean) : []);
    this.strategy = labels.size > 1 && labels.size <= HUES.length ? [...labels].sort() : [];
    this.pitch = 14 + 7.5 * [...atlas.data.values.map(([, brief]) => brief), ...this.axes[1].values].reduce((most, text) => Math.max(most, text.length), 3);

    this.slice = "";
    this.painted = "none";
    /** @type {string[]} The moves whose hues are on the map. */
    this.mapped = [];
    /** @type {{ present: number, made: number[], ahead: number[], own: number[] }} */
    this.play = { present: -1, made: [], ahead: [], own: [] };
    this.centre = [0, 0];
    this.pointed = -1;
    this.pickers = this.others.map((axis) => this.picker(data.axes[axis]));
    this.heat = new Heat((cell) => this.moveTo(cell));
    this.frame = element("div", "scroll");
    this.frame.tabIndex = 0;
    this.frame.ariaLabel = "The table; the arrow keys go from cell to cell";
    this.sum = element("div", "sums");
    this.sum.role = "status";
    this.note = element("p", "note");
    const key = this.strategy.map((label, place) => {
      const swatch = element("i");
      swatch.style.background = `rgb(${HUES[place]} / 0.45)`;
      return element("li", "", swatch, `best: ${label}`);
    });
    const controls = element("div", "slices", ...this.pickers.map((picker, place) => element("label", "", `${data.axes[this.others[place]].name} `, picker)));
    section.append(controls, this.heat.view, element("ul", "legend", ...key), this.frame, this.sum, this.note);
    section.hidden = false;
    for (const type of ["pointerover", "click"]) {
      this.frame.addEventListener(type, ({ target }) => {
        const cell = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("[data-entry]"));
        if (cell) this.point(Number(cell.dataset.entry));
      });
    }
    this.frame.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && this.point(this.play.present));
    this.frame.addEventListener("keydown", (event) => this.steer(event));
  }

  /** @param {import("./atlas.js").Axis} axis */
  picker(axis) {
    const picker = element("select", "", ...axis.values.map((value) => new Option(value)));
    picker.addEventListener("change", () => {
      this.slice = this.pickers.map((each) => each.selectedIndex).join();
      this.draw();
    });
    return picker;
  }

  /** @param {number} entry */
  sliceOf(entry) {
    const places = this.data.places[entry];
    return places?.length > 0 ? this.others.map((axis) => places[axis]).join() : "none";
  }

  /** @param {number} entry */
  cellOf(entry) {
    const { places, down, across } = this.data;
    return [down === null ? 0 : places[entry][down], places[entry][across]];
  }

  /** @param {number[]} cell */
  entryAt(cell) {
    return this.entries.get(`${this.slice};${cell}`) ?? -1;
  }

  /** @param {number} entry */
  bestLabel(entry) {
    const { entries, words, hasDeal } = this.atlas.data;
    if (entry < 0 || (hasDeal && entry === 0)) return "";
    const hinted = entries[entry][2]?.[this.atlas.hint(entry)];
    return words[hinted?.[0] ?? this.bestUnlisted.get(entry) ?? -1] ?? "";
  }

  /** Whether the map shows the strategy. The values say more where one move is best all over the slice, or the best moves of most cells are not known. */
  mapsStrategy() {
    const { atlas } = this;
    const open = [...this.data.places.keys()].filter((entry) => this.sliceOf(entry) === this.slice && atlas.value(entry) && !atlas.isOver(entry));
    const labels = open.map((entry) => this.bestLabel(entry)).filter(Boolean);
    const isKnown = atlas.data.isWhole || 2 * labels.length > open.length;
    return isKnown && new Set(labels).size > 1 && this.strategy.length > 0;
  }

  /**
   * @param {number} entry
   * @param {number} strength
   * @param {string[]} strategy The moves that have a hue. With none, the colour is that of the value.
   */
  colour(entry, strength, strategy) {
    const [words, brief] = this.atlas.value(entry) ?? ["", ""];
    const best = strategy.indexOf(this.bestLabel(entry));
    if (best >= 0) return `rgb(${HUES[best]} / ${strength * 0.8})`;
    if (/^(win|loss)/.test(words)) return `rgb(${words.startsWith("win") ? WIN : LOSS} / ${strength * 0.7})`;
    const share = (Number.parseFloat(brief) - this.range[0]) / (this.range[1] - this.range[0] || 1);
    const hue = this.strategy.length > 0 ? GREY : GREAT;
    return Number.isFinite(share) && strategy.length === 0 ? `rgb(${hue} / ${strength * (0.1 + 0.9 * share)})` : "";
  }

  /** @param {ValueTable["play"]} play The entries of the play up to the present one, from there on, and of the reader's own. */
  show(play) {
    this.play = play;
    const shown = [...play.made.toReversed(), ...play.ahead, 0, 1].find((entry) => this.sliceOf(entry) !== "none") ?? 0;
    this.slice = this.sliceOf(shown);
    for (const [place, picker] of this.pickers.entries()) picker.selectedIndex = this.data.places[shown][this.others[place]];
    this.centre = this.cellOf(shown);
    this.pointed = play.present;
    this.draw();
  }

  /** @param {number[]} cell */
  moveTo(cell) {
    this.centre = cell;
    this.pointed = this.entryAt(cell);
    this.draw();
  }

  /** @param {KeyboardEvent} event */
  steer(event) {
    const way = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!way) return;
    event.preventDefault();
    event.stopPropagation();
    this.moveTo(this.sides().map((places, side) => places[rank(places, this.centre[side]) + way[side]] ?? this.centre[side]));
  }

  /** The places of the samples on each axis, if this slice has any. */
  sampledSides() {
    const { samples } = this.data;
    if (!samples || this.sliceOf(samples[0][0]) !== this.slice) return null;
    return [samples.map(([entry]) => this.cellOf(entry)[0]), samples[0].map((entry) => this.cellOf(entry)[1])];
  }

  /** The places on each axis that the numbers are shown for. */
  sides() {
    const sampled = this.entryAt(this.centre) >= this.data.firstSample ? this.sampledSides() : null;
    const entries = [...this.data.places.keys()].slice(0, this.data.firstSample);
    const within = entries.filter((entry) => (this.atlas.data.isWhole ? this.sliceOf(entry) !== "none" : this.sliceOf(entry) === this.slice));
    return sampled ?? [0, 1].map((side) => [...new Set(within.map((entry) => this.cellOf(entry)[side]))].sort((one, other) => one - other));
  }

  draw() {
    const { isWhole, hasParts, kind } = this.atlas.data;
    const sides = this.sides();
    const isRow = this.data.down === null;
    const fits = Math.max(4, Math.floor((this.frame.clientWidth - 56 - 40 * (this.axes[0]?.lists.length ?? 0)) / this.pitch));
    const isSmall = isRow ? sides[1].length <= WHOLE_ROW : sides.every((places) => places.length <= WHOLE_SIDE);
    const size = isSmall ? [WHOLE_SIDE, WHOLE_ROW] : [WINDOW_ROWS, isRow ? WINDOW_LINES * fits : fits];
    const [rows, columns] = sides.map((places, side) => {
      const first = Math.max(0, Math.min(rank(places, this.centre[side]) - (size[side] >> 1), places.length - size[side]));
      return places.slice(first, first + size[side]);
    });
    const table = element("table", "values");
    const run = isRow ? fits : columns.length;
    for (let first = 0; first < columns.length; first += run) table.append(...this.lines(rows, columns.slice(first, first + run)));
    const sheet = element("div", "plate", table);
    this.frame.replaceChildren(sheet);
    const hasLine = !hasParts && !isRow;
    if (hasLine) sheet.append(this.arrows(table));

    const mapped = isSmall && isWhole ? null : isWhole ? sides : this.sampledSides();
    this.heat.view.hidden = !mapped;
    if (mapped && columns.length > 0) {
      if (this.painted !== this.slice) this.paintMap(mapped);
      const line = [...this.play.made, ...this.play.ahead].filter((entry) => hasLine && kind !== "chance" && this.sliceOf(entry) === this.slice);
      this.heat.mark(line.map((entry) => this.cellOf(entry)), [[rows[0], columns[0]], [rows[rows.length - 1], columns[columns.length - 1]]]);
    }
    const notes = [isWhole ? (table.querySelector(".blank") ? "No play comes to an empty cell." : "") : "The table is too large for the page, which has its numbers only near the first moves of the play."];
    if (mapped) notes.push(isWhole ? "The map has all of it; choose a spot to see its numbers." : "The map has samples of all of it, also of cells that no play comes to.");
    if (mapped && this.mapped.length < this.strategy.length) notes.push("Its shades are the values, and not the best moves.");
    if (all("td", table).some((cell) => cell.textContent === "\u00d7")) notes.push("From a cell with \u00d7 no play ends the game.");
    if (all("td", table).some((cell) => cell.textContent === "?")) notes.push("A cell with ? was not worked out: that takes too long, or no play comes there and the rules fail.");
    if (table.textContent?.includes(" \u2026")) notes.push("Dots say that another move is as good.");
    this.note.textContent = notes.join(" ");
    this.point(this.pointed);
    reveal(table.querySelector(".pointed"));
  }

  /** @param {number[][]} sides */
  paintMap(sides) {
    this.painted = this.slice;
    this.mapped = this.mapsStrategy() ? this.strategy : [];
    this.heat.paint(sides, this.axes, (cell) => this.colour(this.entryAt(cell), 0.9, this.mapped));
  }

  /**
   * The heads and the rows of some columns.
   * @param {number[]} rows
   * @param {number[]} columns
   */
  lines(rows, columns) {
    /** @type {[string, string[]][][]} */
    const [side, top] = this.axes.map((axis) => (axis ? [[axis.name, axis.values], ...axis.lists] : [["", [""]]]));
    const head = (/** @type {string} */ text, /** @type {number} */ place) => element("th", place > 0 ? "item" : "", text);
    const lines = top.map(([name, texts], place) => {
      const corner = element("th", "name", name);
      corner.colSpan = side.length;
      return element("tr", "", corner, ...columns.map((column) => head(texts[column], place)));
    });
    if (this.data.down !== null) lines.push(element("tr", "names", ...side.map(([name]) => element("th", "name", name))));
    const { made, ahead, own, present } = this.play;
    const [played, owned] = [new Set([...made, ...ahead]), new Set(own)];
    for (const row of rows) {
      const cells = columns.map((column) => {
        const entry = this.entryAt([row, column]);
        if (entry < 0) return element("td", "blank");
        const cell = element("td", entry === present ? "present" : played.has(entry) ? "played" : owned.has(entry) ? "owned" : "", this.atlas.value(entry)?.[1] ?? "?");
        if (this.strategy.length > 0) {
          const best = new Set(this.atlas.moves(entry)?.filter((move) => move.isBest).map((move) => move.label));
          cell.append(element("small", "", this.bestLabel(entry) + (best.size > 1 ? " \u2026" : "")));
        }
        cell.dataset.entry = String(entry);
        cell.style.backgroundColor = this.colour(entry, 0.4, this.strategy);
        return cell;
      });
      lines.push(element("tr", "", ...side.map(([, texts], place) => head(texts[row], place)), ...cells));
    }
    return lines;
  }

  /**
   * An arrow for each move between two cells that are shown. It keeps clear of their numbers.
   * @param {HTMLElement} table
   */
  arrows(table) {
    const cells = new Map(all("[data-entry]", table).map((cell) => [Number(cell.dataset.entry), cell]));
    const overlay = shape("svg", { class: "arrows", "aria-hidden": "true" });
    const { made, ahead, own } = this.play;
    for (const [classes, entries] of Object.entries({ own, "best ahead": [...made.slice(-1), ...ahead], best: made })) {
      let path = "";
      for (const [place, entry] of entries.entries()) {
        const [from, to] = [cells.get(entry), cells.get(entries[place + 1])];
        if (!from || !to || from === to) continue;
        const [[x, y], [toX, toY]] = [from, to].map((cell) => [cell.offsetLeft + cell.offsetWidth / 2, cell.offsetTop + cell.offsetHeight / 2]);
        const length = Math.hypot(toX - x, toY - y);
        // A page that is hidden has no layout yet.
        if (length === 0) continue;
        const [dx, dy] = [(toX - x) / length, (toY - y) / length];
        const gap = Math.min((to.offsetWidth / 2 - 6) / Math.abs(dx), (to.offsetHeight / 2 - 6) / Math.abs(dy));
        const barb = (/** @type {number} */ side) => `M${toX - gap * dx} ${toY - gap * dy}l${-5 * dx + side * dy} ${-5 * dy - side * dx}`;
        path += `M${x + gap * dx} ${y + gap * dy}L${toX - gap * dx} ${toY - gap * dy}${barb(4)}${barb(-4)}`;
      }
      overlay.append(shape("path", { class: classes, d: path }));
    }
    return overlay;
  }

  /**
   * Marks the cells that the value of an entry comes from, and writes the sum for each move.
   * @param {number} entry
   * @param {import("./atlas.js").Move[] | null} moves
   */
  point(entry, moves = this.atlas.moves(entry)) {
    const { atlas } = this;
    this.pointed = entry;
    const sources = (/** @type {import("./atlas.js").Move[]} */ some) => new Set(some.flatMap((move) => move.outcomes.flatMap((outcome) => outcome.parts)));
    const [any, best] = [sources(moves ?? []), sources(moves?.filter((move) => move.isBest) ?? [])];
    for (const cell of all("[data-entry]", this.frame)) {
      const own = Number(cell.dataset.entry);
      cell.classList.toggle("pointed", own === entry);
      cell.classList.toggle("source", any.has(own));
      cell.classList.toggle("chosen", best.has(own));
    }
    if (entry < 0) return this.sum.replaceChildren("Point at a cell to see where its value comes from.");
    const how = atlas.data.kind === "count" ? "the sum of" : atlas.data.hasParts && atlas.scoring.players ? "the least number that is none of" : "the best of";
    const why = !moves ? ". The page does not carry its moves." : atlas.isOver(entry) ? ", since the game is over." : moves.length === 0 ? ", since no move is left." : moves.length > 1 ? `, ${how}:` : ":";
    const lines = (moves ?? []).slice(0, WHOLE_ROW).map((move) => {
      const sum = atlas.sum(move);
      const total = move.total === null || move.total === sum || move.total === "no play" ? "" : atlas.joint() + move.total;
      return element("li", move.isBest ? "good" : "", `${move.label}: ${sum}${total}`);
    });
    this.sum.replaceChildren(element("p", "", `${atlas.text(entry)} has `, element("b", "", atlas.value(entry)?.[0] ?? "no known value"), why), element("ul", "", ...lines));
  }
}
