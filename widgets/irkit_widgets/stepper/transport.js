import { button, element } from "../base/view.js";
import { withCommas } from "./figures.js";

/** Back, Next and the slider. @param {import("./cursor.js").Cursor} cursor */
export function makeTransport(cursor) {
  const previous = button("‹ Back", "Previous step (←)", () => cursor.step(-1));
  const next = button("Next ›", "Next step (→)", () => cursor.step(1));
  next.classList.add("ir-next");
  const counter = element("span", "counter");
  const slider = element("input", "slider");
  slider.type = "range";

  /** @param {boolean} hasRewrites */
  function draw(hasRewrites) {
    const total = hasRewrites ? cursor.passes[cursor.pass].rewrites : cursor.passes.length - 1;
    const place = hasRewrites ? cursor.position : cursor.pass;
    const [here, all] = [place, total].map((n) => withCommas(hasRewrites ? n : n + 1));
    const noun = hasRewrites ? "rewrite" : "pass";
    counter.textContent = place || !hasRewrites ? `${noun} ${here} of ${all}` : "whole pass";
    counter.style.minWidth = `${10 + 2 * all.length}ch`;
    slider.ariaLabel = noun;
    slider.max = String(total);
    slider.value = String(place);
    slider.style.setProperty("--done", `${(100 * place) / (total || 1)}%`);
    slider.oninput = () =>
      hasRewrites ? cursor.go(cursor.pass, slider.valueAsNumber) : cursor.go(slider.valueAsNumber);
    previous.ariaDisabled = String(!cursor.neighbour(-1));
    next.ariaDisabled = String(!cursor.neighbour(1));
  }
  return { root: element("div", "transport", previous, next, slider, counter), draw };
}
