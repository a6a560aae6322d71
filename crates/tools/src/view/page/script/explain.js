import { Atlas } from "./atlas.js";
import { Choices } from "./choices.js";
import { all, byId, element, pageData, reveal, setFragment } from "./dom.js";
import { InputView } from "./input.js";
import { soFar } from "./scoring.js";
import { Stage } from "./stage.js";
import { Story } from "./story.js";
import { ValueTable } from "./table.js";
import { showTree } from "./tree.js";

/**
 * Where there is no story, the reader's own moves are the `opening`: each a part and the number of a move in it.
 * @typedef {{ atlas: import("./atlas.js").AtlasData, story: import("./story.js").StoryData | null, opening: number[][] | null,
 *   mistake: number | null, stages: import("./stage.js").StageData[] }} ViewData
 * @typedef {import("./atlas.js").Hop} Hop
 */

const PACE_MS = 650;
/** How far a play is continued by the best moves of the atlas. With chance it is only an example. */
const CONTINUED = { sure: 2000, chance: 30 };

/** One play, the moment of it that is shown, and all that follows those. */
class Player {
  /**
   * @param {ViewData} data
   * @param {string} prefix What the address begins with.
   */
  constructor(data, prefix) {
    this.prefix = prefix;
    this.atlas = new Atlas(data.atlas);
    this.story = data.story && new Story(data.story, this.atlas);
    this.first = this.story?.first ?? this.atlas.first();
    this.skipped = data.story?.skipped ?? 0;
    this.mistake = data.mistake === null ? -1 : data.mistake - this.skipped;
    this.opening = (data.opening ?? []).map(([part, place]) => `${part}-${place}-0`);
    this.stages = data.stages.map((stage, place) => new Stage(all(".stages .scroll")[place], stage));
    this.input = new InputView(byId("story"));
    this.table = data.atlas.table && new ValueTable(byId("values"), this.atlas, data.atlas.table);
    this.choices = new Choices(this.atlas, this.input, (offer, outcome) => this.take(offer, outcome), (offer) => this.preview(offer));
    this.heading = all("#best h2")[0].textContent;
    this.scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
    this.nodes = all(".node");
    /** @type {Hop[]} */
    this.play = [];
    /** The moves of the play that the reader has chosen, or passed before a choice. */
    this.chosen = 0;
    this.step = 0;
    this.timer = 0;
    if (this.story?.own) this.listMoves("own", this.story.own);
    this.listen();
  }

