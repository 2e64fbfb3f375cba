/**
 * Load ES modules that came as text, and give the last. Each comes after those that it imports,
 * as its text cut at each import's path, with the imported module's index in the cut.
 * @param {(string | number)[][]} modules
 */
export async function link(modules) {
  /** @type {Map<string, string>} A page compiles a module once, however many views bring it. */
  const known = (/** @type {any} */ (globalThis).irkitModules ??= new Map());
  /** @type {string[]} */
  const urls = [];
  for (const parts of modules) {
    const text = parts.map((part) => (typeof part === "number" ? urls[part] : part)).join("");
    const url = known.get(text) ?? URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    known.set(text, url);
    urls.push(url);
  }
  // All at once, or the browser would fetch one level of imports after another.
  return (await Promise.all(urls.map((url) => import(url)))).pop();
}

/**
 * anywidget gives a script 2 seconds to load, or never passes it a message. So only drawing waits.
 * @param {Promise<any>} linked
 */
export function asWidget(linked) {
  return { render: async (/** @type {unknown} */ context) => (await linked).default.render(context) };
}
