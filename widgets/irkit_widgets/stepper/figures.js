/** @param {number} number */
export const withCommas = (number) => number.toLocaleString("en");

/** @param {import("./view.js").Dialects} dialects */
export const opCount = (dialects) => Object.values(dialects ?? {}).reduce((a, b) => a + b, 0);

/** @param {number | null} seconds */
export function spellTime(seconds) {
  if (seconds === null) return "";
  if (seconds >= 0.9995) return `${seconds.toFixed(1)} s`;
  return seconds < 0.0005 ? "<1 ms" : `${Math.round(seconds * 1000)} ms`;
}

/** @param {number | undefined} growth */
export function spellGrowth(growth, noun = "op") {
  if (!growth) return "";
  return `${growth > 0 ? "+" : "−"}${withCommas(Math.abs(growth))} ${noun}${Math.abs(growth) > 1 ? "s" : ""}`;
}
