import { element } from "../base/view.js";
import { opCount, spellGrowth, spellTime, withCommas } from "./figures.js";
import { Skyline } from "./skyline.js";

/** @typedef {import("./view.js").Dialects} Dialects */

const TONES = ["value", "number", "string", "op", "symbol", "type", "label"].map((tone) => `var(--pure-${tone})`);
const COLOURS = [...TONES, ...TONES.map((tone) => `color-mix(in srgb, ${tone} 50%, var(--paper))`)];
const MOST_COLUMNS = 40;
const FEWEST_TO_RANK = 8;

/** Ops by dialect and times across the trace, and the figures of the pass on show or pointed at. */
export class Chart {
  /** @param {(index: number) => void} open @param {(ranking: string) => void} rank */
  constructor(open, rank) {
    this.open = open;
    this.bars = element("div", "bars");
    this.skyline = new Skyline(open, (index) => {
      this.pointed = index;
      this.describe();
    });
    this.legend = element("div", "dialects");
    this.caption = element("span", "pointed");
    this.rankings = [["growth", "Grew most", "m"], ["time", "Slowest", "t"]].map(([ranking, text, key]) => {
      const made = element("button", "jump", text);
      made.title = `List those passes (${key})`;
      made.onclick = () => rank(ranking);
      return made;
    });
    this.head = element("div", "chart-head", this.caption, ...this.rankings);
    const plot = element("div", "plot", this.head, this.bars, this.skyline.root);
    this.root = element("div", "chart", plot, this.legend);
    /** @type {import("./view.js").Pass[]} */
    this.passes = [];
    /** @type {Map<string, string>} By dialect, largest first. */
    this.colours = new Map();
    this.current = 0;
    /** @type {number | undefined} */
    this.pointed = undefined;
  }

  /** @param {Dialects} stage */
  figures(stage) {
    return [...this.colours].flatMap(([name, colour]) => {
      if (!stage || !Object.hasOwn(stage, name)) return [];
      const patch = element("span", "patch");
      patch.style.background = colour;
      return [{ name, ops: stage[name], patch }];
    });
  }

  /** @param {import("./view.js").Overview} overview */
  show(overview) {
    const passes = (this.passes = overview.passes);
    const stages = [overview.input, ...passes.map((pass) => pass.dialects)];
    const isLong = passes.length > MOST_COLUMNS;
    /** @type {Map<string, number>} */
    const sizes = new Map();
    for (const [name, ops] of stages.flatMap((stage) => Object.entries(stage ?? {}))) {
      sizes.set(name, isLong ? (sizes.get(name) ?? 0) + ops : Math.max(sizes.get(name) ?? 0, ops));
    }
    const order = [...sizes].sort((a, b) => b[1] - a[1]);
    this.colours = new Map(order.map(([name], place) => [name, COLOURS[place] ?? "var(--pure-muted)"]));
    if (isLong) this.skyline.show(overview, this.colours);
    this.bars.replaceChildren(...(isLong ? [] : this.drawColumns(stages)));
    [this.bars.hidden, this.skyline.root.hidden] = [isLong, !isLong];
    this.head.hidden = passes.length < FEWEST_TO_RANK;
    this.rankings[1].hidden = passes.every((pass) => pass.seconds === null);
    this.root.classList.toggle("ir-long", !this.head.hidden);
    this.root.hidden = !passes.length || !(isLong || sizes.size);
    this.select(this.current);
  }

  /** A bar for the input and after each pass. @param {Dialects[]} stages */
  drawColumns(stages) {
    const tallest = Math.max(...stages.map(opCount));
    const longest = Math.max(...this.passes.map((pass) => pass.seconds ?? 0));
    return stages.map((stage, number) => {
      const { name: label, seconds } = this.passes[number - 1] ?? { name: "input", seconds: null };
      const stack = element("span", stage ? "stack" : "stack unknown");
      const lines = [stage ? label : `${label}: not counted`, spellTime(seconds)];
      for (const { name, ops, patch } of this.figures(stage)) {
        stack.appendChild(patch).style.height = `${(100 * ops) / tallest}%`;
        lines.push(`${name} ${withCommas(ops)}`);
      }
      const took = element("span", "took");
      took.hidden = !longest;
      took.style.setProperty("--part", `${(100 * (seconds ?? 0)) / longest}%`);
      const bar = element("button", "column", stack, took, element("span", "muted column-name", label));
      bar.title = bar.ariaLabel = lines.filter(Boolean).join("\n");
      bar.tabIndex = -1;
      bar.onmousedown = (event) => event.preventDefault(); // it may be drawn again, and lose the keys
      bar.onclick = () => {
        /** @type {HTMLElement} */ (this.root.closest(".irkit")).focus({ preventScroll: true });
        this.open(Math.max(number - 1, 0));
      };
      return bar;
    });
  }

  describe() {
    const index = this.pointed ?? this.current;
    if (!this.passes[index]) return;
    const { name, dialects, growth, seconds } = this.passes[index];
    const entries = this.figures(dialects).map(({ name, ops, patch }) =>
      element("span", "", patch, `${name} `, element("span", "muted", withCommas(ops))),
    );
    const total = dialects ? `Ops after this pass: ${withCommas(opCount(dialects))}` : "";
    this.legend.replaceChildren(element("span", "muted total", total), ...entries);
    const facts = [`pass ${withCommas(index + 1)}`, spellGrowth(growth), spellTime(seconds)].filter(Boolean);
    this.caption.replaceChildren(element("span", "muted", `${facts.join(" · ")} · `), name);
  }

  /** @param {number} pass */
  select(pass) {
    this.current = pass;
    [...this.bars.children].forEach((bar, number) => (bar.ariaCurrent = String(number === pass + 1)));
    this.skyline.select(pass);
    this.describe();
  }
}
