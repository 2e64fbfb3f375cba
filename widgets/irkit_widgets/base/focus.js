/** @param {Element} part */
function isUsable(part) {
  return part.checkVisibility() && !part.matches(":disabled");
}

/**
 * When the control that has the focus hides, is disabled or is redrawn, the view takes the focus.
 * The browser would give it to the page, where the next key does nothing, or deletes a cell.
 * @param {import("./view.js").Frame} frame
 */
export function keepFocus(frame) {
  const { root } = frame;
  /** @type {{control: HTMLElement, view: Element} | undefined} */
  let held;
  /** @param {MutationRecord[]} changes */
  function check(changes) {
    if (!held) return;
    const { control, view } = held;
    const active = document.activeElement;
    if (active === control && isUsable(control)) return;
    const wasMoved = changes.some(({ removedNodes }) => [...removedNodes].some((node) => node.contains(control)));
    const isDropped = active === control || (active === document.body && (wasMoved || !isUsable(control)));
    held = undefined;
    // A view inside this one looks after itself while it is on show.
    if (!isDropped || (view !== root && isUsable(view))) return;
    (isUsable(control) ? control : frame.home()).focus({ preventScroll: true });
  }
  const observer = new MutationObserver(check);
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ["hidden", "disabled"] });
  frame.cleanups.push(() => observer.disconnect());
  root.addEventListener("focusin", ({ target }) => {
    const control = /** @type {HTMLElement} */ (target);
    held = { control, view: control.closest(".irkit") ?? root };
  });
  root.addEventListener("focusout", () => queueMicrotask(() => check(observer.takeRecords())));
}
