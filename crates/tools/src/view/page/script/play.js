import { odds } from "./atlas.js";
import { Compiled } from "./compiled.js";
import { all, byId, element, pageData, reveal, setFragment, shape } from "./dom.js";
import { Field } from "./field.js";
import { InputView } from "./input.js";
import { Listed } from "./listed.js";
import { Progress } from "./progress.js";
import { inWords, soFar } from "./scoring.js";
import { isBetter } from "./search.js";
import { Stage } from "./stage.js";

/**
 * A level has its rules `compiled`, or else an `atlas`. It is pictured by a `field`, or by a `stage` with marks, or in words.
 * @typedef {{ name: string, scoring: import("./scoring.js").Scoring, isSolved: boolean, best: string[] | null, mean: string | null,
 *   input: string, hasArrows: boolean, goal?: string | null, compiled?: import("./compiled.js").CompiledData,
 *   atlas?: import("./atlas.js").AtlasData, pictures?: import("./listed.js").Listed["pictures"], field?: import("./field.js").FieldData,
 *   stage?: { picture: string, legend: string, data: import("./stage.js").StageData } }} Level
 * @typedef {import("./listed.js").Turn} PlayedTurn
 */

const MOST_CHOICES = 200;
const THINKING_MS = 450;
/** The labels that stand for each direction, as the program's `Direction` has them. */
const DIRECTIONS = { left: "l left w west < \u2190", right: "r right e east > \u2192", up: "u up n north ^ \u2191", down: "d down s south v \u2193" };

/** @type {{ common: { id: string, side: number, tiles: Record<string, string> }, levels: Level[] }} */
const { common, levels } = pageData();
const progress = new Progress(common.id);
const picker = /** @type {HTMLSelectElement} */ (byId("level"));
const sides = /** @type {HTMLSelectElement} */ (byId("side"));
const filter = /** @type {HTMLInputElement} */ (byId("filter"));

/** @param {string} label */
function directionOf(label) {
  return Object.entries(DIRECTIONS).find(([, labels]) => labels.split(" ").includes(label.trim().toLowerCase()))?.[0];
}

/** One level, as it is being played. */
class Game {
  /**
   * @param {number} number
   * @param {import("./listed.js").Rules} rules
   */
  constructor(number, rules) {
    this.level = levels[number];
    this.rules = rules;
    this.kept = progress.of(number);
    this.kept.side ??= common.side;
    this.turns = [rules.first()];
    /** @type {import("./listed.js").Pick[]} */
    this.picks = [];
    /** Goes up with each change, so that a search or a reply that comes too late is dropped. */
    this.version = 0;
    this.hasArrows = this.level.hasArrows;
    const { field, stage, input } = this.level;
    // The program wrote this markup, and escaped all text in it.
    byId("stage").innerHTML = stage?.picture ?? (field ? "" : input);
    byId("given").innerHTML = stage || field ? input : "";
    byId("legend").innerHTML = stage?.legend ?? field?.legend ?? "";
    byId("goal").textContent = this.goal();
    this.input = new InputView(byId("stage"));
    this.stage = stage && new Stage(byId("stage"), stage.data);
    const steered = (/** @type {number[]} */ [down, right]) => this.steered(right < 0 ? "left" : right > 0 ? "right" : down < 0 ? "up" : "down");
    this.field = field && new Field(byId("stage"), field, common.tiles, { make: (place) => this.make(place), steered });
    for (const vertex of this.input.vertices) vertex.addEventListener("click", () => this.make(this.leadingTo(vertex.dataset.vertex ?? "")));
    for (const [place, outcome] of this.kept.moves) {
      const turn = rules.picks(this.here())[place]?.outcomes[outcome]?.turn;
      if (!turn) break;
      this.turns.push(turn);
    }
    this.kept.moves.length = this.turns.length - 1;
  }

  here() {
    return this.turns[this.turns.length - 1];
  }

