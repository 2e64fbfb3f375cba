import { element } from "../base/view.js";
import { nextProblem } from "../language/checker.js";

/**
 * @typedef {object} Host What the editor gives the area that holds its text.
 * @property {string} text
 * @property {import("../language/checker.js").Ask} ask
 * @property {() => void} onEdit
 * @property {(line: number, row: import("../base/pane.js").Row) => HTMLElement} drawMessage
 * @typedef {object} Area
 * @property {HTMLElement} root
 * @property {() => string} text
 * @property {(text: string) => void} replace It can be undone.
 * @property {(verdict: import("../language/checker.js").Verdict) => void} show
 * @property {(line: number) => void} selectOn Selects the line's squiggle.
 * @property {() => void} selectNextProblem
 * @property {() => void} close
 */

const LINE_HEIGHT = 20;

/** JupyterLab would undo in the cell instead. @param {HTMLElement} field */
export function keepUndo(field) {
  field.addEventListener("beforeinput", (event) => event.stopPropagation());
}

/** Where the extension is absent: a text area above its messages. @param {Host} host @returns {Area} */
export function plainArea({ text, onEdit, drawMessage }) {
  const [input, messages] = [element("textarea", "plain"), element("div", "messages")];
  /** @type {import("../language/checker.js").Squiggle[]} */
  let squiggles = [];
  Object.assign(input, { value: text, ariaLabel: "MLIR text", wrap: "off", autocapitalize: "off", spellcheck: false });
  input.setSelectionRange(0, 0);
  keepUndo(input);

  const lineOf = (/** @type {number} */ offset) => input.value.slice(0, offset).split("\n").length - 1;
  const fit = () => (input.rows = Math.min(Math.max(lineOf(Infinity) + 2, 6), 25));
  // Unlike `setRangeText`, this can be undone.
  const insert = (/** @type {string} */ typed) => document.execCommand(typed ? "insertText" : "delete", false, typed);

  /** @param {import("../language/checker.js").Squiggle | undefined} squiggle */
  function select(squiggle) {
    if (!squiggle) return;
    input.focus({ preventScroll: true });
    input.setSelectionRange(squiggle[0], squiggle[1]);
    input.scrollTop = lineOf(squiggle[0]) * LINE_HEIGHT - input.clientHeight / 2;
  }
  const selectNextProblem = () => select(nextProblem(squiggles, input.selectionStart - Number(input.selectionStart === input.selectionEnd)));
  const lineStart = () => input.value.slice(0, input.selectionStart).lastIndexOf("\n") + 1;

  /** @param {boolean} isOutward */
  function indent(isOutward) {
    const [start, end, first] = [input.selectionStart, input.selectionEnd, lineStart()];
    if (start === end && !isOutward) return insert("  ");
    const last = Math.max(end, first + (/^ {0,2}/.exec(input.value.slice(first, first + 2))?.[0].length ?? 0));
    const lines = input.value.slice(first, last);
    const moved = isOutward ? lines.replace(/^ {1,2}/gm, "") : lines.replace(/^(?=.)/gm, "  ");
    if (moved === lines) return;
    input.setSelectionRange(first, last);
    insert(moved);
    if (start < end) input.selectionStart = first;
  }

  function breakLine() {
    const before = input.value.slice(lineStart(), input.selectionStart);
    insert(`\n${before.slice(0, before.search(/\S|$/))}${before.endsWith("{") ? "  " : ""}`);
  }

  let wasEscape = false;
  input.onkeydown = (event) => {
    const { key, shiftKey } = event;
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
    // Where Escape finds no cell to go to, it lets the next Tab leave.
    const action = { Tab: wasEscape ? undefined : () => indent(shiftKey), Enter: shiftKey ? undefined : breakLine, F8: selectNextProblem }[key];
    if (key !== "Shift") wasEscape = key === "Escape";
    if (!action || !isPlain) return;
    event.preventDefault();
    action();
  };
  input.onblur = () => (wasEscape = false);
  input.oninput = () => {
    fit();
    onEdit();
  };
  fit();
  return {
    root: element("div", "", input, messages),
    text: () => input.value,
    replace(typed) {
      const focused = document.activeElement;
      input.focus({ preventScroll: true });
      input.select();
      if (!input.matches(":focus") || !insert(typed)) input.value = typed;
      if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
      input.dispatchEvent(new Event("input"));
    },
    show(verdict) {
      squiggles = verdict.squiggles;
      messages.replaceChildren(...verdict.messages.map(([line, [spans, , kind]]) => drawMessage(line, [spans, `${line + 1}`, kind, 0])));
    },
    selectOn: (line) => select(squiggles.find(([from]) => lineOf(from) === line)),
    selectNextProblem,
    close() {},
  };
}
