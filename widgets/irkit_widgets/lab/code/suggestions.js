import { element } from "../../base/view.js";
import { cm } from "./packages.js";

/** @typedef {{from: number, names: string[], chosen: number, isAskedFor: boolean}} Menu */

const PAUSE_MS = 80;
const MOST_NAMES = 200;
const WORD_END = /[\w$.%^@#!]$/;
const SCOPE = "irkit-menu";
const offered = cm.StateEffect.define();

/** Those that start with the word come first. @param {string[]} names @param {string} word */
function matching(names, word) {
  const part = word.slice(word.indexOf(".") + 1);
  const inside = word.includes(".") ? names.filter((name) => name.includes(part, name.indexOf("."))) : [];
  return [...new Set([...names.filter((name) => name.startsWith(word)), ...inside])].slice(0, MOST_NAMES);
}

/** @param {any} view @param {Menu} menu */
function accept(view, { from, names, chosen }) {
  const changes = { from, to: view.state.selection.main.head, insert: names[chosen] };
  view.dispatch({ changes, selection: { anchor: from + names[chosen].length }, userEvent: "input.complete" });
}

/** @param {Menu} menu */
function tooltip(menu) {
  /** @param {any} view */
  function create(view) {
    const options = menu.names.map((name, chosen) => {
      const option = element("div", "suggestion", name);
      option.role = "option";
      option.ariaSelected = String(chosen === menu.chosen);
      option.onclick = () => accept(view, { ...menu, chosen });
      return option;
    });
    const dom = element("div", "suggestions", ...options);
    dom.role = "listbox";
    dom.onmousedown = (event) => event.preventDefault(); // it would take the focus
    const option = options[menu.chosen];
    return { dom, mount: () => (dom.scrollTop = option.offsetTop - 4 * option.offsetHeight) };
  }
  return { pos: menu.from, create };
}

const open = cm.StateField.define({
  create: () => null,
  /** @param {Menu | null} menu @param {any} change */
  update(menu, change) {
    const effect = change.effects.find((/** @type {any} */ each) => each.is(offered));
    if (effect) return effect.value;
    if (!menu || !(change.docChanged || change.selection)) return menu;
    // It narrows at once, so that a quick Tab cannot take a name that no longer matches.
    const word = change.newDoc.sliceString(menu.from, change.newSelection.main.head);
    const names = change.isUserEvent("input.type") && WORD_END.test(word) ? matching(menu.names, word) : [];
    return names.length && !names.includes(word) ? { ...menu, names, chosen: 0 } : null;
  },
  provide: (/** @type {any} */ field) => cm.showTooltip.from(field, (/** @type {Menu | null} */ menu) => menu && tooltip(menu)),
});

/** @param {any} state */
function isAfterWord({ selection: { main, ranges }, doc }) {
  return main.empty && ranges.length === 1 && WORD_END.test(doc.sliceString(Math.max(main.head - 1, 0), main.head));
}

/** A key that acts only on an open menu. @param {string} key @param {(view: any, menu: Menu) => unknown} action */
function inMenu(key, action) {
  const run = (/** @type {any} */ view) => Boolean(view.state.field(open)) && action(view, view.state.field(open)) !== false;
  return { key, run, scope: SCOPE };
}

/** @param {number} step */
const move = (step) => (/** @type {any} */ view, /** @type {Menu} */ menu) => {
  const chosen = (menu.chosen + step + menu.names.length) % menu.names.length;
  view.dispatch({ effects: offered.of({ ...menu, chosen, isAskedFor: true }) });
};

/** @param {any} view */
const close = (view) => view.state.field(open, false) && view.dispatch({ effects: offered.of(null) });

/** A cell takes Down on its last line before any keymap does, and goes to the next cell. */
const aheadOfCell = cm.EditorView.domEventHandlers({
  keydown: (/** @type {Event} */ event, /** @type {any} */ view) => cm.runScopeHandlers(view, event, SCOPE),
});

/** Offers names as a word is typed. JupyterLab does not share CodeMirror's own. @param {import("./cards.js").Query} query */
export function suggestions(query) {
  let timer = 0;

  /** False if there is nothing to offer. @param {any} view @param {boolean} isAskedFor */
  async function offer(view, isAskedFor) {
    clearTimeout(timer);
    const { doc, selection } = view.state;
    const { word, names: all } = (await query("complete", view.state, selection.main.head)) ?? { word: "", names: [] };
    if (view.state.doc !== doc || !view.state.selection.eq(selection) || !view.hasFocus || view.state.readOnly) return true;
    const names = matching(all, word);
    const menu = { from: selection.main.head - word.length, names, chosen: 0, isAskedFor };
    const isWanted = isAskedFor ? names.some((name) => name !== word) : names.length > 0 && !names.includes(word);
    const shown = view.state.field(open, false);
    if (isWanted && isAskedFor && names.length === 1) accept(view, menu);
    else if (String(shown?.names) !== String(names)) view.dispatch({ effects: offered.of(isWanted ? menu : null) });
    return isWanted;
  }

  /** @param {any} view */
  function tab(view) {
    if (!isAfterWord(view.state)) return cm.indentMore(view);
    offer(view, true).then((isOffered) => isOffered || cm.indentMore(view));
    return true;
  }

  const keys = [
    inMenu("ArrowDown", move(1)),
    inMenu("ArrowUp", move(-1)),
    inMenu("Escape", close),
    inMenu("Tab", accept),
    // Or else Enter would turn a finished word into a longer one.
    inMenu("Enter", (view, menu) => menu.isAskedFor && accept(view, menu)),
    { key: "Tab", run: tab, shift: cm.indentLess },
    { key: "Ctrl-Space", run: (/** @type {any} */ view) => Boolean(offer(view, true)) },
  ];
  return [
    open,
    cm.Prec.highest([cm.keymap.of(keys), aheadOfCell]),
    cm.EditorView.updateListener.of((/** @type {any} */ { view, state, docChanged, focusChanged, transactions }) => {
      const was = (/** @type {string} */ event) => transactions.some((/** @type {any} */ each) => each.isUserEvent(event));
      if (focusChanged) close(view);
      if (!docChanged) return;
      clearTimeout(timer);
      const { head } = state.selection.main;
      const goesOn = was("input.type") || (was("input.complete") && state.doc.sliceString(head - 1, head) === ".");
      if (goesOn && isAfterWord(state)) timer = setTimeout(() => offer(view, false), PAUSE_MS);
    }),
  ];
}
