import { Atlas } from "./atlas.js";

/**
 * What the page to play on asks of the rules, whether they are listed or compiled.
 *
 * A turn is a position in a play; `state` is for its rules alone. A pick is a legal move, with each turn that it can lead to.
 * A picture is rows of characters, as their codes.
 * @typedef {{ state: any, totals: bigint[], mover: number, isOver: boolean, winner: number, leg: number | null }} Turn
 * @typedef {{ label: string, points: string, outcomes: { chance: string, rolls: string | null, turn: Turn }[] }} Pick
 * @typedef {ArrayLike<number>[]} Picture
 * What best play can still get: the place of its next move, and the totals in the end, or else a value in words.
 * @typedef {{ verdict: "won" | "lost" | "unknown", isProved: boolean, place: number, totals?: bigint[], words?: string }} Advice
 * @typedef {{ first(): Turn, picks(turn: Turn): Pick[], picture(turn: Turn): Picture | null, text(turn: Turn): string,
 *   advise(turn: Turn, wantsBest: boolean, isWanted: () => boolean): Promise<Advice> }} Rules
 */

/** Rules of which the page has every position. */
export class Listed {
  /**
   * @param {import("./atlas.js").AtlasData} data
   * @param {{ first: string[], ofLegs: number[], all: string[][] } | undefined} pictures
   */
  constructor(data, pictures) {
    this.atlas = new Atlas(data);
    this.pictures = pictures;
  }

  /**
   * @param {import("./atlas.js").Moment} moment
   * @returns {Turn}
   */
  turn(moment) {
    const { totals, mover, isOver, leg } = moment;
    return { state: moment, totals, mover, isOver, leg, winner: isOver && this.atlas.scoring.players ? this.atlas.winner(moment) : -1 };
  }

  first() {
    return this.turn(this.atlas.first());
  }

  /** @param {Turn} turn */
  picks({ state }) {
    return (this.atlas.offers(state) ?? []).map((offer) => ({
      label: offer.label,
      points: offer.outcomes[0].points.join(", "),
      outcomes: offer.outcomes.map(({ chance, rolls }, outcome) => ({ chance, rolls, turn: this.turn(this.atlas.after(state, offer, outcome)) })),
    }));
  }

  /** @param {Turn} turn */
  picture({ leg }) {
    const { pictures } = this;
    const rows = pictures && leg !== null && (pictures.all[pictures.ofLegs[leg]] ?? pictures.first);
    return rows ? rows.map((row) => Array.from(row, (character) => character.codePointAt(0) ?? 0)) : null;
  }

  /** @param {Turn} turn */
  text({ state }) {
    return this.atlas.describe(state);
  }

  /**
   * @param {Turn} turn
   * @returns {Promise<Advice>}
   */
  async advise({ state }) {
    const { atlas } = this;
    const best = atlas.best(state);
    if (!best) return { verdict: "lost", isProved: true, place: -1 };
    const place = (atlas.offers(state) ?? []).findIndex((offer) => offer.part === best.part && offer.place === best.place);
    if (atlas.data.kind === "chance" || atlas.scoring.players) return { verdict: "won", isProved: true, place, words: best.total ?? "" };
    const end = atlas.bestPlay(state, atlas.data.entries.length).at(-1);
    return { verdict: "won", isProved: true, place, totals: end?.isOver ? end.totals : undefined };
  }
}
