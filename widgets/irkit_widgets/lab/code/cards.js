import { element, styled } from "../../base/view.js";
import { cm } from "./packages.js";
import { selectNextProblem, squigglesOf } from "./problems.js";

/** @typedef {(method: string, state: any, offset: number) => Promise<any>} Query */

const HOVER_MS = 200;
const lit = cm.StateEffect.define();
const pinned = cm.StateEffect.define();
const mention = cm.Decoration.mark({ class: "ir-lit" });

/** Holds an effect's value until the text or the caret changes. @param {any} type @param {any} empty @param {any} facet */
function fleeting(type, empty, facet) {
  return cm.StateField.define({
    create: () => empty,
    update(/** @type {any} */ value, /** @type {any} */ { effects, docChanged, selection }) {
      const effect = effects.find((/** @type {any} */ each) => each.is(type));
      return effect ? effect.value : docChanged || selection ? empty : value;
    },
    provide: (/** @type {any} */ field) => facet.from(field),
  });
}

const mentions = fleeting(lit, cm.Decoration.none, cm.EditorView.decorations);
const pinnedCard = fleeting(pinned, null, cm.showTooltip);

/** @param {number} pos @param {number} end @param {import("../../base/pane.js").Row[]} rows @param {[number, number][]} [ranges] */
function card(pos, end, rows, ranges = []) {
  /** @param {any} view */
  function create(view) {
    const dom = element("div", "tip", ...rows.map(([spans, , kind]) => element("div", `tip-${kind.split(" ")[0] || "code"}`, ...styled(spans))));
    dom.role = "tooltip";
    const { doc } = view.state;
    /** Later, since CodeMirror is in the middle of an update. @param {[number, number][]} places */
    const light = (places) =>
      queueMicrotask(() => {
        if (!ranges.length || view.state.doc !== doc) return;
        view.dispatch({ effects: lit.of(cm.Decoration.set(places.map((place) => mention.range(...place)), true)) });
      });
    return { dom, mount: () => light(ranges), destroy: () => light([]) };
  }
  return { pos, end, create };
}

/** @param {any} view @param {number} offset */
function problemCard(view, offset) {
  const here = squigglesOf(view.state).filter(([from, to]) => from <= offset && offset <= to);
  return here.length ? card(here[0][0], here[0][1], here.flatMap((squiggle) => squiggle[3])) : null;
}

/** @param {any} view */
function unpin(view) {
  if (!view.state.field(pinnedCard, false)) return false;
  view.dispatch({ effects: pinned.of(null) });
  return true;
}

/** Cards about the name under the pointer. @param {Query} query */
export function nameCards(query) {
  /** @param {any} view @param {number} offset @param {number} side */
  async function source({ state }, offset, side) {
    const found = await query("explain", state, Math.max(offset - Number(side < 0), 0));
    return found ? card(found.at[0], found.at[1], found.card, found.mentions) : null;
  }
  return [mentions, cm.hoverTooltip(source, { hoverTime: HOVER_MS, hideOnChange: true })];
}

/** For an editor that has no messages between its lines: the pointer or F8 brings them up. */
export const problemCards = [
  pinnedCard,
  cm.hoverTooltip(problemCard, { hoverTime: HOVER_MS, hideOnChange: true }),
  cm.EditorView.domEventObservers({ blur: (/** @type {Event} */ _, /** @type {any} */ view) => queueMicrotask(() => unpin(view)) }),
  cm.Prec.high(
    cm.keymap.of([
      { key: "Escape", run: unpin },
      {
        key: "F8",
        run(/** @type {any} */ view) {
          const problem = selectNextProblem(view);
          if (problem) view.dispatch({ effects: pinned.of(problemCard(view, problem[0])) });
          return true;
        },
      },
    ]),
  ),
];
