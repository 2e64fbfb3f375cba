import { element } from "../base/view.js";
import { withCommas } from "./figures.js";

/** @typedef {import("../base/view.js").Frame} Frame */

/** @param {Frame} frame @param {string} kind @param {string} label @param {(value: string) => void} choose */
function makeMenu(frame, kind, label, choose) {
  const root = element("select", `field ${kind}`);
  root.title = root.ariaLabel = label;
  root.onchange = () => {
    frame.root.focus({ preventScroll: true });
    choose(root.value);
  };
  return root;
}

/** @param {Frame} frame */
export function makeFilter(frame) {
  const choose = (/** @type {string} */ name) => frame.ask("_set", "function", name || null);
  const root = makeMenu(frame, "filter", "Show only one function", choose);
  let listed = "";
  /** @param {import("./view.js").Overview} overview */
  function show({ functions, function: chosen }) {
    if (listed === (listed = JSON.stringify([functions, chosen]))) return; // the menu may be open
    root.replaceChildren(new Option("all functions", ""));
    for (const name of functions) root.append(new Option(`@${name}`, name));
    root.value = chosen ?? "";
    root.hidden = functions.length < 2 && !chosen;
  }
  return { root, show };
}

/** @param {Frame} frame */
export function makeCompilations(frame) {
  const choose = (/** @type {string} */ number) => frame.ask("_set", "compilation", Number(number));
  const menu = makeMenu(frame, "compilation", "Compilation", choose);
  const root = element("div", "bar compilations");
  /** @param {import("./view.js").Overview} overview @param {boolean} isAnotherTrace */
  function show({ compilations, compilation }, isAnotherTrace) {
    if (!isAnotherTrace) return;
    root.hidden = compilations.length < 2;
    /** @type {string[] | undefined} */
    const saved = frame.model.get("_saved_compilations");
    menu.replaceChildren();
    compilations.forEach((title, number) => {
      const disabled = saved?.includes(String(number)) === false;
      const text = `${number}: ${title || "no symbols"}${disabled ? " (no room in this page)" : ""}`;
      menu.append(Object.assign(new Option(text, String(number)), { disabled }));
    });
    menu.value = String(compilation);
    const sentence = `This log holds ${withCommas(compilations.length)} compilations. On show:`;
    root.replaceChildren(...(root.hidden ? [] : [sentence, menu]));
  }
  return { root, show };
}
