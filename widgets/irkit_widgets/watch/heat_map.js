import { button, element } from "../base/view.js";
import { makeCounters } from "./counter.js";

/**
 * @typedef {object} Slice What `Place.describe` gives.
 * @property {number[]} shape
 * @property {number[]} leading The indices in all but the last two dimensions.
 * @property {number[]} window The first row, the end of the rows, and the same for columns.
 * @property {number[]} pitch How many rows and columns a cell stands for.
 * @property {{title: string, cells: [text: string, shade: number, kind: string][]}[]} grids
 */

const MOST_LABELLED = 16;

/** A cell has room for a few digits. @param {string} text */
function brief(text) {
  return text.length > 7 && /[.e]/.test(text) && Number(text) ? String(Number(Number(text).toPrecision(3))) : text;
}

/** Grids of one slice of some arrays. A click zooms into a cell that stands for several elements. */
export class HeatMap {
  /**
   * @param {HTMLElement} home What has the keys.
   * @param {(leading: number[] | null, window: number[]) => Promise<Slice | null | undefined>} read
   */
  constructor(home, read) {
    this.read = read;
    /** @type {Slice | undefined} */
    this.slice = undefined;
    this.counters = makeCounters("Dimension", home, (axis, index) => this.move(axis, index));
    this.whole = button("Zoom out", "Show the whole slice", () => {
      home.focus({ preventScroll: true });
      this.load(this.slice?.leading);
    });
    this.readout = element("span", "code readout");
    this.tools = element("div", "map-tools", this.counters.root, this.whole, this.readout);
    this.grids = element("div", "grids");
    this.root = element("div", "map", this.tools, this.grids);
    this.root.hidden = true;
    this.grids.onmouseover = ({ target }) => this.point(target);
    this.grids.onclick = ({ target }) => {
      const window = this.point(target);
      if (window && this.slice?.pitch.some((size) => size > 1)) this.load(this.slice.leading, window);
    };
  }

  /** @param {number[] | null} [leading] @param {number[]} [window] */
  async load(leading = null, window = []) {
    const slice = await this.read(leading, window);
    if (slice !== undefined) this.show(slice ?? undefined, window.length > 0);
  }

  /** @param {number} axis @param {number} index */
  move(axis, index) {
    if (!this.slice || axis < 0) return;
    this.slice.leading[axis] = index;
    this.load(this.slice.leading, this.whole.hidden ? [] : this.slice.window);
  }

  /** Through the slices of the innermost dimension that is not on show. @param {number} step */
  step(step) {
    const leading = this.slice?.leading ?? [];
    this.move(leading.length - 1, leading[leading.length - 1] + step);
  }

  /** Say what a cell holds, and give its window. @param {EventTarget | null} target */
  point(target) {
    const { slice } = this;
    if (!slice || !(target instanceof HTMLElement) || !target.dataset.at) return undefined;
    const at = Number(target.dataset.at);
    const [[top, bottom, left, right], [down, across]] = [slice.window, slice.pitch];
    const columns = Math.ceil((right - left) / across);
    const [row, column] = [top + Math.floor(at / columns) * down, left + (at % columns) * across];
    const window = [row, Math.min(row + down, bottom), column, Math.min(column + across, right)];
    const last = [0, 2].map((i) => (window[i + 1] > window[i] + 1 ? `${window[i]}:${window[i + 1]}` : window[i]));
    const index = [...slice.leading, ...last.slice(2 - Math.min(slice.shape.length, 2))];
    const texts = slice.grids.map(({ cells }) => cells[at][0]);
    this.readout.textContent = `[${index.join(", ")}]  ${texts.join("  ")}`;
    return window;
  }

  /** @param {Slice | undefined} slice @param {boolean} isZoomed */
  show(slice, isZoomed = false) {
    this.slice = slice;
    this.root.hidden = !slice;
    if (!slice) return;
    const [[top, bottom, left, right], [down, across]] = [slice.window, slice.pitch];
    const columns = Math.ceil((right - left) / across);
    const isPooled = down * across > 1;
    const isLabelled = !isPooled && columns * slice.grids.length <= MOST_LABELLED;
    this.whole.hidden = !isZoomed;
    this.counters.show(slice.leading.map((index, axis) => [`dimension ${axis}`, index, 0, slice.shape[axis] - 1]));
    const last = [`${top}:${bottom}`, `${left}:${right}`].slice(2 - Math.min(slice.shape.length, 2));
    const hint = isPooled ? `  each cell is ${down}×${across}; click one to zoom in` : "";
    this.readout.textContent = `[${[...slice.leading, ...last].join(", ")}]${hint}`;
    const drawn = slice.grids.map(({ title, cells }) => {
      const grid = element("div", isLabelled ? "heat spelled" : "heat");
      grid.style.setProperty("--columns", String(columns));
      cells.forEach(([text, shade, kind], at) => {
        const cell = element("span", "", isLabelled ? brief(text) : "");
        cell.dataset.at = String(at);
        cell.dataset.cell = kind || (shade < 0 ? "negative" : "positive");
        cell.style.setProperty("--shade", `${Math.abs(shade) * (isLabelled ? 50 : 90)}%`);
        grid.append(cell);
      });
      return element("figure", "", ...(title ? [element("figcaption", "muted", title)] : []), grid);
    });
    this.grids.classList.toggle("ir-pooled", isPooled);
    this.grids.replaceChildren(...drawn);
  }
}
