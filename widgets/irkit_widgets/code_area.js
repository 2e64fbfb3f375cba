import { ROW_HEIGHT, drawRow } from "./pane.js";
import { element } from "./view.js";

/**
 * @typedef {[line: number, before: string, marked: string, after: string, style: string]} Squiggle
 */

const COLOURED_PART = /^.{0,400}/su;
const MAX_REMEMBERED = 5000;

/** A transparent textarea, which does the editing, over coloured copies of the lines in sight. */
export class CodeArea {
  /** @param {import("./view.js").Frame} frame @param {() => void} onEdit */
  constructor(frame, onEdit) {
    this.input = element("textarea", "typed");
    this.backdrop = element("div", "backdrop");
    this.root = element("div", "area", this.backdrop, this.input);
    this.lines = [""];
    /** @type {Squiggle[]} */
    this.squiggles = [];
    /** @type {Map<string, import("./view.js").Span[]>} */
    this.colours = new Map();
    this.highlight = frame.newest("_highlight");
    const { input } = this;
    input.ariaLabel = "MLIR text";
    input.wrap = input.autocapitalize = "off";
    input.spellcheck = false;
    this.backdrop.ariaHidden = "true";
    input.onscroll = () => this.draw();
    input.oninput = () => {
      this.read();
      onEdit();
    };
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      const before = input.value.slice(0, input.selectionStart);
      const line = before.slice(before.lastIndexOf("\n") + 1);
      const indent = line.slice(0, line.length - line.trimStart().length);
      // Unlike `setRangeText`, this can be undone.
      document.execCommand("insertText", false, `\n${indent}${line.endsWith("{") ? "  " : ""}`);
    });
    frame.onResize(this.root, () => this.draw());
  }

  /** @param {string} text */
  load(text) {
    if (text !== this.input.value) this.input.value = text;
    this.read();
  }

  read() {
    this.lines = this.input.value.split("\n");
    this.root.style.setProperty("--lines", String(this.lines.length));
    this.root.style.setProperty("--digits", String(Math.max(String(this.lines.length).length, 2)));
    this.draw();
  }

  /** @param {Squiggle} squiggle */
  select([line, before, marked]) {
    const start = this.lines
      .slice(0, line)
      .reduce((sum, text) => sum + text.length + 1, before.length);
    this.input.focus();
    this.input.setSelectionRange(start, start + marked.length);
    this.input.scrollTop = line * ROW_HEIGHT - this.input.clientHeight / 2;
  }

  draw() {
    const { scrollTop, scrollLeft, clientHeight } = this.input;
    const first = Math.max(Math.floor(scrollTop / ROW_HEIGHT) - 1, 0);
    const lines = this.lines.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 3);
    const heads = lines.map((line) => COLOURED_PART.exec(line)?.[0] ?? "");
    const rows = lines.map((line, offset) => {
      const head = heads[offset];
      const spans = this.colours.get(head) ?? [["", head]];
      const row = drawRow([
        [...spans, ["", line.slice(head.length)]],
        `${first + offset + 1}`,
        "",
        0,
      ]);
      for (const [number, before, marked, after, style] of this.squiggles) {
        // A line that has been edited since its verdict has no squiggle.
        if (number !== first + offset || before + marked + after !== line) continue;
        row.lastElementChild?.append(
          element("span", "squiggle", before, element("span", style, marked || "\u00a0")),
        );
        if (style === "under-error") row.dataset.kind = "error";
      }
      return row;
    });
    this.backdrop.replaceChildren(...rows);
    this.backdrop.style.top = `${first * ROW_HEIGHT - scrollTop}px`;
    this.backdrop.style.setProperty("--scrolled", `${-scrollLeft}px`);
    this.colour(heads.filter((head) => !this.colours.has(head)));
  }

  /** @param {string[]} lines */
  async colour(lines) {
    const spans = lines.length && (await this.highlight(lines));
    if (!spans) return;
    if (this.colours.size > MAX_REMEMBERED) this.colours.clear();
    lines.forEach((line, index) => this.colours.set(line, spans[index]));
    this.draw();
  }
}
