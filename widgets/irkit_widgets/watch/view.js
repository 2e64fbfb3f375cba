import { bindKeys } from "../base/view.js";
import { mount } from "../listing/view.js";
import { makeInspector } from "./inspector.js";

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const { frame, pane } = mount(context);
  const inspector = makeInspector(frame, pane.root);
  frame.root.classList.add("ir-watch");
  pane.root.classList.add("ir-with-asides");
  pane.root.parentElement?.before(inspector.bar);
  frame.root.append(inspector.map);
  bindKeys(pane.root, inspector.keys);
  frame.watch("_shown", ({ inspected, cursor, oddity }) => {
    if (inspected) inspector.show(inspected, String(cursor), oddity);
  });
  return frame.close;
}

export default { render };
