/** @typedef {import("./saved_kernel.js").Saved} Saved */

/** Search in a saved page, where all that is known of a pass is its diff. */
export class SavedSearch {
  /** @param {Saved} saved @param {import("./saved_kernel.js").Step[][]} steps @param {string} query */
  constructor({ rows, longLines }, steps, query) {
    this.rows = rows;
    this.query = query;
    const textOf = (/** @type {number} */ number) =>
      longLines[number] ?? rows[number][0].map(([style, text]) => (style === "part" ? "" : text)).join("");
    /** By the number of a row. */
    this.holds = query ? rows.map((row, number) => row[2] !== "fold" && textOf(number).includes(query)) : [];
    /** @type {[number, number, number][]} */
    const counts = (query ? steps : []).map(([{ entries }], pass) => {
      const signs = entries.flat().filter((number) => this.holds[number]).map((number) => rows[number][1]);
      return [pass, signs.filter((sign) => sign !== "+").length, signs.filter((sign) => sign !== "-").length];
    });
    const changes = counts.filter(([, before, after]) => before !== after);
    const partial = changes.map(([pass]) => pass).filter((pass) => !steps[pass][0].isWhole);
    /** @type {import("./results.js").Found} */
    this.found = { query, note: "", changes, partial };
  }

  /** It wraps around. @param {number} current @param {number} step */
  nextAfter(current, step) {
    const passes = this.found.changes.map(([pass]) => pass);
    if (step < 0) passes.reverse();
    return passes.find((pass) => (pass - current) * step > 0) ?? passes.at(0);
  }

  /** @param {import("./saved_kernel.js").Entry} entry */
  isChange = (entry) => typeof entry === "number" && this.holds[entry] && this.rows[entry][1] !== " ";

  /** A row, with the text marked. @param {number} number @returns {import("../base/pane.js").Row} */
  marked(number) {
    const [spans, ...rest] = this.rows[number];
    if (!this.holds[number]) return this.rows[number];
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
