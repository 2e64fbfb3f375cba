import { RULES } from "./rules.js";

const MATCHERS = [["^%%mlir\\b", "keyword"], ...RULES].map(([source, style]) => ({
  pattern: new RegExp(source, "y"),
  style,
}));

/** The length and style of the token at a column. @param {string} line @param {number} column */
export function tokenAt(line, column) {
  for (const { pattern, style } of MATCHERS) {
    pattern.lastIndex = column;
    const length = pattern.exec(line)?.[0].length;
    if (length) return { length, style };
  }
  return { length: 1, style: "" };
}
