// What has changed.

const shareOf = ({ reviews, of }) => reviews / Math.max(1, of);
const changeView = (change) => ({ ...topicView(change), item: change.item_id, change: 1 });

function changeFigures(change) {
  const { before, after, since } = change;
  const count = `${number(after.reviews)} of ${plural(after.of, "review")}${since ? ` since ${dayName(since)}` : ""}`;
  return change.new ? `In ${count}.` : `${change.rose ? "Rose" : "Fell"} from ${percent(shareOf(before))} to ${percent(shareOf(after))}, in ${count}.`;
}

function changeList(changes, charted) {
  return h("ol.changes", changes.map((change) => h(`li.${change.rose === (change.kind === "praise") ? "praise" : "complaint"}`,
    h("p",
      change.new ? h("span.badge", "new") : h("span.tone", { "aria-hidden": true }, change.rose ? "▲" : "▼"), " ",
      change.type === "aspect" && (change.kind === "praise" ? "Praise of " : "Complaints about "),
      link(changeView(change), change.name),
      change.item_id && [" on ", itemLink(change.item_id, change.item_name)]),
    h("p.small", changeFigures(change)),
    h(`div.${toneOf(change)}`, shortQuote(change.quotes?.[0], !change.rose && "Earlier")),
    charted && changeChart(change))));
}

function changeCard(changes = []) {
  const shown = 3;
  const empty = source.about.months ? "Nothing has shifted by more than chance would explain." : "These reviews have no dates.";
  return headline("accent", "What changed",
    changes.length ? changeList(changes.slice(0, shown)) : note(empty),
    changes.length > shown && h("details", h("summary.small", `${changes.length - shown} more`), changeList(changes.slice(shown))));
}

/** The reviews behind a change: those since it began or, if it is a fall, those before. */
async function changeDetail(scope, view) {
  const [change] = viewed(scope.changes?.filter((c) => c.item_id === view.item) ?? [], view);
  if (!change) return topicDetail(view);
  const title = `${change.rose ? "Since then" : "Before then"}: ${plural((change.rose ? change.after : change.before).reviews, "review")}`;
  return detail(change.name, [change.item_id && [itemLink(change.item_id, change.item_name), ". "], changeFigures(change), " ", topicLink(change, "All items and dates")],
    timeline(change.monthly_of) && card("Trend", changeChart(change)),
    reviewsCard(title, toneOf(change), view, await source.changeReviews(change, view), change));
}
