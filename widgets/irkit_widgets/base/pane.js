import { RowRange } from "./range.js";
import { element, styled } from "./view.js";

/**
 * @typedef {[spans: import("./view.js").Span[], gutter: string, kind: string, indent: number]} Row
 * @typedef {object} Offer What `View._offer` says about some rows.
 * @property {string} name
 * @property {number} version
 * @property {number} count
 * @property {number} pageSize
 * @property {number} focus
 * @property {boolean} [keepsPlace]
 * @property {number} [lastNumber] The largest in the gutter, if some lines are left out.
 * @property {Record<string, Row[]>} pages
 */

export const ROW_HEIGHT = 20;
const MARGIN_ROWS = 10;

/** @param {Row} row */
export function drawRow([spans, gutter, kind, indent]) {
  const asides = spans.filter(([styles]) => styles.startsWith("aside"));
  const text = element("span", "text", ...styled(spans.slice(0, spans.length - asides.length)));
  const row = element("div", "row", element("span", "gutter", gutter), text);
  const margin = element("span", "margin", ...styled(asides));
  margin.title = margin.textContent ?? "";
  row.append(margin);
  row.dataset.kind = kind;
  if (indent) row.style.setProperty("--indent", `${indent}ch`);
  if (kind === "item") row.title = text.textContent ?? "";
  if (kind.includes("unreached")) row.title = "This never ran";
  if (kind.includes("root")) row.title = "The op that the pattern matched";
  if (kind.includes("unverified")) row.title = "irkit does not know this op, so it has not verified it";
  return row;
}

/** @param {Row[]} rows */
export function drawSheet(rows) {
  return element("div", "sheet", ...rows.map(drawRow));
}

/** The line that a link in a message names, if the event is on one. @param {Event} event */
export function linkedLine({ target }) {
  const isLink = target instanceof Element && target.matches(".ir-link");
  return isLink ? Number(target.textContent?.split(" ").pop()) : undefined;
}

/** A scrolling list that holds only the rows in sight, and asks the kernel for others. */
export class Pane {
  /**
   * @param {import("./view.js").Frame} frame
   * @param {string} label
   * @param {(index: number, kind: string) => void} [activate] Called for an item or a fold.
   */
  constructor(frame, label, activate) {
    this.frame = frame;
    this.activate = activate;
    this.sheet = element("div", "sheet");
    this.root = element("div", "pane", this.sheet);
    this.root.role = "group";
    this.root.ariaLabel = label;
    /** @type {Offer | undefined} */
    this.offer = undefined;
    /** @type {Map<number, HTMLElement>} */
    this.pages = new Map();
    this.selected = -1;
    /** @type {Record<string, number[]>} Classes, and the rows that have them. */
    this.marks = {};
    this.isFetching = false;
    this.needsReveal = false;
    this.rowHeight = ROW_HEIGHT;
    this.range = new RowRange(this);
    this.root.addEventListener("scroll", () => this.update());
    frame.onResize(this.root, () => this.update());
  }

  /** @param {Offer} offer @param {boolean} reveals Whether to bring its focus into sight. */
  show(offer, reveals = !offer.keepsPlace) {
    if (offer.version !== this.offer?.version) {
      this.pages.clear();
      this.range.clear();
      this.sheet.style.minWidth = "";
      if (!offer.keepsPlace) this.root.scrollTo(0, 0);
    }
    this.offer = offer;
    for (const [number, rows] of Object.entries(offer.pages)) this.store(Number(number), rows);
    this.sheet.style.minHeight = `${offer.count * ROW_HEIGHT}px`;
    this.root.style.setProperty("--digits", String(String(offer.lastNumber ?? offer.count + 1).length));
    this.needsReveal = reveals;
    this.update();
  }

  /** A row, if it is drawn. @param {number} index */
  rowAt(index) {
    return this.sheet.querySelector(`.ir-row[data-index="${index}"]`);
  }

  /** Scroll sideways, if a token is out of sight. @param {Element | null | undefined} token */
  revealToken(token) {
    const gutter = token?.closest(".ir-row")?.firstElementChild?.getBoundingClientRect();
    if (!token || !gutter) return;
    const { left, right } = token.getBoundingClientRect();
    const margin = token.closest(".ir-row")?.querySelector(".ir-margin")?.clientWidth ?? 0;
    const edge = this.root.getBoundingClientRect().left + this.root.clientWidth - margin;
    if (left < gutter.right || right > edge) this.root.scrollLeft += left - (gutter.right + edge) / 2;
  }

  topRow() {
    return Math.ceil(this.root.scrollTop / ROW_HEIGHT);
  }

  /** @param {number} index */
  select(index) {
    this.selected = index;
    for (const row of this.sheet.querySelectorAll("[data-kind=item]")) {
      row.ariaCurrent = String(row.getAttribute("data-index") === String(index));
    }
  }

