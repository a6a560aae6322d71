/**
 * What the browser keeps of a page. A move is its place and that of its outcome. A level's mark is 1 once it is finished, and 2 at its best.
 * @typedef {{ moves: number[][], mark: number, side?: number }} Kept
 */
export class Progress {
  /** @param {string} id Of the page's levels. */
  constructor(id) {
    this.name = `bestplay ${id}`;
    this.level = 0;
    /** @type {Record<number, Kept>} */
    this.levels = {};
    try {
      const { level = 0, levels = {} } = JSON.parse(localStorage.getItem(this.name) ?? "{}");
      Object.assign(this, { level, levels });
    } catch {
      // A browser may keep nothing for a file or a frame. The page then begins afresh.
    }
  }

  /** @param {number} level */
  of(level) {
    this.levels[level] ??= { moves: [], mark: 0 };
    return this.levels[level];
  }

  save() {
    try {
      localStorage.setItem(this.name, JSON.stringify({ level: this.level, levels: this.levels }));
    } catch {
      // As above.
    }
  }
}
