import { ROW_HEIGHT, drawRow } from "../base/pane.js";
import { element } from "../base/view.js";
import { Hover } from "../listing/hover.js";

/**
 * @typedef {[line: number, before: string, marked: string, after: string, style: string]} Squiggle
 * @typedef {{line: number, element: HTMLElement, height: number}} Message
 */

const COLOURED_PART = /^.{0,400}/su;
const MAX_REMEMBERED = 5000;
const INSET = 6;
/** The padding of the textarea must fit in it. */
const ROOM_FOR_MESSAGES = 380;

/** Marks part of a line, by way of an invisible copy of the text before it. */
const overlay = (/** @type {string} */ before, /** @type {string} */ style, marked = "") =>
  element("span", "overlay", before, element("span", style, marked));

/**
 * An invisible textarea, which does the editing, over a drawing of the lines in sight.
 *
 * Messages open gaps between the drawn lines, which a textarea cannot have. So its padding moves
 * it to agree with the drawing at the line that matters now: the pointer's, or the caret's.
 */
export class CodeArea {
  /** @param {import("../base/view.js").Frame} frame @param {() => void} onEdit */
  constructor(frame, onEdit) {
    this.frame = frame;
    this.input = element("textarea", "typed");
    this.sheet = element("div", "backdrop");
    this.root = element("div", "area", this.sheet, this.input);
    this.hover = new Hover(this);
    this.lines = [""];
    /** @type {Squiggle[]} */
    this.squiggles = [];
    /** @type {Message[]} By rising line. */
    this.allMessages = [];
    /** Those on show. */
    this.messages = this.allMessages;
    /** @type {Map<string, import("../base/view.js").Span[]>} */
    this.colours = new Map();
    this.highlight = frame.newest("_highlight");
    const { input } = this;
    input.ariaLabel = "MLIR text";
    input.wrap = input.autocapitalize = "off";
    input.spellcheck = false;
    input.onscroll = () => (this.messages.length < this.allMessages.length ? this.measure() : this.draw());
    input.oninput = () => {
      this.read();
      onEdit();
    };
    input.onkeydown = (event) => {
      this.agreeAt(this.locate(input.selectionEnd).line);
      if (event.key === "Enter" && !event.isComposing) this.breakLine(event);
    };
    /** @type {Element | undefined} */
    let token;
    input.onpointermove = input.onpointerdown = ({ clientX, clientY, buttons }) => {
      this.agreeAt(this.lineAt(clientY - input.getBoundingClientRect().top + input.scrollTop - INSET));
      const under = document.elementsFromPoint(clientX, clientY).find((part) => this.sheet.contains(part));
      if (under !== token) this.hover.point(buttons ? null : ((token = under) ?? null));
    };
    const followCaret = () => input.matches(":focus") && this.draw();
    document.addEventListener("selectionchange", followCaret);
    frame.cleanups.push(() => document.removeEventListener("selectionchange", followCaret));
    frame.onResize(this.root, () => this.measure());
  }

  /** @param {number} line */
  rowAt(line) {
    return this.sheet.querySelector(`.ir-row[data-index="${line}"]`);
  }

  revealToken() {}

  /** @param {KeyboardEvent} event */
  breakLine(event) {
    event.preventDefault();
    const { line, column } = this.locate(this.input.selectionStart);
    const before = this.lines[line].slice(0, column);
    const indent = before.slice(0, before.length - before.trimStart().length);
    // Unlike `setRangeText`, this can be undone.
    document.execCommand("insertText", false, `\n${indent}${before.endsWith("{") ? "  " : ""}`);
  }

  /** @param {string} text */
  load(text) {
    if (text !== this.input.value) Object.assign(this.input, { value: text, selectionStart: 0, selectionEnd: 0 });
    this.read();
  }

  read() {
    this.lines = this.input.value.split("\n");
    this.root.style.setProperty("--lines", String(this.lines.length));
    this.root.style.setProperty("--digits", String(Math.max(String(this.lines.length).length, 2)));
    this.draw();
  }

  /** @param {Squiggle[]} squiggles @param {Message[]} messages */
  annotate(squiggles, messages) {
    [this.squiggles, this.allMessages] = [squiggles, messages];
    this.measure();
  }

