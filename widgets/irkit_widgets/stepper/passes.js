import { element, styled } from "../base/view.js";

/** @typedef {import("./view.js").Overview} Overview */

/** @param {number} number */
export const withCommas = (number) => number.toLocaleString("en");

/** @param {import("./view.js").Dialects} dialects */
export const opCount = (dialects) => Object.values(dialects ?? {}).reduce((a, b) => a + b, 0);

/** @param {number} seconds */
function spellTime(seconds) {
  if (seconds >= 0.9995) return `${seconds.toFixed(1)} s`;
  return seconds < 0.0005 ? "<1 ms" : `${Math.round(seconds * 1000)} ms`;
}

/** @param {Overview} overview @param {number} index */
function drawPass({ passes, input }, index) {
  const { name, outcome, isIdle, seconds, dialects } = passes[index];
  const before = index ? passes[index - 1].dialects : input;
  const growth = before && dialects ? opCount(dialects) - opCount(before) : 0;
  const size = Math.abs(growth);
  const ops = growth ? `${growth > 0 ? "+" : "−"}${withCommas(size)} op${size > 1 ? "s" : ""}` : "";
  const made = element(
    "button",
    isIdle ? "pass idle" : "pass",
    element("span", "name", name),
    element("span", "outcome", ...styled([outcome])),
    element("span", "growth", ops),
    element("span", "muted time", seconds === null ? "" : spellTime(seconds)),
  );
  made.title = dialects ? `${name}\nOps after it: ${withCommas(opCount(dialects))}` : name;
  return made;
}

/** Passes in a row that changed nothing are folded, except for the one on show. */
export class PassList {
  /** @param {import("../base/view.js").Frame} frame @param {(index: number) => void} open */
  constructor(frame, open) {
    this.open = open;
    this.root = element("div", "passes");
    /** @type {HTMLElement[]} */
    this.buttons = [];
    this.current = 0;
    frame.onResize(this.root, () => this.select(this.current));
  }

  /** @param {Overview} overview */
  show(overview) {
    const { passes } = overview;
    this.buttons = passes.map((_, index) => drawPass(overview, index));
    this.buttons.forEach((made, index) => (made.onclick = () => this.open(index)));
    const parts = [];
    for (let start = 0, end = 1; start < passes.length; start = end++) {
      while (passes[start].isIdle && passes[end]?.isIdle) end++;
      parts.push(end - start > 1 ? this.drawFold(start, end) : this.buttons[start]);
    }
    this.root.replaceChildren(...parts);
  }

  /** @param {number} start @param {number} end */
  drawFold(start, end) {
    const toggle = element("button", "muted toggle", `${end - start} passes with no change`);
    toggle.ariaExpanded = "false";
    toggle.onclick = () => (toggle.ariaExpanded = String(toggle.ariaExpanded !== "true"));
    return element("div", "idle-passes", toggle, ...this.buttons.slice(start, end));
  }

  /** @param {number} current */
  select(current) {
    this.current = current;
    this.buttons.forEach((made, index) => (made.ariaCurrent = String(index === current)));
    if (!this.buttons[current]) return;
    const { offsetTop, offsetHeight } = this.buttons[current];
    const lowest = offsetTop + offsetHeight - this.root.clientHeight;
    this.root.scrollTop = Math.min(Math.max(this.root.scrollTop, lowest), offsetTop);
  }
}
