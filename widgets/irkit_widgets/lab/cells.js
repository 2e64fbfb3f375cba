// The cell whose metadata keeps what is typed into an `irkit.edit`.
import { inCell } from "../editor/drafts.js";

/**
 * The one that made the editor, since running that sends the drafts to the kernel. A copy of it has its own.
 * @param {any} notebooks @param {string | null} id @param {Element} node @param {any} kernel
 */
export function cellFor(notebooks, id, node, kernel) {
  const isAround = (/** @type {any} */ widget) => widget.node.contains(node);
  // An output may have a tab of its own.
  const hasKernel = (/** @type {any} */ panel) => kernel && panel.sessionContext.session?.kernel?.id === kernel.id;
  /** @type {any[]} */
  const cells = (notebooks?.find(isAround) ?? notebooks?.find(hasKernel))?.content.widgets ?? [];
  const [maker, around] = [cells.find((cell) => cell.model?.id === id)?.model, cells.find(isAround)?.model];
  return maker?.sharedModel.getSource() === around?.sharedModel.getSource() ? around : (maker ?? around);
}

/** A merged cell has the metadata of only one of its parts, and JupyterLab has no signal for that. @param {any} actions */
export function keepDraftsInMerges(actions) {
  const { mergeCells } = actions;
  actions.mergeCells = (/** @type {any} */ notebook, /** @type {unknown[]} */ ...options) => {
    const cells = () => [...(notebook.model?.cells ?? [])];
    const before = cells().map((cell) => ({ cell, drafts: inCell(cell)?.read() ?? [] }));
    mergeCells(notebook, ...options);
    const after = new Set(cells());
    const drafts = before.flatMap(({ cell, drafts }) => (after.has(cell) ? [] : drafts));
    for (const { cell } of before) after.delete(cell);
    if (drafts.length) for (const merged of after) inCell(merged)?.write(drafts);
  };
}
