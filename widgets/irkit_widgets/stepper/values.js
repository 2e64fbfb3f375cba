import { button, element } from "../base/view.js";
import { makeInspector } from "../watch/inspector.js";

/**
 * @typedef {object} Values What `StepValues.describe` says.
 * @property {string} call
 * @property {string[]} notes Why a side has no values, or not all of them.
 * @property {import("../watch/inspector.js").Inspected} inspected
 * @property {number | null} line
 * @property {string} oddity
 */

/**
 * Puts a run's values in the margin of the diff, with the trips and the arrays of a clicked line.
 * @param {import("../base/view.js").Frame} frame @param {HTMLElement} detail
 */
export function makeValues(frame, detail) {
  const isOn = () => toggle.ariaPressed === "true";
  const toggle = button("Values", "Run the program, and show its values (v)", () =>
    frame.ask("_set", "values", !isOn()),
  );
  const inspector = makeInspector(frame, frame.root);
  const [call, notes] = [element("span", "code call"), element("div", "error stops")];
  inspector.bar.append(call);
  const top = element("div", "", inspector.bar, notes);
  detail.querySelector(".ir-sides")?.before(top);
  detail.querySelector(".ir-sides")?.after(inspector.map);

  frame.watch("_values", (/** @type {Values} */ described) => {
    const values = described.call ? described : undefined;
    toggle.ariaPressed = String(Boolean(values));
    top.hidden = !values;
    detail.classList.toggle("ir-with-asides", Boolean(values));
    call.textContent = values?.call ?? "";
    notes.replaceChildren(...(values?.notes ?? []).map((note) => element("div", "", note)));
    inspector.show(values?.inspected ?? { rounds: [], arrays: [] }, String(values?.line), values?.oddity ?? "");
  });
  return { toggle, keys: { ...inspector.keys, v: () => toggle.click() } };
}
