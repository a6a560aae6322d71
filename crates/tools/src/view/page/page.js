import { all, Board, byId, pageData, reveal } from "./board.js";

/**
 * @typedef {{ score: string, text: string, isOver: boolean }} Moment
 * @typedef {[number | null, number | null, string, string, string, boolean]} PackedEdge
 * @typedef {{ edges: PackedEdge[], start: Moment, play: number[], own: number[] | null, mistake: number | null,
 *   skipped: number, step: number, films: (import("./board.js").Film | null)[], end: string }} Story
 */

const PACE_MS = 650;

/** @type {Story} */
const story = pageData();
// The edges of the own play have no nodes.
const edges = story.edges.map(([from, to, label, score, text, isOver]) => ({ from: from ?? -1, to: to ?? -1, label, score, text, isOver }));
const boards = story.films.map((film, index) => film && new Board(all(".stages svg")[index], film));
const scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
const nodes = all(".node");
const leaving = edgesBy("from");
const arriving = edgesBy("to");
/** From each node, the edge that comes soonest from the start, and the one that leads soonest to an end. */
const backward = tree([0], leaving, "to");
const onward = tree([...arriving.keys()].filter((node) => !leaving.has(node)), arriving, "from");
let { play, step } = story;
let timer = 0;

/** @param {"from" | "to"} end */
function edgesBy(end) {
  /** @type {Map<number, number[]>} */
  const byNode = new Map();
  for (const [index, edge] of edges.entries()) {
    if (edge[end] >= 0) byNode.set(edge[end], [...(byNode.get(edge[end]) ?? []), index]);
  }
  return byNode;
}

/**
 * Breadth first from some nodes: the edge by which each other one is found.
 * @param {number[]} roots
 * @param {Map<number, number[]>} touching
 * @param {"from" | "to"} far
 */
function tree(roots, touching, far) {
  const found = new Map(roots.map((root) => [root, -1]));
  for (const node of found.keys()) {
    for (const edge of touching.get(node) ?? []) if (!found.has(edges[edge][far])) found.set(edges[edge][far], edge);
  }
  return found;
}

function longest() {
  return Math.max(play.length, story.own?.length ?? 0);
}

/**
 * The nodes that a play passes.
 * @param {number[]} way
 */
function passed(way) {
  return [0, ...way.map((edge) => edges[edge].to)];
}

/**
 * The edges from the start to a node, along the present play as far as may be.
 * @param {number} node
 */
function wayTo(node) {
  const present = passed(play);
  const rest = [];
  let at = node;
  while (!present.includes(at)) {
    const edge = backward.get(at) ?? -1;
    rest.unshift(edge);
    at = edges[edge].from;
  }
  return [...play.slice(0, present.indexOf(at)), ...rest];
}

/**
 * These edges, and then a way to the end: along the play `like` from where they meet it.
 * @param {number[]} way
 * @param {number[]} like
 */
function completed(way, like) {
  const meetings = passed(like);
  const whole = [...way];
  let at = passed(way)[way.length];
  while (!meetings.includes(at)) {
    const edge = onward.get(at) ?? -1;
    if (edge < 0) return whole;
    whole.push(edge);
    at = edges[edge].to;
  }
  return [...whole, ...like.slice(meetings.lastIndexOf(at))];
}

/**
 * Makes the play begin with these edges, and shows the position after them.
 * @param {number[]} way
 */
function choose(way) {
  setPlay(completed(way, play));
  go(way.length, true);
}

/** @param {number[]} chosen */
function setPlay(chosen) {
  play = chosen;
  listMoves("best", play);
  const taken = new Set(play);
  for (const part of all(".flow, .branch")) part.classList.toggle("chosen", taken.has(Number(part.dataset.edge)));
}

/**
 * @param {string} stage
 * @param {number[]} way
 */
function listMoves(stage, way) {
  const list = document.createDocumentFragment();
  for (const [index, edge] of way.entries()) {
    const button = list.appendChild(document.createElement("button"));
    const lost = edge === story.mistake;
    button.textContent = edges[edge].label + (lost ? " !" : "");
    button.classList.toggle("lost", lost);
    button.tabIndex = -1;
    button.ariaLabel = `Move ${story.skipped + index + 1}: ${edges[edge].label}${lost ? ", the first mistake" : ""}`;
    button.addEventListener("click", () => go(index + 1));
  }
  byId(`${stage}-moves`).replaceChildren(list);
}

/**
 * A list or a graph is one stop for the tab key. The focus, if it is within, follows the present part.
 * @param {HTMLElement} group
 * @param {HTMLElement | undefined} present
 */
function rove(group, present) {
  if (!present) return;
  const old = group.querySelector('[tabindex="0"]');
  present.setAttribute("tabindex", "0");
  if (group.contains(document.activeElement)) present.focus({ preventScroll: true });
  if (old !== present) old?.setAttribute("tabindex", "-1");
  reveal(present);
}

/**
 * @param {string} stage
 * @param {number[]} way
 * @param {Board | null} board
 */
