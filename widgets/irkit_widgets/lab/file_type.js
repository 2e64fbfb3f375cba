export const MIME_TYPE = "text/x-mlir";

export default {
  id: "irkit_widgets:file-type",
  description: "Knows .mlir files.",
  autoStart: true,
  /** @param {any} app */
  activate(app) {
    app.docRegistry.addFileType({
      name: "mlir",
      displayName: "MLIR",
      extensions: [".mlir"],
      mimeTypes: [MIME_TYPE],
      icon: app.docRegistry.getFileType("text")?.icon,
    });
  },
};
