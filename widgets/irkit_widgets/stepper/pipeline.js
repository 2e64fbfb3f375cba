import { Completion } from "../base/completion.js";
import { drawSheet } from "../base/pane.js";
import { button, element } from "../base/view.js";

/** A double click does it once. @param {string} text @param {string} title @param {() => unknown} action */
function calmButton(text, title, action) {
  const made = button(text, title, action);
  made.onclick = ({ detail }) => detail > 1 || action();
  return made;
}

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
  let [isFromHere, isRunning] = [false, false];
  /** What the field held before the reader typed in it. */
  let offered = "";
  let place = "";

  /** @param {string} after @param {string} text */
  function fill(after, text, fromHere = false) {
    field.value = offered = text;
    startAfter(after, fromHere);
  }
  /** @param {string} after @param {boolean} fromHere */
  function startAfter(after, fromHere) {
    start.textContent = after ? `After ${after}` : "Pipeline";
    isFromHere = fromHere;
    goOn.ariaPressed = String(fromHere);
    faults.hidden = true;
  }
  const reset = () => fill(overview.start, overview.pipeline);
  async function run() {
    if (isRunning) return;
    isRunning = true;
    const rows = await frame.ask("_run", field.value, isFromHere);
    isRunning = false;
    faults.replaceChildren(drawSheet(rows ?? []));
    faults.hidden = !rows?.length;
    if (faults.hidden) frame.root.focus({ preventScroll: true });
  }
  const goOn = calmButton("Go on from here", "Run other passes on the IR after this step", async () => {
    if (isFromHere) return field.value === offered ? reset() : startAfter(overview.start, false);
    const rest = await frame.ask("_rest_of_pipeline");
    if (!rest) return;
    if (field.value === offered) fill(rest[0], rest[1], true);
    else startAfter(rest[0], true);
    field.select();
  });
  const back = calmButton("↩", "Return to the trace before the last run", () => frame.ask("_back"));
  field.onkeydown = (event) => {
    if (completion.takes(event.key)) return event.preventDefault();
    if (event.key === "Escape") {
      event.preventDefault();
      reset();
      frame.root.focus({ preventScroll: true });
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      run();
    }
  };
  const entry = element("div", "entry", field, completion.root);
  const runButton = calmButton("Run", "Run this pipeline (Enter)", run);
  const bar = element("div", "bar pipeline", back, start, entry, runButton, goOn);

  /** @param {import("./view.js").Overview} next @param {boolean} isAnotherTrace */
  function show(next, isAnotherTrace) {
    overview = next;
    back.hidden = !next.depth;
    goOn.hidden = !next.passes.length;
    if (isAnotherTrace) reset();
  }
  /** At another step, going on ends, unless passes have been typed. @param {import("./view.js").Shown} shown */
  function follow(shown) {
    const hasMoved = place !== (place = `${shown.pass} ${shown.place}`);
    if (!hasMoved || !isFromHere) return;
    if (field.value === offered) reset();
    else startAfter(shown.place ?? "", true);
  }
  return { root: element("div", "", bar, faults), show, follow };
}
