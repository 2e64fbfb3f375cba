// JupyterLab runs this as a classic script, and expects what a bundler's module federation makes.
/** @type {any} */ (window)._JUPYTERLAB ??= {};
/** @type {any} */ (window)._JUPYTERLAB.irkit_widgets = {
  scope: {},
  /**
   * It must not wait for an import. The page's `load` event would then fire before JupyterLab
   * listens for it, and JupyterLab would never start.
   * @param {object} scope The packages that JupyterLab shares.
   */
  init(scope) {
    this.scope = scope;
  },
  async get() {
    (await import("./shared.js")).useScope(this.scope);
    const { plugins } = await import("./plugins.js");
    return () => [...plugins];
  },
};
