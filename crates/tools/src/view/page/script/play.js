import { Board } from "./board.js";
import { all, byId, pageData, reveal } from "./dom.js";

/**
 * Positions are numbered from 0, the start. Each one's `moves` are pairs of a kind and a position, and its hint is
 * the place of a best move, or -1 if the game is over or cannot be won.
 * @typedef {{ label: string, points: string[], direction: string | null }} Kind
 * @typedef {{ name: string, units: string[], hasBottleneck: boolean, start: string[], best: string[] | null,
 *   kinds: Kind[], moves: number[][], hints: number[], ends: number[], picture?: string, legend?: string,
 *   film?: import("./board.js").Film, markers?: string[], texts?: string[] }} Level
 * @typedef {Kind & { to: number }} Move
 */

const SWIPE_PX = 24;
const MOST_CHOICES = 200;

/** @type {Level[]} */
const levels = pageData();
const picker = /** @type {HTMLSelectElement} */ (byId("level"));
const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const stage = byId("stage");
let level = levels[0];
/** @type {Board | null} */
let board = null;
/** @type {Move[]} */
let made = [];
let hasArrows = false;

function here() {
  return made.at(-1)?.to ?? 0;
}

/** @returns {Move[]} */
function legal(at = here()) {
  const pairs = level.moves[at];
  return pairs.filter((_, place) => place % 2 === 0).map((kind, place) => ({ ...level.kinds[kind], to: pairs[2 * place + 1] }));
}

function isOver() {
  return level.ends.includes(here());
}

/** @param {number} at */
function frameOf(at) {
  return at === 0 ? 0 : (level.film?.afterMoves[at - 1] ?? 0);
}

function scores() {
  return level.units.map((_, score) => {
    const points = made.map((move) => BigInt(move.points[score]));
    const start = BigInt(level.start[score]);
    return String(score === 0 && level.hasBottleneck ? (points.at(-1) ?? start) : points.reduce((sum, each) => sum + each, start));
  });
}

/** @param {number} number */
function open(number) {
  level = levels[number];
  picker.selectedIndex = number;
  made = [];
  // The program wrote this markup, and escaped all text in it.
  stage.innerHTML = level.picture ?? "";
  byId("legend").innerHTML = level.legend ?? "";
  board = level.film ? new Board(stage, level.film) : null;
  const isDistinct = (/** @type {Move[]} */ moves) => new Set(moves.map((move) => move.direction)).size === moves.length;
  hasArrows = level.kinds.every((kind) => kind.direction) && level.moves.every((_, at) => isDistinct(legal(at)));
  byId("pad").hidden = !hasArrows;
  byId("list").hidden = hasArrows;
  stage.classList.toggle("touched", board !== null || hasArrows);
  byId("keys").textContent = hasArrows
    ? "Arrow keys or a swipe move. U undoes, R restarts, H hints, and W says whether you can still win."
    : `Type a move and press Enter${board ? ", or drag a piece" : ""}. Ctrl-Z undoes, and ? hints.`;
  show();
}

function show(message = "") {
  board?.show([0, ...made.map((move) => frameOf(move.to))]);
  const piece = stage.querySelector(".piece-at");
  if (piece) piece.innerHTML = level.markers?.[here()] ?? "";
  reveal(piece);
  byId("text").textContent = level.texts?.[here()] ?? "";
  const score = scores();
  const parts = level.units.map((unit, place) => `${unit} ${score[place]}${level.best ? ` (best ${level.best[place]})` : ""}`);
  if (!level.units.includes("moves")) parts.unshift(`move ${made.length}`);
  byId("score").textContent = parts.join(" \u00b7 ");

  const isBest = score.every((each, place) => each === level.best?.[place]);
  const end = isBest ? "Solved, and no play is better." : "Solved. A better play exists.";
  const stuck = legal().length === 0 ? "No move is left. Undo, or restart." : "";
  byId("message").textContent = isOver() ? end : message || stuck;
  byId("message").classList.toggle("over", isOver());
  byId("next").hidden = !isOver() || level === levels.at(-1);
  for (const button of all("#pad button")) button.classList.remove("hinted");
  filter.value = "";
  listChoices();
}

/** The moves whose labels hold what was typed, those that equal it or begin with it first. */
function matches() {
  const typed = filter.value.trim().toLowerCase();
  const rank = (/** @type {Move} */ { label }) => (label === filter.value ? 0 : label.toLowerCase().startsWith(typed) ? 1 : 2);
  const moves = legal().filter((move) => move.label.toLowerCase().includes(typed));
  return typed === "" ? moves : moves.sort((one, other) => rank(one) - rank(other));
}

