import { button, element } from "../base/view.js";

/**
 * A number between two arrows.
 * @param {string} label
 * @param {HTMLElement} home What gets the focus back.
 * @param {(value: number) => void} choose
 */
function makeCounter(label, home, choose) {
  const input = element("input", "field");
  const [name, end] = [element("span", "muted"), element("span", "muted")];
  Object.assign(input, { type: "number", ariaLabel: label });
  /** @param {number} value */
  function go(value) {
    input.value = String(Math.max(Math.min(Math.round(value), Number(input.max)), Number(input.min)));
    choose(Number(input.value));
  }
  input.onchange = () => go(Number(input.value));
  input.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    home.focus({ preventScroll: true });
  };
  const back = button("‹", `Previous: ${label}`, () => go(Number(input.value) - 1));
  const on = button("›", `Next: ${label}`, () => go(Number(input.value) + 1));
  back.onmousedown = on.onmousedown = (event) => {
    event.preventDefault();
    home.focus({ preventScroll: true });
  };
  const root = element("span", "dial", name, element("span", "segments", back, input, on), end);
  /** @param {string} text @param {number} value @param {number} first @param {number} last */
  function show(text, value, first, last) {
    name.textContent = text;
    end.textContent = first ? `of ${last.toLocaleString("en")}` : "";
    Object.assign(input, { min: String(first), max: String(last), value: String(value) });
    input.style.width = `${String(last).length + 3}ch`;
  }
  return { root, show };
}

/**
 * Counters side by side. They stay in place from one `show` to the next, and so keep the focus.
 * @param {string} noun @param {HTMLElement} home
 * @param {(position: number, value: number) => void} choose
 */
export function makeCounters(noun, home, choose) {
  const root = element("span", "counters");
  /** @type {ReturnType<typeof makeCounter>[]} */
  const counters = [];
  /** @param {[text: string, value: number, first: number, last: number][]} entries */
  function show(entries) {
    while (counters.length > entries.length) counters.pop()?.root.remove();
    entries.forEach((entry, position) => {
      if (position === counters.length) {
        counters.push(makeCounter(`${noun} ${position + 1}`, home, (value) => choose(position, value)));
        root.append(counters[position].root);
      }
      counters[position].show(...entry);
    });
  }
  return { root, show };
}
