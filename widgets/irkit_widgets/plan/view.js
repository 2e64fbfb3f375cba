import { Pane } from "../base/pane.js";
import { Frame, bindKeys, button, copyButton, element } from "../base/view.js";
import { describeCalls } from "./calls.js";
import { drawNode, drawPhrase, drawTitle, drawWarning } from "./tree.js";

/**
 * @typedef {import("./tree.js").Token} Token
 * @typedef {import("./tree.js").PlanNode} PlanNode
 * @typedef {{title: string, nodes: PlanNode[], warnings: string[], tabs: string[]}} Plan
 * @typedef {{label: Token[], type: string, constraint: string, source: Token[]}} Field
 * @typedef {object} Details What the open tab shows: one of the optional parts.
 * @property {string} tab
 * @property {string} path
 * @property {string} [problem]
 * @property {import("../base/pane.js").Offer} [lines]
 * @property {Field[]} [schema]
 * @property {{head: Token[][], cells: (string | null)[][], caption: string}} [sample]
 * @typedef {object} Selection
 * @property {number | null} [operator]
 * @property {number | null} [column]
 * @property {{columns: number[], operators: number[], summary: Token[]}} [lineage]
 * @property {Details} [details]
 */

/** @type {Record<string, string>} */
const TABS = { schema: "Schema", rows: "Rows", ir: "IR", protobuf: "Protobuf", sql: "SQL" };

const EDGE = 12;

/** @param {Field[]} schema */
function drawSchema(schema) {
  if (!schema.length) return element("div", "muted empty", "No columns");
  const rows = schema.map(({ label, type, constraint, source }, position) =>
    element(
      "tr",
      "",
      element("td", "muted figure", String(position)),
      element("td", "", ...drawPhrase(label)),
      element("td", "", element("span", "type", type), element("span", "muted", ` ${constraint}`)),
      element("td", "rest", ...drawPhrase(source)),
    ),
  );
  return element("table", "grid", ...rows);
}

/** @param {NonNullable<Details["sample"]>} sample */
function drawSample({ head, cells, caption }) {
  const isFigure = head.map((_, i) => cells.every((row) => !Number.isNaN(Number(row[i]))));
  const align = (/** @type {number} */ i) => (isFigure[i] ? "figure" : "");
  const labels = head.map((label, i) => element("th", align(i), ...drawPhrase(label)));
  const rows = cells.map((row) =>
    row.map((cell, i) => element("td", align(i), cell ?? element("span", "muted", "NULL"))),
  );
  const table = element("table", "grid", element("tr", "", ...labels, element("th", "rest")));
  table.append(...rows.map((row) => element("tr", "", ...row, element("td", "rest"))));
  table.append(element("caption", "muted", caption));
  return table;
}

/** Scroll the box and not the notebook. @param {HTMLElement} box @param {Element} item */
function bringIntoSight(box, item) {
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  const [bottom, right] = [outer.top + box.clientHeight, outer.left + box.clientWidth];
  box.scrollTop += Math.min(inner.top - outer.top, Math.max(inner.bottom - bottom, 0));
  if (inner.width > box.clientWidth - 2 * EDGE) return;
  box.scrollLeft += Math.min(inner.left - outer.left - EDGE, Math.max(inner.right + EDGE - right, 0));
}

class DetailPanel {
  /** @param {Frame} frame @param {string[]} tabs */
  constructor(frame, tabs) {
    this.name = element("span", "strong");
    this.path = element("bdi", "");
    this.tabs = tabs.map((tab, index) => {
      const made = button(TABS[tab], TABS[tab], () => frame.ask("_open_tab", tab));
      made.title = `Key: ${index + 1}`;
      made.dataset.tab = tab;
      return made;
    });
    this.pane = new Pane(frame, "Lines");
    this.sheet = element("div", "facts");
    const close = button("✕", "Close (Esc)", () => frame.ask("select"));
    const copy = copyButton(frame, () => this.sheet.innerText);
    const buttons = element("span", "segments", ...this.tabs);
    const path = element("span", "muted path", this.path);
    const bar = element("div", "bar", this.name, buttons, path, copy, close);
    this.root = element("div", "details", bar, this.pane.root, this.sheet);
  }

