import { Copier } from "./clipboard.js";
import { keepFocus } from "./focus.js";
import { Keys } from "./keys.js";

export { bindKeys } from "./keys.js";

/**
 * @typedef {object} Model The part of anywidget's model that the views use.
 * @property {(name: string) => any} get
 * @property {(event: string, listener: (message: any) => void) => void} on
 * @property {(event: string, listener: (message: any) => void) => void} off
 * @property {(message: object) => void} send
 * @typedef {{model: Model, el: HTMLElement}} Context
 * @typedef {[styles: string, text: string]} Span
 */

const AT_REST_MS = 400;

/**
 * Class names get a prefix here, and strings become text nodes: IR never passes through HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes.replace(/\S+/g, "ir-$&");
  made.append(...children);
  return made;
}

/** @param {Span[]} spans */
export function styled(spans) {
  return spans.map(([styles, text]) => (styles ? element("span", styles, text) : text));
}

/** @param {string} text @param {string} title @param {() => void} action */
export function button(text, title, action) {
  const made = element("button", "button", text);
  made.title = made.ariaLabel = title;
  made.onclick = action;
  return made;
}

/** @param {Frame} frame @param {() => string} [text] What to copy from a view that has no `Pane` on show. */
export function copyButton(frame, text) {
  return button("Copy", "Copy the selection, or all the text", () => frame.copier.copy(text));
}

/** What the kernel says of long work, until it answers. @param {Frame} frame */
function makeWork(frame) {
  const [label, meter] = [element("span", ""), element("progress", "")];
  const root = element("div", "work", label, meter);
  root.role = "status";
  root.hidden = true;
  frame.listen("msg:custom", ({ work, part }) => {
    root.hidden = !work;
    label.textContent = work ?? "";
    if (part === undefined) meter.removeAttribute("value");
    else meter.value = part;
  });
  return root;
}

/** The box around a view, and its line to the kernel. */
export class Frame {
  /** @param {Context} context @param {string} kind */
  constructor({ model, el }, kind) {
    this.model = model;
    this.alert = element("div", "alert");
    this.alert.role = "alert";
    this.root = element("div", kind, element("div", "progress"), this.alert);
    this.root.classList.add("irkit");
    el.append(this.root);
    /** @type {Map<string, (reply: any) => void>} */
    this.waiting = new Map();
    /** @type {(() => void)[]} */
    this.cleanups = [];
    this.askedAt = performance.now();
    this.listen("msg:custom", (reply) => this.waiting.get(reply.id)?.(reply));
    /** @type {Promise<unknown>} */
    this.lastAnswer = Promise.resolve();
    /** @type {Set<Promise<unknown>>} The calls through `newest` that are under way. */
    this.streams = new Set();
    this.copier = new Copier(this, element("div", "notice"));
    this.keys = new Keys(this);
    keepFocus(this);
    this.root.append(makeWork(this), this.copier.notice);
  }

  /** The part that has the view's keys. */
  home() {
    const parts = /** @type {HTMLElement[]} */ ([this.root, ...this.root.querySelectorAll("[data-keys]")]);
    const isHome = (/** @type {HTMLElement} */ part) =>
      "keys" in part.dataset && part.closest(".irkit") === this.root && part.checkVisibility();
    return parts.find(isHome) ?? this.root;
  }

  /** Scroll the notebook too, if a key has chosen what is outside the window. @param {Element | null | undefined} chosen */
  bringIntoWindow(chosen) {
    if (this.keys.lastKey && this.root.matches(":focus-within")) chosen?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} event @param {(message: any) => void} listener */
  listen(event, listener) {
    this.model.on(event, listener);
    this.cleanups.push(() => this.model.off(event, listener));
  }

  /**
   * Call a listener with a trait's value, now and whenever it changes.
   * @param {string} trait @param {(value: any) => void} listener
   */
  watch(trait, listener) {
    this.listen(`change:${trait}`, () => listener(this.model.get(trait)));
    listener(this.model.get(trait));
  }

  /** @param {Element} target @param {() => void} listener */
  onResize(target, listener) {
    let hasRoom = false;
    // JupyterLab may hide it for a moment, as on a change of theme, unseen by the observer.
    const run = () => (hasRoom && !target.clientWidth ? requestAnimationFrame(run) : listener());
    const observer = new ResizeObserver(([entry]) => {
      hasRoom = entry.contentRect.width >= 1;
      requestAnimationFrame(run);
    });
    observer.observe(target);
    this.cleanups.push(() => {
      hasRoom = false;
      observer.disconnect();
    });
  }

  /**
   * Call a method of the Python view. If it raises, the frame says so and the result is undefined.
   * A call that is unfinished is sent again, and a function among the values is read each time.
   * @param {string} method @param {unknown[]} values @returns {Promise<any>}
   */
  ask(method, ...values) {
    const id = Math.random().toString(36);
    this.askedAt = performance.now();
    let patience = 0;
    const send = () => {
      patience = setTimeout(() => {
        this.alert.textContent = "Waiting for the kernel. If it has restarted, run this cell again.";
      }, 8000);
      this.send(id, method, values.map((value) => (typeof value === "function" ? value() : value)));
    };
    this.root.ariaBusy = "true";
    return (this.lastAnswer = new Promise((resolve) => {
      this.waiting.set(id, (reply) => {
        clearTimeout(patience);
        if (reply.isUnfinished) return send();
        this.waiting.delete(id);
        this.root.ariaBusy = String(this.waiting.size > 0);
        this.alert.textContent = reply.error ?? "";
        resolve(reply.result);
      });
      send();
    }));
  }

  /** @param {string} id @param {string} method @param {unknown[]} values */
  send(id, method, values) {
    try {
      this.model.send({ id, method, arguments: values });
    } catch {
      this.waiting.get(id)?.({ error: "This view's kernel is gone. Run this cell again." });
    }
  }

  /**
   * `ask` for a stream of calls of which only the last matters. One is under way at a time, and
   * those that a later one overtakes give undefined.
   * @param {string} method
   */
  newest(method) {
    let [calls, sent] = [0, 0];
    /** @type {Promise<any>} */
    let last = Promise.resolve();
    const ask = (/** @type {unknown[]} */ ...values) => {
      const call = ++calls;
      const answer = (last = last.then(() => {
        if (call !== calls) return undefined;
        sent = call;
        return this.ask(method, ...values);
      }));
      this.streams.add(answer);
      answer.then(() => this.streams.delete(answer));
      return answer;
    };
    /** What the kernel says now is about to be out of date. */
    const isAhead = () => sent < calls;
    return Object.assign(ask, { isAhead });
  }

  /**
   * Whenever the reader pauses, call a method until it returns false. It starts again when a trait
   * changes. Nothing shows of it, and a kernel that is gone just never answers.
   * @param {string} method @param {string} trait
   */
  whileIdle(method, trait) {
    const id = Math.random().toString(36);
    let timer = 0;
    const next = () => {
      clearTimeout(timer);
      const wait = this.waiting.size ? AT_REST_MS : this.askedAt + AT_REST_MS - performance.now();
      if (wait > 0) timer = setTimeout(next, wait);
      else this.send(id, method, []);
    };
    this.listen("msg:custom", (reply) => {
      if (reply.id !== id) return;
      this.root.dataset.ready = String(!reply.result);
      if (reply.result) next();
    });
    this.watch(trait, next);
    this.cleanups.push(() => clearTimeout(timer));
  }

  close = () => this.cleanups.forEach((cleanup) => cleanup());
}
