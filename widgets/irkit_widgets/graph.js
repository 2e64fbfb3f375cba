import { Camera, OVERVIEW_SCALE, TALLEST, drawPicture, followPointer } from "./picture.js";
import { Frame, bindKeys, button, element } from "./view.js";

/** @param {import("./view.js").Context} context */
function render(context) {
  const frame = new Frame(context, "graph");
  const stage = element("div", "stage");
  const viewport = element("div", "viewport", stage);
  viewport.role = "img";
  const camera = new Camera(viewport, stage);
  const summary = element("span", "muted summary");
  const branches = element("span", "legend branches", "control");
  const [zoomIn, zoomOut, fit] = [() => camera.zoom(1.3), () => camera.zoom(1 / 1.3), () => camera.fit()];
  const buttons = element(
    "span",
    "buttons",
    button("−", "Zoom out (-, or Ctrl and the wheel)", zoomOut),
    button("+", "Zoom in (+, or Ctrl and the wheel)", zoomIn),
    button("Fit", "Show the whole graph (0)", fit),
  );
  const legend = element("span", "legend", "data");
  frame.root.append(element("div", "bar", summary, legend, branches, buttons), viewport);

  /** The op that was last clicked, and where it was. @type {[string, DOMRect] | undefined} */
  let anchor;
  followPointer(camera, (target) => {
    const group = target.closest("[data-op]");
    if (!group || frame.waiting.size) return;
    anchor = [`[data-op="${group.getAttribute("data-op")}"]`, group.getBoundingClientRect()];
    frame.ask("_toggle", group.getAttribute("data-name"));
  });
  bindKeys(frame.root, {
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    0: fit,
    ArrowLeft: () => camera.pan(60, 0),
    ArrowRight: () => camera.pan(-60, 0),
    ArrowUp: () => camera.pan(0, 60),
    ArrowDown: () => camera.pan(0, -60),
  });
  frame.onResize(viewport, () => camera.isMoved || camera.fit(OVERVIEW_SCALE));
  frame.watch("_picture", (/** @type {import("./picture.js").Picture} */ picture) => {
    if (!picture.svg) return;
    const svg = drawPicture(picture);
    stage.replaceChildren(svg);
    summary.textContent = viewport.ariaLabel = picture.summary;
    branches.hidden = !picture.hasBranches;
    camera.width = svg.viewBox.baseVal.width;
    camera.height = svg.viewBox.baseVal.height;
    camera.fit(OVERVIEW_SCALE);
    // In a picture too large to show whole, the clicked op stays under the pointer.
    const now = anchor && svg.querySelector(anchor[0])?.getBoundingClientRect();
    const overflows =
      camera.width * camera.scale > viewport.clientWidth || camera.height * camera.scale > TALLEST;
    if (anchor && now && overflows) camera.pan(anchor[1].left - now.left, anchor[1].top - now.top);
    anchor = undefined;
  });
  return frame.close;
}

export default { render };
