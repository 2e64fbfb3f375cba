import { SavedKernel } from "./saved_kernel.js";
import stepper from "./view.js";

const packed = atob(document.getElementById("trace")?.textContent ?? "");
const bytes = new Blob([Uint8Array.from(packed, (letter) => letter.charCodeAt(0))]);
const saved = await new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).json();
// The view never sets a trait and is never closed, so this much of a model will do.
stepper.render({ model: /** @type {any} */ (new SavedKernel(saved)), el: document.body });
document.querySelector("div")?.focus();
