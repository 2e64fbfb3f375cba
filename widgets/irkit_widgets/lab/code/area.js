import { assistance } from "./assistance.js";
import { cm } from "./packages.js";
import { fromVerdicts, judged, select, selectNextProblem, squigglesOf } from "./problems.js";
import { language } from "./syntax.js";

/** These run the cell. */
const isForNotebook = (/** @type {any} */ { key }) => ["Enter", "Mod-Enter", "Escape"].includes(key);

class Message extends cm.WidgetType {
  /** @param {unknown} row @param {() => HTMLElement} draw */
  constructor(row, draw) {
    super();
    this.key = JSON.stringify(row);
    this.toDOM = draw;
  }

  /** @param {Message} other */
  eq(other) {
    return other.key === this.key;
  }
}

/** The text of `irkit.edit`. @param {import("../../editor/plain_area.js").Host} host @returns {import("../../editor/plain_area.js").Area} */
export function codeArea({ text, ask, onEdit, drawMessage }) {
  const messages = fromVerdicts((verdict, doc) =>
    verdict.messages.map((/** @type {any} */ [line, row]) => {
      const widget = new Message([line, row], () => drawMessage(line, row));
      return cm.Decoration.widget({ widget, block: true, side: 1 }).range(doc.line(line + 1).to);
    }),
  );
  const keys = [
    { key: "Enter", run: cm.insertNewlineAndIndent },
    { key: "F8", run: () => selectNextProblem(view) ?? true },
    { key: "Mod-Shift-z", run: cm.redo, preventDefault: true },
    ...cm.historyKeymap,
    ...cm.defaultKeymap.filter((/** @type {any} */ binding) => !isForNotebook(binding)),
  ];
  const view = new cm.EditorView({
    doc: text,
    extensions: [
      language,
      assistance(ask),
      messages,
      cm.history(),
      cm.lineNumbers(),
      cm.bracketMatching(),
      cm.highlightSpecialChars(),
      cm.keymap.of(keys),
      cm.EditorView.contentAttributes.of({ "aria-label": "MLIR text" }),
      cm.EditorView.updateListener.of((/** @type {any} */ { docChanged }) => docChanged && onEdit()),
    ],
  });
  return {
    root: view.dom,
    text: () => view.state.doc.toString(),
    replace(insert) {
      const changes = { from: 0, to: view.state.doc.length, insert };
      view.dispatch({ changes, annotations: cm.isolateHistory.of("full") });
    },
    show: (verdict) => view.dispatch({ effects: judged.of(verdict) }),
    selectOn(line) {
      const { doc } = view.state;
      const found = squigglesOf(view.state).find(([from]) => doc.lineAt(from).number === line + 1);
      if (found) select(view, found[0], found[1]);
    },
    selectNextProblem: () => selectNextProblem(view),
    close: () => view.destroy(),
  };
}
