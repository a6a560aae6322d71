import { totalsAfter } from "./scoring.js";
import { isBetter, joined, search } from "./search.js";

/**
 * The compiler's `lower/playable.rs` says what the routine is asked, and what it answers.
 * A variable is its name, what it holds, its cells, and the length of its rows if it is an array.
 * @typedef {{ module: string, context: number[], addresses: number[], mostRounds: number, texts: string[],
 *   variables: [string, string, number, number | null][], start: string, isNarrow: boolean, isMonotone: boolean, play: number[] | null }} CompiledData
 */

const ASKED = { withLabels: 0n, forASearch: 1n, picture: 2n };
const END = -1;
const POLL_ROUNDS = 1n << 20n;
/** The cells of an array that its words show. */
const DESCRIBED = 400;

/** Rules that run as WebAssembly. A position is a key: a letter or four for each cell, and then the value of any bottleneck. */
export class Compiled {
  /**
   * @param {CompiledData} data
   * @param {import("./scoring.js").Scoring} scoring
   */
  static async load(data, scoring) {
    const memory = new WebAssembly.Memory({ initial: 1 + Math.ceil(data.addresses[4] / 65536) });
    const words = new BigInt64Array(memory.buffer);
    /** @type {(context: number, rounds: bigint, before: bigint) => bigint} */
    const poll = (_, rounds, before) => {
      words[data.context[2] / 8] = rounds + POLL_ROUNDS;
      return rounds - before > data.mostRounds ? 0n : 1n;
    };
    const refuse = () => 0n;
    const packed = new Blob([Uint8Array.from(atob(data.module), (letter) => letter.charCodeAt(0))]);
    const bytes = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
    const { instance } = await WebAssembly.instantiate(bytes, { host: { memory, poll, grow: refuse, report_access: refuse } });
    return new Compiled(data, scoring, words, /** @type {CallableFunction} */ (instance.exports[0]));
  }

  /**
   * @param {CompiledData} data
   * @param {import("./scoring.js").Scoring} scoring
   * @param {BigInt64Array} words
   * @param {CallableFunction} routine
   */
  constructor(data, scoring, words, routine) {
    this.data = data;
    this.scoring = scoring;
    this.isMonotone = data.isMonotone;
    this.words = words;
    this.halves = new Int32Array(words.buffer);
    this.quarters = new Uint16Array(words.buffer);
    this.routine = routine;
    const [asked, , given, answer] = data.addresses.map((address) => address / 8);
    this.asked = asked;
    this.given = given;
    this.answer = answer;
    words[data.context[3] / 8] = BigInt(data.addresses[1]);
    const start = data.start ? data.start.split(" ").map(BigInt) : [];
    this.cells = start.length;
    this.letters = new Uint16Array(this.cells * (data.isNarrow ? 1 : 4));
    words.set(start, this.given);
    this.startTotals = scoring.start.map(BigInt);
    this.start = this.keyAt(this.given, this.startTotals);
    /** @type {Map<string, import("./search.js").Known>} */
    this.known = new Map();
    /** @type {Map<string, import("./search.js").Known>} The same for plays that may not be best. */
    this.guessed = new Map();
    this.hasLearnt = false;
  }

  /**
   * @param {number} first The word at which the cells begin.
   * @param {bigint[]} totals
   */
  keyAt(first, totals) {
    const { letters, quarters } = this;
    const stride = this.data.isNarrow ? 4 : 1;
    for (let letter = 0; letter < letters.length; letter += 1) letters[letter] = quarters[4 * first + stride * letter];
    let key = "";
    // A call takes only so many arguments.
    for (let at = 0; at < letters.length; at += 4096) key += Reflect.apply(String.fromCharCode, null, letters.subarray(at, at + 4096));
    return this.scoring.hasBottleneck ? key + totals[0] : key;
  }

  /** @param {string} key */
  give(key) {
    const { halves, quarters, given } = this;
    for (let letter = 0; letter < this.letters.length; letter += 1) {
      if (this.data.isNarrow) {
        const cell = (key.charCodeAt(letter) << 16) >> 16;
        halves[2 * (given + letter)] = cell;
        halves[2 * (given + letter) + 1] = cell >> 31;
      } else {
        quarters[4 * given + letter] = key.charCodeAt(letter);
      }
    }
  }

  /**
   * Returns the length of the answer, or -1 if the game is over.
   * @param {string} key
   * @param {bigint} asked
   */
  ask(key, asked) {
    const [context, result] = this.data.context;
    const address = BigInt(8 * this.asked);
    this.give(key);
    this.words[this.asked] = asked;
    if (this.routine(context, address, address) === 0n) throw new Error("The rules fail here, or give more than the page has room for.");
    return Number(this.words[result / 8]);
  }

  /**
   * @param {string} key
   * @param {bigint[]} totals
   * @param {boolean} hasLabels
   * @returns {(import("./search.js").Step & { at: number, label: string })[] | null} `at` is where its cells lie, until the next question.
   */
  steps(key, totals, hasLabels = false) {
    const { words, halves, scoring } = this;
    const end = this.answer + this.ask(key, hasLabels ? ASKED.withLabels : ASKED.forASearch);
    if (end < this.answer) return null;
    const steps = [];
    let next = this.answer;
    const text = () => {
      let made = "";
      for (; halves[2 * next] !== END; next += 2) {
        const value = words[next + 1];
        made += halves[2 * next] === 0 ? this.data.texts[Number(value)] : written(["Number", "Bool", "Character"][halves[2 * next] - 1], value);
      }
      next += 1;
      return made;
    };
    while (next < end) {
      const finishes = halves[2 * next] === 1;
      const first = next + 1;
      const points = totals.map((_, score) => words[first + score]);
      if (scoring.hasBottleneck && isBetter(scoring, [points[0]], [totals[0]])) points[0] = totals[0];
      const after = totalsAfter(scoring, totals, points);
      const at = first + totals.length;
      next = at + this.cells;
      const [label, name] = hasLabels ? [text(), text()] : ["", ""];
      steps.push({ key: finishes ? null : this.keyAt(at, after), totals: after, at, label: label.trim() || name });
    }
    return steps;
  }

