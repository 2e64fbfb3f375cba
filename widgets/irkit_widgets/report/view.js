import { drawRow } from "../base/pane.js";
import { Frame, element, styled } from "../base/view.js";

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "report");
  const title = element("span", "code", ...styled(context.model.get("_title")));
  const rows = element("div", "pane", ...context.model.get("_rows").map(drawRow));
  rows.hidden = !rows.childElementCount;
  frame.root.append(element("div", "bar", title), rows);
  return frame.close;
}

export default { render };
