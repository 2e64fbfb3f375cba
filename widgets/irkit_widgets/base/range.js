const KERNEL_PATIENCE_MS = 1000;
const SLOP = 4;
/** Rows that are left out of a copy that has others, as `rows.py` does. */
const BESIDE = "[data-kind~=message], [data-kind~=removed], [data-kind=blank]";

/** What stands for text that is not drawn. @param {Element} row */
function elisions(row) {
  const marks = [...row.querySelectorAll(".ir-text > :is(.ir-hidden, .ir-muted:not(.ir-hex))")];
  return marks.filter((mark) => mark.matches(".ir-hidden") || mark.textContent?.includes("…"));
}

/** @param {number} x @param {number} y @returns {[Node, number] | undefined} */
function caretAt(x, y) {
  const position = document.caretPositionFromPoint?.(x, y);
  if (position) return [position.offsetNode, position.offset];
  const range = document.caretRangeFromPoint?.(x, y);
  return range ? [range.startContainer, range.startOffset] : undefined;
}

/** How far a place is outside a stretch. @param {number} at @param {number} low @param {number} high */
const beyond = (at, low, high) => Math.min(at - low, 0) + Math.max(at - high, 0);

/**
 * The selected rows of a pane. The browser's own selection ends where the drawn rows do, so it
 * serves only within one row.
 */
export class RowRange {
  /** @param {import("./pane.js").Pane} pane */
  constructor(pane) {
    this.pane = pane;
    /** @type {number | undefined} Where a Shift-click selects from. */
    this.anchor = undefined;
    /** @type {[first: number, last: number] | undefined} */
    this.rows = undefined;
    this.endsInClick = true;
    pane.frame.copier.panes.push(this);
    pane.root.addEventListener("mousedown", (event) => this.press(event));
    const swallow = (/** @type {MouseEvent} */ event) => event.detail && !this.endsInClick && event.stopImmediatePropagation();
    pane.root.addEventListener("click", swallow, true);
  }

  isOnShow = () => this.pane.root.checkVisibility() && Boolean(this.pane.sheet.querySelector(".ir-row:not([data-kind=item])"));
  hasFocus = () => this.pane.root.matches(":focus-within");
  isSelected = () => Boolean(this.selected());
  selectAll = () => this.select(0, this.last());
  last = () => (this.pane.offer?.count ?? 0) - 1;
  key = () => String([this.pane.offer?.version, this.selected()]);

  clear() {
    this.anchor = undefined;
    if (!this.rows) return;
    this.rows = undefined;
    this.paint();
  }

  /** Words that reach a cut or a fold stand for their whole row. */
  selected() {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return this.rows;
    const row = selection.anchorNode?.parentElement?.closest(".ir-row");
    if (!row || !this.pane.sheet.contains(row)) return undefined;
    const index = Number(row.getAttribute("data-index"));
    return elisions(row).some((mark) => selection.containsNode(mark, true)) ? [index, index] : undefined;
  }

  /** @param {number} from @param {number} to */
  select(from, to) {
    getSelection()?.removeAllRanges();
    this.rows = [Math.min(from, to), Math.max(from, to)];
    this.paint();
  }

  paint() {
    const [first, last] = this.rows ?? [0, -1];
    const drawn = [...this.pane.sheet.querySelectorAll(".ir-row")];
    const inside = drawn.filter((row) => !beyond(Number(row.getAttribute("data-index")), first, last) && first <= last);
    const copied = inside.filter((row) => !row.matches(BESIDE));
    const painted = new Set(copied.length ? copied : inside);
    for (const row of drawn) row.classList.toggle("ir-ranged", painted.has(row));
  }

  /** @param {MouseEvent} event */
  press(event) {
    const { pane } = this;
    const target = /** @type {HTMLElement} */ (event.target);
    const row = target.closest(".ir-row:not([data-kind=item])");
    this.endsInClick = true;
    if (!row || event.button || target.closest("button, input")) return;
    const index = Number(row.getAttribute("data-index"));
    const from = event.shiftKey ? (this.anchor ?? pane.marks.cursor?.[0] ?? (pane.selected < 0 ? index : pane.selected)) : index;
    pane.frame.copier.clear();
    pane.frame.copier.touched = this;
    this.anchor = from;
    if (event.detail > 1 && !event.shiftKey) return; // the browser selects a word or a line
    event.preventDefault();
    /** @type {HTMLElement | null} */ (pane.root.closest("[tabindex]"))?.focus({ preventScroll: true });
    getSelection()?.removeAllRanges();
    if (event.shiftKey) {
      this.endsInClick = false;
      this.select(from, index);
    }
    const isInWords = !event.shiftKey && !target.closest(".ir-gutter");
    this.drag(event, from, isInWords ? caretAt(event.clientX, event.clientY) : undefined);
  }

