import { element, styled } from "../../base/view.js";
import { Checker, consult } from "../../language/checker.js";
import { nameCards, problemCards } from "./cards.js";
import { cm } from "./packages.js";
import { judged, squiggles } from "./problems.js";
import { suggestions } from "./suggestions.js";
import { syntax } from "./syntax.js";

/** @typedef {import("../../language/checker.js").Ask} Ask */

export const MAGIC = /^\s*%%mlir(?!\S).*/;

export const SHEET = new URL("assistance.css", import.meta.url).href;

/** Colours, squiggles, cards and completion. @param {Ask} ask */
export function assistance(ask) {
  /** @type {import("./cards.js").Query} */
  const query = async (method, state, offset) => (await consult(ask, method, state.doc.toString(), offset)).result;
  return [
    syntax,
    squiggles,
    nameCards(query),
    suggestions(query),
    cm.Prec.highest(cm.tooltips({ parent: document.body })), // or a short cell would clip them
  ];
}

/** @type {Set<Checker>} */
export const checkers = new Set();

/** For a cell or a file, which checks itself. @param {Ask} ask @param {boolean} hasStatus */
export function selfChecking(ask, hasStatus) {
  const status = element("div", "status");
  status.role = "status";
  const say = (/** @type {import("../../base/view.js").Span[]} */ title) => status.replaceChildren(...styled(title));
  const plugin = cm.ViewPlugin.define((/** @type {any} */ view) => {
    /** @param {import("../../language/checker.js").Verdict} verdict */
    function show(verdict) {
      say(verdict.title);
      view.dispatch({ effects: judged.of(verdict) });
    }
    const checker = new Checker(ask, () => view.state.doc.toString(), show, say);
    checker.changed(0);
    if (!hasStatus) checkers.add(checker);
    return {
      update: (/** @type {any} */ { docChanged }) => docChanged && checker.changed(),
      destroy() {
        checker.stop();
        checkers.delete(checker);
      },
    };
  });
  return [assistance(ask), problemCards, plugin, hasStatus ? cm.showPanel.of(() => ({ dom: status })) : []];
}
