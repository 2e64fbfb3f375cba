import { makeSearch } from "../base/search.js";
import { button, element } from "../base/view.js";
import { spellGrowth, spellTime, withCommas } from "./figures.js";
import { Scroller } from "./scroller.js";

/**
 * @typedef {object} Found
 * @property {string} query
 * @property {string} note
 * @property {[pass: number, before: number, after: number][]} changes How many lines hold the query.
 * @property {number[]} [partial] The passes whose counts are only of their diff, as in a saved page.
 * @typedef {[pass: number, figure: string, tone: string]} Result
 * @typedef {import("./view.js").Pass} Pass
 */

const MOST_RANKED = 20;
const ROW_HEIGHT = 22;
/** @type {Record<string, {caption: string, measure: (pass: Pass) => number, spell: (x: number) => string}>} */
const RANKINGS = {
  growth: { caption: "Passes that added most ops", measure: (pass) => pass.growth ?? 0, spell: spellGrowth },
  time: { caption: "Passes that took longest", measure: (pass) => pass.seconds ?? 0, spell: spellTime },
};

/** The search box, and a list of passes: those that it finds, or the first of a ranking. */
export class Results {
  /** @param {import("../base/view.js").Frame} frame @param {(index: number, position?: number) => void} open */
  constructor(frame, open) {
    this.frame = frame;
    this.open = open;
    this.search = makeSearch(frame, "Find the passes that add or remove some text", frame.root);
    this.search.input.placeholder = "Find in passes";
    this.search.input.title = `${this.search.input.ariaLabel} (/)`;
    this.caption = element("span", "spacer said");
    this.scroller = new Scroller(frame, "results");
    const previous = button("‹", "Previous of these (N)", () => this.move(-1));
    const next = button("›", "Next of these (n)", () => this.move(1));
    const close = button("×", "Close this list", () => this.close());
    const hasKernel = !frame.model.get("_is_saved");
    this.toLine = (/** @type {1 | -1} */ step) => hasKernel && frame.ask("_next_line", step);
    this.lines = button("In this step", "Pick the next line of this step's IR that holds it (l, or L for the previous)", () => this.toLine(1));
    const bar = element("div", "results-bar", this.caption, this.search.matches, previous, next);
    bar.append(...(hasKernel ? [this.lines] : []), close);
    this.root = element("div", "found-passes", bar, this.scroller.root);
    /** @type {Found} */
    this.found = { query: "", note: "", changes: [] };
    /** @type {Pass[]} */
    this.passes = [];
    /** @type {Result[]} */
    this.results = [];
    this.ranking = "";
    this.isAtTop = true;
    this.current = 0;
    frame.onResize(this.scroller.root, () => this.scroller.reveal(String(this.current)));
  }

  close() {
    this.frame.root.focus({ preventScroll: true });
    if (this.ranking) this.rank(this.ranking);
    else this.frame.ask("_set", "query", "");
  }

  /** Show a ranking, or hide it again. @param {string} ranking */
  rank(ranking) {
    this.ranking = ranking === this.ranking ? "" : ranking;
    this.isAtTop = true;
    this.draw();
    this.scroller.root.scrollTop = 0;
  }

  /** @param {1 | -1} step */
  move(step) {
    if (!this.ranking) return this.frame.ask("_next_match", step);
    const at = this.isAtTop ? -1 : this.results.findIndex(([pass]) => pass === this.current);
    this.isAtTop = false;
    const next = this.results.at(at < 0 ? Math.min(step, 0) : (at + step) % this.results.length);
    if (next) this.open(next[0]);
  }

  /** @param {Found} found */
  find(found) {
    if (found.query !== this.found.query) this.ranking = "";
    this.found = found;
    this.draw();
  }

  /** @param {import("./view.js").Overview} overview */
  show({ passes }) {
    this.passes = passes;
    this.draw();
  }

  /** @param {number} current */
  select(current) {
    if (current === this.current) return;
    this.current = current;
    this.isAtTop = false;
    this.draw();
    this.scroller.reveal(String(current));
  }

  /** @returns {[caption: string, results: Result[]]} */
  ranked() {
    const { caption, measure, spell } = RANKINGS[this.ranking];
    const figures = this.passes.map((pass, index) => [index, measure(pass)]).filter(([, figure]) => figure > 0);
    const first = figures.sort((a, b) => b[1] - a[1]).slice(0, MOST_RANKED);
    const uncounted = this.passes.filter((pass) => pass.growth === undefined).length;
    const caveat = uncounted && this.ranking === "growth" ? `, with ${withCommas(uncounted)} yet to count` : "";
    return [caption + caveat + (first.length ? "" : ": none"), first.map(([index, x]) => [index, spell(x), ""])];
  }

  /** @returns {[caption: string, results: Result[]]} */
  matched() {
    const { query, note, changes, partial } = this.found;
    const results = changes.map(([pass, before, after]) => {
      const counts = `${withCommas(before)} → ${withCommas(after)}`;
      const figure = partial?.includes(pass) ? spellGrowth(after - before, "line") : counts;
      return /** @type {Result} */ ([pass, figure, after > before ? "added" : "removed"]);
    });
    return [`${changes.length ? "Lines that hold" : "No pass adds or removes"} “${query}”. ${note}`, results];
  }

  /** @param {Result} result @returns {import("./scroller.js").Line} */
  line([index, figure, tone]) {
    const [{ name, isExact }, isCurrent] = [this.passes[index], index === this.current];
    const draw = () => {
      const parts = [element("span", "muted", withCommas(index + 1)), element("span", tone, figure)];
      parts.push(element("span", "result-name", name), element("span", "warning", isExact === false ? "≈ not exact" : ""));
      const made = element("button", "result", ...parts);
      made.title = `trace.passes[${index}]: ${name}`;
      made.ariaCurrent = String(isCurrent);
      made.onclick = () => this.open(index, this.ranking ? undefined : 0);
      return made;
    };
    return { key: String(index), height: ROW_HEIGHT, state: [name, figure, isExact, isCurrent], draw };
  }

  draw() {
    this.root.hidden = !this.ranking && !this.found.query;
    this.lines.hidden = Boolean(this.ranking);
    const [caption, results] = this.ranking ? this.ranked() : this.matched();
    this.caption.textContent = caption;
    this.results = results.filter(([pass]) => this.passes[pass]);
    const [total, at] = [results.length, results.findIndex(([pass]) => pass === this.current)];
    const passes = `${withCommas(total)} pass${total > 1 ? "es" : ""}`;
    this.search.matches.textContent = total ? (at < 0 ? "" : `${withCommas(at + 1)} of `) + passes : "";
    this.scroller.show(this.results.map((result) => this.line(result)));
  }

  keys = {
    "/": () => (this.search.input.focus(), this.search.input.select()),
    n: () => this.move(1),
    N: () => this.move(-1),
    l: () => this.toLine(1),
    L: () => this.toLine(-1),
  };
}
