import { newCard, showCard } from "../base/card.js";

/**
 * A card about the function under the pointer.
 * @param {import("../base/view.js").Frame} frame
 */
export function describeCalls(frame) {
  const card = newCard();
  const ask = frame.newest("_describe_call");
  /** @type {Element | null} */
  let pointed = null;
  const clear = () => {
    pointed = null;
    if (card.matches(":popover-open")) card.hidePopover();
  };
  frame.root.addEventListener("mouseover", async ({ target, buttons }) => {
    clear();
    const call = target instanceof Element && !buttons ? target.closest("[data-call]") : null;
    if (!(pointed = call)) return;
    const rows = await ask(Number(call?.getAttribute("data-call")));
    if (!rows || call !== pointed || !call?.isConnected) return;
    card.style.left = card.style.top = "0";
    showCard(card, rows);
    const [anchor, { width, height }] = [call.getBoundingClientRect(), card.getBoundingClientRect()];
    const right = frame.root.getBoundingClientRect().right;
    const fitsBelow = anchor.bottom + height + 8 < innerHeight;
    card.style.left = `${Math.max(Math.min(anchor.left, right - width - 8), 4)}px`;
    card.style.top = `${fitsBelow ? anchor.bottom + 4 : Math.max(anchor.top - height - 4, 0)}px`;
  });
  for (const event of ["mouseleave", "wheel", "keydown", "mousedown"]) {
    frame.root.addEventListener(event, clear, { passive: true, capture: event !== "mouseleave" });
  }
  return card;
}
