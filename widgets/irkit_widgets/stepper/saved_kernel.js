import { SavedLineage } from "./saved_lineage.js";
import { Listings, abreast, widened } from "./saved_lines.js";
import { SavedSearch, shifted } from "./saved_search.js";

/**
 * @typedef {import("../base/pane.js").Row} Row
 * @typedef {import("./saved_format.js").Entry} Entry
 */

const PAGE_SIZE = 40;
/** @type {Entry} */
const BLANK = [0, null];
const NO_LINEAGE = "This trace was too large for its lineage to be saved.";

/**
 * Stands in for the kernel and its model, and turns the stored format into what the view expects
 * today. It hands on only the fields that it names, since a notebook may come from anyone.
 */
export class SavedKernel {
  /** @param {import("./saved_format.js").Saved} saved */
  constructor(saved) {
    const { place, mode, whole, query } = saved.opening;
    this.saved = saved;
    const compilations = saved.traces.map((trace) => String(trace.compilation));
    /** @type {Record<string, any>} */
    this.traits = { _is_saved: true, _saved_compilations: compilations, query: query ?? "" };
    /** @type {Record<string, Set<(message?: unknown) => void>>} */
    this.listeners = {};
    /** @type {Record<string, Row[]>} */
    this.panes = {};
    /** @type {Record<string, Entry[]>} Those of the diff's panes. */
    this.entries = {};
    /** @type {Set<Entry>} */
    this.unfolded = new Set();
    /** @type {WeakSet<Entry>} Those that come from a listing, and not from a diff. */
    this.listed = new WeakSet();
    this.listings = new Listings(saved.listings);
    /** @type {SavedLineage | undefined} */
    this.lineage = undefined;
    this.pass = this.position = this.versions = 0;
    this.mode = mode === "split" ? mode : "unified";
    this.whole = Boolean(whole);
    this.trace = saved.traces[0];
    this.search = new SavedSearch(saved, [], "");
    this.load(place);
  }

  /** @type {import("../base/view.js").Model} */
  model = {
    get: (name) => this.traits[name],
    on: (event, listener) => void (this.listeners[event] ??= new Set()).add(listener),
    off: (event, listener) => void this.listeners[event]?.delete(listener),
    send: (request) => queueMicrotask(() => this.tell("msg:custom", this.answer(/** @type {any} */ (request)))),
  };

  /** @param {string} event @param {unknown} [message] */
  tell(event, message) {
    for (const listener of [...(this.listeners[event] ?? [])]) listener(message);
  }

  /** @param {{id: string, method: string, arguments: unknown[]}} request */
  answer({ id, method, arguments: values }) {
    if (!(method in this)) return { id, error: "That needs a kernel." };
    try {
      return { id, result: /** @type {any} */ (this)[method](...values) };
    } catch {
      return { id, error: "This part of the saved trace is damaged." };
    }
  }

  /** @param {Record<string, unknown>} traits */
  set(traits) {
    Object.assign(this.traits, traits);
    for (const name of Object.keys(traits)) this.tell(`change:${name}`);
  }

  load(place = this.trace.firstPlace) {
    const { input, passes, tree, summaries, compilations, compilation, steps, reproducer } = this.trace;
    const hasRewrites = steps.some((pass) => pass.length > 1);
    const live = { hasReproducer: Boolean(reproducer), functions: [], function: null, pipeline: "", start: "", depth: 0, edition: ++this.versions };
    this.lineage = undefined;
    this.set({ _shown: {}, _overview: { input, passes, tree, summaries, compilations, compilation, hasRewrites, ...live } });
    this.items = steps.map((pass) => pass.map((step) => step.item));
    this.find();
    if (place) this._go(...place);
  }

  find() {
    this.search = new SavedSearch(this.saved, this.trace.steps, this.traits.query);
    this.set({ _found: this.search.found });
  }

  get step() {
    return this.trace.steps[this.pass][this.position];
  }

  /** @param {string} name @param {Row[]} rows */
  offer(name, rows, focus = 0, keepsPlace = false) {
    const version = (this.panes[name] === rows && this.traits._shown[name]?.version) || ++this.versions;
    const page = Math.floor(focus / PAGE_SIZE);
    this.panes[name] = rows;
    const pages = { [page]: this._read_page(name, version, page) };
    return { name, version, count: rows.length, pageSize: PAGE_SIZE, focus, keepsPlace, pages };
  }

  /** The lines that an entry stands for. @param {Entry} entry */
  opened(entry) {
    const lines = entry[2] ? this.listings.entries(this.step.listing, entry[2]) : [entry];
    if (entry[2]) for (const line of lines) this.listed.add(line);
    return lines;
  }

  /** Whether the panes have all the IR, and not only the functions of the diff. */
  get isWide() {
    return !this.step.isWhole && (this.whole || this.step.isUnchanged);
  }

