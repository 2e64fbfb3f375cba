import { element } from "../../base/view.js";
import { nextProblem } from "../../language/checker.js";
import { cm } from "./packages.js";

/** Its value is a `Verdict` on the text as it is. */
export const judged = cm.StateEffect.define();

/** Stands for a squiggle where there is no text to put it under. */
class Gap extends cm.WidgetType {
  /** @param {string} style */
  constructor(style) {
    super();
    this.style = style;
  }

  toDOM() {
    return element("span", this.style, "\u00a0");
  }
}

/** @param {import("../../language/checker.js").Squiggle} squiggle @param {any} doc */
function decorate([from, end, style, card], doc) {
  const to = Math.min(end, doc.lineAt(from).to);
  if (from < to) return cm.Decoration.mark({ class: `ir-${style}`, style, card }).range(from, to);
  return cm.Decoration.widget({ widget: new Gap(style), side: 1, style, card }).range(from);
}

/** Decorations that a verdict gives, and that move with the text. @param {(verdict: any, doc: any) => any[]} make */
export function fromVerdicts(make) {
  return cm.StateField.define({
    create: () => cm.Decoration.none,
    update(/** @type {any} */ shown, /** @type {any} */ { effects, changes, newDoc }) {
      const effect = effects.find((/** @type {any} */ each) => each.is(judged));
      return effect ? cm.Decoration.set(make(effect.value, newDoc), true) : shown.map(changes);
    },
    provide: (/** @type {any} */ field) => cm.EditorView.decorations.from(field),
  });
}

export const squiggles = fromVerdicts((verdict, doc) => verdict.squiggles.map((/** @type {any} */ each) => decorate(each, doc)));

/** @param {any} state @returns {import("../../language/checker.js").Squiggle[]} */
export function squigglesOf(state) {
  /** @type {any[]} */
  const found = [];
  for (const each = state.field(squiggles).iter(); each.value; each.next()) {
    found.push([each.from, each.to, each.value.spec.style, each.value.spec.card]);
  }
  return found;
}

/** @param {any} view @param {number} from @param {number} to */
export function select(view, from, to) {
  view.dispatch({ selection: { anchor: from, head: to }, effects: cm.EditorView.scrollIntoView(from, { yMargin: 60 }) });
  view.focus();
}

/** @param {any} view */
export function selectNextProblem(view) {
  const { from, empty } = view.state.selection.main;
  const problem = nextProblem(squigglesOf(view.state), from - Number(empty));
  if (problem) select(view, problem[0], problem[1]);
  return problem;
}
