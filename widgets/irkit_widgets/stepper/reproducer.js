import { button, element } from "../base/view.js";

/** After a failure, the test that fails the same way. @param {import("../base/view.js").Frame} frame */
export function makeReproducer(frame) {
  let edition = 0;
  const read = () => frame.ask("_reproducer");
  const copy = button("Copy", "Copy the reproducer", () => frame.copier.put(`reproducer ${edition}`, read));
  const save = button("Download", "Download the reproducer", async () => {
    const text = await read();
    if (!text) return;
    const link = element("a", "");
    link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
    link.download = "reproducer.mlir";
    link.click();
    URL.revokeObjectURL(link.href);
  });
  const about = element("span", "muted spacer", "the failing pass and the IR that it got, as a test");
  const root = element("div", "bar reproducer", element("span", "", "Reproducer:"), about, copy, save);
  /** @param {import("./view.js").Overview} overview */
  function show(overview) {
    root.hidden = !overview.hasReproducer;
    edition = overview.edition;
  }
  return { root, show };
}
