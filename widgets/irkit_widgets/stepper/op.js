import { drawSheet } from "../base/pane.js";
import { button, element, styled } from "../base/view.js";

/**
 * @typedef {object} Relative
 * @property {string} after
 * @property {import("../base/view.js").Span[]} spans
 * @property {{text: string, place: [number, number | null]}[]} links
 */

/** The panel under the diff, about the op that was clicked. It stays open across its own jumps. */
export class OpPanel {
  /** @param {import("../base/view.js").Frame} frame */
  constructor(frame) {
    this.frame = frame;
    this.isJumping = false;
    this.lookUp = frame.newest("_lineage");
    /** @type {import("../base/pane.js").Pane | undefined} Where the op was picked. */
    this.pane = undefined;
    /** @type {Promise<unknown> | undefined} */
    this.opening = undefined;
    this.body = element("div", "pane");
    this.lineage = button("Lineage", "Where this op came from and what it became", () => {});
    this.whyNot = button("Why not?", "What this pass makes of this op, and why (w)", () => {});
    const close = button("×", "Close (Esc)", () => this.close());
    const tabs = element("div", "bar", this.lineage, this.whyNot, element("span", "spacer"), close);
    this.root = element("div", "lineage", tabs, this.body);
    this.root.hidden = true;
  }

  close() {
    if (this.root.contains(document.activeElement)) this.frame.root.focus({ preventScroll: true });
    this.root.hidden = true;
    this.unpick();
  }

  unpick() {
    if (!this.pane) return;
    this.pane.marks = { picked: [], concerned: [] };
    this.pane.update();
  }

  /** Pick the row below or above. @param {import("../base/pane.js").Pane} pane @param {1 | -1} direction */
  move(pane, direction) {
    if (this.pane?.marks.picked?.length) pane = this.pane; // which may be the left side
    const picked = pane.marks.picked?.[0];
    const row = picked === undefined ? pane.topRow() : picked + direction;
    if (row >= 0 && row < (pane.offer?.count ?? 0)) this.open(pane, row);
  }

  /** Open the fold that is picked. */
  unfold() {
    const [offer, row] = [this.pane?.offer, this.pane?.marks.picked?.[0]];
    if (offer && row !== undefined) this.frame.ask("_unfold", offer.name, offer.version, row, true);
  }

  async askWhyNot() {
    await this.opening;
    if (!this.root.hidden && !this.whyNot.hidden) this.whyNot.click();
  }

  /** Another step, or other rows, are on show. */
  leave(staysOpen = false) {
    if (!this.isJumping && !staysOpen) this.close();
    this.unpick();
    this.whyNot.hidden = true;
    this.isJumping = false;
  }

  /** @param {HTMLElement} tab @param {HTMLElement} content */
  turnTo(tab, content) {
    for (const each of [this.lineage, this.whyNot]) each.ariaPressed = String(each === tab);
    this.body.replaceChildren(content);
    this.root.hidden = false;
  }

  /** @param {Relative} relative */
  drawRelative({ after, spans, links }) {
    const jumps = links.map(({ text, place }) => {
      const jump = element("button", "jump", text);
      jump.onclick = () => {
        this.isJumping = true;
        this.frame.ask("_go_to", ...place);
      };
      return jump;
    });
    const text = element("span", "op-text", ...styled(spans));
    text.title = text.textContent ?? "";
    const pass = Object.assign(element("span", "muted after", after), { title: after });
    return jumps.length ? [pass, text, element("span", "jumps", ...jumps)] : [pass, text];
  }

  /** @param {import("../base/pane.js").Pane} pane @param {number} row */
  open(pane, row) {
    this.opening = this.load(pane, row);
  }

  /** @param {import("../base/pane.js").Pane} pane @param {number} row */
  async load(pane, row) {
    const { offer } = pane;
    this.unpick();
    this.pane = pane;
    pane.marks = { picked: [row] };
    pane.reveal(row);
    pane.update();
    const found = offer && (await this.lookUp(offer.name, offer.version, row));
    if (offer !== pane.offer) return;
    if (found === null) this.root.hidden = true; // a fold, or a blank
    if (!found) return;
    /** @type {Relative[]} */
    const relatives = found.entries;
    const table = relatives.length
      ? element("div", "relatives", ...relatives.flatMap((entry) => this.drawRelative(entry)))
      : element("div", "muted empty", "This line has no lineage.");
    if (found.advice) table.append(element("div", "warning advice", found.advice));
    this.lineage.onclick = () => this.turnTo(this.lineage, table);
    this.whyNot.hidden = !found.hasPatterns;
    this.whyNot.onclick = async () => {
      const answer = await this.frame.ask("_why_not", found.owner, offer?.name);
      if (!answer || offer !== pane.offer || pane.marks.picked?.[0] !== row) return;
      this.turnTo(this.whyNot, drawSheet(answer.rows));
      pane.marks = { picked: [row], concerned: answer.concerned };
      pane.update();
    };
    this.turnTo(this.lineage, table);
    pane.reveal(row);
    pane.revealToken(pane.rowAt(row)?.querySelector(".ir-found"));
  }
}
