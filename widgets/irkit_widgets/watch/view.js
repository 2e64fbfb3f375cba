import { bindKeys, button } from "../base/view.js";
import { mount } from "../listing/view.js";
import { makeInspector } from "./inspector.js";

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const { frame, pane } = mount(context);
  const inspector = makeInspector(frame, pane.root);
  /** @param {number} step */
  function nextOddity(step) {
    pane.root.focus({ preventScroll: true });
    frame.ask("_next_oddity", step);
  }
  const oddity = button("", "Go to the next NaN, infinity or poison (x)", () => nextOddity(1));
  inspector.bar.append(oddity);
  frame.root.classList.add("ir-watch");
  pane.root.classList.add("ir-with-asides");
  pane.root.parentElement?.before(inspector.bar);
  frame.root.append(inspector.map);
  bindKeys(pane.root, { ...inspector.keys, x: () => nextOddity(1), X: () => nextOddity(-1) });

  frame.watch("_shown", (shown) => {
    if (!shown.inspected) return;
    oddity.hidden = !shown.oddity;
    oddity.textContent = shown.oddity;
    inspector.show(shown.inspected, String(shown.cursor));
  });
  return frame.close;
}

export default { render };
