/** @typedef {Record<string, () => unknown>} Actions One that gives false has declined its key. */

const PATIENCE_MS = 5000;
const FIELD = "textarea, select, input:not([type=range], [type=checkbox]), [contenteditable=true]";
/** These move the focus, so the keys typed after them cannot wait. */
const URGENT = ["Escape", "/"];
/** Moves do not wait for `frame.newest`, which lets a view run ahead of its kernel. */
const RUNS_AHEAD = /^(Arrow|Page|Home|End)/;
/** @type {WeakMap<Element, Actions>} */
const bound = new WeakMap();

/**
 * Give keys to a part of a view. The first such part also gets those pressed elsewhere in the view.
 * An action for Escape gives false if it has nothing to close, and the notebook gets the focus.
 * @param {HTMLElement} target @param {Actions} actions
 */
export function bindKeys(target, actions) {
  target.tabIndex = 0;
  target.dataset.keys = "";
  bound.set(target, { ...bound.get(target), ...actions });
}

/** Press a key again, outside the view. @param {KeyboardEvent} event @param {Element} target */
function forward(event, target) {
  const { key, code, keyCode, ctrlKey, metaKey, altKey, shiftKey } = event;
  const press = { key, code, keyCode, ctrlKey, metaKey, altKey, shiftKey };
  const copy = new KeyboardEvent("keydown", { ...press, bubbles: true, cancelable: true });
  if (!target.dispatchEvent(copy)) event.preventDefault();
}

/** A view's keyboard. JupyterLab is told to ignore it, and is handed the keys that do no harm. */
export class Keys {
  /** @param {import("./view.js").Frame} frame */
  constructor(frame) {
    const { root } = (this.frame = frame);
    /** @type {[key: string, action: () => unknown][]} */
    this.queue = [];
    /** @type {Promise<unknown> | undefined} The answers to the last key. */
    this.awaited = undefined;
    this.lastKey = "";
    root.tabIndex = -1;
    root.dataset.lmSuppressShortcuts = "true";
    root.addEventListener("keydown", (event) => this.saveOrRun(event), true);
    root.addEventListener("keydown", (event) => this.press(event));
    root.addEventListener("pointerdown", () => this.flush(), true);
    // With Shift, the notebook would select cells and drop the selected text.
    root.addEventListener("mousedown", (event) => event.shiftKey && event.stopPropagation());
  }

  /** @returns {HTMLElement | null} */
  get cell() {
    return this.frame.root.closest(".jp-Cell");
  }

  /** Ahead of any field in the view. @param {KeyboardEvent} event */
  saveOrRun(event) {
    const { cell } = this;
    const isChord = event.ctrlKey || event.metaKey;
    if (event.defaultPrevented || event.isComposing || !this.frame.root.closest(".lm-Widget")) return;
    if (isChord && !event.altKey && event.key.toLowerCase() === "s") return forward(event, document.body);
    if (!cell || event.key !== "Enter" || !(isChord || event.altKey || event.shiftKey)) return;
    event.preventDefault();
    event.stopPropagation();
    cell.focus({ preventScroll: true });
    forward(event, cell);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { root } = this.frame;
    const target = /** @type {Element} */ (event.target);
    const { key, ctrlKey, metaKey, altKey } = event;
    // AltGr, which some keyboards need for brackets, may read as Ctrl and Alt.
    const isChord = (ctrlKey || metaKey || altKey) && !event.getModifierState("AltGraph");
    if (!event.defaultPrevented && !event.isComposing) {
      if (isChord) this.chord(event, target);
      else if (key === "Escape" ? this.escape(target) : this.act(event, target)) event.preventDefault();
    }
    this.lastKey = key;
    const goesOn = isChord ? !root.closest(".lm-Widget") : key === "Escape";
    if (event.defaultPrevented || !goesOn) event.stopPropagation();
  }

  /** @param {KeyboardEvent} event @param {Element} target */
  chord(event, target) {
    const { root, copier } = this.frame;
    const isPlain = !event.altKey && !event.shiftKey && !target.closest(FIELD);
    // On a keyboard of another script, the place of a key says which letter it stands for.
    const letter = (/^[ -~]$/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
    if (isPlain && (letter === "a" ? copier.selectAll() : letter === "c" && copier.copyRange())) {
      event.preventDefault();
    } else if (root.closest(".lm-Widget")) {
      forward(event, document.body); // there, only the shortcuts that touch no cell apply
    }
  }

  /** @param {Element} target @param {string} key */
  actionFor(target, key) {
    if (target.closest(FIELD)) return bound.get(target)?.[key];
    if (target.matches("button, a, summary, [role=button]") && ["Enter", " "].includes(key)) return undefined;
    const { root } = this.frame;
    const part = target.closest("[data-keys]");
    const isOurs = part?.closest(".irkit") === root;
    return (isOurs ? bound.get(part)?.[key] : undefined) ?? bound.get(isOurs ? root : this.frame.home())?.[key];
  }

  /** Close something, or else leave. @param {Element} target */
  escape(target) {
    const { root, waiting, copier } = this.frame;
    // A kernel that is busy or gone closes nothing, and must not keep the reader in the view.
    const isStuck = this.lastKey === "Escape" && waiting.size > 0;
    this.flush();
    copier.clear();
    const action = isStuck ? undefined : this.actionFor(target, "Escape");
    if (action && action() !== false) return true;
    if (root.parentElement?.closest(".irkit")) return false;
    this.cell?.focus({ preventScroll: true });
    return Boolean(this.cell);
  }

  /** @param {KeyboardEvent} event @param {Element} target */
  act({ key, repeat }, target) {
    const action = this.actionFor(target, key);
    if (!action) return false;
    this.frame.copier.clear();
    // A held key must stop when it is let go.
    if (!repeat || !this.queue.length) this.queue.push([key, action]);
    if (URGENT.includes(key)) this.flush();
    else this.advance();
    return true;
  }

  /** A key waits for the answers to those before, since what it does may depend on them. */
  advance() {
    const { waiting, streams } = this.frame;
    while (!this.awaited && this.queue.length) {
      const [key, action] = this.queue[0];
      if (streams.size && !RUNS_AHEAD.test(key)) return this.wait(Promise.all(streams));
      const earlier = waiting.size;
      this.queue.shift();
      action();
      if (waiting.size > earlier) this.wait(this.frame.lastAnswer);
    }
  }

  /** @param {Promise<unknown>} answer */
  async wait(answer) {
    const timer = setTimeout(() => answer === this.awaited && this.flush(), PATIENCE_MS);
    await (this.awaited = answer);
    clearTimeout(timer);
    if (answer === this.awaited) this.awaited = undefined;
    this.advance();
  }

  /** Stop waiting, so that what the reader does next comes after every key. */
  flush() {
    this.awaited = undefined;
    this.lastKey = "";
    for (const [, action] of this.queue.splice(0)) action();
  }
}
