import { leader, totalsAfter } from "./scoring.js";

/**
 * Positions with their values and moves, and the plays that can be made of them. Numbers in the data are places in its lists, or -1.
 *
 * An entry is its value, and if it has its moves, a hint (-2 if the game is over) and those. A move is its label, name, total, loss
 * (-2 if it is best) and reads, and then its outcomes. An outcome is its effect, its leg, and the entries of the parts that it leaves.
 * @typedef {[number, number?, [number, number, number, number, number, ...number[][]][]?]} PackedEntry
 * @typedef {{ name: string, values: string[], lists: [string, string[]][] }} Axis
 * `bestUnlisted` pairs an entry that has no moves with the label of its best one.
 * @typedef {{ axes: Axis[], down: number | null, across: number, places: number[][], samples: number[][] | null, firstSample: number,
 *   bestUnlisted: [number, number][] }} TableData
 * @typedef {{ kind: "score" | "count" | "chance" | "players", scoring: import("./scoring.js").Scoring, hasParts: boolean, hasDeal: boolean,
 *   isWhole: boolean, start: number[], entries: PackedEntry[], words: string[], values: string[][], reads: number[][],
 *   effects: [string[], string, string | null][], legs: number[], texts: string[] | null, table: TableData | null }} AtlasData
 *
 * @typedef {{ points: bigint[], chance: string, rolls: string | null, leg: number, parts: number[] }} Outcome
 * @typedef {{ label: string, name: string, total: string | null, isBest: boolean, loss: string | null, reads: number[], outcomes: Outcome[] }} Move
 * A move in one of the open parts.
 * @typedef {Move & { part: number, place: number }} Offer
 *
 * A moment of a play. `at` is the entry to show, or -1, and `leg` is the number of its picture: -1 for the start, and null for none.
 * @typedef {{ parts: number[], at: number, mover: number, totals: bigint[], isOver: boolean, leg: number | null, text?: string }} Moment
 * A move that was made, and the moment after it. A hop of the story has that edge, and its nodes.
 * @typedef {Moment & { label: string, offer: Offer | null, outcome: number, edge: number, from: number, to: number }} Hop
 */

const IS_BEST = -2;
const IS_OVER = -2;
/** The terms of a sum that are written out. */
const MOST_TERMS = 6;

/** @param {{ chance: string }} outcome */
export function odds({ chance }) {
  const [cases, of = "1"] = chance.split("/");
  return Number((BigInt(cases) << 53n) / BigInt(of)) / 2 ** 53;
}

export class Atlas {
  /** @param {AtlasData} data */
  constructor(data) {
    this.data = data;
    this.scoring = data.scoring;
  }

  /**
   * In words, and as it fits a cell.
   * @param {number} entry
   * @returns {string[] | undefined}
   */
  value(entry) {
    return this.data.values[this.data.entries[entry]?.[0]];
  }

  /** @param {number} entry */
  text(entry) {
    const { texts, table, hasDeal } = this.data;
    if (entry < 0) return "";
    if (hasDeal && entry === 0) return "before the first roll";
    return texts?.[entry] ?? table?.axes.map((axis, place) => `${axis.name} = ${axis.values[table.places[entry][place]]}`).join(", ") ?? "";
  }

  /**
   * Two players have all open parts before them.
   * @param {Moment} moment
   */
  describe({ parts, at }) {
    return this.scoring.players && parts.length > 1 ? parts.map((part, place) => `@${place + 1}: ${this.text(part)}`).join("; ") : this.text(at);
  }

  /**
   * @param {number} entry
   * @returns {Move[] | null} Null if the page does not carry them.
   */
  moves(entry) {
    const { entries, words, reads, effects } = this.data;
    return (
      entries[entry]?.[2]?.map(([label, name, total, loss, read, ...outcomes]) => ({
        label: words[label],
        name: words[name],
        total: words[total] ?? null,
        isBest: loss === IS_BEST,
        loss: words[loss] ?? null,
        reads: reads[read],
        outcomes: outcomes.map(([effect, leg, ...parts]) => {
          const [points, chance, rolls] = effects[effect];
          return { points: points.map(BigInt), chance, rolls, leg, parts };
        }),
      })) ?? null
    );
  }

