import { askForNotebook, askServer, isRunning } from "./assistants.js";
import { cellFor, keepDraftsInMerges } from "./cells.js";
import { codeArea } from "./code/area.js";
import { MAGIC, SHEET, checkers, selfChecking } from "./code/assistance.js";
import { cm } from "./code/packages.js";
import { language } from "./code/syntax.js";
import { shared } from "./shared.js";

const MIME_TYPE = "text/x-mlir";
const [{ IEditorExtensionRegistry, IEditorLanguageRegistry, EditorExtensionRegistry }, { INotebookTracker, NotebookActions }] =
  await Promise.all([shared("@jupyterlab/codemirror"), shared("@jupyterlab/notebook")]);

export default {
  id: "irkit_widgets:editing",
  description: "Highlights, checks, explains and completes MLIR in cells, files and irkit.edit.",
  autoStart: true,
  requires: [IEditorExtensionRegistry, IEditorLanguageRegistry],
  optional: [INotebookTracker],
  /** @param {any} app @param {any} extensions @param {any} languages @param {any} notebooks */
  activate(app, extensions, languages, notebooks) {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: SHEET }));
    const { docRegistry } = app;
    const icon = docRegistry.getFileType("text")?.icon;
    docRegistry.addFileType({ name: "mlir", displayName: "MLIR", extensions: [".mlir"], mimeTypes: [MIME_TYPE], icon });
    const load = async () => new cm.LanguageSupport(language, selfChecking(askServer, true));
    languages.addLanguage({ name: "MLIR", mime: MIME_TYPE, extensions: ["mlir"], load });

    /** @param {any} model A cell's. */
    function forCell(model) {
      const slot = new cm.Compartment();
      /** @type {import("../language/checker.js").Ask} */
      const ask = (question) => {
        const panel = notebooks?.find((/** @type {any} */ each) => [...(each.model?.cells ?? [])].includes(model));
        // Spaces keep every offset as it is.
        return askForNotebook(panel, { ...question, text: question.text.replace(MAGIC, (magic) => magic.replace(/\S/g, " ")) });
      };
      const mlir = [cm.Prec.highest(language), selfChecking(ask, false)];
      const python = /** @type {unknown[]} */ ([]);
      const wanted = (/** @type {string} */ start) => (MAGIC.test(start) ? mlir : python);
      return [
        slot.of(wanted(model.sharedModel.getSource())),
        cm.EditorState.transactionExtender.of((/** @type {any} */ { docChanged, newDoc, startState }) => {
          const next = docChanged && wanted(newDoc.sliceString(0, 200));
          return next && next !== slot.get(startState) ? { effects: slot.reconfigure(next) } : null;
        }),
      ];
    }
    extensions.addExtension({
      name: "irkit-mlir-cell",
      factory: (/** @type {any} */ { model }) =>
        model.type === "code" ? EditorExtensionRegistry.createImmutableExtension(forCell(model)) : null,
    });

    // The cell may have defined a dialect.
    NotebookActions.executed.connect((/** @type {unknown} */ _, /** @type {any} */ { notebook }) => {
      if (!isRunning(notebook)) for (const checker of checkers) checker.changed();
    });

    keepDraftsInMerges(NotebookActions);
    /** @type {import("../editor/view.js").Lab} */
    const lab = { codeArea, askServer, cellFor: (...clues) => cellFor(notebooks, ...clues) };
    Object.assign(globalThis, { irkitLab: lab });
  },
};
