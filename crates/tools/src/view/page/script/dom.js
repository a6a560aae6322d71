// What all pages do with their elements. Text goes in only as text.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
export function element(tag, classes = "", ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/**
 * Tells the style sheet by how much a picture is shrunk.
 * @param {Element | null} picture
 */
export function noteZoom(picture) {
  if (picture instanceof SVGSVGElement) picture.style.setProperty("--zoom", String(picture.viewBox.baseVal.width / (picture.getBoundingClientRect().width || 1)));
}

export function pageData() {
  return JSON.parse(byId("data").textContent ?? "");
}

/**
 * Keeps a state in the address.
 * @param {string} fragment
 * @param {boolean} isChoice Back then returns to what was shown before.
 */
export function setFragment(fragment, isChoice = false) {
  if (`#${fragment}` === location.hash) return;
  // Within a frame, a bare fragment would count from the address of the page around it.
  const address = `${location.href.split("#")[0]}#${fragment}`;
  if (isChoice) history.pushState(null, "", address);
  else history.replaceState(null, "", address);
}

/**
 * Scrolls a picture or a list, but never the page, to bring a part of it into view.
 * @param {Element | null | undefined} part
 */
export function reveal(part) {
  const frame = part?.closest(".scroll, .moves");
  if (!part || !frame) return;
  const inner = part.getBoundingClientRect();
  const outer = frame.getBoundingClientRect();
  if (inner.width === 0 && inner.height === 0) return;
  const down = (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  const right = (inner.left + inner.right - outer.left - outer.right) / 2;
  // In a picture, what lies next to the part must show too.
  const margin = part instanceof SVGElement || part.matches("td") ? outer.height / 5 : 0;
  if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin) frame.scrollTop += inner.height > outer.height ? inner.top - outer.top : down;
  if (Math.abs(right) > outer.width / 4) frame.scrollLeft += right;
}
