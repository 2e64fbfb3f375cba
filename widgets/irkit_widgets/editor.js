import { CodeArea } from "./code_area.js";
import { Pane, drawRow } from "./pane.js";
import { Frame, element, styled } from "./view.js";

/**
 * @typedef {{row: import("./pane.js").Row, squiggles: import("./code_area.js").Squiggle[]}} Problem
 */

const PAUSE_MS = 120;

/** @param {import("./view.js").Context} context */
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
  const problems = element("div", "pane problems");
  const pipeline = element("input", "field");
  const outcome = element("span", "outcome");
  const pane = new Pane(frame, "The pipeline's output");
  const input = element("div", "half", element("div", "bar", title), area.root, problems);
  const output = element("div", "half output", element("div", "bar", pipeline, outcome), pane.root);
  title.role = "status";
  pipeline.ariaLabel = "Pipeline";
  pipeline.placeholder = "canonicalize,cse";
  pipeline.title = "Enter runs it";
  pipeline.spellcheck = false;
  pipeline.onchange = () => send("pipeline", pipeline.value);
  pipeline.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.stopPropagation();
    send("pipeline", pipeline.value);
  };
  frame.root.dataset.lmSuppressShortcuts = "true";
  frame.root.append(element("div", "halves", input, output));

  /** @param {Problem} problem */
  function drawProblem({ row, squiggles }) {
    const drawn = drawRow(row);
    if (!squiggles.length) return drawn;
    drawn.role = "button";
    drawn.tabIndex = 0;
    drawn.title = "Go to this place";
    drawn.onclick = () => area.select(squiggles[0]);
    drawn.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      drawn.click();
    };
    return drawn;
  }

  frame.watch("text", (text) => area.load(text));
  frame.watch("pipeline", (text) => {
    output.hidden = text === null;
    pipeline.value = text ?? "";
  });
  frame.watch("_verdict", (/** @type {{title: any, problems?: Problem[]}} */ verdict) => {
    if (!verdict.problems) return;
    title.replaceChildren(...styled(verdict.title));
    problems.replaceChildren(...verdict.problems.map(drawProblem));
    area.squiggles = verdict.problems.flatMap((problem) => problem.squiggles);
    area.draw();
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
