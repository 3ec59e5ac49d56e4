// The views of one aspect and of one item, which open over the page.

function detail(title, facts, ...content) {
  return h("div.detail",
    h("div.spread",
      h("div", h("h2", { id: "detail-title", tabindex: -1 }, title), h("p.muted", facts)),
      h("button.close", { onclick: () => document.querySelector("dialog").close() }, "Close")),
    content);
}

function aspectDetail(scope, name) {
  const aspect = aspectIn(scope, name);
  if (!aspect) return detail(aspectName(name), `Seldom mentioned in ${scope.name}.`);
  const { impact, variants = [] } = aspectIn(data.corpus, name) ?? {};
  const others = variants.filter((variant) => variant !== name);
  const facts = sentence(
    scope !== data.corpus && place().get("in"),
    plural(aspect.mentions, "mention"),
    `${percent(approvalOf(aspect))} positive`,
    impact?.low > 0 && `a complaint costs ${impact.stars.toFixed(2)} stars (${impact.low.toFixed(2)} to ${impact.high.toFixed(2)})`,
    others.length && `also written as ${others.join(", ")}`);
  const side = (tone, title, { mentions, opinions, quotes }) =>
    h(`div.card.${tone}`, h("h3.tone", `${title} · ${number(mentions)}`), chips(opinions), quoteList(quotes));
  return detail(aspectName(name), facts,
    h("div.halves", side("praise", "Praise", aspect.praise), side("complaint", "Complaints", aspect.complaint)),
    trendChart(scope, aspect),
    h("div.halves", itemScores("Best items", aspect.praise.items), itemScores("Worst items", aspect.complaint.items)));
}

function itemScores(title, items) {
  return items && card(title, table([
    { title: "Item", cell: itemLink },
    { title: "", cell: (item) => balance(item.positive, item.negative) },
    { title: "For", classes: ".number", cell: (item) => number(item.positive) },
    { title: "Against", classes: ".number", cell: (item) => number(item.negative) },
  ], items));
}

/** An item's mentions of an aspect or a category, with its approval there and that of all other items. */
function beside(label, own, all) {
  const positive = Math.max(0, all.positive - own.positive);
  const negative = Math.max(0, all.negative - own.negative);
  return { label, ...own, here: percent(approval(own.positive, own.negative)), elsewhere: positive + negative ? percent(approval(positive, negative)) : "–" };
}

function aspectBeside(aspect) {
  const sides = ({ praise, complaint }) => ({ positive: praise.mentions, negative: complaint.mentions });
  return beside(aspectLink(aspect.name), sides(aspect), sides(aspectIn(data.corpus, aspect.name)));
}

function comparison(title, subject, rows) {
  const sided = rows.filter((row) => row.positive + row.negative);
  return sided.length && card(title, table([
    { title: subject, cell: (row) => row.label },
    { title: "Opinions", classes: ".number", cell: (row) => number(row.positive + row.negative) },
    { title: "", classes: ".wide", cell: (row) => balance(row.positive, row.negative) },
    { title: "Positive", classes: ".number", cell: (row) => row.here },
    { title: "Others", classes: ".number.muted", cell: (row) => row.elsewhere },
  ], sided));
}

function itemDetail(item) {
  const facts = sentence(item.id !== item.name && item.id, ...(item.facets ?? []), plural(item.reviews, "review"),
    item.rating && `${item.rating.toFixed(1)} ★ (all reviews: ${data.corpus.rating?.toFixed(1)})`);
  const standouts = (tone, title, names = []) => h(`div.card.${tone}`, h("h3.tone", title),
    names.length ? h("ol.ranking", names.map((name) => {
      const aspect = aspectIn(item, name);
      const { label, here, elsewhere } = aspectBeside(aspect);
      return h("li", h("div.spread", label, h("span.small", `${here} positive; other items ${elsewhere}`)), shortQuote(aspect[tone].quotes?.[0]));
    })) : note("None stands out from the other items."));
  const changes = data.changes?.filter((change) => change.itemId === item.id) ?? [];
  const categories = (data.categories ?? []).flatMap((all) =>
    item.categories?.filter(({ name }) => name === all.name).map((own) => beside(own.name, own, all)) ?? []);
  return detail(item.name, facts,
    changes.length && card("What has changed", changeList(changes)),
    h("div.halves", standouts("praise", "Strengths", item.praised), standouts("complaint", "Weaknesses", item.criticised)),
    h("div.halves", comparison("Most mentioned", "Aspect", item.aspects?.map(aspectBeside) ?? []), comparison("By category", "Category", categories)));
}
