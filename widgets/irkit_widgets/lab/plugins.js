// Each plugin is the default export of a module. JupyterLab imports even a disabled extension, so a
// module does nothing until its plugin is activated.
import editing from "./editing.js";
import savedOutputs from "./saved.js";

export const plugins = [editing, savedOutputs];
