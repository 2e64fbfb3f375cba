import { COLOURS } from "../../language/rules.js";
import { tokenAt } from "../../language/tokens.js";
import { cm } from "./packages.js";

const tags = Object.fromEntries(Object.keys(COLOURS).map((style) => [style, cm.Tag.define()]));

/** @param {any} stream */
function token(stream) {
  // The token of a line's first word starts with the indent.
  const isFirst = !stream.string.slice(0, stream.pos).trim();
  if (stream.sol() && stream.eatSpace()) return null;
  const column = isFirst && tokenAt(stream.string, 0).length > stream.pos ? 0 : stream.pos;
  const { length, style } = tokenAt(stream.string, column);
  stream.pos = column + length;
  return style ? `ir${style}` : null;
}

/** As deep as the line above, and deeper if that opens a region. @param {any} context @param {number} at */
function indentation(context, at) {
  const { doc } = context.state;
  const isNewLine = context.simulatedBreak !== null;
  let above = isNewLine ? context.lineAt(at, -1) : { text: "", from: doc.lineAt(at).from };
  while (!isNewLine && !above.text.trim() && above.from > 0) above = doc.lineAt(above.from - 1);
  const opens = /(\{|^\s*\^.*:)\s*(\/\/.*)?$/.test(above.text);
  const closes = /^\s*[}^]/.test(context.textAfterPos(at));
  const depth = context.countColumn(above.text, above.text.search(/\S|$/));
  return Math.max(depth + (Number(opens) - Number(closes)) * context.unit, 0);
}

export const language = cm.StreamLanguage.define({
  name: "mlir",
  token,
  tokenTable: Object.fromEntries(Object.entries(tags).map(([style, tag]) => [`ir${style}`, tag])),
  languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*[}^]$/, wordChars: "$" },
});

const palette = Object.entries(COLOURS).flatMap(([style, colour]) => [
  [`.ir-${style}`, { color: `color-mix(in oklab, ${colour} 85%, var(--jp-content-font-color0))` }],
  [`.ir-under-${style}`, { "--tone": colour }],
]);

export const syntax = [
  cm.syntaxHighlighting(cm.HighlightStyle.define(Object.entries(tags).map(([style, tag]) => ({ tag, class: `ir-${style}` })))),
  cm.EditorView.baseTheme(Object.fromEntries(palette)),
  cm.Prec.highest([cm.indentUnit.of("  "), cm.indentService.of(indentation)]),
  cm.indentOnInput(),
];
