/**
 * @typedef {"text" | "pipeline"} Field
 * @typedef {object} Origin See `drafts.py`.
 * @property {string | null} cell The one that made the editor.
 * @property {number} index Among that cell's editors.
 * @property {Record<Field, string>} keys
 * @property {Record<Field, string | null>} given
 * @typedef {{field: Field, editor: number, over: string, typed: string}} Draft
 * @typedef {{place: string, read: () => any, write: (drafts: Draft[]) => void}} Store
 */

export const KEY = "irkit_drafts";
const VERSION = 1;

/** Undefined for what a newer irkit wrote, or what is damaged. @param {any} stored @returns {Draft[] | undefined} */
export function unpack(stored) {
  if (stored === undefined) return [];
  const isDraft = (/** @type {any} */ draft) => typeof draft?.typed === "string";
  return stored?.version === VERSION && Array.isArray(stored.drafts) ? stored.drafts.filter(isDraft) : undefined;
}

/** Undefined if the cell holds something that must not be written over. @param {any} cell Its model. @returns {Store | undefined} */
export function inCell(cell) {
  const read = () => cell.getMetadata(KEY);
  /** @param {Draft[]} drafts */
  const write = (drafts) => (drafts.length ? cell.setMetadata(KEY, { version: VERSION, drafts }) : cell.deleteMetadata(KEY));
  return unpack(read()) && { place: "in the notebook", read, write };
}

/** For a view that cannot write to the notebook. @param {Origin} origin @returns {Store} */
export function inBrowser({ cell, keys }) {
  const key = `${KEY}:${VERSION}:${cell ?? keys.text}`;
  return {
    place: "in this browser only",
    read: () => JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined,
    write: (drafts) => (drafts.length ? localStorage.setItem(key, JSON.stringify({ version: VERSION, drafts })) : localStorage.removeItem(key)),
  };
}

/** An editor's text as browsers hold it. @param {string | null} text */
export const normal = (text) => (text ?? "").replace(/\r\n?/g, "\n");

/** What is typed into one field. It is kept beside the user's code, which is never touched. */
export class Drafts {
  /** @param {Store} store @param {Origin} origin @param {Field} field */
  constructor(store, origin, field) {
    this.store = store;
    this.origin = origin;
    this.field = field;
    this.given = normal(origin.given[field]);
    /** @type {string | undefined} The draft that typing replaces. */
    this.own = undefined;
  }

  /** @returns {Draft[]} */
  all() {
    try {
      return unpack(this.store.read()) ?? [];
    } catch {
      return [];
    }
  }

  /** @param {Draft} draft */
  fits = (draft) => draft.field === this.field && draft.over === this.origin.keys[this.field];

  /** @param {Draft} draft */
  isOwn = (draft) => this.fits(draft) && draft.typed === this.own;

  /**
   * What to show: the draft, unless a kernel has another value by now.
   * @param {string} value @param {boolean} isLive @param {boolean} isSetByCode
   */
  resume(value, isLive, isSetByCode) {
    const last = this.all().filter(this.fits).pop()?.typed;
    const isNewer = isLive && (isSetByCode || value !== this.given);
    return (this.own = isNewer ? value : (last ?? (isSetByCode ? value : this.given)));
  }

  /** @param {string} typed */
  keep(typed) {
    const draft = { field: this.field, editor: this.origin.index, over: this.origin.keys[this.field], typed };
    // A pipeline is short, so one that was typed over other code is not worth offering back.
    const isReplaced = (/** @type {Draft} */ other) => this.isOwn(other) || (this.field === "pipeline" && this.isHere(other));
    const others = this.all().filter((other) => !isReplaced(other));
    this.store.write(typed === this.given ? others : [...others, draft]);
    this.own = typed;
  }

  /** @param {Draft} draft */
  isHere = (draft) => draft.field === this.field && draft.editor === this.origin.index;

  /** One that was typed here over something that the code no longer gives. */
  orphan() {
    return this.all().filter((draft) => this.isHere(draft) && draft.typed !== this.own).pop();
  }

  /** @param {Draft} draft */
  discard(draft) {
    this.store.write(this.all().filter((other) => !this.isHere(other) || other.typed !== draft.typed));
  }
}
