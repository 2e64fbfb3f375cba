import { Pane, drawRow } from "./pane.js";
import { Frame, bindKeys, button, element, styled } from "./view.js";

/**
 * @typedef {{name: string, outcome: import("./view.js").Span, rewrites: number, isIdle: boolean}} Pass
 * @typedef {object} Shown The step on show. Position 0 is the whole pass, and 1 its first rewrite.
 * @property {number} pass
 * @property {number} position
 * @property {import("./view.js").Span[]} title
 * @property {string} equation
 * @property {string} source
 * @property {string} path
 * @property {import("./pane.js").Row[]} diagnostics
 * @property {import("./pane.js").Offer} rewrites
 * @property {import("./pane.js").Offer} diff
 */

/** Where the user is. It runs ahead of the kernel, which is told only the latest place. */
class Cursor {
  /** @param {Frame} frame @param {Pass[]} passes @param {() => void} onMove */
  constructor(frame, passes, onMove) {
    this.frame = frame;
    this.passes = passes;
    this.onMove = onMove;
    this.pass = this.position = 0;
    this.isAhead = false;
    /** @type {[string, ...unknown[]] | undefined} */
    this.request = undefined;
  }

  /** @param {number} pass @param {number} [position] Left out, the kernel chooses. */
  async go(pass, position) {
    if (!this.passes[pass]) return;
    this.pass = pass;
    this.position = position ?? 0;
    this.request =
      position === undefined ? ["_open_pass", pass] : ["go_to", pass, position ? position - 1 : null];
    this.onMove();
    if (this.isAhead) return;
    this.isAhead = true;
    while (this.request) {
      const [method, ...values] = this.request;
      this.request = undefined;
      await this.frame.ask(method, ...values);
    }
    this.isAhead = false;
  }

  /** @param {Shown} shown */
  follow({ pass, position }) {
    if (this.request) return;
    this.pass = pass;
    this.position = position;
    this.onMove();
  }

  /**
   * The next rewrite either way, in whichever pass it is.
   * @param {1 | -1} direction @returns {[number, number] | undefined}
   */
  neighbour(direction) {
    const position = this.position + direction;
    if (position >= 1 && position <= this.passes[this.pass].rewrites) return [this.pass, position];
    for (let pass = this.pass + direction; this.passes[pass]; pass += direction) {
      const { rewrites, isIdle } = this.passes[pass];
      if (!isIdle) return [pass, direction > 0 ? Math.min(1, rewrites) : rewrites];
    }
    return position === 0 ? [this.pass, 0] : undefined;
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const place = this.neighbour(direction);
    if (place) this.go(...place);
  }
}

/** @param {Pass} pass @param {() => void} open */
function drawPass({ name, outcome, isIdle }, open) {
  const parts = [element("span", "name", name), element("span", "outcome", ...styled([outcome]))];
  const made = element("button", isIdle ? "pass idle" : "pass", ...parts);
  made.title = name;
  made.onclick = open;
  return made;
}

/** Docstrings put code between backticks. @param {string} text */
function drawEquation(text) {
  if (text.includes("->") && !text.includes("`")) return [element("span", "code", text)];
  return text.split("`").map((part, index) => (index % 2 ? element("span", "code", part) : part));
}

/** The right-hand side: what the step is, why it failed if it did, and its diff. @param {Frame} frame */
function makeDetail(frame) {
  const title = element("span", "code title");
  const source = element("span", "muted source");
  const equation = element("div", "equation");
  const diagnostics = element("div", "pane diagnostics");
  const empty = element("div", "muted empty", "This step left the IR as it was.");
  const diff = new Pane(frame, "Diff", (row) => {
    frame.root.focus({ preventScroll: true });
    frame.ask("_unfold", diff.offer?.version, row);
  });
  diff.root.classList.add("ir-diff");
  const heading = element("div", "heading", title, source, equation);
  heading.ariaLive = "polite";

  /** @param {Shown} shown */
  function show(shown) {
    title.replaceChildren(...styled(shown.title));
    source.textContent = shown.source;
    source.title = shown.path;
    equation.replaceChildren(...drawEquation(shown.equation));
    diagnostics.replaceChildren(element("div", "sheet", ...shown.diagnostics.map(drawRow)));
    diagnostics.hidden = !shown.diagnostics.length;
    empty.hidden = shown.diff.count > 0;
    diff.root.hidden = !empty.hidden;
    diff.show(shown.diff);
  }
  return { root: element("div", "detail", heading, diagnostics, diff.root, empty), show };
}

