/**
 * @typedef {import("../base/pane.js").Row} Row
 * @typedef {number | number[]} Entry A row's number, or that of a fold and of the rows under it.
 */

/** Stands in for the kernel and its model, with the steps that `page.py` recorded. */
class SavedKernel {
  /** @param {any} saved */
  constructor(saved) {
    this.saved = saved;
    /** @type {Record<string, any>} */
    this.traits = { _is_saved: true, _overview: saved.overview, _shown: {} };
    this.events = new EventTarget();
    /** @type {Record<string, Row[]>} */
    this.panes = {};
    /** @type {Record<string, Entry[]>} */
    this.entries = {};
    this.mode = "unified";
    this.versions = 0;
    if (saved.steps.length) this._go(saved.start[0], saved.start[1]);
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

  /** @param {string} name @param {Row[]} rows */
  offer(name, rows, focus = 0, keepsPlace = false) {
    const version = this.panes[name] === rows ? this.traits._shown[name].version : this.versions++;
    this.panes[name] = rows;
    const { pageSize } = this.saved;
    return { name, version, count: rows.length, pageSize, focus, keepsPlace, pages: {} };
  }

  /** @param {object} step @param {boolean} keepsPlace */
  show(step, keepsPlace) {
    const offers = Object.entries(this.entries).map(([name, entries]) => {
      const rows = entries.map((entry) => this.saved.rows[Array.isArray(entry) ? entry[0] : entry]);
      return [name, this.offer(name, rows, 0, keepsPlace)];
    });
    this.traits._shown = { ...step, ...Object.fromEntries(offers) };
    this.events.dispatchEvent(new Event("change:_shown"));
  }

  /** @param {number} pass @param {number | null} wanted */
  _go(pass, wanted) {
    const position = wanted ?? 0;
    const step = this.saved.steps[pass][position];
    const [before, diff] = step.sides.map((/** @type {(number | null)[]} */ rows) =>
      rows.map((row) => (row === null ? 0 : step.entries[row])),
    );
    this.entries = this.mode === "split" ? { before, diff } : { diff: step.entries };
    const rewrites = this.offer("rewrites", this.saved.rewrites[pass], position);
    this.show({ ...step, pass, position, rewrites, mode: this.mode }, false);
  }

  /** @param {string} _trait @param {string} mode */
  _choose(_trait, mode) {
    this.mode = mode;
    this._go(this.traits._shown.pass, this.traits._shown.position);
  }

  /** @param {string} _pane @param {number} _version @param {number} row */
  _unfold(_pane, _version, row) {
    for (const [name, entries] of Object.entries(this.entries)) {
      this.entries[name] = entries.flatMap((entry, index) =>
        index === row && Array.isArray(entry) ? entry.slice(1) : [entry],
      );
    }
    this.show(this.traits._shown, true);
  }

  /** @param {string} name @param {number} _version @param {number} page */
  _read_page(name, _version, page) {
    return this.panes[name].slice(page * this.saved.pageSize, (page + 1) * this.saved.pageSize);
  }

  _read_source() {
    return this.saved.sources[this.traits._shown.code];
  }
}

const packed = atob(document.getElementById("trace")?.textContent ?? "");
const bytes = new Blob([Uint8Array.from(packed, (letter) => letter.charCodeAt(0))]);
const saved = await new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).json();
const view = await import(URL.createObjectURL(new Blob([saved.script], { type: "text/javascript" })));
view.default.render({ model: new SavedKernel(saved), el: document.body });
document.querySelector("div")?.focus();

export {};
