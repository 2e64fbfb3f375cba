import { newCard, showCard } from "../base/card.js";

/**
 * @typedef {object} Explanation What `hover.explain` says about a name.
 * @property {[row: number, start: number, end: number]} at
 * @property {import("../base/pane.js").Row[]} card
 * @property {boolean} leadsAway
 * @property {[row: number, start: number, end: number, defines: boolean][]} mentions
 */

/** The row and column of the token at an event. @param {{target: EventTarget | null}} event */
export function placeOf({ target }) {
  const row = target instanceof Element && target.closest(".ir-row");
  if (!(row instanceof HTMLElement)) return undefined;
  const token = /** @type {Element} */ (target).closest(".ir-text > span");
  // Columns mean nothing in a message, or in a line whose start is cut off.
  const isCode =
    !row.matches("[data-kind~=message]") && token?.parentNode?.textContent?.[0] !== "…";
  let column = 0;
  for (let node = token?.previousSibling; node; node = node.previousSibling)
    column += columnsIn(node);
  return { row: Number(row.dataset.index), column: token && isCode ? column : null };
}

/** In code points, as Python counts. @param {Node} node */
function columnsIn(node) {
  return [...(node.textContent ?? "")].length;
}

/** Lights the mentions of a name in a pane, and shows a card about it. */
export class Hover {
  /** @param {Pick<import("../base/pane.js").Pane, "frame" | "root" | "sheet" | "rowAt" | "revealToken">} pane */
  constructor(pane) {
    this.pane = pane;
    this.root = newCard();
    /** @type {Explanation | null | undefined} */
    this.shown = undefined;
    this.turn = 0;
    this.explain = pane.frame.newest("_explain");
    pane.root.addEventListener("mouseover", (event) => this.point(event.buttons ? null : event.target));
    pane.root.addEventListener("mouseleave", () => this.clear());
    pane.root.addEventListener("wheel", () => this.clear(), { passive: true });
    pane.root.addEventListener("blur", () => this.clear());
  }

  /** @param {EventTarget | null} target What is under the pointer. */
  point(target) {
    const place = placeOf({ target });
    this.clear();
    if (typeof place?.column === "number") this.present(this.explain(place.row, place.column));
  }

  /** @param {number} row @param {number} start @param {number} end */
  tokens(row, start, end) {
    const text = this.pane.rowAt(row)?.querySelector(".ir-text");
    let column = 0;
    return [...(text?.childNodes ?? [])].flatMap((node) => {
      const isInside = start <= column && column < end;
      column += columnsIn(node);
      return isInside && node instanceof HTMLElement ? [node] : [];
    });
  }

  clear() {
    this.turn++;
    this.shown = undefined;
    if (this.root.matches(":popover-open")) this.root.hidePopover();
    for (const token of this.pane.sheet.querySelectorAll(".ir-lit")) {
      token.classList.remove("ir-lit", "ir-defines", "ir-leads");
    }
  }

  /** Show a reply, unless the pointer has moved on. @param {Promise<Explanation | null>} reply */
  async present(reply) {
    const turn = ++this.turn;
    const shown = await reply;
    if (!shown || turn !== this.turn) return;
    this.clear();
    this.shown = shown;
    for (const [row, start, end, defines] of shown.mentions) {
      for (const token of this.tokens(row, start, end)) {
        token.classList.add("ir-lit");
        token.classList.toggle("ir-defines", defines);
      }
    }
    const [anchor] = this.tokens(...shown.at);
    if (!anchor) return;
    if (!anchor.matches(":hover")) this.pane.revealToken(anchor);
    anchor.classList.toggle("ir-leads", shown.leadsAway);
    showCard(this.root, shown.card);
    this.place(anchor.getBoundingClientRect());
  }

  /** Beside the code if there is room, where it hides no mention. @param {DOMRect} anchor */
  place(anchor) {
    const { style } = this.root;
    const pane = this.pane.root.getBoundingClientRect();
    style.left = style.top = "0";
    const { width, height } = this.root.getBoundingClientRect();
    const top = Math.max(Math.min(anchor.top - 5, innerHeight - height - 8), 0);
    const beside = [...this.pane.sheet.querySelectorAll(".ir-text")]
      .map((text) => text.getBoundingClientRect())
      .filter((box) => box.bottom > top && box.top < top + height);
    const free = Math.max(...beside.map((box) => box.right));
    const fitsBeside = free + width < pane.right && free - anchor.right < 480;
    const fitsBelow = anchor.bottom + height + 8 < innerHeight;
    const left = fitsBeside ? free : Math.min(anchor.left, pane.right - width - 8);
    style.left = `${Math.max(left, 4)}px`;
    style.top = `${fitsBeside ? top : fitsBelow ? anchor.bottom + 4 : anchor.top - height - 4}px`;
  }
}
