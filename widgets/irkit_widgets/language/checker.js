import { MAX_CHARACTERS } from "./rules.js";

/**
 * @typedef {import("../base/pane.js").Row} Row
 * @typedef {{method: string, text: string, arguments: unknown[]}} Question
 * @typedef {{result?: any, error?: string}} Answer
 * @typedef {(question: Question) => Promise<Answer>} Ask How to reach an `Assistant`.
 * @typedef {[from: number, to: number, style: string, card: Row[]]} Squiggle
 * @typedef {object} Verdict
 * @property {import("../base/view.js").Span[]} title
 * @property {Squiggle[]} squiggles
 * @property {[line: number, row: Row][]} messages
 */

export const PAUSE_MS = 150;
const PATIENCE_MS = 500;

/** @param {Ask} ask @param {string} method @param {string} text @param {unknown[]} values @returns {Promise<Answer>} */
export async function consult(ask, method, text, ...values) {
  if (text.length > MAX_CHARACTERS) return { error: `over ${MAX_CHARACTERS.toLocaleString("en")} characters` };
  return ask({ method, text, arguments: values }).catch((error) => ({ error: error.message }));
}

/** The next error or warning after an offset, or else the first. @param {Squiggle[]} squiggles @param {number} offset */
export function nextProblem(squiggles, offset) {
  const problems = squiggles.filter(([, , style]) => style !== "under-note");
  return problems.find(([from]) => from > offset) ?? problems[0];
}

/** Has a text checked when the typing pauses. It passes on only verdicts on the text as it is now. */
export class Checker {
  /**
   * @param {Ask} ask
   * @param {() => string} text
   * @param {(verdict: Verdict) => void} onVerdict
   * @param {(title: Verdict["title"]) => void} onDelay The last verdict is out of date, and the next is slow.
   */
  constructor(ask, text, onVerdict, onDelay) {
    this.ask = ask;
    this.text = text;
    this.onVerdict = onVerdict;
    this.onDelay = onDelay;
    this.edits = this.pause = this.patience = 0;
    this.isAsking = this.isDue = false;
  }

  changed(delay = PAUSE_MS) {
    this.stop();
    this.pause = setTimeout(() => this.check(), delay);
    this.patience = setTimeout(() => this.onDelay([["muted", "checking…"]]), PATIENCE_MS);
  }

  /** One question is under way at a time, so that a large text cannot pile them up. */
  async check() {
    this.isDue = this.isAsking;
    if (this.isAsking) return;
    const { edits } = this;
    this.isAsking = true;
    const { result, error } = await consult(this.ask, "check", this.text());
    this.isAsking = false;
    if (this.isDue) this.check();
    if (edits !== this.edits) return;
    clearTimeout(this.patience);
    this.onVerdict(result ?? { title: [["warning", `Not checked: ${error}`]], squiggles: [], messages: [] });
  }

  stop() {
    this.edits++;
    this.isDue = false;
    clearTimeout(this.pause);
    clearTimeout(this.patience);
  }
}
