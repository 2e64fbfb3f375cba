import { editedBar } from "../base/edited.js";
import { Pane, linkedLine } from "../base/pane.js";
import { makeSearch } from "../base/search.js";
import { Frame, bindKeys, button, copyButton, element, styled } from "../base/view.js";
import { Hover, placeOf } from "./hover.js";

/**
 * @typedef {object} Source The file that the chosen op came from.
 * @property {string} caption
 * @property {import("../base/pane.js").Offer} [rows]
 * @property {number[]} [kin] The rows of the listing that came from the same line.
 * @property {boolean} [isStale]
 */

/** @param {Frame} frame */
function sourcePane(frame) {
  const pane = new Pane(frame, "Source");
  const caption = element("div", "origin-name");
  const root = element("div", "origin", caption, pane.root);
  pane.root.onclick = (event) => {
    const place = placeOf(event);
    if (place && getSelection()?.isCollapsed) frame.ask("_click_source", place.row);
  };
  bindKeys(pane.root, {
    ArrowUp: () => frame.ask("_move_in_source", -1),
    ArrowDown: () => frame.ask("_move_in_source", 1),
    Enter: () => frame.ask("_move_in_source", 0),
  });
  /** @param {Source} source */
  function show(source) {
    pane.root.hidden = !source.rows;
    root.classList.toggle("ir-stale", Boolean(source.isStale));
    caption.textContent = caption.title = source.caption;
    if (source.rows) pane.show(source.rows, true);
  }
  return { root, show };
}

/** Draw the listing, for a view to add to. @param {import("../base/view.js").Context} context */
export function mount(context) {
  const frame = new Frame(context, "listing");
  const pane = new Pane(frame, "MLIR listing");
  const hover = new Hover(pane);
  const title = element("span", "code heading");
  const search = makeSearch(frame, "Search", pane.root, () => [pane.topRow()]);
  const source = sourcePane(frame);
  const cursor = () => context.model.get("_shown").cursor ?? pane.topRow();

  /** @param {string} trait @param {string} text @param {string} hint */
  function toggle(trait, text, hint) {
    // The button runs ahead of the kernel, so that a second click undoes the first.
    const made = button(text, hint, () => {
      made.ariaPressed = String(made.ariaPressed !== "true");
      frame.ask("_set", trait, () => made.ariaPressed === "true", () => pane.topRow());
    });
    frame.watch(trait, (isOn) => (made.ariaPressed = String(isOn)));
    return made;
  }
  const generic = toggle("generic", "Generic", "Generic form (g)");
  const locations = toggle("locations", "Locations", "Locations (l)");
  const folds = button("", "Fold or unfold all (f)", () => frame.ask("_fold_all"));
  const errors = button("Next error", "Next error (e)", () => frame.ask("_next_error"));
  const tools = element(
    "span",
    "tools",
    search.matches,
    search.input,
    errors,
    folds,
    generic,
    locations,
    copyButton(frame),
  );
  const panes = element("div", "panes", pane.root);
  const edited = editedBar(frame, "names cannot be explained or followed");
  frame.root.append(element("div", "bar", title, tools), edited, panes, hover.root);

  pane.root.onclick = (event) => {
    const place = placeOf(event);
    if (!place || !getSelection()?.isCollapsed) return;
    const target = /** @type {HTMLElement} */ (event.target);
    if (linkedLine(event)) {
      frame.ask("_follow", place.row, linkedLine(event));
    } else if (
      target.matches(".ir-hidden, :is([data-kind~=open], [data-kind~=closed]) > .ir-gutter")
    ) {
      frame.ask("_fold", place.row);
    } else {
      frame.ask("_click", place.row, place.column);
    }
  };

  const move = (/** @type {number} */ rows) => () => {
    hover.clear();
    frame.ask("_move", rows, pane.topRow());
  };
  const stepName = (/** @type {number} */ step) => () =>
    hover.present(frame.ask("_step_name", hover.shown?.at[1] ?? -1, step));
  bindKeys(pane.root, {
    ArrowUp: move(-1),
    ArrowDown: move(1),
    PageUp: move(-20),
    PageDown: move(20),
    Home: () => frame.ask("_click", 0, null),
    End: () => frame.ask("_click", pane.offer?.count, null),
    ArrowLeft: stepName(-1),
    ArrowRight: stepName(1),
    Enter: () => {
      if (hover.shown) frame.ask("_click", hover.shown.at[0], hover.shown.at[1]);
      hover.clear();
    },
    Backspace: () => frame.ask("_back"),
    Escape: () => {
      const isOpen = Boolean(hover.shown) && !pane.sheet.querySelector(".ir-lit:hover");
      hover.clear();
      return isOpen;
    },
    " ": () => frame.ask("_fold", cursor()),
    "/": () => search.input.select(),
    n: () => frame.ask("_next_match", 1),
    N: () => frame.ask("_next_match", -1),
    e: () => errors.click(),
    f: () => folds.click(),
    g: () => generic.click(),
    l: () => locations.click(),
  });

  if (frame.model.get("_shown").isLarge) frame.whileIdle("_work_ahead", "_shown");
  frame.watch("_shown", (shown) => {
    if (!shown.rows) return;
    const top = pane.root.scrollTop;
    if (shown.rows.version !== pane.offer?.version) hover.clear();
    title.replaceChildren(...styled(shown.title));
    search.matches.textContent = shown.matches;
    generic.hidden = locations.hidden = !shown.hasOps;
    errors.hidden = shown.errors < 2;
    folds.hidden = !shown.folds;
    folds.textContent = shown.folds === "closed" ? "Unfold" : "Fold";
    pane.marks = { cursor: [shown.cursor], kin: shown.source?.kin ?? [] };
    if (shown.source) source.show(shown.source);
    if (shown.source && !source.root.parentNode) panes.append(source.root);
    pane.show(shown.rows, true);
    const wanted = ".ir-found, .ir-under-error, .ir-under-note";
    pane.revealToken(pane.rowAt(shown.cursor)?.querySelector(wanted));
    frame.bringIntoWindow(pane.rowAt(shown.cursor)?.firstElementChild);
    if (pane.root.scrollTop !== top) hover.clear();
  });
  return { frame, pane };
}

/** @param {import("../base/view.js").Context} context */
function render(context) {
  return mount(context).frame.close;
}

export default { render };