  /**
   * The place of a best move, or -1.
   * @param {number} entry
   */
  hint(entry) {
    return Math.max(this.data.entries[entry][1] ?? -1, -1);
  }

  /** @param {number} entry */
  isOver(entry) {
    return this.data.entries[entry][1] === IS_OVER;
  }

  /**
   * A lone player with no move is at a dead end, but for two players that ends the game.
   * @param {number} entry
   */
  isOpen(entry) {
    return !this.isOver(entry) && !(this.scoring.players && this.data.entries[entry][2]?.length === 0);
  }

  /**
   * Two players name a part by its place, so those that are over keep theirs.
   * @param {number} entry
   */
  isKept(entry) {
    return this.isOpen(entry) || (this.data.hasParts && this.scoring.players !== null);
  }

  /** @returns {Moment} */
  first() {
    const parts = this.data.start.filter((part) => this.isKept(part));
    const open = parts.find((part) => this.isOpen(part));
    const at = open ?? this.data.start[0] ?? -1;
    return { parts, at, mover: 0, totals: this.scoring.start.map(BigInt), isOver: open === undefined, leg: this.data.legs[at] ?? -1 };
  }

  /**
   * One player takes the parts in order. Two can move in any, and a move wins if the Grundy numbers of all then cancel.
   * @param {Moment} moment
   * @returns {Offer[] | null}
   */
  offers({ parts, isOver }) {
    if (parts.length === 0) return isOver ? [] : null;
    const offers = [];
    for (const [part, entry] of (this.scoring.players ? parts : parts.slice(0, 1)).entries()) {
      const moves = this.moves(entry);
      if (!moves) return null;
      for (const [place, move] of moves.entries()) offers.push({ ...move, part, place });
    }
    if (!this.scoring.players || parts.length === 1) return offers;
    const before = this.grundy(parts);
    return offers.map((offer) => {
      const left = this.grundy([parts[offer.part], ...offer.outcomes[0].parts]);
      const label = `${offer.label}@${offer.part + 1}`;
      if (before === null || left === null) return { ...offer, label, total: null, isBest: false, loss: null };
      const wins = left === before;
      const isBest = wins || before === 0;
      return { ...offer, label, total: `${left ^ before} with the other parts, a ${wins ? "win" : "loss"}`, isBest, loss: isBest ? null : "gives up the win" };
    });
  }

  /**
   * Of some parts together, if all are known.
   * @param {number[]} parts
   */
  grundy(parts) {
    const numbers = parts.map((part) => Number(this.value(part)?.[1]));
    return numbers.some(Number.isNaN) ? null : numbers.reduce((sum, number) => sum ^ number, 0);
  }

  /**
   * @param {Moment} moment
   * @returns {Offer | undefined}
   */
  best(moment) {
    const offers = this.offers(moment);
    return this.scoring.players && moment.parts.length > 1 ? offers?.find((offer) => offer.isBest) : offers?.[this.hint(moment.parts[0] ?? 0)];
  }

  /**
   * @param {Moment} moment
   * @param {Offer} offer
   * @param {number} outcome
   * @returns {Hop}
   */
  after(moment, offer, outcome) {
    const { points, leg, parts: left } = offer.outcomes[outcome];
    const parts = moment.parts.toSpliced(offer.part, 1, ...left.filter((part) => this.isKept(part)));
    const open = parts.find((part) => this.isOpen(part));
    const at = open ?? left[0] ?? -1;
    const isDeal = this.data.hasDeal && moment.at === 0;
    const passes = this.scoring.players && points[1] !== 1n && !isDeal;
    const picture = leg >= 0 && (open === undefined || this.data.legs.length === 0) ? leg : (this.data.legs[at] ?? -1);
    return {
      ...{ parts, at, isOver: open === undefined, leg: picture < 0 ? null : picture },
      mover: passes ? 1 - moment.mover : moment.mover,
      totals: totalsAfter(this.scoring, moment.totals, points, moment.mover),
      ...{ label: offer.label, offer, outcome, edge: -1, from: -1, to: -1 },
    };
  }

