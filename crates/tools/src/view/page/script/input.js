import { all, reveal } from "./dom.js";

/** The reads of a move that are named. */
const NAMED_READS = 4;

/** The input, with marks. A read is the place of a cell among all that are shown, or -1 for any other. */
export class InputView {
  /** @param {HTMLElement} within */
  constructor(within) {
    this.cells = all(".sheet td[title]", within);
    const [network] = all(".network", within);
    /** @type {number[][]} */
    this.cellsOfLinks = JSON.parse(network?.dataset.links ?? "[]");
    this.walkers = network?.dataset.walkers?.split(" ") ?? [];
    this.links = all("[data-link]", within);
    this.vertices = all("[data-vertex]", within);
    this.legend = all(".marks", within)[0];
  }

  /**
   * Gives a class to the cells and the edges that were read, and takes it from the others.
   * @param {string} name
   * @param {number[]} reads
   */
  mark(name, reads) {
    const read = new Set(reads);
    for (const [place, cell] of this.cells.entries()) cell.classList.toggle(name, read.has(place));
    for (const [place, link] of this.links.entries()) link.classList.toggle(name, this.cellsOfLinks[place].some((cell) => read.has(cell)));
    if (this.legend && reads.some((cell) => cell >= 0)) this.legend.hidden = false;
    if (name !== "used") for (const cell of reads.toReversed()) reveal(this.cells[cell]);
  }

  /**
   * Marks the vertices that a position names.
   * @param {string} text Such as `at = 3, fuel = 5`.
   */
  standAt(text) {
    for (const vertex of this.vertices) vertex.classList.toggle("now", this.names(text, vertex.dataset.vertex ?? ""));
    reveal(this.vertices.find((vertex) => vertex.classList.contains("now")));
  }

  /**
   * @param {string} text
   * @param {string} vertex
   */
  names(text, vertex) {
    const parts = text.replaceAll("'", "").split(", ");
    return this.walkers.some((name) => parts.includes(`${name} = ${vertex}`));
  }

  /**
   * `weight[2] = 3, worth[2] = 6`
   * @param {number[]} reads
   */
  inWords(reads) {
    const shown = reads.filter((cell) => cell >= 0).map((cell) => `${this.cells[cell].title} = ${this.cells[cell].textContent}`);
    const more = shown.length > NAMED_READS ? [`${shown.length - NAMED_READS} more`] : [];
    return [...shown.slice(0, NAMED_READS), ...more, ...(reads.includes(-1) ? ["cells that are not shown"] : [])].join(", ");
  }
}