  /** @param {string} name @param {Details} details */
  show(name, { tab, path, problem, lines, schema, sample }) {
    this.name.textContent = name;
    this.path.textContent = this.path.title = path;
    for (const each of this.tabs) each.ariaPressed = String(each.dataset.tab === tab);
    this.root.dataset.tab = tab;
    this.pane.root.hidden = !lines;
    this.sheet.hidden = !!lines;
    if (lines) {
      this.pane.show(lines);
      this.pane.revealToken(this.pane.sheet.querySelector(".ir-chosen"));
    } else if (schema) this.sheet.replaceChildren(drawSchema(schema));
    else if (sample) this.sheet.replaceChildren(drawSample(sample));
    else this.sheet.replaceChildren(element("div", "muted empty", problem ?? ""));
  }
}

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "plan");
  /** @type {Plan} */
  const plan = context.model.get("_plan");
  /** @returns {Selection} */
  const current = () => context.model.get("_shown");
  const nodes = plan.nodes.map(drawNode);
  const tree = element("div", "tree", element("div", "nodes", ...nodes));
  tree.role = "listbox";
  tree.ariaLabel = "Operators";
  if (!nodes.length) tree.append(element("div", "muted empty", "The plan has no relations."));
  const status = element("span", "status");
  status.ariaLive = "polite";
  const hint = element("span", "muted", "Select an operator ↑ ↓ or a column ← →");
  const title = drawTitle("Plan", plan.title);
  const notes = element("div", "notes", ...plan.warnings.map(drawWarning));
  notes.hidden = !plan.warnings.length;
  const panel = new DetailPanel(frame, plan.tabs);
  frame.root.append(element("div", "bar top", title, status), tree, notes, panel.root);
  frame.root.append(describeCalls(frame));

  frame.root.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || getSelection()?.isCollapsed === false) return;
    const mention = target.closest("[data-column]")?.getAttribute("data-column");
    const index = nodes.findIndex((node) => node.contains(target));
    const { operator = null, column = null } = current();
    if (mention) frame.ask("select", operator, Number(mention) === column ? null : Number(mention));
    else if (index >= 0) frame.ask("select", index === operator ? null : index, column);
  });
  bindKeys(frame.root, {
    ArrowUp: () => frame.ask("_next_operator", -1),
    ArrowDown: () => frame.ask("_next_operator", 1),
    Home: () => frame.ask("_next_operator", -nodes.length),
    End: () => frame.ask("_next_operator", nodes.length),
    ArrowLeft: () => frame.ask("_next_column", -1),
    ArrowRight: () => frame.ask("_next_column", 1),
    Escape: () => (frame.waiting.size > 0 || (current().operator ?? current().column ?? -1) >= 0) && frame.ask("select"),
    ...Object.fromEntries(plan.tabs.map((tab, i) => [i + 1, () => frame.ask("_open_tab", tab)])),
  });

  /** @type {Selection["operator"]} */
  let revealed;
  frame.watch("_shown", (/** @type {Selection} */ { operator, column, lineage, details }) => {
    const [columns, operators] = [new Set(lineage?.columns), new Set(lineage?.operators)];
    panel.root.hidden = !details;
    if (details) panel.show(plan.nodes[operator ?? 0].name, details);
    const summary = lineage && element("span", "summary", ...drawPhrase(lineage.summary));
    status.replaceChildren(summary ?? hint);
    status.title = lineage ? (status.textContent ?? "") : "";
    tree.classList.toggle("ir-tracing", !!lineage);
    nodes.forEach((node, index) => {
      node.role = "option";
      node.ariaSelected = String(index === operator);
      node.classList.toggle("ir-carries", operators.has(index));
    });
    for (const mention of frame.root.querySelectorAll(":is(.ir-tree, .ir-facts) [data-column]")) {
      const index = Number(mention.getAttribute("data-column"));
      mention.classList.toggle("ir-lit", columns.has(index));
      mention.classList.toggle("ir-chosen", index === column);
    }
    if (details && operator !== revealed) bringIntoSight(tree, nodes[operator ?? 0]);
    revealed = operator;
    const chosen = panel.sheet.querySelector(":is(td:nth-child(2), th) > .ir-chosen");
    if (chosen) bringIntoSight(panel.sheet, chosen);
    const node = details && nodes[operator ?? 0];
    const mention = node?.querySelector(".ir-chosen");
    if (mention && frame.keys.lastKey) bringIntoSight(tree, mention);
    frame.bringIntoWindow(mention ?? node?.querySelector(".ir-kind"));
  });
  return frame.close;
}

export default { render };
