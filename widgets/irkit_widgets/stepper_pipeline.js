import { drawSheet } from "./stepper_op.js";
import { button, element } from "./view.js";

const MOST_COMPLETIONS = 8;

/** Offers pass names for the word before the caret. */
class Completion {
  /** @param {import("./view.js").Frame} frame @param {HTMLTextAreaElement} field */
  constructor(frame, field) {
    this.frame = frame;
    this.field = field;
    this.root = element("div", "completions");
    this.root.role = "listbox";
    /** @type {Promise<string[] | undefined> | undefined} */
    this.names = undefined;
    /** @type {string[]} */
    this.offered = [];
    this.word = "";
    this.chosen = 0;
    field.addEventListener("input", () => this.update());
    field.addEventListener("blur", () => this.offer([]));
  }

  async update() {
    /** @type {string[]} */
    const names = (await (this.names ??= this.frame.ask("_pass_names"))) ?? [];
    const before = this.field.value.slice(0, this.field.selectionStart);
    const isInOptions = before.lastIndexOf("{") > before.lastIndexOf("}");
    const word = (this.word = /(?:^|[\s,(=]-*|^-+)(\w[\w-]*)$/.exec(before)?.[1] ?? "");
    const found = word && !isInOptions ? names.filter((name) => name.includes(word)) : [];
    found.sort((a, b) => Number(b.startsWith(word)) - Number(a.startsWith(word)));
    const isWanted = this.field.matches(":focus") && !found.includes(word);
    this.offer(isWanted ? found.slice(0, MOST_COMPLETIONS) : []);
  }

  /** @param {string[]} names */
  offer(names, chosen = 0) {
    [this.offered, this.chosen] = [names, chosen];
    const options = names.map((name, index) => {
      const option = element("div", "completion", name);
      option.role = "option";
      option.ariaSelected = String(index === chosen);
      option.onmousedown = (event) => {
        event.preventDefault();
        this.accept(name);
      };
      return option;
    });
    this.root.replaceChildren(...options);
  }

  /** @param {string} name */
  accept(name) {
    const end = this.field.selectionStart;
    this.field.setRangeText(name, end - this.word.length, end, "end");
    this.offer([]);
  }

  /** Whether the key was for the list. @param {string} key */
  takes(key) {
    const { offered, chosen } = this;
    if (!offered.length) return false;
    const move = { ArrowDown: 1, ArrowUp: offered.length - 1 }[key];
    if (move !== undefined) this.offer(offered, (chosen + move) % offered.length);
    else if (key === "Enter" || key === "Tab") this.accept(offered[chosen]);
    else if (key === "Escape") this.offer([]);
    else return false;
    return true;
  }
}

/** The pipeline, to edit and run again. @param {import("./view.js").Frame} frame */
export function makePipeline(frame) {
  const field = element("textarea", "field pipeline-text");
  field.ariaLabel = "Pipeline";
  field.placeholder = "Passes to run, such as canonicalize, cse";
  field.spellcheck = false;
  field.rows = 1;
  const completion = new Completion(frame, field);
  const start = element("span", "muted start");
  const faults = element("div", "pane diagnostics");
  /** @type {import("./stepper.js").Overview} */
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
  const entry = element("div", "pipeline-entry", field, completion.root);
  const runButton = button("Run", "Run this pipeline (Enter)", run);
  const bar = element("div", "bar pipeline", back, start, entry, runButton, goOn);

  /** @param {import("./stepper.js").Overview} next */
  function show(next) {
    const isAnotherTrace = next.depth !== overview?.depth;
    overview = next;
    back.hidden = !next.depth;
    goOn.hidden = !next.passes.length;
    if (isAnotherTrace) reset();
  }
  /** Going on from a step ends when another is on show. */
  const leave = () => isFromHere && reset();
  return { root: element("div", "", bar, faults), show, leave };
}
