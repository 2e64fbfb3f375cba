import { MAX_CHARACTERS } from "../language/rules.js";
import { normal } from "./drafts.js";

/**
 * Brings what is typed in one field to the kernel. ipywidgets' own way holds a change back until the
 * kernel has taken the one before, so a cell that is run meanwhile would see older text.
 */
export class Sender {
  /**
   * @param {import("../base/view.js").Frame} frame @param {import("./drafts.js").Field} field @param {() => boolean} hasKernel
   * @param {() => void} onOverruled An observer in Python has put another value in place of the typed one.
   */
  constructor(frame, field, hasKernel, onOverruled) {
    this.frame = frame;
    this.field = field;
    this.hasKernel = hasKernel;
    this.onOverruled = onOverruled;
    /** What the kernel has, once it has taken all that is under way. */
    this.sent = normal(frame.model.get(field));
    this.wanted = this.sent;
    this.underWay = 0;
  }

  /** It waits its turn, so that typing cannot pile up work for a busy kernel. @param {string} value */
  send(value) {
    if (value.length <= MAX_CHARACTERS) this.wanted = value;
    if (!this.underWay) this.hurry();
  }

  async hurry() {
    if (this.wanted === this.sent || !this.hasKernel()) return;
    this.underWay++;
    const stands = await this.frame.ask("_take", this.field, (this.sent = this.wanted));
    if (--this.underWay) return;
    if (this.wanted !== this.sent) this.hurry();
    else if (stands === false) this.onOverruled();
  }

  /** False for the kernel's echo, and for a value that one under way will replace. @param {string} value */
  accepts(value) {
    if (this.underWay || value === this.sent) return false;
    this.sent = this.wanted = value;
    return true;
  }
}
