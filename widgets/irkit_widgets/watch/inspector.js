import { button, element } from "../base/view.js";
import { makeCounters } from "./counter.js";
import { HeatMap } from "./heat_map.js";

/**
 * @typedef {object} Inspected What `Inspected.describe` says of a line.
 * @property {[label: string, number: number, total: number][]} rounds
 * @property {[name: string, summary: string][]} arrays
 */

/**
 * The counters of the loops around a line, and a heat map of one of its arrays.
 * @param {import("../base/view.js").Frame} frame @param {HTMLElement} home What has the keys.
 */
export function makeInspector(frame, home) {
  const [pick, read] = [frame.newest("_pick"), frame.newest("_read_map")];
  const rounds = makeCounters("Trip", home, (position, value) => pick(position, value - 1));
  const hint = element("span", "muted", "Click a line to pick its trip, or to see its elements");
  /** @param {number} step */
  function nextOddity(step) {
    home.focus({ preventScroll: true });
    frame.ask("_next_oddity", step);
  }
  const oddity = button("", "Go to the next NaN, infinity or poison (x)", () => nextOddity(1));
  const bar = element("div", "bar trips", rounds.root, hint, element("span", "spacer"), oddity);
  const tabs = element("span", "segments");
  let [chosen, line, wantsMap] = [0, "", false];
  const map = new HeatMap(home, async (leading, window) => {
    const slice = await read(chosen, leading, window);
    return wantsMap ? slice : undefined;
  });
  map.tools.prepend(tabs);

  /** @param {Inspected["arrays"]} arrays */
  function drawTabs(arrays) {
    const drawn = arrays.map(([name, summary], position) => {
      const tab = button(name, `${name}: ${summary}`, () => {
        chosen = position;
        home.focus({ preventScroll: true });
        drawTabs(arrays);
        map.load();
      });
      tab.ariaPressed = String(position === chosen);
      return tab;
    });
    tabs.replaceChildren(...drawn);
  }

  /**
   * @param {Inspected} inspected
   * @param {string} key Tells one line from another.
   * @param {string} odd Names the NaN, infinity or poison on show, or the first.
   */
  function show({ rounds: loops, arrays }, key, odd) {
    oddity.hidden = !odd;
    oddity.textContent = odd;
    if (!pick.isAhead()) rounds.show(loops.map(([label, number, total]) => [label, number + 1, 1, total]));
    hint.hidden = loops.length > 0;
    const stays = key === line && chosen < arrays.length;
    [line, chosen, wantsMap] = [key, stays ? chosen : 0, arrays.length > 0];
    drawTabs(arrays);
    if (wantsMap) map.load(stays ? map.slice?.leading : null);
    else map.show(undefined);
  }

  const keys = {
    "<": () => frame.ask("_pick", -1, -1, true),
    ">": () => frame.ask("_pick", -1, 1, true),
    "{": () => map.step(-1),
    "}": () => map.step(1),
    x: () => nextOddity(1),
    X: () => nextOddity(-1),
  };
  return { bar, map: map.root, keys, show };
}
