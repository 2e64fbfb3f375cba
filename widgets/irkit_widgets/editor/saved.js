import { open } from "./view.js";

/**
 * Version 1 of what `Editor.saved` puts into a notebook.
 * @typedef {object} Saved
 * @property {import("./drafts.js").Origin} origin
 * @property {string} [text] As the cell showed it, if that is not what the code gave.
 * @property {string | null} [pipeline] Likewise.
 * @property {import("./drafts.js").Field[]} setByCode Those of the two that Python changed. The others were typed.
 * @property {import("../base/pane.js").Row[]} rows What that pipeline made of that text.
 */

/** It throws if what was saved is damaged. @param {Saved} saved @param {HTMLElement} el */
export function renderSaved({ origin, setByCode, rows, ...shown }, el) {
  const { text, pipeline } = { ...origin.given, ...shown };
  if (typeof text !== "string" || !origin.keys || ![setByCode, rows].every(Array.isArray)) throw new Error("this is no editor");
  const offer = { name: "output", version: 0, count: rows.length, focus: 0, pageSize: Math.max(rows.length, 1), pages: { 0: rows } };
  /** @type {Record<string, unknown>} */
  const traits = { text, pipeline, _origin: origin, _set_by_code: setByCode, _output: { title: [], rows: offer } };
  const ignore = () => {};
  const send = () => {
    throw new Error("there is no kernel");
  };
  return open({ model: { get: (name) => traits[name], on: ignore, off: ignore, send }, el }, false);
}
