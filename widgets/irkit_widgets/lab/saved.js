// Shows an output of irkit's as its widget while the kernel has that, and else as it was saved.
import { VERSION, unpack } from "../stepper/saved_format.js";
import { shared } from "./shared.js";

/** No notebook holds this type. It only leads JupyterLab to the renderer. */
const OURS = "application/vnd.irkit.view";
const WIDGET = "application/vnd.jupyter.widget-view+json";
/** How the static form of every view starts, in every release. */
const STATIC_FORM = /^<(pre style="line-height:1\.45;white-space:pre;word-break:normal;|img alt="graph of )/;
const MOST_UNPACKED_BYTES = 50e6;
const SAVED = "Saved output. Run the cell for the live view.";
const NEWER = "A newer irkit saved it, so only its static form shows here.";
const DAMAGED = "What it saved is damaged, so only its static form shows.";

/** @type {Promise<unknown> | undefined} */
let styles;

function loadStyles() {
  return (styles ??= new Promise((resolve) => {
    const href = new URL("saved.css", import.meta.url).href;
    document.head.prepend(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: resolve, onerror: resolve }));
  }));
}

/** The stepper's code is always the extension's own, and loads when it is first needed. */
async function loadStepper() {
  const [view, { SavedKernel }] = await Promise.all([import("../stepper/view.js"), import("../stepper/saved_kernel.js"), loadStyles()]);
  return { render: view.default.render, SavedKernel };
}

/** @param {unknown[]} sentences */
function drawNote(sentences) {
  const note = document.createElement("div");
  note.className = "irkit-saved-note";
  note.style.cssText = "color: var(--jp-ui-font-color2); font: var(--jp-ui-font-size1)/1.6 var(--jp-ui-font-family)";
  note.textContent = sentences.filter((sentence) => typeof sentence === "string").join(" ");
  return note;
}

/** @param {any} lumino */
function defineRenderer({ Panel, Widget }) {
  return class Renderer extends Panel {
    /** @param {any} rendermime @param {any} session */
    constructor(rendermime, session) {
      super();
      this.rendermime = rendermime;
      this.session = session;
      /** @type {any} */
      this.output = undefined;
      this.turn = 0;
      this.addClass("irkit-output");
      // A widget comes back after a reload, and goes with its kernel. Lumino disconnects on disposal.
      for (const signal of [session.iopubMessage, session.statusChanged, session.kernelChanged]) signal.connect(this.follow, this);
    }

    /** Only a running kernel opens a comm, so no notebook can pass off a widget of its own as live. */
    get liveId() {
      const [kernel, id] = [this.session.session?.kernel, this.output?.data[WIDGET]?.model_id];
      return kernel && kernel.status !== "dead" && kernel.hasComm(id) ? id : "";
    }

    /** @param {unknown} _ @param {any} news */
    follow(_, news) {
      if (!this.output || this.liveId === this.shownId) return;
      // An editor goes on without its kernel, and so keeps its caret and what can be undone.
      const isClosed = news?.header?.msg_type === "comm_close" && news.content.comm_id === this.shownId;
      if (this.liveId || isClosed || !this.node.querySelector(".ir-editor")) this.draw();
      else this.node.dataset.irkit = "saved";
    }

    /** @param {any} output */
    async renderModel(output) {
      this.output = output;
      if (!this.liveId || this.liveId !== this.shownId) await this.draw();
    }

    async draw() {
      const turn = ++this.turn;
      this.shownId = this.liveId;
      const parts = this.shownId ? [this.delegate(WIDGET, { ...this.output.data[WIDGET] })] : await this.savedParts();
      const hadFocus = this.node.matches(":focus-within");
      const isWanted = turn === this.turn && !this.isDisposed;
      for (const part of isWanted ? [...this.widgets] : parts) part.dispose();
      if (!isWanted) return;
      for (const part of parts) this.addWidget(part);
      this.node.dataset.irkit = this.shownId ? "live" : "saved";
      if (hadFocus) (this.node.querySelector(".irkit") ?? this.node.closest(".jp-Cell"))?.focus({ preventScroll: true });
    }

    /** HTML always goes through JupyterLab's sanitiser, which static forms are made for. @param {string} type @param {unknown} data */
    delegate(type, data) {
      const renderer = this.rendermime.createRenderer(type);
      renderer.renderModel({ trusted: false, data: { [type]: data }, metadata: {}, setData() {} });
      return renderer;
    }

    /** @param {string} packed */
    async stepper(packed) {
      const [saved, { render, SavedKernel }] = await Promise.all([unpack(packed, MOST_UNPACKED_BYTES), loadStepper()]);
      const part = new Widget();
      part.disposed.connect(render({ model: new SavedKernel(saved).model, el: part.node }));
      return part;
    }

    /** @param {any} traits */
    async editor(traits) {
      const [{ renderSaved }] = await Promise.all([import("../editor/saved.js"), loadStyles()]);
      const part = new Widget();
      part.disposed.connect(renderSaved(traits, part.node));
      return part;
    }

    async savedParts() {
      const { data, metadata } = this.output;
      const saved = metadata.irkit;
      const html = (/** @type {unknown} */ text) => this.delegate("text/html", String(text));
      const noted = (/** @type {unknown} */ note) => new Widget({ node: drawNote([SAVED, note]) });
      if (saved === undefined) return [html(data["text/html"]), ...(WIDGET in data ? [noted("")] : [])];
      let note = saved?.version === VERSION ? saved.note : saved?.version > VERSION ? NEWER : DAMAGED;
      if (saved?.version === VERSION && (saved.editor ?? saved.stepper) !== undefined) {
        try {
          if (saved.editor) return [await this.editor(saved.editor)];
          const stepper = await this.stepper(saved.stepper);
          return [...(saved.above ? [html(saved.above)] : []), stepper, noted(note)];
        } catch {
          note = DAMAGED;
        }
      }
      return [html(data["text/html"]), noted(note)];
    }
  };
}

/**
 * irkit's outputs have no type of their own, which would fail nbval on every notebook that another
 * release saved. So a notebook's registry is taught to know them by their static form.
 * @param {any} rendermime @param {() => unknown} createRenderer
 */
function takeOver(rendermime, createRenderer) {
  const preferred = rendermime.preferredMimeType.bind(rendermime);
  rendermime.addFactory({ safe: true, mimeTypes: [OURS], createRenderer }, Number.MAX_SAFE_INTEGER);
  rendermime.preferredMimeType = (/** @type {any} */ data, /** @type {string} */ safety) =>
    typeof data["text/html"] === "string" && STATIC_FORM.test(data["text/html"]) ? OURS : preferred(data, safety);
}

export default {
  id: "irkit_widgets:saved-outputs",
  description: "Shows irkit's views when their kernel is gone.",
  autoStart: true,
  /** @param {any} app */
  async activate(app) {
    const Renderer = defineRenderer(await shared("@lumino/widgets"));
    const { DisposableDelegate } = await shared("@lumino/disposable");
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew(/** @type {any} */ { content: { rendermime }, sessionContext }) {
        takeOver(rendermime, () => new Renderer(rendermime, sessionContext));
        return new DisposableDelegate(() => rendermime.removeMimeType(OURS));
      },
    });
  },
};
