import { Completion } from "../base/completion.js";
import { Pane, drawRow, linkedLine } from "../base/pane.js";
import { Frame, button, element, styled } from "../base/view.js";
import { Checker, PAUSE_MS } from "../language/checker.js";
import { Drafts, inBrowser, inCell, normal } from "./drafts.js";
import { keepUndo, plainArea } from "./plain_area.js";
import { Sender } from "./sender.js";

/**
 * @typedef {import("./plain_area.js").Area} Area
 * @typedef {import("./drafts.js").Field} Field
 * @typedef {object} Lab What the extension offers, as `irkitLab`.
 * @property {(host: import("./plain_area.js").Host) => Area} codeArea
 * @property {import("../language/checker.js").Ask} askServer
 * @property {(id: string | null, node: Element, kernel: any) => any} cellFor The model of the cell that made an editor.
 */

const PREVIEW_CHARACTERS = 1500;
const NO_KERNEL = "No kernel: run the cell";

/** The text and the pipeline, and what keeps them: the drafts, and the kernel if there is one. */
class Editor {
  /** @param {Frame} frame @param {Lab | undefined} lab @param {boolean} hasKernel */
  constructor(frame, lab, hasKernel) {
    const { model } = (this.frame = frame);
    /** @type {import("./drafts.js").Origin} */
    const origin = model.get("_origin");
    const kernel = /** @type {any} */ (model).widget_manager?.kernel;
    /** @type {any} */
    let cell;
    // It is looked up each time, since a cell gets a new model when it is moved.
    this.store = () => {
      cell = lab?.cellFor(origin.cell, frame.root, kernel) ?? cell;
      return (cell && !cell.isDisposed && inCell(cell)) || inBrowser(origin);
    };
    const draftsOf = (/** @type {Field} */ field) => new Drafts(this.store, origin, field, () => this.describeDrafts());
    this.drafts = { text: draftsOf("text"), pipeline: draftsOf("pipeline") };
    const senderOf = (/** @type {Field} */ field) => new Sender(frame, field, () => this.hasKernel, () => this.follow(this.drafts[field]));
    this.senders = { text: senderOf("text"), pipeline: senderOf("pipeline") };
    this.isSaved = !hasKernel;
    this.hasKernel = hasKernel;
    this.timer = 0;
    this.isTyped = false;

    this.title = element("span", "code");
    this.title.role = "status";
    this.kept = element("span", "muted");
    this.revert = button("Revert", "Go back to what the cell's code gives", () => this.startOver());
    this.next = button("Go to error", "Go to the next error (F8)", () => this.area.selectNextProblem());
    this.next.hidden = true;
    this.offered = element("span", "offered code");
    this.offer = element(
      "div",
      "bar offer",
      element("span", "", "Typed earlier:"),
      this.offered,
      button("Restore", "Restore what was typed", () => this.settleOrphans(true)),
      button("Discard", "Discard what was typed", () => this.settleOrphans(false)),
    );
    /** @type {import("../language/checker.js").Ask} */
    const ask = async (question) => {
      const answer = this.hasKernel && (await frame.ask("_consult", question));
      if (!answer) this.loseKernel();
      return answer || (lab?.askServer(question) ?? {});
    };
    /** @param {Field} field */
    const resume = (field) => this.drafts[field].resume(normal(model.get(field)), hasKernel, model.get("_set_by_code").includes(field));
    this.area = (lab?.codeArea ?? plainArea)({
      text: resume("text"),
      ask,
      onEdit: () => this.edited(),
      drawMessage: (line, row) => this.drawMessage(line, row),
    });
    this.checker = new Checker(ask, this.area.text, (verdict) => this.show(verdict), (title) => this.say(title));
    this.pipeline = element("input", "field");
    this.pipeline.value = resume("pipeline");
    this.outcome = element("span", "outcome");
    this.pane = new Pane(frame, "The pipeline's output");
    this.output = element("div", "half output", element("div", "bar", this.makeEntry(), this.outcome), this.pane.root);
    const bar = element("div", "bar", this.title, this.next, this.kept, this.revert);
    const input = element("div", "half", bar, element("div", "area", this.area.root));
    frame.root.append(this.offer, element("div", "halves", input, this.output));
    this.connect();
  }

