import { button, element } from "./view.js";

/**
 * The bar that says that the IR was edited after the view was made: see `live.py`.
 * @param {import("./view.js").Frame} frame
 * @param {string} loss What an outdated view cannot do.
 */
export function editedBar(frame, loss) {
  const words = element("span", "");
  const renew = button("Show it as it is now", "Show the edited IR", () => frame.ask("_catch_up"));
  const bar = element("div", "bar edited", words, renew);
  words.role = "status";
  frame.watch("_freshness", (freshness) => {
    const isOutdated = freshness === "outdated";
    bar.hidden = !isOutdated && freshness !== "renewed";
    renew.hidden = !isOutdated;
    frame.root.classList.toggle("ir-outdated", isOutdated);
    const outdated = `The IR has been edited. This is how it was, so ${loss}.`;
    words.textContent = isOutdated ? outdated : "The IR was edited after this view was made. This is the edited IR.";
  });
  return bar;
}
