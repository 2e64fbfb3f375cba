// What `debug/trace/lineage.py` and `op.py` do in a kernel. A test holds them to the same answers.

/**
 * @typedef {import("./saved_format.js").Op} Op
 * @typedef {import("./saved_format.js").Place} Place
 * @typedef {import("../base/view.js").Span} Span
 * @typedef {{sure: Set<number>, maybe: Set<number>}} Kin
 * @typedef {{after: string, spans: Span[], made?: Place, erased?: Place, lost?: Place}} Line
 */

const MOST_SHOWN = 6;
const MOST_MAYBE = 4;
const VERBS = /** @type {const} */ ([["made", "made"], ["erased", "erased"], ["lost", "lowered or erased"]]);

/** @param {string} text @returns {Line} */
const comment = (text) => ({ after: "", spans: [["muted", `// ${text}`]] });
/** @param {number} number */
const spell = (number) => number.toLocaleString("en");

export class SavedLineage {
  /** @param {import("./saved_format.js").Ancestry} ancestry @param {import("./saved_format.js").Row[]} rows */
  constructor({ stages, fates, advice }, rows) {
    this.stages = stages;
    this.advice = advice;
    this.rows = rows;
    this.fates = new Map(fates.map(([id, made, erased]) => [id, { made, erased }]));
    /** @type {Map<number, Op>[]} */
    this.ops = [];
    for (const { ops } of stages) this.ops.push(ops ? new Map(ops.map((op) => [op[0], op])) : this.ops[this.ops.length - 1]);
  }

  /** @param {number} stage @param {number} id @returns {[boolean, number[]]} */
  parents(stage, id) {
    return this.stages[stage].groups?.[this.ops[stage].get(id)?.[3] ?? -1] ?? [false, []];
  }

  /**
   * Of each of the `choices`, at least one op is an ancestor.
   * @param {number} stage @param {Set<number>} sure @param {number[][]} choices @returns {[Set<number>, number[][]]}
   */
  ancestors(stage, sure, choices) {
    const groups = [...new Set([...sure].map((id) => this.parents(stage, id)))];
    const earlier = new Set(groups.flatMap(([isOneOf, ids]) => (isOneOf ? [] : ids)));
    const left = groups.filter(([isOneOf]) => isOneOf).map(([, ids]) => ids);
    for (const choice of choices) {
      const each = [...new Set(choice.map((id) => this.parents(stage, id)))];
      const common = each[0][1].filter((id) => each.every(([isOneOf, ids]) => !isOneOf && ids.includes(id)));
      for (const id of common) earlier.add(id);
      if (!common.length) left.push([...new Set(each.flatMap(([, ids]) => ids))]);
    }
    return [earlier, left.filter((ids) => ids.length && !ids.some((id) => earlier.has(id)))];
  }

  /** @param {number} stage @param {Kin} kin @returns {Kin} */
  descendants(stage, { sure, maybe }) {
    const later = { sure: new Set(), maybe: new Set() };
    const isSure = (/** @type {number} */ id) => sure.has(id);
    const sets = (this.stages[stage].groups ?? []).map(([isOneOf, ids]) => {
      if (!ids.some((id) => sure.has(id) || maybe.has(id))) return undefined;
      return (isOneOf ? ids.every(isSure) : ids.some(isSure)) ? later.sure : later.maybe;
    });
    for (const [id, , , group] of this.ops[stage].values()) sets[group]?.add(id);
    return later;
  }

  /** @param {number} stage @param {number} id @returns {[stage: number, kin: Kin][]} */
  family(stage, id) {
    /** @type {[number, Kin][]} */
    const family = [[stage, { sure: new Set([id]), maybe: new Set() }]];
    /** @type {number[][]} */
    let choices = [];
    for (let later = stage, sure = family[0][1].sure; later > 0; later--) {
      if (this.stages[later].ops) [sure, choices] = this.ancestors(later, sure, choices);
      if (!sure.size && !choices.length) break;
      family.unshift([later - 1, { sure, maybe: new Set(choices.flat()) }]);
    }
    for (let later = stage + 1; this.stages[later]?.hasParents; later++) {
      const kin = family[family.length - 1][1];
      if (!kin.sure.size && !kin.maybe.size) break;
      family.push([later, this.stages[later].ops ? this.descendants(later, kin) : kin]);
    }
    return family;
  }

