const TALLEST = 720;
const PADDING = 12;
const NATURAL_SCALE = 1.05;
const LEGIBLE_SCALE = 0.7;
export const OVERVIEW_SCALE = 0.55;

/** Places a picture in a viewport. */
export class Camera {
  /** @param {HTMLElement} viewport @param {HTMLElement} stage */
  constructor(viewport, stage) {
    this.viewport = viewport;
    this.stage = stage;
    this.x = this.y = 0;
    this.width = this.height = this.scale = 1;
    this.isMoved = false;
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    this.x += right;
    this.y += down;
    this.isMoved = true;
    this.stage.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.scale})`;
  }

  /** The point at x and y stays where it is. @param {number} factor */
  zoom(factor, x = this.viewport.clientWidth / 2, y = this.viewport.clientHeight / 2) {
    const ratio = Math.min(Math.max(this.scale * factor, 0.01), 4) / this.scale;
    this.scale *= ratio;
    this.pan((x - this.x) * (1 - ratio), (y - this.y) * (1 - ratio));
  }

  /** Bring a part of the picture into sight, if it is not. @param {Element} part */
  reveal(part) {
    const [box, view] = [part.getBoundingClientRect(), this.viewport.getBoundingClientRect()];
    /** @param {number} start @param {number} size @param {number} room */
    const shift = (start, size, room) =>
      start >= 0 && start + Math.min(size, room / 2) <= room ? 0 : Math.max((room - size) / 2, PADDING) - start;
    const right = shift(box.left - view.left, box.width, view.width);
    let down = shift(box.top - view.top, box.height, view.height);
    // Near an end of the picture, to centre the part would leave half of the view empty.
    if (down < 0) down = Math.max(down, Math.min(view.height - PADDING - this.y - this.height * this.scale, 0));
    if (down > 0) down = Math.min(down, Math.max(PADDING - this.y, 0));
    if (right || down) this.pan(right, down);
  }

  /** Show all of the picture, or its top if all of it needs a scale below `least`. */
  fit(least = 0) {
    const { viewport, width, height } = this;
    const across = Math.min((viewport.clientWidth - 2 * PADDING) / width, NATURAL_SCALE);
    if (across <= 0) return;
    const whole = Math.min(across, (TALLEST - 2 * PADDING) / height);
    this.scale = whole >= least ? whole : Math.max(Math.min(across, 0.85), LEGIBLE_SCALE);
    const tall = Math.min(Math.max(height * this.scale + 2 * PADDING, 120), TALLEST);
    viewport.style.height = `${tall}px`;
    this.x = Math.max((viewport.clientWidth - width * this.scale) / 2, PADDING);
    this.y = Math.max((tall - height * this.scale) / 2, PADDING);
    this.pan(0, 0);
    this.isMoved = false;
  }

  /**
   * Keep the scale for a new picture, with `part` where the reader last saw it.
   * @param {Element} part @param {DOMRect} before
   */
  hold(part, before) {
    const tall = Math.min(this.height * this.scale + 2 * PADDING, TALLEST);
    this.viewport.style.height = `${Math.max(tall, this.viewport.clientHeight)}px`;
    const { left, top } = part.getBoundingClientRect();
    this.pan(before.left - left, before.top - top);
  }
}

/** @param {Camera} camera @param {(target: Element) => void} click */
export function followPointer(camera, click) {
  const { viewport } = camera;
  viewport.onpointerdown = (down) => {
    if (down.button !== 0) return;
    let last = down;
    viewport.setPointerCapture(down.pointerId);
    viewport.onpointermove = (move) => {
      const distance = Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY);
      if (last === down && distance < 4) return;
      camera.pan(move.clientX - last.clientX, move.clientY - last.clientY);
      last = move;
    };
    viewport.onpointerup = viewport.onpointercancel = (up) => {
      viewport.onpointermove = viewport.onpointerup = viewport.onpointercancel = null;
      const isClick = last === down && up.type === "pointerup";
      if (isClick && down.target instanceof Element) click(down.target);
    };
  };
  // The bare wheel is left to scroll the notebook. A pinch arrives as the wheel with Ctrl.
  viewport.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = viewport.getBoundingClientRect();
    const factor = Math.exp(-Math.max(Math.min(event.deltaY, 25), -25) / 100);
    camera.zoom(factor, event.clientX - left, event.clientY - top);
  };
}
