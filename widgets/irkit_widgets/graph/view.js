import { editedBar } from "../base/edited.js";
import { makeSearch } from "../base/search.js";
import { Frame, bindKeys, button, element } from "../base/view.js";
import { Camera, OVERVIEW_SCALE, followPointer } from "./camera.js";
import { drawPicture } from "./picture.js";

/**
 * @typedef {object} Marks What changes without a new layout. Parts of the picture go by name.
 * @property {string | null} chosen
 * @property {string} spoken The text of the chosen part.
 * @property {string[]} found
 * @property {string} matches
 * @property {string} focus The text of what the slice starts from.
 * @property {string} direction
 * @typedef {{render(into: {el: HTMLElement, signal: AbortSignal}): Promise<void>}} Guest
 * @typedef {{getWidget(reference: string): Promise<Guest>}} Host
 */

const KINDS = { data: "Data flow", control: "Control flow", calls: "Calls" };
const LEGEND = { data: "data", carried: "carried", control: "control", call: "calls", mention: "refers to" };

/** The listing is a widget of its own, made when first asked for. @param {Frame} frame @param {Host} host */
function listingBeside(frame, host) {
  const el = element("div", "beside");
  const ending = new AbortController();
  frame.cleanups.push(() => ending.abort());
  frame.watch("listing", (isOn) => (el.hidden = !isOn));
  frame.watch("_beside", async (reference) => {
    if (reference) await (await host.getWidget(reference)).render({ el, signal: ending.signal });
  });
  return el;
}

/** @param {{name: string, svg: string} | undefined} file */
function download(file) {
  if (!file) return;
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([file.svg], { type: "image/svg+xml" }));
  link.download = file.name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** @param {HTMLElement} stage @param {Marks} marks */
function paintMarks(stage, { chosen, found }) {
  const matches = new Set(found);
  for (const part of stage.querySelectorAll("[data-name]")) {
    const name = part.getAttribute("data-name") ?? "";
    part.classList.toggle("chosen", name === chosen);
    part.classList.toggle("found", matches.has(name));
  }
  for (const edge of stage.querySelectorAll(".edge")) {
    edge.classList.toggle("held", edge.matches(`[data-nodes~="${chosen}"]`));
  }
}

