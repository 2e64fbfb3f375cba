/**
 * Version 1 of what `recording.py` writes. Notebooks hold it, so a field never changes its meaning,
 * and one that is added later is optional. None of it is markup, a style or an address.
 *
 * @typedef {import("../base/pane.js").Row} Row
 * @typedef {import("../base/view.js").Span} Span
 * @typedef {number | null} Owner The op or block that a line is part of. In a log, `~n` is op n of the dump before.
 * @typedef {[row: number, owner: Owner, hidden?: [start: number, end: number][]]} Entry
 *   A row of a diff. A fold hides lines of the step's listing.
 * @typedef {object} Listing All of the IR.
 * @property {number | null} base An earlier listing. For a step of irkit's own that changed the IR, the one before it.
 * @property {([row: number, owner: Owner] | [start: number, end: number, shift: number])[]} pieces
 *   A line, or lines of the base with `shift` added to their owners.
 * @typedef {object} Step
 * @property {number | null} rewrite Its index in the pass, or null for the whole pass.
 * @property {Row} item Its row in the list of rewrites.
 * @property {Span[]} title
 * @property {boolean} isFlagged
 * @property {string} equation
 * @property {string[]} doubts
 * @property {string} source
 * @property {string} empty
 * @property {Row[]} diagnostics
 * @property {number} code An index into `sources`.
 * @property {number} listing The IR after it.
 * @property {number} margin How much further left the diff has its lines than the listing.
 * @property {Entry[]} entries The unified diff.
 * @property {(number | null)[][]} sides Before and after, as indices into `entries`.
 * @property {boolean} isWhole Whether the diff has all of the IR.
 * @property {boolean} isUnchanged
 * @typedef {[id: number, name: string, row: number, group: number, programLine: string]} Op
 * @typedef {object} Stage The input, or the IR after a pass.
 * @property {string} after
 * @property {boolean} hasParents
 * @property {boolean} followsOn Whether its pass started from the stage before.
 * @property {Op[] | null} ops In the order of the text. Null if they are those of the stage before.
 * @property {[isOneOf: boolean, parents: number[]][]} [groups]
 * @typedef {[pass: number, rewrite: number | null, name: string] | null} Place
 * @typedef {{stages: Stage[], fates: [id: number, made: Place, erased: Place][], advice: string}} Ancestry
 * @typedef {object} Trace
 * @property {Record<string, number> | null} input Ops by dialect.
 * @property {import("./view.js").Pass[]} passes With the fields that `_OF_PASS` names.
 * @property {import("./passes.js").Item[]} tree
 * @property {Span[][]} summaries
 * @property {string[]} compilations
 * @property {number} compilation
 * @property {Step[][]} steps By pass and position.
 * @property {Ancestry | null} lineage Null if there was no room.
 * @property {[pass: number, position: number] | null} firstPlace
 * @property {string | null} reproducer
 * @typedef {object} Saved
 * @property {Trace[]} traces The one to show, and the other compilations that there was room for.
 * @property {Row[]} rows The first is blank.
 * @property {Record<number, string>} longLines The text of the rows that show only its start.
 * @property {Listing[]} listings
 * @property {Row[][]} sources
 * @property {{place?: [pass: number, position: number], mode?: string, whole?: boolean, query?: string}} opening
 */

export const VERSION = 1;

/**
 * It fails on damage, which gzip's checksum shows.
 * @param {string} packed @param {number} mostBytes @returns {Promise<Saved>}
 */
export async function unpack(packed, mostBytes = Infinity) {
  let size = 0;
  const meter = new TransformStream({
    transform(chunk, next) {
      if ((size += chunk.length) > mostBytes) throw new RangeError("the recording is too large");
      next.enqueue(chunk);
    },
  });
  const bytes = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(meter)).json();
}