  listen() {
    for (const part of all(".node, .branch, .flow")) {
      const { node, edge } = part.dataset;
      const hop = this.story?.edges[Number(edge)];
      const act = () => this.chooseNode(hop?.from ?? Number(node), hop);
      if (node) part.tabIndex = -1;
      part.addEventListener("click", act);
      part.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        act();
      });
    }
    byId("back").addEventListener("click", () => this.go(this.step - 1));
    byId("forward").addEventListener("click", () => this.go(this.step + 1));
    byId("run").addEventListener("click", () => this.playOrPause());
    this.scrub.addEventListener("pointerdown", () => this.pause());
    this.scrub.addEventListener("input", () => {
      this.pause();
      this.show(this.scrub.valueAsNumber);
    });
    this.scrub.addEventListener("change", () => this.go(this.scrub.valueAsNumber));
  }

  longest() {
    return Math.max(this.play.length, this.story?.own?.length ?? 0);
  }

  /** The moves of the play that are made. */
  made() {
    return this.play.slice(0, this.step);
  }

  /**
   * A move that the story has is taken from there, so that the graph shows it.
   * @param {Hop[]} way
   * @param {import("./atlas.js").Offer} offer
   * @param {number} outcome
   */
  hop(way, offer, outcome) {
    const told = this.story?.leaving.get(way.at(-1)?.to ?? 0)?.find((edge) => edge.offer?.place === offer.place);
    return told ?? this.atlas.after(way.at(-1) ?? this.first, offer, outcome);
  }

  /**
   * @param {import("./atlas.js").Offer} offer
   * @param {number} outcome
   */
  take(offer, outcome) {
    this.choose([...this.made(), this.hop(this.made(), offer, outcome)]);
  }

  /**
   * @param {number} node
   * @param {Hop} [edge] One that leaves it.
   */
  chooseNode(node, edge) {
    if (this.story) this.choose([...this.story.wayTo(node, this.play), ...(edge ? [edge] : [])]);
  }

  /**
   * Makes the play begin with these moves, and shows the position after them.
   * @param {Hop[]} way
   */
  choose(way) {
    this.setPlay(way);
    this.go(way.length, true);
  }

  /** @param {Hop[]} way */
  setPlay(way) {
    const { story, atlas } = this;
    const isTold = (/** @type {Hop[]} */ hops) => hops.every((hop) => hop.to >= 0);
    const most = atlas.data.kind === "chance" ? CONTINUED.chance : CONTINUED.sure;
    if (story && isTold(way)) {
      this.play = story.completed(way, this.play.length > 0 && isTold(this.play) ? this.play : story.play);
      const usual = new Set(story.play);
      this.chosen = this.play.findLastIndex((hop) => !usual.has(hop)) + 1;
    } else {
      this.play = [...way, ...atlas.bestPlay(way.at(-1) ?? this.first, most)];
      this.chosen = way.length;
    }
    this.listMoves("best", this.play);
    const isBest = this.play.every((hop) => hop.to >= 0 || hop.offer?.isBest);
    for (const heading of all("#best h2, h2.best")) heading.textContent = isBest ? this.heading : "Your choice, and then best play";
    // With no story, the verdict is on the play that the page opens with.
    for (const verdict of story ? [] : all(".verdict")) verdict.hidden = !this.opening.every((word, index) => word === wordFor(this.play[index]));
    const taken = new Set(this.play.map((hop) => hop.edge));
    for (const part of all(".flow, .branch")) part.classList.toggle("chosen", taken.has(Number(part.dataset.edge)));
  }

  /**
   * @param {string} stage
   * @param {Hop[]} way
   */
  listMoves(stage, way) {
    const list = document.createDocumentFragment();
    for (const [index, hop] of way.entries()) {
      const remark = this.remark(stage, hop, index);
      const button = list.appendChild(element("button", remark ? "lost" : "", this.label(hop) + (remark ? " !" : "")));
      button.tabIndex = -1;
      button.ariaLabel = `Move ${this.skipped + index + 1}: ${this.label(hop)}${remark ? `, ${remark}` : ""}`;
      button.addEventListener("click", () => this.go(index + 1));
    }
    byId(`${stage}-moves`).replaceChildren(list);
  }

  /** @param {Hop} hop */
  label({ label, offer, outcome }) {
    const rolls = offer?.outcomes[outcome].rolls;
    return rolls ? `${label}: ${rolls}` : label;
  }

  /**
   * What is wrong with a move, if anything.
   * @param {string} stage
   * @param {Hop} hop
   * @param {number} index
   */
  remark(stage, hop, index) {
    if (stage === "own") return index === this.mistake ? "the first mistake" : "";
    return hop.to >= 0 ? "" : (hop.offer?.loss ?? "");
  }

  /**
   * @param {"best" | "own"} stage
   * @param {Hop[]} way
   * @param {Stage | undefined} picture
   */
  showStage(stage, way, picture) {
    const { atlas } = this;
    const made = way.slice(0, this.step);
    picture?.show([this.first, ...made].map((moment) => moment.leg), way.slice(this.step).map((hop) => hop.leg));
    const list = byId(`${stage}-moves`);
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    list.children[made.length - 1]?.setAttribute("aria-current", "step");
    rove(list, /** @type {HTMLElement} */ (list.children[Math.max(made.length - 1, 0)]));

    const last = made.at(-1);
    const moment = last ?? this.first;
    const { players } = atlas.scoring;
    const by = players ? ` by ${players[(made.at(-2) ?? this.first).mover]}` : "";
    const remark = last ? this.remark(stage, last, made.length - 1) : "";
    const first = this.skipped === 0 ? "Start" : "Before the first move shown";
    const parts = [last ? `Move ${this.skipped + made.length}${by}: ${this.label(last)}${remark ? ` (${remark})` : ""}` : first, soFar(atlas.scoring, moment.totals)];
    if (!picture?.board) parts.push(moment.text ?? atlas.describe(moment));
    if (picture && moment.leg === null) parts.push("not in the picture");
    if (moment.isOver && players) parts.push(atlas.winner(moment) < 0 ? "a draw" : `${players[atlas.winner(moment)]} wins`);
    else if (moment.isOver) parts.push(picture?.board && this.story ? "solved" : "finished");
    else if (made.length === way.length && stage === "best" && way.length > 0) parts.push(atlas.offers(moment) ? "the play shown stops here" : "the page stops here");
    const status = all(`#${stage} .status`)[0];
    status.textContent = parts.filter(Boolean).join(" \u00b7 ");
    status.classList.toggle("over", moment.isOver && !way.some((hop, index) => this.remark(stage, hop, index)));
  }

  /** @param {import("./atlas.js").Offer | null} offer The move that the reader points at. */
  preview(offer) {
    const { parts, at } = this.made().at(-1) ?? this.first;
    this.input.mark("next", (offer ?? this.play[this.step]?.offer)?.reads ?? []);
    if (offer) this.table?.point(parts[offer.part], this.atlas.moves(parts[offer.part])?.map((move, place) => ({ ...move, isBest: move.isBest && place === offer.place })));
    else this.table?.point(at);
  }

  /** @param {number} wanted */
  show(wanted) {
    const { atlas, play, story } = this;
    this.step = Math.max(0, Math.min(wanted, this.longest()));
    Object.assign(this.scrub, { max: this.longest(), value: this.step });
    byId("controls").hidden = this.longest() === 0;
    this.showStage("best", play, this.stages[0]);
    if (story?.own) this.showStage("own", story.own, this.stages[1]);

    const made = this.made();
    const moment = made.at(-1) ?? this.first;
    this.input.mark("used", made.flatMap((hop) => hop.offer?.reads ?? []));
    this.input.mark("now", made.at(-1)?.offer?.reads ?? []);
    this.input.mark("next", play[this.step]?.offer?.reads ?? []);
    this.input.standAt(atlas.text(moment.at));
    this.choices.show(moment, play[this.step]);
    const entries = (/** @type {import("./atlas.js").Moment[]} */ moments) => moments.map(({ at }) => at);
    const own = story?.own ? entries([this.first, ...story.own]) : [];
    this.table?.show({ present: moment.at, made: entries([this.first, ...made]), ahead: entries(play.slice(this.step)), own });
    if (atlas.data.hasParts) showTree(byId("tree"), atlas, play, made.length, (step) => this.go(step));

    const { node, isPresent } = this.lastNode();
    for (const other of all(".node.current")) other.classList.remove("current", "passed");
    node?.classList.add("current", ...(isPresent ? [] : ["passed"]));
    if (node) rove(byId("graph"), node);
  }

  /** The last node of the graph that the play has come to. */
  lastNode() {
    const drawn = new Map(this.nodes.map((node) => [Number(node.dataset.node), node]));
    const made = this.made();
    const last = made.findLastIndex((hop) => drawn.has(hop.to));
    return { node: drawn.get(made[last]?.to ?? 0), isPresent: last === made.length - 1 };
  }

  /**
   * Shows a step, stops playing, and keeps the step and the play in the address.
   * @param {number} wanted
   * @param {boolean} isChoice
   */
  go(wanted, isChoice = false) {
    this.pause();
    this.show(wanted);
    const via = this.play.slice(0, this.chosen).map(wordFor);
    setFragment(`${this.prefix}step=${this.step}${via.length > 0 ? `&via=${via.join(".")}` : ""}`, isChoice);
  }

  /** @param {URLSearchParams} asked */
  follow(asked) {
    /** @type {Hop[]} */
    const way = [];
    for (const word of asked.get("via")?.split(".") ?? this.opening) {
      const [part, place, outcome] = word.split("-").map(Number);
      const edge = place === undefined ? this.story?.edges[part] : undefined;
      const offer = this.atlas.offers(way.at(-1) ?? this.first)?.find((each) => each.part === part && each.place === place);
      if (edge && edge.from >= 0 && edge.from === (way.at(-1)?.to ?? 0)) way.push(edge);
      else if (offer?.outcomes[outcome]) way.push(this.hop(way, offer, outcome));
      else break;
    }
    this.play = [];
    this.setPlay(way);
    const step = Number(asked.get("step") ?? Number.NaN);
    this.pause();
    this.show(Number.isInteger(step) ? step : this.mistake + 1);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    byId("run").textContent = "Play";
  }

  playOrPause() {
    if (this.timer !== 0) return this.go(this.step);
    this.show(this.step === this.longest() ? 0 : this.step);
    byId("run").textContent = "Pause";
    this.timer = setInterval(() => (this.step + 1 < this.longest() ? this.show(this.step + 1) : this.go(this.longest())), PACE_MS);
  }

  /**
   * Chooses the next node to one side in the graph's row.
   * @param {number} side
   */
  sidestep(side) {
    const here = this.lastNode().node?.getBoundingClientRect();
    if (!here) return;
    const beside = this.nodes
      .map((node) => ({ node, box: node.getBoundingClientRect() }))
      .filter(({ box }) => Math.abs(box.top + box.bottom - here.top - here.bottom) < here.height && side * (box.left - here.left) > 1)
      .sort((one, other) => side * (one.box.left - other.box.left));
    if (beside.length > 0) this.chooseNode(Number(beside[0].node.dataset.node));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const target = /** @type {Element} */ (event.target);
    if (target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey) return;
    const back = () => this.go(this.step - 1);
    const on = () => this.go(this.step + 1);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = { ArrowLeft: back, ArrowRight: on, Home: () => this.go(0), End: () => this.go(this.longest()) };
    if (target === document.body) actions[" "] = () => this.playOrPause();
    if (target.closest("#graph")) {
      Object.assign(actions, { ArrowUp: back, ArrowDown: on, ArrowLeft: () => this.sidestep(-1), ArrowRight: () => this.sidestep(1) });
    }
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

/**
 * What stands for a move in the address.
 * @param {Hop | undefined} hop
 */
function wordFor(hop) {
  return hop && hop.edge >= 0 ? String(hop.edge) : `${hop?.offer?.part}-${hop?.offer?.place}-${hop?.outcome}`;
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

/** @type {{ first: number, views: { headline: string, html: string | null, data: ViewData | null }[] }} */
const page = pageData();
const picker = /** @type {HTMLSelectElement | null} */ (document.getElementById("each"));
/** @type {Player | null} */
let player = null;
let shownView = -1;

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const number = Number(asked.get("view") ?? page.first);
  const place = page.views[number] ? number : page.first;
  if (place !== shownView) {
    const { headline, html, data } = page.views[place];
    shownView = place;
    player?.pause();
    // The program wrote this markup, and escaped all text in it.
    if (html !== null) byId("story").innerHTML = html;
    if (picker) picker.selectedIndex = place;
    all(".headline")[0].textContent = headline;
    player = data && new Player(data, picker ? `view=${place}&` : "");
  }
  player?.follow(asked);
}

picker?.addEventListener("change", () => {
  setFragment(`view=${picker.selectedIndex}`, true);
  followAddress();
});
window.addEventListener("hashchange", followAddress);
let pageWidth = window.innerWidth;
window.addEventListener("resize", () => {
  // A phone changes the height as it scrolls.
  if (pageWidth !== window.innerWidth) player?.show(player.step);
  pageWidth = window.innerWidth;
});
document.addEventListener("keydown", (event) => player?.press(event));
followAddress();
