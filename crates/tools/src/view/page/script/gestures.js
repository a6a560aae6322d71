/**
 * What a tap or a drag means, worked out from the pictures before and after each move. A cell is its row and its column.
 *
 * A move *carries* a piece by a shift, in rows and columns. It *fills* the cells where some piece appears.
 * @typedef {{ grounds: string, joined: string, bars: string }} Looks Characters that are no piece, that join their neighbours, and that do so only sideways.
 * @typedef {{ place: number, shift: number[] }} Carry
 */

const SPACE = 32;
/** A larger piece is a wall. */
const LARGEST_PIECE = 400;

/** To the left, to the right, up and down. */
export const WAYS = [[0, -1], [0, 1], [-1, 0], [1, 0]];

/**
 * Those in which a character joins its like.
 * @param {Looks} looks
 * @param {string} character
 */
export function joinedWays({ joined, bars }, character) {
  if (!joined.includes(character)) return [];
  return bars.includes(character) ? WAYS.slice(0, 2) : WAYS;
}

/** @param {number[][]} cells */
function middleOf(cells) {
  return [0, 1].map((side) => cells.reduce((sum, cell) => sum + cell[side], 0) / cells.length);
}

export class Gestures {
  /**
   * @param {Looks} looks
   * @param {import("./listed.js").Picture} before
   * @param {(import("./listed.js").Picture | null)[]} afters By move.
   */
  constructor(looks, before, afters) {
    this.looks = looks;
    this.before = before;
    this.moves = afters.map((after) => {
      const changes = after ? changedCells(before, after) : [];
      return { after: after ?? before, changes, filled: changes.filter((cell) => this.isPiece(at(after ?? before, cell))) };
    });
    /** Cells switch between two looks, as in Lights Out, and nothing is carried. */
    this.isToggled = this.toggles();
    /** Pieces are taken from the tops of columns and come to rest on others, so only the column of a tap matters. */
    this.isStacked = !this.isToggled && this.moves.length > 0 && this.moves.every((move) => this.stacks(move));
  }

  /** Sliding, jumping and placing change the number of pieces alike in every move. Switching does not. */
  toggles() {
    const codes = new Set(this.moves.flatMap(({ after, changes }) => changes.flatMap((cell) => [at(this.before, cell), at(after, cell)])));
    const [code] = codes;
    const gains = this.moves.map(({ after, changes }) => changes.reduce((sum, cell) => sum + (at(after, cell) === code ? 1 : -1), 0));
    return codes.size === 2 && new Set(gains).size > 1 && this.moves.some(({ filled }) => filled.length > 0);
  }

  /**
   * The one move whose changes hold a cell and lie most evenly around it, or -1.
   * @param {number[]} cell
   */
  toggling([row, column]) {
    const distances = this.moves.map(({ changes }) => {
      const [down, right] = middleOf(changes);
      return changes.some((cell) => cell[0] === row && cell[1] === column) ? Math.hypot(down - row, right - column) : Infinity;
    });
    const least = distances.reduce((one, other) => Math.min(one, other));
    return least < Infinity && distances.indexOf(least) === distances.lastIndexOf(least) ? distances.indexOf(least) : -1;
  }

  /** @param {Gestures["moves"][number]} move */
  stacks({ after, changes, filled }) {
    const emptied = changes.filter((cell) => this.isPiece(at(this.before, cell)));
    const column = (/** @type {number} */ place) => after.map((_, row) => this.isPiece(at(after, [row, place])));
    const isCovered = (/** @type {number[]} */ [row, place]) => column(place).slice(0, row).includes(true);
    // A last row with no piece may be a floor, or hold the numbers of the columns.
    const rests = (/** @type {number[]} */ [row, place]) => !column(place).slice(row, this.looks.bars ? -1 : undefined).includes(false);
    const staysInColumn = emptied.some(([, place]) => filled.some((cell) => cell[1] === place));
    return after.length > 1 && filled.length > 0 && filled.every(rests) && !emptied.some(isCovered) && !staysInColumn;
  }

  /** @param {number} code */
  isPiece(code) {
    return !this.looks.grounds.includes(String.fromCodePoint(code));
  }

