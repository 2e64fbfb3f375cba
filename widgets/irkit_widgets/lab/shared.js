/** @type {Record<string, Record<string, {from?: string, get: () => Promise<() => any>}>>} */
let packages = {};

/** @param {any} scope */
export function useScope(scope) {
  packages = scope;
}

/**
 * JupyterLab's own instance of a package, such as `@jupyterlab/notebook` or `@codemirror/view`.
 * @param {string} name @returns {Promise<any>}
 */
export async function shared(name) {
  const versions = Object.values(packages[name] ?? {});
  // Another extension may offer a copy of its own.
  const chosen = versions.find(({ from }) => from?.startsWith("@jupyterlab/")) ?? versions[0];
  if (!chosen) throw new Error(`irkit: this JupyterLab does not share ${name}`);
  return (await chosen.get())();
}
