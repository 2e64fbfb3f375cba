import { Pane } from "../base/pane.js";
import { Frame, bindKeys, button, element } from "../base/view.js";
import { Chart } from "./chart.js";
import { Cursor } from "./cursor.js";
import { makeDetail } from "./detail.js";
import { PassList } from "./passes.js";
import { makePipeline } from "./pipeline.js";
import { makeTransport } from "./transport.js";

/**
 * @typedef {Record<string, number> | null} Dialects How many ops each has, if that is known.
 * @typedef {object} Pass
 * @property {string} name
 * @property {import("../base/view.js").Span} outcome
 * @property {number} rewrites How many are listed.
 * @property {number} opening The position to show first.
 * @property {boolean} isIdle
 * @property {number | null} seconds
 * @property {Dialects} dialects
 * @typedef {object} Overview
 * @property {Pass[]} passes
 * @property {[pass: number, position: number] | null} firstPlace
 * @property {Dialects} input
 * @property {string[]} functions
 * @property {string | null} function
 * @property {boolean} hasRewrites A tool or a log gives none, so there the slider runs over passes.
 * @property {string} pipeline
 * @property {string} start The step of an earlier trace that this one goes on from.
 * @property {number} depth How many earlier traces there are.
 * @typedef {object} Shown The step on show. Position 0 is the whole pass, and 1 its first rewrite.
 * @property {number} pass
 * @property {number} position
 * @property {string} mode
 * @property {boolean} isFlagged
 * @property {boolean} [isUncounted] The kernel has read only the start of the pass's dumps.
 * @property {import("../base/view.js").Span[]} title
 * @property {string} equation
 * @property {string} source
 * @property {string} empty What to say if the diff has no rows.
 * @property {import("../base/pane.js").Row[]} diagnostics
 * @property {import("../base/pane.js").Offer} rewrites
 * @property {import("../base/pane.js").Offer} [diff] The right-hand side, if there is a `before`.
 * @property {import("../base/pane.js").Offer} [before]
 * @property {import("./graph.js").Graph} [graph]
 */

const IDLE_MS = 1500;
const MODES = [
  ["unified", "Unified", "One diff (d)"],
  ["split", "Split", "Before and after, side by side (d)"],
  ["graph", "Graph", "The data flow, with the changed ops marked (g)"],
];

/** @param {Frame} frame */
function makeFilter(frame) {
  const root = element("select", "field filter");
  root.title = root.ariaLabel = "Show only one function";
  root.onkeydown = (event) => event.stopPropagation();
  root.onchange = () => {
    frame.root.focus({ preventScroll: true });
    frame.ask("_choose", "function", root.value || null);
  };
  /** @param {Overview} overview */
  function show({ functions, function: chosen }) {
    root.replaceChildren(new Option("all functions", ""));
    for (const name of functions) root.append(new Option(`@${name}`, name));
    root.value = chosen ?? "";
    root.hidden = functions.length < 2 && !chosen;
  }
  return { root, show };
}

/** @param {string} name @param {string} keys @param {HTMLElement} list */
function drawSection(name, keys, list) {
  return element("div", "section", element("div", "caption", name, element("span", "keys", keys)), list);
}

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "stepper");
  const hasKernel = !context.model.get("_is_saved");
  /** @returns {Overview} */
  const overview = () => context.model.get("_overview");
  /** @returns {Shown} */
  const shown = () => context.model.get("_shown");
  const cursor = new Cursor(frame, drawCursor);
  const transport = makeTransport(cursor);
  const passes = new PassList(frame, (index) => cursor.go(index));
  const chart = new Chart((index) => cursor.go(index));
  const rewrites = new Pane(frame, "Rewrites", (row) => cursor.go(shown().pass, row));
  const detail = makeDetail(frame, hasKernel);
  const pipeline = makePipeline(frame);
  const filter = makeFilter(frame);
  const choose = (/** @type {string} */ mode) => frame.ask("_choose", "mode", mode);
  const offered = MODES.filter(([mode]) => hasKernel || mode !== "graph");
  const modes = offered.map(([mode, text, title]) => button(text, title, () => choose(mode)));

  const choices = [...(hasKernel ? [filter.root] : []), element("span", "segments", ...modes)];
  const lists = [drawSection("Passes", "↑ ↓", passes.root), drawSection("Rewrites", "← →", rewrites.root)];
  const body = element("div", "body", element("div", "side", ...lists), detail.root);
  const steps = element("div", "", chart.root, element("div", "bar", transport.root, ...choices), body);
  const none = element("div", "muted empty", "The pipeline has no passes.");
  frame.root.append(...(hasKernel ? [pipeline.root] : []), steps, none);

  function drawCursor() {
    if (!cursor.passes[cursor.pass]) return;
    transport.draw(overview().hasRewrites);
    passes.select(cursor.pass);
    chart.select(cursor.pass);
    rewrites.select(cursor.pass === shown().pass ? cursor.position : -1);
  }

  bindKeys(frame.root, {
    ...cursor.keys,
    d: () => choose(shown().mode === "unified" ? "split" : "unified"),
    g: () => hasKernel && choose(shown().mode === "graph" ? "unified" : "graph"),
    ...detail.keys,
  });
  frame.watch("_overview", (/** @type {Overview} */ next) => {
    if (!next.passes) return;
    cursor.passes = next.passes;
    for (const part of [passes, chart, pipeline, filter]) part.show(next);
    none.hidden = next.passes.length > 0;
    steps.hidden = !none.hidden;
    lists[1].hidden = !next.hasRewrites;
    frame.root.classList.toggle("ir-passes-only", !next.hasRewrites);
    drawCursor();
  });
  if (hasKernel) frame.whileIdle("_work_ahead", "_overview");
  let counting = 0;
  frame.cleanups.push(() => clearTimeout(counting));
  frame.watch("_shown", (/** @type {Shown} */ next) => {
    if (!next.rewrites) return;
    rewrites.show(next.rewrites);
    detail.show(next);
    pipeline.leave();
    modes.forEach((made, index) => (made.ariaPressed = String(MODES[index][0] === next.mode)));
    cursor.follow(next);
    // Counting keeps the kernel busy, so it waits until the reader stays on a pass.
    clearTimeout(counting);
    if (next.isUncounted) counting = setTimeout(() => frame.ask("_count"), IDLE_MS);
  });
  return frame.close;
}

export default { render };
