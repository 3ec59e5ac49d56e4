// The sections that a facet narrows: the first screen, the aspects and the items.

const headline = (tone, title, ...content) => h(`div.card.headline.${tone}`, h("h2", title), content);

/** A list of aspects with bars, from entries of {name, size, figure, quote}. */
function ranking(tone, entries, largest = Math.max(...entries.map((entry) => entry.size))) {
  return h("ol.ranking", entries.map(({ name, size, figure, quote }) => h("li",
    h("div.entry", h("span", aspectLink(name)), bar([tone, size / largest]), h("span.number.small", figure)),
    shortQuote(quote))));
}

function sideCard(scope, tone, title, names = []) {
  const entries = names.map((name) => {
    const side = aspectIn(scope, name)[tone];
    return { name, size: side.reviews, figure: `in ${plural(side.reviews, "review")}`, quote: side.quotes?.[0] };
  });
  return headline(tone, title, entries.length ? ranking(tone, entries) : note("No aspect is mentioned often enough."));
}

function costCard(scope) {
  const entries = (scope.costliest ?? []).map((name) => {
    const { impact, complaint } = aspectIn(scope, name);
    return { name, size: impact.stars * complaint.reviews, figure: `${impact.stars.toFixed(2)} ★ × ${plural(complaint.reviews, "review")}` };
  });
  const empty = data.corpus.rating ? "No complaint clearly lowers the rating." : "These reviews have no ratings.";
  return headline("gold", "What costs the most stars", entries.length
    ? [ranking("gold", entries), note("Stars that one complaint costs, other things equal, times the reviews that make it.")]
    : note(empty));
}

/** A list of changes, of which the first few are charted. */
function changeList(changes, charted = changes.length) {
  return h("ol.ranking", changes.map((change, i) => {
    const rose = change.after > change.before;
    return h(`li.${rose === change.praise ? "praise" : "complaint"}`,
      h("p", h("span.tone", { "aria-hidden": true }, rose ? "▲ " : "▼ "),
        change.praise ? "Praise of " : "Complaints about ", aspectLink(change.aspect),
        change.itemId && [" on ", itemLink({ id: change.itemId, name: change.itemName })],
        rose ? " rose from " : " fell from ", percent(change.before), " to ", h("strong.tone", percent(change.after)),
        " of reviews ", change.period, "."),
      h(`div.${change.praise ? "praise" : "complaint"}`, shortQuote(change.quotes?.[0], !rose && "Earlier")),
      i < charted && changeChart(change));
  }));
}

function changeCard(changes) {
  const shown = 3;
  const empty = data.months ? "Nothing has shifted by more than chance would explain." : "These reviews have no dates.";
  return headline("accent", "What has changed",
    changes.length ? changeList(changes.slice(0, shown), changes.length < shown ? 1 : 0) : note(empty),
    changes.length > shown && h("details", h("summary", `${changes.length - shown} more`), changeList(changes.slice(shown), 0)));
}

function overviewSection(scope) {
  if (data.noPairs) return undefined;
  const inScope = (change) => scope === data.corpus || itemsIn(scope).some((item) => item.id === change.itemId);
  const changes = data.changes?.filter(inScope) ?? [];
  const sides = [sideCard(scope, "praise", "What people praise", scope.praised), sideCard(scope, "complaint", "What they complain of", scope.criticised)];
  return [h("div.halves", changes.length ? [changeCard(changes), costCard(scope), sides] : [sides, costCard(scope), changeCard(changes)])];
}

function aspectsSection(scope) {
  const cost = (aspect) => {
    const { impact } = aspectIn(data.corpus, aspect.name);
    return impact?.low > 0 ? impact.stars : 0;
  };
  const opinions = (side) => side.opinions?.slice(0, 2).map((opinion) => opinion.name).join(", ");
  return scope.aspects && [
    h("h2", "Aspects"),
    h("p.muted", "The things that reviewers most often have an opinion on. Open one for its quotes, trend and items."),
    browser({
      label: "Search aspects",
      rows: scope.aspects,
      words: (aspect) => [aspectName(aspect.name), ...(aspectIn(data.corpus, aspect.name).variants ?? [])].join(" "),
      columns: [
        { title: "Aspect", cell: (aspect) => aspectLink(aspect.name) },
        { title: "Mentions", classes: ".number", key: (aspect) => aspect.mentions, cell: (aspect) => number(aspect.mentions) },
        { title: "", cell: (aspect) => balance(aspect.praise.mentions, aspect.complaint.mentions) },
        { title: "Positive", classes: ".number", key: approvalOf, cell: (aspect) => percent(approvalOf(aspect)) },
        { title: "Praised as", classes: ".wide.praise.tone", cell: (aspect) => opinions(aspect.praise) },
        { title: "Criticised as", classes: ".wide.complaint.tone", cell: (aspect) => opinions(aspect.complaint) },
        data.corpus.rating && { title: "A complaint costs", classes: ".number.wide", key: cost, cell: (aspect) => (cost(aspect) ? `${cost(aspect).toFixed(2)} ★` : "–") },
      ].filter(Boolean),
    }),
  ];
}

function itemsIn(scope) {
  const facet = data.facets?.findIndex(({ values }) => values.includes(scope)) ?? -1;
  return data.items?.filter((item) => facet < 0 || item.facets?.[facet] === scope.name) ?? [];
}

function itemsSection(scope) {
  const names = (list) => list?.slice(0, 3).join(", ");
  return !data.noPairs && itemsIn(scope).length && [
    h("h2", "Items"),
    h("p.muted", "Each item’s strengths and weaknesses beside the rest. ",
      data.items.length < data.input.items &&
      `Only the ${number(data.items.length)} most reviewed of ${number(data.input.items)} items are included; the item_aspects table has them all.`),
    browser({
      label: "Search items by name or id",
      rows: itemsIn(scope),
      words: (item) => `${item.name} ${item.id}`,
      columns: [
        { title: "Item", cell: itemLink },
        { title: "Reviews", classes: ".number", key: (item) => item.reviews, cell: (item) => number(item.reviews) },
        data.corpus.rating && { title: "Stars", classes: ".number", key: (item) => item.rating ?? 0, cell: (item) => item.rating?.toFixed(1) ?? "–" },
        { title: "Strengths", classes: ".wide.praise.tone", cell: (item) => names(item.praised) },
        { title: "Weaknesses", classes: ".wide.complaint.tone", cell: (item) => names(item.criticised) },
      ].filter(Boolean),
    }),
  ];
}
