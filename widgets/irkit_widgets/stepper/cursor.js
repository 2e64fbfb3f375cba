/**
 * Where the user is, and every way to move, among the places that `navigation.py` lists. It runs
 * ahead of the kernel, which is told only the latest place.
 */
export class Cursor {
  /** @param {import("../base/view.js").Frame} frame @param {() => void} onMove */
  constructor(frame, onMove) {
    this.tell = frame.newest("_go");
    this.onMove = onMove;
    /** @type {import("./view.js").Pass[]} */
    this.passes = [];
    this.pass = this.position = 0;
    /** Where the user last went. A move that is unfinished turns to that. */
    this.goal = [0, 0];
  }

  /** @param {number} pass @param {number} [position] Left out, it is where the pass opens. */
  go(pass, position) {
    if (!this.passes[pass]) return;
    this.pass = pass;
    this.position = position ?? this.passes[pass].opening;
    this.goal = [pass, this.position];
    this.tell(() => this.goal[0], () => this.goal[1]);
    this.onMove();
  }

  /** @param {import("./view.js").Shown} shown */
  follow({ pass, position }) {
    if (this.tell.isAhead()) return;
    this.pass = pass;
    this.position = position;
    this.onMove();
  }

  /**
   * The next rewrite either way, in whichever pass it is.
   * @param {1 | -1} direction @returns {[number, number] | undefined}
   */
  neighbour(direction) {
    const position = this.position + direction;
    if (position >= 1 && position <= this.passes[this.pass].rewrites) return [this.pass, position];
    for (let pass = this.pass + direction; this.passes[pass]; pass += direction) {
      const { rewrites, isIdle } = this.passes[pass];
      if (!isIdle) return [pass, direction > 0 ? Math.min(1, rewrites) : rewrites];
    }
    return position === 0 ? [this.pass, 0] : undefined;
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const place = this.passes[this.pass] && this.neighbour(direction);
    if (place) this.go(...place);
  }

  keys = {
    ArrowLeft: () => this.step(-1),
    ArrowRight: () => this.step(1),
    ArrowUp: () => this.go(this.pass - 1),
    ArrowDown: () => this.go(this.pass + 1),
    Home: () => this.go(this.pass, 0),
    End: () => this.go(this.pass, this.passes[this.pass]?.rewrites),
  };
}
