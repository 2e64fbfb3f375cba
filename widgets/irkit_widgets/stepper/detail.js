import { Pane, drawSheet } from "../base/pane.js";
import { element, styled } from "../base/view.js";
import { makeGraph } from "./graph.js";
import { OpPanel } from "./op.js";

/** Docstrings put code between backticks. @param {string} text */
function drawEquation(text) {
  if (text.includes("->") && !text.includes("`")) return [element("span", "code", text)];
  return text.split("`").map((part, index) => (index % 2 ? element("span", "code", part) : part));
}

/** Flags are set apart, to copy. @param {string} text */
function drawDoubt(text) {
  const parts = text.split(/`([^`]*)`|(--[\w-]+)/);
  return parts.flatMap((part, index) => (part ? [index % 3 ? element("span", "code", part) : part] : []));
}

/** @param {import("../base/view.js").Frame} frame @param {string} label @param {OpPanel} panel */
function makeDiffPane(frame, label, panel) {
  const pane = new Pane(frame, label, (row) => {
    frame.root.focus({ preventScroll: true });
    frame.ask("_unfold", pane.offer?.name, pane.offer?.version, row);
  });
  pane.root.classList.add("ir-diff");
  pane.root.classList.add("ir-clickable");
  pane.root.title = "Click a line for its op's lineage (j, k)";
  pane.root.addEventListener("click", ({ target }) => {
    const row = target instanceof Element && target.closest(".ir-row:not([data-kind=fold])");
    if (row && getSelection()?.isCollapsed) panel.open(pane, Number(row.getAttribute("data-index")));
  });
  return pane;
}

/** @param {HTMLElement} a @param {HTMLElement} b */
function scrollTogether(a, b) {
  for (const [leader, follower] of [[a, b], [b, a]]) {
    leader.addEventListener("scroll", () => {
      if (a.hidden) return;
      if (follower.scrollTop !== leader.scrollTop) follower.scrollTop = leader.scrollTop;
      // The sides differ in width, so the narrower must not pull the other back.
      if (leader.matches(":hover")) follower.scrollLeft = leader.scrollLeft;
    });
  }
}

/** The pattern's place, which opens its source. @param {import("../base/view.js").Frame} frame */
function makeSource(frame) {
  const toggle = element("button", "jump source");
  const code = element("div", "pane source-code");
  toggle.title = "Show or hide the source (s)";
  let loaded = "";
  async function update() {
    const place = toggle.textContent ?? "";
    code.hidden = !place || toggle.ariaExpanded !== "true";
    if (code.hidden || place === loaded) return;
    const rows = await frame.ask("_read_source");
    if (!rows || place !== toggle.textContent) return;
    code.replaceChildren(drawSheet(rows));
    loaded = place;
  }
  toggle.ariaExpanded = "false";
  toggle.onclick = () => {
    toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
    update();
  };
  /** @param {string} place */
  function show(place) {
    toggle.textContent = place;
    toggle.hidden = !place;
    if (place.startsWith("notebook")) loaded = ""; // two cells can have the same line
    update();
  }
  return { toggle, code, show };
}

/**
 * The right-hand side: what the step is, why it failed if it did, and its diff.
 * @param {import("../base/view.js").Frame} frame
 */
export function makeDetail(frame) {
  const title = element("span", "code title");
  const flag = element("span", "error strong flag", "✗ at fault");
  const source = makeSource(frame);
  const equation = element("div", "equation");
  const doubts = element("div", "doubts");
  const diagnostics = element("div", "pane diagnostics");
  const empty = element("div", "muted empty");
  const panel = new OpPanel(frame);
  const diff = makeDiffPane(frame, "Diff", panel);
  const before = makeDiffPane(frame, "Before", panel);
  scrollTogether(before.root, diff.root);
  const sides = element("div", "sides", before.root, diff.root);
  const graph = makeGraph(frame);
  const heading = element("div", "heading", flag, title, source.toggle, equation);
  heading.ariaLive = "polite";

  /** @param {import("./view.js").Shown} shown */
  function show(shown) {
    title.replaceChildren(...styled(shown.title));
    flag.hidden = !shown.isFlagged;
    source.show(shown.source);
    equation.replaceChildren(...drawEquation(shown.equation));
    const label = () => element("span", "warning strong", "≈ Not exact. ");
    doubts.replaceChildren(...shown.doubts.map((doubt) => element("div", "", label(), ...drawDoubt(doubt))));
    doubts.hidden = !shown.doubts.length;
    diagnostics.replaceChildren(drawSheet(shown.diagnostics));
    diagnostics.hidden = !shown.diagnostics.length;
    panel.leave(Boolean(shown.picksIn));
    empty.textContent = shown.lacks ? `“${shown.lacks}” is on no line of this step.` : shown.empty;
    empty.hidden = !empty.textContent || Boolean((shown.diff?.count || shown.graph) && !shown.isUnchanged && !shown.lacks);
    sides.hidden = !shown.diff?.count;
    graph.root.hidden = !shown.graph;
    if (shown.graph) graph.show(shown.graph);
    before.root.hidden = !shown.before;
    if (shown.before) before.show(shown.before);
    if (shown.diff) diff.show(shown.diff);
    for (const pane of shown.diff?.keepsPlace ? [] : [before, diff]) {
      pane.revealToken(pane.rowAt(pane.offer?.focus ?? 0)?.querySelector(".ir-found"));
    }
    if (shown.picksIn) panel.open(shown.picksIn === "before" ? before : diff, shown.diff?.focus ?? 0);
  }
  const root = element("div", "detail", heading, doubts, source.code, diagnostics);
  root.append(empty, sides, graph.root, panel.root);
  const keys = {
    Escape: () => !panel.root.hidden && panel.close(),
    s: () => source.toggle.click(),
    j: () => panel.move(diff, 1),
    k: () => panel.move(diff, -1),
    u: () => panel.unfold(),
    w: () => panel.askWhyNot(),
  };
  return { root, show, keys };
}