  /**
   * The cells of the piece in a cell.
   * @param {number[]} cell
   */
  piece(cell) {
    const code = at(this.before, cell);
    const ways = joinedWays(this.looks, String.fromCodePoint(code));
    const cells = new Map(this.isPiece(code) ? [[String(cell), cell]] : []);
    for (const [row, column] of cells.values()) {
      const beside = ways.map(([down, right]) => [row + down, column + right]);
      for (const next of beside) if (at(this.before, next) === code && cells.size < LARGEST_PIECE) cells.set(String(next), next);
    }
    return [...cells.values()];
  }

  /**
   * The piece that a pointer takes hold of in a cell, with the moves that carry it.
   * @param {number[]} cell
   */
  grab(cell) {
    const column = this.isStacked ? this.before.map((_, row) => [row, cell[1]]) : [];
    for (const each of [cell, ...column]) {
      const cells = this.piece(each);
      const carries = this.carries(cells);
      if (carries.length > 0) return { cells, carries };
    }
    return null;
  }

  /**
   * @param {number[][]} cells
   * @returns {Carry[]}
   */
  carries(cells) {
    if (cells.length === 0 || this.isToggled) return [];
    const code = at(this.before, cells[0]);
    const from = middleOf(cells);
    return this.moves.flatMap(({ after, changes, filled }, place) => {
      const kept = cells.filter((cell) => at(after, cell) === code);
      if (kept.length === cells.length) return [];
      let gained = changes.filter((cell) => at(after, cell) === code);
      // A piece may look otherwise where it arrives, as Sokoban's player does on a target.
      const distance = (/** @type {number[]} */ cell) => Math.hypot(cell[0] - from[0], cell[1] - from[1]);
      if (gained.length === 0) gained = filled.filter((cell) => distance(cell) > 0).sort((one, other) => distance(one) - distance(other)).slice(0, cells.length);
      if (gained.length === 0) return [];
      const to = middleOf([...kept, ...gained]);
      return [{ place, shift: [to[0] - from[0], to[1] - from[1]] }];
    });
  }

  /**
   * The move that takes a piece nearest to where it was let go, unless that is nearer to where it began.
   * @param {Carry[]} carries
   * @param {number[]} shift
   */
  nearest(carries, shift) {
    const distance = (/** @type {number[]} */ [down, right]) => Math.hypot(this.isStacked ? 0 : down - shift[0], right - shift[1]);
    const best = carries.reduce((one, other) => (distance(other.shift) < distance(one.shift) ? other : one));
    if (distance(best.shift) >= distance([0, 0])) return -1;
    // Among columns, a piece that is dropped on one where it may not go stays where it was.
    return this.isStacked && distance(best.shift) > this.reach(carries) ? -1 : best.place;
  }

  /**
   * How far from its middle a column still counts as meant.
   * @param {Carry[]} carries
   */
  reach(carries) {
    return Math.max(1, ...carries.map(({ place }) => new Set(this.moves[place].filled.map(([, column]) => column)).size * 0.75), this.looks.bars ? this.before.length - 2 : 0);
  }

  /**
   * The one move that puts a piece in a cell, or -1.
   * @param {number[]} cell
   */
  filling([row, column]) {
    const fills = this.moves.map(({ filled }) => filled.some((cell) => cell[1] === column && (this.isStacked || cell[0] === row)));
    return fills.indexOf(true) === fills.lastIndexOf(true) ? fills.indexOf(true) : -1;
  }

  /**
   * Whether a move takes some piece in this direction. A sliding tile goes against the label of its move, which is that of the gap.
   * @param {number} place
   * @param {number[]} direction
   */
  goes(place, [down, right]) {
    const carries = this.moves[place].changes.flatMap((cell) => this.carries(this.piece(cell))).filter((carry) => carry.place === place);
    return carries.length === 0 || carries.some(({ shift }) => shift[0] * down + shift[1] * right > 0);
  }
}

/**
 * @param {import("./listed.js").Picture} picture
 * @param {number[]} cell
 */
export function at(picture, [row, column]) {
  return picture[row]?.[column] ?? SPACE;
}

/**
 * @param {import("./listed.js").Picture} before
 * @param {import("./listed.js").Picture} after
 */
export function changedCells(before, after) {
  const cells = [];
  for (const [row, codes] of after.entries()) {
    for (let column = 0; column < codes.length; column += 1) {
      if (codes[column] !== (before[row]?.[column] ?? SPACE)) cells.push([row, column]);
    }
  }
  return cells;
}