function listChoices() {
  const moves = matches();
  const buttons = moves.slice(0, MOST_CHOICES).map((move) => {
    const button = document.createElement("button");
    button.textContent = move.label || "(no label)";
    // Moves with one label differ in what they score.
    if (moves.some((other) => other !== move && other.label === move.label)) button.append(` (${move.points.join(", ")})`);
    button.dataset.move = `${move.to} ${move.points}`;
    button.addEventListener("click", () => make(move));
    return button;
  });
  const more = moves.length > MOST_CHOICES ? [`and ${moves.length - MOST_CHOICES} more`] : [];
  const hadFocus = byId("choices").contains(document.activeElement);
  byId("choices").replaceChildren(...buttons, ...more);
  if (hadFocus) buttons[0]?.focus({ preventScroll: true });
}

/** @param {Move | undefined} move */
function make(move) {
  if (!move) return;
  made.push(move);
  show();
}

/** @param {string | undefined} direction */
function steer(direction) {
  make(legal().find((move) => move.direction === direction));
}

function undo() {
  made.pop();
  show();
}

function restart() {
  made = [];
  show();
}

function winnable() {
  if (level.hints[here()] >= 0) return show("The game can still be won.");
  const passed = [0, ...made.map((move) => move.to)];
  const back = made.length - passed.findLastIndex((at) => level.hints[at] >= 0);
  show(back > made.length ? "No play wins this level." : `The game can no longer be won. Undo ${back} ${back === 1 ? "move" : "moves"}.`);
}

function hint() {
  const move = legal()[level.hints[here()]];
  if (!move) return winnable();
  show(`Hint: ${hasArrows ? move.direction : move.label}`);
  const button = all(hasArrows ? `#pad [data-direction="${move.direction}"]` : `#choices [data-move="${move.to} ${move.points}"]`)[0];
  button?.classList.add("hinted");
  reveal(button);
}

/**
 * The move that shifts the whole piece in one cell towards another, as far as may be.
 * @param {Board} board
 * @param {number} from
 * @param {number} to
 */
function dragged(board, from, to) {
  const before = board.symbols(frameOf(here()));
  const piece = [...before.keys()].filter((cell) => before[cell] === before[from]);
  const { columns } = board.film;
  const down = Math.floor(to / columns) - Math.floor(from / columns);
  const right = (to % columns) - (from % columns);
  const unit = Math.abs(down) > Math.abs(right) ? Math.sign(down) * columns : Math.sign(right);
  for (let far = Math.max(Math.abs(down), Math.abs(right)); far > 0; far -= 1) {
    const move = legal().find(({ to }) => {
      const after = board.symbols(frameOf(to));
      return piece.every((cell) => after[cell + far * unit] === before[from]);
    });
    if (move) return move;
  }
  return undefined;
}

/** @type {PointerEvent | null} */
let press = null;
stage.addEventListener("pointerdown", (event) => {
  press = event;
});
window.addEventListener("pointerup", (event) => {
  if (!press) return;
  const right = event.clientX - press.clientX;
  const down = event.clientY - press.clientY;
  if (hasArrows && Math.hypot(right, down) >= SWIPE_PX) {
    steer(Math.abs(right) > Math.abs(down) ? (right > 0 ? "right" : "left") : down > 0 ? "down" : "up");
  } else if (board && !hasArrows) {
    make(dragged(board, board.cellAt(press), board.cellAt(event)));
  }
  press = null;
});

for (const button of all("#pad button")) button.addEventListener("click", () => steer(button.dataset.direction));
for (const [id, action] of Object.entries({ undo, restart, hint, winnable })) byId(id).addEventListener("click", action);
byId("next").addEventListener("click", () => pick(picker.selectedIndex + 1));
picker.addEventListener("change", () => pick(picker.selectedIndex));
filter.addEventListener("input", listChoices);
document.addEventListener("keydown", (event) => {
  if (event.target === picker || event.altKey) return;
  const key = event.key.toLowerCase();
  /** @type {Record<string, (() => void) | undefined>} */
  let actions = { "?": hint };
  if (event.ctrlKey || event.metaKey) actions = { z: undo };
  else if (hasArrows && key.startsWith("arrow")) actions[key] = () => steer(key.slice("arrow".length));
  else if (hasArrows) Object.assign(actions, { u: undo, z: undo, backspace: undo, r: restart, h: hint, w: winnable });
  else if (event.target === filter) actions.enter = () => make(matches()[0]);
  else if (key.length === 1 && key !== " " && key !== "?") filter.focus();
  const action = actions[key];
  if (!action) return;
  event.preventDefault();
  action();
});

/** @param {number} number */
function pick(number) {
  history.replaceState(null, "", `#level=${number + 1}`);
  picker.blur();
  open(number);
}

function followAddress() {
  const asked = Number(new URLSearchParams(location.hash.slice(1)).get("level")) - 1;
  open(levels[asked] ? asked : 0);
}

picker.append(...levels.map((each) => new Option(each.name)));
picker.hidden = levels.length === 1;
window.addEventListener("hashchange", followAddress);
followAddress();