  /**
   * @param {string} key
   * @param {bigint[]} totals
   * @param {boolean} isFinished
   * @returns {import("./listed.js").Turn}
   */
  turn(key, totals, isFinished) {
    const isOver = () => {
      try {
        return isFinished || this.ask(key, ASKED.forASearch) < 0;
      } catch {
        // The reader hears of that on coming there.
        return false;
      }
    };
    return {
      ...{ state: key, totals, mover: 0, winner: -1, leg: null },
      get isOver() {
        return isOver();
      },
    };
  }

  first() {
    return this.turn(this.start, this.startTotals, false);
  }

  /**
   * @param {import("./listed.js").Turn} turn
   * @returns {import("./listed.js").Pick[]}
   */
  picks({ state, totals, isOver }) {
    return ((isOver ? null : this.steps(state, totals, true)) ?? []).map((step) => ({
      label: step.label,
      points: step.totals.map((total, score) => (score === 0 && this.scoring.hasBottleneck ? total : total - totals[score])).join(", "),
      outcomes: [{ chance: "1", rolls: null, turn: this.turn(step.key ?? this.keyAt(step.at, step.totals), step.totals, step.key === null) }],
    }));
  }

  /** @param {import("./listed.js").Turn} turn */
  picture({ state }) {
    let length = 0;
    try {
      length = this.ask(state, ASKED.picture);
    } catch {
      // A move that finishes may leave a position that cannot be drawn.
    }
    const characters = new Int32Array(length);
    const rows = [];
    for (let [at, first] = [0, 0]; at < length; at += 1) {
      characters[at] = this.halves[2 * (this.answer + at)];
      if (characters[at] !== END) continue;
      rows.push(characters.subarray(first, at));
      first = at + 1;
    }
    return rows.length > 0 ? rows : null;
  }

  /** @param {import("./listed.js").Turn} turn */
  text({ state }) {
    this.give(state);
    let next = this.given;
    const texts = this.data.variables.map(([name, holds, cells, width]) => {
      const values = Array.from(this.words.subarray(next, next + Math.min(cells, DESCRIBED)), (value) => written(holds === "Bool" && width !== null ? "Number" : holds, value));
      next += cells;
      const listed = values.map((value, place) => (place === 0 ? "" : place % (width ?? 1) === 0 ? " / " : holds === "Number" ? " " : "") + value).join("");
      return `${name} = ${width === null ? listed : `[${listed}${cells > DESCRIBED ? " \u2026" : ""}]`}`;
    });
    return texts.join(", ");
  }

  /**
   * Notes each position of a play that ends with `last`.
   * @param {Map<string, import("./search.js").Known>} plays
   * @param {{ key: string, totals: bigint[], place: number }[]} moves
   * @param {bigint[]} last
   */
  learn(plays, moves, last) {
    for (const { key, totals, place } of moves) {
      plays.set(key, { place, rest: last.map((total, score) => (score === 0 && this.scoring.hasBottleneck ? total : total - totals[score])) });
    }
  }

  /** The best play that was found when the page was written. */
  learnBestPlay() {
    const moves = [];
    /** @type {import("./search.js").Step} */
    let at = { key: this.start, totals: this.startTotals };
    for (const place of this.data.play ?? []) {
      const key = at.key ?? "";
      moves.push({ key, totals: at.totals, place });
      at = (this.steps(key, at.totals, true) ?? [])[place];
    }
    this.learn(this.known, moves, at.totals);
    this.hasLearnt = true;
  }

  /**
   * @param {import("./listed.js").Turn} turn
   * @param {boolean} wantsBest
   * @param {() => boolean} isWanted
   * @returns {Promise<import("./listed.js").Advice>}
   */
  async advise({ state, totals }, wantsBest, isWanted) {
    if (!this.hasLearnt) this.learnBestPlay();
    if (!this.known.has(state) && !this.guessed.has(state)) {
      const { end, isProved } = await search(this, state, totals, wantsBest, isWanted);
      if (!end || !isWanted()) return { verdict: isProved && !end ? "lost" : "unknown", isProved, place: -1 };
      const moves = [];
      for (let label = end; label.from; label = label.from) moves.push({ key: label.from.key ?? "", totals: label.from.totals, place: label.place });
      if (!wantsBest && !isProved) return { verdict: "won", isProved, place: moves[moves.length - 1].place, totals: end.totals };
      this.learn(isProved ? this.known : this.guessed, moves, end.totals);
    }
    const { place, rest } = /** @type {import("./search.js").Known} */ (this.known.get(state) ?? this.guessed.get(state));
    return { verdict: "won", isProved: this.known.has(state), place, totals: joined(this.scoring, totals, rest) };
  }
}

/**
 * @param {string} holds
 * @param {bigint} value
 */
function written(holds, value) {
  if (holds === "Character") return value >= 0n && value <= 0x10ffffn ? String.fromCodePoint(Number(value)) : "\ufffd";
  return holds === "Bool" ? String(value !== 0n) : String(value);
}
