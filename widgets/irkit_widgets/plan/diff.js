import { Frame, element } from "../base/view.js";
import { drawNode, drawRails, drawTitle } from "./tree.js";

/**
 * @typedef {import("./tree.js").PlanNode} PlanNode
 * @typedef {{kind: string, sides: (PlanNode | null)[]}} Pair
 * @typedef {{headline: string, titles: string[], pairs: Pair[]}} PlanDiff
 */

/** Lines run on through a gap to the next operator. @param {PlanNode | undefined} next */
function drawGap(next) {
  const rails = (next?.rails ?? "").replace(/[├└]/, "│") + (next?.follows ? "│" : "");
  return element("div", "node gap", ...drawRails(rails));
}

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "plan-diff");
  /** @type {PlanDiff} */
  const { headline, titles, pairs } = context.model.get("_diff");
  const cells = pairs.flatMap(({ kind, sides }, index) =>
    sides.map((node, side) => {
      const next = () => pairs.slice(index).find((pair) => pair.sides[side])?.sides[side];
      const drawn = node ? drawNode(node) : drawGap(next() ?? undefined);
      const differs = node && kind !== "same";
      const sign = element("span", "sign", differs ? "-+"[side] : "");
      const cell = element("div", "ab"[side], sign, drawn);
      cell.dataset.change = differs ? ["removed", "added"][side] : node ? "same" : "none";
      return cell;
    }),
  );
  const heads = titles.map((title, side) => element("div", "head", drawTitle("ab"[side], title)));
  const sides = element("div", "sides", ...heads, ...cells);
  sides.tabIndex = 0;
  frame.root.append(element("div", "bar", element("span", "strong", headline)), sides);
  return frame.close;
}

export default { render };