  makeEntry() {
    const { pipeline } = this;
    const completion = this.hasKernel ? new Completion(this.frame, pipeline) : undefined;
    const keep = () => pipeline.value === this.drafts.pipeline.shown || this.keep("pipeline", pipeline.value);
    const run = () => (keep(), this.send("pipeline", pipeline.value));
    Object.assign(pipeline, { ariaLabel: "Pipeline", placeholder: "canonicalize,cse", title: "Enter runs it", spellcheck: false });
    keepUndo(pipeline);
    pipeline.oninput = pipeline.onkeyup = keep;
    pipeline.onchange = run;
    pipeline.onkeydown = (event) => {
      if (completion?.takes(event.key)) event.preventDefault();
      else if (event.key === "Enter") run();
    };
    return element("div", "entry", pipeline, completion?.root ?? "");
  }

  connect() {
    const { frame, area } = this;
    const { model, root } = frame;
    // A save or a run must have the last keys.
    const onKey = (/** @type {KeyboardEvent} */ { ctrlKey, metaKey, shiftKey, altKey, key }) => {
      if (key === "Enter" && (ctrlKey || metaKey || shiftKey || altKey)) this.hurry();
      else if (ctrlKey || metaKey) this.flush();
    };
    root.parentElement?.addEventListener("keydown", onKey, true);
    root.addEventListener("focusout", () => this.hurry());
    frame.cleanups.push(() => (this.hurry(), this.checker.stop(), area.close()));
    for (const drafts of Object.values(this.drafts)) {
      frame.cleanups.push(() => drafts.close());
      frame.listen(`change:${drafts.field}`, () => this.follow(drafts));
    }
    frame.watch("pipeline", (text) => (this.output.hidden = text === null));
    frame.watch("_output", (shown) => {
      if (!shown?.rows) return;
      this.outcome.replaceChildren(...styled(shown.title));
      this.output.classList.toggle("ir-stale", shown.isStale);
      this.pane.show(shown.rows);
    });
    for (const { field, shown, isKept } of Object.values(this.drafts)) {
      // After a reload, the kernel may have text that was typed since the last save.
      const isUnsaved = this.hasKernel && !model.get("_set_by_code").includes(field) && !isKept();
      if (isUnsaved && shown !== this.drafts[field].given) this.keep(field, shown);
      this.send(field, shown);
      this.drafts[field].announce();
    }
    this.say([["muted", "checking…"]]);
    this.checker.changed(0);
  }

  /** Show what Python has set, or another view of this editor. @param {Drafts} drafts */
  follow(drafts) {
    const value = normal(this.frame.model.get(drafts.field));
    if (!this.senders[drafts.field].accepts(value)) return;
    if (value === (drafts.field === "text" ? this.area.text() : this.pipeline.value)) return;
    this.flush(false);
    this.put(drafts.field, (drafts.shown = value));
    this.isTyped = false;
    drafts.announce();
  }

  /** @param {Field} field @param {string} value */
  put(field, value) {
    if (field === "text") this.area.replace(value);
    else this.pipeline.value = value;
  }

  loseKernel() {
    if (!this.hasKernel) return;
    this.hasKernel = false;
    for (const answer of this.frame.waiting.values()) answer({});
    this.say([]);
    this.describeOldOutput();
    this.checker.changed(0);
  }

  describeOldOutput() {
    const { model } = this.frame;
    const fits = this.isSaved && this.area.text() === normal(model.get("text")) && this.pipeline.value === normal(model.get("pipeline"));
    this.outcome.replaceChildren(...styled([["muted", fits ? "saved output" : "output from before"]]));
    this.output.classList.toggle("ir-stale", !fits);
  }

