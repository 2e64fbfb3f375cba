import { element } from "../base/view.js";
import { opCount, withCommas } from "./passes.js";

const DIALECT_TONES = ["value", "number", "string", "op", "symbol", "type", "label"];

/** Ops by dialect: a bar for the input and after each pass, and the figures of the one on show. */
export class Chart {
  /** @param {(index: number) => void} open */
  constructor(open) {
    this.open = open;
    this.bars = element("div", "bars");
    this.legend = element("div", "dialects");
    this.root = element("div", "chart", this.bars, this.legend);
    /** @type {import("./view.js").Dialects[]} */
    this.stages = [];
    /** @type {string[]} Largest first. */
    this.order = [];
  }

  /** @param {string} dialect */
  patch(dialect) {
    const made = element("span", "patch");
    made.style.background = `var(--pure-${DIALECT_TONES[this.order.indexOf(dialect)] ?? "muted"})`;
    return made;
  }

  /** @param {import("./view.js").Overview} overview */
  show({ input, passes }) {
    this.stages = [input, ...passes.map((pass) => pass.dialects)];
    /** @type {Map<string, number>} */
    const peaks = new Map();
    for (const [name, ops] of this.stages.flatMap((stage) => Object.entries(stage ?? {}))) {
      peaks.set(name, Math.max(peaks.get(name) ?? 0, ops));
    }
    this.order = [...peaks].sort((a, b) => b[1] - a[1]).map(([name]) => name);
    const tallest = Math.max(...this.stages.map(opCount));
    const bars = this.stages.map((stage, number) => {
      const label = number ? passes[number - 1].name : "input";
      const [stack, lines] = [element("span", stage ? "stack" : "stack unknown"), [stage ? label : `${label}: not counted`]];
      for (const [name, ops] of this.figures(stage)) {
        stack.appendChild(this.patch(name)).style.height = `${(100 * ops) / tallest}%`;
        lines.push(`${name} ${withCommas(ops)}`);
      }
      const bar = element("button", "column", stack, element("span", "muted column-name", label));
      bar.title = bar.ariaLabel = lines.join("\n");
      bar.tabIndex = -1;
      bar.onclick = () => this.open(Math.max(number - 1, 0));
      return bar;
    });
    this.bars.replaceChildren(...bars);
    this.root.hidden = !tallest || !passes.length;
  }

  /** @param {import("./view.js").Dialects} stage */
  figures(stage) {
    const place = (/** @type {string} */ name) => this.order.indexOf(name);
    return Object.entries(stage ?? {}).sort(([a], [b]) => place(a) - place(b));
  }

  /** @param {number} pass */
  select(pass) {
    [...this.bars.children].forEach((bar, number) => (bar.ariaCurrent = String(number === pass + 1)));
    const stage = this.stages[pass + 1];
    const entries = this.figures(stage).map(([name, ops]) =>
      element("span", "", this.patch(name), `${name} `, element("span", "muted", withCommas(ops))),
    );
    const total = stage ? `Ops after this pass: ${withCommas(opCount(stage))}` : "";
    this.legend.replaceChildren(element("span", "muted total", total), ...entries);
  }
}