  /** How far to the right a line goes, to line up with the others. @param {Entry} entry */
  shiftOf(entry) {
    return entry === BLANK ? 0 : this.step.margin * (Number(this.isWide) - Number(this.listed.has(entry)));
  }

  /** The entries of the unified diff, and of its sides. */
  layOut() {
    const { entries, sides, listing, isWhole, isUnchanged } = this.step;
    if (!this.whole && !this.isWide) return [entries, ...sides.map((side) => side.map((row) => (row === null ? BLANK : entries[row])))];
    const signOf = (/** @type {Entry} */ [row]) => this.saved.rows[row][1];
    let lines = entries.flatMap((entry) => this.opened(entry));
    if (!isWhole) {
      const before = this.listings.get(isUnchanged ? listing : (this.saved.listings[listing].base ?? listing));
      const after = this.listings.get(listing);
      lines = widened(before, after, lines, this.opened([0, null, [[0, after.rows.length]]]), signOf);
    }
    return [lines, ...abreast(lines, signOf, BLANK)];
  }

  /** @param {string} name @param {Entry[]} entries */
  fill(name, entries) {
    this.entries[name] = entries.flatMap((entry) => (this.unfolded.has(entry) ? this.opened(entry) : [entry]));
    return this.entries[name].map((entry) => this.search.marked(entry[0], this.shiftOf(entry)));
  }

  show(keepsPlace = false, picksIn = "", picked = 0) {
    const { title, isFlagged, isUnchanged, equation, doubts, source, empty, diagnostics } = this.step;
    const [entries, before, after] = this.layOut();
    const panes = Object.entries(this.mode === "split" ? { before, diff: after } : { diff: entries });
    const filled = panes.map(([name, all]) => this.fill(name, all));
    const matches = panes.map(([name]) => this.entries[name].findIndex(this.search.isChange));
    const change = this.whole ? filled[0].findIndex(([, sign]) => sign !== " ") : -1;
    const focus = keepsPlace ? picked : ([...matches, change].find((row) => row >= 0) ?? 0);
    const offers = panes.map(([name], index) => [name, this.offer(name, filled[index], focus, keepsPlace)]);
    const rewrites = this.offer("rewrites", this.items?.[this.pass] ?? [], this.position);
    const place = { pass: this.pass, position: this.position, mode: this.mode, isWhole: this.whole, picksIn, rewrites };
    const facts = { title, isFlagged, isUnchanged, equation, doubts, source, empty, diagnostics };
    this.set({ _shown: { ...place, ...facts, ...Object.fromEntries(offers) } });
  }

  /** @param {number} pass @param {number} position */
  _go(pass, position) {
    [this.pass, this.position] = [pass, position];
    this.show();
  }

  /** The whole pass stands in for a rewrite that was not saved. @param {number} pass @param {number | null} rewrite */
  _go_to(pass, rewrite) {
    this._go(pass, Math.max(this.trace.steps[pass].findIndex((step) => step.rewrite === rewrite), 0));
  }

  /** @param {string} trait @param {any} value */
  _set(trait, value) {
    if (trait === "compilation") {
      this.trace = this.saved.traces.find((trace) => trace.compilation === value) ?? this.trace;
      return this.load();
    }
    if (trait === "mode") this.mode = value;
    if (trait === "whole") this.whole = value;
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
  _unfold(pane, _version, row, picks = false) {
    this.unfolded.add(this.entries[pane][row]);
    this.show(true, picks ? pane : "", row);
  }

  /** @param {string} pane @param {number} _version @param {number} row */
  _lineage(pane, _version, row) {
    const [number, owner] = this.entries[pane][row];
    if (owner === null) return null;
    if (!this.trace.lineage) return { owner, entries: [], advice: NO_LINEAGE, hasPatterns: false };
    this.lineage ??= new SavedLineage(this.trace.lineage, this.saved.rows);
    return { owner, ...this.lineage.of(this.pass, owner, this.saved.rows[number][0]), hasPatterns: false };
  }

  /** @param {string} name @param {number} _version @param {number} page */
  _read_page(name, _version, page) {
    return this.panes[name].slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  }

  /** As `DiffRows.lines_in`. @param {string} name @param {number} _version @param {number} start @param {number} stop */
  _read_text(name, _version, start, stop) {
    const all = this.entries[name].slice(start, stop).flatMap((entry) => (entry === BLANK ? [] : this.opened(entry)));
    const kept = name === "before" ? all : all.filter(([row]) => this.saved.rows[row][1] !== "-");
    const lines = (kept.length ? kept : all).map((entry) => shifted(this.search.textOf(entry[0]), this.shiftOf(entry)));
    return lines.map((line) => `${line}\n`).join("");
  }

  _reproducer() {
    return this.trace.reproducer;
  }

  _read_source() {
    return this.saved.sources[this.step.code];
  }
}
