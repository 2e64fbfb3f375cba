import { Listings } from "./saved_lines.js";

/** @typedef {import("./saved_format.js").Saved} Saved */

/** @param {string} text @param {number} columns To the right, or if negative to the left. */
export function shifted(text, columns) {
  return columns > 0 ? " ".repeat(columns) + text : text.slice(-columns);
}

/** Search in a saved page, where all that is known of a pass is its diff. */
export class SavedSearch {
  /** @param {Saved} saved @param {import("./saved_format.js").Step[][]} steps @param {string} query */
  constructor({ rows, longLines, listings }, steps, query) {
    this.listings = new Listings(listings);
    this.rows = rows;
    this.query = query;
    this.textOf = (/** @type {number} */ number) =>
      longLines[number] ?? rows[number][0].map(([style, text]) => (style === "part" ? "" : text)).join("");
    /** By the number of a row. */
    this.holds = query ? rows.map((row, number) => row[2] !== "fold" && this.textOf(number).includes(query)) : [];
    /** @type {[number, number, number][]} */
    const counts = (query ? steps : []).map(([step], pass) => {
      const signs = this.linesOf(step).filter(([number]) => this.holds[number]).map(([number]) => rows[number][1]);
      return [pass, signs.filter((sign) => sign !== "+").length, signs.filter((sign) => sign !== "-").length];
    });
    const changes = counts.filter(([, before, after]) => before !== after);
    const partial = changes.map(([pass]) => pass).filter((pass) => !steps[pass][0].isWhole);
    /** @type {import("./results.js").Found} */
    this.found = { query, note: "", changes, partial };
  }

  /** Of a diff, with those under its folds. @param {import("./saved_format.js").Step} step */
  linesOf({ entries, listing }) {
    return entries.flatMap((entry) => (entry[2] ? this.listings.entries(listing, entry[2]) : [entry]));
  }

  /** It wraps around. @param {number} current @param {number} step */
  nextAfter(current, step) {
    const passes = this.found.changes.map(([pass]) => pass);
    if (step < 0) passes.reverse();
    return passes.find((pass) => (pass - current) * step > 0) ?? passes.at(0);
  }

  /** @param {import("./saved_format.js").Entry} entry */
  isChange = ([number]) => this.holds[number] && this.rows[number][1] !== " ";

  /**
   * A row, with the text marked, and moved sideways.
   * @param {number} number @param {number} shift @returns {import("../base/pane.js").Row}
   */
  marked(number, shift) {
    const [whole, ...rest] = this.rows[number];
    const first = shift ? whole.findIndex(([style]) => style !== "part") : -1;
    /** @type {import("../base/view.js").Span[]} */
    const spans = whole.map(([style, text], index) => [style, index === first ? shifted(text, shift) : text]);
    if (!this.holds[number]) return [spans, ...rest];
    const [line, size] = [spans.map(([, text]) => text).join(""), this.query.length];
    const isMarked = Array(line.length).fill(false);
    for (let at = line.indexOf(this.query); at >= 0; at = line.indexOf(this.query, at + size)) {
      isMarked.fill(true, at, at + size);
    }
    /** @type {import("../base/view.js").Span[]} */
    const parts = [];
    let at = 0;
    for (const [style, text] of spans) {
      const end = at + text.length;
      for (let start = at; start < end; start = at) {
        while (at < end && isMarked[at] === isMarked[start]) at++;
        parts.push([isMarked[start] ? `${style} found` : style, line.slice(start, at)]);
      }
    }
    return [parts, ...rest];
  }
}