  goal() {
    const { scoring, goal, mean } = this.level;
    const units = scoring.patterns.map(([, pattern], score) => `${pattern.replace("#", "").trim()} as ${scoring.maximizes[score] ? "high" : "low"} as you can`);
    const aim = scoring.players ? "Beat an opponent who plays perfectly" : units.length > 0 ? `Get your ${units.join(", and then your ")}` : "Find a way to the end";
    let outlook = units.length > 0 ? `that is ${mean} on average` : `the probability is ${mean}`;
    if (scoring.players) outlook = `${scoring.players[0]} ${units.length > 0 ? `leads by ${mean} on average` : `wins with probability ${mean}`}`;
    return `${aim}${goal ? `. The game ends when ${goal}` : ""}.${mean ? ` With best play, ${outlook}.` : ""}`;
  }

  /** The deal of a game with chance and the opponent's moves are not the reader's. */
  isReaders(turn = this.here()) {
    const isDeal = this.level.atlas?.hasDeal && turn === this.turns[0];
    return !isDeal && (!this.level.scoring.players || turn.mover === this.kept.side);
  }

  /** @param {string} direction */
  steered(direction) {
    return this.hasArrows ? this.picks.findIndex((pick) => directionOf(pick.label) === direction) : -1;
  }

  /**
   * The move that goes to a vertex of the graph and scores best, or -1.
   * @param {string} vertex
   */
  leadingTo(vertex) {
    const turns = this.picks.map((pick) => pick.outcomes[0].turn);
    const places = [...turns.keys()].filter((place) => this.picks[place].outcomes.length === 1 && this.input.names(this.rules.text(turns[place]), vertex));
    return places.reduce((best, place) => (isBetter(this.level.scoring, turns[place].totals, turns[best].totals) ? place : best), places[0] ?? -1);
  }

  /**
   * @param {number} place
   * @param {string} said What is still to be said of the moves before.
   */
  make(place, said = "", isReply = false) {
    const pick = this.picks[place];
    if (!pick || this.isReaders() === isReply) return;
    let left = Math.random();
    const outcome = pick.outcomes.findIndex((each, last) => {
      left -= odds(each);
      return left < 0 || last === pick.outcomes.length - 1;
    });
    const { rolls, turn } = pick.outcomes[outcome];
    const { players } = this.level.scoring;
    const who = isReply ? (players && this.turns.length > (this.level.atlas?.hasDeal ? 1 : 0) ? players[this.here().mover] : "") : "You";
    const news = rolls ? `${who ? `${who}: ${pick.label}, ` : ""}${who ? "r" : "R"}olled ${rolls}.` : isReply ? `${who} played ${pick.label}.` : "";
    this.turns.push(turn);
    this.kept.moves.push([place, outcome]);
    this.show([said.split(/(?<=\.) /).at(-1), news].filter(Boolean).join(" "));
  }

  undo() {
    const last = this.turns.slice(0, -1).findLastIndex((turn) => this.isReaders(turn));
    if (last >= 0) this.keep(last);
  }

  /** @param {number} moves */
  keep(moves) {
    this.turns.length = moves + 1;
    this.kept.moves.length = moves;
    this.show();
  }

