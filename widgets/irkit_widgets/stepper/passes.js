import { element, styled } from "../base/view.js";
import { opCount, spellGrowth, spellTime, withCommas } from "./figures.js";
import { Scroller } from "./scroller.js";

/**
 * @typedef {import("./view.js").Overview} Overview
 * @typedef {import("./scroller.js").Line} Line
 * @typedef {object} Fold As in `pass_tree.py`.
 * @property {number} id An index into `summaries`.
 * @property {string} label
 * @property {string[]} path
 * @property {number} start
 * @property {number} end
 * @property {Item[]} items
 * @typedef {number | Fold} Item
 */

const [TALL, SHORT] = [39, 24];
/** So many fit, and an idle one is what a reader wants to ask "why not?" of. */
const FEW_PASSES = 10;
const NOT_EXACT = "Not exact: the log leaves part of the IR to be guessed";

/** @param {string} text */
const drawDoubt = (text) => Object.assign(element("span", "warning doubt", text), { title: NOT_EXACT });

/** @param {import("./view.js").Pass} pass */
function drawPass({ name, outcome, isIdle, isExact, ranOn, growth, seconds, dialects }) {
  const said = element("span", "outcome", ...styled(outcome ? [outcome] : []));
  if (isExact === false) said.append(drawDoubt(isIdle ? " ≈" : " ≈ not exact"));
  if (ranOn && !isIdle) said.append(element("span", "muted", ` on ${ranOn}`));
  const made = element(
    "button",
    isIdle ? "pass idle" : "pass",
    element("span", "name", name),
    said,
    element("span", "growth", spellGrowth(growth)),
    element("span", "muted time", spellTime(seconds)),
  );
  const ops = dialects && `Ops after it: ${withCommas(opCount(dialects))}`;
  made.title = [name, ranOn && `On ${ranOn}`, ops].filter(Boolean).join("\n");
  return made;
}

/** @param {Fold} fold @param {import("../base/view.js").Span[]} summary */
function drawFold({ label, path }, summary) {
  const said = element("span", "summary", ...styled(summary));
  const made = element("button", "branch", element("span", "target", label), said);
  made.title = [label, said.textContent, path.length > 1 && path.join(" › ")].filter(Boolean).join("\n");
  return made;
}

/**
 * The tree of passes. A fold is open if it holds the pass on show, unless the reader has chosen.
 * Passes in a row that changed nothing are folded too, except for the one on show.
 */
export class PassList {
  /** @param {import("../base/view.js").Frame} frame @param {(index: number) => void} open */
  constructor(frame, open) {
    this.open = open;
    this.scroller = new Scroller(frame, "passes");
    this.root = this.scroller.root;
    /** @type {Pick<Overview, "passes" | "tree" | "summaries">} */
    this.overview = { passes: [], tree: [], summaries: [] };
    /** @type {Map<string, boolean>} The folds that the reader has opened or closed. */
    this.chosen = new Map();
    this.opensAll = false;
    this.hasMoved = false;
    /** @type {[key: string, isOpen: boolean][]} The folds drawn around the pass on show, outermost first. */
    this.around = [];
    this.current = 0;
    frame.onResize(this.root, () => this.reveal());
  }

  /** @param {Overview} overview @param {boolean} isAnotherTrace */
  show(overview, isAnotherTrace) {
    if (isAnotherTrace) this.chosen.clear();
    this.overview = overview;
    this.root.classList.toggle("ir-untimed", overview.passes.every((pass) => pass.seconds === null));
    this.draw();
    if (isAnotherTrace) this.reveal();
  }

  /** @param {Item} item */
  holds = (item) =>
    typeof item === "number" ? item === this.current : item.start <= this.current && this.current < item.end;

  /** @param {string} key @param {boolean} isAround @param {boolean} byDefault */
  isOpen(key, isAround, byDefault) {
    if (isAround && byDefault && this.hasMoved && !this.chosen.get(key)) this.chosen.delete(key);
    const isOpen = this.chosen.get(key) ?? (byDefault || this.opensAll);
    if (isAround) this.around.push([key, isOpen]);
    return isOpen;
  }

