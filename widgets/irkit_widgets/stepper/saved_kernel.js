/**
 * @typedef {import("../base/pane.js").Row} Row
 * @typedef {number | number[]} Entry A row's number, or that of a fold and of the rows under it.
 * @typedef {object} Step
 * @property {object} shown What `Navigation.describe` said of it, and its title.
 * @property {number} code An index into `sources`.
 * @property {Entry[]} entries The unified diff.
 * @property {(number | null)[][]} sides Before and after, as indices into `entries`.
 * @typedef {object} Saved What `page.py` recorded.
 * @property {import("./view.js").Overview} overview
 * @property {Step[][]} steps By pass and position.
 * @property {Row[][]} rewrites
 * @property {Row[]} rows The first is blank.
 * @property {Row[][]} sources
 * @property {number} pageSize
 */

/** Stands in for the kernel and its model. It decides nothing: it looks up the place that it is told. */
export class SavedKernel {
  /** @param {Saved} saved */
  constructor(saved) {
    this.saved = saved;
    /** @type {Record<string, any>} */
    this.traits = { _is_saved: true, _overview: saved.overview, _shown: {} };
    this.events = new EventTarget();
    /** @type {Record<string, Row[]>} */
    this.panes = {};
    /** @type {Record<string, Entry[]>} Those of the diff's panes. */
    this.entries = {};
    /** @type {Set<Entry>} */
    this.unfolded = new Set();
    this.pass = this.position = this.versions = 0;
    this.mode = "unified";
    if (saved.overview.firstPlace) this._go(...saved.overview.firstPlace);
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
    return this.saved.steps[this.pass][this.position];
  }

  /** @param {string} name @param {Row[]} rows */
  offer(name, rows, focus = 0, keepsPlace = false) {
    const version = this.panes[name] === rows ? this.traits._shown[name].version : this.versions++;
    this.panes[name] = rows;
    const { pageSize } = this.saved;
    return { name, version, count: rows.length, pageSize, focus, keepsPlace, pages: {} };
  }

  /** @param {string} name @param {Entry[]} entries @param {boolean} keepsPlace */
  offerDiff(name, entries, keepsPlace) {
    this.entries[name] = entries.flatMap((entry) =>
      Array.isArray(entry) && this.unfolded.has(entry) ? entry.slice(1) : [entry],
    );
    const rows = this.entries[name].map((entry) => this.saved.rows[Array.isArray(entry) ? entry[0] : entry]);
    return this.offer(name, rows, 0, keepsPlace);
  }

  show(keepsPlace = false) {
    const { shown, entries, sides } = this.step;
    const [before, after] = sides.map((side) => side.map((row) => (row === null ? 0 : entries[row])));
    const isSplit = this.mode === "split";
    this.traits._shown = {
      ...shown,
      mode: this.mode,
      rewrites: this.offer("rewrites", this.saved.rewrites[this.pass], this.position),
      before: isSplit ? this.offerDiff("before", before, keepsPlace) : undefined,
      diff: this.offerDiff("diff", isSplit ? after : entries, keepsPlace),
    };
    this.events.dispatchEvent(new Event("change:_shown"));
  }

  /** @param {number} pass @param {number} position */
  _go(pass, position) {
    [this.pass, this.position] = [pass, position];
    this.show();
  }

  /** @param {string} _trait @param {string} mode */
  _choose(_trait, mode) {
    this.mode = mode;
    this.show();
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

  _read_source() {
    return this.saved.sources[this.step.code];
  }
}