  show(news = "") {
    const { rules, level } = this;
    const turn = this.here();
    this.version += 1;
    let trouble = "";
    try {
      this.picks = rules.picks(turn);
    } catch (error) {
      [this.picks, trouble] = [[], `${/** @type {Error} */ (error).message} Undo, or restart.`];
    }
    this.hasArrows = level.hasArrows && new Set(this.picks.map((pick) => directionOf(pick.label)).filter(Boolean)).size === this.picks.length;
    this.draw();
    byId("score").textContent = this.score();
    const ending = turn.isOver ? this.ending() : null;
    const hasNoPlay = level.isSolved && !level.best && this.turns.length === 1;
    const stuck = this.picks.length === 0 ? "No move is left. Undo, or restart." : "";
    say([news, ending?.words ?? (trouble || (hasNoPlay ? "No play wins this level." : stuck))].filter(Boolean).join(" "), ending?.isGood);
    byId("pad").hidden = !this.hasArrows;
    byId("list").hidden = this.hasArrows;
    for (const button of all("#pad button")) button.classList.remove("hinted");
    const pieces = this.field ? "Tap or drag a piece" : this.stage ? "Tap where you want to go" : "Choose a move";
    byId("touch").textContent = this.hasArrows ? `${this.field ? "Swipe, tap a cell, or use" : "Use"} the arrows.` : `${pieces}${pieces.startsWith("Tap") ? ", or choose a move" : ""}.`;
    byId("keys").textContent = this.hasArrows
      ? "Arrow keys move. U undoes, R restarts, H hints, and W says whether you can still win."
      : `${pieces}, or type a move and press Enter. Ctrl-Z undoes, and ? hints.`;
    filter.value = "";
    this.listPicks();
    listLevels();
    progress.save();
    if (!turn.isOver && !this.isReaders()) this.reply(news);
  }

  draw() {
    const { rules, turns, picks } = this;
    const pictures = this.field ? turns.slice(-2).map((turn) => rules.picture(turn)) : [];
    const picture = pictures.at(-1) ?? pictures[0];
    const afters = () => picks.map(({ outcomes }) => (outcomes.length === 1 ? rules.picture(outcomes[0].turn) : null));
    if (picture) this.field?.show(picture, pictures.length > 1 ? pictures[0] : null, afters);
    const text = rules.text(this.here());
    byId("text").textContent = picture ? "" : text;
    this.input.standAt(text);
    if (!this.stage) return;
    this.stage.show(turns.map((turn) => turn.leg));
    const markers = picks.map(({ outcomes }) => this.stage?.marker(outcomes[0].turn.leg));
    for (const [place, marker] of markers.entries()) {
      if (!marker || markers.indexOf(marker) !== markers.lastIndexOf(marker)) continue;
      const target = shape("g", { class: "target" });
      target.innerHTML = marker;
      target.addEventListener("click", () => this.make(place));
      this.stage.layers?.append(target);
    }
  }

  score() {
    const { scoring, best, mean, isSolved } = this.level;
    const { totals } = this.here();
    const moves = this.turns.length - 1;
    if (scoring.players || mean) return [`move ${moves}`, soFar(scoring, totals)].filter(Boolean).join(" \u00b7 ");
    const units = scoring.patterns.map(([, pattern]) => pattern.replace("#", "").trim());
    const parts = units.map((unit, score) => `${unit} ${totals[score]}${best ? ` (best ${best[score]})` : isSolved ? "" : " (best not known)"}`);
    return [...(units.includes("moves") ? [] : [`move ${moves}`]), ...parts].join(" \u00b7 ");
  }

  /** Marks the level too. */
  ending() {
    const { scoring, best, mean } = this.level;
    const { totals, winner } = this.here();
    const got = inWords(scoring, totals);
    let [words, mark] = ["Solved, and no play is better.", 2];
    if (scoring.players) [words, mark] = winner < 0 ? ["It is a draw.", 1] : winner === this.kept.side ? ["You win.", 2] : [`${scoring.players[winner]} wins.`, 0];
    else if (mean) [words, mark] = [got ? `Over, with ${got}.` : "The game is over.", 1];
    else if (!best) [words, mark] = [got ? `Finished, with ${got}.` : "Solved.", 1];
    else if (String(totals) !== String(best)) [words, mark] = [`${scoring.maximizes[0] ? "Over" : "Solved"}, with ${got}; the best is ${best.join(", ")}.`, scoring.maximizes[0] ? 0 : 1];
    this.kept.mark = Math.max(this.kept.mark, mark);
    const isPackDone = levels.length > 1 && mark > 0 && levels.every((_, number) => progress.of(number).mark > 0);
    return { words: words + (isPackDone ? ` You have finished all ${levels.length} levels.` : ""), isGood: mark === 2 || (mark === 1 && !scoring.players && !mean) };
  }