  /**
   * @param {string} key @param {number} height @param {unknown} facts @param {() => HTMLElement} draw
   * @param {{depth: number, isCurrent?: boolean, isOpen?: boolean, index?: number}} how
   * @returns {Line}
   */
  line(key, height, facts, draw, how) {
    const { depth, isCurrent, isOpen, index } = how;
    const finish = () => {
      const made = draw();
      made.style.setProperty("--depth", String(depth));
      made.ariaCurrent = String(Boolean(isCurrent));
      if (index === undefined) made.ariaExpanded = String(isOpen);
      made.onclick = () => {
        if (index !== undefined) return this.open(index);
        this.chosen.set(key, !isOpen);
        this.draw(key);
      };
      return made;
    };
    return { key, height, state: [facts, how], draw: finish };
  }

  /** @param {Item} item @param {number} depth @returns {Line[]} */
  linesOf(item, depth) {
    if (typeof item === "number") {
      const [pass, how] = [this.overview.passes[item], { depth, isCurrent: item === this.current, index: item }];
      return [this.line(`pass ${item}`, pass.isIdle ? SHORT : TALL, pass, () => drawPass(pass), how)];
    }
    const [key, summary, isAround] = [`fold ${item.id}`, this.overview.summaries[item.id], this.holds(item)];
    const isOpen = this.isOpen(key, isAround, isAround);
    const how = { depth, isOpen, isCurrent: isAround && !isOpen };
    const head = this.line(key, TALL, [item.label, summary], () => drawFold(item, summary), how);
    return isOpen ? [head, ...this.linesOfAll(item.items, depth + 1)] : [head];
  }

  /** @param {number[]} run @param {number} depth */
  linesOfIdle(run, depth) {
    const key = `idle ${run[0]}`;
    const isOpen = this.isOpen(key, run.includes(this.current), this.overview.passes.length <= FEW_PASSES);
    const isGuessed = run.some((index) => !this.overview.passes[index].isExact);
    const text = `${withCommas(run.length)} passes with no change`;
    const draw = () => element("button", "muted toggle", text, isGuessed ? drawDoubt(" ≈") : "");
    const shown = run.filter((index) => isOpen || index === this.current);
    const head = this.line(key, SHORT, [text, isGuessed], draw, { depth, isOpen });
    return [head, ...shown.flatMap((index) => this.linesOf(index, depth))];
  }

  /** @param {Item[]} items @param {number} depth */
  linesOfAll(items, depth) {
    const isIdle = (/** @type {Item} */ item) => typeof item === "number" && this.overview.passes[item].isIdle;
    const parts = [];
    for (let start = 0, end = 1; start < items.length; start = end++) {
      while (isIdle(items[start]) && isIdle(items[end])) end++;
      const run = /** @type {number[]} */ (items.slice(start, end));
      parts.push(run.length > 1 ? this.linesOfIdle(run, depth) : this.linesOf(items[start], depth));
    }
    return parts.flat();
  }

  draw(anchor = `pass ${this.current}`) {
    this.around = [];
    this.scroller.show(this.linesOfAll(this.overview.tree, 0), anchor);
    this.hasMoved = false;
  }

  reveal() {
    const key = `pass ${this.current}`;
    this.scroller.reveal(this.scroller.tops.has(key) ? key : (this.around.at(-1)?.[0] ?? ""));
  }

  /** @param {number} current */
  select(current) {
    if (current === this.current) return;
    this.current = current;
    this.hasMoved = true;
    this.draw();
    this.reveal();
  }

  /** @param {[key: string, isOpen: boolean]} [fold] */
  toggle(fold) {
    if (fold) this.chosen.set(fold[0], !fold[1]);
    this.draw();
    this.reveal();
  }

  keys = {
    "[": () => this.toggle(this.around.filter(([, isOpen]) => isOpen).at(-1)),
    "]": () => this.toggle(this.around.find(([, isOpen]) => !isOpen)),
    f: () => {
      this.opensAll = !this.opensAll;
      this.chosen.clear();
      this.toggle();
    },
  };
}
