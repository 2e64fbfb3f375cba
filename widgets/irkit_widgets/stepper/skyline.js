import { element } from "../base/view.js";
import { opCount, spellTime, withCommas } from "./figures.js";

const REACH = 2;
/** Of a picture that is 100 high, the part at the bottom for times. */
const TIME_LANE = 24;

/** @param {string} tag @param {Record<string, string>} attributes */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** A path over steps of these heights. @param {number[]} heights @param {number} floor */
function stairs(heights, floor) {
  const turns = heights.map((y, x) => (y === (heights[x - 1] ?? 0) ? "" : `H${x}V${(floor - y).toFixed(2)}`));
  return `M0 ${floor}${turns.join("")}H${heights.length}V${floor}`;
}

/** The chart of a long trace, as one picture: a pass may be much narrower than a pixel. */
export class Skyline {
  /** @param {(index: number) => void} open @param {(index: number | undefined) => void} point */
  constructor(open, point) {
    this.picture = shape("svg", { preserveAspectRatio: "none" });
    this.here = element("span", "needle");
    this.pointer = element("span", "needle pointer");
    this.root = element("div", "skyline", this.picture, this.here, this.pointer);
    this.root.role = "img";
    /** @type {import("./view.js").Pass[]} */
    this.passes = [];
    this.floor = 100;
    this.root.onclick = (event) => open(this.passAt(event));
    this.root.onmousemove = (event) => {
      const index = this.passAt(event);
      this.place(this.pointer, index);
      point(index);
    };
    this.root.onmouseleave = () => point(undefined);
  }

  /** Of the passes near the pointer, the one that stands out most in its lane. @param {MouseEvent} event */
  passAt({ clientX, clientY }) {
    const [box, { passes }] = [this.root.getBoundingClientRect(), this];
    const at = (/** @type {number} */ x) =>
      Math.min(Math.max(Math.floor(((x - box.left) / box.width) * passes.length), 0), passes.length - 1);
    const isTime = this.floor < 100 && (100 * (clientY - box.top)) / box.height > this.floor;
    const weight = (/** @type {number} */ index) => {
      const { seconds, growth, isIdle } = passes[index];
      return isTime ? (seconds ?? 0) : Math.abs(growth ?? 0) + (isIdle === false ? 0.5 : 0);
    };
    let best = at(clientX);
    if (box.width / passes.length > 2 * REACH) return best;
    for (let index = at(clientX - REACH); index <= at(clientX + REACH); index++) {
      if (weight(index) > weight(best)) best = index;
    }
    return best;
  }

  /** @param {HTMLElement} needle @param {number} index */
  place(needle, index) {
    needle.style.left = `${(100 * (index + 0.5)) / this.passes.length}%`;
  }

  /** @param {import("./view.js").Overview} overview @param {Map<string, string>} colours From the bottom up. */
  show({ passes }, colours) {
    this.passes = passes;
    const longest = passes.reduce((most, pass) => Math.max(most, pass.seconds ?? 0), 0);
    const tallest = passes.reduce((most, pass) => Math.max(most, opCount(pass.dialects)), 1);
    const floor = (this.floor = longest ? 100 - TIME_LANE : 100);
    // A lowering may make a hundred times the ops, which would flatten all that came before it.
    const scales = passes.map((pass) => floor / Math.sqrt(tallest * (opCount(pass.dialects) || 1)));
    let heights = passes.map(() => 0);
    const layers = [...colours].map(([dialect, colour]) => {
      heights = heights.map((below, x) => below + scales[x] * (passes[x].dialects?.[dialect] ?? 0));
      return shape("path", { d: stairs(heights, floor), style: `fill: ${colour}` });
    });
    const unknown = passes.map((pass) => (pass.dialects ? 0 : floor));
    const times = passes.map(({ seconds }, x) =>
      seconds ? `M${x + 0.5} 100v${((-(TIME_LANE - 3) * seconds) / longest).toFixed(2)}` : "",
    );
    this.picture.setAttribute("viewBox", `0 0 ${passes.length} 100`);
    this.picture.replaceChildren(
      shape("path", { d: stairs(unknown, floor), class: "ir-uncounted" }),
      ...layers.reverse(),
      shape("path", { d: stairs(heights, floor), class: "ir-ridge" }),
      shape("path", { d: times.join(""), class: "ir-times" }),
    );
    const ops = `Ops by dialect after each pass, up to ${withCommas(tallest)} on a square-root scale`;
    this.root.title = this.root.ariaLabel = ops + (longest ? `. Below: its time, up to ${spellTime(longest)}` : "");
    this.root.dataset.lane = longest ? "time" : "";
  }

  /** @param {number} index */
  select(index) {
    this.place(this.here, index);
  }
}
