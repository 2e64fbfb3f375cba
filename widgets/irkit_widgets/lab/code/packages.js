import { shared } from "../shared.js";

/** JupyterLab's own CodeMirror, as one namespace. @type {any} */
export const cm = Object.assign(
  {},
  ...(await Promise.all(["state", "view", "language", "commands"].map((name) => shared(`@codemirror/${name}`)))),
  await shared("@lezer/highlight"),
);
