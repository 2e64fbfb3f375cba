import { drawSheet } from "../base/pane.js";
import { Frame, bindKeys, element, styled } from "../base/view.js";
import { HeatMap } from "../watch/heat_map.js";

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "difference");
  const title = element("span", "code", ...styled(context.model.get("_title")));
  const rows = element("div", "pane with-asides", drawSheet(context.model.get("_rows")));
  const map = new HeatMap(frame.root, frame.newest("_read_map"));
  frame.root.append(element("div", "bar", title), rows, map.root);
  bindKeys(frame.root, { "{": () => map.step(-1), "}": () => map.step(1) });
  map.show(context.model.get("_map") ?? undefined);
  return frame.close;
}

export default { render };
