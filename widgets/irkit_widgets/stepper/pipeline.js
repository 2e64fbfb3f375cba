import { Completion } from "../base/completion.js";
import { drawSheet } from "../base/pane.js";
import { button, element } from "../base/view.js";

/** The pipeline, to edit and run again. @param {import("../base/view.js").Frame} frame */
export function makePipeline(frame) {
  const field = element("textarea", "field pipeline-text");
  field.ariaLabel = "Pipeline";
  field.placeholder = "Passes to run, such as canonicalize, cse";
  field.spellcheck = false;
  field.rows = 1;
  const completion = new Completion(frame, field);
  const start = element("span", "muted start");
  const faults = element("div", "pane diagnostics");
  /** @type {import("./view.js").Overview} */
  let overview;
  let isFromHere = false;

  /** @param {string} after @param {string} text */
  function fill(after, text, fromHere = false) {
    start.textContent = after ? `After ${after}` : "Pipeline";
    field.value = text;
    isFromHere = fromHere;
    goOn.ariaPressed = String(fromHere);
    faults.hidden = true;
  }
  const reset = () => fill(overview.start, overview.pipeline);
  async function run() {
    const rows = await frame.ask("_run", field.value, isFromHere);
    faults.replaceChildren(drawSheet(rows ?? []));
    faults.hidden = !rows?.length;
    if (faults.hidden) frame.root.focus({ preventScroll: true });
  }
  const goOn = button("Go on from here", "Run other passes on the IR after this step", async () => {
    if (isFromHere) return reset();
    const rest = await frame.ask("_rest_of_pipeline");
    if (!rest) return;
    fill(rest[0], rest[1], true);
    field.select();
  });
  const back = button("↩", "Return to the trace before the last run", () => frame.ask("_back"));
  field.onkeydown = (event) => {
    event.stopPropagation();
    if (completion.takes(event.key)) return event.preventDefault();
    if (event.key === "Escape") {
      reset();
      frame.root.focus({ preventScroll: true });
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      run();
    }
  };
  const entry = element("div", "entry", field, completion.root);
  const runButton = button("Run", "Run this pipeline (Enter)", run);
  const bar = element("div", "bar pipeline", back, start, entry, runButton, goOn);

  /** @param {import("./view.js").Overview} next @param {boolean} isAnotherTrace */
  function show(next, isAnotherTrace) {
    overview = next;
    back.hidden = !next.depth;
    goOn.hidden = !next.passes.length;
    if (isAnotherTrace) reset();
  }
  /** Going on from a step ends when another is on show. */
  const leave = () => isFromHere && reset();
  return { root: element("div", "", bar, faults), show, leave };
}
