import { drawRow } from "../base/pane.js";
import { Frame, copyButton, element, styled } from "../base/view.js";

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "report");
  const title = element("span", "code", ...styled(context.model.get("_title")));
  const rows = element("div", "pane", ...context.model.get("_rows").map(drawRow));
  rows.hidden = !rows.childElementCount;
  const copy = copyButton(frame, () => {
    /** @type {import("../base/pane.js").Row[]} */
    const all = context.model.get("_rows");
    const lines = all.map(([spans, gutter]) => `${gutter.padStart(2)} ${spans.map(([, text]) => text).join("")}`);
    return [title.textContent, ...lines, ""].join("\n");
  });
  frame.root.append(element("div", "bar", title, copy), rows);
  return frame.close;
}

export default { render };
