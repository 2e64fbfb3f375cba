import { SavedSearch } from "./saved_search.js";

/**
 * @typedef {import("../base/pane.js").Row} Row
 * @typedef {number | number[]} Entry A row's number, or that of a fold and of the rows under it.
 * @typedef {object} Step
 * @property {object} shown What `Navigation.describe` said of it, and its title.
 * @property {number} code An index into `sources`.
 * @property {Entry[]} entries The unified diff.
 * @property {(number | null)[][]} sides Before and after, as indices into `entries`.
 * @property {boolean} isWhole Whether the diff has all of the IR.
 * @typedef {object} Trace
 * @property {import("./view.js").Overview} overview
 * @property {Step[][]} steps By pass and position.
 * @property {Row[][]} rewrites
 * @property {[pass: number, position: number] | null} firstPlace
 * @typedef {object} Saved What `page.py` recorded.
 * @property {Record<number, Trace>} traces Those of the compilations that there was room for.
 * @property {number} compilation
 * @property {Row[]} rows The first is blank.
 * @property {Record<number, string>} longLines
 * @property {Row[][]} sources
 * @property {number} pageSize
 */

/** Stands in for the kernel and its model. It decides nothing: it looks up the place that it is told. */
export class SavedKernel {
  /** @param {Saved} saved */
  constructor(saved) {
    this.saved = saved;
    /** @type {Record<string, any>} */
    this.traits = { _is_saved: true, _saved_compilations: Object.keys(saved.traces), query: "" };
    this.events = new EventTarget();
    /** @type {Record<string, Row[]>} */
    this.panes = {};
    /** @type {Record<string, Entry[]>} Those of the diff's panes. */
    this.entries = {};
    /** @type {Set<Entry>} */
    this.unfolded = new Set();
    this.pass = this.position = this.versions = 0;
    this.mode = "unified";
    this.trace = saved.traces[saved.compilation];
    this.search = new SavedSearch(saved, [], "");
    this.load();
  }

  /** @param {Record<string, unknown>} traits */
  set(traits) {
    Object.assign(this.traits, traits);
    for (const name of Object.keys(traits)) this.events.dispatchEvent(new Event(`change:${name}`));
  }

  load() {
    this.set({ _shown: {}, _overview: { ...this.trace.overview, edition: ++this.versions } });
    this.find();
    if (this.trace.firstPlace) this._go(...this.trace.firstPlace);
  }

  find() {
    this.search = new SavedSearch(this.saved, this.trace.steps, this.traits.query);
    this.set({ _found: this.search.found });
  }

  get = (/** @type {string} */ name) => this.traits[name];

  /** @param {string} event @param {(message: unknown) => void} listener */
  on(event, listener) {
    this.events.addEventListener(event, (sent) => listener(/** @type {CustomEvent} */ (sent).detail));
  }

  /** @param {{id: string, method: string, arguments: unknown[]}} request */
  send({ id, method, arguments: values }) {
    queueMicrotask(() => {
      const result = /** @type {any} */ (this)[method](...values);
      this.events.dispatchEvent(new CustomEvent("msg:custom", { detail: { id, result } }));
    });
  }

  get step() {
    return this.trace.steps[this.pass][this.position];
  }

  /** @param {string} name @param {Row[]} rows */
  offer(name, rows, focus = 0, keepsPlace = false) {
    const version = (this.panes[name] === rows && this.traits._shown[name]?.version) || ++this.versions;
    this.panes[name] = rows;
    const { pageSize } = this.saved;
    return { name, version, count: rows.length, pageSize, focus, keepsPlace, pages: {} };
  }

  /** @param {string} name @param {Entry[]} entries */
  unfold(name, entries) {
    return (this.entries[name] = entries.flatMap((entry) =>
      Array.isArray(entry) && this.unfolded.has(entry) ? entry.slice(1) : [entry],
    ));
  }

  show(keepsPlace = false) {
    const { shown, entries, sides } = this.step;
    const [before, after] = sides.map((side) => side.map((row) => (row === null ? 0 : entries[row])));
    const panes = Object.entries(this.mode === "split" ? { before, diff: after } : { diff: entries });
    const matches = panes.map(([name, all]) => this.unfold(name, all).findIndex(this.search.isChange));
    const focus = matches.find((row) => row >= 0) ?? 0;
    const offers = panes.map(([name]) => {
      const rows = this.entries[name].map((entry) => this.search.marked(Array.isArray(entry) ? entry[0] : entry));
      const offer = this.offer(name, rows, focus, keepsPlace);
      const page = Math.floor(focus / offer.pageSize);
      return [name, { ...offer, pages: { [page]: this._read_page(name, offer.version, page) } }];
    });
    const rewrites = this.offer("rewrites", this.trace.rewrites[this.pass], this.position);
    this.set({ _shown: { ...shown, mode: this.mode, rewrites, ...Object.fromEntries(offers) } });
  }

  /** @param {number} pass @param {number} position */
  _go(pass, position) {
    [this.pass, this.position] = [pass, position];
    this.show();
  }

  /** @param {string} trait @param {any} value */
  _set(trait, value) {
    if (trait === "compilation") {
      this.trace = this.saved.traces[value];
      return this.load();
    }
    if (trait === "mode") this.mode = value;
    if (trait === "query") {
      this.set({ query: value });
      this.find();
    }
    this.show();
  }

  /** @param {number} step */
  _next_match(step) {
    const pass = this.search.nextAfter(this.pass, step);
    if (pass !== undefined) this._go(pass, 0);
  }

  /** @param {string} pane @param {number} _version @param {number} row */
  _unfold(pane, _version, row) {
    this.unfolded.add(this.entries[pane][row]);
    this.show(true);
  }

  /** @param {string} name @param {number} _version @param {number} page */
  _read_page(name, _version, page) {
    return this.panes[name].slice(page * this.saved.pageSize, (page + 1) * this.saved.pageSize);
  }

  /** As `DiffRows.lines_in`. @param {string} name @param {number} _version @param {number} start @param {number} stop */
  _read_text(name, _version, start, stop) {
    const { rows, longLines } = this.saved;
    const chosen = this.entries[name].slice(start, stop);
    const all = chosen.flatMap((entry) => (Array.isArray(entry) ? entry.slice(1) : entry || []));
    const kept = name === "before" ? all : all.filter((row) => rows[row][1] !== "-");
    const drawn = (/** @type {number} */ row) => rows[row][0].map(([styles, text]) => (styles === "part" ? "" : text)).join("");
    return (kept.length ? kept : all).map((row) => `${longLines[row] ?? drawn(row)}\n`).join("");
  }

  _read_source() {
    return this.saved.sources[this.step.code];
  }
}
