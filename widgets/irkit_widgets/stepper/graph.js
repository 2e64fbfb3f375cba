import { button, element } from "../base/view.js";
import { Camera, followPointer } from "../graph/camera.js";
import { drawPicture } from "../graph/picture.js";

/** @typedef {{picture: import("../graph/picture.js").Picture, isAfter: boolean, marked: string[]}} Graph */

const SMALLEST_LEGIBLE = 0.8;

/** The step as a graph, in the room that the diff would take. @param {import("../base/view.js").Frame} frame */
export function makeGraph(frame) {
  const stage = element("div", "stage");
  const viewport = element("div", "viewport", stage);
  viewport.role = "img";
  const camera = new Camera(viewport, stage);
  followPointer(camera, () => {});
  const caption = element("span", "muted spacer");

  /** As large as fits, but no smaller than `least`. */
  function fit(least = SMALLEST_LEGIBLE) {
    const { clientWidth, clientHeight } = viewport;
    if (!clientWidth) return;
    const whole = Math.min((clientWidth - 16) / camera.width, (clientHeight - 16) / camera.height, 1);
    camera.scale = Math.max(whole, least);
    camera.x = (clientWidth - camera.width * camera.scale) / 2;
    camera.y = Math.max((clientHeight - camera.height * camera.scale) / 2, 8);
    camera.pan(0, 0);
    const boxes = [...stage.querySelectorAll(".node.marked")].map((node) => node.getBoundingClientRect());
    if (whole >= least || !boxes.length) return;
    // The middle one of the marked ops goes to the centre, as far as the picture's edges allow.
    const box = boxes.sort((a, b) => a.top - b.top)[boxes.length >> 1];
    const [view, all] = [viewport.getBoundingClientRect(), stage.getBoundingClientRect()];
    /** @param {"left" | "top"} start @param {"right" | "bottom"} end */
    function shift(start, end) {
      const wanted = (view[start] + view[end] - box[start] - box[end]) / 2;
      const [least, most] = [view[end] - all[end] - 8, view[start] - all[start] + 8];
      return least > most ? 0 : Math.min(Math.max(wanted, least), most);
    }
    camera.pan(shift("left", "right"), shift("top", "bottom"));
  }
  frame.onResize(viewport, () => fit());

  /** @param {Graph} graph */
  function show({ picture, isAfter, marked }) {
    const svg = drawPicture(picture);
    for (const part of svg.querySelectorAll("[data-name]")) {
      part.classList.toggle("marked", marked.includes(part.getAttribute("data-name") ?? ""));
    }
    stage.replaceChildren(svg);
    stage.dataset.kind = isAfter ? "added" : "removed";
    const legend = isAfter ? "After this step. Bold: new or changed" : "Before this step. Dashed: erased";
    caption.textContent = viewport.ariaLabel = marked.length ? legend : picture.summary;
    camera.width = svg.viewBox.baseVal.width;
    camera.height = svg.viewBox.baseVal.height;
    fit();
  }
  const tools = element(
    "div",
    "graph-tools",
    caption,
    button("−", "Zoom out", () => camera.zoom(1 / 1.3)),
    button("+", "Zoom in", () => camera.zoom(1.3)),
    button("Fit", "Show the whole graph", () => fit(0)),
  );
  return { root: element("div", "step-graph", tools, viewport), show };
}
