/** @typedef {import("./view.js").Overview} Overview */

/**
 * Call a listener with the overview, and again whenever the kernel's news has been put into it.
 * @param {import("../base/view.js").Frame} frame
 * @param {(overview: Overview, isAnotherTrace: boolean) => void} listener
 * @returns {() => void} Catches up at once, since traits that change together are told in any order.
 */
export function watchOverview(frame, listener) {
  /** @type {Overview | undefined} */
  let known;
  let isAsking = false;
  function catchUp() {
    const [earlier, whole, news] = [known, frame.model.get("_overview"), frame.model.get("_news")];
    if (!whole.passes) return;
    /** @type {Overview} */
    let next = known && known.edition >= whole.edition ? known : whole;
    if (news?.edition === next.edition + 1) {
      next = { ...next, ...news, passes: [...next.passes], summaries: [...next.summaries] };
      for (const [index, pass] of news.passes) next.passes[index] = pass;
      for (const [id, summary] of news.summaries) next.summaries[id] = summary;
    } else if (news?.edition > next.edition && !isAsking) {
      isAsking = true; // some was told before this view was drawn
      frame.ask("_survey").then(() => (isAsking = false));
    }
    if (next === earlier) return;
    known = next;
    listener(next, next.depth !== earlier?.depth || next.compilation !== earlier?.compilation);
  }
  frame.listen("change:_news", catchUp);
  frame.watch("_overview", catchUp);
  return catchUp;
}
