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
 * @property {string} empty What to say if the diff has no rows.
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

/** A click on a line of the diff shows its op through all passes. @param {Frame} frame @param {Pane} diff */
function makeLineage(frame, diff) {
  const rows = element("div", "pane");
  const close = button("×", "Close the lineage", () => (root.hidden = true));
  const root = element("div", "lineage", element("div", "caption", "Lineage", close), rows);
  diff.root.title = "Click a line to see where its op came from and what it became";
  diff.root.addEventListener("click", async ({ target }) => {
    const row = target instanceof Element && target.closest(".ir-row:not([data-kind=fold])");
    if (!row || !getSelection()?.isCollapsed) return;
    const version = diff.offer?.version;
    const found = await frame.ask("_lineage", version, Number(row.getAttribute("data-index")));
    if (!found || version !== diff.offer?.version) return;
    rows.replaceChildren(element("div", "sheet", ...found.map(drawRow)));
    root.hidden = false;
  });
  return root;
}

/** The right-hand side: what the step is, why it failed if it did, and its diff. @param {Frame} frame */
function makeDetail(frame) {
  const title = element("span", "code title");
  const source = element("span", "muted source");
  const equation = element("div", "equation");
  const diagnostics = element("div", "pane diagnostics");
  const empty = element("div", "muted empty");
  const diff = new Pane(frame, "Diff", (row) => {
    frame.root.focus({ preventScroll: true });
    frame.ask("_unfold", diff.offer?.version, row);
  });
  diff.root.classList.add("ir-diff");
  const lineage = makeLineage(frame, diff);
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
    lineage.hidden = true;
    empty.textContent = shown.empty;
    empty.hidden = shown.diff.count > 0;
    diff.root.hidden = !empty.hidden;
    diff.show(shown.diff);
  }
  return { root: element("div", "detail", heading, diagnostics, diff.root, empty, lineage), show };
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
  // A tool or a log gives no rewrites, so there the slider runs over the passes.
  const hasRewrites = passes.some((pass) => pass.rewrites);
  slider.ariaLabel = hasRewrites ? "Rewrite" : "Pass";
  slider.oninput = () =>
    hasRewrites ? cursor.go(cursor.pass, slider.valueAsNumber) : cursor.go(slider.valueAsNumber);
  const passButtons = passes.map((pass, index) => drawPass(pass, () => cursor.go(index)));
  const passList = element("div", "passes", ...passButtons);
  let listedPass = 0;
  const rewrites = new Pane(frame, "Rewrites", (row) => cursor.go(listedPass, row));
  const detail = makeDetail(frame);

  /** @param {string} name @param {string} keys @param {HTMLElement} list */
  const section = (name, keys, list) =>
    element("div", "section", element("div", "caption", name, element("span", "keys", keys)), list);
  const lists = [section("Passes", "↑ ↓", passList), section("Rewrites", "← →", rewrites.root)];
  if (!hasRewrites) {
    lists.pop();
    frame.root.classList.add("ir-passes-only");
    previous.title = previous.ariaLabel = "Previous pass that changed the IR (←)";
    next.title = next.ariaLabel = "Next pass that changed the IR (→)";
  }
  frame.root.append(
    element("div", "bar", previous, next, slider, counter),
    element("div", "body", element("div", "side", ...lists), detail.root),
  );

  function drawCursor() {
    const total = hasRewrites ? passes[cursor.pass].rewrites : passes.length - 1;
    const place = hasRewrites ? cursor.position : cursor.pass;
    const [here, all] = [place, total].map((n) => (hasRewrites ? n : n + 1).toLocaleString("en"));
    const noun = hasRewrites ? "rewrite" : "pass";
    counter.textContent = place || !hasRewrites ? `${noun} ${here} of ${all}` : "whole pass";
    counter.style.minWidth = `${10 + 2 * all.length}ch`;
    slider.max = String(total);
    slider.value = String(place);
    slider.style.setProperty("--done", `${(100 * place) / (total || 1)}%`);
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