  /**
   * Best moves from a moment on, as far as they are known. Each roll has its likeliest outcome that leads somewhere new.
   * @param {Moment} from
   * @param {number} most
   */
  bestPlay(from, most) {
    const hops = [];
    const seen = new Set();
    let moment = from;
    for (let offer = this.best(moment); offer && hops.length < most; offer = this.best(moment)) {
      seen.add(moment.at);
      const ranks = offer.outcomes.map((outcome) => odds(outcome) + (seen.has(outcome.parts[0]) ? 0 : 1));
      const hop = this.after(moment, offer, ranks.lastIndexOf(ranks.reduce((one, other) => Math.max(one, other))));
      hops.push(hop);
      moment = hop;
      if (seen.has(hop.at) && !this.data.hasParts) break;
    }
    return hops;
  }

  /**
   * With two players: who has won a game that is over, or -1 for a draw.
   * @param {Moment} moment
   */
  winner({ at, mover, totals }) {
    const isStuck = this.data.hasParts || (at >= 0 && !this.isOver(at));
    const gain = BigInt(isStuck ? (this.scoring.stuck ?? 0) : 0);
    return leader(this.scoring, totalsAfter(this.scoring, totals, [gain], mover)[0]);
  }

  /**
   * How the total of a move comes about: `4 + 19`.
   * @param {Move} move
   */
  sum({ outcomes }) {
    if (outcomes.length === 1) return this.term(outcomes[0]);
    const terms = outcomes.slice(0, MOST_TERMS).map((outcome) => `${outcome.chance} \u00d7 (${this.term(outcome)})`);
    return [...terms, ...(outcomes.length > MOST_TERMS ? ["\u2026"] : [])].join(" + ");
  }

  /** What stands between a sum and its total. */
  joint() {
    const { stuck, hasBottleneck, patterns } = this.scoring;
    return (stuck !== null && this.data.kind === "players") || (hasBottleneck && patterns.length > 1) ? ", so: " : " = ";
  }

  /** @param {Outcome} outcome */
  term({ points, parts }) {
    const { kind, hasParts } = this.data;
    const { players, stuck, hasBottleneck, patterns } = this.scoring;
    const words = parts.map((part) => this.value(part)?.[kind === "chance" ? 0 : 1] ?? "?");
    const values = words.map((value) => (value === "\u00d7" ? "no play" : value.startsWith("-") ? `(${value})` : value));
    const passes = players && points[1] !== 1n;
    if (kind === "count") return parts.map((part) => this.value(part)?.[0] ?? "?").join(" \u00d7 ") || "1";
    if (players && hasParts) return `leaves the Grundy number ${values.join(" xor ") || "0"}`;
    if (stuck !== null && kind === "chance") return parts.length === 0 ? String((Number(points[0]) + 1) / 2) : `${passes ? "1 \u2212 " : ""}${values[0]}`;
    if (stuck !== null) return parts.length === 0 ? "the end" : `leaves ${passes ? "the other" : "the mover"} a ${this.value(parts[0])?.[0] ?? "position of unknown value"}`;
    if (hasBottleneck && parts.length > 0) {
      const worst = values.length > 1 ? `${this.scoring.maximizes[0] ? "min" : "max"}(${values.join(", ")})` : values[0];
      return patterns.length > 1 ? `${worst}, and ${points.slice(1).join("/")} more` : worst;
    }
    if (hasBottleneck || patterns.length === 0) return values.join(", ") || String(points[0]);
    return [points.slice(0, patterns.length).join("/"), ...values].join(passes ? " \u2212 " : " + ");
  }
}
