import { element, styled } from "./view.js";

/** A popover is drawn above the notebook, so a short view does not clip it. */
export function newCard() {
  const card = element("div", "card");
  card.role = "tooltip";
  card.ariaLive = "polite";
  card.popover = "manual";
  return card;
}

/** @param {HTMLElement} card @param {import("./pane.js").Row[]} rows */
export function showCard(card, rows) {
  card.replaceChildren(...rows.map(([spans, , kind]) => element("div", kind || "code", ...styled(spans))));
  card.showPopover();
}