  /** @param {number} number @param {Row[]} rows */
  store(number, rows) {
    if (!this.offer || this.pages.has(number)) return;
    const first = number * this.offer.pageSize;
    const drawn = rows.map((row, offset) => {
      const made = drawRow(row);
      const kind = row[2];
      made.dataset.index = String(first + offset);
      if (kind === "item" || kind === "fold") {
        made.role = "button";
        made.onclick = () => this.activate?.(first + offset, kind);
      }
      if (kind === "fold") {
        made.tabIndex = 0;
        made.title = "Show these lines";
        made.onkeydown = (event) => event.key === "Enter" && made.click();
      }
      return made;
    });
    this.pages.set(number, element("div", "page", ...drawn));
  }

  /** How far a drawn row and its message lie beyond the pane's edge. @param {number} index */
  excess(index) {
    const row = this.rowAt(index);
    if (!row) return undefined;
    const next = this.rowAt(index + 1);
    const last = next?.matches("[data-kind~=message]") ? next : row;
    const { top } = this.root.getBoundingClientRect();
    const below = last.getBoundingClientRect().bottom - top - this.root.clientHeight;
    return Math.min(row.getBoundingClientRect().top - top, Math.max(below, 0));
  }

  /** Scroll only if the row is out of sight. @param {number} index */
  reveal(index) {
    const { scrollTop, clientHeight } = this.root;
    const excess = this.offer?.keepsPlace ? this.excess(index) : undefined;
    // A row at the edge moves no more than it must, or it would jump from under the pointer.
    if (excess !== undefined && Math.abs(excess) <= 2 * ROW_HEIGHT) {
      this.root.scrollTop += excess;
      return;
    }
    const top = index * ROW_HEIGHT;
    if (top < scrollTop || top + 2 * ROW_HEIGHT > scrollTop + clientHeight) {
      this.root.scrollTop = top - clientHeight / 2;
    }
  }

  update() {
    const { offer, root, sheet } = this;
    // A hidden pane, as during a change of theme, reads as scrolled to its top.
    if (!offer || (!root.clientHeight && sheet.children.length)) return;
    // A pane cannot scroll until the notebook has attached it.
    if (this.needsReveal && root.clientHeight) {
      this.needsReveal = false;
      this.reveal(offer.focus);
      this.update();
      // Messages are taller than other rows, so the row may be lower than was reckoned.
      for (let tries = 0; tries < 4 && (this.excess(offer.focus) ?? 0) >= 1; tries++) {
        root.scrollTop += this.excess(offer.focus) ?? 0;
        this.update();
      }
      return;
    }
    const pageAt = (/** @type {number} */ row) =>
      Math.floor(Math.max(Math.min(row, offer.count - 1), 0) / offer.pageSize);
    const first = pageAt(root.scrollTop / ROW_HEIGHT - MARGIN_ROWS);
    const last = pageAt((root.scrollTop + root.clientHeight) / ROW_HEIGHT + MARGIN_ROWS);
    const pageHeight = offer.pageSize * ROW_HEIGHT;
    const visible = [];
    const missing = [];
    for (let number = first; number <= last; number++) {
      let page = this.pages.get(number);
      if (!page) {
        missing.push(number);
        page = element("div", "page");
        const rows = Math.min(offer.pageSize, offer.count - number * offer.pageSize);
        page.style.height = `${rows * ROW_HEIGHT}px`;
      }
      visible.push(page);
    }
    if (missing.length) this.fetch(offer, missing);
    // Pages that stay are not touched, so that a text selection in them survives.
    for (const page of [...sheet.children]) if (!visible.some((p) => p === page)) page.remove();
    visible.forEach((page, place) => {
      if (sheet.children[place] !== page) sheet.insertBefore(page, sheet.children[place] ?? null);
    });
    sheet.style.paddingTop = `${first * pageHeight}px`;
    if (root.scrollLeft) sheet.style.minWidth = `max(100%, ${sheet.offsetWidth}px)`;
    for (const number of this.pages.keys()) {
      if (Math.abs(number - first) > 20 && !(number in offer.pages)) this.pages.delete(number);
    }
    this.select(this.selected);
    this.range.paint();
    for (const [name, marked] of Object.entries(this.marks)) {
      for (const row of sheet.querySelectorAll(".ir-row")) {
        row.classList.toggle(`ir-${name}`, marked.includes(Number(row.getAttribute("data-index"))));
      }
    }
  }

  /**
   * One batch at a time, so that dragging the scroll bar skips the pages that it passes.
   * @param {Offer} offer @param {number[]} numbers
   */
  async fetch(offer, numbers) {
    if (this.isFetching) return;
    this.isFetching = true;
    const pages = await Promise.all(
      numbers.map((number) => this.frame.ask("_read_page", offer.name, offer.version, number)),
    );
    this.isFetching = false;
    const isCurrent = offer.version === this.offer?.version;
    const hasArrived = pages.every(Boolean);
    if (hasArrived && isCurrent) numbers.forEach((number, i) => this.store(number, pages[i]));
    if (hasArrived || !isCurrent) this.update();
  }
}
