/**
 * @typedef {object} Picture
 * @property {string} svg
 * @property {string} summary
 * @property {Record<string, string>} tooltips By the id of a node or cluster.
 * @property {Record<string, number>} toggles The op that a node or cluster opens or closes.
 * @property {Record<string, import("../base/view.js").Span[][]>} [code] The lines of nodes that list ops.
 * @property {string[]} [edgeKinds]
 */

/** @template {keyof SVGElementTagNameMap} Tag @param {Tag} tag @param {string} text */
function shape(tag, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  made.append(text);
  return made;
}

/**
 * Colour the lines of a node that lists ops, and give each a strip to click and to mark.
 * @param {Element} node @param {import("../base/view.js").Span[][]} lines
 * @param {Record<string, string>} tooltips
 */
function drawLines(node, lines, tooltips) {
  const xs = [...(node.querySelector("polygon")?.points ?? [])].map((point) => point.x);
  const [left, right] = [Math.min(...xs) + 1, Math.max(...xs) - 1];
  node.querySelectorAll("text").forEach((text, number) => {
    const name = `${node.id}.${number}`;
    const [line, strip] = [shape("g"), shape("rect")];
    const place = { x: left, y: Number(text.getAttribute("y")) - 11, width: right - left, height: 14.5 };
    for (const [key, value] of Object.entries(place)) strip.setAttribute(key, String(value));
    text.replaceChildren();
    for (const [styles, words] of lines[number] ?? []) {
      text.appendChild(shape("tspan", words)).setAttribute("class", styles.replace(/\S+/g, "ir-$&"));
    }
    line.dataset.name = name;
    line.classList.add("line");
    line.append(shape("title", tooltips[name]), strip, text);
    node.append(line);
  });
}

/** @param {Picture} picture */
export function drawPicture({ svg, tooltips, toggles, code = {} }) {
  const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
  const root = /** @type {SVGSVGElement} */ (parsed.querySelector("svg"));
  // Graphviz's ids are not unique in a page that has two graphs.
  for (const group of root.querySelectorAll("g[id]")) {
    // A cluster's title is drawn apart from it, above the edges.
    if (group.matches(".title")) {
      group.id = group.id.replace(".title", "");
      group.prepend(shape("title"));
    }
    const title = group.querySelector(":scope > title");
    // An edge's title is "tail->head", and a node's is its name.
    group.setAttribute("data-nodes", title?.textContent?.replace("->", " ") ?? "");
    if (title) title.textContent = tooltips[group.id] ?? "";
    if (group.id in toggles) {
      group.setAttribute("data-op", String(toggles[group.id]));
      const hint = group.matches(".closed") ? "to open" : group.matches(".head") ? "twice to collapse" : "to collapse";
      title?.append(`\nClick ${hint}`);
    }
    if (group.matches(".node, .cluster, .title")) group.setAttribute("data-name", group.id);
    if (group.matches(".more")) title?.append("\nClick to go there");
    if (group.id in code) drawLines(group, code[group.id] ?? [], tooltips);
    group.removeAttribute("id");
  }
  root.onpointerover = ({ target }) => {
    const node = target instanceof Element && target.closest(".node")?.getAttribute("data-nodes");
    for (const edge of root.querySelectorAll(".edge")) {
      edge.classList.toggle("lit", Boolean(node) && edge.matches(`[data-nodes~="${node}"]`));
    }
  };
  root.setAttribute("width", String(root.viewBox.baseVal.width));
  root.setAttribute("height", String(root.viewBox.baseVal.height));
  return root;
}
