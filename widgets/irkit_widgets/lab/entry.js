// JupyterLab runs this as a classic script, and expects what a bundler's module federation makes.
/** @type {any} */ (window)._JUPYTERLAB ??= {};
/** @type {any} */ (window)._JUPYTERLAB.irkit_widgets = {
  /** @param {object} scope The packages that JupyterLab shares. */
  async init(scope) {
    (await import("./shared.js")).useScope(scope);
  },
  async get() {
    const { plugins } = await import("./plugins.js");
    return () => [...plugins];
  },
};