/** @param {import("../base/view.js").Context & {host: Host}} context */
function render(context) {
  const frame = new Frame(context, "graph");
  const { model } = context;
  const stage = element("div", "stage");
  const viewport = element("div", "viewport", stage);
  const camera = new Camera(viewport, stage);
  viewport.role = "application";

  const kinds = Object.entries(KINDS).map(([kind, text], place) => {
    const made = button(text, `${text} (${place + 1})`, () => frame.ask("_set", "kind", kind));
    frame.watch("kind", (current) => (made.ariaPressed = String(current === kind)));
    return made;
  });
  /** @param {string} side @param {string} key */
  const slicer = (side, key) => {
    const hint = `Show only the ${side} slice of the selection (${key})`;
    return button("", hint, () => frame.ask("_slice", side));
  };
  const [backward, forward] = [slicer("backward", "["), slicer("forward", "]")];
  const listing = button("Listing", "Listing beside the graph (l)", () => frame.ask("_set", "listing", !model.get("listing")));
  const save = button("Save SVG", "Save as SVG (s)", () => frame.ask("_save").then(download));
  const zoomOut = button("−", "Zoom out (-, or Ctrl and the wheel)", () => camera.zoom(1 / 1.3));
  const zoomIn = button("+", "Zoom in (+, or Ctrl and the wheel)", () => camera.zoom(1.3));
  const fit = button("Fit", "Show the whole graph (0)", () => camera.fit());
  const { input: search, matches } = makeSearch(frame, "Search the graph", viewport);
  if (model.get("_marks").isLarge) frame.whileIdle("_work_ahead", "_marks");
  const summary = element("span", "muted summary");
  const [legend, focus, spoken] = [element("span", ""), element("span", "code"), element("span", "spoken")];
  const showAll = button("Show all", "Leave the slice (Esc)", () => frame.ask("_escape"));
  const slice = element("div", "bar slice", "Slice of", focus, showAll);
  spoken.role = "status";
  frame.root.append(
    element(
      "div",
      "bar",
      element("span", "segments", ...kinds),
      element("span", "cluster", backward, forward),
      element("span", "cluster push", matches, search, listing),
    ),
    editedBar(frame, "nothing can be selected, opened or sliced"),
    element("div", "halves", viewport, listingBeside(frame, context.host)),
    slice,
    element("div", "bar footer", summary, legend, element("span", "cluster", zoomOut, zoomIn, fit, save), spoken),
  );
  frame.watch("listing", (isOn) => (listing.ariaPressed = String(isOn)));

  /** @type {Element | null} The part that the reader's eyes are on. */
  let watched = null;
  followPointer(camera, (target) => {
    if (frame.waiting.size) return;
    watched = target.closest("[data-name]");
    frame.ask("_click", watched?.getAttribute("data-name") ?? null);
  });
  const press = (/** @type {HTMLElement} */ target) => () => target.click();
  bindKeys(viewport, {
    ...Object.fromEntries(kinds.map((kind, place) => [place + 1, press(kind)])),
    "+": press(zoomIn),
    "=": press(zoomIn),
    "-": press(zoomOut),
    0: press(fit),
    "[": press(backward),
    "]": press(forward),
    l: press(listing),
    s: press(save),
    "/": () => search.select(),
    n: () => frame.ask("_next_match", 1),
    N: () => frame.ask("_next_match", -1),
    j: () => frame.ask("_move", 1),
    k: () => frame.ask("_move", -1),
    Enter: () => frame.ask("_toggle"),
    Escape: () => !slice.hidden && showAll.click(),
    ArrowLeft: () => camera.pan(60, 0),
    ArrowRight: () => camera.pan(-60, 0),
    ArrowUp: () => camera.pan(0, 60),
    ArrowDown: () => camera.pan(0, -60),
  });

  const revealChosen = () => {
    const part = stage.querySelector(".chosen");
    if (!part || !viewport.clientWidth) return;
    camera.reveal(part);
  };
  let width = 0;
  frame.onResize(viewport, () => {
    if (width === viewport.clientWidth) return;
    width = viewport.clientWidth;
    if (width) camera.fit(OVERVIEW_SCALE);
    revealChosen();
  });

  /** @param {import("./picture.js").Picture} picture */
  function showPicture(picture) {
    const svg = drawPicture(picture);
    stage.replaceChildren(svg);
    summary.textContent = viewport.ariaLabel = picture.summary;
    const entries = Object.entries(LEGEND).filter(([kind]) => picture.edgeKinds?.includes(kind));
    legend.replaceChildren();
    for (const [kind, text] of entries) legend.appendChild(element("span", "legend", text)).dataset.edge = kind;
    ({ width: camera.width, height: camera.height } = svg.viewBox.baseVal);
  }

  /** @type {import("./picture.js").Picture | undefined} */
  let shown;
  let scope = "";
  // A picture and its marks arrive together, and the names in one mean nothing in the other.
  frame.watch("_marks", (/** @type {Marks} */ marks) => {
    /** @type {import("./picture.js").Picture} */
    const picture = model.get("_picture");
    if (!picture.svg) return;
    const kind = model.get("kind");
    const isNew = picture !== shown;
    const before = watched?.isConnected && watched.getBoundingClientRect();
    if (isNew) showPicture((shown = picture));
    paintMarks(stage, marks);
    watched = stage.querySelector(".chosen");
    const isSameScope = scope === (scope = `${kind} ${marks.focus} ${marks.direction}`);
    if (isNew && isSameScope && camera.isMoved && before && watched) camera.hold(watched, before);
    else if (isNew) camera.fit(OVERVIEW_SCALE);
    revealChosen();
    backward.textContent = kind === "calls" ? "Callers" : "Sources";
    forward.textContent = kind === "calls" ? "Callees" : "Uses";
    for (const [side, made] of Object.entries({ backward, forward })) {
      made.hidden = kind === "control";
      made.ariaDisabled = String(!marks.chosen && !marks.focus);
      made.ariaPressed = String([side, "both"].includes(marks.direction));
    }
    slice.hidden = !marks.focus;
    focus.textContent = marks.focus;
    matches.textContent = marks.matches;
    spoken.textContent = marks.spoken;
  });
  return frame.close;
}

export default { render };