  /** @param {string} said */
  async reply(said) {
    const { version } = this;
    const { place } = await this.rules.advise(this.here(), true, () => true);
    await new Promise((resume) => setTimeout(resume, this.turns.length > 1 ? THINKING_MS : 0));
    if (version === this.version && game === this) this.make(Math.max(place, 0), said, true);
  }

  /** The places of the moves whose labels hold what was typed, those that equal it or begin with it first. */
  matches() {
    const typed = filter.value.trim().toLowerCase();
    const labels = this.picks.map(({ label }) => label.toLowerCase());
    const rank = (/** @type {number} */ place) => (this.picks[place].label === filter.value ? 0 : labels[place].startsWith(typed) ? 1 : 2);
    const places = [...labels.keys()].filter((place) => labels[place].includes(typed));
    return typed === "" ? places : places.sort((one, other) => rank(one) - rank(other));
  }

  listPicks() {
    const places = this.isReaders() ? this.matches() : [];
    const buttons = places.slice(0, MOST_CHOICES).map((place) => {
      const { label, points } = this.picks[place];
      // Moves with one label differ in what they score.
      const isShared = this.picks.some((other, each) => each !== place && other.label === label);
      const button = element("button", "", isShared ? `${label} (${points})` : label);
      button.dataset.place = String(place);
      button.addEventListener("click", () => this.make(place));
      return button;
    });
    const hadFocus = byId("legal").contains(document.activeElement);
    byId("legal").replaceChildren(...buttons, ...(places.length > MOST_CHOICES ? [`and ${places.length - MOST_CHOICES} more`] : []));
    if (hadFocus) buttons[0]?.focus({ preventScroll: true });
  }

  makeTyped() {
    const [place] = this.matches();
    if (place === undefined) say(`\u201c${filter.value}\u201d is no legal move here.`);
    else this.make(place);
  }

  /** @param {boolean} isHint Otherwise the reader asks whether the game can be won. */
  async advise(isHint) {
    const { version, level, rules } = this;
    const isWanted = () => version === this.version && game === this;
    if (this.here().isOver || !this.isReaders()) return;
    say("Searching\u2026");
    const advice = await rules.advise(this.here(), isHint || level.scoring.maximizes[0], isWanted).catch(() => null);
    if (!isWanted()) return;
    if (!advice) return say("The page cannot tell, since the rules fail further on.");
    if (advice.verdict === "unknown") return say("The page cannot tell: too many positions lie ahead for its search.");
    if (advice.verdict === "lost") return this.sayLost(isWanted);
    const { place, totals, words, isProved } = advice;
    if (isHint) {
      const direction = this.hasArrows && directionOf(this.picks[place].label);
      say(`Hint: ${direction || this.picks[place].label}${isProved ? "" : ". That wins, but there may be a better way."}`);
      const [button] = all(direction ? `#pad [data-direction="${direction}"]` : `#legal [data-place="${place}"]`);
      button?.classList.add("hinted");
      return reveal(button);
    }
    const got = totals ? inWords(level.scoring, totals) : "";
    const best = level.best ? `; the best is ${level.best.join(", ")}` : "";
    if (words) say(`With best play, the rest of the game is worth this to you: ${words}.`);
    else if (!got || !level.scoring.maximizes[0]) say(`The game can still be won${got && isProved ? `, at best with ${got}${best}` : ""}.`);
    else say(`You can still end with ${got}${isProved ? " at best" : ", or perhaps better"}${best}.`);
  }

