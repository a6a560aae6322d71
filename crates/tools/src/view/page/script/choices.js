import { byId, element, reveal } from "./dom.js";

/**
 * @typedef {import("./atlas.js").Offer} Offer
 * @typedef {import("./atlas.js").Moment} Moment
 */

const MOST_OFFERS = 1000;
/** With more outcomes in all, only those of the next move are open at first. */
const OPEN_OUTCOMES = 16;

/** Every move from the present position, with what it comes to. */
export class Choices {
  /**
   * @param {import("./atlas.js").Atlas} atlas
   * @param {import("./input.js").InputView} input
   * @param {(offer: Offer, outcome: number) => void} take
   * @param {(offer: Offer | null) => void} point Is told the move that the reader points at.
   */
  constructor(atlas, input, take, point) {
    this.atlas = atlas;
    this.input = input;
    this.take = take;
    this.point = point;
    byId("here").hidden = false;
  }

  /**
   * @param {Moment} moment
   * @param {import("./atlas.js").Hop | undefined} next
   */
  show(moment, next) {
    const offers = this.atlas.offers(moment);
    byId("outlook").textContent = this.outlook(moment, offers);
    const list = byId("choices");
    const hadFocus = list.contains(document.activeElement);
    const isOpen = (offers ?? []).flatMap((offer) => offer.outcomes).length <= OPEN_OUTCOMES;
    const rows = (offers ?? []).slice(0, MOST_OFFERS).map((offer) => {
      const isNext = offer.part === next?.offer?.part && offer.place === next.offer.place;
      const row = offer.outcomes.length === 1 ? this.sureMove(offer) : this.roll(offer, isNext ? next.outcome : -1, isOpen || isNext);
      row.classList.toggle("next", isNext);
      for (const type of ["pointerenter", "focusin"]) row.addEventListener(type, () => this.point(offer));
      for (const type of ["pointerleave", "focusout"]) row.addEventListener(type, () => this.point(null));
      return row;
    });
    const more = (offers?.length ?? 0) - rows.length;
    list.replaceChildren(...rows, ...(more > 0 ? [element("p", "note", `${more} more moves are left out.`)] : []));
    const shown = list.querySelector(".next") ?? list.firstElementChild;
    reveal(shown?.querySelector("summary") ?? shown);
    if (hadFocus) /** @type {HTMLElement | null} */ (shown?.querySelector("summary") ?? shown)?.focus({ preventScroll: true });
  }

  /**
   * @param {Moment} moment
   * @param {Offer[] | null} offers
   */
  outlook(moment, offers) {
    const { atlas } = this;
    const { players } = atlas.scoring;
    if (moment.isOver) return "The game is over.";
    const mover = players ? `${players[moment.mover]} is to move. ` : "";
    let value = atlas.value(moment.at)?.[0];
    if (players && moment.parts.length > 1) {
      const grundy = atlas.grundy(moment.parts);
      value = grundy === null ? undefined : `${grundy === 0 ? "loss" : "win"}, Grundy number ${grundy} in all`;
    }
    const what = atlas.data.kind === "count" ? "Plays from here" : `The value of this ${atlas.data.hasParts && !players ? "part" : "position"}`;
    const known = value === undefined ? "" : `${what}: ${value}. `;
    if (!offers) return `${mover}${known}The page carries no moves from here: the game is too large for it to have them all.`;
    return mover + known + (offers.length === 0 ? "No move is left." : "");
  }

  /** @param {Offer} offer */
  summary(offer) {
    const { label, name, total, isBest, loss } = offer;
    const isCount = this.atlas.data.kind === "count";
    const merit = isBest ? (isCount ? "" : "best") : (loss ?? "not worked out");
    const sum = this.atlas.sum(offer);
    const joint = this.atlas.joint();
    const reads = this.input.inWords(offer.reads);
    return [
      element("b", "label", ...(name && !label.startsWith(name) ? [element("span", "name", `${name} `)] : []), label),
      element("span", `merit ${isBest ? "good" : loss ? "bad" : ""}`, merit),
      element("span", "sum", sum, ...(total === null || total === sum || total === "no play" ? [] : [joint, element("b", "total", total)])),
      ...(reads ? [element("span", "detail", `reads ${reads}`)] : []),
    ];
  }

  /** @param {import("./atlas.js").Outcome} outcome */
  target({ parts, points }) {
    const { atlas } = this;
    if (parts.length === 0) return "ends the game";
    const reply = atlas.scoring.players && !atlas.data.hasParts ? atlas.moves(parts[0])?.[atlas.hint(parts[0])] : undefined;
    const texts = parts.slice(0, 4).map((part) => atlas.text(part));
    // A board says more than its cells in words would.
    const isDrawn = atlas.data.legs.length > 0 && !atlas.data.table && !atlas.data.hasParts;
    const place = isDrawn ? "" : `to ${texts.join(" and ")}${parts.length > 4 ? ` and ${parts.length - 4} more` : ""}`;
    return [place, reply ? `${points[1] === 1n ? "best then" : "the best reply"} is ${reply.label}` : ""].filter(Boolean).join("; ");
  }

  /** @param {Offer} offer */
  sureMove(offer) {
    const button = element("button", "choice", ...this.summary(offer), element("span", "detail", this.target(offer.outcomes[0])));
    button.addEventListener("click", () => this.take(offer, 0));
    return button;
  }

  /**
   * @param {Offer} offer
   * @param {number} next The outcome that the play takes, or -1.
   * @param {boolean} isOpen
   */
  roll(offer, next, isOpen) {
    const outcomes = element("div", "outcomes");
    const row = element("details", "roll", element("summary", "choice", ...this.summary(offer)), outcomes);
    row.open = isOpen;
    for (const [place, outcome] of offer.outcomes.slice(0, MOST_OFFERS).entries()) {
      const parts = [element("b", "", outcome.chance), element("span", "", `rolls ${outcome.rolls} ${this.target(outcome)}`), element("span", "sum", this.atlas.term(outcome))];
      const button = outcomes.appendChild(element("button", place === next ? "outcome taken" : "outcome", ...parts));
      button.addEventListener("click", () => this.take(offer, place));
    }
    if (offer.outcomes.length > MOST_OFFERS) row.append(element("p", "note", `${offer.outcomes.length - MOST_OFFERS} more outcomes are left out.`));
    return row;
  }
}
