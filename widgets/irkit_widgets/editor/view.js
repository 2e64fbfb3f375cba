import { Completion } from "../base/completion.js";
import { Pane, drawRow, linkedLine } from "../base/pane.js";
import { Frame, button, element, styled } from "../base/view.js";
import { CodeArea } from "./code_area.js";

/**
 * @typedef {import("./code_area.js").Squiggle} Squiggle
 * @typedef {object} Verdict
 * @property {import("../base/view.js").Span[]} title
 * @property {Squiggle[]} [squiggles]
 * @property {[line: number, row: import("../base/pane.js").Row][]} messages
 */

const PAUSE_MS = 120;

/** @param {import("../base/view.js").Context} context */
function render(context) {
  const { model } = context;
  const frame = new Frame(context, "editor");
  let timer = 0;

  /** @param {string} trait @param {string} value */
  function send(trait, value) {
    if (value === model.get(trait)) return;
    const limit = model.get("_limit");
    const isTooLong = value.length > limit;
    frame.alert.textContent = isTooLong
      ? `Not read: over ${limit.toLocaleString()} characters.`
      : "";
    if (isTooLong) return;
    frame.root.ariaBusy = "true";
    model.set(trait, value);
    model.save_changes();
  }
  function flush() {
    clearTimeout(timer);
    send("text", area.input.value);
  }
  const area = new CodeArea(frame, () => {
    clearTimeout(timer);
    timer = setTimeout(flush, PAUSE_MS);
  });
  area.input.onblur = flush;

  const title = element("span", "code");
  const next = button("Go to error", "Go to the next error (F8)", goToError);
  const pipeline = element("input", "field");
  const completion = new Completion(frame, pipeline);
  const entry = element("div", "entry", pipeline, completion.root);
  const outcome = element("span", "outcome");
  const pane = new Pane(frame, "The pipeline's output");
  const input = element("div", "half", element("div", "bar", title, next), area.root);
  const output = element("div", "half output", element("div", "bar", entry, outcome), pane.root);
  title.role = "status";
  pipeline.ariaLabel = "Pipeline";
  pipeline.placeholder = "canonicalize,cse";
  pipeline.title = "Enter runs it";
  pipeline.spellcheck = false;
  pipeline.onchange = () => send("pipeline", pipeline.value);
  pipeline.onkeydown = (event) => {
    if (completion.takes(event.key)) return event.preventDefault();
    if (event.key !== "Enter") return;
    event.stopPropagation();
    send("pipeline", pipeline.value);
  };
  frame.root.dataset.lmSuppressShortcuts = "true";
  frame.root.append(element("div", "halves", input, output), area.hover.root);

  /** @param {Squiggle | undefined} squiggle */
  function select(squiggle) {
    if (squiggle) area.select(squiggle[0], squiggle[1].length, squiggle[2].length);
  }
  function goToError() {
    const caret = area.locate(area.input.selectionStart);
    const errors = area.squiggles.filter((squiggle) => squiggle[4] === "under-error");
    select(errors.find(([line]) => line > caret.line) ?? errors[0]);
  }
  area.input.addEventListener("keydown", (event) => event.key === "F8" && goToError());

  /** @param {Verdict["messages"][0]} message */
  function drawMessage([line, row]) {
    const drawn = drawRow(row);
    drawn.onpointerdown = (event) => {
      event.preventDefault();
      const wanted = linkedLine(event) ?? line + 1;
      select(area.squiggles.find(([at]) => at === wanted - 1));
    };
    drawn.onmousedown = (event) => event.preventDefault(); // it would take the focus
    return { line, element: drawn, height: 0 };
  }

  frame.watch("text", (text) => area.load(text));
  frame.watch("pipeline", (text) => {
    output.hidden = text === null;
    pipeline.value = text ?? "";
  });
  frame.watch("_verdict", (/** @type {Verdict} */ { title: spans, squiggles, messages }) => {
    if (!squiggles) return;
    title.replaceChildren(...styled(spans));
    next.hidden = !squiggles.length;
    area.annotate(squiggles, messages.map(drawMessage));
  });
  frame.watch("_output", (shown) => {
    if (!shown.rows) return;
    frame.root.ariaBusy = "false";
    outcome.replaceChildren(...styled(shown.title));
    output.classList.toggle("ir-stale", shown.isStale);
    pane.show(shown.rows);
  });
  return frame.close;
}

export default { render };