  edited() {
    this.isTyped = true;
    this.checker.changed();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), PAUSE_MS); // after the check, as the pipeline may be slow
  }

  flush(sends = true) {
    clearTimeout(this.timer);
    if (!this.isTyped) return;
    this.isTyped = false;
    this.keep("text", this.area.text());
    if (sends) this.send("text", this.area.text());
  }

  /** @param {Field} field @param {string} typed */
  keep(field, typed) {
    try {
      this.drafts[field].keep(typed);
    } catch {
      this.kept.textContent = "edited, and too large to keep";
    }
  }

  /** @param {Field} field @param {string} value */
  send(field, value) {
    this.senders[field].send(value);
  }

  /** A cell may run next. */
  hurry() {
    this.flush();
    for (const sender of Object.values(this.senders)) sender.hurry();
  }

  /** The fields on show. */
  fields = () => (this.output.hidden ? [this.drafts.text] : Object.values(this.drafts));

  describeDrafts() {
    const isEdited = this.fields().some((drafts) => drafts.isKept());
    this.kept.textContent = isEdited ? `edited, kept ${this.store().place}` : "";
    this.revert.hidden = !isEdited;
    const orphans = this.fields().flatMap((drafts) => drafts.orphan()?.typed.slice(0, PREVIEW_CHARACTERS) ?? []);
    this.offer.hidden = !orphans.length;
    this.offered.textContent = orphans.join(" · ");
    this.offered.title = orphans.join("\n\n");
    if (!this.hasKernel) this.describeOldOutput();
  }

  startOver() {
    this.flush();
    for (const { field, given } of this.fields()) {
      this.put(field, given);
      this.keep(field, given);
      this.send(field, given);
    }
  }

  /** @param {boolean} restores */
  settleOrphans(restores) {
    this.flush();
    for (const drafts of this.fields()) {
      const orphan = drafts.orphan();
      if (orphan && restores) {
        this.put(drafts.field, orphan.typed);
        drafts.restore(orphan);
        this.send(drafts.field, orphan.typed);
      } else if (orphan) drafts.discard(orphan);
    }
  }

  /** @param {import("../base/view.js").Span[]} title */
  say(title) {
    // The server can find mistakes, but cannot vouch for dialects that only the kernel had.
    const errors = title.filter(([styles]) => styles.includes("error"));
    this.title.replaceChildren(...styled(this.hasKernel ? title : [...errors, ["warning", errors.length ? " · No kernel" : NO_KERNEL]]));
  }

  /** @param {import("../language/checker.js").Verdict} verdict */
  show(verdict) {
    this.say(verdict.title);
    this.next.hidden = !verdict.squiggles.length;
    this.area.show(verdict);
  }

  /** @param {number} line @param {import("../base/pane.js").Row} row */
  drawMessage(line, row) {
    const drawn = drawRow(row);
    drawn.onmousedown = (event) => {
      event.preventDefault(); // it would take the focus
      this.area.selectOn((linkedLine(event) ?? line + 1) - 1);
    };
    return drawn;
  }
}

/** ipywidgets tells of a restart, but only the kernel of a crash or a shutdown. @param {Frame} frame @param {() => void} listener */
function onKernelGone(frame, listener) {
  for (const event of ["comm_live_update", "comm:close"]) frame.listen(event, listener);
  const kernel = /** @type {any} */ (frame.model).widget_manager?.kernel;
  const follow = () => (kernel.isDisposed || ["dead", "autorestarting"].includes(kernel.status)) && listener();
  for (const signal of [kernel?.statusChanged, kernel?.disposed]) {
    signal?.connect(follow);
    frame.cleanups.push(() => signal?.disconnect(follow));
  }
}

/** @param {import("../base/view.js").Context} context @param {boolean} hasKernel */
export function open(context, hasKernel) {
  const frame = new Frame(context, "editor");
  /** @type {Editor | undefined} */
  let editor;
  let start = 0;
  onKernelGone(frame, () => (editor ? editor.loseKernel() : (hasKernel = false)));
  // Its cell can be found only once the output is in the page.
  const observer = new ResizeObserver(() => {
    if (!frame.root.isConnected) return;
    observer.disconnect();
    start = setTimeout(() => (editor = new Editor(frame, /** @type {any} */ (globalThis).irkitLab, hasKernel)));
  });
  observer.observe(frame.root);
  frame.cleanups.push(() => (observer.disconnect(), clearTimeout(start)));
  return frame.close;
}

export default { render: (/** @type {import("../base/view.js").Context} */ context) => open(context, true) };
