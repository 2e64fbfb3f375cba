/**
 * @typedef {"text" | "pipeline"} Field
 * @typedef {object} Origin See `drafts.py`.
 * @property {string | null} cell The one that made the editor.
 * @property {number} index Among that cell's editors.
 * @property {Record<Field, string>} keys
 * @property {Record<Field, string | null>} given
 * @typedef {{field: Field, editor: number, over: string, typed: string}} Draft
 * @typedef {object} Store
 * @property {unknown} id The same for the editors that share it.
 * @property {string} place
 * @property {() => Draft[]} read
 * @property {(drafts: Draft[]) => void} write
 */

const KEY = "irkit_drafts";
const VERSION = 1;

/** Undefined for what a newer irkit wrote, or what is damaged. @param {any} stored @returns {Draft[] | undefined} */
function unpack(stored) {
  if (stored === undefined) return [];
  const isDraft = (/** @type {any} */ draft) => typeof draft?.typed === "string";
  return stored?.version === VERSION && Array.isArray(stored.drafts) ? stored.drafts.filter(isDraft) : undefined;
}

/** Undefined if the cell holds something that must not be written over. @param {any} cell Its model. @returns {Store | undefined} */
export function inCell(cell) {
  const read = () => unpack(cell.getMetadata(KEY));
  /** @param {Draft[]} drafts */
  const write = (drafts) => (drafts.length ? cell.setMetadata(KEY, { version: VERSION, drafts }) : cell.deleteMetadata(KEY));
  return read() && { id: cell, place: "in the notebook", read: () => read() ?? [], write };
}

/** For a view that cannot write to the notebook. @param {Origin} origin @returns {Store} */
export function inBrowser({ cell, keys }) {
  const id = `${KEY}:${VERSION}:${cell ?? keys.text}`;
  function read() {
    try {
      return unpack(JSON.parse(localStorage[id])) ?? [];
    } catch {
      return []; // there are none, or the browser allows no storage
    }
  }
  /** @param {Draft[]} drafts */
  const write = (drafts) => (drafts.length ? localStorage.setItem(id, JSON.stringify({ version: VERSION, drafts })) : localStorage.removeItem(id));
  return { id, place: "in this browser only", read, write };
}

/** An editor's text as browsers hold it. @param {string | null} text */
export const normal = (text) => (text ?? "").replace(/\r\n?/g, "\n");

/** @type {Set<Drafts>} Those of every editor in the page. */
const open = new Set();

/**
 * What is typed into one field. It is kept beside the user's code, which is never touched.
 * Typing replaces only the draft that was on show. One that no editor shows is offered back.
 */
export class Drafts {
  /** @param {() => Store} store @param {Origin} origin @param {Field} field @param {() => void} onChange */
  constructor(store, origin, field, onChange) {
    this.store = store;
    this.origin = origin;
    this.field = field;
    this.onChange = onChange;
    this.given = normal(origin.given[field]);
    this.shown = this.given;
    open.add(this);
  }

  close() {
    open.delete(this);
  }

  /** This field in all the editors of the cell. */
  peers() {
    const { id } = this.store();
    return [...open].filter((each) => each.field === this.field && each.store().id === id);
  }

  announce() {
    for (const peer of this.peers()) peer.onChange();
  }

  /** @param {Draft} draft */
  fits = (draft) => draft.over === this.origin.keys[this.field];

  /** @param {Draft} draft */
  isShown = (draft) => this.fits(draft) && draft.typed === this.shown;

  isKept = () => this.store().read().some(this.isShown);

  /**
   * What to show: the draft, unless a kernel has another value by now.
   * @param {string} value @param {boolean} isLive @param {boolean} isSetByCode
   */
  resume(value, isLive, isSetByCode) {
    const last = this.store().read().filter(this.fits).pop()?.typed;
    const isNewer = isLive && (isSetByCode || value !== this.given);
    return (this.shown = isNewer ? value : (last ?? (isSetByCode ? value : this.given)));
  }

  /** @param {string} typed */
  keep(typed) {
    const { field, origin } = this;
    const store = this.store();
    const others = store.read().filter((other) => !this.isShown(other) && !(this.fits(other) && other.typed === typed));
    const drafts = others.map((other) => (this.fits(other) ? { ...other, over: "" } : other));
    if (typed !== this.given) drafts.push({ field, editor: origin.index, over: origin.keys[field], typed });
    store.write(drafts);
    this.shown = typed;
    this.announce();
  }

  /** A draft that no editor shows. If the one that it was typed in is gone, the cell's last editor offers it. */
  orphan() {
    const peers = this.peers().sort((a, b) => a.origin.index - b.origin.index);
    /** @param {Draft} draft */
    const home = (draft) => peers.find((peer) => peer.fits(draft)) ?? peers.find((peer) => peer.origin.index >= draft.editor) ?? peers.at(-1);
    const hidden = this.store().read().filter((draft) => draft.field === this.field && !peers.some((peer) => peer.isShown(draft)));
    return hidden.filter((draft) => draft.typed !== this.shown && home(draft)?.origin.index === this.origin.index).pop();
  }

  /** @param {Draft} draft */
  discard({ field, over, typed }) {
    const store = this.store();
    store.write(store.read().filter((other) => other.field !== field || other.over !== over || other.typed !== typed));
    this.announce();
  }

  /** What was on show goes on offer in its place. @param {Draft} draft */
  restore(draft) {
    this.discard(draft);
    this.shown = draft.typed;
    this.keep(draft.typed);
  }
}
