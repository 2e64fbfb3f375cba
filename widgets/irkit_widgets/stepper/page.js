import { unpack } from "./saved_format.js";
import { SavedKernel } from "./saved_kernel.js";
import stepper from "./view.js";

const saved = await unpack(document.getElementById("trace")?.textContent ?? "");
stepper.render({ model: new SavedKernel(saved).model, el: document.body });
document.querySelector("div")?.focus();