  /** The row at a height, even if it has yet to come. @param {number} y */
  rowNear(y) {
    const { pane } = this;
    const rows = [...pane.sheet.querySelectorAll(".ir-row")];
    const row = rows.find((each) => each.getBoundingClientRect().bottom > y) ?? rows.at(-1);
    const box = (row ?? pane.sheet).getBoundingClientRect();
    const away = row ? beyond(y, box.top, box.bottom - 0.01) : y - box.top;
    const index = Number(row?.getAttribute("data-index") ?? 0) + Math.sign(away) * Math.ceil(Math.abs(away) / pane.rowHeight);
    return Math.max(Math.min(index, this.last()), 0);
  }

  /** @param {MouseEvent} start @param {number} from @param {[Node, number]} [caret] Where words are selected from. */
  drag(start, from, caret) {
    const { root } = this.pane;
    const ending = new AbortController();
    let [{ clientX: x, clientY: y }, hasMoved, time] = [start, false, performance.now()];
    const follow = (/** @type {number} */ elapsed) => {
      const box = root.getBoundingClientRect();
      // The window may end before the pane does, and the pointer cannot go far beyond that.
      const [top, bottom] = [Math.max(box.top, 0), Math.min(box.top + root.clientHeight, innerHeight - 30) - 1];
      const [dx, dy] = [beyond(x, box.left, box.left + root.clientWidth - 1), beyond(y, top, bottom)];
      const pace = (/** @type {number} */ by) => Math.sign(by) * (0.1 + Math.abs(by) / 50 + (by / 60) ** 2) * elapsed;
      const before = root.scrollTop;
      root.scrollBy(this.rows ? 0 : pace(dx), pace(dy));
      const isAtEnd = elapsed > 0 && root.scrollTop === before;
      const to = this.rowNear(isAtEnd ? y : y - dy);
      if (to !== from || !caret?.[0].isConnected) return this.select(from, to);
      this.rows = undefined;
      this.paint();
      const end = caretAt(x - dx, y - dy);
      if (end && this.pane.rowAt(from)?.contains(end[0])) getSelection()?.setBaseAndExtent(...caret, ...end);
    };
    const tick = () => {
      if (ending.signal.aborted || !root.isConnected) return;
      const elapsed = -time + (time = performance.now());
      if (hasMoved) follow(Math.min(elapsed, 100));
      requestAnimationFrame(tick);
    };
    /** @param {MouseEvent} event */
    const move = (event) => {
      if (event.type === "mousemove" && !event.buttons) return ending.abort(); // let go unseen
      ({ clientX: x, clientY: y } = event);
      hasMoved ||= Math.hypot(x - start.clientX, y - start.clientY) > SLOP;
      if (hasMoved) this.endsInClick = false;
      if (event.type !== "mouseup") return;
      if (hasMoved) follow(1 / 1000);
      ending.abort();
    };
    for (const type of /** @type {const} */ (["mousemove", "mouseup"])) {
      addEventListener(type, move, { capture: true, signal: ending.signal });
    }
    requestAnimationFrame(tick);
  }

  /** The text of some rows, if all of it is in the browser. @param {number} first @param {number} last */
  atHand(first, last) {
    const held = [...this.pane.pages.values()].flatMap((page) => [...page.children]);
    const indexOf = (/** @type {Element} */ row) => Number(row.getAttribute("data-index"));
    const rows = held.filter((row) => !beyond(indexOf(row), first, last)).sort((a, b) => indexOf(a) - indexOf(b));
    if (rows.length <= last - first || rows.some((row) => row.matches("[data-kind=fold]") || elisions(row).length)) return undefined;
    const own = rows.filter((row) => !row.matches(BESIDE));
    const lines = (own.length ? own : rows).map((row) => {
      const parts = [...(row.querySelector(".ir-text")?.childNodes ?? [])];
      return parts.map((part) => (part instanceof Element && part.matches(".ir-hex, .ir-part") ? "" : part.textContent)).join("");
    });
    return `${lines.join("\n")}\n`;
  }

  /** A kernel that is busy or gone is not waited for, if the rows are here. @returns {Promise<string | undefined>} */
  read = () => {
    const { frame, offer } = this.pane;
    const [first, last] = this.selected() ?? [0, this.last()];
    const drawn = this.atHand(first, last);
    return new Promise((resolve) => {
      if (drawn !== undefined) setTimeout(() => resolve(drawn), KERNEL_PATIENCE_MS);
      frame.ask("_read_text", offer?.name, offer?.version, first, last + 1).then((text) => resolve(text ?? drawn));
    });
  };
}
