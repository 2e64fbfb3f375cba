import { element } from "../base/view.js";

/**
 * @typedef {[styles: string, text: string, column: number | null, call: number | null]} Token
 * @typedef {object} PlanNode
 * @property {string} name
 * @property {string} role
 * @property {Token[][]} clauses
 * @property {string[]} warnings
 * @property {boolean} replaces
 * @property {number | null} subquery
 * @property {boolean} inSubquery
 * @property {string} rails
 * @property {boolean} follows
 * @property {boolean} hasBranches
 * @property {string} rows
 * @property {string} refusal Why the engine gives no rows from here up.
 */

/** @type {Record<string, string>} */
const RAILS = { "│": "through", "├": "through turn", "└": "turn", " ": "" };

/** The tokens of one column share an element. @param {Token[]} tokens */
export function drawPhrase(tokens) {
  /** @type {HTMLElement[]} */
  const drawn = [];
  tokens.forEach(([styles, text, column, call], index) => {
    const span = element("span", styles, text);
    if (call !== null) span.dataset.call = String(call);
    if (column === null) return drawn.push(span);
    if (tokens[index - 1]?.[2] !== column) drawn.push(element("span", "column"));
    drawn[drawn.length - 1].dataset.column = String(column);
    drawn[drawn.length - 1].append(span);
  });
  return drawn;
}

/** @param {string} rails */
export function drawRails(rails) {
  return [...rails].map((rail) => element("span", `rail ${RAILS[rail]}`));
}

/** @param {string} name @param {string} facts */
export function drawTitle(name, facts) {
  const rest = element("span", "muted", ` · ${facts}`);
  return element("span", "", element("span", "strong", name), rest);
}

/** @param {string} text */
export function drawWarning(text) {
  return element("div", "caution", element("span", "warning", "⚠"), element("span", "", text));
}

/** @param {PlanNode} node */
export function drawNode(node) {
  const stem = element("span", `stem ${node.role}-dot`, element("span", "dot"));
  stem.classList.toggle("ir-up", node.follows);
  stem.classList.toggle("ir-down", node.hasBranches);
  stem.classList.toggle("ir-across", !node.follows && node.rails !== "");
  const name = element("span", "kind", node.name);
  if (node.replaces) {
    name.append(element("span", "warning", "†"));
    name.title = "Replaces its input's columns, where the spec appends to them";
  }
  const clauses = node.clauses.map((tokens) => element("div", "clause", ...drawPhrase(tokens)));
  const said = element("div", "clauses", ...clauses, ...node.warnings.map(drawWarning));
  if (node.refusal) said.append(element("div", "caution refusal", element("span", "error", "✕"), element("span", "", node.refusal)));
  const content = element("div", "content", element("div", "operator", name, said));
  const edge = element("div", "edge");
  if (node.subquery) edge.append(element("span", "label", `subquery ${node.subquery}`));
  if (node.rows && node.role !== "result") edge.append(element("span", "", `↑ ${node.rows}`));
  if (edge.hasChildNodes()) content.prepend(edge);
  const row = element("div", "node", ...drawRails(node.rails), stem, content);
  row.dataset.role = node.role;
  row.classList.toggle("ir-labelled", edge.hasChildNodes());
  row.classList.toggle("ir-inner", node.inSubquery);
  row.classList.toggle("ir-attached", node.subquery !== null);
  return row;
}