  /**
   * Halves the play to find the last position from which it could be won.
   * @param {() => boolean} isWanted
   */
  async sayLost(isWanted) {
    if (this.turns.length === 1 || (this.level.isSolved && !this.level.best)) return say("No play wins this level.");
    let [won, lost] = [this.level.best ? 0 : -1, this.turns.length - 1];
    say("The game can no longer be won.");
    while (won + 1 < lost) {
      const middle = (won + lost) >> 1;
      const advice = await this.rules.advise(this.turns[middle], false, isWanted).catch(() => null);
      if (!isWanted()) return;
      if (!advice || advice.verdict === "unknown") break;
      [won, lost] = advice.verdict === "won" ? [middle, lost] : [won, middle];
    }
    const back = this.turns.length - lost;
    if (lost === 0) say("No play wins this level.");
    else say(`The game can no longer be won. Undo ${won + 1 < lost ? "at least " : ""}${back} ${back === 1 ? "move" : "moves"}.`);
  }
}

/** @type {Game | null} */
let game = null;

/** @param {string} words */
function say(words, isGood = false) {
  byId("message").textContent = words;
  byId("message").classList.toggle("over", isGood);
}

function listLevels() {
  for (const [number, { name }] of levels.entries()) picker.options[number].text = name + ["", " \u2713", " \u2605"][progress.of(number).mark];
}

/** @param {number} number */
async function openLevel(number) {
  const { compiled, atlas, pictures, scoring } = levels[number];
  game = null;
  progress.level = number;
  picker.selectedIndex = number;
  byId("next").toggleAttribute("disabled", number === levels.length - 1);
  const rules = compiled ? await Compiled.load(compiled, scoring) : new Listed(/** @type {import("./atlas.js").AtlasData} */ (atlas), pictures);
  if (progress.level !== number) return;
  game = new Game(number, rules);
  sides.hidden = !scoring.players;
  sides.replaceChildren(...(scoring.players ?? []).map((name) => new Option(`You are ${name}`)));
  sides.selectedIndex = game.kept.side ?? 0;
  game.show();
}

/** @param {number} number */
function pickLevel(number) {
  setFragment(`level=${number + 1}`);
  picker.blur();
  openLevel(number);
}

function openAddressed() {
  const asked = Number(new URLSearchParams(location.hash.slice(1)).get("level")) - 1;
  openLevel([asked, progress.level].find((number) => levels[number]) ?? 0);
}

const buttons = {
  undo: () => game?.undo(),
  restart: () => game?.keep(0),
  hint: () => game?.advise(true),
  winnable: () => game?.advise(false),
  next: () => pickLevel(progress.level + 1),
};
const steer = (/** @type {string} */ direction) => game?.make(game.steered(direction));
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
for (const button of all("#pad button")) button.addEventListener("click", () => steer(button.dataset.direction ?? ""));
picker.addEventListener("change", () => pickLevel(picker.selectedIndex));
sides.addEventListener("change", () => {
  progress.of(progress.level).side = sides.selectedIndex;
  game?.keep(0);
});
filter.addEventListener("input", () => game?.listPicks());
document.addEventListener("keydown", (event) => {
  if (!game || event.altKey) return;
  const key = event.key.toLowerCase();
  const { undo, restart, hint, winnable } = buttons;
  const isInMenu = event.target instanceof HTMLSelectElement;
  /** @type {Record<string, (() => void) | undefined>} */
  let actions = { "?": hint };
  if (event.ctrlKey || event.metaKey) actions = { z: undo };
  else if (game.hasArrows && key.startsWith("arrow")) actions[key] = () => steer(key.slice("arrow".length));
  else if (game.hasArrows) Object.assign(actions, { u: undo, z: undo, backspace: undo, r: restart, h: hint, w: winnable });
  else if (event.target === filter) actions.enter = () => game?.makeTyped();
  else if (key.length === 1 && key !== " " && key !== "?" && !isInMenu) filter.focus();
  const action = actions[key];
  if (!action) return;
  event.preventDefault();
  action();
});

// The tests hold the search of the page to the engine through this.
Object.assign(window, { bestplay: { Compiled, Listed } });
picker.append(...levels.map(({ name }) => new Option(name)));
picker.hidden = levels.length === 1;
byId("next").hidden = levels.length === 1;
window.addEventListener("hashchange", openAddressed);
openAddressed();
