/**
 * The best plays as a graph, and the reader's own play. An edge is its nodes, its label, the totals after it, the place of its move,
 * the entry that it leads to or else that position in words, and whether the game is then over. The edges of the own play have no nodes.
 * @typedef {[number, number, string, string[], number, number | string, number]} PackedEdge
 * @typedef {{ edges: PackedEdge[], first: { totals: string[], at: number, isOver: boolean }, play: number[], own: number[] | null,
 *   skipped: number }} StoryData
 * @typedef {import("./atlas.js").Hop} StoryHop
 */

export class Story {
  /**
   * @param {StoryData} data
   * @param {import("./atlas.js").Atlas} atlas
   */
  constructor(data, atlas) {
    const moment = (/** @type {string[]} */ totals, /** @type {number} */ at, /** @type {boolean} */ isOver) => ({
      ...{ parts: at < 0 || isOver ? [] : [at], at, mover: 0, totals: totals.map(BigInt), isOver },
    });
    /** @type {import("./atlas.js").Moment} */
    this.first = { ...moment(data.first.totals, data.first.at, data.first.isOver), leg: -1 };
    const entries = new Map([[0, this.first.at]]);
    /** @type {StoryHop[]} */
    this.edges = [];
    for (const [edge, [from, to, label, totals, place, target, isOver]] of data.edges.entries()) {
      const at = typeof target === "number" ? target : -1;
      const source = from >= 0 ? entries.get(from) : edge === data.own?.[0] ? this.first.at : this.edges[edge - 1].at;
      const move = place < 0 ? undefined : atlas.moves(source ?? -1)?.[place];
      const text = typeof target === "string" ? target : undefined;
      entries.set(to, at);
      this.edges.push({ ...moment(totals, at, isOver === 1), leg: edge, text, label, offer: move ? { ...move, part: 0, place } : null, outcome: 0, edge, from, to });
    }
    this.play = data.play.map((edge) => this.edges[edge]);
    this.own = data.own?.map((edge) => this.edges[edge]) ?? null;
    this.leaving = this.edgesBy("from");
    const arriving = this.edgesBy("to");
    /** From each node, the edge that comes soonest from the start, and the one that leads soonest to an end. */
    this.backward = spanningTree([0], this.leaving, "to");
    this.onward = spanningTree([...arriving.keys()].filter((node) => !this.leaving.has(node)), arriving, "from");
  }

  /** @param {"from" | "to"} end */
  edgesBy(end) {
    /** @type {Map<number, StoryHop[]>} */
    const byNode = new Map();
    for (const edge of this.edges) {
      if (edge[end] >= 0) byNode.set(edge[end], [...(byNode.get(edge[end]) ?? []), edge]);
    }
    return byNode;
  }

  /**
   * The edges from the start to a node, along `play` as far as may be.
   * @param {number} node
   * @param {StoryHop[]} play
   */
  wayTo(node, play) {
    const present = passed(play);
    const rest = [];
    let at = node;
    while (!present.includes(at)) {
      const edge = /** @type {StoryHop} */ (this.backward.get(at));
      rest.unshift(edge);
      at = edge.from;
    }
    return [...play.slice(0, present.indexOf(at)), ...rest];
  }

  /**
   * These edges, and then a way to the end: along the play `like` from where they meet it.
   * @param {StoryHop[]} way
   * @param {StoryHop[]} like
   */
  completed(way, like) {
    const meetings = passed(like);
    const whole = [...way];
    let at = way.at(-1)?.to ?? 0;
    while (!meetings.includes(at)) {
      const edge = this.onward.get(at);
      if (!edge) return whole;
      whole.push(edge);
      at = edge.to;
    }
    return [...whole, ...like.slice(meetings.lastIndexOf(at))];
  }
}

/**
 * The nodes that a play passes. It has -1 once it has left the graph.
 * @param {StoryHop[]} way
 */
function passed(way) {
  return [0, ...way.map((edge) => edge.to)];
}

/**
 * Breadth first from some nodes: the edge by which each other one is found.
 * @param {number[]} roots
 * @param {Map<number, StoryHop[]>} touching
 * @param {"from" | "to"} far
 */
function spanningTree(roots, touching, far) {
  /** @type {Map<number, StoryHop | null>} */
  const found = new Map(roots.map((root) => [root, null]));
  for (const node of found.keys()) {
    for (const edge of touching.get(node) ?? []) if (!found.has(edge[far])) found.set(edge[far], edge);
  }
  return found;
}