  /** Messages wrap, so only the browser knows their heights. Those nearest the reader are shown. */
  measure() {
    const { input } = this;
    const caret = this.locate(input.selectionEnd).line;
    const [top, bottom] = [0, input.clientHeight].map((y) => this.lineAt(input.scrollTop + y));
    const here = top <= caret && caret <= bottom ? caret : (top + bottom) / 2;
    const [scrolled, above] = [input.scrollTop, this.gapsAbove(top)];
    this.sheet.replaceChildren(...this.allMessages.map((message) => message.element));
    for (const message of this.allMessages) message.height = message.element.offsetHeight;
    const nearest = [...this.allMessages].sort((a, b) => Math.abs(a.line - here) - Math.abs(b.line - here));
    let room = ROOM_FOR_MESSAGES;
    const fitting = nearest.filter(({ height }) => (room -= height) >= 0);
    this.messages = this.allMessages.filter((message) => fitting.includes(message));
    this.root.style.setProperty("--gaps", `${this.gapsAbove(Infinity)}px`);
    this.agreeAt(caret);
    if (this.gapsAbove(top) !== above) input.scrollTop = scrolled + this.gapsAbove(top) - above;
    this.draw();
  }

  /** @param {number} line */
  gapsAbove(line) {
    return this.messages.reduce((sum, each) => sum + (each.line < line ? each.height : 0), 0);
  }

  /** A gap counts as the line above it. @param {number} y */
  lineAt(y) {
    let rest = y;
    for (const { line, height } of this.messages) {
      const bottom = (line + 1) * ROW_HEIGHT;
      if (rest >= bottom) rest = Math.max(rest - height, bottom - 1);
    }
    return Math.max(Math.floor(rest / ROW_HEIGHT), 0);
  }

  /** @param {number} line */
  agreeAt(line) {
    this.input.style.setProperty("--above", `${this.gapsAbove(line)}px`);
  }

  /** @param {number} offset */
  locate(offset) {
    let [line, column] = [0, offset];
    while (line < this.lines.length - 1 && column > this.lines[line].length) column -= this.lines[line++].length + 1;
    return { line, column };
  }

  /** @param {number} line */
  select(line, column = 0, length = 0) {
    const start = this.lines.slice(0, line).reduce((sum, text) => sum + text.length + 1, column);
    const { input } = this;
    input.focus({ preventScroll: true });
    input.setSelectionRange(start, start + length);
    const top = line * ROW_HEIGHT + this.gapsAbove(line) - input.scrollTop;
    if (top < 0 || top > input.clientHeight - 3 * ROW_HEIGHT) input.scrollTop += top - input.clientHeight / 2;
    this.measure();
  }

  /** @param {number} number @param {string} head The part of the line that gets colours. */
  drawLine(number, head) {
    const line = this.lines[number];
    const spans = this.colours.get(head) ?? [["", head]];
    const row = drawRow([[...spans, ["", line.slice(head.length)]], `${number + 1}`, "", 0]);
    row.dataset.index = String(number);
    row.ariaHidden = "true";
    for (const [at, before, marked, after, style] of this.squiggles) {
      // A line that has been edited since its verdict has no squiggle.
      if (at !== number || before + marked + after !== line) continue;
      row.lastElementChild?.append(overlay(before, style, marked || "\u00a0"));
      if (style === "under-error") row.dataset.kind = "error";
    }
    return row;
  }

  /** @param {number} first @param {number} count */
  drawSelection(first, count) {
    const { selectionStart, selectionEnd, selectionDirection } = this.input;
    const [start, end] = [this.locate(selectionStart), this.locate(selectionEnd)];
    for (let line = Math.max(start.line, first); line <= Math.min(end.line, first + count); line++) {
      const text = `${this.lines[line]} `;
      const [from, to] = [line > start.line ? 0 : start.column, line < end.line ? text.length : end.column];
      this.rowAt(line)?.lastElementChild?.append(overlay(text.slice(0, from), "selection", text.slice(from, to)));
    }
    const { line, column } = selectionDirection === "backward" ? start : end;
    this.rowAt(line)?.lastElementChild?.append(overlay(this.lines[line].slice(0, column), "caret"));
  }

  draw() {
    const { scrollTop, scrollLeft, clientHeight } = this.input;
    const first = this.lineAt(scrollTop - ROW_HEIGHT);
    const lines = this.lines.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 3);
    const heads = lines.map((line) => COLOURED_PART.exec(line)?.[0] ?? "");
    const rows = heads.flatMap((head, offset) => [
      this.drawLine(first + offset, head),
      ...this.messages.filter(({ line }) => line === first + offset).map((message) => message.element),
    ]);
    this.hover.clear();
    this.sheet.replaceChildren(...rows);
    this.drawSelection(first, rows.length);
    this.sheet.style.top = `${INSET + first * ROW_HEIGHT + this.gapsAbove(first) - scrollTop}px`;
    this.sheet.style.setProperty("--scrolled", `${-scrollLeft}px`);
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
