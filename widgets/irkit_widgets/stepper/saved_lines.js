/** @typedef {{number: number | null, rows: Float64Array, owners: Float64Array}} Lines An owner of null is NaN. */
/** @typedef {import("./saved_format.js").Entry} Entry */

const MOST_LINES = 2_000_000;
/** @type {Lines} */
const NONE = { number: null, rows: new Float64Array(), owners: new Float64Array() };

/** @param {Lines} base @param {import("./saved_format.js").Listing["pieces"]} pieces */
function join(base, pieces) {
  const size = pieces.reduce((sum, piece) => sum + (piece.length === 3 ? piece[1] - piece[0] : 1), 0);
  if (!(size <= MOST_LINES)) throw new RangeError("a listing is too long");
  const [rows, owners] = [new Float64Array(size), new Float64Array(size)];
  let at = 0;
  for (const piece of pieces) {
    if (piece.length === 3) {
      const [start, end, shift] = piece;
      const copied = base.owners.subarray(start, end);
      rows.set(base.rows.subarray(start, end), at);
      owners.set(shift ? copied.map((owner) => owner + shift) : copied, at);
      at += end - start;
    } else [rows[at], owners[at++]] = [piece[0], piece[1] ?? NaN];
  }
  return { rows, owners };
}

/** Puts together the listings of `saved_lines.py`, and holds on to the last. */
export class Listings {
  /** @param {import("./saved_format.js").Listing[]} saved */
  constructor(saved) {
    this.saved = saved;
    this.last = NONE;
  }

  /** @param {number} wanted */
  get(wanted) {
    /** @type {number[]} */
    const chain = [];
    /** @type {number | null} */
    let number = wanted;
    for (; number !== null && number !== this.last.number; number = this.saved[number].base) {
      if (chain.push(number) > this.saved.length) throw new RangeError("listings are in a circle");
    }
    if (number === null) this.last = NONE;
    for (const each of chain.reverse()) this.last = { number: each, ...join(this.last, this.saved[each].pieces) };
    return this.last;
  }

  /**
   * @param {number} listing @param {[number, number][]} ranges
   * @returns {Entry[]}
   */
  entries(listing, ranges) {
    const { rows, owners } = this.get(listing);
    return ranges.flatMap(([start, end]) =>
      Array.from(rows.subarray(start, end), (row, index) => {
        const owner = owners[start + index];
        return /** @type {[number, number | null]} */ ([row, Number.isNaN(owner) ? null : owner]);
      }),
    );
  }
}

/** Where some of a diff's lines are in a listing. @param {Lines} listing @param {Entry[]} entries */
function placesIn({ owners }, entries) {
  let at = 0;
  return entries.map(([, owner]) => (at = owners.indexOf(owner ?? NaN, at) + 1) - 1);
}

/**
 * A diff of some functions as one of all the IR.
 * @param {Lines} before @param {Lines} after @param {Entry[]} lines Those of the diff, with no folds.
 * @param {Entry[]} all Those of `after`. @param {(entry: Entry) => string} signOf
 */
export function widened(before, after, lines, all, signOf) {
  const [olds, news] = ["+", "-"].map((other) => lines.filter((line) => signOf(line) !== other));
  const own = new Map(placesIn(after, news).map((place, index) => [place, news[index]]));
  const removed = placesIn(before, olds).flatMap((place, index) => (signOf(olds[index]) === "-" ? [{ place, line: olds[index] }] : []));
  /** @type {Entry[]} */
  const whole = [];
  let [unchanged, gone] = [0, 0];
  all.forEach((line, place) => {
    while (removed[gone]?.place <= unchanged + gone) whole.push(removed[gone++].line);
    whole.push((line = own.get(place) ?? line));
    if (signOf(line) !== "+") unchanged++;
  });
  return whole;
}

/** A diff as its two sides, with `blank` where one has no line. @param {Entry[]} lines @param {(entry: Entry) => string} signOf @param {Entry} blank */
export function abreast(lines, signOf, blank) {
  /** @type {Entry[][]} */
  const [before, after] = [[], []];
  function level() {
    while (before.length !== after.length) (before.length < after.length ? before : after).push(blank);
  }
  for (const line of lines) {
    if (signOf(line) === " ") level();
    if (signOf(line) !== "+") before.push(line);
    if (signOf(line) !== "-") after.push(line);
  }
  level();
  return [before, after];
}
