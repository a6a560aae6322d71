/**
 * How points add up, and how they are put in words. A pattern is the words for 1, and those for any other value with `#` in its place.
 * There are no patterns if the score is not worth showing. With two players the score is the first one's lead.
 * @typedef {{ patterns: string[][], maximizes: boolean[], start: string[], hasBottleneck: boolean, players: string[] | null,
 *   stuck: number | null }} Scoring
 */

/**
 * The totals after one more move. For a bottleneck its points are the value that it leaves.
 * @param {Scoring} scoring
 * @param {bigint[]} totals
 * @param {bigint[]} points
 * @param {number} mover
 */
export function totalsAfter(scoring, totals, points, mover = 0) {
  if (mover === 1) return [totals[0] - points[0]];
  return totals.map((total, score) => (score === 0 && scoring.hasBottleneck ? points[0] : total + points[score]));
}

/**
 * @param {Scoring} scoring
 * @param {(bigint | string)[]} totals
 */
export function inWords(scoring, totals) {
  return scoring.patterns.map(([one, other], score) => (String(totals[score]) === "1" ? one : other.replace("#", String(totals[score])))).join(", ");
}

/**
 * Who is ahead by a lead of the first player, or -1 if neither is.
 * @param {Scoring} scoring
 * @param {bigint} lead
 */
export function leader(scoring, lead) {
  if (lead === 0n) return -1;
  return lead > 0n === scoring.maximizes[0] ? 0 : 1;
}

/**
 * `6 steps so far`, or `Bob leads by 2`. It is empty if there is nothing to say.
 * @param {Scoring} scoring
 * @param {bigint[]} totals
 */
export function soFar(scoring, totals) {
  if (scoring.patterns.length === 0) return "";
  if (!scoring.players) return `${inWords(scoring, totals)} so far`;
  const ahead = leader(scoring, totals[0]);
  return ahead < 0 ? "level" : `${scoring.players[ahead]} leads by ${totals[0] < 0n ? -totals[0] : totals[0]}`;
}