  /** The stages that have other kinds of op than the one before. @param {number} start @param {number} id */
  turns(start, id) {
    const all = this.family(start, id).map(([stage, kin]) => {
      const [ops, maybe] = [kin.sure, kin.maybe].map((ids) => [...this.ops[stage].values()].filter((op) => ids.has(op[0])));
      return { stage, ops, maybe, names: String([...ops, ...maybe].map((op) => op[1])) };
    });
    return all.filter(({ names }, index) => names !== all[index - 1]?.names);
  }

  /** @param {Op[]} maybe @returns {Line[]} */
  doubtful(maybe) {
    const lines = maybe.slice(0, MOST_MAYBE).map((op) => ({ after: "", spans: this.rows[op[2]][0] }));
    const rest = maybe.slice(MOST_MAYBE).map((op) => op[1]);
    const others = `${spell(rest.length)} other${rest.length > 1 ? "s" : ""}`;
    if (rest.length) lines.push(comment(`and ${others}: ${[...new Set(rest)].join(", ")}`));
    return lines.map(({ spans }) => ({ after: "", spans: [["maybe", "perhaps"], ...spans] }));
  }

  /** @param {number} start @param {number} id */
  lines(start, id) {
    /** @type {Line[]} */
    const lines = [];
    let earlier = new Set();
    for (const { stage, ops, maybe } of this.turns(start, id)) {
      const [{ after }, first, shown] = [this.stages[stage], lines.length, ops.slice(0, MOST_SHOWN)];
      /** @type {Place} */
      const pass = stage ? [stage - 1, null, after] : null;
      for (const [each, name, row] of shown) {
        const fate = this.fates.get(each) ?? { made: earlier.size && !earlier.has(name) ? pass : null };
        lines.push({ after: "", spans: this.rows[row][0], ...fate });
      }
      if (ops.length > MOST_SHOWN) lines.push(comment(`and ${spell(ops.length - MOST_SHOWN)} more`));
      for (const place of new Set(shown.map((op) => op[4]))) if (place && !stage) lines.push(comment(`from ${place}`));
      if (!ops.length && !maybe.length) {
        const gone = { ...comment("gone"), erased: lines.at(-1)?.erased ? null : pass };
        lines.push(this.advice ? { ...comment("the log cannot follow it from here"), lost: pass } : gone);
      }
      lines.push(...this.doubtful(maybe));
      lines[first].after = after;
      earlier = new Set(ops.map((op) => op[1]));
    }
    return lines;
  }

  /** For a line in a diff within a pass. @param {number} pass @param {number} owner @param {Span[]} spans */
  of(pass, owner, spans) {
    const id = owner < 0 ? ~owner : owner;
    const stages = owner >= 0 ? [pass + 1, pass] : this.stages[pass + 1].followsOn ? [pass] : [];
    const stage = stages.find((each) => this.ops[each].has(id));
    let lines = stage === undefined ? [] : this.lines(stage, id);
    if (stage === undefined && this.fates.has(id)) {
      const code = spans.filter(([style]) => style !== "part");
      const trimmed = code.map(([style, text], index) => /** @type {Span} */ ([style.split(" ")[0], index ? text : text.trimStart()]));
      lines = [{ after: `within ${this.stages[pass + 1].after}`, spans: trimmed, ...this.fates.get(id) }];
    }
    const entries = lines.map((line) => {
      const links = VERBS.flatMap(([field, verb]) => {
        const place = line[field];
        return place ? [{ text: `${verb} by ${place[2]}`, place: place.slice(0, 2) }] : [];
      });
      return { after: line.after, spans: line.spans, links };
    });
    return { entries, advice: stage === undefined ? "" : this.advice };
  }
}