/** @param {import("./view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "stepper");
  /** @type {Pass[]} */
  const passes = context.model.get("_passes");
  if (!passes.length) {
    frame.root.append(element("div", "muted empty", "The pipeline has no passes."));
    return frame.close;
  }
  const cursor = new Cursor(frame, passes, drawCursor);
  const previous = button("‹ Back", "Previous rewrite (←)", () => cursor.step(-1));
  const next = button("Next ›", "Next rewrite (→)", () => cursor.step(1));
  const counter = element("span", "counter");
  const slider = element("input", "slider");
  slider.type = "range";
  slider.ariaLabel = "Rewrite";
  slider.oninput = () => cursor.go(cursor.pass, slider.valueAsNumber);
  const passButtons = passes.map((pass, index) => drawPass(pass, () => cursor.go(index)));
  const passList = element("div", "passes", ...passButtons);
  let listedPass = 0;
  const rewrites = new Pane(frame, "Rewrites", (row) => cursor.go(listedPass, row));
  const detail = makeDetail(frame);

  /** @param {string} name @param {string} keys @param {HTMLElement} list */
  const section = (name, keys, list) =>
    element("div", "section", element("div", "caption", name, element("span", "keys", keys)), list);
  const lists = [section("Passes", "↑ ↓", passList), section("Rewrites", "← →", rewrites.root)];
  frame.root.append(
    element("div", "bar", previous, next, slider, counter),
    element("div", "body", element("div", "side", ...lists), detail.root),
  );

  function drawCursor() {
    const total = passes[cursor.pass].rewrites;
    const [here, all] = [cursor.position, total].map((number) => number.toLocaleString("en"));
    counter.textContent = cursor.position ? `rewrite ${here} of ${all}` : "whole pass";
    counter.style.minWidth = `${10 + 2 * all.length}ch`;
    slider.max = String(total);
    slider.value = String(cursor.position);
    slider.style.setProperty("--done", `${(100 * cursor.position) / (total || 1)}%`);
    previous.ariaDisabled = String(!cursor.neighbour(-1));
    next.ariaDisabled = String(!cursor.neighbour(1));
    passButtons.forEach((made, index) => (made.ariaCurrent = String(index === cursor.pass)));
    rewrites.select(cursor.pass === listedPass ? cursor.position : -1);
    revealPass();
  }

  function revealPass() {
    const { offsetTop, offsetHeight } = passButtons[cursor.pass];
    const lowest = offsetTop + offsetHeight - passList.clientHeight;
    passList.scrollTop = Math.min(Math.max(passList.scrollTop, lowest), offsetTop);
  }

  bindKeys(frame.root, {
    ArrowLeft: () => cursor.step(-1),
    ArrowRight: () => cursor.step(1),
    ArrowUp: () => cursor.go(cursor.pass - 1),
    ArrowDown: () => cursor.go(cursor.pass + 1),
    Home: () => cursor.go(cursor.pass, 0),
    End: () => cursor.go(cursor.pass, passes[cursor.pass].rewrites),
  });
  frame.onResize(passList, revealPass);
  frame.watch("_shown", (/** @type {Shown} */ shown) => {
    if (!shown.diff) return;
    listedPass = shown.pass;
    rewrites.show(shown.rewrites);
    detail.show(shown);
    cursor.follow(shown);
  });
  return frame.close;
}

export default { render };
