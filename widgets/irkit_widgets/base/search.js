import { element } from "./view.js";

/**
 * The field for a view's `query`, and room for the number of matches.
 * @param {import("./view.js").Frame} frame
 * @param {string} label
 * @param {HTMLElement} home What gets the focus back.
 * @param {() => unknown[]} place Further arguments for `_set`.
 */
export function makeSearch(frame, label, home, place = () => []) {
  const input = element("input", "field search");
  const matches = element("span", "muted matches");
  const set = frame.newest("_set");
  Object.assign(input, { type: "search", placeholder: "Search", ariaLabel: label, spellcheck: false });
  let told = Promise.resolve();
  input.oninput = () => (told = set("query", input.value, ...place()));
  input.onkeydown = (event) => {
    if (event.isComposing) return;
    const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) told.then(() => frame.ask("_next_match", step));
    else if (event.key === "Escape") home.focus({ preventScroll: true });
    else return;
    event.preventDefault();
  };
  // What is being typed is ahead of what the kernel has heard.
  frame.watch("query", (query) => input.matches(":focus") || (input.value = query));
  matches.role = "status";
  return { input, matches };
}
