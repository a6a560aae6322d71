/**
 * The one search that a page makes by itself: breadth first, and again from each position that is reached with better totals.
 *
 * A position is a key. A step with no key ends the game. `known` has positions from which a best play is known, with its first
 * move and what it adds to the totals.
 * @typedef {{ key: string | null, totals: bigint[] }} Step
 * @typedef {{ place: number, rest: bigint[] }} Known
 * @typedef {{ steps(key: string, totals: bigint[]): Step[] | null, known: Map<string, Known>, scoring: import("./scoring.js").Scoring,
 *   isMonotone: boolean }} Space `steps` is null where the game is over. It is monotone if no move makes the first score better.
 * @typedef {{ key: string | null, totals: bigint[], from: Label | null, place: number }} Label
 */

/** It gives up after so many positions, or so many letters of their keys, or this long. */
const SEARCHED = { positions: 300_000, letters: 40_000_000, ms: 6000 };
/** It lets the page answer its reader this often. */
const BREATH_MS = 25;

/**
 * Whether `one` is strictly better.
 * @param {import("./scoring.js").Scoring} scoring
 * @param {bigint[]} one
 * @param {bigint[]} other
 */
export function isBetter({ maximizes }, one, other) {
  const score = one.findIndex((total, place) => total !== other[place]);
  return score >= 0 && one[score] > other[score] === maximizes[score];
}

/**
 * The totals once a known rest of a play is added. For a bottleneck the rest has the value in the end.
 * @param {import("./scoring.js").Scoring} scoring
 * @param {bigint[]} totals
 * @param {bigint[]} rest
 */
export function joined({ hasBottleneck }, totals, rest) {
  return totals.map((total, score) => (score === 0 && hasBottleneck ? rest[0] : total + rest[score]));
}

/**
 * Finds the end of the best play that it can. It `isProved` if no other play is better, or with no end, if there is no play.
 * @param {Space} space
 * @param {string} key
 * @param {bigint[]} totals
 * @param {boolean} wantsBest Otherwise the first play will do.
 * @param {() => boolean} isWanted
 * @returns {Promise<{ end: Label | null, isProved: boolean }>}
 */
export async function search(space, key, totals, wantsBest, isWanted) {
  const { scoring, known } = space;
  /** @type {Label[]} */
  const waiting = [{ key, totals, from: null, place: -1 }];
  const labels = new Map([[key, waiting[0]]]);
  const most = Math.min(SEARCHED.positions, SEARCHED.letters / (key.length + 1));
  const began = performance.now();
  let breath = began + BREATH_MS;
  /** @type {Label | null} */
  let end = null;
  for (const [visits, label] of waiting.entries()) {
    if (visits % 64 === 63 && performance.now() > breath) {
      await new Promise((resume) => setTimeout(resume));
      breath = performance.now() + BREATH_MS;
    }
    if (waiting.length > most || breath > began + SEARCHED.ms || !isWanted() || (end && !wantsBest)) return { end, isProved: false };
    const isOutdone = label.key !== null && labels.get(label.key) !== label;
    const isHopeless = space.isMonotone && end && (totals.length === 1 ? !isBetter(scoring, label.totals, end.totals) : isBetter(scoring, [end.totals[0]], [label.totals[0]]));
    if (isOutdone || isHopeless) continue;
    const rest = label.key === null ? undefined : known.get(label.key)?.rest;
    const steps = label.key === null || rest ? null : space.steps(label.key, label.totals);
    if (!steps) {
      const last = rest ? joined(scoring, label.totals, rest) : label.totals;
      if (!end || isBetter(scoring, last, end.totals)) end = { ...label, totals: last };
      continue;
    }
    for (const [place, step] of steps.entries()) {
      const old = step.key === null ? undefined : labels.get(step.key);
      if (old && !isBetter(scoring, step.totals, old.totals)) continue;
      const next = { key: step.key, totals: step.totals, from: label, place };
      if (step.key !== null) labels.set(step.key, next);
      waiting.push(next);
    }
  }
  return { end, isProved: true };
}