function showStage(stage, way, board) {
  const made = way.slice(0, step);
  const last = made.at(-1) ?? -1;
  board?.show([0, ...made.map((edge) => board.film.afterMoves[edge])]);
  for (const trail of all(`#${stage} .trail`)) trail.classList.toggle("shown", made.includes(Number(trail.dataset.edge)));
  for (const marker of all(`#${stage} .marker`)) marker.classList.toggle("shown", Number(marker.dataset.edge) === last);
  // A move that leaves the window has no marker.
  reveal(all(`#${stage} .marker.shown`)[0] ?? all(`#${stage} .trail[data-edge="${last}"]`)[0]);

  const list = byId(`${stage}-moves`);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.children[made.length - 1]?.setAttribute("aria-current", "step");
  rove(list, /** @type {HTMLElement} */ (list.children[Math.max(made.length - 1, 0)]));

  const { score, text, isOver } = edges[last] ?? story.start;
  const first = story.skipped === 0 ? "Start" : "Before the first move shown";
  const move = last < 0 ? first : `Move ${story.skipped + made.length}: ${edges[last].label}`;
  const parts = [move + (last === story.mistake ? " (the first mistake)" : ""), `${score} so far`];
  if (isOver) parts.push(story.end);
  if (!board) parts.push(text);
  const status = all(`#${stage} .status`)[0];
  status.textContent = parts.join(" \u00b7 ");
  status.title = text;
  status.classList.toggle("over", isOver);
}

function presentNode() {
  const at = edges[play[Math.min(step, play.length) - 1]]?.to ?? 0;
  return nodes.find((node) => Number(node.dataset.node) === at);
}

/** @param {number} wanted */
function show(wanted) {
  step = Math.max(0, Math.min(wanted, longest()));
  scrub.max = String(longest());
  scrub.value = String(step);
  showStage("best", play, boards[0]);
  if (story.own) showStage("own", story.own, boards[1]);
  const present = presentNode();
  for (const node of all(".node.current")) node.classList.remove("current");
  present?.classList.add("current");
  if (nodes.length > 0) rove(byId("graph"), present);
}

/**
 * Shows a step, stops playing, and keeps the step and the play in the address.
 * @param {number} wanted
 * @param {boolean} isChoice Back returns to what was shown before it.
 */
function go(wanted, isChoice = false) {
  pause();
  show(wanted);
  const differs = play.findLastIndex((edge) => !story.play.includes(edge));
  const address = `#step=${step}${differs < 0 ? "" : `&via=${play.slice(0, differs + 1).join(".")}`}`;
  if (address === location.hash) return;
  if (isChoice) history.pushState(null, "", address);
  else history.replaceState(null, "", address);
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const way = asked.get("via")?.split(".").map(Number) ?? [];
  const isWay = way.every((edge, index) => edges[edge]?.from === (index === 0 ? 0 : edges[way[index - 1]].to));
  setPlay(isWay && way.length > 0 ? completed(way, story.play) : story.play);
  const wanted = Number(asked.get("step") ?? story.step);
  pause();
  show(Number.isInteger(wanted) ? wanted : story.step);
}

function pause() {
  clearInterval(timer);
  timer = 0;
  byId("run").textContent = "Play";
}

function playOrPause() {
  if (timer !== 0) return go(step);
  show(step === longest() ? 0 : step);
  byId("run").textContent = "Pause";
  timer = setInterval(() => (step + 1 < longest() ? show(step + 1) : go(longest())), PACE_MS);
}

/**
 * Chooses the next node to one side in the graph's row.
 * @param {number} side
 */
function sidestep(side) {
  const here = presentNode()?.getBoundingClientRect();
  if (!here) return;
  const beside = nodes
    .map((node) => ({ node, box: node.getBoundingClientRect() }))
    .filter(({ box }) => Math.abs(box.top + box.bottom - here.top - here.bottom) < here.height && side * (box.left - here.left) > 1)
    .sort((one, other) => side * (one.box.left - other.box.left));
  if (beside.length > 0) choose(wayTo(Number(beside[0].node.dataset.node)));
}

for (const part of all(".node, .branch, .flow")) {
  const { node, edge } = part.dataset;
  const act = () => choose(edge ? [...wayTo(edges[Number(edge)].from), Number(edge)] : wayTo(Number(node)));
  if (node) part.tabIndex = -1;
  part.addEventListener("click", act);
  part.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act();
  });
}

byId("back").addEventListener("click", () => go(step - 1));
byId("forward").addEventListener("click", () => go(step + 1));
byId("run").addEventListener("click", playOrPause);
scrub.addEventListener("input", () => show(scrub.valueAsNumber));
scrub.addEventListener("change", () => go(scrub.valueAsNumber));
window.addEventListener("hashchange", followAddress);
document.addEventListener("keydown", (event) => {
  if (event.target === scrub || event.altKey || event.ctrlKey || event.metaKey) return;
  const back = () => go(step - 1);
  const on = () => go(step + 1);
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = { ArrowLeft: back, ArrowRight: on, Home: () => go(0), End: () => go(longest()) };
  if (event.target === document.body) actions[" "] = playOrPause;
  if (/** @type {Element} */ (event.target).closest("#graph")) {
    Object.assign(actions, { ArrowUp: back, ArrowDown: on, ArrowLeft: () => sidestep(-1), ArrowRight: () => sidestep(1) });
  }
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});

if (story.own) listMoves("own", story.own);
byId("controls").hidden = longest() === 0;
followAddress();
