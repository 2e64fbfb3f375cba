/**
 * @typedef {object} Copyable Rows of which some may be selected.
 * @property {() => boolean} isOnShow
 * @property {() => boolean} hasFocus
 * @property {() => boolean} isSelected
 * @property {() => void} selectAll
 * @property {() => void} clear
 * @property {() => string} key Tells one selection from another.
 * @property {() => Promise<string | undefined>} read The selected text, or else all of it.
 */

const NOTICE_MS = 2000;
const REFUSED = "The browser refused to copy. Try again, or allow this page to use the clipboard.";

/** The only way on a page that is served over plain http. @param {string} text */
function writeByCommand(text) {
  let isWritten = false;
  /** @param {ClipboardEvent} event */
  function write(event) {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
    isWritten = Boolean(event.clipboardData);
  }
  addEventListener("copy", write, true);
  const isAllowed = document.execCommand("copy");
  removeEventListener("copy", write, true);
  return isAllowed && isWritten;
}

/** The clipboard is claimed at once, while the key or click still counts. @param {Promise<string | undefined>} coming */
async function write(coming) {
  try {
    const blob = coming.then((text) => (text === undefined ? Promise.reject() : new Blob([text], { type: "text/plain" })));
    blob.catch(() => {});
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    const text = await coming;
    return text !== undefined && writeByCommand(text);
  }
}

/** Copies from whichever pane of a view the reader means, and says how that went. */
export class Copier {
  /** @param {import("./view.js").Frame} frame @param {HTMLElement} notice */
  constructor(frame, notice) {
    this.frame = frame;
    this.notice = notice;
    notice.role = "status";
    /** @type {Copyable[]} */
    this.panes = [];
    /** @type {Copyable | undefined} The last that was clicked. */
    this.touched = undefined;
    /** @type {{key: string, text: string} | undefined} A second try need not wait for the kernel. */
    this.refused = undefined;
    this.timer = 0;
  }

  current() {
    const shown = this.panes.filter((pane) => pane.isOnShow());
    const find = (/** @type {(pane: Copyable) => boolean} */ test) => shown.find(test);
    return find((p) => p.isSelected()) ?? find((p) => p.hasFocus()) ?? find((p) => p === this.touched) ?? shown.at(0);
  }

  clear() {
    for (const pane of this.panes) pane.clear();
  }

  selectAll() {
    const pane = this.current();
    if (pane) pane.selectAll();
    else getSelection()?.selectAllChildren(this.frame.root);
    return true;
  }

  /** Whether there were rows to copy. The browser copies any other selection. */
  copyRange() {
    const isSelected = this.current()?.isSelected();
    if (isSelected) this.copy();
    return isSelected;
  }

  /** The selection, or with none, the whole pane. @param {() => string} [otherwise] For a view with no pane. */
  copy(otherwise) {
    const [pane, selection] = [this.current(), getSelection()];
    const words = this.frame.root.contains(selection?.anchorNode ?? null) ? String(selection) : "";
    if (pane && (pane.isSelected() || !words)) return this.put(pane.key(), pane.read);
    const text = words || otherwise?.();
    return text ? this.put(text, async () => text) : this.say("Nothing to copy");
  }

  /** @param {string} key @param {() => Promise<string | undefined>} read */
  async put(key, read) {
    const kept = this.refused?.key === key ? this.refused.text : undefined;
    const coming = kept === undefined ? read() : Promise.resolve(kept);
    this.say("");
    const isWritten = (kept !== undefined && writeByCommand(kept)) || (await write(coming));
    const text = await coming;
    if (text === undefined) return this.say("Nothing was copied");
    this.refused = isWritten ? undefined : { key, text };
    const lines = text.replace(/\n$/, "").split("\n").length;
    if (isWritten) this.say(`Copied ${lines.toLocaleString("en")} line${lines > 1 ? "s" : ""}`);
    if (!isWritten || this.frame.alert.textContent === REFUSED) this.frame.alert.textContent = isWritten ? "" : REFUSED;
  }

  /** @param {string} words */
  say(words) {
    clearTimeout(this.timer);
    this.notice.textContent = words;
    this.timer = setTimeout(() => (this.notice.textContent = ""), NOTICE_MS);
  }
}
