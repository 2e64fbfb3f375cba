import { Pane, drawRow } from "../base/pane.js";
import { Frame, bindKeys, copyButton, element, styled } from "../base/view.js";

/**
 * @typedef {import("../base/view.js").Span} Span
 * @typedef {object} Side What the selection is in one pane.
 * @property {number} row The row that was chosen, or that stands for it. -1 if there is none.
 * @property {number[]} lit All the rows that belong to it.
 * @typedef {object} Shown
 * @property {Side[]} sides
 * @property {Span[]} title
 * @property {Span[][]} operands Each operand of the instruction: its words, then its text.
 */

/** A pane whose rows can be chosen, and lit by a choice in the other pane. */
class LinkedPane extends Pane {
  /** @param {Frame} frame @param {string} label @param {(row: number) => void} choose */
  constructor(frame, label, choose) {
    super(frame, label);
    this.lit = new Set();
    const keys = element("span", "keys", "↑ ↓");
    this.section = element("div", "section", element("div", "caption", label, keys), this.root);
    /** @param {number} row */
    const go = (row) => choose(Math.max(Math.min(row, (this.offer?.count ?? 0) - 1), 0));
    bindKeys(this.root, {
      ArrowUp: () => go(this.selected - 1),
      ArrowDown: () => go(this.selected + 1),
      PageUp: () => go(this.selected - 20),
      PageDown: () => go(this.selected + 20),
      Home: () => go(0),
      End: () => go(Infinity),
    });
    this.root.addEventListener("click", ({ target }) => {
      const row = target instanceof Element && target.closest(".ir-row");
      if (row && getSelection()?.isCollapsed) go(Number(row.getAttribute("data-index")));
    });
  }

  /** @param {number} index */
  select(index) {
    this.selected = index;
    for (const row of this.sheet.querySelectorAll(".ir-row")) {
      const place = Number(row.getAttribute("data-index"));
      row.ariaCurrent = String(place === index);
      row.classList.toggle("ir-lit", this.lit.has(place));
    }
  }

  /** @param {Side} side */
  follow({ row, lit }) {
    this.lit = new Set(lit);
    this.select(row);
    if (row < 0) return;
    if (this.root.clientHeight) this.reveal(row);
    else if (this.offer) this.offer = { ...this.offer, focus: row };
  }
}

/** Hovering over an operand marks its words, and the reverse. @param {HTMLElement} root */
function markOperands(root) {
  /** @param {Event} event */
  function mark({ target, type }) {
    for (const span of root.querySelectorAll(".ir-marked")) span.classList.remove("ir-marked");
    if (type === "mouseout" || !(target instanceof Element)) return;
    const part = [...target.classList].find((name) => name.startsWith("ir-part-"));
    const spans = part ? target.parentElement?.getElementsByClassName(part) : [];
    for (const span of spans ?? []) span.classList.add("ir-marked");
  }
  root.addEventListener("mouseover", mark);
  root.addEventListener("mouseout", mark);
}

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "binary");
  const choose = frame.newest("_choose");

  /** A held key outruns the kernel, which is told only the latest row. @param {number} side */
  const chooser = (side) => (/** @type {number} */ row) => {
    panes[side].follow({ row, lit: [] });
    choose(side, row);
    panes[side].update();
    frame.bringIntoWindow(panes[side].rowAt(row)?.firstElementChild);
  };
  const panes = ["Binary", "MLIR"].map((label, side) => new LinkedPane(frame, label, chooser(side)));
  const [words, listing] = panes;
  words.root.classList.add("ir-words");
  listing.root.classList.add("ir-ops");
  markOperands(words.root);

  const { title, diagnostics, offers } = context.model.get("_content");
  const errors = element("div", "pane diagnostics", ...diagnostics.map(drawRow));
  errors.hidden = !diagnostics.length;
  listing.section.hidden = !offers[1].count;
  const place = element("div", "place");
  const operands = element("div", "operands");
  const detail = element("div", "detail", place, operands);
  detail.ariaLive = "polite";
  frame.root.append(
    element("div", "bar", element("span", "code", ...styled(title)), element("span", "spacer"), copyButton(frame)),
    errors,
    element("div", "body", words.section, listing.section),
    detail,
  );
  panes.forEach((pane, side) => pane.show(offers[side]));

  frame.watch("_shown", (/** @type {Shown} */ shown) => {
    if (choose.isAhead()) return;
    panes.forEach((pane, side) => pane.follow(shown.sides[side]));
    place.replaceChildren(...styled(shown.title));
    const cells = shown.operands.map((spans) => element("div", "code", ...styled(spans)));
    operands.replaceChildren(...cells);
  });
  return frame.close;
}

export default { render };
