import { Pane } from "../base/pane.js";
import { Frame, bindKeys, button, copyButton, element } from "../base/view.js";
import { Chart } from "./chart.js";
import { Cursor } from "./cursor.js";
import { makeDetail } from "./detail.js";
import { makeCompilations, makeFilter } from "./menus.js";
import { watchOverview } from "./news.js";
import { PassList } from "./passes.js";
import { makePipeline } from "./pipeline.js";
import { makeReproducer } from "./reproducer.js";
import { Results } from "./results.js";
import { makeTransport } from "./transport.js";
import { makeValues } from "./values.js";

/**
 * @typedef {Record<string, number> | null | undefined} Dialects How many ops each has, if that is known.
 * @typedef {object} Pass What is optional here is learnt later, as `survey.py` says.
 * @property {string} name
 * @property {number} rewrites How many are listed.
 * @property {number} opening The position to show first.
 * @property {number | null} seconds
 * @property {string} [ranOn] Unless its fold says that, or it is the top op.
 * @property {import("../base/view.js").Span} [outcome]
 * @property {boolean} [isIdle]
 * @property {boolean} [isExact]
 * @property {number} [growth]
 * @property {Dialects} [dialects]
 * @typedef {object} Overview
 * @property {number} edition Each piece of news has the next.
 * @property {Pass[]} passes
 * @property {import("./passes.js").Item[]} tree
 * @property {import("../base/view.js").Span[][]} summaries Of the folds.
 * @property {string[]} compilations Their titles.
 * @property {number} compilation
 * @property {Dialects} input
 * @property {string[]} functions
 * @property {string | null} function
 * @property {boolean} hasRewrites A tool or a log gives none, so there the slider runs over passes.
 * @property {string} pipeline
 * @property {string} start The step of an earlier trace that this one goes on from.
 * @property {number} depth How many earlier traces there are.
 * @property {boolean} [hasReproducer]
 * @typedef {object} Shown The step on show. Position 0 is the whole pass, and 1 its first rewrite.
 * @property {number} pass
 * @property {number} position
 * @property {string} mode
 * @property {boolean} isFlagged
 * @property {string} [place] In words.
 * @property {boolean} [isWhole] Whether the reader has asked for all the IR.
 * @property {boolean} [isUnchanged] The diff is the IR, with no line marked.
 * @property {string} [picksIn] The name of a pane whose focus is to be picked.
 * @property {string} [lacks] Text that was looked for in the step's IR, in vain.
 * @property {boolean} [isUncounted] The kernel has read only the start of the pass's dumps.
 * @property {import("../base/view.js").Span[]} title
 * @property {string} equation
 * @property {string[]} doubts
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

/** @param {string} name @param {string} keys @param {HTMLElement} list */
function drawSection(name, keys, list) {
  return element("div", "section", element("div", "caption", name, element("span", "keys", keys)), list);
}

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "stepper");
  const hasKernel = !context.model.get("_is_saved");
  let hasRewrites = false;
  /** @returns {Shown} */
  const shown = () => context.model.get("_shown");
  const cursor = new Cursor(frame, drawCursor);
  const transport = makeTransport(cursor);
  const passes = new PassList(frame, (index) => cursor.go(index));
  const results = new Results(frame, (index, position) => cursor.go(index, position));
  const chart = new Chart((index) => cursor.go(index), (ranking) => results.rank(ranking));
  const compilations = makeCompilations(frame);
  const rewrites = new Pane(frame, "Rewrites", (row) => cursor.go(shown().pass, row));
  const detail = makeDetail(frame);
  const values = hasKernel ? makeValues(frame, detail.root) : undefined;
  const pipeline = makePipeline(frame);
  const filter = makeFilter(frame);
  const choose = (/** @type {string} */ mode) => frame.ask("_set", "mode", mode);
  const offered = MODES.filter(([mode]) => hasKernel || mode !== "graph");
  const modes = offered.map(([mode, text, title]) => button(text, title, () => choose(mode)));

  const toggleWhole = () => frame.ask("_set", "whole", !shown().isWhole);
  const whole = button("All IR", "Show all the IR of this step, not only what it changed (a)", toggleWhole);
  const reproducer = makeReproducer(frame);

  const choices = [results.search.input, ...(values ? [filter.root, whole, values.toggle] : [whole]), element("span", "segments", ...modes), copyButton(frame)];
  const lists = [drawSection("Passes", "↑ ↓", passes.root), drawSection("Rewrites", "← →", rewrites.root)];
  const body = element("div", "body", element("div", "side", ...lists), detail.root);
  const steps = element("div", "", chart.root, element("div", "bar", transport.root, ...choices), results.root, body);
  const none = element("div", "muted empty", "The pipeline has no passes.");
  frame.root.append(compilations.root, ...(hasKernel ? [pipeline.root] : []), reproducer.root, steps, none);

  function drawCursor() {
    if (!cursor.passes[cursor.pass]) return;
    transport.draw(hasRewrites);
    for (const part of [passes, chart, results]) part.select(cursor.pass);
    rewrites.select(cursor.pass === shown().pass ? cursor.position : -1);
  }

  bindKeys(frame.root, {
    ...cursor.keys,
    a: toggleWhole,
    d: () => choose(shown().mode === "unified" ? "split" : "unified"),
    g: () => hasKernel && choose(shown().mode === "graph" ? "unified" : "graph"),
    m: () => results.rank("growth"),
    t: () => results.rank("time"),
    ...detail.keys,
    ...values?.keys,
    ...passes.keys,
    ...results.keys,
  });
  const catchUp = watchOverview(frame, (next, isAnotherTrace) => {
    cursor.passes = next.passes;
    hasRewrites = next.hasRewrites;
    for (const part of [passes, chart, pipeline, filter, compilations, results, reproducer]) part.show(next, isAnotherTrace);
    none.hidden = next.passes.length > 0;
    steps.hidden = !none.hidden;
    lists[1].hidden = !next.hasRewrites;
    frame.root.classList.toggle("ir-passes-only", !next.hasRewrites);
    drawCursor();
  });
  frame.watch("_found", (found) => results.find(found));
  if (hasKernel) frame.whileIdle("_work_ahead", "_shown");
  let counting = 0;
  frame.cleanups.push(() => clearTimeout(counting));
  frame.watch("_shown", (/** @type {Shown} */ next) => {
    if (!next.rewrites) return;
    catchUp();
    rewrites.show(next.rewrites);
    detail.show(next);
    pipeline.follow(next);
    whole.ariaPressed = String(Boolean(next.isWhole));
    modes.forEach((made, index) => (made.ariaPressed = String(MODES[index][0] === next.mode)));
    cursor.follow(next);
    // Counting keeps the kernel busy, so it waits until the reader stays on a pass.
    clearTimeout(counting);
    if (next.isUncounted) counting = setTimeout(() => frame.ask("_count"), IDLE_MS);
  });
  return frame.close;
}

export default { render };
