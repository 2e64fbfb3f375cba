import { element } from "../base/view.js";

/**
 * @typedef {object} Line
 * @property {string} key Which row it is.
 * @property {number} height
 * @property {unknown} state It is drawn again when this differs.
 * @property {() => HTMLElement} draw
 */

const MARGIN = 400;

/** A list that draws only the rows in sight. Unlike a pane's, its rows are made in the browser. */
export class Scroller {
  /** @param {import("../base/view.js").Frame} frame @param {string} kind */
  constructor(frame, kind) {
    this.sheet = element("div", "");
    this.root = element("div", `scroller ${kind}`, this.sheet);
    /** @type {Line[]} */
    this.lines = [];
    /** @type {Map<string, number>} */
    this.tops = new Map();
    /** @type {Map<string, [state: string, row: HTMLElement]>} */
    this.drawn = new Map();
    this.frame = frame;
    this.root.addEventListener("scroll", () => this.update());
  }

  /** @param {Line[]} lines @param {string} [anchor] A row that should stay where it is, if in sight. */
  show(lines, anchor = "") {
    const { scrollTop, clientHeight } = this.root;
    const before = this.tops;
    let top = 0;
    this.lines = lines;
    this.tops = new Map(lines.map(({ key, height }) => [key, (top += height) - height]));
    this.sheet.style.height = `${top}px`;
    const still = [anchor, ...before.keys()].find((key) => {
      const offset = (before.get(key) ?? NaN) - scrollTop;
      return offset >= 0 && offset < clientHeight && this.tops.has(key);
    });
    if (still) this.root.scrollTop = scrollTop + (this.tops.get(still) ?? 0) - (before.get(still) ?? 0);
    this.update();
  }

  /** @param {string} key */
  reveal(key) {
    const [top, line] = [this.tops.get(key), this.lines.find((each) => each.key === key)];
    const { scrollTop, clientHeight } = this.root;
    if (top !== undefined && line) {
      const nearest = Math.min(Math.max(scrollTop, top + line.height - clientHeight), top);
      // After a jump, it helps to see what is around.
      this.root.scrollTop = Math.abs(nearest - scrollTop) > 100 ? top - clientHeight / 2 : nearest;
    }
    this.update();
  }

  update() {
    const { scrollTop, clientHeight } = this.root;
    const topOf = (/** @type {Line} */ line) => this.tops.get(line.key) ?? 0;
    const near = this.lines.filter(
      (line) => topOf(line) > scrollTop - MARGIN && topOf(line) < scrollTop + clientHeight + MARGIN,
    );
    const earlier = this.drawn;
    const focused = [...earlier].find(([, [, row]]) => row === document.activeElement)?.[0];
    this.drawn = new Map();
    // Rows that stay are not touched, or a click that is under way would be lost.
    const rows = near.map(({ key, height, state, draw }) => {
      const [old, now] = [earlier.get(key), JSON.stringify(state)];
      const row = old?.[0] === now ? old[1] : draw();
      row.style.height = `${height}px`;
      this.drawn.set(key, [now, row]);
      return row;
    });
    for (const [, row] of earlier.values()) if (!rows.includes(row)) row.remove();
    rows.forEach((row, place) => {
      if (this.sheet.children[place] !== row) this.sheet.insertBefore(row, this.sheet.children[place] ?? null);
    });
    this.sheet.style.paddingTop = `${near.length ? topOf(near[0]) : 0}px`;
    if (focused) (this.drawn.get(focused)?.[1] ?? this.frame.root).focus({ preventScroll: true });
  }
}
