import { Pane } from "./pane.js";
import { Frame, element, styled } from "./view.js";

/** @param {import("./view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "listing");
  const title = element("span", "code", ...styled(context.model.get("_title")));
  const pane = new Pane(frame, "MLIR listing");
  frame.root.append(element("div", "bar", title), pane.root);
  frame.watch("_rows", (offer) => offer.name && pane.show(offer));
  return frame.close;
}

export default { render };
