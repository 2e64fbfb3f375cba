import { Pane } from "../base/pane.js";
import { Frame, bindKeys, copyButton, element, styled } from "../base/view.js";

/**
 * @typedef {object} Shown
 * @property {number} index
 * @property {import("../base/view.js").Span[]} title
 * @property {string[]} notes
 * @property {import("../base/pane.js").Offer} stages
 * @property {import("../base/pane.js").Offer} diff
 */

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "comparison");
  /** @returns {Shown} */
  const current = () => context.model.get("_shown");
  /** @param {number} index */
  const open = (index) => index >= 0 && index < current().stages.count && frame.ask("_go_to", index);
  const stages = new Pane(frame, "Passes", open);
  const diff = new Pane(frame, "Diff", (row) => frame.ask("_unfold", diff.offer?.version, row));
  stages.root.classList.add("ir-stages");
  diff.root.classList.add("ir-diff");
  const title = element("span", "code");
  const notes = element("div", "notes");
  const empty = element("div", "muted empty", "The IR is the same.");
  const headline = element("span", "strong", context.model.get("_headline"));
  frame.root.append(
    element("div", "bar", headline, element("span", "spacer"), title, copyButton(frame)),
    element("div", "body", stages.root, element("div", "detail", notes, diff.root, empty)),
  );
  bindKeys(frame.root, {
    ArrowUp: () => open(current().index - 1),
    ArrowDown: () => open(current().index + 1),
  });
  frame.watch("_shown", (/** @type {Shown} */ shown) => {
    if (!shown.diff) return;
    title.replaceChildren(...styled(shown.title));
    notes.replaceChildren(...shown.notes.map((note) => element("div", "", note)));
    notes.hidden = !shown.notes.length;
    stages.root.hidden = shown.stages.count < 2;
    stages.show(shown.stages);
    stages.select(shown.index);
    frame.bringIntoWindow(stages.rowAt(shown.index));
    empty.hidden = shown.diff.count > 0;
    diff.root.hidden = !empty.hidden;
    diff.show(shown.diff);
  });
  return frame.close;
}

export default { render };
